package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// allLimits adds the trials that take long, and gives each a server of its own, so
// that its cost can be told.
var allLimits = os.Getenv("TEST_LIMITS") != ""

// A weight says whether a trial waits for allLimits.
type weight bool

const (
	light weight = false
	heavy weight = true
)

// A limit is tried with an input of its own size, and with one that is larger by one.
type limit struct {
	name    string
	weight  weight
	size    int
	refusal string                       // a part of what is said past it
	try     func(s capped, n int) string // returns what was said against the input
}

var limits = []limit{
	{"seconds of a call", heavy, 29, "timeout after 30s", func(s capped, n int) string {
		return trouble(s.callURL(s.listen(func(http.ResponseWriter, *http.Request) {
			time.Sleep(time.Duration(n)*time.Second + 200*time.Millisecond)
		})))
	}},
	{"seconds of run_code", heavy, 59, "60 s", func(s capped, n int) string {
		return trouble(s.run(calls(1, "run_code", fmt.Sprintf(`{"code": "import time; time.sleep(%d.2)"}`, n)), Bind("Platform Tools")))
	}},
	{"timeout_ms", light, 600_000, "600000", func(s capped, n int) string {
		return trouble(s.callURL(s.serve(pack(jsonType, "{}")), fmt.Sprint(`"timeout_ms": `, n)))
	}},
	{"bytes of an HTTP reply", light, 10 * mib, "--max-tool-reply-bytes", func(s capped, n int) string {
		return trouble(s.callURL(s.serve(pack(jsonType, sized(n, `"*"`, "x"))), `"read_only": true`))
	}},
	{"bytes of an MCP reply", heavy, 10 * mib, "--max-tool-reply-bytes", func(s capped, n int) string {
		return trouble(s.callMCP(func(start string) payload {
			return pack(jsonType, sized(n, start+`{"content": [{"type": "text", "text": "*"}]}}`, "x"))
		}))
	}},
	{"bytes of a result", light, 64 * kib, "the full result has 65537 bytes", func(s capped, n int) string {
		text := sized(n, "*", "é")
		return strings.TrimPrefix(s.callURL(s.serve(pack("text/plain", text))).Field("tool_calls.0.result"), text)
	}},
	{"calls in a round", light, 64, "64 calls in one round", func(s capped, n int) string {
		return trouble(s.run(calls(n, "ask", "{}"), Tools(Tool("ask"))))
	}},
	{"calls in a turn", heavy, 10_000, "limit of 10000", func(s capped, n int) string {
		return s.run(calls(n, "ask", "{}"), Tools(Tool("ask"))).Field("error")
	}},
	{"bytes of a turn", heavy, 4 * mib, "limit of 4194304", func(s capped, n int) string {
		return trouble(s.run([]payload{says(strings.Repeat("x", n))}))
	}},
	{"tools of an MCP server", heavy, 5000, "--max-endpoint-tools", func(s capped, n int) string {
		return s.listMCP(numbered(n, `{"name": "t#", "inputSchema": {"type": "object", "properties": {"p#": {"type": "string"}}}}`, ","))
	}},
	{"operations of a spec", heavy, 5000, "--max-endpoint-tools", func(s capped, n int) string {
		return s.pasteSpec(spec(operations(n, 3), "0"))
	}},
	{"bytes of a pasted spec", heavy, 32 * mib, "--max-spec-bytes", func(s capped, n int) string {
		return s.pasteSpec(sized(n, spec(operations(n/(8*kib), 90), `"*"`), "x"))
	}},
	{"bytes of a fetched spec in YAML", heavy, 32 * mib, "--max-spec-bytes", func(s capped, n int) string {
		return s.fetchSpec(pack("text/yaml", sized(n, specInYAML(n/(10*kib), 90)+"#*", "x")))
	}},
	{"bytes of a body", heavy, 16 * mib, "--max-request-bytes", func(s capped, n int) string {
		return s.refusal("POST /runs?wait=1m", sized(n, `{"prompt": {"model": "demo/demo", "messages": [{"role": "user", "content": "*"}]}}`, "word "))
	}},
	{"values of a body", heavy, mib, "--max-request-bytes", func(s capped, n int) string {
		return s.refusal("POST /runs?wait=1m", `{"prompt": {"model": "demo/demo", "messages": [`+
			strings.Repeat(`{"role": "user", "content": "x"},`, n/4)+`{"role": "user", "content": "{{a.0}}"}]}, "variables": {"a": [0`+strings.Repeat(",0", n-n/4*3-10)+`]}}`)
	}},
	{"values of a spec", heavy, 2 * mib, "--max-spec-bytes", func(s capped, n int) string {
		return s.fetchSpec(pack(jsonType, spec("", "[0"+strings.Repeat(",0", n-5)+"]")))
	}},
	{"separators of a spec in YAML", heavy, 2 * mib, "--max-spec-bytes", func(s capped, n int) string {
		return s.fetchSpec(pack("text/yaml", "openapi: 3.1.0\nx-further:\n"+numbered(n/2-2, "- a#: 0\n", "")+strings.Repeat("- 0\n", n%2)+"# a, b, in a comment"))
	}},
	{"levels of a body", light, 200, "--max-nesting", func(s capped, n int) string {
		return s.refusal("POST /runs", `{"prompt": "weather", "variables": {"city": `+nested(n-2, "[", "", "]")+`}}`)
	}},
	{"levels of YAML", light, 200, "--max-nesting", func(s capped, n int) string {
		return s.refusal("POST /runs", "prompt: weather\nvariables:\n  city:\n    "+strings.Repeat("- ", n-2)+"x", asYAML)
	}},
	{"levels of a schema", light, 200, "--max-nesting", func(s capped, n int) string {
		return s.callWith(nested(n-5, `{"additionalProperties": `, "{}", "}"), nested(n-5, `{"a": `, "1", "}"))
	}},
	{"levels of arguments", light, 200, "limit of 200 levels", func(s capped, n int) string {
		return s.callWith(`{"type": "object", "additionalProperties": {"$ref": "#"}}`, nested(n-1, `{"a": `, "{}", "}"))
	}},
	{"levels of a spec", light, 200, "--max-nesting", func(s capped, n int) string {
		return s.pasteSpec(spec(`"/a": {"get": {"parameters": [{"name": "a", "in": "query", "schema": `+nested(n-7, `{"items": `, "{}", "}")+`}]}}`, "0"))
	}},
	{"levels of a row", light, 200, "--max-nesting", func(s capped, n int) string {
		return s.upload("jsonl", `{"q": `+nested(n-1, "[", "", "]")+"}")
	}},
	{"bytes of a row", heavy, 16 * mib, "--max-request-bytes", func(s capped, n int) string {
		return s.upload("csv", "q\n"+sized(n, "*", "word ")+"\n")
	}},
	{"rows of an upload", heavy, 1_000_000, "--max-upload-rows", func(s capped, n int) string {
		return s.upload("csv", "q,note\n"+numbered(n, "Where is order #?,From the shop", "\n"))
	}},
	{"cases of a suite", heavy, 100_000, "100000 cases", func(s capped, n int) string {
		return s.refusal("POST /suites", `{"name": "s", "prompt": "weather", "cases": [`+
			numbered(n, `{"name": "#", "variables": {"city": "Oslo"}, "expect": {"rounds": 1}}`, ",")+`]}`)
	}},
	{"bytes of an upload", heavy, gib, "--max-upload-bytes", func(s capped, n int) string {
		return s.upload("csv", sized(n, "q\n*", strings.Repeat("word ", 2000)+"\n"))
	}},
	{"bytes of a workbook, unpacked", heavy, gib, "--max-upload-bytes", func(s capped, n int) string {
		row := sized(64*kib, `<row><c t="str"><v>x</v></c></row>*`, " ")
		room := n - unpackedSize(workbook("", "", 0))
		return s.upload("xlsx", workbook(strings.Repeat("x", room%len(row)), row, room/len(row)))
	}},
}

