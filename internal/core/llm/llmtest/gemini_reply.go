package llmtest

import (
	"net/url"
	"slices"
	"strings"
)

func (geminiAPI) whole(turn Turn) object {
	return geminiChunk(turn.input, geminiParts(turn, func(text string) []string { return []string{text} }), geminiFinish(turn))
}

func (geminiAPI) stream(turn Turn) []string {
	frame := func(chunk object) string { return "data: " + encode(chunk) + "\r\n\r\n" }
	var events []string
	for _, part := range geminiParts(turn, words) {
		events = append(events, frame(geminiChunk(turn.input, []object{part}, "")))
	}
	return append(events, frame(geminiChunk(turn.input, []object{{"text": ""}}, geminiFinish(turn))))
}

// geminiParts signs the first call or, if there is none, an empty last part.
func geminiParts(turn Turn, split func(string) []string) []object {
	var parts []object
	for _, text := range split(turn.Reasoning) {
		parts = append(parts, object{"text": text, "thought": true})
	}
	for _, text := range split(turn.Text) {
		parts = append(parts, object{"text": text})
	}
	parts = slices.DeleteFunc(parts, func(part object) bool { return part["text"] == "" })
	for i, call := range turn.Calls {
		function := object{"id": call.ID, "name": call.Name}
		if call.Arguments != "" {
			function["args"] = argumentsValue(call.Arguments)
		}
		parts = append(parts, object{"functionCall": function})
		if i == 0 {
			parts[len(parts)-1]["thoughtSignature"] = sign("call")
		}
	}
	if len(turn.Calls) == 0 {
		parts = append(parts, object{"text": "", "thoughtSignature": sign("text")})
	}
	return parts
}

func geminiChunk(input inputUsage, parts []object, finish string) object {
	candidate := object{"content": object{"role": "model", "parts": parts}}
	if finish != "" {
		candidate["finishReason"] = finish
	}
	return object{"candidates": []object{candidate}, "usageMetadata": object{
		"promptTokenCount":        input.total,
		"cachedContentTokenCount": input.cached,
		"candidatesTokenCount":    OutputTokens - ReasoningTokens,
		"thoughtsTokenCount":      ReasoningTokens,
	}}
}

func geminiFinish(turn Turn) string {
	if turn.Truncated {
		return "MAX_TOKENS"
	}
	return "STOP"
}

func (geminiAPI) modelsPage(models []string, query url.Values) object {
	list := []object{{"name": "models/fake-embedding", "supportedGenerationMethods": []string{"embedContent"}}}
	for _, id := range models {
		list = append(list, object{"name": "models/" + id, "supportedGenerationMethods": []string{"generateContent"}})
	}
	at := len(query.Get("pageToken"))
	page := object{"models": list[at : at+1]}
	if at+1 < len(list) {
		page["nextPageToken"] = strings.Repeat("+", at+1)
	}
	return page
}

func (geminiAPI) errorBody(status int, message string) object {
	return object{"error": object{"code": status, "message": message, "status": "UNKNOWN"}}
}
