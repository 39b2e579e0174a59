package llmtest

import (
	"crypto/rand"
	"fmt"
	"maps"
)

func (responsesAPI) whole(turn Turn) object {
	return response(turn, responseItems(turn))
}

func responseItems(turn Turn) []object {
	var items []object
	id := rand.Text()
	if turn.Reasoning != "" {
		summary := []object{{"type": "summary_text", "text": turn.Reasoning}}
		items = append(items, object{"type": "reasoning", "id": "rs_" + id, "summary": summary, "encrypted_content": sign("rs_" + id)})
	}
	if turn.Text != "" {
		content := []object{{"type": "output_text", "text": turn.Text}}
		phase := "final_answer"
		if len(turn.Calls) > 0 {
			phase = "commentary"
		}
		items = append(items, object{"type": "message", "id": "msg_" + id, "role": "assistant", "phase": phase, "content": content})
	}
	if turn.Refusal != "" {
		content := []object{{"type": "refusal", "refusal": turn.Refusal}}
		items = append(items, object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": content})
	}
	for i, call := range turn.Calls {
		items = append(items, object{
			"type": "function_call", "id": fmt.Sprintf("fc_%s_%d", id, i),
			"call_id": call.ID, "name": call.Name, "arguments": call.Arguments,
		})
	}
	return items
}

func response(turn Turn, items []object) object {
	usage := object{
		"input_tokens":          turn.input.total,
		"input_tokens_details":  object{"cached_tokens": turn.input.cached},
		"output_tokens":         OutputTokens,
		"output_tokens_details": object{"reasoning_tokens": ReasoningTokens},
	}
	r := object{"object": "response", "status": "completed", "error": nil, "output": items, "usage": usage}
	if turn.Truncated {
		r["status"] = "incomplete"
		r["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	return r
}

// stream sends each item twice, as the real API does: when it is done, and again in the last
// event. Only the first copy's encrypted content is accepted back.
func (responsesAPI) stream(turn Turn) []string {
	events := []string{responseCreated()}
	var repeated []object
	for i, item := range responseItems(turn) {
		again := maps.Clone(item)
		var name string
		var deltas []string
		switch item["type"] {
		case "reasoning":
			name, deltas = "reasoning_summary_text", words(turn.Reasoning)
			again["encrypted_content"] = rand.Text()
		case "message":
			name, deltas = "output_text", words(turn.Text)
			if turn.Refusal != "" {
				name, deltas = "refusal", words(turn.Refusal)
			}
		default:
			name, deltas = "function_call_arguments", halves(item["arguments"].(string))
		}
		events = append(events, namedEvent("response.output_item.added", object{"output_index": i, "item": object{"type": item["type"], "id": item["id"]}}))
		for _, delta := range deltas {
			events = append(events, namedEvent("response."+name+".delta", object{"output_index": i, "item_id": item["id"], "delta": delta}))
		}
		events = append(events, namedEvent("response.output_item.done", object{"output_index": i, "item": item}))
		repeated = append(repeated, again)
	}
	last := response(turn, repeated)
	return append(events, namedEvent("response."+last["status"].(string), object{"response": last}))
}

func responseCreated() string {
	return namedEvent("response.created", object{"response": object{"status": "in_progress", "output": []object{}}})
}
