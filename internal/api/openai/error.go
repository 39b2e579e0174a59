package openai

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Failure is the body of a reply that is not a success, or the last event of a stream.
type Failure struct {
	Error *Error `json:"error"`
}

// An Error is in OpenAI's shape, with what a caller needs to find its run.
type Error struct {
	Status  int     `json:"-"`
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    *string `json:"code"`

	RunID      string     `json:"run_id,omitzero"      doc:"If a run was started."`
	WaitingFor []OpenCall `json:"waiting_for,omitzero" doc:"With the code run_waiting."`
}

func (e *Error) Error() string { return e.Message }

// An OpenCall waits for a person.
type OpenCall struct {
	CallID string      `json:"call_id"`
	Name   string      `json:"name"`
	Status loop.Status `json:"status" enum:"needs_approval,needs_login,outcome_unknown"`
}

// Problem returns one of the API's problems as OpenAI would have put it. param is
// the field at fault, if there is one.
func Problem(status int, message, param string) *Error {
	var code string
	switch {
	case status == http.StatusUnprocessableEntity:
		status = http.StatusBadRequest
	case status == http.StatusUnauthorized:
		code = "invalid_api_key"
	case status == http.StatusNotFound && param == "model":
		code = "model_not_found"
	case status == http.StatusTooManyRequests:
		code = "rate_limit_exceeded"
	}
	e := newError(status, code, "%s", message)
	e.Param = orNull(param)
	return e
}

func newError(status int, code, format string, args ...any) *Error {
	e := &Error{Status: status, Message: fmt.Sprintf(format, args...), Type: "invalid_request_error", Code: orNull(code)}
	if status == http.StatusTooManyRequests {
		e.Type = "rate_limit_error"
	} else if status >= http.StatusInternalServerError {
		e.Type = "server_error"
	}
	return e
}

// statusOf returns the status for a failed run. Clients retry a 5xx, so only a failure that
// may pass gets one. The provider's own 401 or 404 is not passed on, as the caller would
// take it for a fault of its key or its model's name.
func statusOf(cause run.Cause) int {
	switch cause {
	case run.CauseRequest:
		return http.StatusBadRequest
	case run.CauseSetup:
		return http.StatusFailedDependency
	default:
		return http.StatusBadGateway
	}
}

// orNull returns nil for an empty text, which JSON then has as null.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// partMember matches the path of a field that a prompt's part has, and a request's has deeper down.
var partMember = regexp.MustCompile(`^(messages\[\d+\]\.content\[\d+\])\.(url|media_type|detail)$`)

// withRequestField renames the field of a fault, from what a prompt calls it to what a
// request does. It returns any other error as it is.
func withRequestField(err error) error {
	own, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	renamed := *own
	renamed.Field = strings.TrimPrefix(own.Field, "settings.")
	switch renamed.Field {
	case "reasoning", "reasoning.effort":
		renamed.Field = "reasoning_effort"
	case "response_format.schema":
		renamed.Field = "response_format.json_schema.schema"
	case "prompt.messages", "prompt.tool_choice":
		renamed.Field = strings.TrimPrefix(own.Field, "prompt.")
	}
	if match := partMember.FindStringSubmatch(own.Field); match != nil {
		renamed.Field = match[1]
		renamed.Message = "its " + match[2] + " " + own.Message
	}
	return &renamed
}

// waitingError is the reply for a run that waits for a person, which the protocol cannot do.
func waitingError(runID string, open []run.Call) *Error {
	calls, names := make([]OpenCall, len(open)), make([]string, len(open))
	for i, call := range open {
		calls[i] = OpenCall{CallID: call.ID, Name: call.Name, Status: call.Status}
		names[i] = fmt.Sprintf("%s (%s)", call.Name, call.Status)
	}
	e := newError(http.StatusConflict, "run_waiting",
		"%s waits for a person: %s. It goes on once they have answered; GET /v1/chat/completions/%[1]s then has the reply", runID, strings.Join(names, ", "))
	e.WaitingFor = calls
	return e
}
