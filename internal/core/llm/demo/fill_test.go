package demo_test

import (
	"errors"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
)

// argumentsFor returns those of the model's call of a tool with these parameters.
func argumentsFor(t *testing.T, parameters string) string {
	t.Helper()
	req := ask("Weather in Oslo?")
	req.Tools = []llm.Tool{{Name: "weather", Parameters: jsontext.Value(parameters)}}
	reply, _ := generate(t, req)
	return reply.ToolCalls[0].Arguments
}

func TestFillsEachKindOfValue(t *testing.T) {
	for schema, want := range map[string]string{
		`true`:                                                    `"Oslo"`,
		`{"type":"string","examples":["Paris"]}`:                  `"Oslo"`,
		`{"type":"string","default":"metric"}`:                    `"metric"`,
		`{"type":"string","default":""}`:                          `"Oslo"`,
		`{"type":["string","null"],"default":null}`:               `"Oslo"`,
		`{"type":"string","enum":["c","f"]}`:                      `"c"`,
		`{"type":"string","maxLength":2}`:                         `"Os"`,
		`{"const":12345678901234567890}`:                          `12345678901234567890`,
		`{"type":"integer","examples":[42]}`:                      `42`,
		`{"type":"integer","exclusiveMinimum":10}`:                `11`,
		`{"type":"integer","minimum":5,"maximum":50}`:             `5`,
		`{"type":"number","minimum":0,"maximum":0.5}`:             `0.5`,
		`{"type":["null","boolean"]}`:                             `true`,
		`{"anyOf":[{"type":"null"},{"type":"integer"}]}`:          `1`,
		`{"oneOf":[{"const":"a"},{"const":"b"}]}`:                 `"a"`,
		`{"type":"array","items":{"type":"string"},"minItems":2}`: `["Oslo","Oslo"]`,
		`{"items":true,"type":"array"}`:                           `["Oslo"]`,
	} {
		got := argumentsFor(t, `{"type":"object","required":["v"],"properties":{"v":`+schema+`,"optional":{}}}`)
		if got != `{"v":`+want+`}` {
			t.Errorf("%s gave %s, want %s", schema, got, want)
		}
	}
}

func TestFillsTheParametersOfOrdinaryTools(t *testing.T) {
	for name, tt := range map[string]struct{ parameters, want string }{
		"none":                {``, `{}`},
		"a sole optional one": {`{"properties":{"q":{"type":"string"}}}`, `{"q":"Oslo"}`},
		"as Pydantic writes them": {
			`{"type":"object","required":["address","size","note"],
			"properties":{"address":{"$ref":"#/$defs/Address"},"size":{"$ref":"#/$defs/Size"},
				"note":{"anyOf":[{"type":"string"},{"type":"null"}]},"limit":{"type":"integer","default":10}},
			"$defs":{"Size":{"type":"string","enum":["small","large"]},
				"Address":{"type":"object","required":["city"],"properties":{"city":{"type":"string"}}}}}`,
			`{"address":{"city":"Oslo"},"note":"Oslo","size":"small"}`,
		},
		"in draft 7": {`{"$ref":"#/definitions/Q","definitions":{"Q":{"required":["n"],"properties":{"n":{"type":"number"}}}}}`, `{"n":1}`},
	} {
		if got := argumentsFor(t, tt.parameters); got != tt.want {
			t.Errorf("%s: got %s, want %s", name, got, tt.want)
		}
	}
}

func TestRefusesAFormatThatItCannotFill(t *testing.T) {
	for _, schema := range []string{
		`{"required":["zip"],"properties":{"zip":{"type":"string","pattern":"^\\d{4}$"}}}`,
		`{"type":"array","minItems":2000000000}`,
		`{"$ref":"#/$defs/A","$defs":{"A":{"type":"object","required":["a","b"],"properties":{"a":{"$ref":"#/$defs/A"},"b":{"$ref":"#/$defs/A"}}}}}`,
	} {
		req := afterResult("4", false)
		req.Settings.Format = llm.Format{Type: llm.FormatSchema, Schema: jsontext.Value(schema)}
		_, err := demo.New().Generate(t.Context(), req, nil)
		if refusal, ok := errors.AsType[*llm.Error](err); !ok || refusal.Kind != llm.BadRequest {
			t.Errorf("%s gave %v, want a bad request", schema, err)
		}
	}
}
