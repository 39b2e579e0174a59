package prompt

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// writtenPaths say where the author put a tool's function and, inside it, the parameters.
// Each form has them elsewhere, and a fault must name a field that the author can find.
type writtenPaths struct{ function, parameters string }

// UnmarshalJSON reads a tool in Toolroom's own form, or as the OpenAI and Anthropic APIs
// and MCP write one. Its keys tell which. A tool is always written back in Toolroom's
// form.
func (t *Tool) UnmarshalJSON(data []byte) error {
	var keys map[string]jsontext.Value
	if json.Unmarshal(data, &keys) != nil || keys == nil {
		return document.Expected("an object", data)
	}
	var form toolForm
	switch {
	case keys["link"] != nil && keys["definition"] != nil:
		form = &copyForm{}
	case keys["link"] != nil:
		form = &linkForm{}
	case keys["function"] != nil:
		form = &chatForm{}
	case keys["input_schema"] != nil:
		form = &anthropicForm{}
	case keys["inputSchema"] != nil:
		form = &mcpForm{}
	case keys["name"] != nil && keys["definition"] == nil:
		form = &flatForm{}
	default:
		form = &ownForm{}
	}
	if err := document.Decode(data, form); err != nil {
		return err
	}
	*t = form.tool()
	if keys["link"] == nil {
		return nil
	}
	return t.validateLink()
}

// validateLink makes sure that a link and any definition beside it are of one tool.
func (t Tool) validateLink() error {
	if t.Link == "" {
		return fault.Invalid("link", "must be the name of a project tool")
	}
	defined := t.Definition.Schema.Name
	if t.isBareLink() || defined == t.Link || defined == versions.ParseRef(t.Link).Name {
		return nil
	}
	return fault.Invalid("link", "must be the name that the definition beside it has")
}

// A toolForm is one way to write a tool. Each is a struct of its own, so that an unknown
// field is refused.
type toolForm interface{ tool() Tool }

// commonFields are those that may stand beside the function in every form.
type commonFields struct {
	Type functionType `json:"type"`
	Execution
}

func (f commonFields) with(function Function, written writtenPaths) Tool {
	if function.Parameters.Kind() == 'n' {
		function.Parameters = nil
	}
	return Tool{Type: "function", Definition: Definition{function}, Execution: f.Execution, written: written}
}

// functionType accepts the values of a tool's type that mean a function, and keeps
// nothing.
type functionType struct{}

func (functionType) UnmarshalJSON(data []byte) error {
	// Anthropic's word for a function is custom.
	if text := document.AsText(data); text != "function" && text != "custom" {
		return fault.Invalid("", "must be function")
	}
	return nil
}

// linkForm is a bare link to a project tool.
type linkForm struct {
	Link string `json:"link"`
}

func (f *linkForm) tool() Tool { return Tool{Link: f.Link} }

// ownForm is Toolroom's.
type ownForm struct {
	Definition Definition `json:"definition"`
	commonFields
}

func (f *ownForm) tool() Tool {
	return f.with(f.Definition.Schema, writtenPaths{"definition.schema", "parameters"})
}

// copyForm is a link with its own copy of the project's tool.
type copyForm struct {
	Link string `json:"link"`
	ownForm
}

func (f *copyForm) tool() Tool {
	t := f.ownForm.tool()
	t.Link = f.Link
	return t
}

// chatForm is OpenAI's, in Chat Completions.
type chatForm struct {
	Function Function `json:"function"`
	commonFields
}

func (f *chatForm) tool() Tool { return f.with(f.Function, writtenPaths{"function", "parameters"}) }

// flatForm is OpenAI's, in Responses.
type flatForm struct {
	Function
	commonFields
}

func (f *flatForm) tool() Tool { return f.with(f.Function, writtenPaths{"", "parameters"}) }

// anthropicForm is Anthropic's, in Messages.
type anthropicForm struct {
	Name          string           `json:"name"`
	Description   string           `json:"description"`
	InputSchema   jsontext.Value   `json:"input_schema"`
	Strict        bool             `json:"strict"`
	InputExamples []jsontext.Value `json:"input_examples"`
	DeferLoading  deferLoading     `json:"defer_loading"`
	commonFields

	// These tune Anthropic's API, and change nothing that a model is told.
	CacheControl        jsontext.Value `json:"cache_control"`
	EagerInputStreaming jsontext.Value `json:"eager_input_streaming"`
}

func (f *anthropicForm) tool() Tool {
	function := Function{Name: f.Name, Description: withExamples(f.Description, f.InputExamples), Parameters: f.InputSchema, Strict: f.Strict}
	return f.with(function, writtenPaths{"", "input_schema"})
}

// withExamples puts examples of arguments in a tool's description, where every provider's model reads them.
func withExamples(description string, examples []jsontext.Value) string {
	var lines []string
	for _, example := range examples {
		_ = example.Compact() // it has been decoded, and so is valid
		if showsNothing := string(example) == "{}"; !showsNothing {
			lines = append(lines, string(example))
		}
	}
	if lines == nil {
		return description
	}
	return strings.TrimSpace(description + "\n\nExamples of arguments:\n" + strings.Join(lines, "\n"))
}

// deferLoading accepts only false, so that a request to load the tool later is not passed
// over in silence.
type deferLoading struct{}

func (deferLoading) UnmarshalJSON(data []byte) error {
	var deferred bool
	if err := document.Decode(data, &deferred); err != nil {
		return err
	}
	if !deferred {
		return nil
	}
	return fault.Invalid("", "cannot be obeyed, as a prompt's tools are all offered from the first turn; remove it")
}

// mcpForm is a tool as an MCP server lists it. Its hints fill in read_only and idempotent.
type mcpForm struct {
	Name        string                    `json:"name"`
	Title       string                    `json:"title"`
	Description string                    `json:"description"`
	InputSchema jsontext.Value            `json:"inputSchema"`
	Annotations map[string]jsontext.Value `json:"annotations"`
	commonFields

	// These are for MCP clients, and change nothing that a model is told.
	OutputSchema jsontext.Value `json:"outputSchema"`
	Icons        jsontext.Value `json:"icons"`
	Tasks        jsontext.Value `json:"execution"`
	Meta         jsontext.Value `json:"_meta"`
}

func (f *mcpForm) tool() Tool {
	hint, hasHint := f.Annotations["readOnlyHint"]
	if hasHint && f.ReadOnly == nil {
		f.ReadOnly = new(hint.Kind() == 't')
	}
	f.Idempotent = f.Idempotent || f.Annotations["idempotentHint"].Kind() == 't'
	function := Function{Name: f.Name, Description: cmp.Or(f.Description, f.Title), Parameters: f.InputSchema}
	return f.with(function, writtenPaths{"", "inputSchema"})
}
