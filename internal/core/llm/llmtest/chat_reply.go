package llmtest

func (chatAPI) whole(turn Turn) object {
	message := object{"role": "assistant", "content": turn.Text}
	if turn.Reasoning != "" {
		message["reasoning_content"] = turn.Reasoning
	}
	if turn.Refusal != "" {
		message["content"], message["refusal"] = nil, turn.Refusal
	}
	var calls []object
	for _, call := range turn.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	message["tool_calls"] = calls
	return object{"choices": []object{{"message": message, "finish_reason": chatFinish(turn)}}, "usage": chatUsage(turn)}
}

func (chatAPI) stream(turn Turn) []string {
	frame := func(choices []object, usage any) string {
		chunk := object{"id": "chatcmpl-madeup", "object": "chat.completion.chunk", "model": "fake", "choices": choices, "usage": usage}
		return "data: " + encode(chunk) + "\n\n"
	}
	var events []string
	send := func(delta object) {
		events = append(events, frame([]object{{"index": 0, "delta": delta, "finish_reason": nil}}, nil))
	}
	send(object{"role": "assistant", "content": ""})
	for _, word := range words(turn.Reasoning) {
		send(object{"reasoning_content": word})
	}
	for _, word := range words(turn.Text) {
		send(object{"content": word})
	}
	for _, word := range words(turn.Refusal) {
		send(object{"refusal": word})
	}
	for i, call := range turn.Calls {
		send(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name}}}})
		for _, half := range halves(call.Arguments) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}})
		}
	}
	finish := frame([]object{{"index": 0, "delta": object{}, "finish_reason": chatFinish(turn)}}, nil)
	return append(events, finish+frame(nil, chatUsage(turn))+"data: [DONE]\n\n")
}

func chatFinish(turn Turn) string {
	switch {
	case turn.Truncated:
		return "length"
	case len(turn.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

func chatUsage(turn Turn) any {
	if turn.Unmetered {
		return nil
	}
	return object{
		"prompt_tokens":             turn.input.total,
		"prompt_tokens_details":     object{"cached_tokens": turn.input.cached, "cache_write_tokens": turn.input.written},
		"completion_tokens":         OutputTokens,
		"completion_tokens_details": object{"reasoning_tokens": ReasoningTokens},
		"total_tokens":              turn.input.total + OutputTokens,
	}
}

func (chatAPI) errorBody(_ int, message string) object {
	return openAIError(message)
}

func openAIError(message string) object {
	return object{"error": object{"message": message, "type": "api_error", "param": nil, "code": nil}}
}
