package scoring_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	byJudge = `{"name": "solved", "judge": {"model": "judge/m", "question": "Solved?"}}`
	byCEL   = `{"name": "length", "cel": "size(answer)"}`
)

func monitor(scores ...string) string {
	return `"monitor": {"sample": 1, "scores": [` + strings.Join(scores, ", ") + `]}`
}

// A monitored install has the prompt p, whose model repeats the user's last message.
type monitored struct {
	*Install
	judge *llmtest.Server
}

func startMonitored(t *testing.T, judge llmtest.Script, scores []string, adjust ...func(*app.Options)) monitored {
	in := Start(t, adjust...)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) > 0 {
			return Calls(`ask {}`)
		}
		return Says(req.Last().Text)
	})
	m := monitored{in, in.Provider("judge", llmtest.OpenAIChat, judge)}
	in.Do("POST /prompts", Prompt(`"name": "p"`, monitor(scores...)))
	return m
}

func saysYes(llmtest.Request) llmtest.Turn { return Says("It was.\nVerdict: yes") }

// settle returns once no job is left, and so every score that is to come has come.
func (m monitored) settle() {
	m.TB.Helper()
	for unfinished := true; unfinished; m.Get("//healthz") {
		m.Write(func(tx *db.Tx) (err error) {
			unfinished, err = m.Runs.Jobs.Unfinished(tx)
			return err
		})
	}
}

// jobFor returns the job of a run's latest answer.
func (m monitored) jobFor(runID string) engine.MonitorJob {
	m.TB.Helper()
	j := engine.MonitorJob{RunID: runID}
	err := m.DB.Read(m.TB.Context()).Row(`SELECT org_id, project_id, last_seq FROM runs WHERE id = $1`, runID).Scan(&j.OrgID, &j.ProjectID, &j.Seq)
	if err != nil {
		m.TB.Fatal(err)
	}
	return j
}

func (m monitored) repeat(j engine.MonitorJob) {
	m.Write(func(tx *db.Tx) error { return m.Runs.Jobs.Add(tx, pool.Batch, j) })
}

func scoresOf(runID string) string { return "/runs/" + runID + "/scores" }

func TestAMonitorScoresARunOnceHoweverOftenItsJobComes(t *testing.T) {
	t.Parallel()
	broken := `{"name": "broken", "cel": "json.missing > 1"}`
	m := startMonitored(t, saysYes, []string{byJudge, byCEL, broken, `{"name": "vast", "cel": "1e300"}`})
	runner := m.WithToken("shop", "runner")
	id := runOf(runner, "p")
	for range 4 {
		m.repeat(m.jobFor(id))
	}
	m.settle()

	scores := runner.Get(scoresOf(id)).Has("items.#.[name,source,status,value]",
		`[["broken","cel","error",null],["length","cel","scored",2],["solved","judge","scored",1],["vast","cel","error",null]]`,
		"items.2.reason", "It was.", "items.3.error", "~is not between")
	judgeID := scores.Field("items.2.judge_run_id")
	m.Get("/runs?of_run="+id).Has("items.#.[id,side_run,priority,prompt]", fmt.Sprintf(`[[%q,"judge","batch",""]]`, judgeID))
	m.Get("/runs?side_run=judge").Has("items.#.of_run", `["`+id+`"]`)
	m.Get("/runs?side_run=none").Has("items.#.id", `["`+id+`"]`)
	m.Get("/runs?side_run=any").Has("items.#.of_run", `["`+id+`"]`)
	m.Get("/scores?prompt=p").Has("items.0.versions.0.sources.0.[runs,mean,errors]", "[0,null,1]")
	m.Send("POST "+scoresOf(judgeID), `{"name": "n", "value": 1}`).Refused(http.StatusConflict, "side run")
	runner.Send("GET /runs/"+judgeID, "").Refused(http.StatusNotFound, "no run")
	if n := len(m.judge.Requests()); n != 1 {
		t.Errorf("the judge was asked %d times", n)
	}
}

