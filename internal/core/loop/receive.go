package loop

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// receiveCalls gives each of the model's calls our own id and its first state.
func (l *Loop) receiveCalls(reply llm.Reply, offer offer, c *Conversation) []Call {
	asked := reply.Message.ToolCalls
	calls, round := make([]Call, len(asked)), c.nextRound()
	var recorded playback
	if l.Recording != nil && len(asked) > 0 {
		recorded = l.Recording.after(c)
	}
	var writes *reconciler
	if l.Ledger != nil && len(asked) > 0 {
		writes = l.Ledger.reconciler(c, l.Identify)
	}
	for i := range asked {
		call := &calls[i]
		*call = Call{ID: tool.NewCallID(), Round: round, Name: asked[i].Name, Arguments: asked[i].Arguments}
		t := find(offer.tools, call.Name)
		if t != nil {
			call.Endpoint, call.ReadOnly, call.InOrder = t.Endpoint, t.ReadOnly, t.InOrder
		}

		if offer.choice.Mode == llm.ToolsNone {
			call.fail(Denied, "no tool may be called in this turn", l.Limits)
		} else if err := l.checkCall(i, asked[i], t, offer, reply.Aliases); err != nil {
			call.fail(Invalid, err.Error(), l.Limits)
		} else if recorded != nil {
			recorded.answer(call, l.Limits)
		} else {
			l.admit(call, t, writes)
			if t.Idempotent && !t.ReadOnly {
				call.Key = c.keyInDoubt(*call, calls[:i])
			}
		}
		asked[i].ID = call.ID
	}
	return calls
}

// checkCall reports, in words for the model, why the i-th call of a round must
// not reach its backend.
func (l *Loop) checkCall(i int, call llm.ToolCall, t *tool.Tool, offer offer, aliases llm.Aliases) error {
	switch {
	case i >= l.Limits.MaxCallsPerRound:
		return fmt.Errorf("not run: the limit is %d calls in one round", l.Limits.MaxCallsPerRound)
	case call.CutOff:
		return errors.New("not run: the call was cut off at the output token limit; send it again with shorter arguments")
	case t == nil:
		return unknownTool(call.Name, offer.tools, aliases.Tools)
	default:
		return t.Schema.ValidateAliased(jsontext.Value(call.Arguments), aliases.Properties[t.Name])
	}
}

// unknownTool calls each tool by the name that the model knows.
func unknownTool(name string, offered []*tool.Tool, aliases map[string]string) error {
	name = cmp.Or(aliases[name], name)
	if len(offered) == 0 {
		return fmt.Errorf("unknown tool %q; there are no tools", name)
	}
	names := make([]string, len(offered))
	for i, t := range offered {
		names[i] = cmp.Or(aliases[t.Name], t.Name)
	}
	return fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}

// admit gives a call that has passed its checks its first state. writes may be nil.
func (l *Loop) admit(call *Call, t *tool.Tool, writes *reconciler) {
	call.Status = l.firstStatus(t)
	if l.HoldWrites != "" && t.Backend != nil && !t.ReadOnly {
		call.hold(l.HoldWrites)
	}
	if writes != nil {
		writes.reconcile(call)
	}
}

func (l *Loop) firstStatus(t *tool.Tool) Status {
	switch {
	case t.Backend == nil && l.HandOver:
		return HandedOver
	case t.Backend == nil:
		return NeedsResponse
	case t.Approval || l.HoldCalls:
		return NeedsApproval
	case t.ReadOnly:
		// It does not matter whether a read was really sent before a crash, so
		// its start shares the turn's commit.
		return Running
	default:
		return Pending
	}
}
