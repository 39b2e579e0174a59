package llmtest_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// A vandal spoils the first match of a pattern in each request.
type vandal struct{ pattern, replacement string }

func (v vandal) RoundTrip(req *http.Request) (*http.Response, error) {
	data, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body := regexp.MustCompile(`^(.*?)`+v.pattern).ReplaceAllString(string(data), "${1}"+v.replacement)
	req = req.Clone(req.Context())
	req.Body, req.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	return http.DefaultTransport.RoundTrip(req)
}

// The scenarios prove something only if the fakes are strict.
func TestFakesRefuseASpoiledRequest(t *testing.T) {
	shared := map[vandal]string{
		{`\{`, `{"unknown":1,`}:                     "unknown",
		{`"name":"weather"`, `"name":"a b"`}:        "must match",
		{`"type":"string"`, `"type":"array"`}:       "missing items",
		{`"properties"`, `"anyOf":[],"properties"`}: "top level",
		{`"second"`, `"third"`}:                     "unexpected result",
	}
	for kind, own := range map[llmtest.Kind]map[vandal]string{
		llmtest.OpenAI: {
			{`,"strict":false`, ""}:                 "additionalProperties",
			{`"encrypted_content":"`, `"status":"`}: "was not found",
			{`\{"type":"reasoning".*?\].*?\},`, ""}: "without its required reasoning",
			{`"id":"fc_\w+",`, ""}:                  "without its required following item",
		},
		llmtest.OpenAIChat: {
			{`"arguments":"\{`, `"arguments":"`}:             "not a JSON object",
			{`"first"`, `"` + strings.Repeat("x", 41) + `"`}: "must be unique and match",
		},
		llmtest.Anthropic: {
			{`Think`, "Blink"}:                           "invalid signature",
			{`\{"type":"thinking".*?\},`, ""}:            "must start with a thinking block",
			{`"text":"Weather in Oslo\?"`, `"text":" "`}: "non-whitespace",
			{`"first"`, `"functions.add:0"`}:             "must be unique and match",
			{`"type":"auto"`, `"type":"any"`}:            "forces tool use",
		},
		llmtest.Gemini: {
			{`,"thoughtSignature":"[^"]+"`, ""}:                                         "missing a thought_signature",
			{`"thoughtSignature":"fake`, `"thoughtSignature":"`}:                        "not valid",
			{`parametersJsonSchema`, "parameters"}:                                      "unknown",
			{`,\{"functionResponse"`, `]},{"role":"user","parts":[{"functionResponse"`}: "must equal the function call parts",
		},
	} {
		turn := llmtest.Turn{Reasoning: "Think.", Calls: []llmtest.Call{{ID: "first", Name: "weather"}, {ID: "second", Name: "weather"}}}
		c := newSetup(kind, false).start(t, turn)
		c.Settings.Reasoning.Effort = "low"
		c.turn()
		for _, faults := range []map[vandal]string{shared, own} {
			for v, want := range faults {
				c.reconnect(kind, llm.Connection{BaseURL: c.fake.URL, Client: &http.Client{Transport: v}})
				expect.Contains(t, string(kind)+": "+c.failure().Error(), "HTTP 400", want)
			}
		}
	}
}
