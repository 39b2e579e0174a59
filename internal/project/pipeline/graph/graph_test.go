package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// compile reads nodes in YAML, for the inputs q, amount and due.
func compile(t *testing.T, nodes string) (*graph.Graph, []error) {
	t.Helper()
	text := "name: p\ninputs: [q, {name: amount, type: number}, {name: due, type: datetime}]\nnodes: [" + nodes + "]"
	source, err := document.Parse([]byte(text), document.Limits{MaxBytes: 1 << 20, MaxDepth: 50})
	if err != nil {
		t.Fatal(err, nodes)
	}
	var doc graph.Document
	if err := source.Decode(&doc); err != nil {
		t.Fatal(err, nodes)
	}
	prompts := map[string]prompt.Pinned{}
	for _, node := range doc.Nodes {
		for _, field := range node.Fields {
			if field.Prompt != nil {
				prompts[field.Name] = prompt.Pinned{Document: *field.Prompt.Document}
			}
		}
	}
	return graph.Compile(doc, prompts, tool.NewCompiler(50))
}

func subtask(id, next string, fields ...string) string {
	return fmt.Sprintf("{id: %s, kind: subtask, next: %s, fields: [%s]}", id, next, strings.Join(fields, ", "))
}

// filled is a field that a person fills in. Other members may follow its type.
func filled(name, typeAndMore string) string {
	return fmt.Sprintf("{name: %s, source: input, type: %s}", name, typeAndMore)
}

// reads is an LLM field whose prompt is text.
func reads(name, text string) string {
	return fmt.Sprintf("{name: %s, source: llm, type: long_text, prompt: {model: a/b, messages: [{role: user, content: %q}]}}", name, text)
}

// gate is two nodes: the gate g, which leads to yes if its condition holds, and yes.
func gate(when string) string {
	return fmt.Sprintf("{id: g, kind: gate, branches: [{when: %q, next: yes}]}, {id: yes, kind: review}", when)
}

func TestFaults(t *testing.T) {
	a := filled("a", "short_text")
	for nodes, want := range map[string]string{
		"":                                             "nodes: must hold from 1",
		"{id: end, kind: review}":                      "nodes[0].id: end is taken",
		"{id: r, kind: check}":                         "nodes[0].kind",
		"{id: n, kind: subtask}":                       "needs at least one",
		"{id: r, kind: review, next: r}":               "nodes[0].next: leads back to r",
		"{id: r, kind: review, on_fail: r}":            `nodes[0].on_fail: there is no subtask "r"`,
		"{id: r, kind: review, max_reworks: -1}":       "nodes[0].max_reworks",
		"{id: g, kind: gate, branches: [{next: end}]}": "branches[0]: needs when or sample",
		"{id: g, kind: gate, branches: [{sample: 5, next: end}]}":                "branches[0].sample: must be from 0 to 1",
		"{id: g, kind: gate, branches: [{sample: 1, next: x}]}":                  `branches[0].next: there is no node "x"`,
		"{id: r, kind: review}, {id: s, kind: review}":                           "nodes[1].id: no task can reach s",
		"{id: r, kind: review, next: n, on_fail: n}, " + subtask("n", "end", a):  "n does not come before",
		subtask("n", "end", a, a):                                                "fields[1].name: another input or field",
		subtask("n", "end", filled("q", "code")):                                 "fields[0].name: another input or field",
		subtask("n", "end", filled("two words", "code")):                         "fields[0].name: must start",
		subtask("n", "end", filled("a", "colour")):                               "fields[0].type",
		subtask("n", "end", filled("a", "select, options: [x, X]")):              "options[1]",
		subtask("n", "end", filled("a", "json, schema: {type: thing}")):          "fields[0].schema",
		subtask("n", "end", strings.Replace(reads("a", "x"), "llm", "input", 1)): "must be llm to have a prompt",
		subtask("n", "end", "{name: a, type: number, source: static, value: x}"): "fields[0].value: must be a number",
		subtask("n", "end", reads("a", "{{qq}}")):                                "{{qq}} is neither an input",
		subtask("n", "end", reads("a", "{{a}}")):                                 "{{a}} has no value yet",
		subtask("n", "end", reads("a", "{{b}}"), reads("b", "x")):                "{{b}} has no value yet",
		subtask("n", "end", a, reads("b", "{{a.part}}")):                         "which is not json",
		subtask("n", "m", reads("b", "{{a}}")) + ", " + subtask("m", "end", a):   "{{a}} has no value yet",
		gate("q =="):           "branches[0].when: at character 5",
		gate("qq == 1"):        "undeclared reference to 'qq'",
		gate("amount"):         "must be true or false",
		gate("amount == 3"):    "3.0",
		gate("q.matches('(')"): "branches[0].when",
		subtask("n", "g", a) + ", " + gate("a > 3"): "no matching overload",
	} {
		if _, faults := compile(t, nodes); len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", nodes, faults, want)
		}
	}
}

