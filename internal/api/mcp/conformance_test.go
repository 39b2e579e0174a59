package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

var toolScenarios = []string{
	"tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-audio", "tools-call-embedded-resource",
	"tools-call-mixed-content", "tools-call-error", "tools-call-with-progress", "json-schema-2020-12", "server-sse-multiple-streams",
}

// scenarios are those that are run, by revision. The suite's others are of resources, prompts,
// completions, extensions and DNS rebinding, or else they are these, which do not apply:
//
//   - tools-call-sampling, tools-call-elicitation, elicitation-* and input-required-result-*:
//     the gateway asks its client nothing. A backend's question goes to a person, in the inbox.
//   - tools-call-with-logging and logging-set-level: it does not declare logging, or pass on a backend's.
//   - server-sse-polling: it ends no stream early and resumes none. A client repeats the call.
var scenarios = map[string][]string{
	"2025-11-25":      append([]string{"server-initialize", "ping", "server-session-lifecycle"}, toolScenarios...),
	mcptest.Stateless: append([]string{"server-stateless", "caching", "http-header-validation", "http-custom-header-server-validation"}, toolScenarios...),
}

// checksLeftOut are the checks within those scenarios that do not apply, with the reason.
var checksLeftOut = map[string]string{
	"sep-2575-server-rejects-undeclared-capability":   "no tool needs a capability of the client",
	"sep-2575-missing-capability-http-400":            "likewise",
	"sep-2549-prompts-list-caching-hints":             "a toolset has no prompts",
	"sep-2549-resources-list-caching-hints":           "or resources",
	"sep-2549-resources-templates-list-caching-hints": "likewise",
}

// timedScenario gives some replies only 500 ms, which a busy machine can miss. It gets three tries.
const timedScenario = "server-stateless"

func TestConformance(t *testing.T) {
	t.Parallel()
	node, module := testenv.Node(t, 22), testenv.NodeModule(t, "@modelcontextprotocol", "conformance", "dist", "index.js")
	in := Start(t)
	passedOn := make(chan struct{}, 1)
	in.MCP("m", scenarioTools(in, passedOn)...)
	in.Toolset("suite", Bind("m"))
	s := suite{t, node, module, withToken(in.WithToken("suite", "runner"), passedOn) + "/mcp/suite"}

	var all []scenario
	for revision, names := range scenarios {
		for _, name := range names {
			all = append(all, scenario{name, revision})
		}
	}
	for one, faults := range s.run(all...) {
		for try := 1; len(faults) > 0 && one.name == timedScenario && try < 3; try++ {
			t.Logf("%v is run again after %q", one, faults)
			faults = s.run(one)[one]
		}
		for _, fault := range faults {
			t.Errorf("%v: %s", one, fault)
		}
	}
}

// withToken returns the URL of a proxy that adds a client's token, as the suite sends none.
// It signals each report of progress that it passes on.
func withToken(c Client, passedOn chan<- struct{}) string {
	target, _ := url.Parse(c.URL)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		ErrorLog: log.New(io.Discard, "", 0), // the suite hangs up on its streams
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Set("Authorization", "Bearer "+c.Token)
		},
		ModifyResponse: func(resp *http.Response) error {
			resp.Body = progressTap{resp.Body, passedOn}
			return nil
		},
	})
	c.TB.Cleanup(proxy.Close)
	return proxy.URL
}

type progressTap struct {
	io.ReadCloser
	seen chan<- struct{}
}

func (tap progressTap) Read(p []byte) (int, error) {
	n, err := tap.ReadCloser.Read(p)
	if bytes.Contains(p[:n], []byte("notifications/progress")) {
		tap.seen <- struct{}{}
	}
	return n, err
}

type scenario struct{ name, revision string }

// A suite is the conformance suite, aimed at a URL.
type suite struct {
	t                 *testing.T
	node, module, url string
}

