package scoring

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// MaxCodeInputBytes bounds a score's code, run and case together, as JSON. Python holds
// several times as much once it has read them.
const MaxCodeInputBytes = 32 << 20

// A codeInput is what the harness reads. With no run, it only verifies the code.
type codeInput struct {
	Code string         `json:"code"`
	Run  *codeRun       `json:"run,omitzero"`
	Case jsontext.Value `json:"case,omitzero"`
}

// A codeRun is a run as the API shows it, and the variables that CEL has. JSON values stay as
// they were written, so that a long integer keeps its digits.
type codeRun struct {
	run.Run
	Answer    string           `json:"answer"`
	JSON      jsontext.Value   `json:"json"`
	Variables prompt.Variables `json:"variables"`
	Calls     []codeCall       `json:"calls"`
	Rounds    int              `json:"rounds"` // in place of the run's own, which counts built-in tools too
	Tokens    int64            `json:"tokens"`
	LatencyMS int64            `json:"latency_ms"`
}

type codeCall struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	Round     int            `json:"round"`
	Result    string         `json:"result"`
}

func newCodeInput(code string, subject Subject) (codeInput, error) {
	e := subject.ForExpression()
	r := &codeRun{
		Run: subject.Run, Answer: e.Answer, JSON: validOrNull([]byte(e.Answer)), Variables: e.Variables,
		Rounds: e.Rounds, Tokens: e.Tokens, LatencyMS: e.LatencyMS,
	}
	for _, c := range e.Calls {
		r.Calls = append(r.Calls, codeCall{Tool: c.Tool, Arguments: validOrNull(c.Arguments), Round: c.Round, Result: c.Result})
	}
	written, err := json.Marshal(subject.Case, json.WithMarshalers(withoutFileData()), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return codeInput{}, fault.Invalid("", "the case cannot be given to Python: %v", err)
	}
	return codeInput{Code: code, Run: r, Case: written}, nil
}

// validOrNull returns nil, which is written as null, for a text that is not JSON.
func validOrNull(text jsontext.Value) jsontext.Value {
	if !text.IsValid() {
		return nil
	}
	return text
}

// withoutFileData writes null for the content of each file, image and PDF.
func withoutFileData() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(out *jsontext.Encoder, _ []byte) error { return out.WriteToken(jsontext.Null) }),
		json.MarshalToFunc(func(out *jsontext.Encoder, _ run.FileData) error { return out.WriteToken(jsontext.Null) }),
		json.MarshalToFunc(func(out *jsontext.Encoder, part llm.Part) error {
			if strings.HasPrefix(part.URL, "data:") {
				part.URL = ""
			}
			type plainPart llm.Part // which does not come back to this function
			return json.MarshalEncode(out, plainPart(part))
		}),
	)
}

// file returns the input as the sandbox gets it, and refuses one of more than limit bytes.
func (in codeInput) file(limit int) (tool.File, error) {
	data, err := json.Marshal(in, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return tool.File{}, fault.Invalid("", "the run cannot be given to Python: %v", err)
	}
	if len(data) > limit {
		return tool.File{}, fault.New(fault.KindTooLarge, "the code, the run and the case have %d bytes of JSON, and the limit for Python is %d", len(data), limit)
	}
	return tool.File{Name: inputFile, Blob: tool.NewBlob(data)}, nil
}
