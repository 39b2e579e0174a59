package scoring_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestScoresAreSummedUpByRunSourceAndVersion(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	other := in.WithToken("other", "owner")
	first, second := runOf(in.Client, "p"), runOf(in.Client, "p")
	in.Do("POST /prompts", Prompt(`"name": "p", "description": "Newer"`))
	third, try, unnamed := runOf(in.Client, "p"), runOf(in.Client, "p"), in.Run().Field("id")
	in.Exec(`UPDATE runs SET batch_id = 'check_1' WHERE id = $1`, try)
	for id, value := range map[string]float64{first: 1, second: 0, third: 1, try: 0, unnamed: 1} {
		judge(in, id, value)
	}
	give(in.Client, first, "solved", 1)
	give(other, first, "solved", 0)
	give(other, second, "solved", 1)
	give(other, unnamed, "stars", 4)

	const tally = ".#.[source,runs,mean]"
	in.Get("/scores").Has("items.#.name", `["solved","stars"]`, "items.0.question", "Solved?",
		"items.0.sources"+tally, `[["application",2,0.75],["judge",5,0.6]]`).Lacks("versions").
		Has("items.0.sources.#.tries", "[0,1]", "items.0.sources.0.interval.#", "2", "items.0.sources.1.interval", "null")
	in.Get("/scores?prompt=p").Has("items.#", "1", "items.0.versions.#.version", "[2,1]",
		"items.0.versions.0.sources"+tally, `[["judge",1,1]]`, "items.0.versions.1.sources"+tally, `[["application",2,0.75],["judge",2,0.5]]`)
	in.Get("/scores?batch=check_1").Has("items.0.sources"+tally, `[["judge",1,0]]`)
	in.Get("/scores?name=stars").Has("items.#.name", `["stars"]`)
	in.Get("/scores?since=2999-01-01T00:00:00Z").Has("items", "[]")
	in.Get("/scores?cursor="+in.Get("/scores?limit=1").Field("next_cursor")).Has("items.#.name", `["stars"]`)
}

func TestTheScoresOfANameAreListedWithTheirRuns(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	good, bad, unscored := runOf(in.Client, "p"), runOf(in.Client, "p"), runOf(in.Client, "p")
	judge(in, good, 1)
	judge(in, bad, 0)
	judge(in, unscored, 0)
	in.Exec(`UPDATE scores SET status = 'error', value = NULL WHERE run_id = $1`, unscored)
	give(in.Client, bad, "solved", 0.25)
	give(in.Client, good, "other", 0)

	const path, values = "/scores/solved/runs?", "items.#.[run_id,score.value]"
	first := in.Get(path+"limit=2").Has(values, fmt.Sprintf(`[[%q,null],[%q,0.25]]`, unscored, bad), "items.0.[prompt,prompt_version]", `["p",1]`)
	in.Get(path+"cursor="+first.Field("next_cursor")).Has(values, fmt.Sprintf(`[[%q,0],[%q,1]]`, bad, good))
	in.Get(path+"outcome=no").Has("items.#.score.value", "[0.25,0]")
	in.Get(path+"outcome=error").Has("items.#.run_id", fmt.Sprintf(`[%q]`, unscored))
	in.Get(path+"prompt=other").Has("items", "[]")
}

func TestAgreementCountsEachRunOnce(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	const path = "/scores/solved/agreement"
	in.Get(path).Has("[runs,agreement,kappa,differences]", "[0,null,null,[]]")

	givers := []Client{in.Join("ann@example.com", "owner"), in.WithToken("shop", "owner"), in.Client}
	var ids []string
	for _, said := range []struct {
		judge  float64
		people []float64
	}{
		{1, []float64{1}}, {1, []float64{1, 1, 0}}, {1, []float64{0.9}}, {0, []float64{0}}, // they agree
		{1, []float64{0, 0}}, {0, []float64{1}}, {1, []float64{0}}, {1, []float64{0.25}}, // they differ
		{1, []float64{1, 0}}, {1, []float64{4}}, {1, nil}, // these are left out
	} {
		id := runOf(in.Client, "p")
		ids = append(ids, id)
		judge(in, id, said.judge)
		for i, value := range said.people {
			givers[i].Do("POST /runs/"+id+"/scores", `{"name": "solved", "value": %v, "comment": "Mine"}`, value)
		}
	}
	give(in.Client, runOf(in.Client, "p"), "solved", 1)

	// People say yes of 4 runs in 8, and the judge of 6, so chance agrees on half, as they do.
	first := in.Get(path+"?limit=3").Has("[runs,agreement,kappa]", "[8,0.5,0]",
		"[both_yes,both_no,only_judge_yes,only_people_yes,undecided,off_scale]", "[3,1,3,1,1,1]",
		"differences.#.[run_id,person_value,judge_value]", fmt.Sprintf(`[[%q,0.25,1],[%q,0,1],[%q,1,0]]`, ids[7], ids[6], ids[5]))
	in.Get(path+"?cursor="+first.Field("next_cursor")).Has("runs", "8",
		"differences.#.[run_id,judge.reason,people.#.comment]", fmt.Sprintf(`[[%q,"Because.",["Mine","Mine"]]]`, ids[4]))
	in.Get(path+"?prompt=other").Has("runs", "0")

	judge(in, ids[6], 0)
	judge(in, ids[7], 0)
	in.Get(path).Has("[runs,agreement,kappa]", "[8,0.75,0.5]")
}

func TestTheQueueHasTheCompletedRunsThatNoPersonHasScored(t *testing.T) {
	t.Parallel()
	in := withPrompt(t)
	judged, try, scored, side, failed := runOf(in.Client, "p"), runOf(in.Client, "p"), runOf(in.Client, "p"), runOf(in.Client, "p"), runOf(in.Client, "p")
	unnamed := in.Run().Field("id")
	in.Exec(`UPDATE runs SET batch_id = 'check_1' WHERE id = $1`, try)
	in.Exec(`UPDATE runs SET side_run = 'judge' WHERE id = $1`, side)
	in.Exec(`UPDATE runs SET status = 'failed' WHERE id = $1`, failed)
	for _, id := range []string{judged, try, scored, failed} {
		judge(in, id, 1)
	}
	give(in.Client, scored, "solved", 1)
	give(in.Client, judged, "other", 1)

	in.Send("GET /scores/a@b/queue", "").Refused(http.StatusUnprocessableEntity, "name")
	for query, want := range map[string][]string{
		"":                          {unnamed, try, judged},
		"prompt=p":                  {try, judged},
		"batch=check_1":             {try},
		"judged=true":               {try, judged},
		"judged=true&batch=check_1": {try},
		"judged=true&prompt=other":  {},
		"judged=true&cursor=" + try: {judged},
		"limit=1&cursor=" + unnamed: {try},
	} {
		got := in.Get("/scores/solved/queue?" + query)
		got.Has("items.#", fmt.Sprint(len(want)))
		for i, id := range want {
			got.Has(fmt.Sprintf("items.%d.id", i), id)
		}
	}
}
