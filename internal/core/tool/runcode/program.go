package runcode

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// answerPageBytes is about how much of a batch's answers one request holds.
const answerPageBytes = 1 << 20

// An execution is one program on its way through an interpreter.
type execution struct {
	interpreter Interpreter
	limits      Limits
	maxTransit  time.Duration // as in Facts
	program     *tool.Program

	timeLeft time.Duration
	transits int    // how many more requests are allowed a maxTransit
	out      Output // the last reply, with all that has been printed and the readings that the host has not had
}

// runProgram puts the run's files in place, and runs a call's code to its end. If the outcome
// says that it was stopped, the caller closes the interpreter. An error is tool.ErrInterrupted,
// or says that the program can be tried again.
func (s *session) runProgram(ctx context.Context, facts Facts, call tool.Call) (outcome, error) {
	var arguments struct {
		Code string `json:"code"`
	}
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return outcome{}, err
	}
	e := &execution{interpreter: s.interpreter, limits: facts.Limits, maxTransit: facts.MaxTransit, program: call.Program, timeLeft: facts.Limits.Timeout}
	notes, err := s.putFiles(ctx, facts, call.Program)
	if err == nil {
		err = e.send(ctx, e.firstRequest(arguments.Code))
	}
	if isNotSent(err) {
		return outcome{}, err
	}
	s.lastRun = call.ID
	e.transits = 2 * tool.MaxProgramCalls
	for err == nil && len(e.out.Calls) > 0 {
		err = e.answerCalls(ctx)
	}
	canRunAgain := isNotSent(err) && call.Program.Replay != nil
	if canRunAgain || errors.Is(err, tool.ErrInterrupted) {
		s.closeInterpreter()
		return outcome{}, err
	}
	o := outcome{Output: e.out, fileNotes: notes}
	o.ending, o.stopped = e.ending(err)
	return o, nil
}

// isNotSent reports whether an error of Interpreter.Run has left the interpreter as it was.
func isNotSent(err error) bool {
	_, ok := errors.AsType[*tool.Failure](err)
	return ok
}

func (e *execution) firstRequest(code string) Request {
	request := Request{Code: code}
	if replay := e.program.Replay; replay != nil {
		request.Replay = &ReplayRequest{Seed: replay.Seed, Clock: replay.Clock, CaughtUp: e.isLive()}
	}
	return request
}

// isLive reports whether the program is past all that it has done before.
func (e *execution) isLive() bool { return e.endedBefore() == "" && e.program.Host.CaughtUp() }

// endedBefore returns how the program ended the first time, if this is not that time.
func (e *execution) endedBefore() tool.Ending {
	if e.program.Replay == nil {
		return ""
	}
	return e.program.Replay.Ended
}

// ending says how the program has ended, given the error that stopped it, if any. It returns
// an error if the interpreter must not be used again.
func (e *execution) ending(stopped error) (tool.Ending, error) {
	ending := tool.Finished
	if e.out.Traceback != "" {
		ending = tool.Raised
	}
	switch before := e.endedBefore(); {
	case stopped != nil && e.isLive():
		return tool.Stopped, stopped
	case stopped != nil:
		return tool.Diverged, stopped
	case !e.program.Host.CaughtUp():
		return tool.Diverged, errors.New("it ended without asking for all the calls that it had made before")
	case before != "" && before != ending:
		return tool.Diverged, errors.New("it raised an exception only one of the two times")
	default:
		return ending, nil
	}
}

// answerCalls has the host make the calls that the program waits for, and lets it go on.
func (e *execution) answerCalls(ctx context.Context) error {
	batch := tool.ProgramBatch{Calls: e.out.Calls, Clock: e.out.Clock, CanWait: e.out.CanWait}
	e.out.Clock = nil
	answers, err := e.program.Host.Call(ctx, batch)
	if errors.Is(err, tool.ErrNotYet) {
		return e.send(ctx, Request{NotYet: true})
	}
	for err == nil && len(answers) > 0 {
		var page []Answer
		if page, err = e.readPage(ctx, answers); err != nil {
			break
		}
		answers = answers[len(page):]
		err = e.send(ctx, Request{Answers: page, More: len(answers) > 0, CaughtUp: e.isLive()})
	}
	return err
}

// readPage returns the whole texts of the first of some answers, and of as many more as fit a
// request. A batch's results together may be too large to hold at once.
func (e *execution) readPage(ctx context.Context, answers []tool.ProgramAnswer) (page []Answer, err error) {
	size := 0
	for _, answer := range answers {
		if !answer.Whole.IsZero() {
			whole, err := e.program.ReadBlob(ctx, answer.Whole)
			if err != nil {
				return nil, fmt.Errorf("a call's result could not be read: %w", err)
			}
			answer.Text = string(whole)
		}
		page = append(page, Answer{Status: answer.Status, Text: answer.Text})
		if size += len(answer.Text); size >= answerPageBytes {
			break
		}
	}
	return page, nil
}

// send lets the program run until it replies, within what is left of its time and its output.
func (e *execution) send(ctx context.Context, request Request) error {
	var transit time.Duration
	if e.transits > 0 {
		e.transits--
		transit = e.maxTransit
	}
	timedOut := fmt.Errorf("the code ran past the time limit of %g s", e.limits.Timeout.Seconds())
	if e.timeLeft <= 0 {
		return timedOut
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeLeft+transit, timedOut)
	defer cancel()
	start := time.Now()
	out, err := e.interpreter.Run(ctx, request)
	took := time.Since(start)
	busy := time.Duration(min(max(out.BusySeconds, 0), took.Seconds()) * float64(time.Second))
	e.timeLeft -= max(busy, took-transit)

	out.Stdout = append(e.out.Stdout, out.Stdout...)
	out.Stderr = append(e.out.Stderr, out.Stderr...)
	out.Clock = append(e.out.Clock, out.Clock[:min(len(out.Clock), tool.MaxClockReadings-len(e.out.Clock))]...)
	e.out = out
	if err != nil {
		return err
	}
	return e.out.EnforceLimit(e.limits)
}
