// Package driver owns the Python program that executes a run's code, and the protocol that it
// speaks. Every sandbox runs this same program.
//
// A [Request] and its reply are one line of JSON each, on descriptors of their own, so nothing
// that the code prints can pass for a reply. The two sides take strict turns: code that calls
// tools does so in a reply, and gets their results in the next request. The errors here are
// worded for the model.
package driver

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

var (
	//go:embed driver.py
	program string
	//go:embed tools.py
	toolsModule string
	//go:embed files.py
	filesModule string
	//go:embed replay.py
	replayModule string
	//go:embed facts.py
	factsCode string
)

// The bounds on two texts of a reply. The driver leaves out the middle of a longer one, and
// puts a note of up to maxNoteBytes there.
const (
	maxValueBytes     = 1 << 20 // of the last expression
	maxTracebackBytes = 8 << 10
	maxNoteBytes      = 100
)

// MaxReplyBytes has room for a reply with every image that it may have, and with a value and
// names of files in which JSON escapes each byte. That is also room for the most calls.
const MaxReplyBytes = runcode.MaxImages*runcode.MaxImageBytes*4/3 + 6*maxValueBytes + 4<<20

// maxReplyTokens has room for the most readings of the clock, calls and files. It bounds the
// memory that decoding takes, as each "{}" in a list would become a struct.
const maxReplyTokens = 5*tool.MaxClockReadings + 10*tool.MaxProgramCalls + 10*runcode.MaxListedFiles

// outOfMemoryStatus is the driver's exit status when it has too little memory even to reply.
const outOfMemoryStatus = 121

// ErrBadReply says that a reply is not the driver's. The interpreter is of no further use.
var ErrBadReply = errors.New("the code wrote to the channel that carries its results")

// Rlimits are resource limits by name, such as "NOFILE".
type Rlimits map[string]int

// settings are the first argument of driver.py.
type settings struct {
	Rlimits           Rlimits `json:"rlimits"`
	MemoryHint        string  `json:"memory_hint"`
	OutOfMemoryStatus int     `json:"out_of_memory_status"`
	MaxImages         int     `json:"max_images"`
	MaxImageBytes     int     `json:"max_image_bytes"`
	MaxImageSide      int     `json:"max_image_side"`
	MaxValueBytes     int     `json:"max_value_bytes"`
	MaxTracebackBytes int     `json:"max_traceback_bytes"`
	MaxArgumentBytes  int     `json:"max_argument_bytes"`
	MaxBatchBytes     int     `json:"max_batch_bytes"`
	MaxCalls          int     `json:"max_calls"`
	MaxFileBytes      int     `json:"max_file_bytes"`
	MaxListedFiles    int     `json:"max_listed_files"`

	// Modules has the source of the driver's other parts, which it compiles when it needs them.
	Modules map[string]string `json:"modules"`
}

// Arguments returns the command-line arguments with which Python runs the driver. The caller
// appends two more: the descriptors of requests and of replies. The driver imposes the memory
// limit and the rlimits on itself before it reads anything.
func Arguments(limits runcode.Limits, rlimits Rlimits) []string {
	all := Rlimits{"AS": limits.MemoryBytes, "CORE": 0}
	maps.Copy(all, rlimits)
	text, _ := json.Marshal(settings{ // nothing in it can fail
		Rlimits:           all,
		MemoryHint:        fmt.Sprintf("The memory limit is %s.", runcode.Size(limits.MemoryBytes)),
		OutOfMemoryStatus: outOfMemoryStatus,
		MaxImages:         runcode.MaxImages,
		MaxImageBytes:     runcode.MaxImageBytes,
		MaxImageSide:      runcode.MaxImageSide,
		MaxValueBytes:     min(limits.OutputBytes, maxValueBytes),
		MaxTracebackBytes: maxTracebackBytes,
		MaxArgumentBytes:  tool.MaxProgramArgumentBytes,
		MaxBatchBytes:     tool.MaxProgramSentBytes,
		MaxCalls:          tool.MaxProgramCalls,
		MaxFileBytes:      runcode.MaxWrittenBytes,
		MaxListedFiles:    runcode.MaxListedFiles,
		Modules:           map[string]string{"tools": toolsModule, "files": filesModule, "replay": replayModule},
	})
	// With -I, Python would ignore PYTHONHASHSEED.
	return []string{"-s", "-B", "-c", program, string(text)}
}

// Environment returns the variables that the driver starts with. It must get no other whose
// name starts with PYTHON.
func Environment() []string {
	return []string{
		"LANG=C.UTF-8", "TZ=UTC",
		"PYTHONHASHSEED=0", // a set of strings has the same order when a program is run again
		// These keep libraries from reserving address space for each core.
		"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "MALLOC_ARENA_MAX=1",
	}
}

// A Request is a runcode.Request on its way to a driver. The first that a driver gets is
// empty, and shows that it is ready.
type Request struct {
	ID string `json:"id"`
	runcode.Request
}

// NewRequest returns a request with a random ID, so that earlier code cannot have forged its
// reply.
func NewRequest(request runcode.Request) Request { return Request{ID: rand.Text(), Request: request} }

// Line returns the request as it is sent.
func (r Request) Line() []byte {
	line, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // nothing else in it can fail
	return append(line, '\n')
}

// ReadReply adds to out the reply to r, or returns ErrBadReply.
func (r Request) ReadReply(line []byte, out *runcode.Output) error {
	var reply struct {
		ID string `json:"id"`
		runcode.Output
	}
	if hasTooManyTokens(line) || json.Unmarshal(line, &reply) != nil || reply.ID != r.ID {
		return ErrBadReply
	}
	if len(reply.Value) > maxValueBytes+maxNoteBytes || len(reply.Traceback) > maxTracebackBytes+maxNoteBytes {
		return ErrBadReply
	}
	reply.Stdout, reply.Stderr = out.Stdout, out.Stderr
	*out = reply.Output
	return nil
}

func hasTooManyTokens(line []byte) bool {
	if len(line) <= maxReplyTokens {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(line))
	for range maxReplyTokens + 1 {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// ExitError explains why a driver's process ended. A negative status is the signal that ended
// it, as Linux numbers them.
func ExitError(status int, limits runcode.Limits) error {
	const sigkill = 9
	switch {
	case status == outOfMemoryStatus:
		return fmt.Errorf("the code ran past the memory limit of %s", runcode.Size(limits.MemoryBytes))
	case status == -sigkill:
		return errors.New("the interpreter was killed, perhaps because the machine ran out of memory")
	case status < 0:
		return fmt.Errorf("the interpreter crashed with signal %d", -status)
	default:
		return fmt.Errorf("the interpreter exited with status %d", status)
	}
}

// ReadFacts fills in an interpreter's version and libraries, and leaves the other facts alone.
func ReadFacts(ctx context.Context, interpreter runcode.Interpreter, facts *runcode.Facts) error {
	return RunJSON(ctx, interpreter, factsCode, facts)
}

// RunJSON runs code of our own, and decodes the JSON that it prints into answer.
func RunJSON(ctx context.Context, interpreter runcode.Interpreter, code string, answer any) error {
	out, err := interpreter.Run(ctx, runcode.Request{Code: code})
	if err != nil {
		return err
	}
	if out.Traceback != "" {
		return errors.New(LastLine(out.Traceback))
	}
	return json.Unmarshal(out.Stdout, answer)
}

// LastLine returns the last line of a traceback or of stderr, which says what went wrong.
func LastLine(text string) string {
	text = strings.TrimSpace(strings.ToValidUTF8(text, ""))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
