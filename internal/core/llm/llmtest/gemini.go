package llmtest

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// geminiAPI is generateContent. A model whose id starts with "gemini-2" has the
// demands of that generation, and any other those of Gemini 3.
type geminiAPI struct{}

var (
	geminiName           = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`)
	geminiID             = regexp.MustCompile(``) // any id, or none
	placeholderSignature = base64.StdEncoding.EncodeToString([]byte("skip_thought_signature_validator"))
)

type geminiRequest struct {
	System   *geminiContent  `json:"systemInstruction"`
	Contents []geminiContent `json:"contents"`
	Tools    []struct {
		Functions []struct {
			Name        string         `json:"name"`
			Description string         `json:"description"`
			Parameters  jsontext.Value `json:"parametersJsonSchema"`
		} `json:"functionDeclarations"`
	} `json:"tools"`
	ToolConfig struct {
		Calling struct {
			Mode    string   `json:"mode"`
			Allowed []string `json:"allowedFunctionNames"`
		} `json:"functionCallingConfig"`
	} `json:"toolConfig"`
	Generation struct {
		Temperature float64        `json:"temperature"`
		TopP        float64        `json:"topP"`
		MaxTokens   int32          `json:"maxOutputTokens"`
		Stop        []string       `json:"stopSequences"`
		Seed        int32          `json:"seed"`
		MediaType   string         `json:"responseMimeType"`
		Schema      jsontext.Value `json:"responseJsonSchema"`
		Thinking    struct {
			Include bool   `json:"includeThoughts"`
			Budget  *int32 `json:"thinkingBudget"`
			Level   string `json:"thinkingLevel"`
		} `json:"thinkingConfig"`

		TopK             int32   `json:"topK"`
		FrequencyPenalty float64 `json:"frequencyPenalty"`
		PresencePenalty  float64 `json:"presencePenalty"`
	} `json:"generationConfig"`
}

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text      *string `json:"text"`
	Thought   bool    `json:"thought"`
	Signature string  `json:"thoughtSignature"`
	Inline    *struct {
		MediaType string `json:"mimeType"`
		Data      []byte `json:"data"`
	} `json:"inlineData"`
	File *struct {
		MediaType string `json:"mimeType"`
		URL       string `json:"fileUri"`
	} `json:"fileData"`
	Call *struct {
		ID        string         `json:"id"`
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"args"`
	} `json:"functionCall"`
	Response *struct {
		ID      string `json:"id"`
		Name    string `json:"name"`
		Outcome struct {
			Output string `json:"output"`
			Error  string `json:"error"`
		} `json:"response"`
		Parts []geminiPart `json:"parts"`
	} `json:"functionResponse"`
}

func (geminiAPI) routes() routes {
	return routes{generate: "POST /v1beta/models/{call}", models: "GET /v1beta/models"}
}

func (geminiAPI) parse(req *Request, r *http.Request, wasSent func(string) bool) error {
	var body geminiRequest
	if err := decodeStrictly(req.Body, &body); err != nil {
		return err
	}
	model, method, _ := strings.Cut(r.PathValue("call"), ":")
	req.Model = model
	req.MaxTokens = int(body.Generation.MaxTokens)
	req.Stream = method == "streamGenerateContent" && r.URL.Query().Get("alt") == "sse"
	if !req.Stream && method != "generateContent" {
		return fmt.Errorf("there is no method %q", method)
	}
	beforeGemini3 := strings.HasPrefix(model, "gemini-2")
	errs := []error{body.readTools(req), body.validateSettings(req.Model, beforeGemini3), body.validateOrder()}
	if body.System != nil {
		errs = append(errs, req.addParts(Message{Role: "system"}, body.System.Parts, beforeGemini3))
	}
	for _, c := range body.Contents {
		role := strings.Replace(c.Role, "model", "assistant", 1)
		errs = append(errs, req.addParts(Message{Role: role}, c.Parts, beforeGemini3), c.validateSignatures(beforeGemini3, wasSent))
	}
	return errors.Join(append(errs, rules{name: geminiName, id: geminiID, maxTools: 512}.validate(req))...)
}

// readTools puts the tools and the choice among them into req.
func (r geminiRequest) readTools(req *Request) error {
	calling := r.ToolConfig.Calling
	modes := map[string]string{"": "", "AUTO": "auto", "VALIDATED": "auto", "NONE": "none", "ANY": "required"}
	mode, known := modes[calling.Mode]
	namesToolsInVain := calling.Allowed != nil && calling.Mode != "ANY"
	if !known || namesToolsInVain {
		return fmt.Errorf("function_calling_config: the mode %q is not valid here", calling.Mode)
	}
	req.ToolChoice = mode
	req.ChosenTool = strings.Join(calling.Allowed, ",")
	var errs []error
	for _, set := range r.Tools {
		for _, f := range set.Functions {
			req.Tools = append(req.Tools, Tool{f.Name, f.Description, string(f.Parameters)})
			errs = append(errs, validateKeywords(f.Parameters, "const", "$schema"))
		}
	}
	return errors.Join(errs...)
}

