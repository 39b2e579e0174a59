package openai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// maxRestored bounds the reading that one request causes. Messages before the last
// so many go to the model as the caller has them.
const maxRestored = 1000

// callID is the caller's id for the n-th call that a run hands over. It names the
// run, and is within the 40 characters that OpenAI's own API would take.
func callID(runID string, n int) string {
	return "call_" + strings.TrimPrefix(runID, "run_") + "_" + strconv.Itoa(n)
}

var callIDPattern = regexp.MustCompile(`^call_([0-9a-f]{32})_\d+$`)

// runOf returns the id of the run that handed a call over, or nothing.
func runOf(callID string) string {
	if match := callIDPattern.FindStringSubmatch(callID); match != nil {
		return "run_" + match[1]
	}
	return ""
}

// answers returns the run whose calls the request's last messages answer, if they
// do, and the place of the message that has the calls.
func (r Request) answers() (i int, runID string) {
	for i = len(r.Messages) - 1; i >= 0 && r.Messages[i].Role == llm.RoleTool; {
		i--
	}
	if i < 0 || len(r.Messages[i].ToolCalls) == 0 {
		return i, ""
	}
	return i, runOf(r.Messages[i].ToolCalls[0].ID)
}

// A history puts back into a caller's conversation what the caller was not shown: the
// rounds on the server, and what providers need back with their turns.
//
// A message with calls names its run in their ids. An answer has no id, so its run
// is known by a digest of all that came before it.
type history struct {
	runs     *served.Service
	scope    auth.Scope
	sofar    hash.Hash
	restored map[string]bool // by run, as a repeated message repeats no round
}

func newHistory(runs *served.Service, scope auth.Scope, doc prompt.Document, variables prompt.Variables, user string) (*history, error) {
	used := prompt.Variables{} // and not metadata that differs with each request
	for _, path := range doc.Variables() {
		root := prompt.Path(path)[0]
		used[path], used[root] = variables[path], variables[root]
	}
	h := &history{runs: runs, scope: scope, sofar: sha256.New(), restored: map[string]bool{}}
	return h, h.add([]any{scope.CallerID, user, doc.Name, used})
}

func (h *history) add(v any) error {
	return json.MarshalWrite(h.sofar, v, json.Deterministic(true), jsontext.ReorderRawObjects(true))
}

func (h *history) digest() string { return hex.EncodeToString(h.sofar.Sum(nil)) }

// restore returns an input whose last n messages are the caller's as the model should get it.
func (h *history) restore(ctx context.Context, input []llm.Message, n int) ([]llm.Message, error) {
	own, callers := input[:len(input)-n], input[len(input)-n:]
	whole := slices.Clone(own)
	for i, m := range callers {
		messages, err := []llm.Message{m}, error(nil)
		if m.Role == llm.RoleAssistant && n-i <= maxRestored {
			messages, err = h.behind(ctx, m)
		}
		if err := cmp.Or(err, h.add(m)); err != nil {
			return nil, err
		}
		whole = append(whole, messages...)
	}
	return whole, nil
}

// behind returns the messages that the caller's m stands for, which is m alone
// unless it is from a run that the caller may read.
func (h *history) behind(ctx context.Context, m llm.Message) (_ []llm.Message, err error) {
	var runID string
	if len(m.ToolCalls) > 0 {
		runID = runOf(m.ToolCalls[0].ID)
	} else {
		runID, err = h.runs.Runs.FindByOutput(ctx, h.scope, h.digest(), m.Text())
	}
	if err != nil || runID == "" || h.restored[runID] {
		return []llm.Message{m}, err
	}
	h.restored[runID] = true
	work, err := h.runs.Completed(ctx, h.scope, runID)
	switch {
	case fault.Is(err, fault.KindNotFound):
		return []llm.Message{m}, nil
	case err != nil:
		return nil, err
	default:
		return expand(m, runID, work.Turns), nil
	}
}

// expand returns a run's turns and the server's results, with the caller's edits to
// the last turn. The caller's results follow, under the ids that it was given.
func expand(m llm.Message, runID string, turns []loop.Turn) []llm.Message {
	last := &turns[len(turns)-1]
	var servers, handed []llm.ToolCall
	for i, call := range last.Message.ToolCalls {
		if last.Calls[i].Status == loop.HandedOver {
			call.ID = callID(runID, len(handed))
			last.Message.ToolCalls[i], handed = call, append(handed, call)
		} else {
			servers = append(servers, call)
		}
	}
	last.Calls = slices.DeleteFunc(last.Calls, func(call loop.Call) bool { return call.Status == loop.HandedOver })
	if !slices.EqualFunc(handed, m.ToolCalls, sameCall) || !shows(m.Text(), turns) {
		// The provider's signature does not hold for a turn that has been edited.
		last.Message = llm.Message{Role: m.Role, Parts: m.Parts, ToolCalls: append(servers, m.ToolCalls...)}
	}
	return (&loop.Conversation{Exchanges: []loop.Exchange{{Turns: turns}}}).Messages()
}

func sameCall(a, b llm.ToolCall) bool {
	return a.ID == b.ID && a.Name == b.Name && rawjson.Canonical(a.Arguments) == rawjson.Canonical(b.Arguments)
}

// shows reports whether a text is what the caller got of some turns, streamed or
// not. Clients trim it, and some keep none of what comes with calls.
func shows(text string, turns []loop.Turn) bool {
	var texts []string
	for _, turn := range turns {
		if text := turn.Message.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	whole, streamed := turns[len(turns)-1].Message.Text(), strings.Join(texts, turnSeparator)
	return slices.Contains([]string{"", strings.TrimSpace(whole), strings.TrimSpace(streamed)}, strings.TrimSpace(text))
}
