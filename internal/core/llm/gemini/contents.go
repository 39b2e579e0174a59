package gemini

import (
	"cmp"
	"mime"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// unsigned is the signature that Gemini takes for calls that it did not make:
// "skip_thought_signature_validator", in base64 like any other.
const unsigned = "c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="

type content struct {
	Role  string `json:"role,omitzero"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      *string           `json:"text,omitzero"` // empty only to carry a signature
	Thought   bool              `json:"thought,omitzero"`
	Inline    blob              `json:"inlineData,omitzero"`
	File      fileData          `json:"fileData,omitzero"`
	Call      *functionCall     `json:"functionCall,omitzero"`
	Response  *functionResponse `json:"functionResponse,omitzero"`
	Signature string            `json:"thoughtSignature,omitzero"`
}

func (p part) isCall() bool { return p.Call != nil }

type blob struct {
	MediaType string `json:"mimeType"`
	Data      []byte `json:"data"`
}

type fileData struct {
	MediaType string `json:"mimeType"`
	URL       string `json:"fileUri"`
}

type functionCall struct {
	ID        string         `json:"id,omitzero"`
	Name      string         `json:"name,omitzero"`
	Arguments jsontext.Value `json:"args,omitzero"`
}

type functionResponse struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Outcome outcome `json:"response"`
	Files   []part  `json:"parts,omitempty"`
}

type outcome struct {
	Output string `json:"output,omitzero"`
	Error  string `json:"error,omitzero"`
}

// contents spells a dialogue. The calls of a step stay in one turn, and the
// next holds a response to each and nothing else.
func contents(turns []llm.Turn, early bool) []content {
	var list []content
	for _, turn := range turns {
		if turn.Role == llm.RoleUser {
			list = append(list, content{Role: "user", Parts: parts(turn.Parts)})
			continue
		}
		list = append(list, content{Role: "model", Parts: modelParts(turn, early)})
		if len(turn.Calls) > 0 {
			list = appendResults(list, turn.Calls, early)
		}
	}
	return list
}

// modelParts puts the turn's calls into the places that its native parts keep
// for them, so that each signature stays on the part that it came on.
func modelParts(turn llm.Turn, early bool) []part {
	list, ok := exchange.Layout(turn, part.isCall)
	if !ok {
		list = parts(turn.Parts)
		for range turn.Calls {
			list = append(list, part{Call: &functionCall{}})
		}
	}
	calls, signed := turn.Calls, false
	for _, p := range list {
		if p.isCall() {
			*p.Call = functionCall{ID: calls[0].ID, Name: calls[0].Name, Arguments: jsontext.Value(calls[0].Arguments)}
			calls, signed = calls[1:], signed || p.Signature != ""
		}
	}
	if first := slices.IndexFunc(list, part.isCall); first >= 0 && !signed && !early {
		list[first].Signature = unsigned
	}
	return list
}

// appendResults answers each call. Files that a response cannot hold follow as
// the user's.
func appendResults(list []content, calls []llm.Call, early bool) []content {
	results := content{Role: "user"}
	var attached []llm.Call
	for _, call := range calls {
		response := &functionResponse{ID: call.ID, Name: call.Name, Outcome: outcome{Output: call.Output()}}
		if call.Failed {
			response.Outcome = outcome{Error: call.Output()}
		}
		if files := call.Files(); early || slices.ContainsFunc(files, refusedInResponse) {
			attached = append(attached, call)
		} else {
			response.Files = parts(files)
		}
		results.Parts = append(results.Parts, part{Response: response})
	}
	list = append(list, results)
	if files := llm.Attachments(attached); files != nil {
		list = append(list, content{Role: "user", Parts: parts(files)})
	}
	return list
}

func refusedInResponse(file llm.Part) bool {
	return file.URL != "" || !slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "application/pdf"}, file.MediaType)
}

func parts(neutral []llm.Part) []part {
	list := make([]part, len(neutral))
	for i, p := range neutral {
		switch {
		case !p.IsFile():
			list[i].Text = &p.Text
		case p.URL != "":
			list[i].File = fileData{MediaType: mediaTypeAt(p), URL: p.URL}
		default:
			list[i].Inline = blob{MediaType: p.MediaType, Data: p.Data}
		}
	}
	return list
}

// mediaTypeAt guesses the type of a file that has a URL, since the API demands one.
func mediaTypeAt(file llm.Part) string {
	if file.Type == llm.PartPDF {
		return "application/pdf"
	}
	address, _, _ := strings.Cut(file.URL, "?")
	if guess := cmp.Or(file.MediaType, mime.TypeByExtension(path.Ext(address))); strings.HasPrefix(guess, "image/") {
		return guess
	}
	return "image/jpeg"
}
