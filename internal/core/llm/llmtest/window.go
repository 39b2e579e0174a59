package llmtest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

// FileTokens is what an image or a PDF counts for, whatever its size.
const FileTokens = 100

// A Window is a fake's context window. The zero value is no window at all.
type Window struct {
	Tokens int

	// Count returns the tokens in one text: a message, a call or a tool's definition.
	// If it is nil, every four bytes or part of them are a token.
	Count func(text string) int
	// WithoutNumbers leaves the window and the request's size out of a refusal.
	// OpenAI's Responses API never states them.
	WithoutNumbers bool
}

// SetWindow makes the fake refuse a request that does not fit, as its real API does, and
// report each request's Tokens as its input. A refused request takes no turn of the script.
// Chat Completions, and Claude before 4.5, count the request's limit on output in.
func (s *Server) SetWindow(w Window) *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.window = w
	return s
}

// Overflows returns the requests that were refused for not fitting the window, oldest first.
func (s *Server) Overflows() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.overflows)
}

func (w Window) count(text string) int {
	if w.Count != nil {
		return w.Count(text)
	}
	return (len(text) + 3) / 4
}

// tokensOf returns the size of a request's tools and messages.
func (w Window) tokensOf(req Request) int {
	tokens := 0
	for _, tool := range req.Tools {
		tokens += w.count(tool.Name + tool.Description + tool.Parameters)
	}
	for _, m := range req.Messages {
		tokens += w.count(m.Text) + FileTokens*len(m.Files)
		for _, call := range m.Calls {
			tokens += w.count(call.Name + call.Arguments)
		}
	}
	return tokens
}

// A refusal is an error of an API that has a form of its own, and not that of any 400.
type refusal struct{ turn Turn }

func (r refusal) Error() string { return r.turn.Raw }

func badRequest(body object) error {
	return refusal{Turn{Status: http.StatusBadRequest, Raw: encode(body)}}
}

func contextLengthExceeded(param, message string) object {
	return object{"error": object{"message": message, "type": "invalid_request_error", "param": param, "code": "context_length_exceeded"}}
}

func (chatAPI) overflow(req Request, w Window) error {
	limit := fmt.Sprintf("This model's maximum context length is %d tokens. However, ", w.Tokens)
	total := req.Tokens + req.MaxTokens
	message := "Please reduce the length of the messages or completion."
	switch {
	case total <= w.Tokens:
		return nil
	case w.WithoutNumbers:
	case req.MaxTokens > 0:
		message = fmt.Sprintf("%syou requested %d tokens (%d in the messages, %d in the completion). %s", limit, total, req.Tokens, req.MaxTokens, message)
	default:
		message = fmt.Sprintf("%syour messages resulted in %d tokens. Please reduce the length of the messages.", limit, req.Tokens)
	}
	return badRequest(contextLengthExceeded("messages", message))
}

// overflow refuses a stream only after it has begun, as the real API does.
func (responsesAPI) overflow(req Request, w Window) error {
	if req.Tokens <= w.Tokens {
		return nil
	}
	body := contextLengthExceeded("input", "Your input exceeds the context window of this model. Please adjust your input and try again.")
	if !req.Stream {
		return badRequest(body)
	}
	failed := namedEvent("response.failed", object{"response": object{"status": "failed", "error": body["error"]}})
	return refusal{Turn{Raw: responseCreated() + namedEvent("error", body) + failed}}
}

// reservesOutput matches the Claude models that need room in the window for all of max_tokens.
var reservesOutput = regexp.MustCompile(`^claude-(3-7-sonnet|(sonnet|opus)-4(-[01])?)(-\d{8})?$`)

func (anthropicAPI) overflow(req Request, w Window) error {
	var message, figures string
	switch {
	case req.Tokens > w.Tokens:
		message = "prompt is too long"
		figures = fmt.Sprintf(": %d tokens > %d maximum", req.Tokens, w.Tokens)
	case req.Tokens+req.MaxTokens > w.Tokens && reservesOutput.MatchString(req.Model):
		message = "input length and `max_tokens` exceed context limit"
		figures = fmt.Sprintf(": %d + %d > %d, decrease input length or `max_tokens` and try again", req.Tokens, req.MaxTokens, w.Tokens)
	default:
		return nil
	}
	if !w.WithoutNumbers {
		message += figures
	}
	return badRequest(object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}})
}

func (geminiAPI) overflow(req Request, w Window) error {
	if req.Tokens <= w.Tokens {
		return nil
	}
	message := fmt.Sprintf("The input token count (%d) exceeds the maximum number of tokens allowed (%d).", req.Tokens, w.Tokens)
	if w.WithoutNumbers {
		message = "The input token count exceeds the maximum number of tokens allowed."
	}
	return badRequest(object{"error": object{"code": http.StatusBadRequest, "message": message, "status": "INVALID_ARGUMENT"}})
}
