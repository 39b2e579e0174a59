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

func (m *machine) startDriver(ctx context.Context) error {
	options, err := json.Marshal(relayOptions{driver.Arguments(m.Limits, nil), driver.Environment(), driver.MaxReplyBytes})
	if err != nil {
		return err
	}
	setUp := fmt.Sprintf("%s\nrelay = Relay(%q)\n", relayCode, base64.StdEncoding.EncodeToString(options))
	out, err := m.relay(ctx, setUp, driver.NewRequest(""))
	if complaint := driver.LastLine(string(out.Stderr)); err != nil && complaint != "" {
		return errors.New(complaint)
	}
	return err
}

// Run implements runcode.Interpreter.
func (m *machine) Run(ctx context.Context, code string) (runcode.Output, error) {
	return m.relay(ctx, "", driver.NewRequest(code))
}

// relay has the kernel run setUp and then pass the request to the driver.
func (m *machine) relay(ctx context.Context, setUp string, request driver.Request) (out runcode.Output, err error) {
	cell := fmt.Sprintf("%srelay.send(%q)", setUp, base64.StdEncoding.EncodeToString(request.Line()))
	value, err := m.evaluate(ctx, cell, &out)
	if err != nil {
		return out, cmp.Or(context.Cause(ctx), err)
	}
	kind, detail, _ := strings.Cut(strings.Trim(value, `'"`), ":")
	if status, err := strconv.Atoi(detail); kind == "exit" && err == nil {
		return out, driver.Exited(status, m.Limits)
	}
	reply, err := base64.StdEncoding.DecodeString(detail)
	if kind != "reply" || err != nil {
		return out, errors.New("E2B gave no result")
	}
	err = request.ReadReply(reply, &out)
	return out, err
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
		failure := m.refusal(resp)
		failure.Kind, failure.Message = tool.NotTaken, "E2B is busy: "+failure.Message
		return "", failure
	default:
		return "", errors.New("the E2B sandbox is gone or out of reach: " + m.refusal(resp).Message)
	}
}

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
		if err := driver.CheckPrinted(*out, m.Limits); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("the stream from E2B broke off: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}
