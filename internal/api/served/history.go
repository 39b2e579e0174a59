package served

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// maxRestored bounds the reading that one request causes. Only this many of its last
// messages get their rounds back, and earlier ones go to the model as the caller has them.
const maxRestored = 1000

// maxCopiedBytes bounds the writing that one request causes. Its run gets a copy of earlier
// runs' long results, from the newest back, until it has this much.
const maxCopiedBytes = 8 << 20

// A history puts back into a caller's conversation what the caller was not shown: the
// rounds on the server, and what providers need back with their turns.
//
// A message with calls names its run in their ids. Where an answer has no id, its
// run is known by a digest of all that came before it.
type history struct {
	served   *Service
	scope    auth.Scope
	user     userDigest // the request's, or if it names none, that of the runs that it goes on from
	hash     hash.Hash
	previous previousRun
	restored map[string]bool      // by run id, so that a repeated message repeats no round
	results  []loop.EarlierResult // of those runs, oldest first

	latest       completedRun  // the last of those runs
	beforeLatest []llm.Message // all that comes before its turns
}

// newHistory begins the digest with what keeps conversations apart: the caller, its user,
// the prompt, and the variables that the prompt reads.
func newHistory(service *Service, scope auth.Scope, doc prompt.Document, variables prompt.Variables, req Request) (*history, error) {
	used := prompt.Variables{} // and not the other metadata, which may differ with each request
	for _, path := range doc.Variables() {
		root := prompt.Path(path)[0]
		used[path] = variables[path]
		used[root] = variables[root]
	}
	h := &history{served: service, scope: scope, user: service.userOf(req), hash: sha256.New(), restored: map[string]bool{}}
	return h, h.add([]any{scope.CallerID, req.UserKey, doc.Name, used})
}

func (h *history) add(v any) error {
	return json.MarshalWrite(h.hash, v, json.Deterministic(true), jsontext.ReorderRawObjects(true))
}

// digest identifies all that has been added so far.
func (h *history) digest() string { return hex.EncodeToString(h.hash.Sum(nil)) }

// restore takes an input that ends with the caller's messages, and returns it as the model
// should get it. It adds those messages to the digest.
func (h *history) restore(ctx context.Context, input []llm.Message, sent []Message) ([]llm.Message, error) {
	n := len(sent)
	fromPrompt, fromCaller := input[:len(input)-n], input[len(input)-n:]
	whole := slices.Clone(fromPrompt)
	for i, m := range fromCaller {
		messages := []llm.Message{m}
		isRecent := n-i <= maxRestored
		var err error
		switch {
		case m.Role != llm.RoleAssistant:
		case h.previous.ID != "" && !h.restored[h.previous.ID]: // its reply is the first
			messages, err = h.restorePrevious(whole, m)
		case isRecent:
			messages, err = h.restoreReply(ctx, whole, m, sent[i].RunID)
		}
		if err := cmp.Or(err, h.add(m)); err != nil {
			return nil, err
		}
		whole = append(whole, messages...)
	}
	return whole, nil
}

// restorePrevious returns the whole conversation of the previous run, for the message that
// stands for its reply.
func (h *history) restorePrevious(before []llm.Message, reply llm.Message) ([]llm.Message, error) {
	p := h.previous
	h.restored[p.ID] = true
	h.results = append(h.results, p.results...)
	rounds := h.takeIn(p.completedRun, slices.Concat(before, p.input), reply)
	return slices.Concat(p.input, rounds), h.add(p.ID)
}

// restoreReply returns the messages that one of the model's replies stands for. That is
// the reply alone, unless it is from a run that the caller may read. before is all that
// has been restored so far, and named is the run that the reply's own id names, if any.
func (h *history) restoreReply(ctx context.Context, before []llm.Message, reply llm.Message, named string) ([]llm.Message, error) {
	runID, err := h.findRun(ctx, reply, named)
	if err != nil {
		return nil, err
	}
	if runID == "" || h.restored[runID] {
		return []llm.Message{reply}, nil
	}
	h.restored[runID] = true
	earlier, err := h.served.completed(ctx, h.scope, h.user, runID)
	if fault.Is(err, fault.KindNotFound) {
		return []llm.Message{reply}, nil
	}
	if err != nil {
		return nil, err
	}
	return h.takeIn(earlier, before, reply), nil
}

