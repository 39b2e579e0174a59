package loop_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A rig is a Loop with a scripted model and a journal in memory.
type rig struct {
	loop.Loop
	t       *testing.T
	model   *script
	journal *journal
}

// bubble runs a test on a fake clock, so waits are exact and take no time.
func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// newRig binds the tools together, and starts a conversation that the model
// answers with the replies and from then on with "done".
func newRig(t *testing.T, tools []*tool.Tool, replies ...llm.Reply) *rig {
	r := &rig{t: t, model: &script{t: t, replies: replies}, journal: &journal{blobs: map[string][]byte{}}}
	r.Loop = loop.Loop{
		Model:     r.model,
		Bindings:  []loop.Binding{{Tools: tools}},
		Journal:   r.journal,
		Limits:    loop.Limits{MaxCallsPerRound: 64, MaxResultBytes: 1024},
		AdmitTurn: func(ctx context.Context) (func(), error) { return func() {}, ctx.Err() },
		AdmitCall: func(ctx context.Context, _ *tool.Tool) (func(), error) { return func() {}, ctx.Err() },
	}
	r.say("hello")
	return r
}

func (r *rig) say(text string) {
	r.journal.entries = append(r.journal.entries, entry{Input: []llm.Message{{Role: llm.RoleUser, Parts: llm.Text(text)}}})
}

// resume runs the loop on what the journal holds, as a new process would.
func (r *rig) resume(ctx context.Context) (loop.StopReason, error) {
	return r.Run(ctx, r.journal.replay())
}

const waiting loop.StopReason = ""

func (r *rig) runUntil(want loop.StopReason) {
	r.t.Helper()
	if got, err := r.resume(r.t.Context()); got != want || err != nil {
		r.t.Fatalf("Run gave %q, %v; want %q", got, err, want)
	}
}

// calls returns every call as the journal has it.
func (r *rig) calls() []loop.Call {
	var calls []loop.Call
	for turn := range r.journal.replay().Turns {
		calls = append(calls, turn.Calls...)
	}
	return calls
}

func (r *rig) wantStatuses(want ...loop.Status) {
	r.t.Helper()
	wantEqual(r.t, "statuses", each(r.calls(), func(c loop.Call) loop.Status { return c.Status }), want...)
}

// decide commits what a person does to the i-th call.
func (r *rig) decide(i int, action func(*loop.Call) error) {
	r.t.Helper()
	call := r.calls()[i]
	if err := errors.Join(action(&call), r.journal.RecordCall(r.t.Context(), call)); err != nil {
		r.t.Fatal(err)
	}
}

func approve(call *loop.Call) error { return call.Approve(nil, nil) }

// results returns the tool messages of the model's latest request.
func (r *rig) results() []llm.Message {
	messages := slices.Clone(r.model.requests[len(r.model.requests)-1].Messages)
	return slices.DeleteFunc(messages, func(m llm.Message) bool { return m.Role != llm.RoleTool })
}

// offers describes each request by its tool choice and tools, as in "auto: a b".
func (r *rig) offers() []string {
	return each(r.model.requests, func(req llm.Request) string {
		choice := strings.TrimSpace(string(req.ToolChoice.Mode) + " " + req.ToolChoice.Name)
		if choice == "" {
			choice = "auto"
		}
		return choice + ": " + strings.Join(each(req.Tools, func(t llm.Tool) string { return t.Name }), " ")
	})
}

// A script is a model whose reply depends only on how many turns it is shown, so
// it repeats itself after a crash. It fails the test on a history that a real
// API would refuse.
type script struct {
	t        *testing.T
	replies  []llm.Reply
	faults   []error // of its first attempts
	requests []llm.Request
}

func (*script) Validate(llm.Request) error { return nil }

func (s *script) Generate(_ context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	s.requests = append(s.requests, req)
	if n := len(s.requests); n <= len(s.faults) {
		onDelta(llm.Delta{Text: "a false start"})
		return llm.Reply{}, s.faults[n-1]
	}
	reply := says("done")
	if turns := countPairedTurns(s.t, req.Messages); turns < len(s.replies) {
		reply = s.replies[turns]
		reply.Message.ToolCalls = slices.Clone(reply.Message.ToolCalls)
	}
	onDelta(llm.Delta{Text: reply.Message.Text()})
	return reply, nil
}

// countPairedTurns checks that each turn is followed by one result for each of
// its calls, in their order.
func countPairedTurns(t *testing.T, messages []llm.Message) (turns int) {
	var open []llm.ToolCall
	for i, message := range messages {
		switch isResult := message.Role == llm.RoleTool; {
		case isResult && len(open) > 0 && open[0].ID == message.ToolCallID:
			open = open[1:]
		case isResult || len(open) > 0:
			t.Errorf("message %d is %+v, while the open calls are %+v", i, message, open)
		case message.Role == llm.RoleAssistant:
			open = message.ToolCalls
			turns++
		}
	}
	if len(open) > 0 {
		t.Errorf("calls without a result: %+v", open)
	}
	return turns
}

func says(text string) llm.Reply {
	return llm.Reply{Message: llm.Message{Role: llm.RoleAssistant, Parts: llm.Text(text)}}
}

// asks makes a turn of calls, each written as a name and then any arguments.
func asks(calls ...string) llm.Reply {
	reply := says("")
	for _, call := range calls {
		name, arguments, ok := strings.Cut(call, " ")
		if !ok {
			arguments = "{}"
		}
		reply.Message.ToolCalls = append(reply.Message.ToolCalls, llm.ToolCall{Name: name, Arguments: arguments})
	}
	return reply
}

