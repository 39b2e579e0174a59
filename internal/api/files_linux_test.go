package api_test

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main() // the sandbox starts its interpreters through this program
	m.Run()
}

func TestFilesGoIntoARunAndComeOut(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has no sandbox
	in := Start(t, func(o *app.Options) {
		o.Python = runcodetest.Python(t)
		o.Limits.Code.DiskBytes = 1 << 20
	})
	const writes = `
import csv, helper, os
os.makedirs("out/é dir", exist_ok=True)
for name in ['é dir/"page".html', "copy.csv"]:
    open("out/" + name, "w").write(open("a.csv").read())
print(hasattr(csv, "reader"), helper.x, os.path.getsize("empty"))`
	in.Model(Calls(Code(writes)), Says("Done."), Calls(Code(writes)), Says("Done again."))
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("Platform Tools")))
	runner := in.WithToken("runner", "runner")
	start := func(content string) Reply {
		body := withFiles(`"p"`, File("a.csv", content), File("csv.py", "1/0"), `{"name": "helper.py", "data": "eCA9\nIDc="}`, File("empty", ""))
		return runner.Send("POST /runs?wait=1m", body, "Idempotency-Key: k")
	}
	run := start("first").Has("tool_calls.0.result", "~True 7 0", "files.#.name", `["copy.csv","é dir/\"page\".html"]`)
	path := run.Path()
	start("first").Has("id", run.Field("id"))
	start("other").Refused(422, "Idempotency-Key: was used for a different request")

	for _, name := range []string{`é dir/"page".html`, `é dir%2F"page".html`} {
		page := runner.Get(path + "/files/" + name)
		wantBody(t, page, "first")
		for header, want := range map[string]string{
			"Content-Type":            "application/octet-stream",
			"Content-Disposition":     `attachment; filename="\"page\".html"`,
			"X-Content-Type-Options":  "nosniff",
			"Content-Security-Policy": "default-src 'none'; sandbox",
		} {
			if got := page.Header.Get(header); got != want {
				t.Errorf("%s is %s, want %s", header, got, want)
			}
		}
	}
	wantBody(t, in.Join("viewer@example.com", "viewer").Get(path+"/input-files/a.csv"), "first")
	wantBody(t, in.Get(path+"/input-files/empty"), "")
	in.Send("GET "+path+"/files/a.csv", "").Refused(404, `there is no file "a.csv"`)
	another := in.WithToken("another", "runner")
	another.Send("GET "+path+"/files/copy.csv", "").Refused(404, "there is no run")
	another.Send("GET "+path+"/input-files/a.csv", "").Refused(404, "there is no run")

	next := func(file string) Reply {
		return runner.Send("POST "+path+"/messages?wait=1m", `{"content": "Again", "files": [`+file+`]}`, "Idempotency-Key: m")
	}
	next(File("large", strings.Repeat("x", 1<<20))).Refused(413, "do not fit in the sandbox")
	next(File("a.csv", "second")).Has("output", "Done again.", "input_files.#", "4")
	next(File("a.csv", "third")).Refused(422, "Idempotency-Key")
	wantBody(t, in.Get(path+"/input-files/a.csv"), "second")
	wantBody(t, in.Get(path+"/files/copy.csv"), "second")
	wantBody(t, in.Get(path+"/files/copy.csv?call="+run.CallID(0)), "first")
}
