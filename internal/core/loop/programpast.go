package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// maxLabelBytes bounds a tool's name, and a problem with arguments, as a program gives them.
const maxLabelBytes = 300

// A programPast is the calls that a program made before it was started again, all of them final.
// It answers each once: the n-th call of a tool with some arguments gets the n-th such result. It
// is all the host that a finished program needs.
type programPast struct {
	turn    *Turn
	unasked map[callKey][]int // indexes in the turn's calls
	left    int               // in unasked
	clock   []tool.ClockReading

	// What the program has asked for since its start, old and new.
	count, sentBytes int
}

func newPast(turn *Turn, program *Call) *programPast {
	p := &programPast{turn: turn, unasked: map[callKey][]int{}}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if call.ParentID != program.ID {
			continue
		}
		if program.Seed == "" {
			p.count++ // it was refused, and the program need not take the same path
			continue
		}
		key := callKey{call.Name, rawjson.Canonical(cmp.Or(call.Asked, call.Arguments))}
		p.unasked[key] = append(p.unasked[key], i)
		p.left++
		p.clock = append(p.clock, call.Clock...)
	}
	p.clock = append(p.clock, program.Clock...)
	return p
}

// CaughtUp implements tool.ProgramHost.
func (p *programPast) CaughtUp() bool { return p.left == 0 }

// Call implements tool.ProgramHost, for a program that may make no new call.
func (p *programPast) Call(_ context.Context, batch tool.ProgramBatch) ([]tool.ProgramAnswer, error) {
	return p.answer(batch, nil)
}

// answer returns the answers to a batch. Once the program has caught up, it has makeCalls add
// those that are new to the end of the turn, and make them. makeCalls is nil if there may be none.
func (p *programPast) answer(batch tool.ProgramBatch, makeCalls func([]tool.ProgramCall) error) ([]tool.ProgramAnswer, error) {
	asked, size := bounded(batch.Calls)
	if refusal := p.refusal(len(asked), size); refusal != "" {
		// These are not recorded, or a program that goes on calling would fill the journal.
		return slices.Repeat([]tool.ProgramAnswer{{Status: string(Invalid), Text: refusal}}, len(asked)), nil
	}

	indexes := make([]int, len(asked))
	taken := map[callKey]int{}
	var fresh []tool.ProgramCall
	for i, call := range asked {
		key := callKey{call.Name, rawjson.Canonical(call.Arguments)}
		if before := p.unasked[key]; taken[key] < len(before) {
			indexes[i] = before[taken[key]]
			taken[key]++
		} else {
			indexes[i] = len(p.turn.Calls) + len(fresh)
			fresh = append(fresh, call)
		}
	}
	left := p.left - (len(asked) - len(fresh))
	switch {
	case len(fresh) == 0:
	case left > 0 && batch.CanWait:
		return nil, tool.ErrNotYet
	case left > 0 || makeCalls == nil:
		return nil, tool.ErrDiverged
	default:
		if err := makeCalls(fresh); err != nil {
			return nil, err
		}
	}

	for key, n := range taken {
		p.unasked[key] = p.unasked[key][n:]
	}
	p.left = left
	p.count += len(asked)
	p.sentBytes += size
	answers := make([]tool.ProgramAnswer, len(asked))
	for i, index := range indexes {
		call := &p.turn.Calls[index]
		answers[i] = tool.ProgramAnswer{Status: string(call.Status), Text: call.Text(), Whole: call.Whole}
	}
	return answers, nil
}

// refusal returns why the program may not make a batch of calls too, or nothing if it may.
func (p *programPast) refusal(count, sentBytes int) string {
	switch {
	case p.count+count > tool.MaxProgramCalls:
		return fmt.Sprintf("not run: the limit is %d calls in one program, and it has made %d", tool.MaxProgramCalls, p.count)
	case p.sentBytes+sentBytes > tool.MaxProgramSentBytes:
		return fmt.Sprintf("not run: the limit is %d bytes of arguments in one program", tool.MaxProgramSentBytes)
	default:
		return ""
	}
}

// bounded returns a program's calls as they can be stored, and the bytes of their arguments.
func bounded(calls []tool.ProgramCall) (_ []tool.ProgramCall, size int) {
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}
	calls = slices.Clone(calls)
	for i := range calls {
		call := &calls[i]
		call.Name = strings.Map(printable, window.Prefix(call.Name, maxLabelBytes))
		call.Problem = window.Prefix(call.Problem, maxLabelBytes)
		if len(call.Arguments) > tool.MaxProgramArgumentBytes {
			call.Problem = fmt.Sprintf("the arguments are larger than the limit of %d bytes", tool.MaxProgramArgumentBytes)
		}
		if call.Problem != "" {
			call.Arguments = ""
		}
		size += len(call.Arguments)
	}
	return calls, size
}
