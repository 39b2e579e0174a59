package adapter

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

func TestEvents(t *testing.T) {
	for body, want := range map[string][]string{
		"data: a\n\ndata:b\n\n":                               {"a", "b"},
		"\ufeffevent: x\r\ndata: a\r\n\r\n":                   {"a"},
		": waiting\n\nid: 1\ndata: a\ndata:  b\n\n\n":         {"a\n b"},
		"data: a\n\ndata: b":                                  {"a", "b"},
		"\n  \n{\n\n\"data\": 1}\n":                           {"whole {\n\n\"data\": 1}"},
		"event: ping\ndata: a\n\ndata: b\n\n":                 {"ping a", "b"},
		"event: error\n\ndata: a\n\ndata: b\nevent:error\n\n": {"a", "failure b"},
		"data: a\n\n{\n \"error\": {\n}}\n":                   {"a", "failure {\n \"error\": {\n}}"},
		"":                                                    nil,
	} {
		var got []string
		for e, err := range events(iotest.OneByteReader(strings.NewReader(body))) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, map[eventKind]string{wholeBody: "whole ", errorEvent: "failure ", pingEvent: "ping "}[e.kind]+string(e.data))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

func TestOnlyAReplyThatBrokeOffIsAnOutage(t *testing.T) {
	for cause, want := range map[error]llm.ErrorKind{io.ErrUnexpectedEOF: llm.Outage, &http.MaxBytesError{}: llm.Refused} {
		var last error
		for _, err := range events(io.MultiReader(strings.NewReader("data: a\n\ndata: b"), iotest.ErrReader(cause))) {
			last = err
		}
		if failure, ok := errors.AsType[*llm.Error](last); !ok || failure.Kind != want {
			t.Errorf("%v gives %+v, want an error of the kind %s", cause, last, want)
		}
	}
}
