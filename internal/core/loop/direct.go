package loop

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A DirectCall is one that a client makes itself, with no model. Its run is one exchange with
// no input, whose only Turn is Direct.
type DirectCall struct {
	Name      string
	Arguments jsontext.Value
	IsSearch  bool   // it is of search_tools, among all of the Loop's tools
	Key       string // the KeyForRepeat of a call that it repeats, if any
}

// DirectTurn returns the turn that holds a direct call, which is validated and admitted as a
// model's would be. A search has its result at once. It needs neither a Model nor a Journal:
// the caller commits the turn, and Run takes it from there.
func (l *Loop) DirectTurn(ctx context.Context, asked DirectCall) (Turn, error) {
	t := l.Tool(asked.Name)
	if asked.IsSearch {
		t = l.newBuiltIn(SearchTools, "", SearchParameters)
	}
	toolCall := llm.ToolCall{Name: asked.Name, Arguments: string(asked.Arguments)}
	call := newCall(toolCall, 1, t)
	call.Direct = true

	switch err := validateDirect(asked, t); {
	case err != nil:
		call.fail(Invalid, err.Error(), l.Limits)
	case asked.IsSearch:
		call.BuiltIn = SearchTools
		if err := l.answerBuiltIn(&call, func() error { return l.searchTools(ctx, &call, l.allTools()) }); err != nil {
			return Turn{}, err
		}
	default:
		l.newGate(&Conversation{Exchanges: []Exchange{{}}}).admit(&call, t, nil)
		call.Key = asked.Key
	}

	toolCall = llm.ToolCall{ID: call.ID, Name: asked.Name} // the call has the arguments, and no model will read them here
	message := llm.Message{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{toolCall}}
	return Turn{Reply: llm.Reply{Message: message}, Calls: []Call{call}, Direct: true}, nil
}

func validateDirect(asked DirectCall, t *tool.Tool) error {
	if t == nil {
		return fmt.Errorf("unknown tool %q", asked.Name)
	}
	return t.Schema.Validate(asked.Arguments)
}

func (l *Loop) allTools() (tools []*tool.Tool) {
	for _, binding := range l.Bindings {
		tools = append(tools, binding.Tools...)
	}
	return tools
}

// DirectCall returns the call that a client has made, or nil if c is a model's conversation.
func (c *Conversation) DirectCall() *Call {
	if turn := c.LastTurn(); turn != nil && turn.Direct {
		return &turn.Calls[0]
	}
	return nil
}
