package api

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/api/anthropic"
	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/openai/responses"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// This file has the routes by which a prompt is called as a model. servedreply.go sends their replies.

const (
	// servedPrefix starts the paths of OpenAI's and Anthropic's APIs, which are at the root.
	servedPrefix = "/v1/"
	// retryHeader tells their clients whether to retry, which they otherwise decide by the status.
	retryHeader = "X-Should-Retry"
	// apiKeyHeader is where Anthropic's clients put a token.
	apiKeyHeader = "X-Api-Key" //nolint:gosec,nolintlint // a header's name
)

func isServed(path string) bool { return strings.HasPrefix(path, servedPrefix) }

// speaksAnthropic reports whether a served request is to be answered in Anthropic's shapes. On
// a path that is not one protocol's own, such as that of the models, a header tells.
func speaksAnthropic(r *http.Request) bool {
	isUnder := func(p *served.Protocol) bool { return strings.HasPrefix(r.URL.Path, p.Path) }
	if isUnder(openai.Protocol) || isUnder(responses.Protocol) {
		return false
	}
	return isUnder(anthropic.Protocol) || r.Header.Get("Anthropic-Version") != ""
}

// servedProject returns the project that a request's headers name, or nothing.
func servedProject(r *http.Request) string {
	header := cmp.Or(r.Header.Get("OpenAI-Project"), r.Header.Get("Anthropic-Workspace-Id"))
	decoded, _ := url.PathUnescape(header) // as clients send only ASCII in one
	return cmp.Or(decoded, header)
}

// validateServedQuery refuses a served request's flag or number that huma would refuse, which
// it could do only with a problem, and not in the shape that the client reads.
func validateServedQuery(r *http.Request, taken queryParameters) error {
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if !query.Has(name) {
			continue
		}
		switch schema := taken[name].Schema; schema.Type {
		case huma.TypeBoolean:
			if _, err := strconv.ParseBool(query.Get(name)); err != nil {
				return fault.Invalid(name, "must be true or false")
			}
		case huma.TypeInteger:
			least := int(*cmp.Or(schema.Minimum, new(0.0)))
			if n, err := strconv.Atoi(query.Get(name)); err != nil || n < least {
				return fault.Invalid(name, "must be a whole number from %d up", least)
			}
		}
	}
	return nil
}

// ServedProject documents a parameter that servedProject reads.
type ServedProject struct {
	Project string `header:"OpenAI-Project" doc:"In place of ?project=. With neither, it is the caller's only project, or else default."`
}

// AnthropicParams documents what Anthropic's clients send beside a request.
type AnthropicParams struct {
	Workspace string `header:"Anthropic-Workspace-Id" doc:"In place of ?project=. With neither, it is the caller's only project, or else default."`
	Beta      bool   `query:"beta"                    doc:"It is ignored, as is the header Anthropic-Beta."`
}

// RepeatParams say whether a served request has been sent before.
type RepeatParams struct {
	IdempotencyKey string `header:"Idempotency-Key" doc:"Requests with the same key get the reply of one run."`
	RetryCount     string `header:"X-Stainless-Retry-Count" doc:"Unless it is 0, a request without a key joins the run of an equal one. OpenAI's and Anthropic's clients send it."`
}

type (
	openAIParams struct {
		ServedProject
		RepeatParams
	}
	messageParams struct {
		AnthropicParams
		RepeatParams
	}
	completionByID struct {
		ServedProject
		ByID
	}
	responseByID struct {
		ServedProject
		ByID
		Stream bool `query:"stream" doc:"Stream it again, from its start."`
	}
	messageByID struct {
		AnthropicParams
		ByID
	}
	modelsParams struct {
		ServedProject
		AnthropicParams
		served.ModelPage
	}
	modelParams struct {
		ServedProject
		AnthropicParams
		Model string `path:"model" doc:"name, name@3 or name@label"`
	}
)

func (s *server) addServedRoutes() {
	g := group{s, "Prompts as models", inProject}
	s.addCompletionRoutes(g)
	s.addResponseRoutes(g)
	s.addMessageRoutes(g)
	s.addModelRoutes(g)
}

func (s *server) addCompletionRoutes(g group) {
	create := route{"POST /v1/chat/completions", runners, "createChatCompletion", "Call a saved prompt as a model", http.StatusOK}
	op := handleServed[openai.Completion, openai.Failure](g, create, func(req *request, p openAIParams) error {
		var body openai.Request
		if _, err := s.readBody(req, &body); err != nil {
			return err
		}
		return s.serve(req, body, p.RepeatParams, &openai.Encoder{Options: body.StreamOptions}, body.Stream)
	})
	op.RequestBody = g.describeBody(create, reflect.TypeFor[openai.Request]())
	done := &huma.Schema{Type: huma.TypeString, Enum: []any{"[DONE]"}}
	describeStream(op, jsonText(schemaOf[openai.Chunk](g)), jsonText(schemaOf[openai.Failure](g)), done)

	get := route{"GET /v1/chat/completions/{id}", viewersOrRunners, "getChatCompletion", "Get the reply of a served run", http.StatusOK}
	handleServed[openai.Completion, openai.Failure](g, get, func(req *request, p completionByID) error {
		s.sendReply(req, s.served.Retrieve(req.scope, openai.Protocol, p.ID), &openai.Encoder{}, false)
		return nil
	})
}

