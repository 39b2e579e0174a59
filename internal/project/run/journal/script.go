package journal

import (
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Script is all that went into a run from outside its model. Forks and the cases of
// suites are made from it.
type Script struct {
	run.Origin
	Messages  []llm.Message // those that followed the prompt's own at the start
	Files     []tool.File   // that it was given at the start
	FollowUps []FollowUp
	Recording *loop.Recording // the results of the run's calls
}

// A FollowUp is a user's later message.
type FollowUp struct {
	Message llm.Message
	Files   []tool.File
}

// RequireConversation returns a conflict if the run is a toolset's call, for whatever needs a
// model or its messages.
func (s *State) RequireConversation() error {
	if s.Toolset != "" {
		return fault.Conflict("%s is one call of the toolset %s, and has no model and no conversation", s.ID, s.Toolset)
	}
	return nil
}

// Script returns the run's Script. A toolset's call has none.
func (s *State) Script() (Script, error) {
	var script Script
	if err := s.RequireConversation(); err != nil {
		return script, err
	}
	if err := json.Unmarshal(s.Origin, &script.Origin); err != nil {
		return script, err
	}
	fromPrompt := len(script.Document.Messages)
	if script.Instruction != "" {
		fromPrompt++
	}
	exchanges := s.Conversation.Exchanges
	script.Messages = exchanges[0].Input[fromPrompt:]
	script.Files = exchanges[0].Files
	for _, exchange := range exchanges[1:] {
		script.FollowUps = append(script.FollowUps, FollowUp{exchange.Input[0], exchange.Files})
	}
	script.Recording = s.Conversation.Recording()
	return script, nil
}

// WholeText returns all of a result or an error that a run holds the start of. whole is the
// call's blob, which is zero if start is all. It takes no scope, so its caller must have opened the run.
func WholeText(r db.Reader, runID, start string, whole tool.Blob) (string, error) {
	if whole.IsZero() {
		return start, nil
	}
	data, err := ReadBlob(r, runID, whole)
	return string(data), err
}
