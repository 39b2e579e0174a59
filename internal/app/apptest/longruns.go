package apptest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// Lines returns a text of n numbered lines, each of 10 bytes.
func Lines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line%05d\n", i)
	}
	return text.String()
}

// LongTool returns a tool whose result is a text, of which the model is shown 1,000 bytes at first.
func LongTool(tb testing.TB, name, method, text string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
	tb.Cleanup(server.Close)
	return HTTPTool(name, method, server.URL, `"max_result_bytes": 1000`)
}

// Reads returns a turn that reads a result from an offset.
func Reads(handle string, offset int) llmtest.Turn {
	return Calls(fmt.Sprintf(`read_result {"result": %q, "offset": %d}`, handle, offset))
}

// Summary is what Ponders says when it is asked for one.
const Summary = "Some steps are done."

// Ponders returns a script that outgrows a window of 3,000 tokens. It calls the tool "step" with n
// from 1 to 12, each time with a long thought, and then says "Done.". It keeps no state, so a
// fork or a replay goes on as the first run did.
func Ponders() llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) == 0 {
			return Says(Summary)
		}
		n := 0
		for _, m := range req.Messages {
			for _, call := range m.Calls {
				_, _ = fmt.Sscanf(strings.ReplaceAll(call.Arguments, " ", ""), `{"n":%d}`, &n) // other calls do not count
			}
		}
		if n >= 12 {
			return Says("Done.")
		}
		turn := Calls(fmt.Sprintf(`step {"n":%d}`, n+1))
		turn.Text = strings.Repeat("thought", 100)
		return turn
	}
}

// Pondering adds the provider "fake" with the script Ponders and that window. It returns the
// members of a prompt for it.
func (c Client) Pondering() (fake *llmtest.Server, members string) {
	c.TB.Helper()
	fake = c.Provider("fake", llmtest.OpenAIChat, Ponders()).SetWindow(llmtest.Window{Tokens: 3000})
	c.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 3000}}}`)
	return fake, Tools(LongTool(c.TB, "step", "get", Lines(200))) + `, "max_tool_rounds": 30`
}
