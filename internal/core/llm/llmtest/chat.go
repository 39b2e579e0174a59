package llmtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// chatAPI is Chat Completions. By the start of the model's id it also has the
// demands of Mistral ("mistral"), DeepSeek ("deepseek") or OpenAI's reasoning
// models ("gpt-5"). Like llama.cpp, it takes tool_choice only as a string.
// The model "deepseek-chat" takes only text, and only one whose id has "claude" takes cache_control.
type chatAPI struct{}

var (
	chatID    = regexp.MustCompile(`^.{1,40}$`)
	mistralID = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)
)

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
	Tools    []struct {
		Type     string        `json:"type"`
		Function function      `json:"function"`
		Cache    *cacheControl `json:"cache_control"`
	} `json:"tools"`
	ToolChoice          string         `json:"tool_choice"`
	ParallelCalls       *bool          `json:"parallel_tool_calls"`
	CacheKey            string         `json:"prompt_cache_key"`
	Stream              bool           `json:"stream"`
	StreamOptions       jsontext.Value `json:"stream_options"`
	MaxTokens           int            `json:"max_tokens"`
	MaxCompletionTokens int            `json:"max_completion_tokens"`
	Temperature         float64        `json:"temperature"`
	TopP                float64        `json:"top_p"`
	Stop                []string       `json:"stop"`
	Seed                *int64         `json:"seed"`
	RandomSeed          *int64         `json:"random_seed"`
	ReasoningEffort     string         `json:"reasoning_effort"`
	Reasoning           jsontext.Value `json:"reasoning"`
	Thinking            jsontext.Value `json:"thinking"`
	ResponseFormat      jsontext.Value `json:"response_format"`

	FrequencyPenalty *float64           `json:"frequency_penalty"`
	PresencePenalty  *float64           `json:"presence_penalty"`
	TopK             *int               `json:"top_k"`
	LogitBias        map[uint32]float64 `json:"logit_bias"`
	Verbosity        *string            `json:"verbosity"`
}

// A function is a tool in either of OpenAI's APIs.
type function struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters"`
	Strict      *bool          `json:"strict"`
}

type chatMessage struct {
	Role      string          `json:"role"`
	Content   parts[chatPart] `json:"content"`
	ToolCalls []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
		ExtraContent jsontext.Value `json:"extra_content"`
	} `json:"tool_calls"`
	ToolCallID       string         `json:"tool_call_id"`
	ReasoningContent *string        `json:"reasoning_content"`
	Reasoning        string         `json:"reasoning"`
	ReasoningDetails jsontext.Value `json:"reasoning_details"`
	ExtraContent     jsontext.Value `json:"extra_content"`
}

type chatPart struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Image struct {
		URL    string `json:"url"`
		Detail string `json:"detail"`
	} `json:"image_url"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file"`
	DocumentURL string        `json:"document_url"`
	Thinking    []chatPart    `json:"thinking"`
	Signature   string        `json:"signature"`
	Cache       *cacheControl `json:"cache_control"`
}

func (chatAPI) routes() routes {
	return routes{base: "/v1", generate: "POST /v1/chat/completions", models: "GET /v1/models"}
}

func (chatAPI) modelsPage(models []string, _ url.Values) object { return dataList(models) }

func (chatAPI) parse(req *Request, _ *http.Request, _ func(string) bool) error {
	var body chatRequest
	if err := decodeStrictly(req.Body, &body); err != nil {
		return err
	}
	req.Model = body.Model
	req.Stream = body.Stream
	req.MaxTokens = cmp.Or(body.MaxTokens, body.MaxCompletionTokens)
	req.ToolChoice = body.ToolChoice
	for _, tool := range body.Tools {
		f := tool.Function
		req.Tools = append(req.Tools, Tool{f.Name, f.Description, string(f.Parameters)})
	}
	for _, m := range body.Messages {
		req.Messages = append(req.Messages, m.neutral())
	}
	common := rules{name: portableName, id: chatID, maxTools: 128}
	if strings.HasPrefix(body.Model, "mistral") {
		common.id = mistralID
	}
	return errors.Join(req.readOpenAIOptions(body.ParallelCalls, body.CacheKey), body.readCacheBlocks(req),
		common.validate(req), body.validateSettings(), body.validateTuning(), body.validateMessages(req.Messages))
}