// A strain is an input that costs far more than its size, unless something stops it.
type strain struct {
	name    string
	weight  weight
	refusal string // a part of what is said against it, or empty if it succeeds
	try     func(s capped) string
}

var strains = []strain{
	{"a bomb from an HTTP tool", light, "--max-tool-reply-bytes", func(s capped) string {
		return trouble(s.callURL(s.serve(bomb(jsonType, `"`, "x")), `"read_only": true`))
	}},
	{"a bomb from an MCP server", light, "--max-tool-reply-bytes", func(s capped) string {
		return trouble(s.callMCP(func(start string) payload { return bomb(jsonType, start+`"`, "x") }))
	}},
	{"a bomb in an MCP event", heavy, "--max-tool-reply-bytes", func(s capped) string {
		return trouble(s.callMCP(func(start string) payload { return bomb(streamType, "data: "+start+"\n", "data: \n") }))
	}},
	{"a bomb as a spec", light, "--max-spec-bytes", func(s capped) string { return s.fetchSpec(bomb(jsonType, `"`, "x")) }},
	{"a bomb from a model", heavy, "limit of", func(s capped) string { return trouble(s.run([]payload{bomb(jsonType, `{"id": "`, "x")})) }},
	{"a bomb of a model's words", light, "limit of", func(s capped) string {
		event := `data: {"choices": [{"delta": {"content": "` + strings.Repeat("x", 8*kib) + `"}}]}` + "\n\n"
		return trouble(s.run([]payload{bomb(streamType, "", event)}, `"settings": {"stream": true}`))
	}},
	{"a bomb as a workbook", heavy, "--max-upload-bytes", func(s capped) string {
		return s.upload("xlsx", workbook("", strings.Repeat(" ", mib), kib))
	}},
	{"a workbook that repeats a long blank", heavy, "--max-upload-bytes", func(s capped) string {
		return s.upload("xlsx", workbook(strings.Repeat(" ", mib/2), `<row><c t="s"><v>0</v></c></row>`, 1_000_000))
	}},
	{"long headings over many rows", heavy, "--max-upload-bytes", func(s capped) string {
		return s.upload("csv", "q,"+numbered(900, strings.Repeat("h", kib)+"#", ",")+strings.Repeat("\nx", 999_000))
	}},
	{"a row of separators", heavy, "", func(s capped) string { return s.upload("csv", sized(16*mib, "sep= \nq\nx*", " ")) }},
	{"a deep result from an HTTP tool", light, "", func(s capped) string {
		return trouble(s.callURL(s.serve(pack(jsonType, nested(100_000, "[", "", "]")))))
	}},
	{"a deep result from an MCP server", light, "", func(s capped) string {
		return trouble(s.callMCP(mcpResult(`{"content": [], "structuredContent": ` + nested(900, `{"a": `, "1", "}") + "}")))
	}},
	{"an MCP result of a million levels", light, "not a JSON-RPC response", func(s capped) string {
		return trouble(s.callMCP(mcpResult(nested(1_000_000, "[", "", "]"))))
	}},
	{"an MCP result of empty blocks", heavy, "", func(s capped) string {
		return trouble(s.callMCP(mcpResult(sized(10*mib-kib, `{"content": [*{}]}`, "{},"))))
	}},
	{"an MCP list of empty entries", heavy, "--max-endpoint-tools", func(s capped) string { return s.listMCP(sized(10*mib-kib, "*0", "0,")) }},
	{"an MCP schema of tiny values", heavy, "", func(s capped) string {
		return s.listMCP(sized(10*mib-kib, `{"name": "t", "inputSchema": {"allOf": [*0]}}`, "0,"))
	}},
	{"an MCP schema that is deep and long", heavy, "", func(s capped) string {
		return s.listMCP(`{"name": "t", "inputSchema": ` + nested(150, `{"properties": {"a": `, sized(9*mib, `{"title": "*"}`, "x"), "}}") + "}")
	}},
	{"MCP schemas of many parts", heavy, "", func(s capped) string {
		return s.listMCP(numbered(2, `{"name": "t#", "inputSchema": {"allOf": [`+strings.Repeat("{},", 9900)+`{}]}}`, ","))
	}},
	{"a body of a million levels", light, "--max-nesting", func(s capped) string { return s.refusal("POST /runs", strings.Repeat("[", mib)) }},
	{"YAML of a million levels", heavy, "--max-nesting", func(s capped) string { return s.refusal("POST /runs", strings.Repeat("[", mib), asYAML) }},
	{"YAML of tiny values", heavy, "--max-request-bytes", func(s capped) string {
		return s.refusal("POST /runs", sized(16*mib, "[*0]", "0,"), asYAML)
	}},
	{"a variable of tiny values", heavy, "--max-request-bytes", func(s capped) string {
		return s.refusal("POST /runs", sized(16*mib, `{"prompt": {"model": "demo/demo", "messages": [{"role": "user", "content": "{{a.0}}"}]}, "variables": {"a": [*0]}}`, "0,"))
	}},
	{"a prompt of empty messages", heavy, "--max-request-bytes", func(s capped) string {
		return s.refusal("POST /runs", sized(16*mib, `{"prompt": {"model": "demo/demo", "messages": [*{}]}}`, "{},"))
	}},
	{"a prompt of short messages", heavy, "--max-request-bytes", func(s capped) string {
		return s.refusal("POST /runs?wait=1m", sized(16*mib, `{"prompt": {"model": "demo/demo", "messages": [*{"role":"user","content":"x"}]}}`, `{"role":"user","content":"x"},`))
	}},
	{"a pipeline of empty nodes", heavy, "--max-request-bytes", func(s capped) string {
		return s.refusal("POST /pipelines", sized(16*mib, `{"nodes": [*{}]}`, "{},"))
	}},
	{"a spec of tiny values", heavy, "--max-spec-bytes", func(s capped) string {
		return s.fetchSpec(pack(jsonType, sized(32*mib, spec("", "[*0]"), "0,")))
	}},
	{"a spec of tiny values in YAML", heavy, "--max-spec-bytes", func(s capped) string {
		return s.fetchSpec(pack("text/yaml", sized(32*mib, "openapi: 3.1.0\nx-further: [*0]", "0,")))
	}},
	{"a model's many calls", heavy, "limit of", func(s capped) string { return trouble(s.run(calls(300_000, "ask", "{}"), Tools(Tool("ask")))) }},
	{"a model's empty choices", heavy, "limit of", func(s capped) string {
		return trouble(s.run([]payload{pack(jsonType, sized(100*mib, `{"choices": [*{}]}`, "{},"))}))
	}},
	{"a model's deep error, which is tried again", heavy, "", func(s capped) string {
		return trouble(s.run([]payload{pack(jsonType, nested(9000, `{"error": `, sized(4*mib, `{"type": "invalid_request", "message": "*"}`, "x"), "}"))}))
	}},
	{"arguments that all break the schema", heavy, "limit of", func(s capped) string {
		return s.callWith(`{"properties": {"a": {"items": {"type": "string"}}}}`, sized(4*mib-kib, `{"a": [*0]}`, "0,"))
	}},
	{"arguments that fork a schema at each level", heavy, "limit of", func(s capped) string {
		branch := `{"properties": {"of": {"$ref": "#"}, "op": {"const": %q}}}`
		return s.callWith(`{"oneOf": [`+fmt.Sprintf(branch, "all")+", "+fmt.Sprintf(branch, "not")+`]}`, nested(40, `{"op": "not", "of": `, `{"op": "all"}`, "}"))
	}},
	{"a deep expression", light, "limit", func(s capped) string { return s.publish(gate(nested(5000, "(", "true", ")"))) }},
	{"an expression of deep lists", heavy, "limit", func(s capped) string { return s.publish(gate(nested(240, "[", "q", "]") + " == q")) }},
	{"an expression whose type doubles", heavy, "limit", func(s capped) string {
		return s.publish(gate("[1]" + strings.Repeat(".map(x, {x: x})", 40) + " == q"))
	}},
	{"a long expression", heavy, "limit", func(s capped) string { return s.publish(gate(sized(99_000, "*true", "[]==[]||"))) }},
	{"an expression whose text doubles", heavy, "limit", func(s capped) string {
		return s.decide(`q.replace("x", q) == ""`, sized(100*kib, `"*"`, "x"))
	}},
	{"an expression that repeats a text", heavy, "limit", func(s capped) string {
		return s.decide(`"%s".format([q.split("").map(c, q)]) == ""`, sized(50*kib, `"*"`, "x"))
	}},
	{"expressions that are all as hard as they may be", heavy, "", func(s capped) string {
		when := sized(1990, nested(12, "[", "q", "]")+".all(x, *true)", "x==x||")
		return s.publish(`{"id": "g", "kind": "gate", "branches": [` + numbered(50, `{"next": "end", "when": "`+when+`"}`, ",") + "]}")
	}},
	{"an expression that reads a value for each of its items", heavy, "", func(s capped) string {
		return s.decide(`q.items.all(n, n < q.most)`, sized(100*kib, `{"most": 1, "items": [*0]}`, "0,"))
	}},
}

