package journal

import (
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Script is all that went into a run from outside its model. Forks and the cases of
// suites are made from it.
type Script struct {
	run.Origin
	Messages  []llm.Message   // those that followed the prompt's own at the start
	FollowUps [][]llm.Message // a user's later messages
	Recording *loop.Recording // the results of the run's calls
}

// Script returns the run's Script.
func (s *State) Script() (Script, error) {
	var script Script
	if err := json.Unmarshal(s.Origin, &script.Origin); err != nil {
		return script, err
	}
	fromPrompt := len(script.Document.Messages)
	if script.Instruction != "" {
		fromPrompt++
	}
	exchanges := s.Conversation.Exchanges
	script.Messages = exchanges[0].Input[fromPrompt:]
	for _, exchange := range exchanges[1:] {
		script.FollowUps = append(script.FollowUps, exchange.Input)
	}
	script.Recording = s.Conversation.Recording()
	return script, nil
}
