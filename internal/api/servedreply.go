package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/api/anthropic"
	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/openai/responses"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A servedBody is a request in one of the served protocols.
type servedBody interface {
	Translate() (served.Request, error)
}

// serve starts or joins the run of a request, and sends its reply. It returns an error only
// if there is no run.
func (s *server) serve(req *request, body servedBody, p RepeatParams, encoder served.Encoder, streamed bool) error {
	call, err := body.Translate()
	if err != nil {
		return err
	}
	repeat := served.Repeat{Key: p.IdempotencyKey, IsRetry: p.RetryCount != "" && p.RetryCount != "0"}
	reply, err := s.served.Serve(req.r.Context(), req.caller, req.scope, call, repeat)
	if err != nil {
		return err
	}
	s.sendReply(req, reply, encoder, streamed)
	return nil
}

// sendReply answers with a run's reply, or with why there is none, and closes the reply.
func (s *server) sendReply(req *request, reply *served.Reply, encoder served.Encoder, streamed bool) {
	ctx := req.r.Context()
	stream := &eventStream{w: req.w}
	req.w.Header().Set("X-Request-Id", reply.RunID)
	if speaksAnthropic(req.r) {
		req.w.Header().Set("Request-Id", reply.RunID)
	}
	var err error
	if streamed {
		err = streamReply(ctx, stream, reply, encoder)
	} else {
		err = collectReply(ctx, req.w, reply, encoder)
	}
	if err != nil && ctx.Err() == nil {
		reply.BeforeEnd()
		s.sendFailure(req, stream, reply, encoder, err)
	}
	delivery := served.Delivery{Streamed: stream.begun, Flushed: http.NewResponseController(req.w).Flush() == nil}
	if err := reply.Close(ctx, delivery); err != nil {
		s.Log.Error("the end of a served request could not be recorded", "run", reply.RunID, "error", err)
	}
}

// A storedResponse encodes a response that is asked for by its id. For that, a run which has
// failed or been cancelled is no error, but a response with that status.
type storedResponse struct{ *responses.Encoder }

func collectReply(ctx context.Context, w http.ResponseWriter, reply *served.Reply, encoder served.Encoder) error {
	answer, err := reply.Collect(ctx)
	failure, hasFailed := errors.AsType[*served.Error](err)
	if stored, ok := encoder.(storedResponse); ok && hasFailed && reply.Summary().Status.Ended() {
		sendJSON(w, http.StatusOK, stored.Stopped(reply.Summary(), failure))
		return nil
	}
	if err != nil {
		return err
	}
	reply.BeforeEnd()
	sendJSON(w, http.StatusOK, encoder.Whole(answer))
	return nil
}

func streamReply(ctx context.Context, stream *eventStream, reply *served.Reply, encoder served.Encoder) error {
	return reply.Stream(ctx, encoder, func(events []served.Event, last bool) error {
		if !stream.begun { // the run may yet write, and by then no header can say so
			stream.w.Header().Set(retryHeader, "false")
		}
		if last {
			reply.BeforeEnd()
		}
		return stream.sendServed(events)
	})
}

func (s *eventStream) sendServed(events []served.Event) error {
	var text bytes.Buffer
	for _, event := range events {
		if event.Name != "" {
			fmt.Fprintf(&text, "event: %s\n", event.Name)
		}
		if data, ok := event.Data.(served.Verbatim); ok {
			fmt.Fprintf(&text, "data: %s\n\n", data)
		} else if err := writeData(&text, event.Data); err != nil {
			return err
		}
	}
	return s.write(&text)
}

// sendFailure sends an error as the reply, or as the end of a stream that has begun.
func (s *server) sendFailure(req *request, stream *eventStream, reply *served.Reply, encoder served.Encoder, err error) {
	failure, ok := errors.AsType[*served.Error](err)
	if !ok {
		failure = s.servedRefusal(req.w, req.r, err)
	}
	if failure.Status != http.StatusNotFound { // or else the id is only the caller's word
		failure.RunID = reply.RunID
	}
	if stream.begun {
		_ = stream.sendServed(encoder.Fail(failure)) // it fails only if the client has gone
		return
	}
	if !reply.MayRetry() {
		req.w.Header().Set(retryHeader, "false")
	}
	sendServedError(req.w, req.r, failure)
}

// servedRefusal is refusal for a served route.
func (s *server) servedRefusal(w http.ResponseWriter, r *http.Request, err error) *served.Error {
	failure := servedError(s.refusal(w, r, err))
	if fault.Is(err, fault.KindTooMany) { // on these routes, only a spent budget is that
		failure.Code = served.CodeBudgetSpent
	}
	return failure
}

// servedError returns a problem as the served protocols have it.
func servedError(problem *huma.ErrorModel) *served.Error {
	var param string
	if len(problem.Errors) > 0 {
		param = problem.Errors[0].Location
	}
	return served.Problem(problem.Status, problem.Detail, param)
}

func sendServedError(w http.ResponseWriter, r *http.Request, e *served.Error) {
	// The clients would take the one for a passing lock, and the other for a limit on their rate.
	if e.Status == http.StatusConflict || e.Code == served.CodeBudgetSpent {
		w.Header().Set(retryHeader, "false")
	}
	sendEither(w, r, e.Status, openai.FailureOf(e), anthropic.FailureOf(e))
}

// sendEither sends the body that the request's client understands.
func sendEither(w http.ResponseWriter, r *http.Request, status int, forOpenAI, forAnthropic any) {
	if speaksAnthropic(r) {
		sendJSON(w, status, forAnthropic)
	} else {
		sendJSON(w, status, forOpenAI)
	}
}

func sendJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = writeJSON(w, body) // it fails only if the client has gone
}
