package loop

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// newCalls makes a Call of each one that the model asks for in reply, and decides its
// first status: whether it is refused, waits for a person, has a result already, or may
// be sent. It also writes each call's id into reply's message, which pairs the two.
func (l *Loop) newCalls(reply llm.Reply, allowed allowedTools, c *Conversation) []Call {
	asked := reply.Message.ToolCalls
	calls := make([]Call, len(asked))
	if len(asked) == 0 {
		return calls
	}
	gate := l.newGate(c)
	round := c.nextRound()
	firstHandle := c.nextHandle()
	for i := range asked {
		t := allowed.find(asked[i].Name)
		calls[i] = newCall(asked[i], round, t)
		call := &calls[i]
		call.Handle = firstHandle + window.Handle(i)
		call.BuiltIn = allowed.builtIn(t)
		if allowed.choice.Mode == llm.ToolsNone {
			call.fail(Denied, "no tool may be called in this turn", l.Limits)
			continue
		}
		switch err := l.validateCall(i, asked[i], t, allowed, reply.Aliases); {
		case err != nil:
			call.fail(Invalid, err.Error(), l.Limits)
		case call.BuiltIn != "" && !gate.recorded.has(call):
			call.Status = Running // until answerAtOnce
		case l.StopAtCalls && call.BuiltIn == "":
			call.Status = HandedOver
		default:
			gate.admit(call, t, calls[:i])
		}
	}
	for i := range calls {
		asked[i].ID = calls[i].ID // only now, as a ledger may have changed it
	}
	return calls
}

// newCall returns a call that has no status yet. t is nil if the model named no tool that it may call.
func newCall(asked llm.ToolCall, round int, t *tool.Tool) Call {
	call := Call{ID: tool.NewCallID(), Round: round, Name: asked.Name, Arguments: asked.Arguments}
	if t != nil {
		call.Endpoint = t.Endpoint
		call.ReadOnly = t.ReadOnly
		call.InOrder = t.InOrder
		call.MaxResultBytes = t.MaxResultBytes
	}
	return call
}

// validateCall reports why the call at that position in its round must not reach a
// backend. The error is worded for the model, which reads it as the call's result.
func (l *Loop) validateCall(position int, call llm.ToolCall, t *tool.Tool, allowed allowedTools, aliases llm.Aliases) error {
	switch {
	case position >= l.Limits.MaxCallsPerRound:
		return fmt.Errorf("not run: the limit is %d calls in one round", l.Limits.MaxCallsPerRound)
	case call.CutOff:
		return errors.New("not run: the call was cut off at the output token limit; send it again with shorter arguments")
	case t == nil:
		return unknownToolError(call.Name, allowed.offered, aliases.Tools)
	default:
		return t.Schema.ValidateAliased(jsontext.Value(call.Arguments), aliases.Properties[t.Name])
	}
}

// unknownToolError lists the tools by the names that the model knows, which may be aliases.
func unknownToolError(name string, tools []offeredTool, aliases map[string]string) error {
	name = cmp.Or(aliases[name], name)
	if len(tools) == 0 {
		return fmt.Errorf("unknown tool %q; there are no tools", name)
	}
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = cmp.Or(aliases[t.Name], t.Name)
	}
	return fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}

// A gate decides what becomes of the valid calls of one turn, or of one program.
type gate struct {
	loop         *Loop
	conversation *Conversation
	hold         HoldReason
	writes       *reconciler // nil unless the run has a Ledger
	recorded     *playback   // nil unless it has a Recording
}

func (l *Loop) newGate(c *Conversation) gate {
	g := gate{loop: l, conversation: c, hold: l.writeHold(c), recorded: l.Recording.playbackAfter(c)}
	if l.Ledger != nil {
		g.writes = l.Ledger.newReconciler(c, l.Identify)
	}
	return g
}

// admit gives a call its first status. This is where a call is made to wait for approval.
// before has the calls that were asked for together with it, and come before it.
func (g gate) admit(call *Call, t *tool.Tool, before []Call) {
	if g.recorded != nil {
		if isLive := g.recorded.answer(call, g.loop.Limits); !isLive {
			return
		}
	}
	switch {
	case t.Backend == nil && g.loop.HandOver:
		call.Status = HandedOver
	case t.Backend == nil:
		call.Status = NeedsResponse
	case g.hold != "" && !t.ReadOnly:
		call.holdForApproval(g.hold)
	case t.Approval || g.loop.HoldCalls:
		call.Status = NeedsApproval
	case t.ReadOnly:
		// It does not matter whether a read was really sent before a crash, so
		// its start shares its first commit.
		call.Status = Running
	default:
		call.Status = Pending
	}
	if g.writes != nil {
		g.writes.reconcile(call)
	}
	if t.Idempotent && !t.ReadOnly {
		call.Key = g.conversation.keyToReuse(*call, before)
	}
	if t.RunsPrograms && g.loop.hasCallsFromCode() {
		call.Seed = rand.Text()
	}
}
