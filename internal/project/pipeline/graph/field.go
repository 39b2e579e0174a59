package graph

import (
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Type is the values that a field takes.
type Type string

// The types.
const (
	ShortText Type = "short_text"
	LongText  Type = "long_text"
	Code      Type = "code"
	Boolean   Type = "boolean"
	Number    Type = "number"
	DateTime  Type = "datetime"
	Select    Type = "select"
	Rating    Type = "rating"
	JSON      Type = "json"
)

// compile checks the field by itself.
func (s *Slot) compile(schemas *tool.Compiler) (err error) {
	if err := s.checkType(); err != nil {
		return err
	}
	if s.schema, err = schemas.Compile(s.Schema); err != nil {
		return fault.Invalid("schema", "%v", err)
	}
	switch isLLM := s.Source == FromLLM; {
	case !isLLM && s.Source != FromPerson && s.Source != Static:
		return fault.Invalid("source", "must be llm, input or static")
	case isLLM && s.Prompt == nil:
		return fault.Invalid("prompt", "is required")
	case !isLLM && (s.Prompt != nil || s.ToolHistory || s.Editable):
		return fault.Invalid("source", "must be llm to have a prompt, and so tools or bindings, tool_history or editable")
	case s.Source != Static && s.Value != nil:
		return fault.Invalid("source", "must be static to have a value")
	case s.Source == Static:
		_, err = s.Accept(s.Value)
	}
	return fault.Under("value", err)
}

func (f *Field) checkType() error {
	switch {
	case !slices.Contains([]Type{ShortText, LongText, Code, Boolean, Number, DateTime, Select, Rating, JSON}, f.Type):
		return fault.Invalid("type", "must be short_text, long_text, code, boolean, number, datetime, select, rating or json")
	case f.Type != Select && f.Options != nil:
		return fault.Invalid("options", "belongs to a select")
	case f.Type != Rating && f.Max != 0:
		return fault.Invalid("max", "belongs to a rating")
	case f.Type != JSON && f.Schema != nil:
		return fault.Invalid("schema", "belongs to json")
	case f.Type == Select && len(f.Options) == 0:
		return fault.Invalid("options", "a select needs at least one")
	}
	seen := map[string]bool{"": true}
	for i, option := range f.Options {
		key := strings.ToLower(strings.TrimSpace(option))
		if seen[key] {
			return fault.At("options", i, fault.Invalid("", "is blank, or the same as an earlier one"))
		}
		seen[key] = true
	}
	return fault.Between("max", f.Scale(), 2, 100)
}