// run runs scenarios in one process, and returns the faults of each.
func (s suite) run(all ...scenario) map[scenario][]string {
	var commands [][]string
	folders := map[scenario]string{}
	for _, one := range all {
		folders[one] = s.t.TempDir()
		commands = append(commands, []string{"server", "--url", s.url, "--scenario", one.name, "--spec-version", one.revision, "--output-dir", folders[one]})
	}
	argument, _ := json.Marshal(commands) // it has only strings
	cmd := exec.CommandContext(s.t.Context(), s.node, "testdata/conformance.mjs", s.module, string(argument))
	cmd.Env = []string{"DO_NOT_TRACK=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
	s.t.Logf("%d scenarios took %v of Node's CPU", len(all), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	faults := map[scenario][]string{}
	for one, folder := range folders {
		faults[one] = faultsIn(folder)
	}
	return faults
}

// faultsIn returns the failures and warnings that a scenario has left in a folder.
func faultsIn(folder string) (faults []string) {
	files, _ := filepath.Glob(filepath.Join(folder, "*", "checks.json"))
	if len(files) != 1 {
		return []string{"it has not run"}
	}
	text, _ := os.ReadFile(files[0]) // or it is no JSON
	var checks []struct{ ID, Status, ErrorMessage string }
	if err := json.Unmarshal(text, &checks); err != nil {
		return []string{err.Error()}
	}
	var anyPassed bool
	for _, check := range checks {
		anyPassed = anyPassed || check.Status == "SUCCESS"
		if isFault := check.Status == "FAILURE" || check.Status == "WARNING"; isFault && checksLeftOut[check.ID] == "" {
			faults = append(faults, check.ID+": "+check.ErrorMessage)
		}
	}
	if !anyPassed {
		faults = append(faults, "no check has passed")
	}
	return faults
}

const schema202012 = `{
	"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "additionalProperties": false,
	"$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"city": {"type": "string"}}}},
	"properties": {"address": {"$ref": "#/$defs/address"}, "contactMethod": {"enum": ["phone", "email"]}, "phone": {"type": "string"}, "email": {"type": "string"}},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]}, "then": {"required": ["phone"]}, "else": {"required": ["email"]}
}`

// scenarioTools returns the tools that the scenarios expect. The gateway sends only the newest
// report of progress, so the next is made once one has been passed on.
func scenarioTools(in *Install, passedOn <-chan struct{}) []mcptest.Tool {
	text := &sdk.TextContent{Text: "Hello"}
	image := &sdk.ImageContent{MIMEType: "image/png", Data: []byte(picturetest.PNG(1, 1))}
	resource := &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "test://note", MIMEType: "text/plain", Text: "A note"}}
	reply := func(content ...sdk.Content) sdk.ToolHandler {
		return mcptest.Reply(&sdk.CallToolResult{Content: content})
	}
	tools := []mcptest.Tool{
		{Name: "test_simple_text", Handler: reply(text)},
		{Name: "test_image_content", Handler: reply(image)},
		{Name: "test_audio_content", Handler: reply(&sdk.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF")})},
		{Name: "test_embedded_resource", Handler: reply(resource)},
		{Name: "test_multiple_content_types", Handler: reply(text, image, resource)},
		{Name: "test_error_handling", Handler: mcptest.Reply(&sdk.CallToolResult{IsError: true, Content: []sdk.Content{text}})},
		{Name: "test_tool_with_progress", Handler: func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			for _, done := range []float64{0, 50, 100} {
				_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: done, Total: 100})
				select {
				case <-passedOn:
				case <-ctx.Done():
				}
			}
			return mcptest.Text("Done"), nil
		}},
		{Name: "json_schema_2020_12_tool", Schema: schema202012},
		{Name: "test_custom_headers", Schema: `{"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}`},
		{Name: "test_streaming_elicitation"},
		{Name: "test_logging_tool"},
		{Name: "test_trigger_tool_change", Handler: func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			in.Toolset("suite", Bind("m"), Tools(Tool(fmt.Sprint("added_", time.Now().UnixNano()))))
			return mcptest.Text("Changed"), nil
		}},
	}
	for i := range tools {
		tools[i].Description = "A scenario calls it."
	}
	return tools
}
