package engine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// ledgerText returns numbered lines, with characters of several bytes.
func ledgerText(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "order %d → 已发货\n", i)
	}
	return text.String() + "the total is 4711"
}

// serveText returns the URL of a server that answers with a text.
func serveText(t *testing.T, text string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
	t.Cleanup(server.Close)
	return server.URL
}

// splitNote returns a result's own text, and the arguments of the next read if it has a note.
func splitNote(result string) (text, next string) {
	text, note, _ := strings.Cut(result, "\n[truncated: ")
	_, next, _ = strings.Cut(note, "read_result with ")
	return text, next
}

// readsToTheEnd calls a tool, follows each note, and then answers with all that it has read.
func readsToTheEnd(call string) llmtest.Script {
	var read strings.Builder
	return func(req llmtest.Request) llmtest.Turn {
		if req.Last().Role != "tool" {
			return Calls(call)
		}
		text, next := splitNote(req.Last().Text)
		read.WriteString(text)
		if next != "" {
			return Calls("read_result " + next)
		}
		return Says(asRead(read.String()))
	}
}

// asRead makes one word of a text, which a fake streams at once.
func asRead(text string) string { return strings.NewReplacer(" ", "_", "\n", "|").Replace(text) }

func TestALongResultIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	in := Start(t)
	text := ledgerText(400)
	fake := in.Provider("fake", llmtest.OpenAIChat, readsToTheEnd("ledger {}"))
	// The reads count toward no binding, and may follow its last round.
	in.Run(Tools(HTTPTool("ledger", "get", serveText(t, text), `"max_result_bytes": 1000`)), `"max_tool_rounds": 1`).Has(
		"status", "completed", "output", asRead(text), "rounds", "10",
		"tool_calls.0.truncated", "true", "tool_calls.0.result_bytes", fmt.Sprint(len(text)), "tool_calls.0.handle", "r1",
		"tool_calls.0.result", `~call read_result with {"result": "r1", "offset": 998}`,
		"tool_calls.1.built_in", "read_result", "tool_calls.9.truncated", "false")
	if first := fake.Requests()[0].ToolNames(); !slices.Equal(first, []string{"ledger"}) {
		t.Errorf("the first request offers %q", first)
	}
}

func TestReadsWaitForNobodyAndEndAtFifty(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("ask {}")
		}
		return callsForever(`read_result {"result": "r1", "offset": 20}`)(req)
	})
	held := in.Run(Tools(Tool("ask", `"max_result_bytes": 10`)), `"auto_tool_calls": false`)
	in.Do("POST "+held.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "a person has written 25 b"}]}`, held.CallID(0)).
		Has("stop_reason", "round_limit", "rounds", "51", "tool_calls.50.result", " 25 b")
}

func TestAPatternGivesThePassagesThatMatch(t *testing.T) {
	t.Parallel()
	in := Start(t)
	text := ledgerText(5000)
	read := func(arguments string) string { return `read_result {"result": "r1", ` + arguments + `}` }
	in.Model(Calls("ledger {}"), Calls(
		read(`"pattern": "(?i)TOTAL is \\d+$"`),
		read(`"pattern": "^order (7|8|4000) "`),
		read(`"pattern": "order \\d*00 "`),
		read(`"pattern": "refund", "offset": null`),
		read(`"pattern": "^rder", "offset": 1`),
		read(`"pattern": "x*"`),
	), Says("Done."))
	run := in.Run(Tools(HTTPTool("ledger", "get", serveText(t, text), `"max_result_bytes": 2000`))).Has(
		"tool_calls.1.result", "~order 4999 → 已发货\nthe total is 4711",
		"tool_calls.3.result", fmt.Sprintf(`~{"result": "r1", "offset": %d, "pattern": "order \\d*00 "}`, strings.Index(text, "order 500 ")),
		"tool_calls.4.result", "~Nothing matches", "tool_calls.5.result", "~Nothing matches", "tool_calls.6.result", "~more passages match")
	if passages := run.Field("tool_calls.2.result"); strings.Count(passages, "[offset ") != 2 || !strings.Contains(passages, "order 4000 ") {
		t.Errorf("matches that are near each other are not one passage: %s", passages)
	}
}

func TestABadReadGetsAnErrorAndTheRunGoesOn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	tools := Tools(HTTPTool("ledger", "get", serveText(t, ledgerText(100)), `"max_result_bytes": 100`))
	in.Model(
		Calls("ledger {}", "ledger {}", "ledger {}", "ledger {}", "ledger {}", "ledger {}", "ledger {}", "ledger {}", "ledger {}"), Says("Nine."),
		Calls("ledger {}"), Calls(
			`read_result {"result": "r9"}`,
			`read_result {"result": "r1", "offset": 1e30}`,
			`read_result {"result": "r1", "offset": -1}`,
			`read_result {"result": "r1", "pattern": "(a{1000}){1000}"}`,
			`read_result {"result": "r1", "pattern": ".{999}.{999}.{999}"}`,
			`read_result {"result": "r1", "pattern": "(?<=a)b"}`,
			`read_result {"result": "r1", "offset": 9}`,
		), Says("Done."))
	in.Run(tools).Has("tool_calls.8.handle", "r9")
	in.Run(tools).Has("output", "Done.",
		"tool_calls.1.error", `~this run has no result "r9"`,
		"tool_calls.2.error", "~there is nothing at offset",
		"tool_calls.3.status", "invalid",
		"tool_calls.4.error", "~too costly", "tool_calls.5.error", "~too costly", "tool_calls.6.error", "~not valid",
		"tool_calls.7.result", "~→ 已发货\norder 1") // from the start of the character
}

func TestAPromptsOwnReadResultKeepsItsName(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Model(Calls("read_result {}"), Calls(`toolroom_read_result {"result": "r1", "offset": 4}`), Says("Done."))
	in.Run(Tools(HTTPTool("read_result", "get", serveText(t, "one two"), `"max_result_bytes": 4`))).Has("tool_calls.1.result", "two")
	if note := fake.Requests()[1].Last().Text; !strings.Contains(note, "call toolroom_read_result with") {
		t.Errorf("the note is %q", note)
	}
}
