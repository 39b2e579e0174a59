package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	// maxReply leaves room for 128,000 tokens, each in an event of its own.
	maxReply = 128 << 20
	// maxEvent is for one event, or a reply that is not a stream, which is held whole.
	maxEvent = 8 << 20

	// usualLine holds most events. Every turn in flight has such a buffer.
	usualLine = 1 << 10

	// drainTime is how long the end of a body may lag behind its last event.
	drainTime = 200 * time.Millisecond
)

// read feeds body to reader. The body itself says whether it is a stream, since
// some servers stream, or do not, whatever they were asked and declare.
func read(body io.ReadCloser, reader Reader) error {
	for event, err := range events(http.MaxBytesReader(nil, body, maxReply)) {
		if err != nil {
			return err
		}
		switch event.kind {
		case whole:
			return reader.Whole(event.data)
		case failure:
			return Report(event.data)
		case ping:
			continue
		case progress:
		}
		last, err := reader.Event(event.data)
		if err != nil {
			return err
		}
		if last {
			drain(body)
			break
		}
	}
	return nil
}

// drain reads to the end of body, without which its connection is not reused.
func drain(body io.ReadCloser) {
	timer := time.AfterFunc(drainTime, func() { body.Close() })
	defer timer.Stop()
	_, _ = io.Copy(io.Discard, body) // the turn is complete, whatever follows it
}

// An event is the data of a server-sent event, or a whole reply that is not a
// stream. It is valid until the next one.
type event struct {
	kind eventKind
	data []byte
}

type eventKind int

const (
	progress eventKind = iota // its data repeats its name, if it has one
	ping
	failure
	whole
)

func kindOf(name []byte) eventKind {
	switch string(bytes.TrimSpace(name)) {
	case "ping":
		return ping
	case "error":
		return failure
	}
	return progress
}

// events yields the events of r. An error, always an *llm.Error, ends them.
func events(r io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, usualLine), maxEvent)
		var next event
		started, framed := false, true
		for lines.Scan() {
			line := lines.Bytes()
			if !started {
				line = bytes.TrimLeft(line, "\ufeff \t")
				started = len(line) > 0
				if started && !isField(line) {
					next.kind, framed = whole, false
				}
			}
			name, value, _ := bytes.Cut(line, []byte(":"))
			switch {
			case !framed:
				next.add(line)
			case string(name) == "data":
				next.add(bytes.TrimPrefix(value, []byte(" ")))
			case string(name) == "event":
				next.kind = kindOf(value)
			case len(line) == 0:
				if len(next.data) > 0 && !yield(next, nil) {
					return
				}
				next = event{data: next.data[:0]}
			case line[0] == '{': // Gemini breaks off a stream with an error in bare JSON
				next, framed = event{kind: failure, data: append(next.data[:0], line...)}, false
			}
			if len(next.data) > maxEvent {
				yield(event{}, readError(bufio.ErrTooLong))
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(event{}, readError(err))
		} else if len(next.data) > 0 {
			yield(next, nil)
		}
	}
}

func (e *event) add(line []byte) {
	if len(e.data) > 0 {
		e.data = append(e.data, '\n')
	}
	e.data = append(e.data, line...)
}

// isField reports whether line belongs in an event stream.
func isField(line []byte) bool {
	name, _, _ := bytes.Cut(line, []byte(":"))
	switch string(name) {
	case "", "data", "event", "id", "retry":
		return true
	}
	return false
}

func readError(err error) *llm.Error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return Permanent("the reply is larger than the limit of %d MiB", maxReply>>20)
	}
	if errors.Is(err, bufio.ErrTooLong) {
		return Permanent("the reply has a piece larger than the limit of %d MiB", maxEvent>>20)
	}
	return Transient("the reply broke off: %v", err)
}
