package served

import (
	"bytes"
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// windowToCarry returns what an earlier run has cleared and summarised, so that the run that
// goes on from it need not pay for that again. before is the new run's input, up to the earlier
// run's turns. The result is nil unless that was the earlier run's input too.
func (s *Service) windowToCarry(ctx context.Context, scope auth.Scope, earlier completedRun, before []llm.Message) (*loop.Window, error) {
	if earlier.Window == nil {
		return nil, nil
	}
	state, err := journal.Load(s.Runs.DB.Read(ctx), scope, earlier.ID)
	if fault.Is(err, fault.KindNotFound) { // retention has removed it meanwhile
		return nil, nil
	}
	if err != nil || !slices.EqualFunc(state.Conversation.Exchanges[0].Input, before, saysTheSame) {
		return nil, err
	}
	return earlier.Window, nil
}

// saysTheSame reports whether a summary of one message would do for the other. System messages
// are never summarised, so theirs may differ, as when they hold the time.
func saysTheSame(a, b llm.Message) bool {
	samePart := func(a, b llm.Part) bool { return a.Text == b.Text && a.URL == b.URL && bytes.Equal(a.Data, b.Data) }
	sameCall := func(a, b llm.ToolCall) bool { return a.Name == b.Name && a.Arguments == b.Arguments }
	switch {
	case a.Role != b.Role:
		return false
	case a.Role == llm.RoleSystem:
		return true
	default:
		return slices.EqualFunc(a.Parts, b.Parts, samePart) && slices.EqualFunc(a.ToolCalls, b.ToolCalls, sameCall)
	}
}
