package tool

import (
	"context"
	"errors"
)

// The bounds on what one program adds to a journal.
const (
	MaxProgramCalls         = 1000
	MaxProgramArgumentBytes = 1 << 20 // of one call
	MaxProgramSentBytes     = 8 << 20 // of the arguments of all its calls

	// MaxClockReadings is more than a program can take in a day, as its clock grows coarser.
	MaxClockReadings = 20_000
)

// A Program is what a run gives a call that runs code, beside the code itself: its files, and
// its way to the run's other tools. The backend reports back in it, before its Call returns.
type Program struct {
	Given   []File // to be in the working folder
	Written []File // by earlier programs; to be under out/
	// ReadBlob returns the content of a file or an answer. Its error may be ErrInterrupted.
	ReadBlob func(context.Context, Blob) ([]byte, error)
	// ShownBytes is how much of the start of the result the model sees at first.
	ShownBytes int

	Host   ProgramHost // nil outside a run: the program can then call no tool, and its result is whole
	Replay *Replay     // nil in a run whose programs are never run again

	// The backend sets these. Ending stays empty if the program was not run, or was interrupted.
	Ending Ending
	Files  []File         // that it has written or changed under out/
	Clock  []ClockReading // that it has taken since its last ProgramHost.Call
}

// A Replay is what makes a program take the same path each time that it is run.
type Replay struct {
	Seed  string         // of all its random numbers
	Clock []ClockReading // that it took the last time, which it gets before any true one
	Ended Ending         // the last time; empty if it has yet to end

	// Earlier returns the programs whose variables this one expects, oldest first. A new
	// interpreter runs them again before it. It is nil in those programs themselves.
	Earlier func() []Call
}

// A ClockReading says which part of a program has read the clock, the time that it got in
// nanoseconds since 1970, and how many times in a row. Only an interpreter reads these
// numbers. Its JSON form is stored.
type ClockReading [3]int64

// An Ending says how a program ended. It is stored.
type Ending string

// After the first two, the interpreter has the program's variables. After the others it is gone.
const (
	Finished Ending = "finished"
	Raised   Ending = "raised"   // with an exception
	Stopped  Ending = "stopped"  // at a limit, or by a crash
	Diverged Ending = "diverged" // it or an earlier one was run again, and took another path
)

// A ProgramHost makes the calls that one program asks for. It is used from one goroutine.
type ProgramHost interface {
	// Call returns an answer for each of the batch's calls, once all have one. Its error is
	// ErrInterrupted, ErrDiverged or ErrNotYet.
	Call(ctx context.Context, batch ProgramBatch) ([]ProgramAnswer, error)
	// CaughtUp reports whether the program has asked for all the calls that it made before.
	CaughtUp() bool
}

// The errors of a ProgramHost.
var (
	// ErrInterrupted says that the program cannot go on for now, as when a call waits for a
	// person. The backend frees its interpreter and returns no error: the host knows the reason.
	ErrInterrupted = errors.New("the program was interrupted")
	// ErrDiverged says that a program has asked for a new call before it has caught up.
	ErrDiverged = errors.New("it asked for a call that it had not made before")
	// ErrNotYet takes the place of ErrDiverged for a batch that can wait.
	ErrNotYet = errors.New("the program has not caught up")
)

// A ProgramBatch is the calls that a program asks for at once. All of it is untrusted.
type ProgramBatch struct {
	Calls []ProgramCall
	Clock []ClockReading // taken since its last batch
	// CanWait says that the program has other threads, which may still catch up. Their
	// calls need not come in the same order each time.
	CanWait bool
}

// A ProgramCall is a call as a program asks for it.
type ProgramCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Problem   string `json:"problem"` // in place of Arguments: why they could not be sent
}

// A ProgramAnswer is the outcome of a ProgramCall.
type ProgramAnswer struct {
	Status string // the call's; with any but "ok", the text is an error
	Text   string
	Whole  Blob // if it is set, the text is its content
}
