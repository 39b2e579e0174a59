// Package runcode owns the tool run_code: one Python interpreter for each run, and what the
// model is told of it.
//
// A [Sandbox] starts an [Interpreter]; the packages local and e2b provide one each, and both
// run the program of package driver. A [Manager] gives each run its interpreter, bounds how
// many there are, and closes those that are idle. Whenever a run's variables are lost, the
// model is told so.
//
// A call is a program. backend.go readies an interpreter for it, program.go runs it and passes
// on its calls of tools, files.go moves the run's files in and out, and result.go words the outcome.
package runcode

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"
)

// A Sandbox starts interpreters in which untrusted Python can run. It is safe for concurrent
// use.
type Sandbox interface {
	// Facts describes the interpreters that Start gives.
	Facts() Facts
	// Start returns a fresh interpreter, which outlives ctx. If the error is a
	// *tool.Failure, its kind says whether to try again.
	Start(ctx context.Context) (Interpreter, error)
}

// An Interpreter keeps variables and files between calls. Its methods are not
// called concurrently.
type Interpreter interface {
	// Run sends a request, and returns the reply. An error is a *tool.Failure if the
	// request was not sent and the interpreter is as it was. Any other error says, in
	// words for the model, why the interpreter is of no further use; the Output then
	// has what was printed first. If ctx ends, the error is its cause.
	Run(ctx context.Context, request Request) (Output, error)
	// Close ends the interpreter and deletes its files.
	Close() error
}

// Facts are what a sandbox found when it was opened.
type Facts struct {
	Python    string   `json:"python"`    // such as "3.11.2"
	Libraries []string `json:"libraries"` // such as "numpy 1.24.2"
	Limits    Limits   `json:"-"`
	Rules     string   `json:"-"` // for the model: what this kind of sandbox forbids

	FolderBytes int `json:"-"` // that the working folder may hold; 0 if the sandbox sets no limit
	// MaxTransit is the most time that an answer's way to the interpreter and back may take without
	// counting as the program's own. The interpreter says how long it really took, but code can lie.
	MaxTransit time.Duration `json:"-"`
}

// Limits bound one interpreter.
type Limits struct {
	Timeout     time.Duration // for the code of one call, without the time that it waits for tools
	MemoryBytes int           // of address space
	OutputBytes int           // that one call prints
	DiskBytes   int           // in the local sandbox; E2B has the disk of its template
}

// DefaultLimits returns the limits that the manual states.
func DefaultLimits() Limits {
	return Limits{Timeout: time.Minute, MemoryBytes: 512 << 20, OutputBytes: 2 << 20, DiskBytes: 64 << 20}
}

// An UnavailableError says why a sandbox cannot be opened, and what an admin can
// do about it.
type UnavailableError struct {
	Reason string
	Remedy string
	// SelfTestFailed says that the machine has what the sandbox needs, and yet an interpreter
	// did not work or was not confined.
	SelfTestFailed bool
}

func (e *UnavailableError) Error() string { return e.Reason + "; " + e.Remedy }

// Size formats a number of bytes for a message, as in "512 MiB".
func Size(bytes int) string { return humanize.IBytes(uint64(bytes)) }
