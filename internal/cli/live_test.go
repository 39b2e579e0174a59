package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/examples"
)

// TestLiveModel runs the weather example on a real model, if one is named.
func TestLiveModel(t *testing.T) {
	model := os.Getenv("LIVE_MODEL")
	if model == "" {
		t.Skip("set LIVE_MODEL, and LIVE_BASE_URL, LIVE_API_KEY or LIVE_KIND as your provider needs")
	}
	e := env{"LIVE_API_KEY": os.Getenv("LIVE_API_KEY"), "TOOLROOM_CONFIG": file(t, "config.json", fmt.Sprintf(
		`{"providers": [{"name": "live", "kind": %q, "base_url": %q, "api_key": "${LIVE_API_KEY:-}"}]}`,
		cmp.Or(os.Getenv("LIVE_KIND"), "openai-chat"), os.Getenv("LIVE_BASE_URL")))}

	for _, stream := range []bool{true, false} {
		prompt := file(t, "weather.yaml", fmt.Sprintf("%s\ntool_choice: required\nsettings: {stream: %t}\n", examples.Weather, stream))
		done := e.run(t, "run", prompt, "--var", "city=Oslo", "--model", "live/"+model, "--json").exits(0)
		run := gjson.Parse(done.stdout)
		t.Logf("%s%s", done.stderr, run.Get("output"))
		if !strings.Contains(run.Get(`tool_calls.#(status=="ok").result`).Str, "Oslo") || run.Get("output").Str == "" {
			t.Errorf("the model made no good call, or gave no answer: %s", done.stdout)
		}
	}
}
