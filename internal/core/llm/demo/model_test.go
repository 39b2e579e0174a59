package demo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
)

const notice = "(This is a scripted demo, not an LLM.)"

func ask(text string) llm.Request {
	return llm.Request{
		Messages: []llm.Message{{Role: llm.RoleUser, Parts: llm.Text(text)}},
		Tools: []llm.Tool{
			{Name: "get_user", Description: "Look up a customer"},
			{Name: "getUserOrders", Description: "List what a customer bought"},
			{Name: "get_weather", Description: "Current conditions and temperature", Parameters: jsontext.Value(
				`{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]}`)},
		},
	}
}

func generate(t *testing.T, req llm.Request) (message llm.Message, deltas []string) {
	t.Helper()
	reply, err := demo.New().Generate(t.Context(), req, func(d llm.Delta) { deltas = append(deltas, d.Text) })
	if err != nil || reply.Usage != (llm.Usage{}) {
		t.Fatalf("got usage %+v, error %v", reply.Usage, err)
	}
	return reply.Message, deltas
}

func TestChoosesTools(t *testing.T) {
	for _, tt := range []struct {
		message string
		choice  llm.ToolChoice
		want    []string
	}{
		{message: "How is the weather?", want: []string{"get_weather"}},
		{message: "What temperature is it?", want: []string{"get_weather"}},
		{message: "Show my order", want: []string{"getUserOrders"}},
		{message: "Hello", want: []string{"get_user"}},
		{message: "Use get_weather and get_user.", want: []string{"get_user", "get_weather"}},
		{message: "Get_weather for the user of these orders.", want: []string{"get_weather"}},
		{message: "Call getUserOrders", want: []string{"getUserOrders"}},
		{message: "Use get_user", choice: llm.ToolChoice{Mode: llm.ToolsRequired, Name: "get_weather"}, want: []string{"get_weather"}},
		{message: "Use get_user", choice: llm.ToolChoice{Mode: llm.ToolsNone}},
	} {
		req := ask(tt.message)
		req.ToolChoice = tt.choice
		message, _ := generate(t, req)
		var got []string
		for _, call := range message.ToolCalls {
			got = append(got, call.Name)
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%q with %v: called %v, want %v", tt.message, tt.choice, got, tt.want)
		}
	}
}

func TestFreeTextIsTheSubject(t *testing.T) {
	for message, want := range map[string]string{
		"What is the weather in São Paulo?":              "São Paulo",
		"I want to know the weather in St. Louis today.": "St. Louis",
		"Weather for Rio de Janeiro. Be brief.":          "Rio de Janeiro",
		"weather in 東京?":                                 "東京",
		`Weather at "the North Pole", please`:            "the North Pole",
		"Oslo weather?":                                  "Oslo weather",
	} {
		reply, _ := generate(t, ask(message))
		if got := reply.ToolCalls[0].Arguments; got != `{"location":"`+want+`"}` {
			t.Errorf("%q gave %s, want %q", message, got, want)
		}
	}
}

func afterResult(content string, isError bool) llm.Request {
	req := ask("Weather in Oslo?")
	req.Messages = append(req.Messages,
		llm.Message{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "1", Name: "get_weather"}}},
		llm.Message{Role: llm.RoleTool, ToolCallID: "1", Parts: llm.Text(content), IsError: isError})
	return req
}

func TestQuotesResults(t *testing.T) {
	for _, tt := range []struct {
		content string
		isError bool
		want    string
	}{
		{`{"city":"Oslo","wind_kph":4.50,"next":["rain",{"at":9}]}`, false, "returned city: Oslo, wind kph: 4.50, next: (rain, (at: 9))."},
		{"Cold\nand wet.", false, "returned Cold and wet."},
		{"", false, "returned nothing."},
		{strings.Repeat("é", 500), false, "returned " + strings.Repeat("é", 400) + "…"},
		{"Error: HTTP 404 Not Found", true, "failed. Error: HTTP 404 Not Found."},
	} {
		message, _ := generate(t, afterResult(tt.content, tt.isError))
		if want := "get_weather " + tt.want + " " + notice; message.Text() != want || message.ToolCalls != nil {
			t.Errorf("got %+v, want %q", message, want)
		}
	}
}

func TestStreamsWordsOnlyWhenAsked(t *testing.T) {
	req := ask("Hello")
	req.Tools = nil
	if _, deltas := generate(t, req); deltas != nil {
		t.Errorf("streamed %q unasked", deltas)
	}
	req.Settings.Stream = true
	message, deltas := generate(t, req)
	if text := message.Text(); strings.Join(deltas, "") != text || len(deltas) != len(strings.Fields(text)) || !strings.HasSuffix(text, notice) {
		t.Errorf("streamed %q for %q", deltas, text)
	}
}

func TestAnswersInTheFormat(t *testing.T) {
	const text = `"get_weather returned 4. ` + notice + `"`
	schema := jsontext.Value(`{"required":["n","summary"],"properties":{"n":{"type":"integer"},"summary":{"type":"string"}}}`)
	for want, format := range map[string]llm.Format{
		`{"answer":` + text + `}`:        {Type: llm.FormatJSON},
		`{"n":1,"summary":` + text + `}`: {Type: llm.FormatSchema, Schema: schema},
	} {
		req := afterResult("4", false)
		req.Settings.Format = format
		if message, _ := generate(t, req); message.Text() != want {
			t.Errorf("got %s, want %s", message.Text(), want)
		}
	}
}