// takeIn makes a run the conversation's latest, and returns its turns and their results.
func (h *history) takeIn(earlier completedRun, before []llm.Message, reply llm.Message) []llm.Message {
	h.latest, h.beforeLatest = earlier, before
	h.user = cmp.Or(h.user, earlier.User)
	messages, results := expand(reply, earlier.ID, earlier.Turns)
	h.results = append(h.results, results...)
	return messages
}

// earlierResults returns what lets the new run read on in the results that have been put back.
//
// Two runs have the same handle only if one did not know of the other. The model's earlier
// calls of read_result could then mean either result, so the handle is given to neither.
func (h *history) earlierResults() []loop.EarlierResult {
	uses := map[window.Handle]int{}
	for _, result := range h.results {
		uses[result.Handle]++
	}
	results := slices.Clone(h.results)
	copied := 0
	for i, result := range slices.Backward(results) {
		switch {
		case uses[result.Handle] > 1:
			results[i] = loop.EarlierResult{Handle: result.Handle}
		case copied >= maxCopiedBytes:
			results[i].RunID = "" // read_result will say that the rest is no longer stored
		default:
			copied += result.Whole.Size
		}
	}
	return results
}

// findRun returns the id of the run that gave a reply, or nothing.
func (h *history) findRun(ctx context.Context, reply llm.Message, named string) (string, error) {
	if len(reply.ToolCalls) > 0 {
		return RunOf(callPrefix, reply.ToolCalls[0].ID), nil
	}
	if named != "" {
		return named, nil
	}
	return h.served.Runs.FindByOutput(ctx, h.scope, h.digest(), reply.Text())
}

// expand returns a run's turns and the server's results as messages, in place of the reply
// that the caller has of them. It leaves out summaries and the calls of programs, so each message
// has the place that it had in the run, and the edits of the run's window still apply.
func expand(reply llm.Message, runID string, turns []loop.Turn) (messages []llm.Message, results []loop.EarlierResult) {
	turns = slices.DeleteFunc(turns, func(turn loop.Turn) bool { return turn.IsSummary() })
	for i := range turns {
		message, calls := turns[i].Message, turns[i].ModelCalls()
		if i == len(turns)-1 {
			message = asCallerHasIt(reply, runID, turns)
		}
		messages = append(messages, message)
		for j := range calls {
			result, earlier := calls[j].AsInput()
			earlier.RunID = runID
			if calls[j].Status == loop.HandedOver { // the caller's own result follows
				earlier = loop.EarlierResult{CallID: turns[i].Message.ToolCalls[j].ID, Handle: earlier.Handle}
			} else {
				messages = append(messages, result)
			}
			if earlier.Handle != 0 { // a call from release 0.1 has none
				results = append(results, earlier)
			}
		}
	}
	return messages, results
}

// asCallerHasIt returns the last turn's message, with any edit that the caller has made to
// its reply. In the turn itself, it gives the calls that were handed over the caller's ids.
func asCallerHasIt(reply llm.Message, runID string, turns []loop.Turn) llm.Message {
	last := &turns[len(turns)-1]
	var madeByServer, handedOver []llm.ToolCall
	for i := range last.Message.ToolCalls {
		call := &last.Message.ToolCalls[i]
		if last.Calls[i].Status == loop.HandedOver {
			call.ID = ItemID(callPrefix, runID, len(handedOver))
			handedOver = append(handedOver, *call)
		} else {
			madeByServer = append(madeByServer, *call)
		}
	}
	if slices.EqualFunc(handedOver, reply.ToolCalls, sameCall) && isTextOf(reply.Text(), turns) {
		return last.Message
	}
	// The provider's signature does not hold for a turn that has been edited, so it is left out.
	return llm.Message{Role: reply.Role, Parts: reply.Parts, ToolCalls: append(madeByServer, reply.ToolCalls...)}
}

func sameCall(a, b llm.ToolCall) bool {
	return a.ID == b.ID && a.Name == b.Name && rawjson.Canonical(a.Arguments) == rawjson.Canonical(b.Arguments)
}

// isTextOf reports whether a text is what the caller got of some turns, streamed or
// not. Clients trim it, and some keep none of what comes with calls.
func isTextOf(text string, turns []loop.Turn) bool {
	var texts []string
	for _, turn := range turns {
		if text := turn.Message.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	collected := turns[len(turns)-1].Message.Text()
	streamed := strings.Join(texts, turnSeparator)
	return slices.Contains([]string{"", strings.TrimSpace(collected), strings.TrimSpace(streamed)}, strings.TrimSpace(text))
}