// A cost is what a trial took of its server.
type cost struct {
	cpu  time.Duration
	peak int
}

// servers returns what makes a trial, on a server that must outlive it.
func servers(t *testing.T) func(t *testing.T, w weight, refusal string, try func(capped) string) cost {
	var shared capped
	if !allLimits {
		shared = startCapped(t)
	}
	return func(t *testing.T, w weight, refusal string, try func(capped) string) cost {
		t.Helper()
		s := shared
		if allLimits {
			s = startCapped(t)
		} else if w == heavy {
			t.Skip("set TEST_LIMITS=1 for the heavy trials")
		}
		s.TB = t
		before := s.cpu()
		if got := try(s); !strings.Contains(got, refusal) || refusal == "" && got != "" {
			t.Errorf("it was answered with %.500q, want %q", got, refusal)
		}
		s.Get("//readyz")
		used := cost{s.cpu() - before, s.peak()}
		t.Logf("%v of CPU time, %d MiB", used.cpu, used.peak/mib)
		return used
	}
}

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	t.Parallel()
	trial := servers(t)
	for _, l := range limits {
		t.Run(l.name, func(t *testing.T) {
			of := func(n int) func(capped) string { return func(s capped) string { return l.try(s, n) } }
			whole := trial(t, l.weight, "", of(l.size))
			trial(t, l.weight, l.refusal, of(l.size+1))
			if !allLimits {
				return
			}
			// Four times the input would cost 16 times as much if the cost were quadratic.
			quarter := trial(t, l.weight, "", of(l.size/4))
			if whole.cpu > 8*quarter.cpu+time.Second || whole.peak > 5*quarter.peak {
				t.Errorf("it cost %+v, and a quarter of it %+v", whole, quarter)
			}
		})
	}
}

func TestSmallInputsCannotCostMuch(t *testing.T) {
	t.Parallel()
	trial := servers(t)
	for _, s := range strains {
		t.Run(s.name, func(t *testing.T) { trial(t, s.weight, s.refusal, s.try) })
	}
}