// addParts adds a message for each response among parts, or else m with them all.
func (r *Request) addParts(m Message, parts []geminiPart, beforeGemini3 bool) error {
	responses := 0
	for _, p := range parts {
		switch {
		case p.Response != nil && beforeGemini3 && p.Response.Parts != nil:
			return errors.New("multimodal function responses are not supported for this model")
		case p.Response != nil:
			outcome := p.Response.Outcome
			result := Message{Role: "tool", CallID: p.Response.ID, Text: cmp.Or(outcome.Error, outcome.Output), IsError: outcome.Error != ""}
			if err := r.addParts(result, p.Response.Parts, beforeGemini3); err != nil {
				return err
			}
			responses++
		case p.Call != nil:
			m.Calls = append(m.Calls, Call{p.Call.ID, p.Call.Name, cmp.Or(string(p.Call.Arguments), "{}")})
		case p.Inline != nil:
			m.Files = append(m.Files, dataURL(p.Inline.MediaType, p.Inline.Data))
		case p.File != nil && p.File.MediaType != "" && m.Role != "tool":
			m.Files = append(m.Files, p.File.URL)
		case p.Text == nil, *p.Text == "" && p.Signature == "":
			return errors.New("a part must have valid data")
		case !p.Thought:
			m.Text += *p.Text
		}
	}
	if responses == 0 {
		r.Messages = append(r.Messages, m)
	}
	return nil
}

func (r geminiRequest) validateSettings(model string, beforeGemini3 bool) error {
	g := r.Generation
	takesLevel := !beforeGemini3 && g.Thinking.Budget == nil
	switch {
	case g.Thinking.Level != "" && !takesLevel,
		!slices.Contains([]string{"", "MINIMAL", "LOW", "MEDIUM", "HIGH"}, g.Thinking.Level):
		return errors.New("this thinking level is not supported here")
	case strings.HasPrefix(model, "gemini-3.6") && g.Thinking.Budget != nil && *g.Thinking.Budget == 0:
		return errors.New("request contains an invalid argument")
	case (g.FrequencyPenalty != 0 || g.PresencePenalty != 0) && !strings.HasPrefix(model, "gemini-2.0"):
		return errors.New("penalty is not enabled for this model")
	case g.Schema != nil && g.MediaType != "application/json":
		return errors.New("response_json_schema needs the response mime type application/json")
	case beforeGemini3 && g.MediaType != "" && r.Tools != nil:
		return errors.New("function calling with a response mime type is unsupported")
	}
	return validateKeywords(r.Generation.Schema, "const", "$schema")
}

// validateOrder demands that a turn's calls are answered by the next, with nothing but responses,
// and that the user speaks first and last.
func (r geminiRequest) validateOrder() error {
	var open []string
	previous := "model"
	for i, c := range r.Contents {
		var called, answered []string
		for _, p := range c.Parts {
			if p.Call != nil {
				called = append(called, p.Call.Name)
			}
			if p.Response != nil {
				answered = append(answered, p.Response.Name)
			}
		}
		hasOtherParts := len(open) > 0 && len(c.Parts) != len(open)
		switch {
		case !slices.Equal(answered, open), hasOtherParts:
			return fmt.Errorf("contents[%d]: the function response parts must equal the function call parts", i)
		case c.Role == "user":
		case c.Role != "model", previous == "model":
			return fmt.Errorf("contents[%d]: a model turn must follow a user turn", i)
		}
		open = called
		previous = c.Role
	}
	if previous != "user" {
		return errors.New("contents must end with a user turn")
	}
	return nil
}

// validateSignatures takes a signature only on the kind of part that it came on. Of a turn's
// calls, the first must have one and the others none.
func (c geminiContent) validateSignatures(beforeGemini3 bool, wasSent func(string) bool) error {
	first := slices.IndexFunc(c.Parts, func(p geminiPart) bool { return p.Call != nil })
	for i, p := range c.Parts {
		subject := "text"
		if p.Call != nil {
			subject = "call"
		}
		switch {
		case i == first && p.Signature == "" && !beforeGemini3:
			return errors.New("function call is missing a thought_signature")
		case p.Signature == "", i == first && p.Signature == placeholderSignature:
		case p.Call != nil && i != first, !verify(p.Signature, subject, wasSent):
			return errors.New("thought signature is not valid")
		}
	}
	return nil
}
