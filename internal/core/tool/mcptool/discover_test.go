package mcptool_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestEveryPageIsListedAfresh(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		options.Tools, options.PageSize = nil, 100
		for i := range limits.MaxTools {
			options.Tools = append(options.Tools, mcptest.Tool{Name: fmt.Sprint("tool", i)})
		}
		server, client := serve(t, options)
		expect.Equal(t, "tools", len(discover(t, client).Tools), limits.MaxTools)

		server.SetTools(append(options.Tools, mcptest.Tool{Name: "one-too-many"})...)
		wantStage(t, client, tool.StageDiscovery, "limit of 300 tools", "--max-endpoint-tools")

		server.SetTools()
		expect.Equal(t, "tools", len(discover(t, client).Tools), 0)
		expect.Equal(t, "handshakes", server.Handshakes(), 1)
	})
}

func TestAListThatCannotBeHad(t *testing.T) {
	bulky := fmt.Sprintf(`{"name":"t","description":%q}`, strings.Repeat("x", limits.MaxReplyBytes/2))
	for name, tt := range map[string]struct {
		page  func(n int32) string
		text  string
		pages int32
	}{
		"one cursor":    {func(int32) string { return `"result":{"tools":[{"name":"t"}],"nextCursor":"a"}` }, "repeats a cursor", 2},
		"a cycle":       {func(n int32) string { return fmt.Sprintf(`"result":{"tools":[],"nextCursor":"%d"}`, n%3) }, "repeats a cursor", 4},
		"empty pages":   {func(n int32) string { return fmt.Sprintf(`"result":{"tools":[],"nextCursor":"%d"}`, n) }, "pages were empty", 101},
		"bulky pages":   {func(n int32) string { return fmt.Sprintf(`"result":{"tools":[%s],"nextCursor":"%d"}`, bulky, n) }, "--max-tool-reply-bytes", 8},
		"a huge page":   {func(int32) string { return `"result":{"tools":[` + bulky + "," + bulky + `]}` }, "--max-tool-reply-bytes", 1},
		"not a list":    {func(int32) string { return `"result":{"tools":"many"}` }, "not a list of tools", 1},
		"another thing": {func(int32) string { return `"result":{"status":"ok"}` }, "not a list of tools", 1},
		"a refusal":     {func(int32) string { return `"error":{"code":-32601,"message":"no tools here"}` }, "no tools here", 1},
	} {
		t.Run(name, func(t *testing.T) {
			var pages atomic.Int32
			_, client := serve(t, mcptest.Options{Middleware: intercept("tools/list", func(w http.ResponseWriter, m message) {
				m.reply(w, tt.page(pages.Add(1)))
			})})
			wantStage(t, client, tool.StageDiscovery, tt.text)
			expect.Equal(t, "pages", pages.Load(), tt.pages)
		})
	}
}

func TestAnEmptyCursorIsFollowedWhereItIsOne(t *testing.T) {
	const first = `"result":{"tools":[{"name":"a"}],"nextCursor":""}`
	for name, tt := range map[string]struct {
		revision, second string
		tools            int
	}{
		"a cursor":            {mcptest.Stateless, `"result":{"tools":[{"name":"b"}]}`, 2},
		"an end, and ignored": {mcptest.Stateless, first, 1},
		"an end, and refused": {mcptest.Stateless, `"error":{"code":-32602,"message":"invalid cursor"}`, 1},
		"an older revision's": {"2025-11-25", `"result":{"tools":[{"name":"b"}]}`, 1},
	} {
		_, client := serve(t, mcptest.Options{Revision: tt.revision, Middleware: intercept("tools/list", func(w http.ResponseWriter, m message) {
			if m.Params.Cursor == nil {
				m.reply(w, first)
			} else {
				m.reply(w, tt.second)
			}
		})})
		catalog := discover(t, client)
		expect.Equal(t, name, fmt.Sprint(len(catalog.Tools), catalog.Warnings), fmt.Sprint(tt.tools, " []"))
	}
}

func TestAServerWithoutToolsSaysSo(t *testing.T) {
	for revision, status := range map[string]int{"2025-11-25": http.StatusOK, mcptest.Stateless: http.StatusNotFound} {
		_, client := serve(t, mcptest.Options{Revision: revision, Middleware: intercept("tools/list", func(w http.ResponseWriter, m message) {
			m.refuse(w, status, -32601, "Method not found")
		})})
		wantStage(t, client, tool.StageDiscovery, "the server offers no tools")
	}
}

