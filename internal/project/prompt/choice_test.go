package prompt_test

import (
	"fmt"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// callsWhileItMay is a model that calls find until that is forbidden.
func callsWhileItMay(req llmtest.Request) llmtest.Turn {
	if req.ToolChoice == "none" {
		return Says("Done.")
	}
	return Calls("find {}")
}

func TestEachToolChoiceReachesTheModel(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, callsWhileItMay)
	for written, want := range map[string]string{"none": "none", "auto": "auto", "required": "required", "any": "required"} {
		first := len(fake.Requests())
		in.Run(Tools(Tool("find")), fmt.Sprintf(`"tool_choice": %q`, written))
		if got := fake.Requests()[first].ToolChoice; got != want {
			t.Errorf("%s was sent as %s, want %s", written, got, want)
		}
	}
}

func TestABindingHasFiveRoundsUnlessItSaysOtherwise(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("notes", find)
	in.Provider("fake", llmtest.OpenAIChat, callsWhileItMay)
	in.Run(Bind("notes")).Has("rounds", "5", "stop_reason", "round_limit")
	in.Run(`"bindings": [{"max_tool_rounds": 20, "endpoints": [{"endpoint": "notes"}]}]`).Has("rounds", "20", "stop_reason", "round_limit")
}
