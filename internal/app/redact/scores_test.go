package redact_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestValueThatIsMarkedLaterLeavesScoresAndJudges(t *testing.T) {
	t.Parallel()
	for _, value := range []string{"hush-hush-tenant", "hushed"} { // the second is sought only where it was sent
		t.Run(value, func(t *testing.T) {
			t.Parallel()
			in, backend := Start(t), StartBackend(t)
			in.Provider("judge", llmtest.OpenAIChat, llmtest.Turns(Says("It has "+value+".\nVerdict: yes")))
			const monitor = `"monitor": {"sample": 1, "scores": [{"name": "n", "judge": {"model": "judge/m", "question": "Good?"}}]}`
			url := backend.URL + "/find?t=" + value
			in.Do("POST /prompts", "%s", demoPrompt("find", monitor, finder(url, `"marks": {"query.t": "plain"}`)))
			scores := runOf(in, `"find"`).Path() + "/scores"
			judge := "/runs/" + in.Await(scores, "items.0.reason", "~"+value).Field("items.0.judge_run_id")
			in.Get(judge).Has("messages.1.content", "~"+value)
			in.Do("POST "+scores, `{"name": "n", "value": 0, "comment": "It shows %s"}`, value)

			in.Do("POST /prompts", "%s", demoPrompt("find", finder(url, `"marks": {"query.t": "secret"}`)))
			in.Get(scores).Has("items.0.reason", "~It has [redacted: ", "items.1.comment", "~It shows [redacted: ")
			in.Get(judge).Lacks(value)
			in.Restart()
			in.MustNotHold(value)
		})
	}
}
