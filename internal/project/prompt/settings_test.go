package prompt_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestNeutralSettingsSuitEveryModel(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const neutral = `"settings": {"frequency_penalty": 0, "presence_penalty": 0, "top_k": 0, "logit_bias": {}, "verbosity": "medium"}`
	for kind, model := range map[llmtest.Kind]string{
		llmtest.OpenAI: "gpt-4.1", llmtest.OpenAIChat: "gpt-5-mini", llmtest.Anthropic: "claude-opus-5", llmtest.Gemini: "gemini-3-flash",
	} {
		in.Provider(string(kind), kind, llmtest.Turns(Says("Hello.")))
		const request = `{"model": "%s/%s", "prompt": %s}`
		run := in.Do("POST /runs?wait=1m", request, kind, model, Prompt(neutral)).Has("output", "Hello.")
		in.Get(run.Path() + "/turns/1/request").Lacks("enalty").Lacks("top_k").Lacks("topK").Lacks("logit_bias").Lacks("verbosity")
		in.Send("POST /runs", fmt.Sprintf(request, kind, model, Prompt(`"settings": {"presence_penalty": 1}`))).
			Refused(http.StatusUnprocessableEntity, "prompt.settings.presence_penalty")
	}
}

func TestTuningIsValidated(t *testing.T) {
	t.Parallel()
	in := Start(t)
	biasOf := func(tokens int) string {
		members := make([]string, tokens)
		for i := range members {
			members[i] = fmt.Sprintf(`"%d": 1`, i)
		}
		return `"logit_bias": {` + strings.Join(members, ",") + `}`
	}
	named := func(settings string) string { return Prompt(`"name": "p"`, `"settings": {`+settings+`}`) }
	for settings, refusal := range map[string]string{
		`"frequency_penalty": 2.1`:   "settings.frequency_penalty: must be from -2 to 2",
		`"presence_penalty": -3`:     "settings.presence_penalty: must be from -2 to 2",
		`"top_k": -1`:                "settings.top_k: must be from 0",
		`"verbosity": "terse"`:       "settings.verbosity: must be low, medium or high",
		`"logit_bias": {"hello": 1}`: "settings.logit_bias: takes the ids of tokens",
		`"logit_bias": {"7": 101}`:   "settings.logit_bias.7: must be from -100 to 100",
		biasOf(1025):                 "at most 1024 tokens",
	} {
		in.Send("POST /prompts", named(settings)).Refused(http.StatusUnprocessableEntity, refusal)
	}

	first := in.Do("POST /prompts", named(biasOf(1024))).Field("document")
	in.Do("POST /prompts", named(biasOf(1024))).Has("document", first) // in the same order, so that versions can be compared
	const inYAML = "name: p\nmodel: demo/scripted\nmessages: [{role: user, content: Go}]\nsettings: {logit_bias: {50256: -100}}"
	in.Send("POST /prompts", inYAML, "Content-Type: application/yaml").Has("document.settings.logit_bias", `{"50256":-100}`)
}
