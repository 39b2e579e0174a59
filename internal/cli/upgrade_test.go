package cli_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// restoreRelease makes the database that release 0.1 left of a payroll, from its rows in testdata.
func (p *payroll) restoreRelease(dir, name string) {
	p.t.Helper()
	baseline, baselineErr := os.ReadFile("../../compat/testdata/0.1/sqlite.sql")
	rows, rowsErr := os.ReadFile(filepath.Join("testdata", name))
	conn, err := sql.Open("sqlite", db.File(dir))
	if err := errors.Join(baselineErr, rowsErr, err, os.MkdirAll(dir, 0o700)); err != nil {
		p.t.Fatal(err)
	}
	schema, _, _ := strings.Cut(string(baseline), "INSERT INTO ")
	here := strings.NewReplacer("http://bank.example", p.url, "http://model.example", p.model.URL)
	_, err = conn.ExecContext(p.t.Context(), "BEGIN;\n"+schema+here.Replace(string(rows))+"COMMIT;")
	if err := errors.Join(err, conn.Close()); err != nil {
		p.t.Fatal(err)
	}
}

// The batches of server-0.1.sql, oldest first, are these. The rows with a star have paid.
//
//	unpriced  10* finished; 11 and 12 pending, as it has a budget and its model no price
//	trial     20* finished; "21 late"* failed; 22 pending, past the trial
//	waiting   30, 31 and 32 wait for approval, in the pipeline asks
//	killed    "40 hangs"* and "41 hangs"* were in their last turns; 42 pending
func TestBatchesOfTheFirstReleaseGoOnFromMidFlight(t *testing.T) {
	p, dir := newPayroll(t), t.TempDir()
	p.restoreRelease(dir, "server-0.1.sql")
	in := Start(t, OnSQLite, func(o *app.Options) {
		o.DataDir, o.Getenv = dir, func(name string) string { return map[string]string{app.KeyVariable: SecretKey}[name] }
	})
	batches := in.Get("/pipelines/p/batches").Has("items.#.name", `["killed","trial","unpriced"]`)
	killed, trial, unpriced := "/batches/"+batches.Field("items.0.id"), "/batches/"+batches.Field("items.1.id"), "/batches/"+batches.Field("items.2.id")

	in.Wait(killed).Has("counts.finished", "3", "tokens", "720")
	p.pays("42")

	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000, "cached": 1000, "output": 1000}}}`)
	in.Do("POST "+unpriced+"/resume?wait=1m", "").Has("counts.finished", "3", "cost_usd", "0.72")
	p.pays("11 12")

	in.Get(trial).Has("paused_by", "trial", "estimated_rest_tokens", "240")
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("21", Tools(HTTPTool("pay", "post", p.url)))))))
	in.Do("POST /pipelines/p/tasks/move", `{"status": "failed"}`).Has("changed", "1")
	in.Do("POST "+trial+"/retry?wait=1m", "").Has("counts.finished", "2")
	in.Do("POST "+trial+"/resume?wait=1m", "").Has("counts.finished", "3")
	p.pays("22")

	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, in.Get("/inbox").Field("as_of"))
	in.Wait("/batches/"+in.Get("/pipelines/asks/batches").Field("items.0.id")).Has("counts.finished", "3")
	p.pays("30 31 32")
}

func TestACacheFolderOfTheFirstReleaseIsFoundFromAnEditedFile(t *testing.T) {
	for name, try := range map[string]func(*cached){
		"in place":  func(c *cached) { c.exits(0, 1, "1/2/3") },
		"every row": func(c *cached) { c.exits(0, 1, "1 again/2/3") },
		"as a copy": func(c *cached) {
			c.rows = filepath.Join(c.home, "edited.csv")
			c.exits(2, 1, "1/2/3")
			c.exits(0, 1, "1/2/3", "--keep-finished")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCached(t)
			c.restoreRelease(filepath.Join(c.batches, "0123456789abcdef"), "cache-0.1.sql")
			try(c)
			c.pays("3")
		})
	}
}