func times(n int, reply llm.Reply) []llm.Reply { return slices.Repeat([]llm.Reply{reply}, n) }

var errKilled = errors.New("the process was killed")

type entry struct {
	Input []llm.Message `json:",omitzero"`
	Turn  *loop.Turn    `json:",omitzero"`
	Calls []loop.Call   `json:",omitzero"`
}

// A journal keeps of each entry only what survives its JSON form.
type journal struct {
	mu       sync.Mutex
	entries  []entry
	killAt   int // if not 0, it takes no more entries once it has this many
	blobs    map[string][]byte
	streamed string
	progress []string
}

func (j *journal) RecordTurn(ctx context.Context, turn loop.Turn) error {
	return j.record(ctx, entry{Turn: &turn, Calls: turn.Calls})
}

func (j *journal) RecordCall(ctx context.Context, call loop.Call) error {
	return j.record(ctx, entry{Calls: []loop.Call{call}})
}

func (j *journal) RecordNewCalls(ctx context.Context, calls []loop.Call) error {
	return j.record(ctx, entry{Calls: calls})
}

func (j *journal) record(ctx context.Context, e entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.entries) == j.killAt {
		return errKilled
	}
	var stored entry
	text, err := json.Marshal(e)
	if err := errors.Join(ctx.Err(), err, json.Unmarshal(text, &stored)); err != nil {
		return err
	}
	j.entries = append(j.entries, stored)
	for _, call := range e.Calls {
		for blob := range call.Blobs {
			if blob.Data != nil {
				j.blobs[blob.ID] = blob.Data
			}
		}
	}
	return nil
}

func (j *journal) ReadBlob(_ context.Context, blob tool.Blob) ([]byte, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	data, ok := j.blobs[blob.ID]
	if !ok {
		return nil, loop.ErrNoBlob
	}
	return data, nil
}

func (j *journal) StartAttempt() func(llm.Delta) {
	j.streamed = ""
	return func(delta llm.Delta) { j.streamed += delta.Text }
}

func (j *journal) Progress(callID string, progress tool.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress = append(j.progress, callID+" "+progress.Message)
}

func (j *journal) replay() *loop.Conversation {
	j.mu.Lock()
	defer j.mu.Unlock()
	c := &loop.Conversation{}
	for _, e := range j.entries {
		switch {
		case e.Input != nil:
			c.AddInput(e.Input...)
		case e.Turn != nil:
			turn := *e.Turn
			turn.Calls = slices.Clone(e.Calls)
			c.AddTurn(turn)
		default:
			for _, call := range e.Calls {
				c.LastTurn().SetCall(call)
			}
		}
	}
	return c
}

// A backend records its attempts. Unless it has an answer, it echoes the arguments.
type backend struct {
	answer answer

	mu       sync.Mutex
	attempts []attempt
}

// An answer is given the number of attempts that came before.
type answer func(ctx context.Context, call tool.Call, before int) (tool.Result, error)

type attempt struct {
	tool.Call
	at time.Time
}

func (b *backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	b.mu.Lock()
	before := len(b.attempts)
	b.attempts = append(b.attempts, attempt{call, time.Now()})
	b.mu.Unlock()
	if b.answer == nil {
		return tool.Result{Text: string(call.Arguments)}, nil
	}
	return b.answer(ctx, call, before)
}

func attempts(t *tool.Tool) []attempt { return t.Backend.(*backend).attempts }

// failing answers with the failures, and then with "ok".
func failing(failures ...*tool.Failure) answer {
	return func(_ context.Context, _ tool.Call, before int) (tool.Result, error) {
		if before < len(failures) {
			return tool.Result{}, failures[before]
		}
		return tool.Result{Text: "ok"}, nil
	}
}

func hanging(ctx context.Context, _ tool.Call, _ int) (tool.Result, error) {
	<-ctx.Done()
	return tool.Result{}, &tool.Failure{Kind: tool.Unanswered, Message: context.Cause(ctx).Error()}
}

var (
	read       = tool.Policy{ReadOnly: true}
	write      = tool.Policy{}
	idempotent = tool.Policy{Idempotent: true}
	retried    = tool.Policy{Retry: new(tool.DefaultRetry())}
	guarded    = tool.Policy{Approval: true}
)

const parameters = `{"type":"object","properties":{"n":{"type":"integer"},"tags":{"items":{"type":"string"}}}}`

var schema = sync.OnceValue(func() *tool.Schema {
	compiled, err := tool.NewCompiler(200).Compile(jsontext.Value(parameters))
	if err != nil {
		panic(err)
	}
	return compiled
})

func newTool(name string, policy tool.Policy, answer answer) *tool.Tool {
	policy.TimeoutMS = 30_000
	return &tool.Tool{Name: name, Description: "About " + name, Schema: schema(), Policy: policy, Backend: &backend{answer: answer}}
}

// askTool makes the tool "ask", whose response a person supplies.
func askTool() *tool.Tool { return &tool.Tool{Name: "ask", Schema: schema()} }

func tools(list ...*tool.Tool) []*tool.Tool { return list }

func each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

func wantEqual[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		quote := func(v T) string { return fmt.Sprint(v) }
		t.Errorf("%s:\n got %q\nwant %q", what, each(got, quote), each(want, quote))
	}
}