func (s *server) addResponseRoutes(g group) {
	create := route{"POST /v1/responses", runners, "createResponse", "Call a saved prompt through OpenAI's Responses API", http.StatusOK}
	op := handleServed[responses.Response, openai.Failure](g, create, func(req *request, p openAIParams) error {
		var body responses.Request
		if _, err := s.readBody(req, &body); err != nil {
			return err
		}
		return s.serve(req, body, p.RepeatParams, &responses.Encoder{Options: body.Options}, body.Stream)
	})
	op.RequestBody = g.describeBody(create, reflect.TypeFor[responses.Request]())
	describeStream(op, jsonText(schemaOf[responses.Event](g)))

	get := route{"GET /v1/responses/{id}", viewersOrRunners, "getResponse", "Get the response of a served run", http.StatusOK}
	op = handleServed[responses.Response, openai.Failure](g, get, func(req *request, p responseByID) error {
		var encoder responses.Encoder
		if err := s.served.ReadEcho(req.r.Context(), req.scope, p.ID, &encoder.Options); err != nil {
			return err
		}
		s.sendReply(req, s.served.Retrieve(req.scope, responses.Protocol, p.ID), storedResponse{&encoder}, p.Stream)
		return nil
	})
	describeStream(op, jsonText(schemaOf[responses.Event](g)))
}

func (s *server) addMessageRoutes(g group) {
	create := route{"POST /v1/messages", runners, "createMessage", "Call a saved prompt through Anthropic's Messages API", http.StatusOK}
	op := handleServed[anthropic.Reply, anthropic.Failure](g, create, func(req *request, p messageParams) error {
		var body anthropic.Request
		if _, err := s.readBody(req, &body); err != nil {
			return err
		}
		return s.serve(req, body, p.RepeatParams, &anthropic.Encoder{}, body.Stream)
	})
	op.RequestBody = g.describeBody(create, reflect.TypeFor[anthropic.Request]())
	describeStream(op, jsonText(schemaOf[anthropic.Event](g)), jsonText(schemaOf[anthropic.Failure](g)))

	get := route{"GET /v1/messages/{id}", viewersOrRunners, "getMessage", "Get the message of a served run", http.StatusOK}
	handleServed[anthropic.Reply, anthropic.Failure](g, get, func(req *request, p messageByID) error {
		s.sendReply(req, s.served.Retrieve(req.scope, anthropic.Protocol, p.ID), &anthropic.Encoder{}, false)
		return nil
	})

	count := route{"POST /v1/messages/count_tokens", runners, "countMessageTokens", "Estimate the tokens of a request", http.StatusOK}
	op = handleServed[anthropic.TokenCount, anthropic.Failure](g, count, func(req *request, _ AnthropicParams) error {
		var body anthropic.Request
		if _, err := s.readBody(req, &body); err != nil {
			return err
		}
		call, err := body.Translate()
		if err != nil {
			return err
		}
		tokens, err := s.served.EstimateTokens(req.r.Context(), req.caller, req.scope, call)
		if err != nil {
			return err
		}
		sendJSON(req.w, http.StatusOK, anthropic.TokenCount{Input: tokens})
		return nil
	})
	op.RequestBody = g.describeBody(count, reflect.TypeFor[anthropic.Request]())
}

func (s *server) addModelRoutes(g group) {
	const otherShape = "With the header Anthropic-Version, the reply and its errors have Anthropic's shapes instead."
	list := route{"GET /v1/models", viewersOrRunners, "listServedModels", "List saved prompts and their labels as models", http.StatusOK}
	handleServed[openai.ModelList, openai.Failure](g, list, func(req *request, p modelsParams) error {
		names, hasMore, err := s.served.Models(req.r.Context(), req.scope, p.ModelPage)
		if err != nil {
			return err
		}
		sendEither(req.w, req.r, http.StatusOK, openai.ModelListOf(names), anthropic.ModelListOf(names, hasMore))
		return nil
	}).Description = otherShape

	get := route{"GET /v1/models/{model}", viewersOrRunners, "getServedModel", "Get a saved prompt as a model", http.StatusOK}
	handleServed[openai.Model, openai.Failure](g, get, func(req *request, p modelParams) error {
		name, err := s.served.Model(req.r.Context(), req.scope, p.Model)
		if err != nil {
			return err
		}
		sendEither(req.w, req.r, http.StatusOK, openai.ModelOf(name), anthropic.ModelOf(name))
		return nil
	}).Description = otherShape
}

// handleServed adds a route whose handler writes an R itself, and whose errors have the shape F.
func handleServed[R, F, P any](g group, r route, handler func(*request, P) error) *huma.Operation {
	op := register(g, r, func(ctx context.Context, _ auth.Scope, params P) (*huma.StreamResponse, error) {
		req := requestOf(ctx)
		if err := handler(req, params); err != nil {
			g.writeError(req.w, req.r, err)
		}
		return &huma.StreamResponse{Body: func(huma.Context) {}}, nil
	})
	op.Responses["200"].Content = jsonContent(schemaOf[R](g))
	op.Responses["default"].Content = jsonContent(schemaOf[F](g))
	op.Security = append(op.Security, map[string][]string{apiKeyScheme: {}})
	return op
}

// describeStream documents that a route can also answer with events, each with one of these for its data.
func describeStream(op *huma.Operation, data ...*huma.Schema) {
	var events huma.Schema
	for _, schema := range data {
		events.AnyOf = append(events.AnyOf, eventSchema(schema))
	}
	op.Responses["200"].Content["text/event-stream"] = &huma.MediaType{Schema: &events}
}

func schemaOf[T any](g group) *huma.Schema {
	return g.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}
