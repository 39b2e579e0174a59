package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// A protocol says how the tests of what all protocols share speak one of them.
type protocol struct {
	route     string
	listName  string // of the member that has the conversation
	askTool   string
	userField string // a format
	textPath  string // of a reply

	turn   func(reply Reply) string // as it is sent back
	result func(reply Reply) string // Yes, for its first call
}

func eachProtocol(t *testing.T, test func(t *testing.T, p protocol)) {
	t.Helper()
	for _, p := range []protocol{
		{
			route: completions, listName: "messages", askTool: askTool, userField: `"user": %q`, textPath: "choices.0.message.content",
			turn:   messageOf,
			result: func(reply Reply) string { return resultFor(reply, "Yes") },
		},
		{
			route: responsesRoute, listName: "input", askTool: askFunction, userField: `"user": %q`, textPath: "output.0.content.0.text",
			turn:   func(reply Reply) string { return reply.Field("output.0") },
			result: func(reply Reply) string { return outputFor(reply, `"Yes"`) },
		},
		{
			route: messagesRoute, listName: "messages", askTool: askCustom, userField: `"metadata": {"user_id": %q}`, textPath: "content.0.text",
			turn:   turnOf,
			result: func(reply Reply) string { return blocks("user", toolResultFor(reply, `"content": "Yes"`)) },
		},
	} {
		t.Run(strings.TrimPrefix(p.route, "POST //v1/"), func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

func (p protocol) body(model string, conversation []string, members ...string) string {
	return object(append(members, fmt.Sprintf(`"model": %q, %q: %s`, model, p.listName, list(conversation...)))...)
}

func (p protocol) greeting(members ...string) string {
	return p.body("agent", []string{hello}, members...)
}

func (p protocol) user(name string) string { return fmt.Sprintf(p.userField, name) }

const thanks = `{"role": "user", "content": "Thanks"}`

func TestARetryOfAnyProtocolSendsNoWriteTwice(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		a := startHeldAgent(t)
		id := a.hangUpInWriteAt(p.route, p.greeting())
		joined := openStreamAt(a.Client, p.route, p.greeting(streaming))
		a.backend.Release()
		if joined.rest().runPath() != "/runs/"+id {
			t.Error("an equal request has not joined the run that lost its caller")
		}
		a.Send(p.route, p.greeting(), markedAsRetry).Has("id", id, p.textPath, "Booked.")
		a.wantWrites(1)

		keyed := a.Send(p.route, p.greeting(), "Idempotency-Key: k")
		a.Send(p.route, p.greeting(), "Idempotency-Key: k").Has("@this", keyed.Body)
		a.wantWrites(2)
	})
}

func TestARepeatMayDifferInHowItIsStreamed(t *testing.T) {
	t.Parallel()
	in, _ := bookingAgent(t, `book {}`)
	const options, key = `"stream_options": {"include_obfuscation": false}`, "Idempotency-Key: k"
	first := in.Send(responsesRoute, respond(`"Hello"`), key)
	again := in.Send(responsesRoute, respond(`"Hello"`, streaming, options), key)
	first.Has("id", again.Header.Get("X-Request-Id"))
}

func TestResultsGoToTheVersionThatMadeTheCallsWhateverIsBesideThem(t *testing.T) {
	t.Parallel()
	in, _ := bookingAgent(t, `ask {}`)
	first := in.Do(messagesRoute, greeting())
	saveAgent(in.Client)
	result, reminder := toolResultFor(first, `"content": "Yes"`), `{"type": "text", "text": "Mind the time."}`
	for _, ending := range [][]string{{blocks("user", result, reminder)}, {blocks("user", result), blocks("system", reminder)}} {
		request := chat(append([]string{hello, turnOf(first)}, ending...))
		reply := in.Do(messagesRoute, request).Has("model", "agent@1")
		in.Do(messagesRoute, request).Has("id", reply.Field("id"))
	}
	in.Do(messagesRoute, chat([]string{hello, turnOf(first), blocks("user", result), thanks})).Has("model", "agent@2")
}

func TestAWaitingCallIsAConflictInAnyProtocol(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in, backend := Start(t), StartBackend(t)
		in.Model(Calls(`book {}`), Says("Booked."))
		saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL, `"approval": true`)))
		reply := in.Send(p.route, p.greeting())
		id, path := reply.Field("error.run_id"), strings.TrimPrefix(p.route, "POST /")
		reply.Refused(http.StatusConflict, "GET "+path+"/"+id).Has("error.code", "run_waiting", "error.waiting_for.#.name", `["book"]`)
		wantRetry(t, reply, "false")
		in.Send("GET /"+path+"/"+id, "").Refused(http.StatusConflict, "needs_approval")
		in.Send("GET /"+path+"/gone", "").Refused(http.StatusNotFound, "no run").Has("error.run_id", Absent)
		in.Send(responsesRoute, respond(`"And?"`, fmt.Sprintf(`"previous_response_id": %q`, id))).Refused(http.StatusConflict, "no reply to go on from")

		in.Do("POST /runs/"+id+"/decisions", `{"decisions": [{"call_id": %q, "approve": true}]}`, reply.Field("error.waiting_for.0.call_id"))
		in.Get("/"+path+"/"+id).Has(p.textPath, "Booked.")
	})
}

