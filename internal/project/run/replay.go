package run

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A ToolMode says what answers a run's calls.
type ToolMode string

// The modes.
const (
	Live     ToolMode = "live"
	Recorded ToolMode = "recorded"
)

// A Script is all that went into a run from outside its model.
type Script struct {
	Origin
	Messages  []llm.Message   // they followed the prompt's own
	FollowUps [][]llm.Message // the input of each later exchange
	Recording *loop.Recording
}

// Script returns a run's Script, with the run.
func (s *Service) Script(ctx context.Context, scope auth.Scope, id string) (Script, Run, error) {
	run, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Script{}, Run{}, err
	}
	script, err := run.script()
	return script, run.view(), err
}

func (s *state) script() (Script, error) {
	var script Script
	if err := json.Unmarshal(s.origin, &script.Origin); err != nil {
		return script, err
	}
	exchanges, own := s.conversation.Exchanges, len(script.Document.Messages)
	if script.Instruction != "" {
		own++
	}
	script.Messages = exchanges[0].Input[own:]
	for _, exchange := range exchanges[1:] {
		script.FollowUps = append(script.FollowUps, exchange.Input)
	}
	script.Recording = s.conversation.Recording()
	return script, nil
}

// A Replay is a run that is made again.
type Replay struct {
	Prepared  prompt.Prepared // by Prompts.Offline, unless its tools are live
	Variables prompt.Variables
	Recording loop.Recording
	Live      bool // its calls are really sent, and the recording is left aside
	Priority  pool.Priority
	Metadata  jsontext.Value // an object, or nothing
}

// DraftReplay checks a Replay, for Begin.
func (s *Service) DraftReplay(ctx context.Context, scope auth.Scope, r Replay) (Draft, error) {
	o := outset{Summary: Summary{Priority: r.Priority, Metadata: r.Metadata}, prepared: r.Prepared, variables: r.Variables}
	if !r.Live {
		o.recording = &r.Recording
	}
	return s.draft(ctx, scope, o)
}
