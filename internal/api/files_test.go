package api_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func withFiles(prompt string, files ...string) string {
	return `{"prompt": ` + prompt + `, "files": [` + strings.Join(files, ", ") + `]}`
}

func wantBody(t *testing.T, reply Reply, want string) {
	t.Helper()
	if reply.Body != want {
		t.Errorf("the body is %.200q, want %.200q", reply.Body, want)
	}
}

func TestABadFileIsRefusedByItsField(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model()
	var many []string
	for i := range 101 {
		many = append(many, File(fmt.Sprint(i), ""))
	}
	for file, reason := range map[string]string{
		File("a/b.csv", "x"):                     `files[1].name: "a/b.csv" is a path`,
		File(`C:\b.csv`, "x"):                    "is a path",
		File("/etc/passwd", "x"):                 "is a path",
		File("..", "x"):                          "is a path",
		File(" ", "x"):                           "files[1].name: is empty",
		File("a\nb", "x"):                        "control character",
		File(strings.Repeat("é", 128), "x"):      "is 256 bytes long",
		File("out", "x"):                         "the folder that programs write to",
		File("a.csv", "x"):                       `files[1].name: "a.csv" is also the name of files[0]`,
		`{"name": "b"}`:                          "files[1].data: is required",
		`{"name": "b", "data": null}`:            "files[1].data: must be text in base64",
		`{"name": "b", "data": "a,b"}`:           "files[1].data: must be text in base64",
		`{"name": "b", "data": "data:,eA=="}`:    "not a data: URL",
		`{"name": "b", "data": "", "path": "b"}`: "files[1].path: unknown field",
		strings.Join(many, ","):                  "files: has 102 files, and the limit is 100",
		File("b.csv", ""):                        `files: only run_code can read "a.csv", and the prompt does not have that tool; bind the endpoint "Platform Tools"`,
	} {
		in.Send("POST /runs", withFiles(Prompt(), File("a.csv", "x"), file)).Refused(422, reason)
	}
	in.Get("/runs").Has("items.#", "0")
}

func TestACallsResultIsWholeOrRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`ask {}`, `ask {}`, `ask {"n": "x"}`), Says("Done."))
	run := in.Run(Tools(Tool("ask", `"max_result_bytes": 1024`)))
	result := func(i int) string { return "GET " + run.Path() + "/calls/" + run.CallID(i) + "/result" }
	in.Send(result(0), "").Refused(409, "no result yet; its status is needs_response")
	in.Send("GET "+run.Path()+"/calls/none/result", "").Refused(404, `there is no call "none"`)

	long := strings.Repeat("<script>é", 1000)
	done := in.Do("POST "+run.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": %q}, {"call_id": %q, "content": "short"}]}`,
		run.CallID(0), long, run.CallID(1)).Has("tool_calls.0.truncated", "true")
	whole := in.Do(result(0), "")
	wantBody(t, whole, long)
	wantBody(t, in.Do(result(1), ""), "short")
	wantBody(t, in.Do(result(2), ""), done.Field("tool_calls.2.error"))
	if got := whole.Header.Get("Content-Type"); got != "text/plain; charset=utf-8" {
		t.Errorf("the type is %s", got)
	}

	in.Exec(`UPDATE journal SET entry = REPLACE(entry, '"whole":', '"unknown_to_0.1":')`)
	in.Send(result(0), "").Refused(409, "only a part of this result was kept")
}