func TestAMonitorScoresOnlyTheAnswersOfAPromptInUse(t *testing.T) {
	t.Parallel()
	m := startMonitored(t, saysYes, []string{byCEL})
	m.Do("POST /prompts", Prompt(`"name": "rare"`, strings.Replace(monitor(byCEL), `"sample": 1`, `"sample": 1e-12`, 1)))
	m.Do("POST /prompts", Prompt(`"name": "asks"`, Tools(Tool("ask")), monitor(byCEL)))
	m.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", `"p"`))))

	id := runOf(m.Client, "p")
	m.Do("POST //v1/chat/completions", `{"model": "p"}`)
	m.Upload("", "row")
	m.Do("POST /runs/"+id+"/fork?wait=1m", `{"tools": "live"}`)
	m.settle()
	m.Get("/scores").Has("items.0.sources.0.runs", "4")

	runOf(m.Client, "rare")
	m.Do("POST /runs/"+id+"/fork?wait=1m", `{"tools": "recorded"}`).Has("status", "completed")
	m.Do("POST /suite-checks?wait=1m", `{"suite": {"name": "s", "prompt": "p", "cases": [{"name": "c"}]}}`).Has("status", "passed")
	m.Do("POST //v1/chat/completions", `{"model": "asks"}`).Has("choices.0.finish_reason", "tool_calls")
	m.Do("POST /runs/"+m.Do("POST /runs?wait=1m", `{"prompt": "asks"}`).Field("id")+"/cancel", "")
	m.settle()
	m.Get("/scores").Has("items.0.sources.0.[runs,errors]", "[4,0]")
}

func TestALateJudgeLeavesTheScoreOfALaterAnswer(t *testing.T) {
	t.Parallel()
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	m := startMonitored(t, func(req llmtest.Request) llmtest.Turn {
		if strings.Contains(req.Body, "Once more") {
			return saysYes(req)
		}
		<-released
		return Says("It was not.\nVerdict: no")
	}, []string{byJudge, byCEL})
	id := runOf(m.Client, "p")
	first := m.jobFor(id)
	m.Await(scoresOf(id), "items.#.[status,value]", `[["scored",2],["pending",null]]`)
	m.Get("/scores").Has("items.1.sources.0.[runs,pending]", "[0,1]")

	m.Do("POST /runs/"+id+"/messages?wait=1m", `{"content": "Once more"}`)
	m.Await(scoresOf(id), "items.#.value", "[9,1]")
	release()
	m.repeat(first)
	m.settle()
	m.Get(scoresOf(id)).Has("items.#.value", "[9,1]")
	m.Get("/runs?of_run="+id).Has("items.#.status", `["completed","completed"]`)
}

func TestAJudgesOutageIsAnErrorUntilItsRunIsRetried(t *testing.T) {
	t.Parallel()
	m := startMonitored(t, llmtest.Turns(llmtest.Turn{Status: http.StatusBadRequest, Error: "out of order"}, saysYes(llmtest.Request{})), []string{byJudge})
	id := runOf(m.Client, "p")
	failed := m.Await(scoresOf(id), "items.0.status", "error").Has("items.0.[value]", "[null]", "items.0.error", "~out of order")
	m.Do("POST /runs/"+failed.Field("items.0.judge_run_id")+"/retry", "")
	m.Await(scoresOf(id), "items.0.value", "1").Lacks("out of order")

	m.Get("/providers/judge/uses").Has("items.#.[kind,name]", `[["prompt","p"]]`)
	m.Do("DELETE /providers/judge", "")
	m.Await(scoresOf(runOf(m.Client, "p")), "items.0.status", "error").Has("items.0.error", `~"judge"`)
}

