package eval_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func startFinding(t *testing.T) (*Install, *Backend) {
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, looksUp)
	return in, StartBackend(t)
}

func record(in *Install, name string, runs ...Reply) Reply {
	in.TB.Helper()
	var ids []string
	for _, r := range runs {
		ids = append(ids, r.Field("id"))
	}
	return in.Do("POST /suite-recordings", `{"name": %q, "runs": ["%s"]}`, name, strings.Join(ids, `", "`))
}

func TestASuiteOfADraftsRunFollowsTheSavedPrompt(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	draft := finder(backend, "Find 1", `"name": "p"`)
	run := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, draft).Has("prompt_version", "0")
	record(in, "unsaved", run).Has("prompt", Empty, "document.prompt.name", "p")

	in.Do("POST /prompts", draft)
	record(in, "s", run).Has("prompt", "p", "document.prompt", "p")
	_, passed := check(in.Client, `{"suite": "s"}`)
	passed.Has("status", "passed", "prompt_version", "1")

	in.Do("POST /prompts", finder(backend, "Find 2", `"name": "p"`))
	_, failed := check(in.Client, `{"suite": "s"}`)
	failed.Has("status", "failed", "prompt_version", "2")
}

func TestASuiteKeepsTheModelOfItsRuns(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	in.Do("POST /prompts", finder(backend, "Find 1", `"name": "p"`))
	usual, other := in.Do("POST /runs?wait=1m", `{"prompt": "p"}`), in.Do("POST /runs?wait=1m", `{"prompt": "p", "model": "fake/other"}`)

	record(in, "s", other).Has("document.model", "fake/other")
	record(in, "s", usual).Has("document.model", "fake/other")
	_, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed", "model", "fake/other")
	record(in, "mixed", other, usual).Has("document.model", Absent)
}

func TestANamesakeInheritsNothingOfADeletedPrompt(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	document := finder(backend, "Find 1", `"name": "p"`)
	in.Do("POST /prompts", document)
	in.Do("PUT /prompts/p/labels/production", `{"version": 1}`)
	run := in.Do("POST /runs?wait=1m", `{"prompt": "p"}`)
	record(in, "s", run)
	path, passed := check(in.Client, `{"suite": "s"}`)
	passed.Has("status", "passed", "prompt_deleted", Absent)
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", `"p"`))))
	in.Get("/pipelines/p").Has("document.nodes.0.fields.0.prompt", "p@1")

	in.Do("DELETE /prompts/p", "")
	in.Do("POST /prompts", finder(backend, "Find 2", `"name": "p"`)).Has("version", "1", "labels", "{}")
	in.Get("/suite-checks?prompt=p&version=1").Has("items", "[]")
	in.Get(path).Has("status", "passed", "prompt_deleted", "true")
	record(in, "old", run).Has("prompt", Empty, "document.prompt.messages.0.content", "Find 1")
	in.Get("/pipelines/p").Has("document.nodes.0.fields.0.prompt.messages.0.content", "Find 1")

	check(in.Client, `{"suite": "s"}`)
	in.Get("/suite-checks?prompt=p&version=1").Has("items.#.status", `["failed"]`)
}

func TestTheMigrationTellsANamesakesChecksByTheirAge(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	saveAndCheck := func() {
		in.Do("POST /prompts", finder(backend, "Find 1", `"name": "p"`))
		check(in.Client, `{"suite": {"name": "s", "prompt": "p", "cases": [{"name": "one"}]}}`)
	}
	saveAndCheck()
	in.Do("DELETE /prompts/p", "")
	saveAndCheck()

	migration, err := os.ReadFile("../../store/db/migrations/00019_check_prompts.sql")
	if err == nil {
		_, update, _ := strings.Cut(string(migration), "UPDATE")
		err = in.DB.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error {
			_, err := tx.Exec(`WITH prompts AS (SELECT * FROM documents WHERE kind = 'prompt') UPDATE` + update) // the table as it then was
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	in.Get("/suite-checks").Has("items.0.prompt_deleted", Absent, "items.1.prompt_deleted", "true")
}

func TestACheckWarnsOfAVariableThatNothingReads(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	_, reply := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [
		{"name": "misspelt", "variables": {"n": 1, "nn": 2}},
		{"name": "judged", "variables": {"n": 1, "total": 2}, "expect": {"answer": {"cel": "variables.total == 2"}}}]}}`, finder(backend, "Find {{n}}"))
	reply.Has("warnings.#", "1", "warnings.0", `nothing in the prompt reads the variable "nn"`)
}

func TestAnAnswerThatIsCutOffNeverPasses(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		return llmtest.Turn{Text: "12", Truncated: len(req.Messages) == 1}
	})
	const asks = `{"model": "fake/m", "messages": [{"role": "user", "content": "How many?"}]}`
	_, reply := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [
		{"name": "fits", "expect": {"answer": {"contains": ["12"]}}},
		{"name": "differs", "expect": {"answer": {"equals": "123"}}},
		{"name": "followed up", "follow_ups": ["And now?"]}]}}`, asks)
	path := "/suite-checks/" + reply.Has("passed_cases", "0").Field("id")
	in.Get(path+"/results").Has("items.0.tries.0.divergences.0.message", "the answer was cut off at the limit on tokens; raise the prompt's max_tokens")
	in.Get(path+"/update").Has("changed", "[]", "still_failing", "[1,2,3]")

	cut := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, asks)
	in.Send("POST /suite-recordings", `{"name": "s", "runs": ["`+cut.Field("id")+`"]}`).Refused(422, "cut off")
}

func TestACheckOfASuitesOwnCopySaysSo(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	draft := finder(backend, "Find 1", `"name": "p"`)
	record(in, "s", in.Do("POST /runs?wait=1m", `{"prompt": %s}`, draft))
	_, alone := check(in.Client, `{"suite": "s"}`)
	alone.Lacks("warnings")

	in.Do("POST /prompts", finder(backend, "Find 2", `"name": "p"`))
	_, ofCopy := check(in.Client, `{"suite": "s"}`)
	ofCopy.Has("status", "passed", "warnings.0",
		`the suite runs its own copy of p, so this check says nothing of the saved prompt; to test that, set the suite's prompt to "p"`)
	_, ofSaved := check(in.Client, `{"suite": "s", "prompt": "p"}`)
	ofSaved.Has("status", "failed").Lacks("warnings")
}
