package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// The types of this file, and AssignmentSummary, are all that taskers and reviewers are ever
// shown. None may say anything of runs, prompts or tools, but for a field's ToolCalls and Files.

// An Assignment is all that a person needs to work on a task.
type Assignment struct {
	AssignmentSummary
	Instructions string      `json:"instructions" doc:"In Markdown."`
	Fields       []FormField `json:"fields"       doc:"The inputs, the fields so far, and those to fill in."`
	Answer       Answer      `json:"answer"       doc:"Your draft, or your submission."`
	OnFail       string      `json:"on_fail,omitzero" enum:"rework,quarantine" doc:"Of an open review: what failing it does to the task."`
}

// A FormField is one input or field of an Assignment.
type FormField struct {
	Name     string         `json:"name"`
	Label    string         `json:"label"`
	Type     graph.Type     `json:"type" enum:"short_text,long_text,code,boolean,number,datetime,select,rating,json,file"`
	Use      string         `json:"use"  enum:"read,correct,fill"`
	Optional bool           `json:"optional"`
	Options  []string       `json:"options,omitzero"`
	Max      int            `json:"max,omitzero"`
	Schema   jsontext.Value `json:"schema,omitzero"`

	Value     jsontext.Value `json:"value"               doc:"For one to fill: what was last submitted, if it is a rework."`
	Original  jsontext.Value `json:"original,omitzero"   doc:"If someone has corrected it."`
	ToolCalls []ShownCall    `json:"tool_calls,omitzero" doc:"Only if the field has tool_history."`
	Files     []run.File     `json:"files,omitzero" doc:"That were written along with a generated value."`

	CallsWithheld bool               `json:"calls_withheld,omitzero" doc:"The field has tool_history, but the value was generated before it had."`
	Stale         bool               `json:"stale,omitzero" doc:"It was generated from a value that has changed since."`
	Reworked      bool               `json:"reworked,omitzero" doc:"In a review: a failure has it generated anew or, if it is corrected, can."`
	Regeneration  RegenerationStatus `json:"regeneration,omitzero" enum:"offered,running,failed" doc:"Unless it is absent or running, you can have the field generated anew."`
}

// The values of FormField.Use.
const (
	useRead    = "read"
	useCorrect = "correct"
	useFill    = "fill"
)

// A ShownCall is a tool call without what would tell of its configuration: its
// endpoint, and the text of a failure, which may hold an address.
type ShownCall struct {
	Name      string           `json:"name"`
	Arguments prompt.Arguments `json:"arguments"`
	Status    loop.Status      `json:"status"`
	Result    string           `json:"result"`
	tool.Media
	Truncated bool  `json:"truncated"`
	LatencyMS int64 `json:"latency_ms"`
}

// Assignment returns an assignment that the contributor holds, could claim or has submitted.
// A submitted one shows the task as they left it.
func (s *Service) Assignment(ctx context.Context, c Contributor, id string) (Assignment, error) {
	a, t, err := s.shownTask(s.DB.Read(ctx), c, id)
	if err != nil {
		return Assignment{}, err
	}

	form := Assignment{AssignmentSummary: a.summary(c, t)}
	if a.holder == c.id {
		form.Answer = t.underPresentNames(a.answer)
	}
	for _, in := range t.version.Inputs {
		form.Fields = append(form.Fields, FormField{Name: in.Name, Label: in.Name, Type: in.FieldType(), Use: useRead, Value: t.values.Get(in.Name)})
	}
	node := t.version.Node(a.node)
	if node == nil { // the task of a submitted one may have moved to a version without it
		return form, nil
	}
	form.Instructions = node.Instructions
	if node.Kind == graph.Review && a.isOpen() {
		form.OnFail = "quarantine"
		if t.mayRework(node) {
			form.OnFail = "rework"
		}
	}
	fields, err := s.formFields(ctx, a, t, node)
	form.Fields = append(form.Fields, fields...)
	return form, err
}

// shownTask returns one of a contributor's assignments, and its task as they are shown it.
func (s *Service) shownTask(r db.Reader, c Contributor, id string) (*assignment, *task, error) {
	a, err := c.find(r, id)
	if err != nil {
		return nil, nil, err
	}
	t, err := s.loadTask(r, c.ProjectID, a.taskID)
	if err == nil && a.isSubmitted() {
		t, err = s.asSubmitted(r, t, a)
	}
	return a, t, err
}

// A snapshot is a task as it was just before a person submitted. Its JSON form is stored
// with their assignment.
type snapshot struct {
	Version int               `json:"version"`
	Values  rawjson.Object    `json:"values"`
	Origins map[string]origin `json:"origins"`
}

