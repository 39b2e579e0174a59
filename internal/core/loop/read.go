package loop

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

const (
	readDescription = "Reads more of a result that you have seen only in part, or that has been cleared. " +
		"With a pattern, it gives only the passages that match."
	readParameters = `{"type":"object","properties":{` +
		`"result":{"type":"string","description":"Its handle, such as r3."},` +
		`"offset":{"type":["integer","null"],"minimum":0,"description":"The byte to start at."},` +
		`"pattern":{"type":["string","null"],"description":"A regular expression."}},"required":["result"]}`
)

func (l *Loop) readResultTool() *tool.Tool {
	return l.newBuiltIn(ReadResult, readDescription, readParameters)
}

type readArguments struct {
	Result  string  `json:"result"`
	Offset  float64 `json:"offset"` // the schema takes 8000.0 for an integer too
	Pattern string  `json:"pattern"`
}

// A resultReader answers one round's calls of read_result. Those often read the same result,
// so it keeps the last that it has loaded.
type resultReader struct {
	*Loop
	conversation *Conversation

	handle window.Handle // of source and text; 0 at first
	source Call
	text   string
}

// load makes the result that a model has named the reader's own.
func (r *resultReader) load(ctx context.Context, name string) error {
	handle := window.ParseHandle(name)
	if handle != 0 && handle == r.handle {
		return nil
	}
	source, ok := r.conversation.callOf(handle)
	if !ok {
		return failuref("this run has no result %q; give a handle from a note in this conversation, such as r1", window.Prefix(name, 80))
	}
	text, err := source.WholeText(ctx, r.Journal.ReadBlob)
	if errors.Is(err, ErrNoBlob) {
		return failuref("the rest of %s is no longer stored", handle)
	}
	if err != nil {
		return err
	}
	r.handle, r.source, r.text = handle, source, text
	return nil
}

// read answers a call. What is wrong with the call is a *tool.Failure.
func (r *resultReader) read(ctx context.Context, call *Call) (err error) {
	var arguments readArguments
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return &tool.Failure{Message: err.Error()}
	}
	if err := r.load(ctx, arguments.Result); err != nil {
		return err
	}
	handle, source, text := r.handle, r.source, r.text
	if arguments.Offset > 0 && arguments.Offset >= float64(len(text)) {
		return failuref("%s has %d bytes, so there is nothing at offset %.15g", handle, len(text), arguments.Offset)
	}
	offset := len(window.Prefix(text, int(arguments.Offset))) // at the start of a character
	limit := source.shownBytes(r.Limits)

	if arguments.Pattern != "" {
		search := passageSearch{text: text, handle: handle, reader: call.Name, pattern: arguments.Pattern}
		if call.Result, err = search.run(ctx, offset, limit); err != nil {
			return err
		}
		call.Status = OK
		return nil
	}
	call.Status = OK
	call.Result = firstPart(text[offset:], limit)
	call.Excerpt = window.Span{Handle: handle, Offset: offset, Total: len(text)}
	call.Truncated = offset+len(call.Result) < len(text)
	if offset == 0 {
		call.Media = source.Media
	}
	return nil
}

func failuref(format string, args ...any) *tool.Failure {
	return &tool.Failure{Message: fmt.Sprintf(format, args...)}
}

// callOf returns the call whose result has a handle. For a result that was part of an input,
// it makes up a call.
func (c *Conversation) callOf(handle window.Handle) (source Call, ok bool) {
	for m, call := range c.messages {
		switch {
		case m.Result == nil || handle == 0:
		case call == nil && m.Result.Handle == handle:
			source, ok = Call{Status: OK, Result: m.Result.Text}, true
		case call != nil && (call.Handle == handle || call.Handle == 0 && m.Result.Handle == handle):
			source, ok = *call, true
		}
	}
	return source, ok
}
