package served

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Request is a call of a model, translated from its protocol.
type Request struct {
	Protocol *Protocol
	// Identity tells which requests are equal: those in which it has the same JSON form. It
	// leaves out whether the reply is streamed, in which a repeat may differ.
	Identity any
	// RetryIdentity, if it is set, takes the place of Identity in a request that has no key. It
	// also leaves out what a client may change when it has got no answer.
	RetryIdentity any

	Model string // a saved prompt as name, name@3 or name@label, or a bare provider/model-id

	// The model gets the prompt's own messages, the Instructions, the conversation of the
	// Previous run, and the Messages. A request that names this one as its Previous inherits
	// only the last two.
	Instructions []Message
	Previous     string // the id of a run, or nothing
	Messages     []Message

	Variables prompt.Variables
	Metadata  prompt.Variables // kept with the run, and read for the variables that Variables lacks

	Settings prompt.Settings
	// OtherReasoning, if it is set, is asked for where the model does not take that of Settings.
	OtherReasoning *prompt.Reasoning

	Tools         []prompt.Function // which the caller executes itself
	ToolIndexes   []int             // where the request has each of Tools; nil if it has no others
	ToolChoice    prompt.ToolChoice
	ParallelCalls *bool

	// User is the application's user, for whom the run of a delegate token acts. UserKey
	// keeps the conversations of any token's users apart.
	User, UserKey string
	Session       string // empty for that of the conversation

	// Warnings, which the run gets, say what of the request is not used.
	Warnings []string

	// Echo is kept with the run, for a protocol whose reply repeats parts of its request.
	Echo any
}

// A Repeat is what a request's headers say of whether it has been sent before.
type Repeat struct {
	Key     string // its Idempotency-Key, if any
	IsRetry bool   // its client has sent it again by itself
}

// A Message is one message of the conversation that the caller keeps. Protocols do not all
// divide a conversation alike, so it says where in the request its pieces are from.
type Message struct {
	prompt.Message
	Field string // such as input[2]
	RunID string // of the run that gave it, if the protocol has an id for an answer
	// BesideResults is set on the rest of a message whose results have become messages of their own.
	BesideResults bool

	partFields, callFields []string
}

// NewMessage returns a message without content.
func NewMessage(role llm.Role, field string) Message {
	return Message{Message: prompt.Message{Role: role}, Field: field}
}

// AddPart appends a part, which the request has at field.
func (m *Message) AddPart(part llm.Part, field string) {
	m.Content = append(m.Content, part)
	m.partFields = append(m.partFields, field)
}

// AddCall appends a call, which the request has at field.
func (m *Message) AddCall(call prompt.ToolCall, field string) {
	m.ToolCalls = append(m.ToolCalls, call)
	m.callFields = append(m.callFields, field)
}

// conversation returns the messages that follow the prompt's own. The reply of the previous
// run is among them as an empty message, for prepare to fill in.
func (r Request) conversation() []Message {
	var previous []Message
	if r.Previous != "" {
		reply := NewMessage(llm.RoleAssistant, r.Protocol.field(previousField))
		reply.RunID = r.Previous
		previous = append(previous, reply)
	}
	return slices.Concat(r.Instructions, previous, r.Messages)
}

// resultsFor looks at a request that ends with the results of calls, and any notes that its
// client has added to them. It returns the index in its conversation of the message that has
// those calls, and the id of the run that handed them over. For any other request, the id is empty.
func (r Request) resultsFor() (i int, runID string) {
	messages := r.conversation()
	last := len(messages) - 1
	for last >= 0 && (messages[last].BesideResults || messages[last].Role == llm.RoleSystem) {
		last--
	}
	i = last
	for i >= 0 && messages[i].Role == llm.RoleTool {
		i--
	}
	switch {
	case i < 0 || i == last:
		return i, ""
	case len(messages[i].ToolCalls) > 0:
		return i, RunOf(callPrefix, messages[i].ToolCalls[0].ID)
	default:
		return i, messages[i].RunID
	}
}

// modelCall returns what the request adds to its prompt. inherited are the variables of the
// previous run, which hold unless the request has others.
func (r Request) modelCall(messages []Message, inherited prompt.Variables) prompt.ModelCall {
	call := prompt.ModelCall{
		Variables:   prompt.Variables{},
		Messages:    make([]prompt.Message, len(messages)),
		Settings:    r.Settings,
		ToolChoice:  r.ToolChoice,
		Tools:       r.Tools,
		SingleCalls: r.ParallelCalls != nil && !*r.ParallelCalls,
	}
	maps.Copy(call.Variables, inherited)
	maps.Copy(call.Variables, r.Metadata)
	maps.Copy(call.Variables, r.Variables)
	for i, m := range messages {
		call.Messages[i] = m.Message
	}
	return call
}
