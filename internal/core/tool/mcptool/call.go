package mcptool

import (
	"context"
	"crypto/rand"
	stdjson "encoding/json"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// CallIDKey is the member of a request's _meta that holds the call's ID.
const CallIDKey = "toolroom/call-id"

// maxRounds bounds how often a server may answer one call with a question.
const maxRounds = 10

// Call makes one attempt at a call of t, which some Client for the same server
// has discovered. Its error is a *tool.Failure. It sends the call again only if
// the server cannot have run it, or has asked for it.
func (c *Client) Call(ctx context.Context, t tool.Discovered, call tool.Call) (tool.Result, error) {
	if err := c.enter(); err != nil {
		return tool.Result{}, failureOf(ctx, err)
	}
	defer c.requests.Done()

	a := attempt{Call: call, route: route{Name: t.Name}, writes: !t.ReadOnly}
	if len(t.Route) > 0 {
		if err := decode(t.Route, &a.route); err != nil {
			return tool.Result{}, &tool.Failure{Message: "the tool's saved route is damaged: refresh the endpoint's tools"}
		}
	}
	if a.writes {
		ctx = egress.Once(ctx)
	}
	for ; a.round < maxRounds; a.round++ {
		r, failure := c.sendRound(ctx, &a)
		if failure != nil {
			return tool.Result{}, failure
		}
		if r.Type != "input_required" {
			return r.render(a.notes, a.WantsNative)
		}
		if failure := a.prepareAnswers(r); failure != nil {
			return tool.Result{}, failure
		}
	}
	return tool.Result{}, &tool.Failure{Message: fmt.Sprintf("the server still asked for input after %d rounds, and nobody is there to give it", maxRounds)}
}

// An attempt is a call on its way. It takes a further round each time that a
// stateless server answers with questions.
type attempt struct {
	tool.Call
	route  route
	writes bool

	round   int
	answers mcp.InputResponseMap
	state   string   // the server's, to be handed back untouched
	notes   []string // for the model, on the questions that were declined
}

// sendRound sends the call once, with the answers to the last round's questions.
func (c *Client) sendRound(ctx context.Context, a *attempt) (reply, *tool.Failure) {
	var text jsontext.Value
	err := c.use(ctx, func(s *session) (err error) {
		text, err = s.call(ctx, a)
		return err
	})
	if err != nil {
		failure := failureOf(ctx, err)
		if a.round > 0 && failure.Kind == tool.NotTaken {
			failure.Kind = tool.Faulted // an earlier round was taken
		}
		answerTooLarge := is[tooLargeError](err) && !is[*openError](err)
		if answerTooLarge {
			failure.Kind = a.kindIfUnreadable(failure.Kind)
		}
		return reply{}, failure
	}
	r := reply{Content: boundedList{limit: maxBlocks}}
	if text.Kind() != '{' || decode(text, &r) != nil {
		return reply{}, &tool.Failure{Kind: a.kindIfUnreadable(tool.Refused), Message: "the server's answer is not a tool result: " + asText(text)}
	}
	return r, nil
}

// kindIfUnreadable returns the kind of failure for an answer that cannot be read: ofRead for
// a tool that only reads, and Unanswered for a write, which may have had its effect all the
// same.
func (a *attempt) kindIfUnreadable(ofRead tool.FailureKind) tool.FailureKind {
	if a.writes {
		return tool.Unanswered
	}
	return ofRead
}

// call sends one round of an attempt in this session, and returns the result as the server
// wrote it.
func (s *session) call(ctx context.Context, a *attempt) (jsontext.Value, error) {
	params := &mcp.CallToolParams{
		Meta:           mcp.Meta{CallIDKey: a.ID},
		Name:           a.route.Name,
		InputResponses: a.answers,
		RequestState:   a.state,
	}
	if len(a.Arguments) > 0 {
		params.Arguments = stdjson.RawMessage(a.Arguments)
	}
	r := &request{header: http.Header{}}
	if a.ID != "" {
		r.header.Set("Idempotency-Key", a.key())
	}
	if s.isStatelessHTTP() {
		a.route.setHeaders(r.header, a.Arguments)
	}
	if a.OnProgress != nil {
		token := rand.Text()
		params.SetProgressToken(token)
		defer s.watch(r, token, a.OnProgress)()
	}
	s.listener.open(ctx)
	return s.do(ctx, r, func(ctx context.Context) error {
		_, err := s.sdk.CallTool(ctx, params)
		return err
	})
}

// key returns the round's idempotency key. It differs between rounds, or a server that
// honours it would only repeat its first question.
func (a *attempt) key() string {
	if a.round == 0 {
		return a.ID
	}
	return fmt.Sprintf("%s.%d", a.ID, a.round)
}
