package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// The types of this file are all that taskers and reviewers are ever shown. None
// says anything of runs, prompts or tools, but for a field's ToolCalls.

// An AssignmentSummary is one item of a queue.
type AssignmentSummary struct {
	ID        string           `json:"id"`
	Status    AssignmentStatus `json:"status" enum:"available,claimed,submitted"`
	Kind      graph.Kind       `json:"kind"   enum:"subtask,review"`
	Pipeline  string           `json:"pipeline"`
	TaskID    string           `json:"task_id"`
	Node      string           `json:"node"`
	Title     string           `json:"title"`
	Preview   string           `json:"preview" doc:"The start of the first input."`
	Detail    string           `json:"detail"  doc:"The start of the other inputs."`
	Reason    string           `json:"review_reason" doc:"Why the task's last review failed, if it is being reworked."`
	ExpiresAt time.Time        `json:"expires_at,omitzero" doc:"Of your claim."`
	UpdatedAt time.Time        `json:"updated_at"`
}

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
	Type     graph.Type     `json:"type" enum:"short_text,long_text,code,boolean,number,datetime,select,rating,json"`
	Use      string         `json:"use"  enum:"read,correct,fill"`
	Optional bool           `json:"optional"`
	Options  []string       `json:"options,omitzero"`
	Max      int            `json:"max,omitzero"`
	Schema   jsontext.Value `json:"schema,omitzero"`

	Value     jsontext.Value `json:"value"               doc:"For one to fill: what was last submitted, if it is a rework."`
	Original  jsontext.Value `json:"original,omitzero"   doc:"If someone has corrected it."`
	ToolCalls []ShownCall    `json:"tool_calls,omitzero" doc:"Only if the field has tool_history."`

	CallsWithheld bool      `json:"calls_withheld,omitzero" doc:"The field has tool_history, but the value was generated before it had."`
	Stale         bool      `json:"stale,omitzero" doc:"It was generated from a value that has changed since."`
	Reworked      bool      `json:"reworked,omitzero" doc:"In a review: a failure has it generated anew or, if it is corrected, can."`
	Regeneration  RedoState `json:"regeneration,omitzero" enum:"offered,running,failed" doc:"Unless it is absent or running, you can have the field generated anew."`
}

// A ShownCall is a tool call without what would tell of its configuration: its
// endpoint, and the text of a failure, which may hold an address.
type ShownCall struct {
	Name      string           `json:"name"`
	Arguments prompt.Arguments `json:"arguments"`
	Status    loop.Status      `json:"status"`
	Result    string           `json:"result"`
	Images    []tool.Image     `json:"images,omitzero"`
	Truncated bool             `json:"truncated"`
	LatencyMS int64            `json:"latency_ms"`
}

func (a *assignment) summary(c Contributor, t *task) AssignmentSummary {
	summary := AssignmentSummary{
		ID: a.id, Status: Available, Kind: a.kind, Pipeline: t.version.Name, TaskID: t.id, Node: a.node, Title: a.node, UpdatedAt: a.updatedAt,
	}
	if node := t.version.Node(a.node); node != nil {
		summary.Title = cmp.Or(node.Title, node.ID)
	}
	if inputs := t.version.Inputs; len(inputs) > 0 {
		summary.Preview, summary.Detail = t.startOf(inputs[:1]), t.startOf(inputs[1:])
	}
	if t.Review == Rejected && a.status == open {
		summary.Reason = t.Reason
	}
	switch {
	case a.status == submitted:
		summary.Status = Submitted
	case a.holder == c.id && a.claimed():
		summary.Status, summary.ExpiresAt = Claimed, a.expiresAt
	}
	return summary
}

// startOf returns as much of some inputs' values as a row of a list can show.
func (t *task) startOf(inputs []graph.Input) string {
	const maxBytes = 200
	var texts []string
	for _, in := range inputs {
		value := t.values.Get(in.Name)
		if text := document.AsText(value); text != "" && value.Kind() != 'n' {
			texts = append(texts, text[:min(len(text), maxBytes)])
		}
	}
	text := strings.Join(texts, " · ")
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}

// A sight is a task as it was just before a person submitted. Its JSON form is stored.
type sight struct {
	Version int               `json:"version"`
	Values  rawjson.Object    `json:"values"`
	Origins map[string]origin `json:"origins"`
}

