package graph

import (
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Type says which values a field takes.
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

// isText reports whether any string is a value of the type, line breaks aside.
func (t Type) isText() bool { return t == ShortText || t == LongText || t == Code }

// compile validates what the field says of itself, and compiles its schema. What its
// prompt reads is left to compiler.resolveVariables.
func (f *CompiledField) compile(schemas *tool.Compiler) error {
	if err := f.validateType(); err != nil {
		return err
	}
	schema, err := schemas.Compile(f.Schema)
	if err != nil {
		return fault.Invalid("schema", "%v", err)
	}
	f.schema = schema
	if err := f.validateSource(); err != nil {
		return err
	}
	if f.Source != Static {
		return nil
	}
	_, err = f.Accept(f.Value)
	return fault.Under("value", err)
}

// validateSource refuses an unknown source, and the settings of another source.
func (f *Field) validateSource() error {
	hasLLMSettings := f.Prompt != nil || f.ToolHistory || f.Editable
	switch {
	case !slices.Contains([]Source{FromLLM, FromPerson, Static}, f.Source):
		return fault.Invalid("source", "must be llm, input or static")
	case f.Source == FromLLM && f.Prompt == nil:
		return fault.Invalid("prompt", "is required")
	case f.Source != FromLLM && hasLLMSettings:
		return fault.Invalid("source", "must be llm to have a prompt, and so tools or bindings, tool_history or editable")
	case f.Source != Static && f.Value != nil:
		return fault.Invalid("source", "must be static to have a value")
	default:
		return nil
	}
}

// validateType refuses an unknown type, and the settings of another type.
func (f *Field) validateType() error {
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
