package eval_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// The Berkeley Function Calling Leaderboard has published its cases, two models' replies to them
// and its own verdict on each reply. A fake provider gives those replies again.
func TestACheckAgreesWithTheBerkeleyLeaderboard(t *testing.T) {
	t.Parallel()
	suite := readLeaderboard(t, "suite.json")
	published := map[string]map[string]gjson.Result{ // by model and case
		"gpt-4o-2024-08-06":  readReplies(t, "gpt-4o-2024-08-06-FC.jsonl"),
		"mistral-large-2407": readReplies(t, "mistral-large-2407-FC-Auto.jsonl"),
	}
	asked := func(question string, tools []string) string {
		return fmt.Sprint(question, slices.Sorted(slices.Values(tools)))
	}
	caseNames := map[string]string{}
	for _, c := range gjson.Get(suite, "cases").Array() {
		var tools []string
		for _, name := range c.Get("tools.#.definition.schema.name").Array() {
			tools = append(tools, name.Str)
		}
		caseNames[asked(c.Get("variables.question").Str, tools)] = c.Get("name").Str
	}

	in := Start(t, OnSQLite)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		reply, isKnown := published[req.Model][caseNames[asked(req.Last().Text, req.ToolNames())]]
		if !isKnown {
			t.Errorf("no case asks %q with the tools %v", req.Last().Text, req.ToolNames())
		}
		turn := Says(reply.Get("text").Str)
		for _, call := range reply.Get("calls").Array() {
			turn.Calls = append(turn.Calls, llmtest.Call{Name: call.Get("name").Str, Arguments: call.Get("arguments").Str})
		}
		return turn
	})
	path, _ := check(in.Client, `{"suite": %s, "variants": [
		{"name": "gpt-4o", "model": "fake/gpt-4o-2024-08-06"}, {"name": "mistral", "model": "fake/mistral-large-2407"}]}`, suite)
	reply := in.Await(path+"?wait=1m", "status", "failed").Has("variants.#.rated_cases", "[1239,1239]", "variants.1.against_baseline.verdict", "worse")
	t.Log(reply.Field("conclusion.0"))

	for _, variant := range gjson.Get(reply.Body, "variants").Array() {
		replies := published[strings.TrimPrefix(variant.Get("model").Str, "fake/")]
		var differing []string
		for name, passed := range verdicts(in.Client, path, variant.Get("name").Str) {
			if passed != replies[name].Get("passed").Bool() {
				differing = append(differing, name)
			}
		}
		t.Logf("%s differs in %v", variant.Get("name"), differing)
		if len(differing) > 10 {
			t.Errorf("%d verdicts differ from the leaderboard's", len(differing))
		}
	}
}

func readLeaderboard(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.SharedData(t, "bfcl", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readReplies(t *testing.T, name string) map[string]gjson.Result {
	t.Helper()
	byCase := map[string]gjson.Result{}
	for line := range strings.Lines(readLeaderboard(t, name)) {
		byCase[gjson.Get(line, "case").Str] = gjson.Parse(line)
	}
	return byCase
}

// verdicts returns whether a variant has passed each case of a check, by the case's name.
func verdicts(c Client, checkPath, variant string) map[string]bool {
	passed := map[string]bool{}
	for cursor := "0"; cursor != ""; {
		page := c.Get(checkPath + "/results?limit=200&variant=" + variant + "&cursor=" + cursor)
		for _, result := range gjson.Get(page.Body, "items").Array() {
			passed[result.Get("name").Str] = result.Get("passed").Bool()
		}
		cursor = gjson.Get(page.Body, "next_cursor").Str
	}
	return passed
}