// Assignment returns an assignment that the contributor holds, could claim or has submitted.
func (s *Service) Assignment(ctx context.Context, c Contributor, id string) (form Assignment, err error) {
	r := s.DB.Read(ctx)
	a, err := c.find(r, id)
	if err != nil {
		return form, err
	}
	t, err := s.task(r, c.ProjectID, a.taskID)
	if err != nil {
		return form, err
	}
	if a.status == submitted {
		if t, err = s.asSubmitted(r, t, a); err != nil {
			return form, err
		}
	}
	if form.AssignmentSummary = a.summary(c, t); a.holder == c.id {
		form.Answer = t.underPresentNames(a.answer)
	}
	for _, in := range t.version.Inputs {
		form.Fields = append(form.Fields, FormField{Name: in.Name, Label: in.Name, Type: in.FieldType(), Use: "read", Value: t.values.Get(in.Name)})
	}
	if node := t.version.Node(a.node); node != nil { // the task of a submitted one may have moved to a version without it
		form.Instructions = node.Instructions
		if node.Kind == graph.Review && a.status == open {
			form.OnFail = t.failureLeadsTo(node)
		}
		fields, err := s.formFields(ctx, a, t, node)
		form.Fields = append(form.Fields, fields...)
		return form, err
	}
	return form, nil
}

// asSubmitted returns a task as a submitted assignment left it, only to be shown.
func (s *Service) asSubmitted(r db.Reader, now *task, a *assignment) (*task, error) {
	var seen sight
	if err := r.Row(`SELECT seen FROM assignments WHERE id = $1`, a.id).Scan(db.JSON(&seen)); err != nil {
		return nil, err
	}
	v, err := s.version(r, versionKey{now.version.pipelineID, seen.Version})
	t := &task{id: now.id, scope: now.scope, version: v, values: seen.Values, progress: progress{Origins: seen.Origins}}
	for field, value := range a.answer.Fields {
		if _, generated := t.Origins[field]; generated {
			t.correct(field, value)
		}
	}
	return t, err
}

func (s *Service) formFields(ctx context.Context, a *assignment, t *task, node *graph.Node) (fields []FormField, err error) {
	var last Answer
	err = s.DB.Read(ctx).Row(`SELECT answer FROM assignments WHERE task_id = $1 AND node = $2 AND status = 'submitted' AND id <= $3 ORDER BY id DESC LIMIT 1`,
		t.id, node.ID, a.id).Scan(db.JSON(&last))
	if err != nil && !db.NoRows(err) {
		return nil, err
	}
	last, stale := t.underPresentNames(last), t.stale()
	for slot := range t.version.AllFields() {
		field := FormField{Name: slot.Name, Label: cmp.Or(slot.Label, slot.Name), Type: slot.Type, Use: "read", Optional: slot.Optional, Options: slot.Options}
		switch {
		case asks(node, slot):
			field.Use, field.Schema, field.Value = "fill", slot.Schema, last.Fields[slot.Name]
		case !t.shows(node, slot):
			continue
		default:
			field.Value, field.Original = t.values.Get(slot.Name), t.Origins[slot.Name].Original
			field.Stale = a.status == open && slices.Contains(stale, slot.Name)
		}
		if a.status == open {
			field.Regeneration, field.Reworked = t.redoState(node, slot, stale), slot.Editable && t.failureReworks(node, slot)
		}
		if slot.Editable {
			field.Use, field.Schema = "correct", slot.Schema
		}
		if slot.Type == graph.Rating {
			field.Max = slot.Scale()
		}
		from := t.Origins[slot.Name]
		field.CallsWithheld = slot.ToolHistory && !from.History
		if slot.ToolHistory && from.History {
			if field.ToolCalls, err = s.shownCalls(ctx, t, from.RunID); err != nil {
				return nil, err
			}
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func (s *Service) shownCalls(ctx context.Context, t *task, runID string) ([]ShownCall, error) {
	r, err := s.Runs.Get(ctx, t.scope, runID)
	calls := make([]ShownCall, len(r.ToolCalls))
	for i, call := range r.ToolCalls {
		calls[i] = ShownCall{call.Name, call.Arguments, call.Status, call.Result, call.Images, call.Truncated, call.LatencyMS}
	}
	return calls, err
}
