package journal

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// View returns the run as the API shows it.
func (s *State) View() run.Run {
	view := run.Run{Summary: s.ViewSummary(), Turns: s.Turns, Warnings: s.Warnings, Cause: s.Cause}
	view.Files = ViewFiles(s.Conversation.WrittenFiles())
	view.InputFiles = ViewFiles(s.Conversation.GivenFiles())
	for _, message := range s.Conversation.Messages() {
		view.Messages = append(view.Messages, prompt.Readable(message))
	}
	for _, call := range s.Calls() {
		view.ToolCalls = append(view.ToolCalls, s.ViewCall(call))
	}
	return view
}

// ViewSummary returns the run's summary as the API shows it.
func (s *State) ViewSummary() run.Summary {
	summary := s.Summary
	summary.Note = provider.Note(s.Model)
	return summary
}

// ViewCall returns one of the run's calls as the API shows it. That has the tool's own
// name, where the loop has the one that the model was given.
func (s *State) ViewCall(c loop.Call) run.Call {
	name, endpointID := s.Plan.Source(c.Name)
	view := run.Call{
		ID: c.ID, ParentID: c.ParentID, BuiltIn: c.BuiltIn, Round: c.Round, Name: name, Endpoint: c.Endpoint, ReadOnly: c.ReadOnly,
		Arguments: prompt.Arguments(c.Arguments), Edited: c.Edited,
		Status: c.Status, Result: c.Result, Media: c.Media,
		Truncated: c.Truncated, Recorded: c.Recorded, Replaced: c.Replaced, Mock: c.Mock, Simulated: c.Simulated,
		Attempts: c.Attempts, StartedAt: c.StartedAt, LatencyMS: c.LatencyMS, Answers: c.Answers,
		Direct: c.Direct, ReusedFrom: c.ReusedFrom, HeldBecause: c.HeldBecause,
		ResultBytes: c.Size(), Files: ViewFiles(c.Files),
	}
	if c.Status == loop.NeedsLogin {
		view.Awaits = run.AwaitedLogin{EndpointID: endpointID, Person: s.Person()}
	}
	if c.Handle != 0 {
		view.Handle = c.Handle.String()
	}
	if c.Status == loop.OK {
		view.Result = s.Conversation.ShownText(&c)
	} else {
		view.Error = s.Conversation.ShownText(&c)
	}
	return view
}

// ViewFiles returns files as the API shows them. It is nil if there are none.
func ViewFiles(files []tool.File) (views []run.File) {
	for _, file := range files {
		views = append(views, run.File{Name: file.Name, Size: file.Blob.Size})
	}
	return views
}

// viewWindow returns the Window of the run's next turn as the API shows it. What earlier runs
// have hidden counts as hidden for the first turn.
func (s *State) viewWindow(w loop.Window) run.Window {
	if carried := s.Conversation.Carried; carried != nil && len(s.Turns) == 0 {
		w.Edit = carried.Edit.Then(w.Edit)
	}
	view := run.Window{Tokens: cmp.Or(w.Counted, w.Estimate), Limit: w.Gauge.Limit(), Cleared: w.Edit.Cleared, Summarized: w.Edit.Summarized}
	for _, cut := range w.Edit.Cut {
		view.Cut = append(view.Cut, cut.Message)
	}
	return view
}
