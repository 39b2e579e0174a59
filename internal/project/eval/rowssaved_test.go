package eval_test

import (
	"encoding/base64"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestASuiteOfRowsIsPreviewedSavedAndOutlined(t *testing.T) {
	t.Parallel()
	in := Start(t)
	data := base64.StdEncoding.EncodeToString([]byte("Ask;Sum;Tool\na;10;find\nb;20;pay\nTotal;30;\n"))

	in.Do("POST /checks/rows", `{"rows": {"file": "q.csv", "data": %q}, "variables": ["q", "sum"]}`, data).
		Has("count", "2", "columns", `["Ask","Sum","Tool"]`, "mapping", `{"sum":"Sum"}`, "notes.0", "~line 4")
	in.Send("POST /checks/rows", `{"rows": {"file": "q.csv", "data": ""}, "variables": ["."]}`).Refused(422, "variables[0]")

	in.Do("POST /suites", `{"name": "s", "prompt": %s, "mocks": [{"tool": "search", "live": true}], "cases": [{"name": "a"}],
		"rows": {"file": "q.csv", "data": %q, "columns": {"q": "Ask"}, "mocks": [{"tool": "{{tool}}", "live": true}]}}`, Asks("{{q}}"), data)
	in.Get("/suites/s/outline").Has("cases", "3", "row_cases", "2", "live_tools", `["find","pay","search"]`, "warnings.0", "~q.csv: line 4")
	in.Get("/suites/s/cases").Has("items.#.case.name", `["a","a (2)","b"]`)
}

func TestATagThatNoRowFillsInGetsAWarning(t *testing.T) {
	t.Parallel()
	Start(t).Do("POST /suites", `{"name": "s", "prompt": %s, "rows": {"file": "q.csv", "data": "cQox"},
		"mocks": [{"tool": "a", "result": {"in": {"json": 1}}}, {"tool": "b", "result": {"city": "{{q}}"}}],
		"scores": [{"name": "n", "cel": "answer.contains('{{q}}')"}]}`, Asks("{{q}}")).
		Has("warnings.#", "2", "warnings.0", "~mocks[1] has {{q}}, which stays as it is", "warnings.1", `~read a row's cell as variables["q"]`)
}
