package e2b

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

//go:embed relay.py
var relayCode string

// maxEventBytes has room for the driver's largest reply in base64.
const maxEventBytes = 2 * driver.MaxReplyBytes

// relayOptions tell relay.py how to start the driver.
type relayOptions struct {
	Arguments     []string `json:"arguments"`
	Environment   []string `json:"environment"`
	MaxReplyBytes int      `json:"max_reply_bytes"`
}

// An event is one line of an execution's stream.
type event struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	IsMain bool   `json:"is_main_result"`
	Name   string `json:"name"` // of an error
}

// startDriver loads relay.py into the kernel, and returns once the driver has answered.
func (m *machine) startDriver(ctx context.Context) error {
	options, err := json.Marshal(relayOptions{driver.Arguments(m.Limits, nil), driver.Environment(), driver.MaxReplyBytes})
	if err != nil {
		return err
	}
	setUp := fmt.Sprintf("%s\nrelay = Relay(%q)\n", relayCode, base64.StdEncoding.EncodeToString(options))
	out, err := m.relay(ctx, setUp, driver.NewRequest(runcode.Request{}))
	if err == nil {
		return nil
	}
	if reason := driver.LastLine(string(out.Stderr)); reason != "" {
		return errors.New(reason)
	}
	return err
}

// Run implements runcode.Interpreter.
func (m *machine) Run(ctx context.Context, asked runcode.Request) (runcode.Output, error) {
	return m.relay(ctx, "", driver.NewRequest(asked))
}

// relay has the kernel run setUp and then pass the request to the driver.
func (m *machine) relay(ctx context.Context, setUp string, request driver.Request) (out runcode.Output, err error) {
	cell := fmt.Sprintf("%srelay.send(%q)", setUp, base64.StdEncoding.EncodeToString(request.Line()))
	value, err := m.evaluate(ctx, cell, &out)
	if err != nil {
		return out, cmp.Or(context.Cause(ctx), err)
	}
	reply, err := m.parseRelayValue(value)
	if err != nil {
		return out, err
	}
	err = request.ReadReply(reply, &out)
	return out, err
}

// parseRelayValue returns the driver's reply from the value of a relay.send cell. That is a
// quoted Python string: "reply:" and the reply in base64, or "exit:" and the driver's status.
func (m *machine) parseRelayValue(value string) ([]byte, error) {
	kind, detail, _ := strings.Cut(strings.Trim(value, `'"`), ":")
	switch kind {
	case "exit":
		if status, err := strconv.Atoi(detail); err == nil {
			return nil, driver.ExitError(status, m.Limits)
		}
	case "reply":
		if reply, err := base64.StdEncoding.DecodeString(detail); err == nil {
			return reply, nil
		}
	}
	return nil, errors.New("E2B gave no result")
}

// evaluate returns the value of a cell, and adds what it prints to out.
func (m *machine) evaluate(ctx context.Context, cell string, out *runcode.Output) (string, error) {
	resp, failure := m.execute(ctx, cell)
	if failure != nil {
		return "", errors.New("E2B was lost: " + failure.Message)
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return m.readEvents(resp.Body, out)
	case http.StatusConflict, http.StatusTooManyRequests:
		failure := m.statusFailure(resp)
		failure.Kind = tool.NotTaken
		failure.Message = "E2B is busy: " + failure.Message
		return "", failure
	default:
		return "", errors.New("the E2B sandbox is gone or out of reach: " + m.statusFailure(resp).Message)
	}
}

// readEvents reads the stream of one execution to its end, or until the code has printed too
// much.
func (m *machine) readEvents(stream io.Reader, out *runcode.Output) (value string, err error) {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxEventBytes)
	for lines.Scan() {
		var e event
		// An event of a type that we do not know may have members of any form.
		if json.Unmarshal(lines.Bytes(), &e, jsontext.AllowInvalidUTF8(true)) != nil {
			continue
		}
		switch e.Type {
		case "stdout":
			out.Stdout = append(out.Stdout, e.Text...)
		case "stderr":
			out.Stderr = append(out.Stderr, e.Text...)
		case "result":
			if e.IsMain {
				value = e.Text
			}
		case "error": // the code's own exceptions are in the driver's reply
			return "", fmt.Errorf("the kernel of the E2B sandbox failed with %s", m.secrets.Redact(e.Name))
		case "end_of_execution":
			return value, nil
		}
		if err := out.EnforceLimit(m.Limits); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("the stream from E2B broke off: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}
