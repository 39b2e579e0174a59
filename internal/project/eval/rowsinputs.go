package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// This file works out which columns the file of a suite's rows is to have.

// maxRowInputs is as many as a file may have columns.
const maxRowInputs = 1000

// A rowInput is a variable that is read from a column.
type rowInput struct {
	rows.Input
	needsColumn bool // though its cells may be empty
	isAsked     bool // it is part of what the model is given
}

// An inputList has inputs in the order of their first use.
type inputList struct {
	Rows
	list  []rowInput
	index map[string]int
}

// inputs returns the variables that the prompts need, those that the case's texts name, and
// those that have a column, a type or a default. Its faults are of r.
func (r Rows) inputs(needed []string) ([]rowInput, error) {
	if err := cmp.Or(r.validateTypes(), r.validateExpressions()); err != nil {
		return nil, err
	}
	inputs := &inputList{Rows: r, index: map[string]int{}}
	for _, name := range needed {
		inputs.read(name, asMessage)
	}
	survey := newSurvey(inputs.read)
	survey.filledCase(r.Case)
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		survey.at("variables", asLabel) // since a row needs its cells only if it takes the default
		survey.json(r.Variables[name])
		inputs.named(name)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(r.Columns)), slices.Sorted(maps.Keys(r.Types))) {
		inputs.named(name).needsColumn = r.Variables[name] == nil
	}
	if len(inputs.list) > maxRowInputs {
		return nil, fault.Invalid("", "reads more than the limit of %d variables", maxRowInputs)
	}
	return inputs.list, nil
}

// newSurvey returns a filler that only finds out which variables are used, and tells note of each.
func newSurvey(note func(name string, use usage)) *filler {
	return &filler{room: math.MaxInt, find: func(name string, use usage) jsontext.Value {
		note(name, use)
		return jsontext.Value(`"-"`)
	}}
}

// named returns the input of a name, which it adds as an optional one if it is new.
func (l *inputList) named(name string) *rowInput {
	if _, isKnown := l.index[name]; !isKnown {
		l.index[name] = len(l.list)
		in := rows.Input{Name: name, Type: l.Types[name], Column: l.Columns[name], Optional: true, IfEmpty: giveDefault(name)}
		if in.Type == "text" {
			in.Type = rows.Text
		}
		l.list = append(l.list, rowInput{Input: in})
	}
	return &l.list[l.index[name]]
}

func giveDefault(name string) string {
	return fmt.Sprintf("give %q a default in rows.variables", name)
}

// read notes a use of a template's variable.
func (l *inputList) read(variable string, use usage) {
	root := prompt.Path(variable)[0]
	in := l.named(variable)
	in.isAsked = in.isAsked || use == asMessage
	if root != variable {
		// {{order.id}} reads a column of that very name, or else a part of the JSON in the column order.
		// Either may be absent, so it is each row that is held to having the value.
		in = l.named(root)
		in.isAsked = in.isAsked || use == asMessage
	} else if l.Variables[variable] == nil {
		in.needsColumn = true
		in.Optional = in.Optional && use == asLabel
	}
	if _, isTyped := l.Types[root]; !isTyped && (root != variable || use == asObject) {
		in.Type = rows.JSONValue
	}
}

func (r Rows) validateTypes() error {
	known := []rows.Type{"text", rows.Text, rows.Number, rows.Boolean, rows.DateTime, rows.JSONValue}
	for _, name := range slices.Sorted(maps.Keys(r.Types)) {
		if !slices.Contains(known, r.Types[name]) {
			return fault.Invalid("types."+name, "must be text, number, boolean, datetime or json")
		}
	}
	return nil
}

// validateExpressions refuses a {{variable}} in CEL, where a cell would become code.
func (r Rows) validateExpressions() error {
	if name := prompt.FirstVariable(r.Expect.Answer.CEL); name != "" {
		return fault.Invalid("expect.answer.cel", "cannot have {{%s}}, as a cell would become code; read it as variables[%[1]q]", name)
	}
	for i, m := range r.Mocks {
		if name := prompt.FirstVariable(m.When); name != "" {
			return fault.At("mocks", i, fault.Invalid("when",
				"cannot have {{%s}}, as a cell would become code; to answer a call with a row's arguments, give them in a recording", name))
		}
	}
	return nil
}

// unfilledTags warns of each {{variable}} in the suite's own mocks and expressions. They are the
// same for every case, but beside rows it is easy to take them for templates.
func (s *Suite) unfilledTags() (warnings []string) {
	for i, m := range s.Mocks {
		var first string
		newSurvey(func(name string, _ usage) { first = cmp.Or(first, name) }).mock(m)
		if name := cmp.Or(first, prompt.FirstVariable(m.When)); name != "" {
			warnings = append(warnings, fmt.Sprintf("mocks[%d] has {{%s}}, which stays as it is; a row fills in only rows.mocks and rows.recording", i, name))
		}
	}
	for i, score := range s.Scores {
		if name := prompt.FirstVariable(score.CEL); name != "" {
			warnings = append(warnings, fmt.Sprintf("scores[%d] has {{%s}}, which stays as it is; read a row's cell as variables[%[2]q]", i, name))
		}
	}
	return warnings
}

// validateColumns refuses a file that lacks the column of an optional input which has no default,
// as its name is then likely to be misspelt.
func validateColumns(table *rows.Table, inputs []rowInput) error {
	for _, in := range inputs {
		if in.needsColumn && table.Mapping[in.Name] == "" {
			return fault.Invalid("", "the file has no column for %q; name one in rows.columns, or %s", in.Name, giveDefault(in.Name))
		}
	}
	return nil
}