func TestAnOwnerCallsABareModel(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in := Start(t)
		model := in.Provider("fake", llmtest.Anthropic, llmtest.Turns(
			llmtest.Turn{Reasoning: "Hmm.", Calls: Calls(`ask {}`).Calls}, Says("Done."), Says("Welcome.")))
		const bare = "fake/maker/m@2"
		owner, conversation := in.WithToken("mine", "owner"), []string{hello}
		first := owner.Do(p.route, p.body(bare, conversation, p.askTool, `"presence_penalty": 0`)).Has("model", bare)
		wantSent(t, model, "[model,tools.#.name]", `["maker/m@2",["ask"]]`)
		in.Get(first.Path()).Has("prompt", Empty, "prompt_version", "0", "model", bare, "served", "true")

		conversation = append(conversation, p.turn(first), p.result(first))
		second := owner.Do(p.route, p.body(bare, conversation, p.askTool)).Has(p.textPath, "Done.")
		owner.Do(p.route, p.body(bare, append(conversation, p.turn(second), thanks), p.askTool))
		wantScript(t, model, "user: Hello", "assistant: ask{}", "tool: Yes", "assistant: Done.", "user: Thanks")
		wantSent(t, model, "messages.1.content.0.type", `"thinking"`)
		in.Send("POST /suite-recordings", `{"name": "s", "runs": ["`+in.Get(second.Path()).Field("id")+`"]}`).
			Refused(http.StatusUnprocessableEntity, "with no prompt")

		in.WithToken("service", "runner").Send(p.route, p.body(bare, []string{hello})).Refused(http.StatusForbidden, "only an owner or an admin")
		in.Send(p.route, p.body("gone/m", []string{hello})).Refused(http.StatusNotFound, "gone").Has("error.code", "model_not_found")
		in.Send(p.route, p.body(bare, []string{hello}, `"presence_penalty": 1`)).Refused(http.StatusBadRequest, "no such setting").
			Has("error.param", "presence_penalty")
	})
}

func TestTheRequestsOfAConversationShareASession(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in, _ := bookingAgent(t, `ask {}`)
		sessionOf := func(conversation []string, members ...string) (Reply, string) {
			reply := in.Do(p.route, p.body("agent", conversation, members...))
			return reply, in.Get(reply.Path()).Field("session")
		}
		first, session := sessionOf([]string{hello})
		_, byCalls := sessionOf([]string{hello, p.turn(first), p.result(first)})
		answer, named := sessionOf([]string{thanks}, `"session": "ticket-7"`)
		_, byAnswer := sessionOf([]string{thanks, p.turn(answer), thanks})
		_, another := sessionOf([]string{hello})
		if byCalls != session || another == session || named != "ticket-7" || byAnswer != named {
			t.Errorf("the sessions are %q and %q, %q and %q, and %q", session, byCalls, named, byAnswer, another)
		}
		in.Get(in.Do(responsesRoute, respond(`"Thanks"`, after(answer))).Path()).Has("session", "ticket-7")
	})
}

const isDelegate = `"delegate": true, "return_url": "https://shop.example/connected"`

