package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

type chatMessage struct {
	Role      string
	Content   string
	CallID    string                `json:"tool_call_id"`
	ToolCalls []struct{ ID string } `json:"tool_calls"`
}

// model follows the script, over OpenAI's Chat Completions.
func (s *services) model(w http.ResponseWriter, hr *http.Request) {
	var body struct{ Messages []chatMessage }
	if !s.decode(hr, &body) {
		return
	}
	order := body.Messages[0].Content
	readHistory := s.readHistory
	if isCase(order) {
		readHistory = s.readConversation
	}
	n, ok := readHistory(order, body.Messages[1:])
	if !ok {
		s.rig.fail("the model was sent a conversation that does not follow its script: %+v", body.Messages)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	s.serve(w, hr, turnOf(order, n), func(reply string) string { return streamTurn(order, n, reply) })
}

// readHistory returns the number of the turn that is wanted. Toolroom acts only on
// what it has committed, so each step in the history is finished.
func (s *services) readHistory(order string, history []chatMessage) (n int, ok bool) {
	for ; len(history) > 0; n++ {
		said, calls := history[0], script[n]
		if len(calls) == 0 || said.Role != "assistant" || len(said.ToolCalls) != len(calls) || len(history) <= len(calls) {
			return n, false
		}
		s.rig.ledger.committed(turnOf(order, n), said.Content)
		for i, result := range history[1 : 1+len(calls)] {
			if result.CallID != said.ToolCalls[i].ID {
				return n, false
			}
			if strings.HasPrefix(result.Content, "Error: ") {
				result.Content = failed
			}
			s.rig.ledger.committed(step{order, calls[i]}, result.Content)
		}
		history = history[1+len(calls):]
	}
	return n, true
}

func streamTurn(order string, n int, reply string) string {
	var events strings.Builder
	send := func(delta, finish string) {
		fmt.Fprintf(&events, `data: {"choices": [{"index": 0, "delta": %s, "finish_reason": %s}]}`+"\n\n", delta, finish)
	}
	for _, word := range strings.SplitAfter(reply, " ") {
		send(fmt.Sprintf(`{"content": %q}`, word), "null")
	}
	finish := `"stop"`
	for i, name := range callsOf(order, n) {
		arguments, _ := json.Marshal(arguments{step{order, name}, n, reply})
		function := fmt.Sprintf(`{"name": %q, "arguments": %q}`, step{order, name}.kind(), arguments)
		send(fmt.Sprintf(`{"tool_calls": [{"index": %d, "id": "call_%[1]d", "type": "function", "function": %s}]}`, i, function), "null")
		finish = `"tool_calls"`
	}
	send("{}", finish)
	return events.String() + "data: [DONE]\n\n"
}

// arguments say which step a call is, and which reply of the model has asked for it.
type arguments struct {
	step
	Turn    int    `json:"turn"`
	AskedBy string `json:"asked_by"`
}

// backend does nothing about a repeat but count it, whatever its Idempotency-Key.
func (s *services) backend(w http.ResponseWriter, hr *http.Request) {
	var args arguments
	if query := hr.URL.Query(); hr.Method == http.MethodGet {
		args = arguments{step: step{query.Get("order"), query.Get("step")}, AskedBy: query.Get("asked_by")}
		_, _ = fmt.Sscan(query.Get("turn"), &args.Turn)
	} else if !s.decode(hr, &args) {
		return
	}
	s.rig.ledger.committed(turnOf(args.Order, args.Turn), args.AskedBy)
	s.serve(w, hr, args.step, func(reply string) string { return reply })
}

func (s *services) decode(hr *http.Request, into any) bool {
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return false // its sender died before it had sent it all
	}
	if err = json.Unmarshal(body, into); err != nil {
		s.rig.fail("%s was sent %s: %v", hr.URL.Path, body, err)
	}
	return err == nil
}
