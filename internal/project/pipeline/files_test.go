package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// withFileInputs returns the pipeline p, with the file doc and the optional file more.
func withFileInputs(nodes ...string) string {
	return strings.Replace(Pipeline(nodes...), `["q"]`, `[{"name": "doc", "type": "file"}, {"name": "more", "type": "file", "optional": true}]`, 1)
}

var namesFile = Subtask("n", "end", LLMField("said", "long_text", Asks("<{{doc}}|{{more}}>")))

func repeatsMessage(req llmtest.Request) llmtest.Turn { return Says(req.Last().Text) }

func wantContent(t *testing.T, reply Reply, want string) {
	t.Helper()
	if reply.Body != want {
		t.Errorf("the content is %q, want %q", reply.Body, want)
	}
}

func TestATaskHoldsOnlyTheNameOfItsFile(t *testing.T) {
	gate := `{"id": "g", "kind": "gate", "branches": [{"when": "doc.endsWith('.csv')", "next": "n"}]}`
	in, fake := start(t, repeatsMessage, withFileInputs(gate, namesFile))
	const rows = "doc,more\nin\\a.csv,\nb.txt,empty\n./in/a.csv,b.txt\n"
	files := []string{"a.csv", "content of a", "b.txt", "content of b", "empty", "", "spare.txt", "x"}
	in.SendForm("POST /pipelines/p/preview", rows, files...).Has("error", Empty, "rows.0.inputs.doc", "a.csv", "notes.0", `~no row names the file "spare.txt"`)
	batch := in.SendForm("POST "+tasks+"?wait=1m&source=s", rows, files...).Has("counts.finished", "3", "notes.#", "1")

	list := in.Get(tasks).Has("items.#.fields.said", `["<a.csv|>","<a.csv|b.txt>"]`, "items.0.fields.doc.size", "12", "items.0.fields.more", "null").Lacks("content")
	in.Get("/pipelines/p/export?format=jsonl").Has("..#.doc", `["a.csv","b.txt","a.csv"]`).Lacks("sha256")
	in.Get(tasks+"?search=sha256").Has("items.#", "0")
	in.Get(tasks+"?search=B.TXT").Has("items.#", "2")
	task := func(i int) string { return "/tasks/" + list.Field(fmt.Sprintf("items.%d.id", i)) }
	wantContent(t, in.Get(task(2)+"/input-files/more"), "content of b")
	wantContent(t, in.Get(task(1)+"/input-files/more"), "")
	in.Send("GET "+task(0)+"/input-files/more", "").Refused(404, `no file for the input "more"`)

	// Of the same rows, those whose file has changed are run again.
	files[3] = "changed"
	again := in.SendForm("POST "+tasks+"?wait=1m&source=s", rows, files...).Has("kept_rows", "1", "counts.finished", "3")
	wantRequests(t, fake, 3)
	in.Do("DELETE "+again.BatchPath(), "")
	wantContent(t, in.Get(task(0)+"/input-files/doc"), "content of a")
	in.Do("DELETE "+batch.BatchPath(), "")
	in.Do("DELETE /pipelines/p", "")
}

func TestABadFileIsAFaultOfItsRow(t *testing.T) {
	in, _ := start(t, repeatsMessage, withFileInputs(namesFile), func(o *app.Options) {
		o.Limits.Code.DiskBytes = 1 << 20
		o.Limits.MaxUploadBytes = 2 << 20
	})
	for cells, reason := range map[string]string{
		`"doc": "/etc/hostname"`:                                  `rows[1].doc: the file "/etc/hostname" was not sent with the rows`,
		`"doc": 7`:                                                "rows[1].doc: must be a file's name, or {name, data}",
		`"doc": {"name": "a", "data": "?"}`:                       "rows[1].doc.data: must be text in base64",
		`"doc": {"name": "a", "size": 1, "sha256": "00"}`:         "rows[1].doc.size: unknown field",
		`"doc": ` + File("../a", "x"):                             `rows[1].doc.name: "../a" is a path`,
		`"more": ` + File("a", "x"):                               "rows[1].doc: has no value",
		`"doc": ` + File("a", "x") + `,"more": ` + File("a", "y"): `rows[1].more: another file of the row is also named "a"`,
	} {
		in.Send("POST "+tasks, `[{"doc": `+File("good", "x")+`}, {`+cells+`}]`).Refused(422, reason)
	}
	upload := "POST " + tasks
	in.SendForm(upload, "doc\na\nb\n", "a", "x").Refused(422, `line 3: doc: the file "b" was not sent`)
	in.SendForm(upload, "doc\nx/a\ny/a\n", "a", "x").Refused(422, `line 3: doc: "x/a" and "y/a" are two files`)
	in.SendForm(upload, "doc\na\n", "a", "x", "./a", "y").Refused(422, `files: two of them are named "a"`)
	in.SendForm(upload, "doc\na\n", "a", strings.Repeat("x", 1<<20)).Refused(413, "line 2: 1048576 bytes of files do not fit in the sandbox")
	const cutShort = "--b\r\nContent-Disposition: form-data; name=rows; filename=r.csv\r\n\r\ndoc\na\n\r\n--b\r\nContent-Disposition: form-data; name=files; filename=a\r\n\r\nhalf"
	in.Send(upload, cutShort, "Content-Type: multipart/form-data; boundary=b").Refused(400, "the form could not be read")
	in.Get("/pipelines/p/batches").Has("items.#", "0")

	in.Do("POST /checks/pipeline", withFileInputs(namesFile)).Has("warnings.0", `~no field has run_code, so no model can read the file of the input "doc"`)
	in.Send("POST /pipelines", withFileInputs(Subtask("n", "end", LLMField("a", "long_text", Asks("{{doc.name}}"))))).Refused(422, "reads a part of a file")
}

func TestAMoveNeverMakesAFileOfText(t *testing.T) {
	node := Subtask("n", "end", InputField("note", "short_text"))
	in, _ := start(t, repeatsMessage, withFileInputs(node))
	in.Do("POST "+tasks+"?wait=1m", `[{"doc": %s, "more": %s, "other": "c.csv"}]`, File("a", "x"), File("b", "y"))
	moveTo := func(inputs string) Reply {
		in.Do("POST /pipelines", `{"name": "p", "inputs": [%s], "nodes": [%s]}`, inputs, node)
		return in.Do("POST "+tasks+"/move", "")
	}
	moveTo(`"doc"`).Has("skipped", "1", "reasons", "~its input doc is a file")
	moveTo(`{"name": "other", "type": "file"}`).Has("skipped", "1", "reasons", "~its input other was not uploaded as a file")
	moveTo(`{"name": "second", "type": "file", "renamed_from": "more"}`).Has("changed", "1")
	path, _ := in.Take()
	wantContent(t, in.Get(path+"/input-files/second"), "y")
}

func TestASpentBudgetGivesAnAnswerWithAFlag(t *testing.T) {
	backend := StartBackend(t)
	script := func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil || strings.Contains(req.Messages[0].Text, "stubborn") {
			return Calls("find {}")
		}
		return Says("So far.")
	}
	field := LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("find", "get", backend.URL)), `"budget": {"tokens": 1}`))
	in, _ := start(t, script, Pipeline(Subtask("n", "end", field)))
	in.Upload("", "obedient", "stubborn")
	in.Get(tasks+"?flag=budget").Has("items.#.status", `["finished","failed"]`, "items.0.fields.answer", "So far.", "items.0.flags", `["budget"]`,
		"items.1.error", "~when its run's budget was spent")
}
