// Package fork owns forks: new runs that keep the first turns of another, and go on from
// there with another prompt, model, variable or result.
//
// A fork copies all that it needs into its own journal, so it outlives its parent. It
// belongs to no task, and by default sends no call: its parent's results answer them.
package fork

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A Fork asks for a new run that begins as another did.
type Fork struct {
	Round     int              `json:"round,omitzero"     doc:"Rounds 1 to this are kept. With 0, the default, the fork starts afresh."`
	Turn      int              `json:"turn,omitzero"      doc:"In place of round: the first of the model's turns to be asked again, from 1. All before it is kept."`
	Prompt    prompt.Source    `json:"prompt,omitzero"    doc:"In place of the run's own: a prompt document, or name, name@3 or name@label."`
	Model     string           `json:"model,omitzero"     doc:"Another model, of any provider."`
	Variables prompt.Variables `json:"variables,omitzero" doc:"Those that are left out keep their values."`
	Results   []answer.Result  `json:"results,omitzero"   doc:"Other results for kept calls."`
	Tools     run.ToolMode     `json:"tools,omitzero"     enum:"recorded,live" doc:"recorded, the default, answers calls from the run's own, and leaves any other to a person. live sends them, writes too."`
	Metadata  jsontext.Value   `json:"metadata,omitzero"  doc:"An object of your own, up to 16 KiB, kept with the fork."`
	Session   string           `json:"session,omitzero"   doc:"A session for the fork. It does not join that of the run by itself."`
	engine.Acting
}

// Start queues a fork of a run, and returns its id. Requests with the same idempotency
// key, if that is not empty, get the same fork.
func Start(ctx context.Context, runs *engine.Service, scope auth.Scope, parentID string, f Fork, idempotencyKey string) (string, error) {
	if _, err := run.ValidateMetadata(f.Metadata); err != nil {
		return "", err
	}
	if err := run.ValidateSession(f.Session); err != nil {
		return "", err
	}
	f.Tools = cmp.Or(f.Tools, run.Recorded)
	if f.Tools != run.Recorded && f.Tools != run.Live {
		return "", fault.Invalid("tools", "must be recorded or live")
	}
	key := engine.Key{Given: idempotencyKey, Request: map[string]Fork{parentID: f}}
	id, _, err := runs.StartOnce(ctx, scope, key, pool.Interactive, func() (engine.Prepared, error) {
		parent, err := journal.Load(runs.DB.Read(ctx), scope, parentID)
		if err != nil {
			return engine.Prepared{}, err
		}
		params, err := f.params(ctx, runs, parent)
		if err != nil {
			return engine.Prepared{}, err
		}
		prepared, err := runs.Prepare(ctx, scope, params)
		return prepared, engine.UnderPrompt(err, f.Model)
	})
	return id, err
}

// params returns what the fork begins with.
func (f Fork) params(ctx context.Context, runs *engine.Service, parent *journal.State) (engine.Params, error) {
	turns, err := f.turnsToKeep(parent)
	if err != nil {
		return engine.Params{}, err
	}
	kept := copyTurns(parent, turns)
	warnings, err := replaceResults(parent, kept, f.Results, runs.Limits)
	if err != nil {
		return engine.Params{}, err
	}
	reopenLastRound(kept)
	script, err := parent.Script()
	if err != nil {
		return engine.Params{}, err
	}
	in := f.invocation(script, modelAfter(parent, turns))
	prepared, err := f.preparePrompt(ctx, runs.Prompts, parent, script.Origin, in)
	if err != nil {
		return engine.Params{}, err
	}
	prepared.Warnings = slices.Concat(prepared.Warnings, warnings, fileWarnings(prepared.Plan, script.Files, kept))
	start := parent.Conversation.Exchanges[0]
	if carried := parent.Conversation.Carried; start.Earlier != nil || carried != nil {
		kept = slices.Insert(kept, 0, journal.Entry{Earlier: start.Earlier, Carried: carried})
	}
	if !f.keepsPrompt() {
		kept = moveEdits(kept, start.Input, prepared.Input, len(script.Messages))
	}
	return engine.Params{
		Prompt: prepared, Variables: in.Variables, Metadata: f.Metadata, Session: f.Session, Files: script.Files,
		Lineage: run.Lineage{ForkedFrom: parent.ID, KeptRounds: countRounds(kept)},
		// Each kept turn names its own model, so a last entry goes back to the fork's.
		Kept:      append(kept, journal.Entry{Model: prepared.Document.Model}),
		Recording: f.recording(parent, script),
	}, nil
}

