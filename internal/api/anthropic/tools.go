package anthropic

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Tool is a function of the caller's.
type Tool struct {
	Type        string         `json:"type,omitzero" enum:"custom"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	InputSchema jsontext.Value `json:"input_schema,omitzero"`
	Strict      bool           `json:"strict,omitzero"`

	DeferLoading  bool             `json:"defer_loading,omitzero" doc:"It is offered only once a tool_reference or a tool_addition has named it."`
	InputExamples []jsontext.Value `json:"input_examples,omitzero" doc:"They are added to the description."`
	Request       jsontext.Value   `json:"request,omitzero" hidden:"true"` // only to be refused
}

func (t Tool) forPrompt() (prompt.Function, error) {
	if cmp.Or(t.Type, "custom") != "custom" {
		return prompt.Function{}, fault.Invalid("type", "must be custom; the tools that Anthropic defines are not supported")
	}
	description := []string{t.Description}
	for _, example := range t.InputExamples {
		description = append(description, "Example input: "+rawjson.Canonical(string(example)))
	}
	return prompt.Function{
		Name: t.Name, Description: strings.Join(description, "\n"), Parameters: t.InputSchema, Strict: t.Strict,
	}, served.RefuseToolRequest(t.Request)
}

// A ToolChoice says whether the model must call a tool.
type ToolChoice struct {
	Type            string `json:"type" enum:"auto,any,tool,none"`
	Name            string `json:"name,omitzero" doc:"With the type tool."`
	DisableParallel bool   `json:"disable_parallel_tool_use,omitzero"`
}

func (c ToolChoice) forPrompt() (prompt.ToolChoice, error) {
	switch c.Type {
	case "", "auto", "any", "none":
		return prompt.ToolChoice{Mode: c.Type}, nil
	case "tool":
		if c.Name == "" {
			return prompt.ToolChoice{}, fault.Invalid("tool_choice.name", "is required")
		}
		return prompt.ToolChoice{Name: c.Name}, nil
	default:
		return prompt.ToolChoice{}, fault.Invalid("tool_choice.type", "must be auto, any, tool or none")
	}
}

// A ToolReference names one of the request's tools, in a block that adds or removes it.
type ToolReference struct {
	Type string `json:"type" enum:"tool_reference"`
	Name string `json:"name"`
}

// setTools gives the request the tools that are offered at the end of its conversation.
func (r Request) setTools(req *served.Request) (err error) {
	changed := r.toolChanges()
	for i, t := range r.Tools {
		function, err := t.forPrompt()
		if err != nil {
			return fault.At("tools", i, err)
		}
		isOffered, isChanged := changed[t.Name]
		if !isChanged {
			isOffered = !t.DeferLoading
		}
		if isOffered {
			req.Tools = append(req.Tools, function)
			req.ToolIndexes = append(req.ToolIndexes, i)
		}
	}
	if r.ToolChoice.DisableParallel {
		req.ParallelCalls = new(false)
	}
	req.ToolChoice, err = r.ToolChoice.forPrompt()
	return err
}

// toolChanges returns the tools that the conversation has brought in or withdrawn, by name,
// and whether each is offered in the end. A client's own search brings one in by its result.
func (r Request) toolChanges() map[string]bool {
	offered := map[string]bool{}
	for _, m := range r.Messages {
		for _, block := range m.Content {
			if block.Type == "tool_addition" || block.Type == "tool_removal" {
				offered[block.Tool.Name] = block.Type == "tool_addition"
			}
			for _, inner := range block.Content {
				if inner.Type == "tool_reference" {
					offered[inner.ToolName] = true
				}
			}
		}
	}
	return offered
}

// addToolChange tells the model in words of a block that brings in a tool, or withdraws one.
func (b Block) addToolChange(m *served.Message, field string) error {
	switch {
	case b.Type == "tool_reference":
		addText(m, "The tool "+b.ToolName+" can now be called.\n", field)
	case b.Tool.Type != "tool_reference":
		return fault.Invalid(field+".tool.type", "must be tool_reference; declare the tool in tools")
	case b.Type == "tool_addition":
		addText(m, "The tool "+b.Tool.Name+" can now be called.\n", field)
	default:
		addText(m, "The tool "+b.Tool.Name+" can no longer be called.\n", field)
	}
	return nil
}
