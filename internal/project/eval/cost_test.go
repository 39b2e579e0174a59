package eval_test

import (
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// pricedJudge is priced for the model judge.
const pricedJudge = `{"prices": {"judge": {"input": 1000, "cached": 1000, "output": 1000}}}`

func TestARunWithoutATurnLeavesAVariantsCostKnown(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "2" {
			return llmtest.Turn{Status: 400, Error: "bad schema"}
		}
		return Says("yes")
	})
	var asked atomic.Int32
	in.Provider("side", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if asked.Add(1) == 1 {
			return llmtest.Turn{Status: 401, Error: "not now"}
		}
		return playsAll(req)
	})
	in.Do("PATCH /providers/fake", priced)
	in.Do("PATCH /providers/side", pricedJudge)

	path, _ := check(in.Client, `{"suite": %s}`, with(suiteOf(Asks("{{q}}"), numbered(2)), judged))
	in.Do("POST "+path+"/retry?wait=1m", "").Has("[passed_cases,failed_cases,cost_usd]", "[1,1,0.24]", "variants.0.[cost_usd,side_cost_usd]", "[0.12,0.12]")
}

func TestAnErrorOfAModelWithoutAPriceIsNotFree(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	_, reply := check(in.Client, `{"suite": %s}`, with(suiteOf(Asks("{{q}}"), numbered(1)), `"scores": [{"name": "n", "cel": "int(answer)"}]`))
	reply.Has("error_cases", "1", "variants.0.cost_usd", "null")
}

// The budget pauses the check once for each model.
func TestALatePriceReachesTheResultsAndRepeatsNoRun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake, side := in.Provider("fake", llmtest.OpenAIChat, agrees), in.Provider("side", llmtest.OpenAIChat, playsAll)
	path, reply := check(in.Client, `{"budget_usd": 5, "suite": %s}`, with(suiteOf(Asks("{{q}}"), numbered(2)), judged))
	reply.Has("message", "~had no price")
	in.Do("PATCH /providers/fake", priced)
	in.Do("POST "+path+"/resume?wait=1m", "").Has("message", "~had no price", "passed_cases", "1")
	in.Do("PATCH /providers/side", pricedJudge)

	in.Do("POST "+path+"/resume?wait=1m", "").Has("status", "passed", "variants.0.[cost_usd,cost_per_try_usd,side_cost_usd]", "[0.24,0.12,0.24]")
	wantTurns(t, fake, 2)
	wantTurns(t, side, 2)
}

func TestALatePriceReachesACheckThatHasEnded(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, ended := check(in.Client, `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2)))
	in.Do("PATCH /providers/fake", priced)
	in.Do("PATCH "+path+"?wait=1m", `{"budget_usd": 5}`).
		Has("status", "passed", "finished_at", ended.Field("finished_at"), "cost_usd", "0.24", "variants.0.cost_usd", "0.24")
}
