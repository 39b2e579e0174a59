package cli_test

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestAPausedCheckEndsItsCommandAndIsNoPass(t *testing.T) {
	t.Parallel()
	e, _, _ := shouting(t, func(req llmtest.Request) *llmtest.Turn {
		if req.Messages[0].Text == "down" {
			return &llmtest.Turn{Status: 400, Error: "not now"}
		}
		return nil
	})
	suite := func(first string) string {
		return file(t, "s.json", fmt.Sprintf(`{"name": "s", "prompt": %s, "cases": [
			{"name": "a", "variables": {"q": %q}}, {"name": "b", "variables": {"q": "b"}}, {"name": "c", "variables": {"q": "c"}}]}`, Asks("{{q}}"), first))
	}

	junit := filepath.Join(t.TempDir(), "report.xml")
	trial := e.run(t, "check", suite("a"), "--try", "1", "--junit", junit).
		exits(3, "The other 2 tries should take about 240 tokens.", "its trial ends with case 1", "/resume")
	expect.Contains(t, trial.stdout, "ok    a\n", "1 of 1 cases passed", "2 of 3 cases were not judged, as the check is paused")
	var report struct {
		Errors []string `xml:"testsuite>testcase>error"`
	}
	if err := xml.Unmarshal([]byte(textOf(t, junit)), &report); err != nil || len(report.Errors) != 1 {
		t.Errorf("%v in\n%s", err, textOf(t, junit))
	}

	path := suite("a")
	before := textOf(t, path)
	e.run(t, "check", path, "--budget-tokens", "100", "--update").exits(3, "the budget of 100 tokens is spent", "not updated")
	if textOf(t, path) != before {
		t.Error("a paused check has rewritten its suite")
	}
	e.run(t, "check", path, "--budget-usd", "1").exits(3, "a model had no price")
	e.run(t, "check", path, "--budget-usd", "-1").exits(2, "budget")
	e.run(t, "check", path, "--try", "3").exits(0)
	e.run(t, "check", suite("down"), "--max-failures", "1", "--concurrency", "1").exits(1, "1 of 1 cases failed before the check paused", "not now")
}
