package api

import (
	"errors"
	"net/http"
	"strings"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// statusClientGone is nginx's code for a request that its client gave up on.
const statusClientGone = 499

func statusOf(kind fault.Kind) int {
	switch kind {
	case fault.KindMalformed:
		return http.StatusBadRequest
	case fault.KindTooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.KindUnauthorized:
		return http.StatusUnauthorized
	case fault.KindForbidden:
		return http.StatusForbidden
	case fault.KindTooMany, fault.KindOverloaded:
		return http.StatusTooManyRequests
	case fault.KindUnavailable:
		return http.StatusServiceUnavailable
	case fault.KindNotFound:
		return http.StatusNotFound
	case fault.KindConflict:
		return http.StatusConflict
	default:
		return http.StatusUnprocessableEntity
	}
}

func newProblem(status int, detail string) *huma.ErrorModel {
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: detail}
}

// problem returns what a client is told of an error. Our own go to the log instead.
func (s *server) problem(r *http.Request, err error) *huma.ErrorModel {
	own, ok := errors.AsType[*fault.Error](err)
	cause := outageCause(err)
	switch {
	case !ok && r.Context().Err() != nil:
		return newProblem(statusClientGone, "the request was cancelled")
	case !ok && cause != "":
		s.reportOutage.Do(func() { s.Log.Error("requests are being refused", "error", err) })
		return newProblem(http.StatusServiceUnavailable, cause+"; try again shortly")
	case !ok:
		s.Log.Error("a request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		return newProblem(http.StatusInternalServerError, "something went wrong in Toolroom; the server's log has the cause")
	}
	problem := newProblem(statusOf(own.Kind), own.Error())
	if own.Field != "" {
		problem.Errors = []*huma.ErrorDetail{{Location: own.Field, Message: own.Message}}
	}
	if own.Fix.Param != "" {
		problem.Errors = append(problem.Errors, &huma.ErrorDetail{Location: own.Fix.Param, Message: own.Summary()})
	}
	return problem
}

// outageCause says, in words fit for anyone, what the server lacks for now. It is
// empty for any other error.
func outageCause(err error) string {
	if outage, ok := errors.AsType[*db.Outage](err); ok {
		return outage.Cause
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return "the server's disk is full"
	}
	return ""
}

// refusal is problem for a reply, to which it adds the headers that go with it.
func (s *server) refusal(w http.ResponseWriter, r *http.Request, err error) *huma.ErrorModel {
	problem := s.problem(r, err)
	explainStatus(w.Header(), problem.Status)
	if fault.Is(err, fault.KindOverloaded) {
		w.Header().Set("Retry-After", "5")
	}
	return problem
}

func (s *server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	writeProblem(w, r, s.refusal(w, r, err))
}

func writeProblem(w http.ResponseWriter, r *http.Request, problem *huma.ErrorModel) {
	if isServed(r.URL.Path) {
		sendServedError(w, servedError(problem))
		return
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.Status)
	_ = writeJSON(w, problem) // it fails only if the client has gone
}

// explainStatus adds the headers that go with a refusal.
func explainStatus(h http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		h.Set("Retry-After", "60")
	case http.StatusServiceUnavailable:
		h.Set("Retry-After", "5")
	}
}

// nameParameters gives huma's refusal of a parameter the form of ours.
func nameParameters(_ huma.Context, _ string, body any) (any, error) {
	if problem, ok := body.(*huma.ErrorModel); ok && problem.Detail == "validation failed" {
		for _, detail := range problem.Errors {
			_, detail.Location, _ = strings.Cut(detail.Location, ".")
			detail.Value = nil
			problem.Detail = detail.Location + ": " + detail.Message
		}
	}
	return body, nil
}
