package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A payroll is a pipeline that pays the number that each row begins with. A row
// fails before it pays if it has the word early, and after it if it has the word late.
type payroll struct {
	env
	t              *testing.T
	pipeline, rows string
	url            string
	model          *llmtest.Server

	mu   sync.Mutex
	paid []string
}

func newPayroll(t *testing.T) *payroll {
	t.Parallel()
	p := &payroll{t: t, rows: filepath.Join(t.TempDir(), "rows.csv")}
	bank := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.paid = append(p.paid, gjson.GetBytes(body, "n").Raw)
	}))
	t.Cleanup(bank.Close)
	p.url = bank.URL
	p.env, p.model, p.pipeline = shouting(t, func(req llmtest.Request) *llmtest.Turn {
		words, hasPaid := strings.Fields(req.Messages[0].Text), req.Results() != nil
		switch {
		case slices.Contains(words, "early"), hasPaid && slices.Contains(words, "late"):
			return &llmtest.Turn{Status: 400, Error: "not now"}
		case hasPaid || slices.Contains(words, "unpaid"):
			return nil
		default:
			return new(Calls(`pay {"n": ` + words[0] + `}`))
		}
	})
	p.ask("{{q}}")
	return p
}

func (p *payroll) write(path, text string) {
	p.t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// ask gives the pipeline a prompt, and any further nodes.
func (p *payroll) ask(text string, nodes ...string) {
	next := "end"
	if nodes != nil {
		next = "r"
	}
	field := LLMField("answer", "long_text", Asks(text, Tools(HTTPTool("pay", "post", p.url))))
	p.write(p.pipeline, Pipeline(append([]string{Subtask("n", next, field)}, nodes...)...))
}

// args writes the rows, which slashes separate, and returns the command for them.
func (p *payroll) args(rows string, flags ...string) []string {
	p.write(p.rows, strings.ReplaceAll("q/"+rows, "/", "\n"))
	return append([]string{"batch", p.pipeline, p.rows, "--format", "jsonl"}, flags...)
}

// pays checks the payments since the last check, in any order.
func (p *payroll) pays(want string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if got := strings.Join(slices.Sorted(slices.Values(p.paid)), " "); got != want {
		p.t.Fatalf("the payments are %q, want %q", got, want)
	}
	p.paid = nil
}

// finishes runs the rows, and checks that the output has their answers in order.
func (p *payroll) finishes(rows string, flags ...string) {
	p.t.Helper()
	out := p.run(p.t, p.args(rows, flags...)...).exits(0).stdout
	if got, want := fmt.Sprint(gjson.Get(out, "..#.answer").Array()), fmt.Sprint(strings.Split(strings.ToUpper(rows), "/")); got != want {
		p.t.Fatalf("the answers are %s, want %s", got, want)
	}
}

func TestAnEditedFileRunsOnlyItsChangedRows(t *testing.T) {
	p := newPayroll(t)
	p.run(t, p.args("0/1/2/3/4/5/6 early/7/8/9")...).exits(1, "1 of 10 rows failed")
	p.pays("0 1 2 3 4 5 7 8 9")
	p.finishes("0/1/2/3/4/5/6/7/8/9")
	p.pays("6")
	p.run(t, p.args("0/1/2/3/4/5/6/7/8/9")...).exits(0, "10 of 10 rows are finished already")
	p.finishes("9/10/0/1/1/2")
	p.pays("1 10")
	p.finishes("0/1/2/3/4/5/6/7/8/9")
	p.finishes("0/1/2 with a note/3/4/5/6/7/8/9")
	p.pays("")
	p.finishes("0/1/20/3/4/5/6/7/8/9")
	p.pays("20")

	p.write(p.rows, "note,q\na,0\nb,1")
	p.run(t, "batch", p.pipeline, p.rows).exits(0, "2 of 2 rows are finished already")
	p.pays("")
}

func TestAnEditedRowThatHasPaidDoesNotPayAgain(t *testing.T) {
	p := newPayroll(t)
	p.run(t, p.args("1/2 late/3 late/3 late")...).exits(1, "3 of 4 rows failed")
	p.pays("1 2 3 3")
	p.run(t, p.args("1/2/3 late/3 late")...).exits(1, "2 of 4 rows failed")
	p.run(t, p.args("1/2/3 late/30")...).exits(1, "1 of 4 rows failed")
	p.run(t, p.args("5/3/1/2/30")...).exits(3, "3 rows are waiting for people")
	p.pays("")
}

func TestAChangedPipelineWhoseRowsHaveWrittenNeedsAFlag(t *testing.T) {
	p := newPayroll(t)
	p.ask("{{q}} unpaid")
	p.run(t, p.args("1/2")...).exits(0)
	p.ask("{{q}}")
	p.run(t, p.args("1/2/3 late/4 early")...).exits(1)
	p.pays("1 2 3")

	p.ask("{{q}} please")
	p.run(t, p.args("1/2/3/4")...).exits(2, "the pipeline has changed", "--keep-finished", "--send-again")
	p.run(t, p.args("1/2/3/4", "--keep-finished", "--send-again")...).exits(2, "cannot go with")
	out := p.run(t, p.args("1/2/3/4", "--keep-finished")...).exits(0).stdout
	if answers := gjson.Get(out, "..#.answer").Raw; answers != `["1","2","3 PLEASE","4 PLEASE"]` {
		t.Error(answers)
	}
	p.pays("4")

	p.run(t, p.args("1/2/3/4", "--send-again", "--try", "1")...).exits(0, "] 1/1, ")
	p.run(t, p.args("1/2/3/4", "--send-again")...).exits(0, "4/4")
	p.pays("1 2 3 4")
	p.run(t, p.args("1/2/3/4")...).exits(0)
	p.pays("")
	p.run(t, p.args("1/2/3/4", "--send-again")...).exits(0)
	p.pays("1 2 3 4")
}

func TestAnEditedFileKeepsWhatPeopleHaveDone(t *testing.T) {
	p := newPayroll(t)
	p.ask("{{q}}", Review("r"))
	p.run(t, p.args("1/2/3 early")...).exits(1)
	server := serveProcess(t, p.env["TOOLROOM_DATA"], "")
	server.Work(`{"pass": true}`)
	claimed, _ := server.Take()
	env{"TOOLROOM_TOKEN": server.Token, "TOOLROOM_CONFIG": ""}.run(t, p.args("1/2/3 early/4 early", "--server", server.URL)...).exits(1, "2 of 4 rows failed")
	server.Do("POST "+claimed+"/submit", `{"pass": true}`)

	batches := server.Get("/pipelines/p/batches").Has("items.#.counts.finished", "[2,1]", "items.1.counts.cancelled", "2")
	kept := server.Get("/pipelines/p/tasks?status=finished&batch=" + batches.Field("items.0.id"))
	for i := range 2 {
		server.Get("/tasks/"+kept.Field(fmt.Sprintf("items.%d.id", i))).Has("runs.#", "1", "submissions.#", "1")
	}
	server.Send("DELETE /batches/"+batches.Field("items.1.id"), "").Refused(409, "delete that first")
	server.Do("POST /pipelines/p/tasks/regenerate", `{"field": "answer", "status": "finished"}`).Has("changed", "2", "skipped", "1")
	p.pays("1 2")
}

// A cached is a payroll whose commands are processes with a cache folder of their own, and no --data.
type cached struct {
	*payroll
	home, batches string
}

func newCached(t *testing.T) *cached {
	c := &cached{payroll: newPayroll(t), home: t.TempDir()}
	if c.batches = filepath.Join(c.home, "toolroom", "batches"); runtime.GOOS == "darwin" {
		c.batches = filepath.Join(c.home, "Library", "Caches", "toolroom", "batches")
	}
	return c
}

// exits runs the rows, and checks the exit code and the number of folders that are left.
func (c *cached) exits(code, folders int, rows string, flags ...string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), os.Args[0], c.args(rows, flags...)...)
	cmd.Env = []string{
		beToolroom + "=1", "HOME=" + c.home, "XDG_CACHE_HOME=" + c.home, "LocalAppData=" + c.home,
		"TOOLROOM_CONFIG=" + c.env["TOOLROOM_CONFIG"], "TOOLROOM_SECRET_KEY=" + SecretKey,
	}
	out, _ := cmd.CombinedOutput()
	left, _ := os.ReadDir(c.batches)
	if cmd.ProcessState.ExitCode() != code || len(left) != folders {
		c.t.Fatalf("exit code %d with %d folders, want %d with %d\n%s", cmd.ProcessState.ExitCode(), len(left), code, folders, out)
	}
}

