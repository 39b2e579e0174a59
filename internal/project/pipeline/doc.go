// Package pipeline owns pipelines at work: their published versions, the rows that are
// uploaded to them, and the work of models and people on each row.
//
// An upload makes a batch, and each of its rows becomes a task. A task goes through the
// nodes of a version's graph (package graph). At each node, runs generate its LLM fields,
// and a person may fill in others or review it.
//
// The center of the package is the type task. Its methods are the rules of a pipeline.
// They change only the value in memory, so they can be tested without a database. The
// [Service] loads a task, applies a rule and saves the task, in one write with its batch's
// counts, its assignment and its runs. So a crash neither skips nor doubles a step.
//
// No such change starts a run. It leaves the task due, and package batch asks for its
// runs as far as the batch's pause, budget and concurrency allow.
//
// # Versions
//
//	publish.go          validating and publishing a document
//	version.go          a stored version, compiled for tasks
//	versionview.go      a version as the API shows it
//	livefields.go       the LLM fields that can still start runs
//
// # Uploads and batches
//
//	upload.go           the steps of an upload, which these files carry out:
//	uploadfile.go       reading and previewing the file
//	attachment.go       the files that are sent along with it
//	rowfiles.go         finding the file that a cell holds or names
//	uploadkey.go        recognizing a repeated request
//	import.go           storing the rows as tasks
//	batchowner.go       what package batch asks of a pipeline: runs to start, and their results
//	batch*.go           storing, showing, controlling and deleting a batch
//	forecast.go         the runs that a task has ahead of it, for the estimate
//
// # Uploading a changed file
//
// A source is a name for a file that is edited and uploaded again. Its new batch takes
// over from the last one, so that no finished row is run, and no write is sent, twice.
//
//	source.go           which batch is a source's last, and which it continues
//	reupload.go         deciding what to take over, with package rowmatch
//	carryover.go        giving each new task what its row's earlier task had
//	overlap.go          recognizing the same rows under another name
//
// # Tasks
//
//	task.go             a task's state, and its way from node to node
//	attempt.go          getting a value for one LLM field, and retrying
//	fieldrun.go         the run that an attempt starts
//	ledger.go           keeping a new run from repeating an earlier one's writes
//	origin.go, flags.go where a value came from, and whether it is stale or suspect
//	rework.go           going back after a failed review
//	regenerate.go       generating one field again
//	move.go, rename.go  putting a task on another version
//	bulk.go             applying an action to all the tasks of a filter
//	task*.go            storing, filtering and showing tasks, and their files
//	export.go, stats.go tasks as files, with package export, and as charts
//
// # People
//
//	assignment.go       a person's part at one node, and who may take it
//	queue.go, claim.go  listing assignments, and holding one
//	form.go, submit.go  what the holder sees, and what they hand in
//
// The files upgrade*.go bring the data of earlier releases up to date.
package pipeline