func TestARunThatAnswersAsItsProcessStopsIsScoredByTheNext(t *testing.T) {
	t.Parallel()
	m := startMonitored(t, saysYes, []string{byJudge}, func(o *app.Options) { o.Grace = time.Minute })
	asked := make(chan struct{})
	runs := m.Runs
	m.Provider("slow", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		close(asked)
		for !runs.Draining() {
			runtime.Gosched()
		}
		return Says("Done")
	})
	id := m.Do("POST /runs", `{"prompt": "p", "model": "slow/m"}`).Field("id")
	<-asked
	m.Stop()
	if n := len(m.judge.Requests()); n != 0 {
		t.Fatalf("the judge was asked %d times before the restart", n)
	}
	m.Restart()
	m.Await(scoresOf(id), "items.0.value", "1")
}

func TestAJudgeGoesOnAfterARestart(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 2)
	replies := llmtest.Turns(llmtest.Turn{Hang: true}, saysYes(llmtest.Request{}))
	m := startMonitored(t, func(req llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		return replies(req)
	}, []string{byJudge})
	id := runOf(m.Client, "p")
	<-asked
	m.Restart()
	m.Await(scoresOf(id), "items.0.value", "1")
	m.Get("/runs?of_run="+id).Has("items.#", "1")
}

func TestJudgesLeaveRoomInTheQueue(t *testing.T) {
	t.Parallel()
	hangs := func(llmtest.Request) llmtest.Turn { return llmtest.Turn{Hang: true} }
	m := startMonitored(t, hangs, []string{byJudge}, func(o *app.Options) { o.Limits.MaxQueuedRuns = 8 })
	var last Reply
	for range 10 {
		last = m.Await(scoresOf(runOf(m.Client, "p")), "items.#", "1")
	}
	last.Has("items.0.status", string(scoring.Errored), "items.0.error", "~half of the queue")
	m.Do("POST /runs?wait=1m", `{"prompt": "p", "priority": "batch"}`).Has("status", "completed")
}

func TestAProcessForOneCommandSaysThatItHasNoMonitors(t *testing.T) {
	t.Parallel()
	m := startMonitored(t, saysYes, []string{byCEL}, func(o *app.Options) { o.OneCommand = true })
	m.Do("POST /runs?wait=1m", `{"prompt": "p"}`).Has("warnings.0", "~monitor scores only")
	m.settle()
	m.Get("/scores").Has("items", "[]")
}

func TestAFaultyMonitorIsRefused(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	for member, want := range map[string]string{
		`"monitor": {"scores": [` + byCEL + `]}`:              "monitor.sample: must be more than 0",
		`"monitor": {"sample": 5, "scores": [` + byCEL + `]}`: "monitor.sample: must be more than 0 and at most 1",
		monitor():             "monitor.scores: must hold",
		monitor(byCEL, byCEL): "monitor.scores[1].name",
		monitor(`{"name": "n", "cel": "1", "min": 1}`): "monitor.scores[0].min: is for a suite",
		monitor(`{"name": "n", "cel": "nothing"}`):     "monitor.scores[0].cel",
		monitor(byCEL, byJudge):                        "monitor.scores[1].judge.model",
	} {
		in.Send("POST /prompts", Prompt(`"name": "q"`, member)).Refused(http.StatusUnprocessableEntity, want)
		in.Send("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Prompt(member))))).Refused(http.StatusUnprocessableEntity, want)
	}
}

func TestAMonitorsJudgeHasNoVariables(t *testing.T) {
	t.Parallel()
	asking := func(question string) string { return strings.Replace(byJudge, "Solved?", question, 1) }
	m := startMonitored(t, saysYes, []string{asking(`Is no \\{{name}} left?`)})
	m.Await(scoresOf(runOf(m.Client, "p")), "items.0.status", "scored")
	expect.Contains(t, m.judge.Requests()[0].Last().Text, "Question: Is no {{name}} left?")
	m.Send("POST /prompts", Prompt(`"name": "q"`, monitor(asking("Is it {{total}}?")))).
		Refused(http.StatusUnprocessableEntity, "monitor.scores[0].judge.question: has {{total}}")
}
