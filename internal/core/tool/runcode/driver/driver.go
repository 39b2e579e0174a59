// Package driver owns the Python program that executes a run's code, and the protocol that it
// speaks. Every sandbox runs this same program.
//
// A [Request] and its reply are one line of JSON each, on descriptors of their own, so nothing
// that the code prints can pass for a reply. The errors here are worded for the model.
package driver

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

var (
	//go:embed driver.py
	program string
	//go:embed facts.py
	factsCode string
)

// MaxReplyBytes has room for a reply with every image that it may have.
const MaxReplyBytes = runcode.MaxImages*runcode.MaxImageBytes*4/3 + 1<<20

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
	})
	return []string{"-I", "-B", "-c", program, string(text)}
}

// Environment returns the variables that the driver starts with. Most keep
// libraries from reserving address space for each core.
func Environment() []string {
	return []string{"LANG=C.UTF-8", "TZ=UTC", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "MALLOC_ARENA_MAX=1"}
}

// A Request asks for code to be executed. The first that a driver gets has no
// code, and shows that it is ready.
type Request struct {
	ID   string `json:"id"`
	Code string `json:"code"`
}

// NewRequest returns a request with a random ID, so that earlier code cannot have forged its
// reply.
func NewRequest(code string) Request { return Request{ID: rand.Text(), Code: code} }

// Line returns the request as it is sent.
func (r Request) Line() []byte {
	r.Code = strings.ToValidUTF8(r.Code, "\uFFFD")
	line, _ := json.Marshal(r) // valid strings cannot fail
	return append(line, '\n')
}

// ReadReply adds to out the reply to r, or returns ErrBadReply.
func (r Request) ReadReply(line []byte, out *runcode.Output) error {
	var reply struct {
		ID string `json:"id"`
		runcode.Output
	}
	if json.Unmarshal(line, &reply) != nil || reply.ID != r.ID {
		return ErrBadReply
	}
	reply.Stdout, reply.Stderr = out.Stdout, out.Stderr
	*out = reply.Output
	return nil
}

// EnforceOutputLimit returns an error if the code has printed too much. The caller then stops
// the interpreter.
func EnforceOutputLimit(out runcode.Output, limits runcode.Limits) error {
	if len(out.Stdout)+len(out.Stderr) <= limits.OutputBytes {
		return nil
	}
	return fmt.Errorf("the code printed more than the limit of %s", runcode.Size(limits.OutputBytes))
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
	out, err := interpreter.Run(ctx, code)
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