func TestWhatAGateCanRead(t *testing.T) {
	fields := subtask("n", "g", filled("stars", "rating"), filled("order", "json"), filled("note", "long_text, optional: true"), filled("sure", "boolean"))
	values := rawjson.ParseObject([]byte(`{"q": "Hi", "amount": 3, "due": "2026-03-31", "stars": 4, "order": {"lines": [{"n": 2}]}, "note": null, "sure": true, "review_reason": ""}`))
	for _, when := range []string{
		"q.lowerAscii() == 'hi'", "amount > 2 && amount * 2.0 == 6.0", "due < timestamp('2026-04-01T00:00:00Z')",
		"stars == 4 && stars > 3.5", "order.lines.exists(l, l.n == 2)", "note == null", "sure", "review_reason == ''",
	} {
		for when, want := range map[string]string{when: "yes", "!(" + when + ")": graph.End} {
			g, faults := compile(t, fields+", "+gate(when))
			if faults != nil {
				t.Fatal(when, faults)
			}
			if next, err := g.Route(g.Node("g"), values, 1); next != want || err != nil {
				t.Errorf("%s leads to %s: %v", when, next, err)
			}
		}
	}
}

func TestACostlyExpressionIsStopped(t *testing.T) {
	g, _ := compile(t, gate("q.all(a, q.all(b, q.all(c, true)))"))
	values := rawjson.Object{{Name: "q", Value: jsontext.Value("[" + strings.Repeat("1,", 2000) + "1]")}}
	if _, err := g.Route(g.Node("g"), values, 1); err == nil || !strings.Contains(err.Error(), "cost limit") {
		t.Error(err)
	}
}

func TestAModelsAnswerIsReadByItsFieldsType(t *testing.T) {
	const refused = ""
	for field, answers := range map[string]map[string]string{
		"short_text":                        {" a b\n": `"a b"`, "a\nb": refused, " ": refused},
		"long_text":                         {"```\na\n```": "\"```\\na\\n```\""},
		"long_text, optional: true":         {"": "null"},
		"code":                              {"```go\n\tx()\n```": `"\tx()"`, "x()": `"x()"`},
		"boolean":                           {"Yes.": "true", "**FALSE**": "false", "not really": refused, "1": refused},
		"number":                            {"-1.50": "-1.50", "42.": "42", "1,234": refused, ".5": refused, "1e999": refused, "about 3": refused},
		"rating, max: 3":                    {"3.0": "3", "4": refused, "0": refused, "1.5": refused},
		"datetime":                          {`"2026-03-31"`: `"2026-03-31"`, "2026-03-31T14:00:00+02:00": `"2026-03-31T14:00:00+02:00"`, "03/04/2026": refused},
		"select, options: [Low, etc., '2']": {"low.": `"Low"`, "ETC.": `"etc."`, "2": `"2"`, "high": refused},
		"json, schema: {type: array}":       {"```json\n[1, 2.0]\n```": "[1,2.0]", "{}": refused, "[1] and more": refused, "Here: [1]": refused},
	} {
		g, faults := compile(t, subtask("n", "end", filled("a", field)))
		if faults != nil {
			t.Fatal(faults)
		}
		for answer, want := range answers {
			if got, err := g.Field("a").Read(answer); string(got) != want || (err != nil) != (want == refused) {
				t.Errorf("%s reads %q as %s, %v", field, answer, got, err)
			}
		}
	}
}