// asSubmitted returns a task as a submitted assignment left it: its snapshot, with that
// person's corrections. The result is only to be shown, and must not be saved.
func (s *Service) asSubmitted(r db.Reader, now *task, a *assignment) (*task, error) {
	var seen snapshot
	if err := r.Row(`SELECT seen FROM assignments WHERE id = $1`, a.id).Scan(db.JSON(&seen)); err != nil {
		return nil, err
	}
	v, err := s.loadVersion(r, versionKey{now.version.pipelineID, seen.Version})
	if err != nil {
		return nil, err
	}
	t := &task{id: now.id, batchID: now.batchID, scope: now.scope, version: v, values: seen.Values, progress: progress{Origins: seen.Origins}}
	for field, value := range a.answer.Fields {
		if _, isGenerated := t.Origins[field]; isGenerated {
			t.correct(field, value)
		}
	}
	return t, nil
}

// formFields returns the fields that the person at a node is asked for or shown.
func (s *Service) formFields(ctx context.Context, a *assignment, t *task, node *graph.Node) (fields []FormField, err error) {
	last, err := lastSubmission(s.DB.Read(ctx), a)
	if err != nil {
		return nil, err
	}
	last = t.underPresentNames(last)
	stale := t.staleFields()

	for field := range t.version.AllFields() {
		shown := newFormField(field)
		switch {
		case asks(node, field):
			shown.Use = useFill
			shown.Schema = field.Schema
			shown.Value = last.Fields[field.Name]
		case t.shows(node, field):
			shown.Value = t.values.Get(field.Name)
			shown.Original = t.Origins[field.Name].Original
			shown.Stale = a.isOpen() && slices.Contains(stale, field.Name)
		default:
			continue
		}
		if a.isOpen() {
			shown.Regeneration = t.regenerationStatus(node, field, stale)
			shown.Reworked = field.Editable && t.isReworkedBy(node, field)
		}
		// Calls are shown only if the run's own version had tool_history too.
		from := t.Origins[field.Name]
		shown.CallsWithheld = field.ToolHistory && !from.History
		if field.ToolHistory && from.History {
			shown.ToolCalls, err = s.shownCalls(ctx, t, from.RunID)
			if err != nil {
				return nil, err
			}
		}
		if shown.Files, err = s.writtenFiles(ctx, t, from); err != nil {
			return nil, err
		}
		fields = append(fields, shown)
	}
	return fields, nil
}

// newFormField returns the part of a FormField that is the same for every task.
func newFormField(field *graph.CompiledField) FormField {
	shown := FormField{
		Name: field.Name, Label: cmp.Or(field.Label, field.Name), Type: field.Type, Use: useRead, Optional: field.Optional, Options: field.Options,
	}
	if field.Editable {
		shown.Use = useCorrect
		shown.Schema = field.Schema
	}
	if field.Type == graph.Rating {
		shown.Max = field.Scale()
	}
	return shown
}

// lastSubmission returns the latest answer at an assignment's task and node, up to that
// assignment itself, or an empty one. A rework starts from it.
func lastSubmission(r db.Reader, a *assignment) (last Answer, err error) {
	err = r.Row(`SELECT answer FROM assignments WHERE task_id = $1 AND node = $2 AND status = 'submitted' AND id <= $3 ORDER BY id DESC LIMIT 1`,
		a.taskID, a.node, a.id).Scan(db.JSON(&last))
	if db.NoRows(err) {
		return Answer{}, nil
	}
	return last, err
}

// shownCalls returns the calls of one of a task's runs.
func (s *Service) shownCalls(ctx context.Context, t *task, runID string) ([]ShownCall, error) {
	r, err := s.Runs.Get(ctx, t.scope, runID)
	calls := make([]ShownCall, len(r.ToolCalls))
	for i, call := range r.ToolCalls {
		calls[i] = ShownCall{call.Name, call.Arguments, call.Status, call.Result, call.Media, call.Truncated, call.LatencyMS}
	}
	return calls, err
}

// asks reports whether the person at a node fills a field in.
func asks(node *graph.Node, field *graph.CompiledField) bool {
	return field.Node == node && field.Source == graph.FromPerson
}

// shows reports whether the person at a node sees a field's value. They see the fields of
// earlier nodes, and those of their own that do not depend on what they fill in.
func (t *task) shows(node *graph.Node, field *graph.CompiledField) bool {
	if t.values.Get(field.Name) == nil {
		return false
	}
	if field.Node == node {
		return !asks(node, field) && !field.AfterPerson
	}
	return t.version.Precedes(field.Node.ID, node.ID)
}
