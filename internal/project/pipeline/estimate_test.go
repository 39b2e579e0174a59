package pipeline_test

import (
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// byField is a model whose turns cost a cent, or three for a prompt that starts with "dear".
func byField(req llmtest.Request) llmtest.Turn {
	switch text := req.Last().Text; {
	case text == "broken":
		return llmtest.Turn{Status: 400, Error: "no"}
	case strings.HasPrefix(text, "dear"):
		return using(30, false)
	default:
		return using(10, false)
	}
}

func TestTheEstimateNamesTheFieldsThatItCannotPriceYet(t *testing.T) {
	in, _ := start(t, byField, Pipeline(answers("n"),
		Subtask("n", "end", InputField("note", "short_text"), LLMField("summary", "long_text", Asks("dear {{note}}")))))
	priced(in)
	batch := in.Upload("try=2", numbered(102)...).Has("estimated_rest_usd", "1", "unpriced_fields", `["summary"]`).BatchPath()
	in.Work(`{"fields": {"note": "n"}}`)
	in.Wait(batch).Has("unpriced_fields", "[]", "estimated_rest_tokens", "4030")
	in.Work(`{"fields": {"note": "n"}}`)
	in.Wait(batch).Has("estimated_rest_usd", "4", "estimated_rest_tokens", "4000")

	// The upgrade works the figures out afresh, and must come to the same.
	in.Write(in.Pipelines.UpgradeStages)
	in.Get(batch).Has("estimated_rest_usd", "4", "unpriced_fields", "[]")
}

func TestTheEstimateLeavesOutFailedRows(t *testing.T) {
	in, _ := start(t, byField, Pipeline(answers("end")))
	batch := in.Upload("try=3", append([]string{"broken", "broken"}, numbered(11)...)...).
		Has("counts.failed", "2", "counts.pending", "10", "estimated_rest_tokens", "100").BatchPath()
	in.Do("POST "+batch+"/pause", "")
	in.Do("POST "+batch+"/retry", "").Has("estimated_rest_tokens", "120")
	in.Do("POST "+batch+"/cancel", "").Has("counts.cancelled", "12", "estimated_rest_tokens", "0")
}

func TestTheEstimateFollowsGates(t *testing.T) {
	in, _ := start(t, byField, Pipeline(answers("g"),
		`{"id": "g", "kind": "gate", "branches": [{"when": "q == 'hard'", "next": "extra"}], "next": "end"}`,
		Subtask("extra", "end", LLMField("second", "long_text", Asks("dear {{q}}")))))
	batch := in.Upload("try=3", strings.Fields(strings.Repeat("easy easy easy hard ", 5))...).
		Has("estimated_rest_tokens", "170", "unpriced_fields", `["second"]`).BatchPath()
	in.Do("PATCH "+batch+"?wait=1m", `{"try": 4}`).Has("tokens", "70", "estimated_rest_tokens", "280", "unpriced_fields", "[]")
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("tokens", "350", "estimated_rest_tokens", "0")
}

func TestHalfARunIsNoEstimateOfAWholeOne(t *testing.T) {
	in := awaitingApproval(t, StartBackend(t).URL, func() llmtest.Turn { return using(1000, false) })
	batch := in.Upload("try=1", numbered(3)...).Has("estimated_rest_tokens", "null", "unpriced_fields", `["answer"]`).BatchPath()
	approveAll(in)
	in.Wait(batch).Has("estimated_rest_tokens", "2240")
}

func TestADeletedBatchLeavesBothTheCostAndTheCallsOfTheCharts(t *testing.T) {
	in, _ := start(t, payer, Pipeline(pays("answer", "7 paid", StartBackend(t).URL, "end")))
	deleted := in.Upload("", "a", "b").BatchPath()
	in.Upload("", "c")
	in.Do("DELETE "+deleted, "")
	in.Get("/pipelines/p/stats").Has("tokens", "240", "spend.0.runs", "1", "calls.0.calls", "1", "tools.0.calls", "1")
	in.Get("/tool-calls").Has("items.#", "3")
}

func TestATrialEstimatesTheRest(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	priced(in)
	batch := in.Upload("try=2&name=march", numbered(10)...).
		Has("name", "march", "status", "paused", "paused_by", "trial", "counts.finished", "2", "cost_usd", "0.24", "estimated_rest_usd", "0.96", "estimated_rest_tokens", "960").BatchPath()
	in.Do("PATCH "+batch+"?wait=1m", `{"try": 3}`).Has("paused_by", "trial", "counts.finished", "3")
	in.Do("POST "+batch+"/pause", "")
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("paused_by", "trial")
	in.Restart()
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("status", "finished")
	wantRequests(t, fake, 10)
}

func TestTheEstimateCoversRowsThatWaitForAPersonFirst(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Subtask("n", "end", InputField("note", "short_text"), LLMField("a", "long_text", Asks("{{note}}")))))
	batch := in.Upload("", numbered(5)...).Has("estimated_rest_tokens", "null").BatchPath()
	in.Work(`{"fields": {"note": "n"}}`)
	in.Wait(batch).Has("estimated_rest_tokens", "480")
}
