package runcode

import (
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// This file has the messages that pass to and from an interpreter. Their JSON forms are what
// package driver sends and reads.

// A Request does one of four things. It starts code, answers the calls that the code waits
// for, puts a part of a file in the folder, or gets one from there.
type Request struct {
	Code   string         `json:"code,omitzero"`
	Replay *ReplayRequest `json:"replay,omitzero"`

	Answers  []Answer `json:"answers,omitzero"`
	More     bool     `json:"more,omitzero"`      // further answers follow, after an empty reply
	NotYet   bool     `json:"not_yet,omitzero"`   // there are none; ask again once another thread has had its own
	CaughtUp bool     `json:"caught_up,omitzero"` // the clock is the true one from here on

	Put *FilePart `json:"put,omitzero"`
	Get *FilePart `json:"get,omitzero"`
}

// A ReplayRequest has the code take its clock and its random numbers from the request.
type ReplayRequest struct {
	Seed     string              `json:"seed"`
	Clock    []tool.ClockReading `json:"readings"`
	CaughtUp bool                `json:"caught_up"`
}

// An Answer is the outcome of a call, as in tool.ProgramAnswer.
type Answer struct {
	Status string `json:"status"`
	Text   string `json:"text"`
}

// A FilePart is a range of a file. The path has slashes. It starts at the working folder in
// a request to put, and at out/ in one to get.
type FilePart struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
	Size   int    `json:"size,omitzero"` // to get
	Data   []byte `json:"data,omitzero"` // to put
}

// Output is what came of a Request. All of it is under the code's control.
type Output struct {
	Stdout      []byte              `json:"-"`
	Stderr      []byte              `json:"-"`
	Clock       []tool.ClockReading `json:"clock"`        // the true readings that the code has taken meanwhile
	BusySeconds float64             `json:"busy_seconds"` // from the request's arrival to the reply

	// If there are Calls, the code waits for their answers.
	Calls   []tool.ProgramCall `json:"calls"`
	CanWait bool               `json:"can_wait"` // as in tool.ProgramBatch

	// These come when the code has ended.
	Value     string       `json:"value"`      // of the last expression, unless that is None
	Traceback string       `json:"traceback"`  // of the exception that ended the code
	Images    [][]byte     `json:"images"`     // PNGs
	LeftOut   int          `json:"left_out"`   // images that were too many or too large
	Files     []ListedFile `json:"files"`      // all that is under out/, but for folders
	MoreFiles bool         `json:"more_files"` // there are more than MaxListedFiles

	// These answer a request about a file.
	Data    []byte `json:"data"`
	Problem string `json:"problem"`
}

// A ListedFile is one under out/.
type ListedFile struct {
	Name    string `json:"name"`
	Size    int    `json:"size"`
	Hash    string `json:"hash"`    // as in a tool.Blob's ID; empty if the file is too large to keep
	Problem string `json:"problem"` // why it cannot be read, as when it is a link
}

// EnforceLimit returns an error if the code has printed too much. The caller then stops the
// interpreter.
func (out *Output) EnforceLimit(limits Limits) error {
	if len(out.Stdout)+len(out.Stderr) <= limits.OutputBytes {
		return nil
	}
	return fmt.Errorf("the code printed more than the limit of %s", Size(limits.OutputBytes))
}
