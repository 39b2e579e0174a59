package bridge

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

var errTooLong = errors.New("the line is too long")

// A line is a message from the client, or the reason that there is none.
type line struct {
	text []byte
	err  error
	id   string // with errTooLong: the message's, if it could be found
}

// readLines sends each line that is not blank, and at last the error that has ended them.
func readLines(ctx context.Context, in io.Reader, maxBytes int) <-chan line {
	lines := make(chan line)
	go func() { // a read from stdin cannot be interrupted
		for reader := bufio.NewReader(in); ; {
			l := readLine(reader, maxBytes)
			if l.err == nil && len(l.text) == 0 {
				continue
			}
			select {
			case lines <- l:
			case <-ctx.Done():
				return
			}
			if l.err != nil && !errors.Is(l.err, errTooLong) {
				return
			}
		}
	}()
	return lines
}

// lastID matches the end of a message whose last member is its id, as some clients write it.
var lastID = regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*}\s*$`)

// readLine keeps no more of a long line than it takes to find the id.
func readLine(reader *bufio.Reader, maxBytes int) line {
	const endBytes = 256
	var text, end []byte
	for isPart := true; isPart; {
		part, more, err := reader.ReadLine()
		if err != nil && text == nil {
			return line{err: err}
		}
		if len(text) <= maxBytes {
			text = append(text, part...)
		}
		end = append(end[max(0, len(end)-endBytes):], part...)
		isPart = more
	}
	if len(text) <= maxBytes {
		return line{text: bytes.TrimSpace(text)}
	}
	if found := lastID.FindSubmatch(end); found != nil {
		return line{err: errTooLong, id: string(found[1])}
	}
	if id := gjson.GetBytes(text, "id").Raw; gjson.Valid(id) {
		return line{err: errTooLong, id: id}
	}
	return line{err: errTooLong}
}

// A lineWriter writes whole messages, from any goroutine.
type lineWriter struct {
	mu        sync.Mutex
	to        io.Writer
	onFailure func()
}

// write reports whether the message has been written. If not, the client has gone.
func (w *lineWriter) write(message string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := io.WriteString(w.to, message+"\n")
	if err != nil {
		w.onFailure()
	}
	return err == nil
}

// response returns a response whose member, result or error, has that JSON. id may be empty.
func response(id, member, value string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%q:%s}`, cmp.Or(id, "null"), member, value)
}

func errorResponse(id string, code int, message string) string {
	return response(id, "error", fmt.Sprintf(`{"code":%d,"message":%s}`, code, rawjson.Quote(message)))
}

func (b *bridge) refuse(id string, code int, message string) {
	b.out.write(errorResponse(id, code, message))
}