// recording returns what answers the fork's calls, or nil if they are live.
func (f Fork) recording(parent *journal.State, script journal.Script) *loop.Recording {
	if f.Tools == run.Live {
		return nil
	}
	recording := script.Recording
	if isTry := parent.InCheck() && parent.Recording != nil; isTry {
		recording = parent.Recording.ForFork(&parent.Conversation)
	}
	if f.takesParentsPlan() {
		return recording
	}
	return recording.WithoutSearches()
}

// fileWarnings says so if a fork has files that its plan cannot read. first are those of its start.
func fileWarnings(plan prompt.Plan, first []tool.File, kept []journal.Entry) []string {
	hasFiles := len(first) > 0 || slices.ContainsFunc(kept, func(e journal.Entry) bool { return len(e.Files) > 0 })
	if !hasFiles || plan.RunsCode() {
		return nil
	}
	return []string{"the files that the run was given cannot be read, as the prompt does not have run_code"}
}

func (f Fork) keepsPrompt() bool { return f.Prompt == prompt.Source{} }

// takesParentsPlan reports whether the fork has just its parent's tools and messages.
func (f Fork) takesParentsPlan() bool {
	return f.Tools == run.Recorded && f.keepsPrompt() && len(f.Variables) == 0
}

// invocation returns the parent's prompt, variables and messages, with the fork's changes.
func (f Fork) invocation(script journal.Script, parentsModel string) prompt.Invocation {
	in := prompt.Invocation{Prompt: f.Prompt, Model: f.Model, Variables: prompt.Variables{}}
	if f.keepsPrompt() {
		in.Prompt.Document = &script.Document
		in.Model = cmp.Or(f.Model, parentsModel)
	}
	maps.Copy(in.Variables, script.Variables)
	maps.Copy(in.Variables, f.Variables)
	for _, message := range script.Messages {
		in.Messages = append(in.Messages, prompt.Readable(message))
	}
	return in
}

// preparePrompt has a live fork start as a new run of its prompt would, with today's
// endpoints and secrets. A recorded fork needs neither, and if it changes no message it
// takes its parent's plan as it is.
func (f Fork) preparePrompt(ctx context.Context, prompts *prompt.Service, parent *journal.State, origin run.Origin, in prompt.Invocation) (prompt.Prepared, error) {
	if f.takesParentsPlan() {
		if err := in.Variables.KeepTo(parent.Scope.Variables); err != nil {
			return prompt.Prepared{}, err
		}
		same := prompt.Prepared{
			Document: origin.Document, ID: origin.PromptID, Version: parent.PromptVersion, Instruction: origin.Instruction,
			Plan: parent.Plan, Input: parent.Conversation.Exchanges[0].Input,
		}
		same.Document.Model = in.Model
		same.Plan.HandOver = false // the fork of a served run has no caller to hand calls to
		same.Plan.StopAtCalls = false
		return same, nil
	}
	if f.Tools == run.Recorded {
		prompts = prompts.Offline()
	}
	prepared, err := prompts.Prepare(ctx, parent.Scope, in)
	if err != nil {
		return prompt.Prepared{}, err
	}
	prepared.Instruct(origin.Instruction)
	if parent.InCheck() { // a variable that its prompt did not read was for its case's expectations
		forPrompt := maps.Clone(in.Variables)
		for _, name := range origin.Document.Unused(origin.Variables) {
			delete(forPrompt, name)
		}
		prepared.WarnOnlyOf(forPrompt)
	}
	if f.keepsPrompt() {
		prepared.ID = origin.PromptID
		prepared.Version = parent.PromptVersion
	}
	return prepared, nil
}
