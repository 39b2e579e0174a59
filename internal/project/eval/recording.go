package eval

import (
	"cmp"
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file converts between a run and a case. A case holds its long results and its files
// itself, where a run has them in blobs.

// maxInlineBytes is the most of a recorded result that goes into a try's journal, which is
// read at each of its steps. A longer one becomes a blob.
const maxInlineBytes = 16 << 10

// recording returns a case's recording and mocks in the form in which the loop answers calls from them.
func (c Case) recording(mocks []locatedMock) *loop.Recording {
	recording := &loop.Recording{}
	for _, r := range c.Recording {
		call := r.forLoop()
		call.Name, call.Edit = r.Tool, string(r.Edit)
		call.Arguments, call.AnyArguments = string(r.Arguments), r.Arguments == ""
		recording.Calls = append(recording.Calls, call)
	}
	for _, m := range mocks {
		recording.Mocks = append(recording.Mocks, m.forLoop())
	}
	return recording
}

// forLoop returns a recorded call that has only this outcome.
func (o Outcome) forLoop() loop.RecordedCall {
	call := loop.RecordedCall{Status: loop.OK, Media: o.Media}
	if o.Error != "" {
		call.Status = loop.Failed
		call.Error, call.Whole = startAndBlob(o.Error)
	} else if o.Result != nil {
		call.Result, call.Whole = startAndBlob(document.AsText(o.Result))
	}
	return call
}

// startAndBlob returns a text as a loop.RecordedCall holds it. The loop cuts it anew, by the
// limit of the tool that is called.
func startAndBlob(text string) (string, tool.Blob) {
	if len(text) <= maxInlineBytes {
		return text, tool.Blob{}
	}
	return window.Prefix(text, maxInlineBytes), tool.NewBlob([]byte(text))
}

// A pastRun is what went into a run, and what came of it.
type pastRun struct {
	run.Run
	script journal.Script

	reader db.Reader
	limit  int // on a suite, in bytes
	read   int // the bytes of its blobs so far
}

func (s *Service) readRun(ctx context.Context, scope auth.Scope, id string) (pastRun, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return pastRun{}, err
	}
	script, err := state.Script()
	return pastRun{Run: state.View(), script: script, reader: s.DB.Read(ctx), limit: s.MaxSuiteBytes}, err
}

// asCase returns a case, without a name, that gives a run what this one had and expects the same of it.
func (p *pastRun) asCase() (c Case, err error) {
	c = Case{Instruction: p.script.Instruction, Expect: expectationsOf(p.Run)}
	if len(p.script.Variables) > 0 {
		c.Variables = p.script.Variables
	}
	for _, m := range p.script.Messages {
		c.Messages = append(c.Messages, prompt.Readable(m))
	}
	if err := p.addFiles(&c, p.script.Files); err != nil {
		return c, err
	}
	if p.TaskID == "" { // the later messages of a task's run only ask for an answer of the field's type
		for _, followUp := range p.script.FollowUps {
			c.FollowUps = append(c.FollowUps, followUp.Message.Parts)
			if err := p.addFiles(&c, followUp.Files); err != nil {
				return c, err
			}
		}
	}
	c.Recording, err = p.recording()
	return c, err
}

// expectationsOf expects a run's calls and rounds, and that a limit ends it if one has.
func expectationsOf(r run.Run) Expectations {
	e := Expectations{Calls: expectedOf(Expectations{}.matchedCalls(r)), Rounds: new(scoring.RoundsOf(r))}
	if r.StopReason.Forced() {
		e.StopReason = r.StopReason
	}
	return e
}

// addFiles gives a case the files that come with its last follow-up so far, or else with its start.
func (p *pastRun) addFiles(c *Case, files []tool.File) error {
	for _, file := range files {
		data, err := p.readBlob(file.Blob)
		if err != nil {
			return err
		}
		given := run.InputFile{Name: file.Name, Data: append(run.FileData{}, data...)} // nil would mean that it has none
		c.Files = append(c.Files, CaseFile{InputFile: given, FollowUp: len(c.FollowUps)})
	}
	return nil
}

// recording is the inverse of Case.recording. It has no searches, as whether the model can
// find the tools of the prompt under test is part of the test.
func (p *pastRun) recording() (calls []Recorded, _ error) {
	for _, call := range p.script.Recording.WithoutSearches().Calls {
		whole, err := p.readBlob(call.Whole)
		if err != nil {
			return nil, err
		}
		r := Recorded{Tool: call.Name, Arguments: prompt.Arguments(cmp.Or(call.Arguments, "{}")), Edit: prompt.Arguments(call.Edit)}
		r.Media = call.Media
		if call.Status == loop.OK {
			r.Result = rawjson.Quote(cmp.Or(string(whole), call.Result)) // as text, so that the model reads the same bytes
		} else {
			r.Error = cmp.Or(string(whole), call.Error, "the call failed")
		}
		calls = append(calls, r)
	}
	return calls, nil
}

// readBlob refuses a blob that would take the run's case past the limit on a suite, before
// it has read that. It returns nothing for the zero Blob.
func (p *pastRun) readBlob(blob tool.Blob) ([]byte, error) {
	p.read += blob.Size
	if p.read > p.limit {
		return nil, fault.New(fault.KindTooLarge,
			"the long results and files of %s do not fit a suite, whose limit is %d bytes (--max-request-bytes)", p.ID, p.limit)
	}
	data, err := journal.ReadBlob(p.reader, p.ID, blob)
	if errors.Is(err, loop.ErrNoBlob) {
		return nil, fault.Invalid("", "a long result or a file of %s is no longer stored, so it cannot be recorded", p.ID)
	}
	return data, err
}