func TestATokensLimitsHoldInAnyProtocol(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in := Start(t)
		in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn { return Says(req.Messages[0].Text) })
		in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 0, "output": %d}}}`, 1_000_000/llmtest.OutputTokens)
		in.Do("POST /prompts", Asks("Tenant {{tenant}}", `"name": "agent"`))
		token := in.Limited("shop", "owner", `"variables": {"tenant": "a"}, "budget": {"usd": 1, "per": "month"}`)
		for _, member := range []string{"variables", "metadata"} {
			token.Send(p.route, p.greeting(`"`+member+`": {"tenant": "b"}`)).Refused(http.StatusForbidden, "the token sets").Has("error.param", member+".tenant")
		}
		others := in.Do(p.route, p.greeting(`"variables": {"tenant": "b"}`))
		token.Send(responsesRoute, respond(`"And?"`, after(others))).Refused(http.StatusForbidden, "the token sets").Has("error.param", "previous_response_id")

		paid := token.Send(p.route, p.greeting(), "Idempotency-Key: k").Has(p.textPath, "~Tenant a")
		in.Limited("other shop", "owner", `"variables": {"tenant": "b"}`).Send(p.route, p.greeting(), "Idempotency-Key: k").
			Refused(http.StatusBadRequest, "different request")
		refused := token.Send(p.route, p.greeting(streaming)).Refused(http.StatusTooManyRequests, "is spent").
			Has("error.type", "rate_limit_error", "error.code", "insufficient_quota")
		wantRetry(t, refused, "false")
		token.Send(p.route, p.greeting(), "Idempotency-Key: k").Has("@this", paid.Body)
	})
}

func TestACallThatNeedsItsUsersLoginHasALink(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Calls(`ping {}`) })
	in.Do("POST /endpoints", strings.Replace(endpointBody("pinger", backend.URL), "{", `{"auth": {"type": "bearer", "per_person": true}, `, 1))
	saveAgent(in.Client, Bind("pinger"))
	application := in.Limited("shop", "runner", isDelegate)
	eachProtocol(t, func(t *testing.T, p protocol) {
		c := application
		c.TB = t
		c.Send(p.route, p.greeting(p.user("ann"))).Refused(http.StatusConflict, "needs_login").Has("error.waiting_for.0.login_url", "~"+in.URL)
	})
}

func TestAUserKeepsConversationsApartWithoutADelegate(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in, model := bookingAgent(t, `book {}`, `ask {}`)
		ann, bob := p.user("ann"), p.user("bob")
		first := in.Do(p.route, p.greeting(ann))
		conversation := []string{hello, p.turn(first), p.result(first)}
		in.Send(p.route, p.body("agent", conversation, bob)).Refused(http.StatusNotFound, "no run")

		unnamed := in.Do(p.route, p.body("agent", conversation)) // it stays Ann's
		in.Send(responsesRoute, respond(`"And?"`, after(unnamed), `"user": "bob"`)).Refused(http.StatusNotFound, "no run")
		later := in.Do(p.route, p.body("agent", append(conversation, p.turn(unnamed), thanks), bob))
		wantScript(t, model, "system: Help.", "user: Hello", "assistant: ask{}", "tool: Yes", "assistant: OK", "user: Thanks")
		in.Get(later.Path()).Lacks(in.Get(first.Path()).Field("session"))
	})
}

func TestOneUsersConversationIsNeverAnothers(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, p protocol) {
		in, model := bookingAgent(t, `book {}`, `ask {}`)
		application, ann := in.Limited("shop", "runner", isDelegate), p.user("ann")
		first := application.Send(p.route, p.greeting(ann), "Idempotency-Key: k")
		in.Get(first.Path()).Has("on_behalf_of", "ann")
		conversation := []string{hello, p.turn(first), p.result(first)}
		second := application.Do(p.route, p.body("agent", conversation, ann))

		for _, other := range []string{p.user("bob"), p.user("")} {
			application.Send(p.route, p.body("agent", conversation, other)).Refused(http.StatusNotFound, "no run")
			application.Send(p.route, p.greeting(other), "Idempotency-Key: k").Refused(http.StatusBadRequest, "different request")
			later := application.Do(p.route, p.body("agent", append(conversation, p.turn(second), thanks), other))
			wantScript(t, model, "system: Help.", "user: Hello", "assistant: ask{}", "tool: Yes", "assistant: OK", "user: Thanks")
			in.Get(later.Path()).Lacks(in.Get(first.Path()).Field("session"))
		}
		for _, other := range []string{`"user": "bob"`, `"user": ""`} {
			application.Send(responsesRoute, respond(`"And?"`, after(second), other)).Refused(http.StatusNotFound, "no run")
		}
		application.Send(p.route, p.greeting(p.user("a\nb"))).Refused(http.StatusBadRequest, "control characters").Has("error.param", "~user")
		in.Get(in.WithToken("plain", "runner").Do(p.route, p.greeting(ann)).Path()).Has("on_behalf_of", Absent)
	})
}
