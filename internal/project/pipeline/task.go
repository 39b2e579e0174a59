package pipeline

import (
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// A Status is where a task stands.
type Status string

// The statuses. Each has the value of a batch.ItemStatus.
const (
	Pending     Status = "pending"
	InProgress  Status = "in_progress"
	Finished    Status = "finished"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	Quarantined Status = "quarantined"
)

func (s Status) isKnown() bool {
	return slices.Contains([]Status{Pending, InProgress, Finished, Failed, Cancelled, Quarantined}, s)
}

// isUnfinished reports whether a task still has a way to go. A failed one has, as a
// retry takes it up where it stopped.
func (s Status) isUnfinished() bool { return s == Pending || s == InProgress || s == Failed }

// A Verdict is the outcome of a review.
type Verdict string

// The verdicts.
const (
	Passed   Verdict = "passed"
	Rejected Verdict = "failed"
)

// A task is one row on its way through a graph. Its methods change only this value.
// Service.saveTask then makes the database agree with it.
type task struct {
	id        string
	batchID   string
	scope     auth.Scope
	position  int   // in its batch, from 1
	revision  int64 // grows with each save, which fails if another has come between
	updatedAt time.Time

	// version is the one that the task is on. promptVersion has the prompts of its next
	// runs, and is another only while a field is generated again with a different version.
	version       *version
	promptVersion *version

	status Status
	node   string         // empty before it begins, and once it has finished
	err    string         // why it has failed
	values rawjson.Object // its inputs, and then its fields
	extra  rawjson.Object // the cells of its row that no input reads
	progress

	// These are as they were when the task was loaded, so that a save can tell what has changed.
	storedStatus   Status
	storedNode     string
	storedForecast batch.Forecast

	// These are left for the next save to act on.
	abandonedRuns       []string // which it cancels
	regenerationFailure string   // which it counts toward the batch's streak of failures
}

// progress is the part of a task that no query looks into. Its JSON form is stored, so
// a key is never renamed.
type progress struct {
	// Visit grows whenever a field may be generated again: at a new node, and with a retry,
	// a move or a regeneration. No field gets two runs in one visit.
	Visit int `json:"visit,omitzero"`
	// Generated has the LLM fields that have got their values since the task came to its node.
	Generated []string `json:"generated,omitzero"`
	// Attempts has those that are in flight or have failed, by field.
	Attempts map[string]*attempt `json:"attempts,omitempty"`
	// Assignment is the id of the task's open assignment, if it has one.
	Assignment string `json:"assignment,omitzero"`
	// Submitted says that the person at its node has done their part.
	Submitted bool `json:"submitted,omitzero"`

	// TakenOver is set once someone has moved the task to another version, or has had its writes
	// sent again. Its runs then act for them, as they do what its uploader did not ask for.
	TakenOver *auth.Principal `json:"taken_over,omitzero"`

	// Regenerating is set while one field is generated again.
	Regenerating *activeRegeneration `json:"redo,omitzero"`
	// RegenerationErrors says, by field, why its last regeneration has failed.
	RegenerationErrors map[string]string `json:"redo_errors,omitempty"`
	// FormerNames has the names that each field had in earlier versions, the latest first.
	FormerNames map[string][]string `json:"former_names,omitempty"`

	Verdicts map[string]bool `json:"verdicts,omitempty"` // by review node: whether the task last passed it
	Reworks  map[string]int  `json:"reworks,omitempty"`  // by review node: how often it has sent the task back
	Review   Verdict         `json:"review,omitzero"`    // the latest verdict at any node
	Reason   string          `json:"reason,omitzero"`    // that of the latest failed review
	// KeptCorrections has the corrected fields whose nodes a rework has yet to reach.
	KeptCorrections []string `json:"kept,omitempty"`

	// Ancestry and Successor link the tasks that one row has had in the batches of a source.
	// Successor is the id of the task that has carried this one over.
	Ancestry  ancestry `json:"heritage,omitzero"`
	Successor string   `json:"heir,omitzero"`
	// SendAgain has the fields whose next runs are to repeat their writes, at an owner's request.
	SendAgain []string `json:"send_again,omitempty"`

	// Origins has an entry for each LLM field that has a value.
	Origins map[string]origin `json:"origins,omitempty"`
	Spent   batch.Spend       `json:"spent,omitzero"`
}

// setEntry sets an entry of a map that may be nil, as most of a task's are.
func setEntry[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// currentNode returns the node that the task is at, or nil if it is at none.
func (t *task) currentNode() *graph.Node { return t.version.Node(t.node) }

// begin starts a pending task at the first node. It leaves any other task alone.
func (t *task) begin() {
	if t.status == Pending {
		t.status = InProgress
		t.enter(t.version.Nodes[0].ID)
		t.advance()
	}
}

// enter puts the task at a node, where it has yet to do anything, or finishes it.
func (t *task) enter(node string) {
	t.Visit++
	t.node = node
	t.Generated = nil
	t.Submitted = false
	if node == graph.End {
		t.node = ""
		t.status = Finished
	}
	t.applyKeptCorrections()
}

// advance takes the task as far as it can go without a model or a person. A task
// stands still while one of its fields is generated again.
func (t *task) advance() {
	for t.status == InProgress && t.Regenerating == nil {
		node := t.currentNode()
		for field := range t.version.FieldsOf(node) {
			if field.Source == graph.Static {
				t.setStatic(field)
			}
		}
		if !t.isDoneAt(node) {
			return
		}
		t.leave(node)
	}
}

// isDoneAt reports whether the task has all that its node is to give it.
func (t *task) isDoneAt(node *graph.Node) bool {
	if node.NeedsPerson() && !t.Submitted {
		return false
	}
	for field := range t.version.FieldsOf(node) {
		if !t.hasCurrentValue(field) {
			return false
		}
	}
	return true
}

// setStatic gives a static field the value that the task's version has for it.
func (t *task) setStatic(field *graph.CompiledField) {
	value, _ := field.Accept(field.Value) // graph.Compile has validated it
	t.values.Set(field.Name, value)
	delete(t.Origins, field.Name) // an earlier version may have generated it
}

// hasCurrentValue reports whether a field of the task's node has got its value since
// the task came there.
func (t *task) hasCurrentValue(field *graph.CompiledField) bool {
	switch field.Source {
	case graph.FromLLM:
		return slices.Contains(t.Generated, field.Name)
	case graph.FromPerson:
		return t.Submitted
	default:
		return true
	}
}

// leave takes the task on from a node at which it is done. It stays there if a gate
// cannot decide, or if it has failed a review that allows no further rework.
func (t *task) leave(node *graph.Node) {
	switch {
	case node.Kind == graph.Gate:
		next, err := t.version.Route(node, t.readableValues(), t.position)
		if err != nil {
			t.fail(err.Error())
			return
		}
		t.enter(next)
	case node.Kind == graph.Subtask || t.Verdicts[node.ID]:
		t.enter(node.NextID())
	case t.mayRework(node):
		t.rework(node)
	default:
		t.status = Quarantined
	}
}

// fail stops the task where it is, until a retry.
func (t *task) fail(reason string) {
	t.status = Failed
	t.err = reason
}

// readableValues returns what prompts and gates can read. During a regeneration, each
// value is also there under the name that the prompt's version has for it.
func (t *task) readableValues() rawjson.Object {
	values := append(slices.Clone(withFileNames(t.version.Inputs, t.values)), rawjson.Member{Name: graph.ReviewReason, Value: rawjson.Quote(t.Reason)})
	if t.Regenerating != nil {
		for name, former := range t.Regenerating.Renames {
			values.Set(name, t.plainValue(former))
		}
	}
	return values
}

// isDue reports whether the task waits for its batch to begin it, or to start or resume a run.
func (t *task) isDue() bool { return t.status == Pending || len(t.dueFields()) > 0 }

// awaitsPerson reports whether the task should have an open assignment: its node needs
// a person, and all that they are to see has been generated.
func (t *task) awaitsPerson() bool {
	if t.status != InProgress || t.Submitted {
		return false
	}
	if t.Regenerating != nil && !t.Regenerating.Requested {
		return false
	}
	node := t.currentNode()
	if !node.NeedsPerson() {
		return false
	}
	for field := range t.version.FieldsOf(node) {
		isShown := field.Source == graph.FromLLM && !field.AfterPerson
		if isShown && !t.hasCurrentValue(field) {
			return false
		}
	}
	return true
}

// cancel ends an unfinished task and abandons its runs, and reports whether it was
// unfinished. One that had ended before a regeneration goes back to how it had ended.
func (t *task) cancel() bool {
	if !t.status.isUnfinished() {
		return false
	}
	t.status = Cancelled
	t.err = ""
	if t.Regenerating != nil && !t.Regenerating.Status.isUnfinished() {
		t.status = t.Regenerating.Status
	}
	t.Regenerating = nil
	t.promptVersion = t.version
	for field := range t.Attempts {
		t.abandon(field)
	}
	return true
}
