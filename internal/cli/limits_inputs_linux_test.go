package cli_test

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
	asYAML     = "Content-Type: application/yaml"
)

// sized returns a text of n bytes: the template, with the unit over and over in
// place of its *, and spaces at the end for the remainder.
func sized(n int, template, unit string) string {
	room := n - len(template) + len("*")
	return strings.Replace(template, "*", strings.Repeat(unit, room/len(unit)), 1) + strings.Repeat(" ", room%len(unit))
}

func nested(levels int, start, core, end string) string {
	return strings.Repeat(start, levels) + core + strings.Repeat(end, levels)
}

// numbered joins n items, each with its number in place of every #.
func numbered(n int, item, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, separator)
}

func turn(message string) payload {
	return pack(jsonType, `{"choices": [{"finish_reason": "stop", "message": {`, message, `}}]}`)
}

func says(text string) payload { return turn(`"content": "` + text + `"`) }

// calls returns a turn of n calls of the tool.
func calls(n int, tool, arguments string) []payload {
	call := fmt.Sprintf(`{"id": "c#", "function": {"name": %q, "arguments": %q}}`, tool, arguments)
	return []payload{turn(`"tool_calls": [` + numbered(n, call, ",") + `]`)}
}

// callURL has a model call a tool at url once.
func (s capped) callURL(url string, members ...string) Reply {
	return s.run(calls(1, "t", "{}"), Tools(HTTPTool("t", "post", url, members...)))
}

// callWith has a model call a tool that has this schema.
func (s capped) callWith(schema, arguments string) string {
	tool := fmt.Sprintf(`{"name": "t", "description": "A tool", "parameters": %s, "request": {"method": "post", "url": %q}}`, schema, s.serve(pack(jsonType, "{}")))
	return trouble(s.run(calls(1, "t", arguments), Tools(tool)))
}

// An mcpReply makes a server's reply from the start of a response, up to its result.
type mcpReply func(start string) payload

func mcpResult(result string) mcpReply {
	return func(start string) payload { return pack(jsonType, start, result, "}") }
}

// addMCP adds an endpoint whose server has these replies for its list and its calls.
func (s capped) addMCP(list, call mcpReply) (name, refusal string) {
	url := s.listen(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply := map[string]mcpReply{
			"initialize": mcpResult(`{"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}`),
			"tools/list": list,
			"tools/call": call,
		}[gjson.GetBytes(body, "method").Str]
		switch id := gjson.GetBytes(body, "id"); {
		case reply != nil:
			reply(`{"jsonrpc": "2.0", "id": `+id.Raw+`, "result": `).ServeHTTP(w, r)
		case r.Method == http.MethodPost && !id.Exists():
			w.WriteHeader(http.StatusAccepted)
		default:
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
	})
	name = s.newName()
	return name, s.refusal("POST /endpoints", fmt.Sprintf(`{"name": %q, "kind": "mcp", "url": %q}`, name, url))
}

func (s capped) listMCP(tools string) string {
	_, refusal := s.addMCP(mcpResult(`{"tools": [`+tools+`]}`), nil)
	return refusal
}

func (s capped) callMCP(reply mcpReply) Reply {
	name, _ := s.addMCP(mcpResult(`{"tools": [{"name": "t", "inputSchema": {"type": "object"}}]}`), reply)
	return s.run(calls(1, "t", "{}"), Bind(name))
}

// spec returns an OpenAPI document of the paths, with one further member.
func spec(paths, further string) string {
	return `{"openapi": "3.1.0", "paths": {` + paths + `}, "x-further": ` + further + `}`
}

func (s capped) fetchSpec(document payload) string {
	url := s.serve(document)
	return s.refusal("POST /endpoints", fmt.Sprintf(`{"name": %q, "kind": "http", "url": %q, "spec_url": %[2]q}`, s.newName(), url))
}

func (s capped) pasteSpec(document string) string {
	return s.refusal("POST /endpoints", fmt.Sprintf(`{"name": %q, "kind": "http", "url": %q, "spec": %q}`, s.newName(), s.URL, document))
}

// operations returns n paths, each with a schema of its own that has the properties.
func operations(n, properties int) string {
	schema := `{"type": "object", "properties": {` + numbered(properties, `"p#": {"type": "string", "description": "One of the fields of @, in a few words"}`, ", ") + `}}`
	return numbered(n, `"/things/#": {"post": {"requestBody": {"content": {"application/json": {"schema": `+strings.ReplaceAll(schema, "@", "#")+`}}}}}`, ", ")
}

func specInYAML(n, properties int) string {
	fields := numbered(properties, `
                p#:
                  type: string
                  description: One of the fields of @`, "")
	return "openapi: 3.1.0\npaths:" + numbered(n, `
  /things/#:
    post:
      requestBody:
        content:
          application/json:
            schema:
              properties:`+strings.ReplaceAll(fields, "@", "#"), "") + "\n"
}

// publish publishes the pipeline p, whose input q may be any JSON.
func (s capped) publish(nodes ...string) string {
	return s.refusal("POST /pipelines", strings.Replace(Pipeline(nodes...), `"q"`, `{"name": "q", "type": "json"}`, 1))
}

func gate(when string) string {
	return fmt.Sprintf(`{"id": "g", "kind": "gate", "branches": [{"when": %q, "next": "end"}]}`, when)
}

// upload stores a file's rows, and begins one of them.
func (s capped) upload(format, file string) string {
	s.Do("POST /pipelines", Pipeline(Review("r")))
	return s.refusal("POST /pipelines/p/tasks?try=1&format="+format, file)
}

// decide sends a row through a gate, and returns the task's error.
func (s capped) decide(when, value string) string {
	if refusal := s.publish(gate(when)); refusal != "" {
		return refusal
	}
	batch := s.Do("POST /pipelines/p/tasks?wait=1m", `[{"q": %s}]`, value)
	for batch.Field("counts.pending") != "0" {
		batch = s.Wait(batch.BatchPath())
	}
	return s.Get("/pipelines/p/tasks?batch=" + batch.Field("id")).Field("items.0.error")
}

// workbook returns an .xlsx file with one shared string, and a sheet that has
// the heading q and then the piece, many times.
func workbook(shared, piece string, times int) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name, start, end string, times int) {
		part, _ := archive.Create(name)
		fmt.Fprint(part, start)
		for range times {
			_, _ = io.WriteString(part, piece)
		}
		fmt.Fprint(part, end)
	}
	add("_rels/.rels", `<Relationship Type="officeDocument" Target="book.xml"/>`, "", 0)
	add("_rels/book.xml.rels", `<Relationship Type="sharedStrings" Target="strings.xml"/>`, `<Relationship Id="1" Type="worksheet" Target="1.xml"/>`, 0)
	add("book.xml", `<sheet name="1" id="1"/>`, "", 0)
	add("strings.xml", "<si><t>"+shared, "</t></si>", 0)
	add("1.xml", `<sheetData><row><c t="str"><v>q</v></c></row>`, "</sheetData>", times)
	archive.Close()
	return file.String()
}

func unpackedSize(file string) (size int) {
	archive, _ := zip.NewReader(strings.NewReader(file), int64(len(file)))
	for _, part := range archive.File {
		size += int(part.UncompressedSize64)
	}
	return size
}
