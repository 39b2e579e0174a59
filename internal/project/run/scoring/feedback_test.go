package scoring_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// withPrompt returns an install that has the prompt p, whose model always says Done.
func withPrompt(t *testing.T) *Install {
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("Done") })
	in.Do("POST /prompts", Prompt(`"name": "p"`))
	return in
}

// runOf returns the id of a new run of a saved prompt, once that has completed.
func runOf(c Client, prompt string) string {
	c.TB.Helper()
	return c.Do("POST /runs?wait=1m", `{"prompt": %q}`, prompt).Has("status", "completed").Field("id")
}

func give(c Client, runID, name string, value any) {
	c.TB.Helper()
	c.Do("POST /runs/"+runID+"/scores", `{"name": %q, "value": %v}`, name, value)
}

// judge stores a judge's score named solved, as a check does.
func judge(in *Install, runID string, value float64) {
	in.TB.Helper()
	scope := auth.Scope{ProjectID: in.Get("/projects").Field("items.0.id")}
	definition := score.Score{Name: "solved", Judge: &score.Judge{Model: "fake/m", Question: "Solved?"}}
	in.Write(func(tx *db.Tx) error {
		return scoring.Record(tx, scope, runID, definition, score.Value{Number: value, Reason: "Because."}, "run_judge")
	})
}

func TestEachGiverHasOneScoreOfAName(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	app, ann := in.WithToken("shop", "runner"), in.Join("ann@example.com", "viewer", "reviewer")
	id := runOf(app, "p")
	scores := "/runs/" + id + "/scores"

	judge(in, id, 1)
	app.Do("POST "+scores, `{"name": "solved", "value": true, "comment": "At first"}`).Has("value", "1", "source", "application")
	app.Do("POST "+scores, `{"name": "solved", "value": false}`)
	ann.Do("POST "+scores, `{"name": "solved", "value": 0.25, "comment": "For staff"}`)

	all := in.Get(scores).Has("items.#", "3", "items.0.[source,value,reason,question,judge_run_id]", `["judge",1,"Because.","Solved?","run_judge"]`)
	all.Has(`items.#(source=="application").[value,given_by_name]`, `[0,"shop"]`).Lacks("At first")
	all.Has(`items.#(source=="person").[value,comment]`, `[0.25,"For staff"]`)
	in.Get(scores+"?cursor="+in.Get(scores+"?limit=2").Field("next_cursor")).Has("items.#.source", `["`+all.Field("items.2.source")+`"]`)
	app.Get(scores).Has("items.#.source", `["judge","application"]`)

	ann.Do("DELETE "+scores+"/solved", "")
	ann.Send("DELETE "+scores+"/solved", "").Refused(http.StatusNotFound, `no score "solved"`)
	in.Get(scores).Has("items.#.source", `["judge","application"]`)
	in.WithToken("other", "runner").Send("POST "+scores, `{"name": "solved", "value": 1}`).Refused(http.StatusNotFound, "no run")
}

func TestOwnersDoNotShareTheKeysOfTheirScores(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	scores := "/runs/" + runOf(in.Client, "p") + "/scores"
	for _, name := range []string{"first", "second"} {
		in.WithToken(name, "owner").Send("POST "+scores, `{"name": "n", "value": 1}`, "Idempotency-Key: k").Has("given_by_name", name)
	}
}

func TestBadFeedbackIsRefused(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	id := runOf(in.Client, "p")
	request := "POST /runs/" + id + "/scores"
	for body, want := range map[string]string{
		`{"value": 1}`:                   "name: is required",
		`{"name": "a/b", "value": 1}`:    "name: must not contain /",
		`{"name": "n"}`:                  "value: is required",
		`{"name": "n", "value": null}`:   "value: is required",
		`{"name": "n", "value": "1"}`:    "value: must be a number, true or false",
		`{"name": "n", "value": -1e300}`: "value: must be between",
		`{"name": "n", "value": 1, "comment": "` + strings.Repeat("x", 16<<10+1) + `"}`: "comment: is longer",
	} {
		in.Send(request, body).Refused(http.StatusUnprocessableEntity, want)
	}
	for i := range score.MaxScores {
		give(in.Client, id, fmt.Sprint("n", i), 1)
	}
	give(in.Client, id, "n0", 0)
	in.Send(request, `{"name": "more", "value": 1}`).Refused(http.StatusConflict, "the limit")
}

func TestScoresGoWithTheirRun(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	id := runOf(in.Client, "p")
	give(in.Client, id, "solved", 1)
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 1 || err != nil {
		t.Fatal(removed, err)
	}
	judge(in, id, 1)
	in.Get("/scores").Has("items", "[]")
}
