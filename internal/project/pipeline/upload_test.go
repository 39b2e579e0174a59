package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestUploads(t *testing.T) {
	const document = `{"name": "p", "inputs": ["q", {"name": "amount", "type": "number"}], "nodes": [{"id": "r", "kind": "review"}]}`
	in, _ := start(t, shout, document, func(o *app.Options) {
		o.Limits.MaxUploadRows = 1000
		o.Limits.MaxUploadBytes = 100_000
	})
	csv := func(path, text string, headers ...string) Reply {
		return in.Send("POST "+path, text, append(headers, "Content-Type: text/csv")...)
	}
	const file = "\ufeffOrders\r\nId;Question; AMOUNT \r\n007;\"two\nlines\";1,5\r\n;;\r\n008;b;2\r\n"
	csv("/pipelines/p/preview", file).Has("columns", `["Id","Question","AMOUNT"]`, "missing", `["q"]`, "count", "2", "error", `~"q"`)
	csv("/pipelines/p/preview?column=q:Question", file).Has("error", Empty, "rows.0.inputs.amount", "1.5")

	csv(tasks, file).Refused(422, `"q"`)
	csv(tasks+"?column=x:Id", file).Refused(422, `no input "x"`)
	csv(tasks, "q,amount\n"+strings.Repeat("a,1\n", 500)+"b,lots\n").Has("detail", "~line 502")
	csv(tasks, "q,amount\n"+strings.Repeat("a,1\n", 1001)).Refused(413, "--max-upload-rows")
	csv(tasks, strings.Repeat("a", 100_001)).Refused(413, "--max-upload-bytes")
	csv(tasks, "q,amount\n").Has("detail", "~no rows")
	in.Send("POST "+tasks, file, "Content-Type: image/png").Refused(422, "format")
	in.Get("/pipelines/p/batches").Has("items.#", "0")

	id := csv(tasks+"?column=q:Question", file, "Idempotency-Key: k").Has("total", "2").Field("id")
	csv(tasks+"?column=q:Question", file, "Idempotency-Key: k").Has("id", id)
	csv(tasks+"?column=q:Question", file+"009;c;3", "Idempotency-Key: k").Refused(422, "another file")
	in.Get(tasks).Has("items.#.extra.Id", `["007","008"]`, "items.0.fields", `{"q":"two\nlines","amount":1.5}`)
	if left, err := os.ReadDir(filepath.Join(in.Options.DataDir, "uploads")); err != nil || len(left) != 0 {
		t.Errorf("%d files are left in the data folder: %v", len(left), err)
	}
}

func TestAnImportThatACrashCutShortLeavesNothing(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Review("r")))
	const rows = `[{"q": 1}, {"q": 2}]`
	first := in.Send("POST "+tasks+"?try=1&wait=1m", rows, "Idempotency-Key: k").Field("id")
	in.Exec(`UPDATE batches SET hidden = TRUE, importer = (SELECT id FROM processes)`) // as it is until an import's last write
	in.Get(tasks).Has("items.#", "0")
	in.Send("POST "+tasks, rows, "Idempotency-Key: k").Refused(503, "still being imported")

	in.Restart()
	if in.Send("POST "+tasks+"?wait=1m", rows, "Idempotency-Key: k").Has("total", "2").Field("id") == first {
		t.Error("the half batch is back")
	}
	in.Await("/assignments", "items.#", "2")
	in.Get(tasks).Has("items.#", "2")
}
