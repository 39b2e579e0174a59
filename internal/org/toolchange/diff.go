package toolchange

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A Tool is everything about a tool that can change, which is all but its name. Its JSON
// form is stored.
type Tool struct {
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters,omitzero"`
	ReadOnly    bool           `json:"read_only"`
	Idempotent  bool           `json:"idempotent"`
	Annotations jsontext.Value `json:"annotations,omitzero"`
	Execution   jsontext.Value `json:"execution,omitzero" doc:"How a call is sent: an operation's method, path and encodings, or a project tool's request and settings."`
}

// A Kind says what became of a tool.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// A Difference is what became of one tool. Its JSON form is stored.
type Difference struct {
	Name   string   `json:"name"`
	Kind   Kind     `json:"kind" enum:"added,removed,changed"`
	Fields []string `json:"fields,omitzero" enum:"description,parameters,read_only,idempotent,annotations,execution" doc:"Of a changed tool: those that differ between before and after."`
	Before *Tool    `json:"before,omitzero"`
	After  *Tool    `json:"after,omitzero"`
}

// Compare returns the differences between two sets of tools, sorted by name. It is nil if
// there are none. The order of a JSON object's members does not count.
func Compare(before, after map[string]*Tool) (differences []Difference) {
	names := slices.Collect(maps.Keys(before))
	names = slices.AppendSeq(names, maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d := Difference{Name: name, Kind: Changed, Before: before[name], After: after[name]}
		switch {
		case d.Before == nil:
			d.Kind = Added
		case d.After == nil:
			d.Kind = Removed
		default:
			d.Fields = differingFields(d.Before, d.After)
		}
		if d.Kind != Changed || d.Fields != nil {
			differences = append(differences, d)
		}
	}
	return differences
}

func differingFields(a, b *Tool) (fields []string) {
	note := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	note("description", a.Description == b.Description)
	note("parameters", rawjson.Same(a.Parameters, b.Parameters))
	note("read_only", a.ReadOnly == b.ReadOnly)
	note("idempotent", a.Idempotent == b.Idempotent)
	note("annotations", rawjson.Same(a.Annotations, b.Annotations))
	note("execution", rawjson.Same(a.Execution, b.Execution))
	return fields
}

// Narrows reports whether a call that was valid before may not be so after.
func (d Difference) Narrows() bool {
	return d.Kind == Removed || slices.Contains(d.Fields, "parameters")
}