// rename gives the pipeline another name than p.
func (p *payroll) rename(name string) {
	p.t.Helper()
	text, err := os.ReadFile(p.pipeline)
	if err != nil {
		p.t.Fatal(err)
	}
	p.write(p.pipeline, strings.Replace(string(text), `"name": "p"`, fmt.Sprintf(`"name": %q`, name), 1))
}

func TestTheCacheFolderRemembersRowsThatHaveWritten(t *testing.T) {
	c := newCached(t)
	c.exits(0, 0, "1 unpaid")
	c.exits(1, 1, "1/2 early/3 early")
	c.exits(1, 1, "1/2/3 early")
	c.pays("1 2")

	c.rows = filepath.Join(c.home, "edited.csv")
	c.exits(2, 1, "1/2/3")
	c.exits(0, 1, "1/2/3", "--keep-finished")
	c.exits(0, 1, "1/2/3")
	c.pays("3")

	c.rows = filepath.Join(c.home, "april.csv")
	c.exits(0, 2, "4/5")
	c.rows = filepath.Join(c.home, "may.csv")
	c.exits(2, 2, "1/6")
	c.rename("renamed")
	c.exits(2, 2, "5/6")
	c.pays("4 5")
}

func TestACacheFolderThatCannotBeReadStopsRowsThatMayWrite(t *testing.T) {
	c := newCached(t)
	c.exits(0, 1, "1")
	c.pays("1")
	folders, _ := filepath.Glob(filepath.Join(c.batches, "*"))

	// Neither a stray file nor a folder that another command is making is a record of writes.
	c.write(filepath.Join(c.batches, ".DS_Store"), "")
	if err := os.Mkdir(filepath.Join(c.batches, "new"), 0o700); err != nil {
		t.Fatal(err)
	}
	c.rows = filepath.Join(c.home, "other.csv")
	c.exits(0, 4, "2")
	c.pays("2")

	c.write(db.File(folders[0]), strings.Repeat("damaged ", 1000))
	c.rows = filepath.Join(c.home, "moved.csv")
	c.exits(2, 4, "1/3")
	c.pays("")
	c.exits(0, 5, "1/3", "--send-again")
	c.pays("1 3")
}

