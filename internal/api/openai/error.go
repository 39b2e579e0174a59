package openai

import (
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/api/served"
)

// A Failure is the body of a reply that is not a success, or the last event of a stream.
type Failure struct {
	Error *Error `json:"error"`
}

// An Error is in OpenAI's shape, with what a caller needs to find its run.
type Error struct {
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    *string `json:"code"`

	RunID      string            `json:"run_id,omitzero"      doc:"If a run was started."`
	WaitingFor []served.OpenCall `json:"waiting_for,omitzero" doc:"With the code run_waiting."`
}

// FailureOf returns an error as OpenAI would have put it.
func FailureOf(e *served.Error) Failure {
	kind := "invalid_request_error"
	if e.Status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	} else if e.Status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	return Failure{&Error{
		Message: e.Message, Type: kind, Param: served.OrNull(e.Param), Code: served.OrNull(e.Code),
		RunID: e.RunID, WaitingFor: e.WaitingFor,
	}}
}