func TestAToolIsKeptAsItWasWritten(t *testing.T) {
	const schema = `{"type":"object","properties":{"z":{"maximum":12345678901234567890},"a":{"multipleOf":0.10}}}`
	const hints = `{"title":"Look up","readOnlyHint":true,"openWorldHint":false}`
	catalog := discover(t, answering(t, "tools/list", `{"tools":[
		{"name":"look up/v2","inputSchema":`+schema+`,"annotations":`+hints+`},
		{"name":"put","title":"Put","annotations":{"idempotentHint":true}},
		{"name":"drop","title":"Drop","description":"Drops it"}]}`))
	expect.Equal(t, "warnings", len(catalog.Warnings), 0)

	lookUp := find(t, catalog, "look up/v2")
	expect.Equal(t, "schema", string(lookUp.Parameters), schema)
	expect.Equal(t, "annotations", string(lookUp.Annotations), hints)
	for name, want := range map[string]string{"look up/v2": "Look up true false", "put": "Put false true", "drop": "Drops it false false"} {
		found := find(t, catalog, name)
		expect.Equal(t, "description, read-only and idempotent", fmt.Sprint(found.Description, " ", found.ReadOnly, found.Idempotent), want)
	}
}

func TestAFaultyToolCostsNoOther(t *testing.T) {
	catalog := discover(t, answering(t, "tools/list", `{"tools":[
		7,
		{"description":"nameless"},
		{"name":"sound"},
		{"name":"sound","description":"again"},
		{"name":"hints","annotations":{"readOnlyHint":"yes"}},
		{"name":"pattern","inputSchema":{"properties":{"id":{"type":"string","pattern":"(["}}}},
		{"name":"remote","inputSchema":{"properties":{"id":{"$ref":"https://schemas.example/id"}}}},
		{"name":"task","execution":{"taskSupport":"required"}}]}`))

	var names, warnings []string
	for _, found := range catalog.Tools {
		names = append(names, found.Name)
		if _, err := tool.NewCompiler(limits.MaxDepth).Compile(found.Parameters); err != nil || found.ReadOnly {
			t.Errorf("%s is read-only, or its schema fails: %v", found.Name, err)
		}
	}
	for _, warning := range catalog.Warnings {
		warnings = append(warnings, warning.Location+": "+warning.Message)
	}
	expect.Equal(t, "tools", strings.Join(names, " "), "sound hints pattern remote task")
	expect.Contains(t, strings.Join(warnings, "\n"),
		"/tools/0: it has no name", "/tools/1: it has no name", "sound: an earlier tool", `hints: its "annotations" is malformed`,
		"pattern: in its schema, at /properties/id/pattern", "remote: in its schema, at /properties/id/$ref", "task: it runs only as an MCP task")

	schema, _ := tool.NewCompiler(limits.MaxDepth).Compile(find(t, catalog, "pattern").Parameters)
	expect.Equal(t, "a string passes", schema.Validate(jsontext.Value(`{"id":"x"}`)), nil)
	expect.Equal(t, "a number passes", schema.Validate(jsontext.Value(`{"id":1}`)) == nil, false)
}

func TestAFaultyHeaderMarkMattersOnlyWhereHeadersAreSent(t *testing.T) {
	list := intercept("tools/list", func(w http.ResponseWriter, m message) {
		m.reply(w, `"result":{"tools":[
			{"name":"name","inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A: b"}}}},
			{"name":"type","inputSchema":{"properties":{"a":{"type":"array","x-mcp-header":"A"}}}},
			{"name":"item","inputSchema":{"properties":{"a":{"type":"array","items":{"type":"string","x-mcp-header":"A"}}}}},
			{"name":"ref","inputSchema":{"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"string","x-mcp-header":"A"}}}},
			{"name":"words","inputSchema":{"properties":{"x-mcp-header":{"default":{"x-mcp-header":"A"}}},"required":["x-mcp-header","b"]}},
			{"name":"twice","inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A"},"b":{"type":"string","x-mcp-header":"a"}}}}]}`)
	})
	for revision, kept := range map[string]int{"2025-11-25": 6, mcptest.Stateless: 1} {
		_, client := serve(t, mcptest.Options{Revision: revision, Middleware: list})
		catalog := discover(t, client)
		expect.Equal(t, "tools at "+revision, len(catalog.Tools), kept)
		expect.Equal(t, "warnings at "+revision, len(catalog.Warnings), 6-kept)
	}
}
