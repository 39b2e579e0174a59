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

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// responsesAPI is OpenAI's Responses, for an account that stores nothing. A
// model whose id starts with "gpt-4" does not reason.
type responsesAPI struct{}

var responsesID = regexp.MustCompile(`^.{1,64}$`)

type responsesRequest struct {
	Model         string          `json:"model"`
	Input         []responsesItem `json:"input"`
	Tools         []responsesTool `json:"tools"`
	ParallelCalls *bool           `json:"parallel_tool_calls"`
	CacheKey      string          `json:"prompt_cache_key"`
	ToolChoice    jsontext.Value  `json:"tool_choice"`
	Store         *bool           `json:"store"`
	Include       []string        `json:"include"`
	Stream        bool            `json:"stream"`
	Temperature   float64         `json:"temperature"`
	TopP          float64         `json:"top_p"`
	MaxTokens     *int            `json:"max_output_tokens"`
	Reasoning     *struct {
		Effort  string `json:"effort"`
		Summary string `json:"summary"`
	} `json:"reasoning"`
	Text struct {
		Format struct {
			Type   string         `json:"type"`
			Name   string         `json:"name"`
			Schema jsontext.Value `json:"schema"`
			Strict bool           `json:"strict"`
		} `json:"format"`
		Verbosity *string `json:"verbosity"`
	} `json:"text"`
}

type responsesTool struct {
	Type string `json:"type"`
	function
}

type responsesItem struct {
	Type      string               `json:"type"`
	ID        string               `json:"id"`
	Status    string               `json:"status"`
	Role      string               `json:"role"`
	Phase     string               `json:"phase"`
	Content   parts[responsesPart] `json:"content"`
	Summary   []responsesPart      `json:"summary"`
	Encrypted string               `json:"encrypted_content"`
	CallID    string               `json:"call_id"`
	Name      string               `json:"name"`
	Arguments string               `json:"arguments"`
	Output    parts[responsesPart] `json:"output"`
	Namespace string               `json:"namespace"`
	Tools     []responsesTool      `json:"tools"`
}

type responsesPart struct {
	Type        string         `json:"type"`
	Text        string         `json:"text"`
	Annotations jsontext.Value `json:"annotations"`
	ImageURL    string         `json:"image_url"`
	Detail      string         `json:"detail"`
	FileName    string         `json:"filename"`
	FileData    string         `json:"file_data"`
	FileURL     string         `json:"file_url"`
}

func (responsesAPI) routes() routes {
	return routes{base: "/v1", generate: "POST /v1/responses", models: "GET /v1/models"}
}

func (responsesAPI) modelsPage(models []string, _ url.Values) object { return dataList(models) }

func (responsesAPI) errorBody(_ int, message string) object { return openAIError(message) }

func (responsesAPI) parse(req *Request, _ *http.Request, wasSent func(string) bool) error {
	var body responsesRequest
	if err := decodeStrictly(req.Body, &body); err != nil {
		return err
	}
	req.Model = body.Model
	req.Stream = body.Stream
	req.MaxTokens = *cmp.Or(body.MaxTokens, new(0))
	callable, err := body.callableTools()
	errs := []error{err, body.readChoice(req), body.validateSettings(), validateVerbosity(body.Model, body.Text.Verbosity), validateReasoningItems(body.Input, wasSent)}
	for _, tool := range callable {
		req.Tools = append(req.Tools, Tool{tool.Name, tool.Description, string(tool.Parameters)})
		if tool.Strict == nil || *tool.Strict {
			errs = append(errs, validateStrict(tool.Parameters))
		}
	}
	errs = append(errs, req.readOpenAIOptions(body.ParallelCalls, body.CacheKey))
	open := false // the last message is the assistant's, and may gain items
	for _, item := range body.Input {
		if item.Type == "reasoning" || item.Type == "additional_tools" {
			continue
		}
		m, err := item.neutral()
		errs = append(errs, err)
		if open && m.Role == "assistant" {
			last := &req.Messages[len(req.Messages)-1]
			last.Text += m.Text
			last.Calls = append(last.Calls, m.Calls...)
			continue
		}
		req.Messages = append(req.Messages, m)
		open = m.Role == "assistant"
	}
	return errors.Join(append(errs, rules{name: portableName, id: responsesID, maxTools: 128}.validate(req))...)
}

