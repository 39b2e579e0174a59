package pipeline_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestTurnsThatFailCountTowardABudget(t *testing.T) {
	broken := llmtest.Turn{Raw: `{"usage": {"prompt_tokens": 100, "completion_tokens": 20}, "error": {"message": "Not today", "code": 400}}`}
	in, _ := start(t, func(llmtest.Request) llmtest.Turn { return broken }, Pipeline(answers("end")))
	batch := in.Upload("budget_usd=0.2", numbered(10)...).Has("paused_by", "budget", "message", "~no price").BatchPath()
	priced(in)
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("message", "the budget of $0.2 is spent", "counts.failed", "2", "cost_usd", "0.24")
}
