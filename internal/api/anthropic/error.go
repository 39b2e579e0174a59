package anthropic

import (
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/api/served"
)

// A Failure is the body of a reply that is not a success, or the last event of a stream.
type Failure struct {
	Type      string  `json:"type" enum:"error"`
	Error     Error   `json:"error"`
	RequestID *string `json:"request_id" doc:"The run's id, if one was started."`
}

// An Error is in Anthropic's shape, with what a program needs to act on it.
type Error struct {
	Type    string `json:"type"`
	Message string `json:"message"`

	Param      string            `json:"param,omitzero"`
	Code       string            `json:"code,omitzero"`
	RunID      string            `json:"run_id,omitzero"      doc:"If a run was started."`
	WaitingFor []served.OpenCall `json:"waiting_for,omitzero" doc:"With the code run_waiting."`
}

// FailureOf returns an error as Anthropic would have put it.
func FailureOf(e *served.Error) Failure {
	return Failure{
		Type: "error", RequestID: served.OrNull(e.RunID),
		Error: Error{Type: errorType(e.Status), Message: e.Message, Param: e.Param, Code: e.Code, RunID: e.RunID, WaitingFor: e.WaitingFor},
	}
}

func errorType(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "authentication_error"
	case http.StatusForbidden:
		return "permission_error"
	case http.StatusNotFound:
		return "not_found_error"
	case http.StatusConflict:
		return "conflict_error"
	case http.StatusRequestEntityTooLarge:
		return "request_too_large"
	case http.StatusTooManyRequests:
		return "rate_limit_error"
	case http.StatusFailedDependency, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable:
		return "api_error"
	default:
		return "invalid_request_error"
	}
}