// readChoice puts the tool choice, which is a mode or a named tool, into req.
func (r responsesRequest) readChoice(req *Request) error {
	switch r.ToolChoice.Kind() {
	case '{':
		var named struct {
			Type string `json:"type"`
			Name string `json:"name"`
		}
		err := decodeStrictly(string(r.ToolChoice), &named)
		req.ToolChoice = "required"
		req.ChosenTool = named.Name
		return err
	case '"':
		return json.Unmarshal(r.ToolChoice, &req.ToolChoice)
	default:
		return nil
	}
}

func (r responsesRequest) validateSettings() error {
	format := r.Text.Format
	mentionsReasoning := r.Reasoning != nil || r.Include != nil
	switch {
	case r.Store == nil || *r.Store:
		return errors.New("store must be false for this account")
	case strings.HasPrefix(r.Model, "gpt-4") && mentionsReasoning:
		return errors.New("reasoning and encrypted content are not supported with this model")
	case r.MaxTokens != nil && *r.MaxTokens < 16:
		return errors.New("max_output_tokens: expected a value >= 16")
	case format.Type == "json_schema" && !portableName.MatchString(format.Name):
		return fmt.Errorf("text.format.name: must match %s", portableName)
	case format.Strict:
		return validateStrict(format.Schema)
	}
	return nil
}

// neutral returns the item in the form that is the same for every API.
func (item responsesItem) neutral() (Message, error) {
	m := Message{Role: item.Role}
	content := item.Content
	switch item.Type {
	case "function_call":
		return Message{Role: "assistant", Calls: []Call{{item.CallID, item.Name, item.Arguments}}}, nil
	case "function_call_output":
		m = Message{Role: "tool", CallID: item.CallID}
		content = item.Output
	}
	for _, part := range content {
		fitsRole := (part.Type == "output_text") == (m.Role == "assistant")
		switch {
		case part.Type != "text" && !fitsRole:
			return m, fmt.Errorf("%s is not valid in a message of the role %s", part.Type, m.Role)
		case part.FileData != "" && part.FileName == "":
			return m, errors.New("file_data needs a filename")
		}
		m.Text += part.Text
		if file := cmp.Or(part.ImageURL, part.FileData, part.FileURL); file != "" {
			m.Files = append(m.Files, file)
		}
	}
	m.IsError = m.Role == "tool" && strings.HasPrefix(m.Text, "Error")
	return m, nil
}

// validateReasoningItems demands that reasoning and the items that followed it come back
// together. The fake gives the items of one turn ids with the same middle, as in rs_X and fc_X_0.
func validateReasoningItems(items []responsesItem, wasSent func(string) bool) error {
	for i, item := range items {
		_, rest, _ := strings.Cut(item.ID, "_")
		turn, _, _ := strings.Cut(rest, "_")
		reasoningID := "rs_" + turn
		isItsReasoning := func(other responsesItem) bool { return other.ID == reasoningID }
		isFollowed := i+1 < len(items) && items[i+1].ID != ""
		switch reasoning := item.Type == "reasoning"; {
		case reasoning && item.Summary == nil:
			return fmt.Errorf("input[%d].summary is required", i)
		case reasoning && !verify(item.Encrypted, item.ID, wasSent):
			return fmt.Errorf("the item %q was not found, and its encrypted content could not be verified", item.ID)
		case reasoning && !isFollowed:
			return fmt.Errorf("the item %q was provided without its required following item", item.ID)
		case !reasoning && wasSent(`"`+reasoningID+`"`) && !slices.ContainsFunc(items[:i], isItsReasoning):
			return fmt.Errorf("the item %q was provided without its required reasoning item", item.ID)
		}
	}
	return nil
}
