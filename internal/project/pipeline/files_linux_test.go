package pipeline_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestATasksFileReachesItsProgramAndItsTasker(t *testing.T) {
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has no sandbox
	model := inRounds(func(name string) []string {
		return []string{Code(`import os; text = open("` + name + `").read(); os.mkdir("out/a"); open("out/a/loud.txt", "w").write(text.upper()); 1/0`)}
	})
	shouts := LLMField("shout", "long_text", Asks("<{{doc}}>", Bind("Platform Tools")))
	later := LLMField("later", "long_text", Asks("<{{doc}}> {{note}}", Bind("Platform Tools")))
	pipeline := withFileInputs(Subtask("n", "r", shouts, InputField("note", "short_text"), later), Review("r"))
	in, _ := start(t, model, pipeline, func(o *app.Options) { o.Python = runcodetest.Python(t) })
	in.Do("POST "+tasks+"?wait=1m", `[{"doc": %s}]`, File("in.txt", "quiet"))

	tasker := in.Join("tasker@example.com", "tasker")
	path, form := tasker.Take()
	form.Has("preview", "in.txt", "fields.0.type", "file", "fields.0.value.size", "5", "fields.2.files", `[{"name":"a/loud.txt","size":5}]`).Lacks("run_")
	wantContent(t, tasker.Get(path+"/input-files/doc"), "quiet")
	wantContent(t, tasker.Get(path+"/fields/shout/files/a/loud.txt"), "QUIET")
	in.Join("other@example.com", "tasker").Send("GET "+path+"/input-files/doc", "").Refused(409, "someone else holds")

	tasker.Do("POST "+path+"/submit", `{"fields": {"note": "n"}}`)
	in.Await(tasks, "items.0.node", "r")
	wantContent(t, tasker.Get(path+"/input-files/doc"), "quiet")
	tasker.Send("GET "+path+"/fields/later/files/a/loud.txt", "").Refused(404, "there is no file")
	reviewer := in.Join("reviewer@example.com", "reviewer")
	path, _ = reviewer.Take()
	wantContent(t, reviewer.Get(path+"/fields/later/files/a/loud.txt"), "QUIET")

	const trial = `{"pipeline": %s, "field": "shout", "values": {"doc": %s}}`
	tried := in.Do("POST /field-trials?wait=1m", trial, pipeline, File("t.txt", "try"))
	wantContent(t, in.Get(tried.Path()+"/files/a/loud.txt"), "TRY")
}
