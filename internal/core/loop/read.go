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

// readResult answers a call of read_result. What is wrong with the call is a *tool.Failure.
func (l *Loop) readResult(ctx context.Context, c *Conversation, call *Call) error {
	var arguments readArguments
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return &tool.Failure{Message: err.Error()}
	}
	handle := window.ParseHandle(arguments.Result)
	source, ok := c.callOf(handle)
	if !ok {
		return failuref("this run has no result %q; give a handle from a note in this conversation, such as r1", window.Prefix(arguments.Result, 80))
	}
	text, err := source.WholeText(ctx, l.Journal.ReadBlob)
	if errors.Is(err, ErrNoBlob) {
		return failuref("the rest of %s is no longer stored", handle)
	}
	if err != nil {
		return err
	}
	if arguments.Offset > 0 && arguments.Offset >= float64(len(text)) {
		return failuref("%s has %d bytes, so there is nothing at offset %.15g", handle, len(text), arguments.Offset)
	}
	offset := len(window.Prefix(text, int(arguments.Offset))) // at the start of a character
	limit := source.shownBytes(l.Limits)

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
		case m.Result == nil:
		case call == nil && m.Result.Handle == handle:
			source, ok = Call{Status: OK, Result: m.Result.Text}, true
		case call != nil && (call.Handle == handle || call.Handle == 0 && m.Result.Handle == handle):
			source, ok = *call, true
		}
	}
	return source, ok
}
