package llmtest

func (anthropicAPI) whole(turn Turn) object {
	var content []object
	if turn.Reasoning != "" {
		content = append(content, object{"type": "thinking", "thinking": turn.Reasoning, "signature": sign(turn.Reasoning)})
	}
	if turn.Text != "" {
		content = append(content, object{"type": "text", "text": turn.Text})
	}
	for _, call := range turn.Calls {
		content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": argumentsValue(call.Arguments)})
	}
	return object{"type": "message", "role": "assistant", "content": content, "stop_reason": anthropicStop(turn), "usage": anthropicUsage(turn.input, OutputTokens)}
}

func (anthropicAPI) stream(turn Turn) []string {
	events := []string{
		namedEvent("message_start", object{"message": object{"role": "assistant", "content": []object{}, "usage": anthropicUsage(turn.input, 1)}}),
		namedEvent("ping", object{}),
	}
	index := 0
	block := func(start object, deltas []object) {
		events = append(events, namedEvent("content_block_start", object{"index": index, "content_block": start}))
		for _, delta := range deltas {
			events = append(events, namedEvent("content_block_delta", object{"index": index, "delta": delta}))
		}
		events = append(events, namedEvent("content_block_stop", object{"index": index}))
		index++
	}
	if turn.Reasoning != "" {
		signature := object{"type": "signature_delta", "signature": sign(turn.Reasoning)}
		block(object{"type": "thinking", "thinking": "", "signature": ""},
			append(anthropicDeltas("thinking_delta", "thinking", words(turn.Reasoning)), signature))
	}
	if turn.Text != "" {
		block(object{"type": "text", "text": ""}, anthropicDeltas("text_delta", "text", words(turn.Text)))
	}
	for _, call := range turn.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			anthropicDeltas("input_json_delta", "partial_json", halves(call.Arguments)))
	}
	usage := object{"output_tokens": OutputTokens, "output_tokens_details": object{"thinking_tokens": ReasoningTokens}}
	return append(events,
		namedEvent("message_delta", object{"delta": object{"stop_reason": anthropicStop(turn)}, "usage": usage}),
		namedEvent("message_stop", object{}))
}

func anthropicDeltas(kind, member string, pieces []string) []object {
	var deltas []object
	for _, piece := range pieces {
		deltas = append(deltas, object{"type": kind, member: piece})
	}
	return deltas
}

func anthropicStop(turn Turn) string {
	switch {
	case turn.Truncated:
		return "max_tokens"
	case len(turn.Calls) > 0:
		return "tool_use"
	}
	return "end_turn"
}

func anthropicUsage(input inputUsage, output int) object {
	return object{
		"input_tokens":                input.total - input.cached - input.written,
		"cache_creation_input_tokens": input.written,
		"cache_read_input_tokens":     input.cached,
		"output_tokens":               output,
		"output_tokens_details":       object{"thinking_tokens": min(output, ReasoningTokens)},
	}
}
