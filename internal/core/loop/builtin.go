package loop

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A BuiltIn is a tool that the loop answers itself, from what the run has. Its calls reach no
// backend, so they wait for nobody, and are committed with their turn. It is stored.
type BuiltIn string

// The built-in tools, by the names that they have unless the prompt has a tool of the same.
const (
	SearchTools BuiltIn = llm.SearchTools
	ReadResult  BuiltIn = llm.ReadResult
)

// Name returns the name by which the model knows the tool. isTaken reports whether the prompt
// has a tool of some name.
func (b BuiltIn) Name(isTaken func(name string) bool) string {
	name := string(b)
	for isTaken(name) {
		name = "toolroom_" + name
	}
	return name
}

func (l *Loop) builtInName(b BuiltIn) string {
	return b.Name(func(name string) bool { return l.Tool(name) != nil })
}

// builtInSchemas compiles the schemas of the built-in tools, whose arguments are flat.
var builtInSchemas = tool.NewCompiler(8)

func (l *Loop) newBuiltIn(b BuiltIn, description, parameters string) *tool.Tool {
	return &tool.Tool{
		Name:        l.builtInName(b),
		Description: description,
		Schema:      builtInSchemas.Deferred(jsontext.Value(parameters)),
		Policy:      tool.Policy{ReadOnly: true},
	}
}

// answerAtOnce finishes those of a turn's new calls whose results come from the run itself. An
// error means that the loop must stop.
func (l *Loop) answerAtOnce(ctx context.Context, c *Conversation, calls []Call, allowed allowedTools) error {
	reader := resultReader{Loop: l, conversation: c}
	for i := range calls {
		call := &calls[i]
		var err error
		switch {
		case call.BuiltIn == SearchTools && call.Status == Running:
			err = l.answerBuiltIn(call, func() error { return l.searchTools(ctx, call, allowed.searchable()) })
		case call.BuiltIn == ReadResult && call.Status == Running:
			err = l.answerBuiltIn(call, func() error { return reader.read(ctx, call) })
		case call.Recorded && !call.Whole.IsZero():
			err = l.showAnew(ctx, call)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// answerBuiltIn times the function that gives a call its result. A *tool.Failure becomes the call's error.
func (l *Loop) answerBuiltIn(call *Call, answer func() error) error {
	start := time.Now()
	err := answer()
	call.Attempts = 1
	call.StartedAt = start.UTC()
	call.LatencyMS = time.Since(start).Milliseconds()
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		call.fail(Failed, failure.Message, l.Limits)
		return nil
	}
	return err
}

// showAnew cuts a long result of another run by this run's limit, which may not be the same.
func (l *Loop) showAnew(ctx context.Context, call *Call) error {
	whole, err := call.WholeText(ctx, l.Journal.ReadBlob)
	switch {
	case errors.Is(err, ErrNoBlob):
		return nil
	case err != nil:
		return err
	case call.Status == OK:
		call.Result = call.keep(whole, l.Limits)
	default:
		call.Error = call.keep(whole, l.Limits)
	}
	return nil
}
