package prompt

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Message is one step of a conversation, as people write and read it. The
// messages of a run can be pasted into a prompt as a worked example.
type Message struct {
	Role       llm.Role   `json:"role"                  enum:"system,user,assistant,tool"`
	Content    Content    `json:"content"               required:"false"`
	Reasoning  string     `json:"reasoning,omitzero"    doc:"What the model showed of its thinking. It is not sent back."`
	ToolCalls  []ToolCall `json:"tool_calls,omitzero"   doc:"In an assistant message."`
	ToolCallID string     `json:"tool_call_id,omitzero" doc:"In a tool message: the call that it answers."`
	IsError    bool       `json:"is_error,omitzero"     doc:"In a tool message."`
}

// A ToolCall is a call in an assistant message.
type ToolCall struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments Arguments `json:"arguments" required:"false"`
}

// Arguments are a call's arguments as text. In JSON they are the object itself
// or, if a model sent something else, a string.
type Arguments string

// UnmarshalJSON implements json.Unmarshaler.
func (a *Arguments) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != 'n' {
		*a = Arguments(document.AsText(data))
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (a Arguments) MarshalJSON() ([]byte, error) {
	if value := a.JSON(); isObject(value) {
		return value, nil
	}
	return json.Marshal(string(a), jsontext.AllowInvalidUTF8(true))
}

// JSON returns the text, which may not be valid, or an empty object if there is none.
func (a Arguments) JSON() jsontext.Value { return jsontext.Value(cmp.Or(a, "{}")) }

// maxShownDepth is the deepest object of a model's that a reply holds as JSON. A deeper
// one is given as a string, so that the reply around it stays within what parsers accept.
const maxShownDepth = 500

// isObject reports whether the value is a valid JSON object of at most maxShownDepth
// levels.
func isObject(value jsontext.Value) bool {
	if value.Kind() != '{' || !value.IsValid() {
		return false
	}
	if len(value) <= 2*maxShownDepth { // a level takes two bytes
		return true
	}
	_, err := document.ParseJSON(value, document.Limits{MaxBytes: len(value), MaxDepth: maxShownDepth})
	return err == nil
}

// Readable converts a message of the loop into the form that people write and the API
// shows. It drops the provider's own form of the turn.
func Readable(m llm.Message) Message {
	message := Message{Role: m.Role, Content: m.Parts, Reasoning: m.Reasoning, ToolCallID: m.ToolCallID, IsError: m.IsError}
	for _, call := range m.ToolCalls {
		message.ToolCalls = append(message.ToolCalls, ToolCall{ID: call.ID, Name: call.Name, Arguments: Arguments(call.Arguments)})
	}
	return message
}

// ForModel returns the message as a model gets it. It fails if an image or a PDF cannot be
// sent.
func (m Message) ForModel() (llm.Message, error) {
	parts, err := m.Content.forModel()
	message := llm.Message{Role: m.Role, Parts: parts, ToolCallID: m.ToolCallID, IsError: m.IsError}
	for _, call := range m.ToolCalls {
		message.ToolCalls = append(message.ToolCalls, llm.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(call.Arguments.JSON())})
	}
	return message, err
}

// Validate reports the message's first fault.
func (m Message) Validate() error {
	switch {
	case !slices.Contains([]llm.Role{llm.RoleSystem, llm.RoleUser, llm.RoleAssistant, llm.RoleTool}, m.Role):
		return fault.Invalid("role", "must be system, user, assistant or tool")
	case m.Role != llm.RoleAssistant && len(m.ToolCalls) > 0:
		return fault.Invalid("tool_calls", "belongs in an assistant message")
	case m.Role != llm.RoleTool && m.ToolCallID != "":
		return fault.Invalid("tool_call_id", "belongs in a tool message")
	case m.Role != llm.RoleTool && m.IsError:
		return fault.Invalid("is_error", "belongs in a tool message")
	case m.Role == llm.RoleUser && len(m.Content) == 0:
		return fault.Invalid("content", "is required")
	}
	seen := map[string]bool{}
	for i, call := range m.ToolCalls {
		switch {
		case call.ID == "" || seen[call.ID]:
			return fault.At("tool_calls", i, fault.Invalid("id", "is required, and must differ from the message's other ids"))
		case call.Name == "":
			return fault.At("tool_calls", i, fault.Invalid("name", "is required"))
		}
		seen[call.ID] = true
	}
	return m.Content.validate(m.Role)
}

// ValidateMessages reports the first fault of a list of messages. As every provider demands,
// each tool call must be answered once, by the tool messages that directly follow it.
func ValidateMessages(messages []Message) error {
	var caller int // the index of the latest message that is not from a tool
	open := map[string]bool{}
	unanswered := func() error {
		i := slices.IndexFunc(messages[caller].ToolCalls, func(call ToolCall) bool { return open[call.ID] })
		return fault.At("messages", caller, fault.At("tool_calls", i,
			fault.Invalid("", "must be followed by a tool message with its id as tool_call_id")))
	}
	for i, m := range messages {
		if err := m.Validate(); err != nil {
			return fault.At("messages", i, err)
		}
		switch {
		case m.Role == llm.RoleTool && !open[m.ToolCallID]:
			return fault.At("messages", i, fault.Invalid("tool_call_id", "must be the id of an unanswered call in the assistant message before it"))
		case m.Role == llm.RoleTool:
			delete(open, m.ToolCallID)
		case len(open) > 0:
			return unanswered()
		default:
			caller = i
			for _, call := range m.ToolCalls {
				open[call.ID] = true
			}
		}
	}
	if len(open) > 0 {
		return unanswered()
	}
	return nil
}
