package mcptool

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An event is a server-sent event.
type event struct {
	name    string
	data    []byte
	others  []byte          // its fields other than data, as they came
	message jsonrpc.Message // nil unless it holds one
}

// An eventReader reads a stream of events, none of which may be longer than max.
type eventReader struct {
	lines *bufio.Reader
	max   int
}

// next returns the next event of a kind that MCP uses.
func (r eventReader) next() (event, error) {
	for {
		e, err := r.scan()
		isMessage := e.name == "" || e.name == "message"
		if isMessage && len(e.data) > 0 {
			e.message, e.data = decodeMessage(e.data)
		}
		switch {
		case e.message != nil:
			return e, nil // even if the stream ended before the blank line
		case err != nil:
			return event{}, err
		case isMessage && len(e.data) > 0:
			return event{}, notMCPError("it sent an event that is not JSON-RPC")
		case isMessage, e.name == "endpoint":
			return e, nil
		}
	}
}

// scan reads the lines of one event. With an error, it returns as much of the event as it
// has read.
func (r eventReader) scan() (e event, _ error) {
	for bytesLeft := r.max; ; {
		line, err := r.line(bytesLeft)
		field, value, isField := bytes.Cut(line, []byte(":"))
		if string(field) == "event" {
			e.name = string(bytes.TrimSpace(value))
		}
		if string(field) == "data" {
			e.data = append(e.data, bytes.TrimSpace(value)...)
		} else if isField {
			e.others = append(append(e.others, bytes.TrimRight(line, "\r\n")...), '\n')
		}
		if isField {
			bytesLeft -= len(line)
		}
		if err != nil || len(bytes.TrimSpace(line)) == 0 {
			return e, err
		}
	}
}

// line reads one line, or fails as soon as that is longer than bytesLeft.
func (r eventReader) line(bytesLeft int) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = r.lines.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > bytesLeft {
			return nil, tooLargeError{limit: r.max}
		}
	}
	return line, err
}

// An eventFilter is a body that holds only the events which the SDK can read. It
// would end the session over any other.
type eventFilter struct {
	io.Closer
	events    eventReader
	onFault   func(error) // told of an event that is too large, or is not MCP
	ofOneCall bool        // the stream is one call's reply, so a fault after its response does not matter

	answered bool
	unread   []byte // what is left of the present event
}

func (f *eventFilter) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		e, err := f.events.next()
		isFaulty := is[tooLargeError](err) || is[notMCPError](err)
		if isFaulty && !f.answered {
			f.onFault(err)
		}
		if err != nil {
			return 0, err
		}
		if _, ok := e.message.(*jsonrpc.Response); ok {
			f.answered = f.ofOneCall
		}
		f.unread = slices.Concat(e.others, []byte("data: "), e.data, []byte("\n\n"))
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}
