package served

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// An Error says why a request has no answer. Each protocol has its own shape for it.
type Error struct {
	Status  int
	Message string
	Param   string // the field at fault, if there is one
	Code    string // for programs, or nothing

	RunID      string // if a run was started
	WaitingFor []OpenCall
}

func (e *Error) Error() string { return e.Message }

// An OpenCall waits for a person.
type OpenCall struct {
	CallID string      `json:"call_id"`
	Name   string      `json:"name"`
	Status loop.Status `json:"status" enum:"needs_approval,needs_login,outcome_unknown"`

	LoginURL string `json:"login_url,omitzero" doc:"Where the run's person connects their own account, if that is what the call needs."`
}

// The codes of a run that has not come to an answer.
const (
	CodeFailed      = "run_failed"
	CodeCancelled   = "run_cancelled"
	CodeWaiting     = "run_waiting"
	CodeInterrupted = "stream_interrupted"
)

// CodeBudgetSpent is OpenAI's code for a 429 that waiting a little does not cure.
const CodeBudgetSpent = "insufficient_quota"

// Problem returns one of the API's problems with the status and code that the clients of
// model APIs expect.
func Problem(status int, message, param string) *Error {
	e := &Error{Status: status, Message: message, Param: param}
	switch {
	case status == http.StatusUnprocessableEntity:
		e.Status = http.StatusBadRequest
	case status == http.StatusUnauthorized:
		e.Code = "invalid_api_key"
	case status == http.StatusNotFound && param == "model":
		e.Code = "model_not_found"
	case status == http.StatusNotFound && param == "previous_response_id":
		e.Code = "previous_response_not_found"
	case status == http.StatusTooManyRequests:
		e.Code = "rate_limit_exceeded"
	}
	return e
}

func newError(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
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

// waitingError is the reply for a run that waits for a person, which no protocol can do.
func (r *Reply) waitingError() *Error {
	open := r.openCalls()
	calls, names := make([]OpenCall, len(open)), make([]string, len(open))
	for i, call := range open {
		calls[i] = OpenCall{CallID: call.ID, Name: call.Name, Status: call.Status, LoginURL: call.LoginURL}
		names[i] = fmt.Sprintf("%s (%s)", call.Name, call.Status)
	}
	e := newError(http.StatusConflict, CodeWaiting, "%s waits for a person: %s. It goes on once they have answered; GET %s/%[1]s then has the reply",
		r.RunID, strings.Join(names, ", "), r.protocol.Path)
	e.WaitingFor = calls
	return e
}

// OrNull returns nil for an empty text, which JSON then has as null.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