// readOpenAIOptions puts into the request the members that both of OpenAI's APIs have.
// The request must have its tools already.
func (r *Request) readOpenAIOptions(parallelCalls *bool, cacheKey string) error {
	r.SingleCalls = parallelCalls != nil && !*parallelCalls
	r.CacheKey = cacheKey
	switch {
	case parallelCalls != nil && len(r.Tools) == 0:
		return errors.New("parallel_tool_calls is only allowed when tools are specified")
	case len(cacheKey) > 64:
		return errors.New("prompt_cache_key: expected a string with maximum length 64")
	}
	return nil
}

// neutral returns the message in the form that is the same for every API.
func (m chatMessage) neutral() Message {
	out := Message{Role: m.Role, CallID: m.ToolCallID}
	for _, part := range m.Content {
		out.Text += part.Text
		if file := cmp.Or(part.Image.URL, part.File.Data, part.DocumentURL); file != "" {
			out.Files = append(out.Files, file)
		}
	}
	for _, call := range m.ToolCalls {
		out.Calls = append(out.Calls, Call{call.ID, call.Function.Name, call.Function.Arguments})
	}
	out.IsError = m.Role == "tool" && strings.HasPrefix(out.Text, "Error")
	return out
}

func (r chatRequest) validateSettings() error {
	unknownToMistral := r.Seed != nil || r.StreamOptions != nil || r.MaxCompletionTokens != 0 || r.CacheKey != ""
	switch {
	case r.StreamOptions != nil && !r.Stream:
		return errors.New("stream_options is only allowed when stream is enabled")
	case strings.HasPrefix(r.Model, "gpt-5") && r.MaxTokens != 0:
		return errors.New("max_tokens is not supported with this model; use max_completion_tokens")
	case strings.HasPrefix(r.Model, "gpt-5.6") && len(r.Tools) > 0 && r.ReasoningEffort != "none":
		return errors.New("function tools with reasoning_effort are not supported; set reasoning_effort to 'none'")
	case strings.HasPrefix(r.Model, "mistral") && unknownToMistral:
		return errors.New("extra inputs are not permitted")
	}
	return nil
}

// validateTuning refuses a member that the server lacks whatever its value, as the real ones do.
func (r chatRequest) validateTuning() error {
	isOpenAI := strings.HasPrefix(r.Model, "gpt-")
	reasons := strings.HasPrefix(r.Model, "gpt-5-")
	hasPenalty := r.FrequencyPenalty != nil || r.PresencePenalty != nil
	hasExtras := r.TopK != nil || r.LogitBias != nil || r.Verbosity != nil
	switch {
	case isOpenAI && r.TopK != nil:
		return errors.New("unrecognized request argument supplied: top_k")
	case reasons && (hasPenalty || r.LogitBias != nil):
		return errors.New("penalties and logit_bias are not supported with this model")
	case strings.HasPrefix(r.Model, "mistral") && hasExtras:
		return errors.New("extra inputs are not permitted")
	case strings.HasPrefix(r.Model, "gemini-") && (hasExtras || r.FrequencyPenalty != nil):
		return errors.New("invalid JSON payload received: cannot find field")
	}
	return validateVerbosity(r.Model, r.Verbosity)
}

// validateVerbosity is for both of OpenAI's APIs.
func validateVerbosity(model string, verbosity *string) error {
	supported := []string{"low", "medium", "high"}
	if strings.HasPrefix(model, "gpt-4") {
		supported = []string{"medium"}
	}
	if verbosity != nil && !slices.Contains(supported, *verbosity) {
		return fmt.Errorf("verbosity does not support %q with this model", *verbosity)
	}
	return nil
}

func (r chatRequest) validateMessages(neutral []Message) error {
	isMistral := strings.HasPrefix(r.Model, "mistral")
	previousRole := ""
	for i, m := range neutral {
		switch {
		case m.Role == "system" && i > 0:
			return errors.New("the system message must be at the beginning")
		case m.Role != "user" && len(m.Files) > 0:
			return fmt.Errorf("messages[%d]: only a user message may hold files", i)
		case r.Model == "deepseek-chat" && len(m.Files) > 0:
			return fmt.Errorf("messages[%d]: unknown variant `image_url`, expected `text`", i)
		case isMistral && m.Role == "user" && previousRole == "tool":
			return errors.New("unexpected role 'user' after role 'tool'")
		case strings.HasPrefix(r.Model, "deepseek") && len(m.Calls) > 0 && r.Messages[i].ReasoningContent == nil:
			return fmt.Errorf("messages[%d]: reasoning_content must be passed back", i)
		}
		previousRole = m.Role
	}
	if isMistral && previousRole != "user" && previousRole != "tool" {
		return errors.New("expected last role User or Tool")
	}
	return nil
}
