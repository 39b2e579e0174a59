package graph

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// Names that every pipeline has.
const (
	End          = "end"           // where a task finishes
	ReviewReason = "review_reason" // the variable that says why a review failed
)

// A Document is a pipeline as people write it. Its JSON form is stored.
type Document struct {
	Name        string  `json:"name"`
	Description string  `json:"description,omitzero"`
	Inputs      []Input `json:"inputs" doc:"The columns that a row must have."`
	Nodes       []Node  `json:"nodes"  doc:"A task starts at the first."`
}

// An Input is a column of the rows. Text needs only its name.
type Input struct {
	Name     string    `json:"name"`
	Type     rows.Type `json:"type,omitzero" enum:"text,number,boolean,datetime,json,file" doc:"By default it stays as it was typed. A file goes in the sandbox of each field that has run_code."`
	Optional bool      `json:"optional,omitzero"`

	RenamedFrom string `json:"renamed_from,omitzero" doc:"Its name in earlier versions, so that a moved task's value follows."`
}

// UnmarshalJSON implements json.Unmarshaler. It takes a bare name as well as an object.
func (in *Input) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		return document.Decode(data, &in.Name)
	}
	type written Input
	err := document.Decode(data, (*written)(in))
	if in.Type == "text" {
		in.Type = rows.Text
	}
	return err
}

// FieldType returns the type that a field would need to hold the input's values. No field
// can hold a file, so that type is only shown.
func (in Input) FieldType() Type {
	if in.Type == rows.Text {
		return LongText
	}
	return Type(in.Type)
}

// Input returns the input of that name, or nil.
func (d *Document) Input(name string) *Input {
	if i := slices.IndexFunc(d.Inputs, func(in Input) bool { return in.Name == name }); i >= 0 {
		return &d.Inputs[i]
	}
	return nil
}

// HasFileInput reports whether the document's rows have files.
func (d *Document) HasFileInput() bool {
	return slices.ContainsFunc(d.Inputs, func(in Input) bool { return in.Type == rows.File })
}

// Fields returns the fields of all nodes, in the document's order.
func (d *Document) Fields() (fields []Field) {
	for _, node := range d.Nodes {
		fields = append(fields, node.Fields...)
	}
	return fields
}

// Names returns the names of the inputs, and then those of the fields.
func (d *Document) Names() (names []string) {
	for _, in := range d.Inputs {
		names = append(names, in.Name)
	}
	for _, field := range d.Fields() {
		names = append(names, field.Name)
	}
	return names
}

// A Kind is what a node does.
type Kind string

// The kinds of node.
const (
	Subtask Kind = "subtask" // gives its fields their values, from models or from a person
	Review  Kind = "review"  // has a person pass or fail the task
	Gate    Kind = "gate"    // chooses the next node by the task's values
)

// A Node is one step of a task. Settings that have a default are read through its methods.
type Node struct {
	ID           string  `json:"id"`
	Kind         Kind    `json:"kind"                   enum:"subtask,review,gate"`
	Title        string  `json:"title,omitzero"`
	Instructions string  `json:"instructions,omitzero"  doc:"For the person, in Markdown."`
	Fields       []Field `json:"fields,omitzero"`
	Next         string  `json:"next,omitzero"          doc:"A node's id, or end, which is the default."`
	ClaimMinutes *int    `json:"claim_minutes,omitzero" doc:"How long a claim lasts without a sign of life; 60 by default."`

	Branches []Branch `json:"branches,omitzero" doc:"Of a gate. The first that holds is taken, and otherwise next."`

	OnFail      string `json:"on_fail,omitzero"      doc:"Of a review: the earlier subtask that reworks. Without it, a failed task is quarantined."`
	MaxReworks  *int   `json:"max_reworks,omitzero"  doc:"Of a review; 2 by default."`
	SelfReview  bool   `json:"self_review,omitzero"  doc:"Of a review: people may review their own work."`
	NewReviewer bool   `json:"new_reviewer,omitzero" doc:"Of a review: it is not for whoever has done another of the task's reviews."`

	Position *Position `json:"position,omitzero" doc:"On the Builder's canvas."`
}

// A Position is where a node is drawn.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Branch is one way out of a gate.
type Branch struct {
	When   string   `json:"when,omitzero"   doc:"A CEL expression over inputs and earlier fields."`
	Sample *float64 `json:"sample,omitzero" doc:"A stable share of the tasks, from 0 to 1. With when, a share of those."`
	Next   string   `json:"next"`
}

// NextID returns where a task goes from the node, unless it takes a branch or fails
// a review. That is the id of a node, or End.
func (n *Node) NextID() string { return cmp.Or(n.Next, End) }

// NeedsPerson reports whether a task waits for someone at the node.
func (n *Node) NeedsPerson() bool {
	return n.Kind == Review || slices.ContainsFunc(n.Fields, func(f Field) bool { return f.Source == FromPerson })
}

// AllowsOwnWork reports whether someone who has worked on a task may take it at the node.
func (n *Node) AllowsOwnWork() bool { return n.Kind != Review || n.SelfReview }

// ReworkLimit returns how often a review may send one task back.
func (n *Node) ReworkLimit() int { return *cmp.Or(n.MaxReworks, new(2)) }

// ClaimTime returns how long a claim on the node's work lasts.
func (n *Node) ClaimTime() time.Duration { return time.Duration(n.claimMinutes()) * time.Minute }

func (n *Node) claimMinutes() int { return *cmp.Or(n.ClaimMinutes, new(60)) }

// A Source says who gives a field its value.
type Source string

// The sources.
const (
	FromLLM    Source = "llm"
	FromPerson Source = "input"
	Static     Source = "static"
)

// A Field is one value of a task.
type Field struct {
	Name     string `json:"name"`
	Label    string `json:"label,omitzero"`
	Type     Type   `json:"type"   enum:"short_text,long_text,code,boolean,number,datetime,select,rating,json"`
	Source   Source `json:"source" enum:"llm,input,static"`
	Optional bool   `json:"optional,omitzero" doc:"It may be left empty."`

	RenamedFrom string `json:"renamed_from,omitzero" doc:"Its name in earlier versions, so that a moved task's value follows."`

	Options []string       `json:"options,omitzero" doc:"Of a select."`
	Max     int            `json:"max,omitzero"     doc:"Of a rating, which starts at 1; 5 by default."`
	Schema  jsontext.Value `json:"schema,omitzero"  doc:"Of json."`

	Value jsontext.Value `json:"value,omitzero" doc:"Of a static field."`

	Prompt      *prompt.Source `json:"prompt,omitzero"       doc:"Of an llm field: a prompt document, or name, name@3 or name@label."`
	ToolHistory bool           `json:"tool_history,omitzero" doc:"Of an llm field: taskers and reviewers see its tool calls."`
	Editable    bool           `json:"editable,omitzero"     doc:"Of an llm field: whoever sees it may correct it. The original is kept."`
}

// Scale returns the highest value of a rating.
func (f *Field) Scale() int { return cmp.Or(f.Max, 5) }
