package pipeline

import (
	"os"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/rowmatch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Workload is a file's rows and the pipeline that they are for. It recognizes the batches
// that may have made its writes already, whatever their files and pipelines were called.
type Workload struct {
	pipeline string   // its name
	targets  []string // through which it may write; see prompt.Document.WriteTargets
	inputs   []graph.Input
	rows     map[rowmatch.Digest]bool // by their inputs
}

// newWorkload reads all of a table's rows, and keeps only a digest of each.
func newWorkload(doc graph.Document, targets []string, table rowTable) (Workload, error) {
	w := Workload{pipeline: doc.Name, targets: targets, inputs: doc.Inputs, rows: map[rowmatch.Digest]bool{}}
	for row, err := range table.Rows() {
		if err != nil {
			return Workload{}, err
		}
		w.rows[rowmatch.InputsDigest(w.inputs, row.Inputs)] = true
	}
	return w, nil
}

// ReadWorkload reads the rows in file as f says to, and ignores f.Body and f.Attached. The command
// line calls it before it has an install, so the document need not be published, and only its
// inline prompts are looked into.
func ReadWorkload(doc graph.Document, file *os.File, f File, find FileFinder, limits rows.Limits) (Workload, error) {
	opts, err := f.options(doc.Inputs, limits)
	if err != nil {
		return Workload{}, err
	}
	table, err := rows.Open(file, opts)
	if err != nil {
		return Workload{}, err
	}
	defer table.Close()
	if err := table.Validate(); err != nil {
		return Workload{}, err
	}
	var targets []string
	for _, field := range doc.Fields() {
		if field.Prompt != nil && field.Prompt.Document != nil {
			targets = append(targets, field.Prompt.Document.WriteTargets()...)
		}
	}
	return newWorkload(doc, targets, rowTable{Table: table, inputs: doc.Inputs, find: find})
}

// writeTargets returns all through which a version's prompts may write, or nil if none can.
func writeTargets(prompts fieldPrompts) (targets []string) {
	for _, pinned := range prompts {
		targets = append(targets, pinned.Document.WriteTargets()...)
	}
	return targets
}

// LastBatchIn returns the id of an install's newest batch that has run some of the workload's
// rows, or the empty string. An unfinished batch of release 0.1 counts if its file had that
// name. Any release may have made the install.
func (w Workload) LastBatchIn(r db.Reader, fileName string) (string, error) {
	batches, err := w.relatedBatches(r, "")
	if err != nil {
		return "", err
	}
	for _, b := range batches {
		if b.isUnfinishedWithName(fileName) {
			return b.ID, nil
		}
		shared, err := w.rowsRunIn(r, b.ID)
		if err != nil {
			return "", err
		}
		if shared > 0 {
			return b.ID, nil
		}
	}
	return "", nil
}

// findOverlap returns the newest batch of a project whose writes the workload could repeat,
// or nil, and how many of the workload's rows were run there. Batches that continue each
// other count as the last of them.
func (w Workload) findOverlap(r db.Reader, projectID string) (_ *taskBatch, shared int, err error) {
	batches, err := w.relatedBatches(r, projectID)
	if err != nil {
		return nil, 0, err
	}
	isLast, err := lastOfSources(r, projectID)
	if err != nil {
		return nil, 0, err
	}
	byID := map[string]*taskBatch{}
	for _, b := range batches {
		byID[b.ID] = b
	}
	for _, last := range batches {
		if !last.mayBeContinued(isLast) {
			continue
		}
		shared, err := w.rowsRunUpTo(r, last, byID)
		if err != nil {
			return nil, 0, err
		}
		if shared == 0 {
			continue
		}
		effects, err := last.effects(r)
		if err != nil {
			return nil, 0, err
		}
		// An idempotent write may be sent again, once the batch that made it is done.
		isPartlyWritten := effects.Wrote && !last.isDone()
		if effects.Unrepeatable || isPartlyWritten {
			return last, shared, nil
		}
	}
	return nil, 0, nil
}

// rowsRunUpTo is rowsRunIn for the newest batch that has run any of the workload's rows,
// among last and those that it continues.
func (w Workload) rowsRunUpTo(r db.Reader, last *taskBatch, byID map[string]*taskBatch) (int, error) {
	for b := last; b != nil; b = byID[b.Lineage.Continues] {
		shared, err := w.rowsRunIn(r, b.ID)
		if err != nil || shared > 0 {
			return shared, err
		}
	}
	return 0, nil
}

// rowsRunIn counts a batch's tasks that have had a run, and have the inputs of one of the workload's rows.
func (w Workload) rowsRunIn(r db.Reader, batchID string) (n int, err error) {
	type taskValues struct {
		id     string
		values rawjson.Object
	}
	scan := func(row db.Row) (t taskValues, err error) {
		err = row.Scan(&t.id, db.JSON(&t.values))
		return t, err
	}
	page := db.Page{Limit: 500}
	for {
		query := db.Select(`SELECT id, fields FROM tasks WHERE batch_id = $1 AND EXISTS (SELECT 1 FROM generations WHERE task_id = tasks.id)`, batchID)
		tasks, err := db.Fetch(r, scan, query.Ascending("id", page))
		if err != nil || len(tasks) == 0 {
			return n, err
		}
		for _, t := range tasks {
			if w.rows[rowmatch.InputsDigest(w.inputs, t.values)] {
				n++
			}
		}
		page.Cursor = tasks[len(tasks)-1].id
	}
}

// relatedBatches returns the batches of relatedPipelines, newest first.
func (w Workload) relatedBatches(r db.Reader, projectID string) ([]*taskBatch, error) {
	ids, err := w.relatedPipelines(r, projectID)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return db.Fetch(r, scanBatch, db.Select(selectBatches+`AND NOT hidden`).In("pipeline_id", ids).OrderBy("id DESC"))
}

// relatedPipelines returns the ids of the pipelines that could have made the workload's
// writes: some version of theirs may write, and has the workload's name or one of its
// targets. An empty projectID stands for all projects.
func (w Workload) relatedPipelines(r db.Reader, projectID string) (ids []string, err error) {
	type published struct {
		id, name string
		prompts  fieldPrompts
	}
	scan := func(row db.Row) (p published, err error) {
		err = row.Scan(&p.id, &p.name, db.JSON(&p.prompts))
		return p, err
	}
	all, err := db.All(r, scan, `
		SELECT p.id, p.name, v.derived FROM documents p JOIN document_versions v ON v.document_id = p.id
		WHERE p.kind = 'pipeline' AND $1 IN ('', p.project_id) ORDER BY p.id`, projectID)
	if err != nil {
		return nil, err
	}
	for _, v := range all {
		isRelated := func(target string) bool { return v.name == w.pipeline || slices.Contains(w.targets, target) }
		if slices.ContainsFunc(writeTargets(v.prompts), isRelated) {
			ids = append(ids, v.id)
		}
	}
	return slices.Compact(ids), nil
}
