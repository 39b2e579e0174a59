package cli_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/examples"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheExampleSuitePassesAndThenNamesAChangedCall(t *testing.T) {
	t.Parallel()
	example := filepath.Join(testenv.Root(t), "examples", "weather.suite.yaml")
	env{}.run(t, "check", example).exits(0).
		prints("ok    a plain city\nok    the service is down\nweather: 2 of 2 cases passed, with recorded tools, on demo/scripted, which is not an LLM\n")

	changed := file(t, "weather.yaml", strings.ReplaceAll(string(examples.Weather), "location", "city"))
	junit := filepath.Join(t.TempDir(), "report.xml")
	failed := env{}.run(t, "check", example, "--prompt", changed, "--junit", junit).exits(1, "2 of 2 cases failed")
	expect.Contains(t, failed.stdout, `FAIL  a plain city
      round 1: the recording has no result for this call of get_weather (recording)
        expected get_weather {"location":"Oslo"}
        got      get_weather {"city":"Oslo"}
`)
	var report struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(textOf(t, junit)), &report); err != nil || len(report.Failures) != 2 {
		t.Fatalf("%v in\n%s", err, textOf(t, junit))
	}
	expect.Contains(t, report.Failures[1], `get_weather {"city":"Lima"}`)
}

func TestASavedSuiteIsCheckedByItsName(t *testing.T) {
	t.Parallel()
	in := Start(t)
	recorded := in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`)
	in.Do("POST /suite-recordings", `{"name": "cities", "runs": [%q]}`, recorded.Field("id"))
	server := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": in.Token}

	expect.Contains(t, server.run(t, "check", "cities").exits(0).stdout, "cities: 1 of 1 cases passed")
	changed := file(t, "weather.yaml", strings.ReplaceAll(string(examples.Weather), "location", "city"))
	server.run(t, "check", "cities", "--prompt", changed).exits(1, "1 of 1 cases failed")
	server.run(t, "check", "cities", "--update").exits(2, "--update: rewrites a file")
	server.run(t, "check", "towns").exits(2, `"towns"`, "and no file of that name")
}

func TestUpdateRecordsAndAcceptsAndKeepsComments(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	e, _ := fakeModel(t,
		Calls(`find {"n": 1}`), Says("One."), // is recorded
		Says("None."), // is accepted
		Says("None."),
		Calls(`find {"n": 2}`), // is not in the recording
	)
	suite := file(t, "s.yaml", fmt.Sprintf("\ufeff# Ours\r\nname: s\r\nprompt: %s\r\ncases:\r\n  - name: \"a \\0 <b>\" # odd\r\n",
		strings.Join(strings.Fields(Prompt(Tools(HTTPTool("find", "post", backend.URL+"/find")))), " ")))

	e.run(t, "check", suite, "--update", "--live", "--junit", suite+".xml").exits(0, "Updated 1 of 1")
	expect.Contains(t, textOf(t, suite), "# Ours", "# odd", "result: 'POST /find {\"n\": 1}'", "rounds: 1", "- tool: find")
	if err := xml.Unmarshal([]byte(textOf(t, suite+".xml")), new(any)); err != nil {
		t.Error(err)
	}
	expect.Contains(t, e.run(t, "check", suite, "--update").exits(0, "Updated 1 of 1").stdout, "a call of find is missing")
	expect.Contains(t, textOf(t, suite), "# odd", "rounds: 0", "recording:")
	e.run(t, "check", suite).exits(0)

	before := textOf(t, suite)
	if e.run(t, "check", suite, "--update").exits(1, "Updated 0 of 1", "add --live"); textOf(t, suite) != before {
		t.Error("a case that could not be accepted was changed")
	}
	if n := len(backend.Requests("/find")); n != 1 {
		t.Errorf("the backend had %d requests, want only the live one", n)
	}
}

func TestAFaultySuiteIsRefusedByItsLine(t *testing.T) {
	t.Parallel()
	const start = "name: s\nprompt: weather\ncases:\n  - name: a\n    variables: {city: Oslo}\n"
	for want, text := range map[string]string{
		"line 6: cases[0].expects":              start + "    expects: {}\n",
		"line 7: cases[0].expect.answer.cel":    start + "    expect:\n      answer: {cel: 'anser == 1'}\n",
		"line 6: cases[1].variables.city":       start + "  - name: b\n",
		"line 6: model: there is no provider":   start + "model: nobody/m\n",
		"line 2: prompt: there is no prompt":    strings.Replace(start, "weather", "climate", 1),
		"missing.yaml":                          strings.Replace(start, "weather", "missing.yaml", 1),
		"line 3: cases: must hold from 1 to 10": "name: s\nprompt: weather\ncases: []\n",
	} {
		env{}.run(t, "check", file(t, "s.yaml", text)).exits(2, want).prints("")
	}
	suite := file(t, "s.yaml", start)
	env{}.run(t, "check", suite, "--model", "nobody/m").exits(2, "--model")
	env{}.run(t, "check", suite, "--repeat", "101").exits(2, "--repeat")
	env{}.run(t, "check", suite, "--junit", suite).exits(2, "--junit")
}
