package eval

import (
	"cmp"
	"errors"
	"os"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
)

// FuzzSuite wants a file to be refused with a fault, or else to be a suite whose stored
// form reads back as itself, and whose cases can judge a run and accept its calls.
func FuzzSuite(f *testing.F) {
	example, err := os.ReadFile("../../../examples/weather.suite.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example))
	f.Add(`{"name":"s","prompt":{"model":"a/b","messages":[{"role":"user","content":"{{a}}"}]},"repeat":2,"pass_rate":0.5,"cases":[{"name":"c",
		"variables":{"a":[1]},"instruction":"i","messages":[{"role":"user","content":"m"}],"follow_ups":["f",[{"type":"text","text":"g"}]],
		"recording":[{"tool":"find","arguments":"{","edit":{"q":1},"result":null,"images":[{"media_type":"image/png","data":"AA=="}]}],
		"expect":{"calls":[{"tool":"pay"},{"tool":"find","including":{"q":"a"}}],"in_order":true,"only":true,"not_called":["x"],"rounds":1,"max_cost_usd":1,
		"answer":{"equals":"a","contains":["b"],"pattern":"c+","schema":{"type":"object"},"cel":"json.total > size(calls)"}}}]}`)
	schemas := tool.NewCompiler(50)
	completed := finished(`{"total": 3}`, `find {"q": "a"}`, `find {"q": "b"}`, `pay {}`)
	waiting := completed
	waiting.Status = run.Waiting

	f.Fuzz(func(t *testing.T, text string) {
		suite, matchers, err := readSuite(text, schemas)
		if err != nil {
			if _, ok := errors.AsType[*fault.Error](err); !ok {
				t.Fatalf("not a fault: %v", err)
			}
			return
		}
		if again, _, err := readSuite(jsonOf(suite), schemas); err != nil || jsonOf(again) != jsonOf(suite) {
			t.Fatalf("it is stored as %s, and then as %s: %v", jsonOf(suite), jsonOf(again), err)
		}
		for i, m := range matchers {
			c := suite.Cases[i]
			report := func(r run.Run) []Divergence { return forReport(m.divergences(c, r, run.Recorded)) }
			if len(c.recording(nil).Calls) != len(c.Recording) || len(report(waiting)) == 0 || len(report(completed)) > maxDivergences {
				t.Fatalf("case %d is misjudged", i)
			}
			if m.accept(completed); m.unmet(scoring.CallsOf(completed)) != nil {
				t.Fatalf("case %d has accepted a run whose calls it does not expect: %s", i, jsonOf(m.Expectations))
			}
		}
	})
}

func readSuite(text string, schemas *tool.Compiler) (suite Suite, matchers []*matcher, err error) {
	source, err := document.Parse([]byte(text), document.Limits{MaxBytes: 1 << 20, MaxDepth: 50})
	if err == nil {
		err = source.Decode(&suite)
	}
	if err == nil {
		err = suite.validate()
	}
	for _, c := range suite.Cases {
		m, _ := c.Expect.compile(schemas)
		matchers = append(matchers, m)
		err = cmp.Or(err, c.validate(schemas))
	}
	return suite, matchers, err
}