func TestASharedCacheFolderOutlastsOneOfItsFiles(t *testing.T) {
	c := newCached(t)
	first := c.rows
	c.exits(0, 1, "1 unpaid/2 unpaid", "--try", "1")
	c.rows = filepath.Join(c.home, "other.csv")
	c.exits(0, 1, "1 unpaid")
	c.rows = first
	c.exits(0, 0, "1 unpaid/2 unpaid")
	if n := len(c.model.Requests()); n != 3 {
		t.Errorf("the model had %d requests, want 3", n)
	}
}

func TestFinishedRowsDoNotWriteAgainUnderOtherNames(t *testing.T) {
	p := newPayroll(t)
	p.finishes("1/2")
	p.finishes("1/3")
	p.pays("1 2 3")

	p.rows = filepath.Join(t.TempDir(), "copy.csv")
	p.run(t, p.args("2/4")...).exits(2, "1 of these rows have run", "rows.csv", "--keep-finished", "--send-again")
	p.finishes("2/4", "--keep-finished")
	p.pays("4")

	p.rows = filepath.Join(t.TempDir(), "april.csv")
	p.finishes("2/5", "--send-again")
	p.finishes("2/5")
	p.pays("2 5")

	p.rename("renamed")
	p.run(t, p.args("2/5", "--keep-finished")...).exits(2, "have run in the pipeline p", "--send-again")
	p.pays("")

	p.url += "/elsewhere"
	p.ask("{{q}}")
	p.rename("another")
	p.finishes("2/5")
	p.pays("2 5")
}

func TestAChangedSavedPromptIsAChangedPipeline(t *testing.T) {
	p := newPayroll(t)
	in := Start(t)
	in.Do("POST /providers", `{"name": "fake", "kind": "openai-chat", "base_url": %q}`, p.model.URL)
	save := func(text string) {
		in.Do("POST /prompts", Asks(text, `"name": "pays"`, Tools(HTTPTool("pay", "post", p.url))))
	}
	p.write(p.pipeline, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", `"pays"`))))
	p.env = env{"TOOLROOM_TOKEN": in.Token, "TOOLROOM_SERVER": in.URL}
	save("{{q}}")
	p.run(t, p.args("1/2 early")...).exits(1)
	save("{{q}} please")
	p.run(t, p.args("1/2 early")...).exits(2, "the pipeline has changed")
	p.pays("1")
}

func TestVariantsOfAPipelineThatCannotWriteKeepTheirOwnBatches(t *testing.T) {
	t.Parallel()
	e, fake, pipeline := shouting(t, func(llmtest.Request) *llmtest.Turn { return nil }, Tools(HTTPTool("look", "get", StartBackend(t).URL)))
	args := []string{"batch", pipeline, numberedRows(t, 3)}
	e.run(t, append(args, "--try", "2")...).exits(0, "] 2/2, ")
	e.run(t, append(args, "--try", "1", "--model", "fake/other")...).exits(0, "] 1/1, ")
	e.run(t, args...).exits(0, "3/3")
	if n := len(fake.Requests()); n != 4 {
		t.Errorf("the model had %d requests, want 4", n)
	}
}
