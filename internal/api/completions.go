package api

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

const (
	// servedPrefix starts the paths of OpenAI's API, which is at the root.
	servedPrefix = "/v1/"
	// projectHeader is what OpenAI's clients make of their option project.
	projectHeader = "OpenAI-Project"
	// retryHeader tells those clients whether to retry, which they otherwise decide by the status.
	retryHeader = "X-Should-Retry"
)

func isServed(path string) bool { return strings.HasPrefix(path, servedPrefix) }

// ServedProject documents a parameter that projectRef reads.
type ServedProject struct {
	Project string `header:"OpenAI-Project" doc:"In place of ?project=. With neither, it is the caller's only project, or else default."`
}

type (
	completionParams struct {
		ServedProject
		IdempotencyKey string `header:"Idempotency-Key" doc:"Requests with the same key get the reply of one run."`
		RetryCount     string `header:"X-Stainless-Retry-Count" doc:"Unless it is 0, a request without a key joins the run of an equal one. OpenAI's clients send it."`
	}
	completionByID struct {
		ServedProject
		ByID
	}
	modelParams struct {
		ServedProject
		Model string `path:"model" doc:"name, name@3 or name@label"`
	}
)

func (s *server) addServedRoutes() {
	g := group{s, "Prompts as models", inProject}
	models := openai.Service{Prompts: s.Prompts, Served: s.served}
	create := route{"POST /v1/chat/completions", runners, "createChatCompletion", "Call a saved prompt as a model", http.StatusOK}
	op := handleServed[openai.Completion](g, create,
		func(ctx context.Context, req *request, p completionParams) error {
			var body openai.Request
			if _, err := s.readBody(req, &body); err != nil {
				return err
			}
			isRetry := p.RetryCount != "" && p.RetryCount != "0"
			reply, err := models.Start(ctx, req.scope, body, openai.Repeat{Key: p.IdempotencyKey, IsRetry: isRetry})
			if err != nil {
				return err
			}
			s.sendReply(req, reply, body)
			return nil
		})
	op.RequestBody = bodyOf[openai.Request](g, create)
	op.Responses["200"].Content["text/event-stream"] = &huma.MediaType{Schema: &huma.Schema{AnyOf: []*huma.Schema{
		eventSchema(jsonText(schemaOf[openai.Chunk](g))),
		eventSchema(jsonText(schemaOf[openai.Failure](g))),
		eventSchema(&huma.Schema{Type: huma.TypeString, Enum: []any{"[DONE]"}}),
	}}}

	handleServed[openai.Completion](g, route{"GET /v1/chat/completions/{id}", viewersOrRunners, "getChatCompletion", "Get the reply of a served run", http.StatusOK},
		func(_ context.Context, req *request, p completionByID) error {
			s.sendReply(req, models.Retrieve(req.scope, p.ID), openai.Request{})
			return nil
		})
	handleServed[openai.ModelList](g, route{"GET /v1/models", viewersOrRunners, "listServedModels", "List saved prompts and their labels as models", http.StatusOK},
		func(ctx context.Context, req *request, _ ServedProject) error {
			list, err := models.Models(ctx, req.scope)
			if err != nil {
				return err
			}
			sendJSON(req.w, http.StatusOK, list)
			return nil
		})
	handleServed[openai.Model](g, route{"GET /v1/models/{model}", viewersOrRunners, "getServedModel", "Get a saved prompt as a model", http.StatusOK},
		func(ctx context.Context, req *request, p modelParams) error {
			model, err := models.Model(ctx, req.scope, p.Model)
			if err != nil {
				return err
			}
			sendJSON(req.w, http.StatusOK, model)
			return nil
		})
}

// handleServed adds a route whose handler writes an R itself, and whose errors are in OpenAI's shape.
func handleServed[R, P any](g group, r route, handler func(context.Context, *request, P) error) *huma.Operation {
	op := register(g, r, func(ctx context.Context, _ auth.Scope, params P) (*huma.StreamResponse, error) {
		req := requestOf(ctx)
		if err := handler(ctx, req, params); err != nil {
			g.writeError(req.w, req.r, err)
		}
		return &huma.StreamResponse{Body: func(huma.Context) {}}, nil
	})
	op.Responses["200"].Content = jsonContent(schemaOf[R](g))
	op.Responses["default"].Content = jsonContent(schemaOf[openai.Failure](g))
	return op
}

func schemaOf[T any](g group) *huma.Schema {
	return g.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// sendReply answers with a run's reply, or with why there is none, and closes the reply.
func (s *server) sendReply(req *request, reply *openai.Reply, body openai.Request) {
	ctx := req.r.Context()
	stream := &eventStream{w: req.w}
	req.w.Header().Set("X-Request-Id", reply.RunID)
	var err error
	if body.Stream {
		err = streamReply(ctx, stream, reply, body.StreamOptions)
	} else {
		err = collectReply(ctx, req.w, reply)
	}
	if err != nil && ctx.Err() == nil {
		reply.BeforeEnd()
		s.sendFailure(req, stream, reply, err)
	}
	delivery := openai.Delivery{Streamed: stream.begun, Flushed: http.NewResponseController(req.w).Flush() == nil}
	if err := reply.Close(ctx, delivery); err != nil {
		s.Log.Error("the end of a served request could not be recorded", "run", reply.RunID, "error", err)
	}
}

func collectReply(ctx context.Context, w http.ResponseWriter, reply *openai.Reply) error {
	completion, err := reply.Collect(ctx)
	if err != nil {
		return err
	}
	reply.BeforeEnd()
	sendJSON(w, http.StatusOK, completion)
	return nil
}

func streamReply(ctx context.Context, stream *eventStream, reply *openai.Reply, options openai.StreamOptions) error {
	return reply.Stream(ctx, options, func(chunks []openai.Chunk, last bool) error {
		if !stream.begun { // the run may yet write, and by then no header can say so
			stream.w.Header().Set(retryHeader, "false")
		}
		var text bytes.Buffer
		for _, chunk := range chunks {
			if err := writeData(&text, chunk); err != nil {
				return err
			}
		}
		if last {
			reply.BeforeEnd()
			text.WriteString("data: [DONE]\n\n")
		}
		return stream.write(&text)
	})
}

// sendFailure sends an error as the reply, or as the last event of a stream that has begun.
func (s *server) sendFailure(req *request, stream *eventStream, reply *openai.Reply, err error) {
	failure, ok := errors.AsType[*openai.Error](err)
	if !ok {
		failure = servedError(s.refusal(req.w, req.r, err))
	}
	failure.RunID = reply.RunID
	if !stream.begun {
		if !reply.MayRetry() {
			req.w.Header().Set(retryHeader, "false")
		}
		sendServedError(req.w, failure)
		return
	}
	var text bytes.Buffer
	if writeData(&text, openai.Failure{Error: failure}) == nil {
		_ = stream.write(&text) // it fails only if the client has gone
	}
}

// servedError returns a problem in OpenAI's shape.
func servedError(problem *huma.ErrorModel) *openai.Error {
	var param string
	if len(problem.Errors) > 0 {
		param = problem.Errors[0].Location
	}
	return openai.Problem(problem.Status, problem.Detail, param)
}

func sendServedError(w http.ResponseWriter, e *openai.Error) {
	if e.Status == http.StatusConflict { // which OpenAI's clients take for a passing lock
		w.Header().Set(retryHeader, "false")
	}
	sendJSON(w, e.Status, openai.Failure{Error: e})
}

func sendJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = writeJSON(w, body) // it fails only if the client has gone
}
