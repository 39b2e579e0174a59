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

func (s Status) unfinished() bool { return s == Pending || s == InProgress || s == Failed }

// A task is one row on its way through a graph. Its methods change only the value;
// save makes the rest of the database agree with it.
type task struct {
	id, batchID string
	scope       auth.Scope
	position    int
	revision    int64
	updatedAt   time.Time

	version   *version
	generator *version // whose prompts its next runs use
	status    Status
	node      string // empty before it begins, and once it has finished
	err       string
	values    rawjson.Object // its inputs, and then its fields
	extra     rawjson.Object
	progress

	counted         Status         // in its batch's tallies
	countedForecast batch.Forecast // likewise
	storedNode      string
	abandoned       []string // runs for save to cancel
	redoFailure     string   // why a regeneration has just failed, which counts toward the batch's pause
}

// progress is the part of a task that only its own steps read. Its JSON form is stored.
type progress struct {
	// Visit grows whenever a field may be generated anew.
	Visit      int                 `json:"visit,omitzero"`
	Generated  []string            `json:"generated,omitzero"` // the node's fields, since the task came to it
	Attempts   map[string]*attempt `json:"attempts,omitempty"` // by field: those in flight or failed
	Assignment string              `json:"assignment,omitzero"`
	Submitted  bool                `json:"submitted,omitzero"`
	Redo       *redo               `json:"redo,omitzero"`

	RedoErrors  map[string]string   `json:"redo_errors,omitempty"`  // by field: why it was last not generated again
	FormerNames map[string][]string `json:"former_names,omitempty"` // by field, the latest first

	Verdicts map[string]bool `json:"verdicts,omitempty"` // by review: whether it last passed
	Reworks  map[string]int  `json:"reworks,omitempty"`  // by review
	Review   Verdict         `json:"review,omitzero"`    // the latest of any
	Reason   string          `json:"reason,omitzero"`    // of the latest failed one
	Kept     []string        `json:"kept,omitempty"`     // corrected fields whose nodes a rework has yet to reach

	Heritage  heritage `json:"heritage,omitzero"`
	Heir      string   `json:"heir,omitzero"`        // the task of a later batch that has carried this one over
	SendAgain []string `json:"send_again,omitempty"` // fields whose next runs an owner wants to send their writes again

	Origins map[string]origin `json:"origins,omitempty"` // by LLM field that has a value
	Spent   batch.Spend       `json:"spent,omitzero"`
}

// A Verdict is the outcome of a review.
type Verdict string

// The verdicts.
const (
	Passed   Verdict = "passed"
	Rejected Verdict = "failed"
)

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// begin starts a pending task at the first node.
func (t *task) begin() {
	if t.status == Pending {
		t.status = InProgress
		t.enter(t.version.Nodes[0].ID)
		t.advance()
	}
}

func (t *task) enter(node string) {
	t.Visit++
	t.node, t.Generated, t.Submitted = node, nil, false
	if node == graph.End {
		t.node, t.status = "", Finished
	}
	t.takeUpKept()
}

// advance takes the task as far as it can go without a model or a person.
func (t *task) advance() {
	for t.status == InProgress && t.Redo == nil {
		node := t.version.Node(t.node)
		done := !node.NeedsPerson() || t.Submitted
		for slot := range t.version.FieldsOf(node) {
			if slot.Source == graph.Static {
				t.setStatic(slot)
			}
			done = done && t.has(slot)
		}
		if !done {
			return
		}
		t.leave(node)
	}
}

func (t *task) setStatic(slot *graph.CompiledField) {
	value, _ := slot.Accept(slot.Value) // it has been checked
	t.values.Set(slot.Name, value)
	delete(t.Origins, slot.Name) // an earlier version may have generated it
}

// has reports whether a field of the task's node has its value from this visit.
func (t *task) has(slot *graph.CompiledField) bool {
	switch slot.Source {
	case graph.FromLLM:
		return slices.Contains(t.Generated, slot.Name)
	case graph.FromPerson:
		return t.Submitted
	default:
		return true
	}
}

func (t *task) leave(node *graph.Node) {
	switch {
	case node.Kind == graph.Gate:
		next, err := t.version.Route(node, t.readable(), t.position)
		if err != nil {
			t.status, t.err = Failed, err.Error()
			return
		}
		t.enter(next)
	case node.Kind == graph.Subtask || t.Verdicts[node.ID]:
		t.enter(node.NextID())
	case !t.mayRework(node):
		t.status = Quarantined
	default:
		t.rework(node)
	}
}

// readable returns what prompts and gates can read.
func (t *task) readable() rawjson.Object {
	values := append(slices.Clone(t.values), rawjson.Member{Name: graph.ReviewReason, Value: rawjson.Quote(t.Reason)})
	if t.Redo != nil {
		for name, former := range t.Redo.Renames {
			values.Set(name, t.values.Get(former))
		}
	}
	return values
}

// wantsPerson reports whether all that the node's person needs to see is there.
func (t *task) wantsPerson() bool {
	isAway := t.Redo != nil && !t.Redo.Requested
	if t.status != InProgress || isAway || t.Submitted || !t.version.Node(t.node).NeedsPerson() {
		return false
	}
	for slot := range t.version.FieldsOf(t.version.Node(t.node)) {
		if slot.Source == graph.FromLLM && !slot.AfterPerson && !t.has(slot) {
			return false
		}
	}
	return true
}

// cancel ends an unfinished task. One that had ended before a redo goes back to that.
func (t *task) cancel() bool {
	if !t.status.unfinished() {
		return false
	}
	t.status, t.err = Cancelled, ""
	if t.Redo != nil && !t.Redo.Status.unfinished() {
		t.status = t.Redo.Status
	}
	t.Redo, t.generator = nil, t.version
	for field := range t.Attempts {
		t.abandon(field)
	}
	return true
}
