package redact_test

import (
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// The check is paused while the value is marked, so its later tries must not bring that back.
func TestValueThatIsMarkedLaterLeavesSuitesAndTheirChecks(t *testing.T) {
	t.Parallel()
	for _, value := range []string{"hush-hush-tenant", "hushed"} { // the second is sought only where it was sent
		t.Run(value, func(t *testing.T) {
			t.Parallel()
			in, backend := Start(t), StartBackend(t)
			url := backend.URL + "/find?t=" + value
			expand := strings.NewReplacer("VALUE", value, "LONG", strings.Repeat("x", 20_000)).Replace
			in.Do("POST /suites", expand(`{"name": "s", "prompt": %s, "mocks": [{"tool": "find", "result": "VALUE LONG VALUE"}],
				"cases": [
					{"name": "mocked by the suite", "expect": {"answer": {"equals": "no"}}},
					{"name": "recorded", "recording": [{"tool": "find", "result": "It is VALUE"}]},
					{"name": "mocked", "mocks": [{"tool": "find", "error": "Not VALUE"}]}],
				"rows": {"file": "a.csv", "data": "cQox", "name": "{{q}}",
					"recording": [{"tool": "other", "result": "It is VALUE"}], "mocks": [{"tool": "find", "result": {"t": "VALUE"}}]}}`),
				demoPrompt("find", finder(url, `"marks": {"query.t": "plain"}`)))
			check := "/suite-checks/" + in.Do("POST /suite-checks?wait=1m", `{"suite": "s", "try": 1}`).Field("id")

			in.Do("POST /prompts", "%s", demoPrompt("find", finder(url, `"marks": {"query.t": "secret"}`)))
			in.Do("POST "+check+"/resume?wait=1m", "").Has("passed_cases", "3")
			for _, path := range []string{"/suites/s", "/suites/s/cases", check + "/results", "/runs"} {
				in.Get(path).Lacks(value)
			}
			in.Restart()
			in.MustNotHold(value)
		})
	}
}
