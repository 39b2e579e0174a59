package family

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// OpenAIURL is the base URL of both of OpenAI's APIs.
const OpenAIURL = "https://api.openai.com/v1"

// An OpenAIModel says how one of OpenAI's models reasons. The zero value stands for
// any other model, and refuses nothing.
type OpenAIModel struct {
	// NeverReasons marks a model that refuses a request with any effort, even "none".
	NeverReasons bool

	efforts          []string // all that it takes; nil if that is unknown, or if it never reasons
	reasonsByDefault bool     // it reasons when a request gives no effort
}

// openAIModels is searched in order, and the first match counts.
var openAIModels = []struct {
	id *regexp.Regexp
	OpenAIModel
}{
	{regexp.MustCompile(`^(gpt-[34]|chatgpt-|gpt-5-chat)`), OpenAIModel{NeverReasons: true}},
	{openAIID(`o[134](-mini|-pro)?|gpt-5-codex|gpt-5\.1-codex(-mini)?`), reasonsByDefault("low medium high")},
	{openAIID(`gpt-5(-mini|-nano)?`), reasonsByDefault("minimal low medium high")},
	{openAIID(`gpt-5-pro`), reasonsByDefault("high")},
	{openAIID(`gpt-5\.[1-3]-chat-latest`), reasonsByDefault("medium")},
	{openAIID(`gpt-5\.1-codex-max|gpt-5\.2-codex`), reasonsByDefault("low medium high xhigh")},
	{openAIID(`gpt-5\.[2-5]-pro`), reasonsByDefault("medium high xhigh")},
	{openAIID(`gpt-5\.1`), reasonsOnRequest("none low medium high")},
	{openAIID(`gpt-5\.[2-4](-mini|-nano|-codex)?`), reasonsOnRequest("none low medium high xhigh")},
	{openAIID(`gpt-5\.5`), reasonsByDefault("none low medium high xhigh")},
	{openAIID(`gpt-5\.6(-sol|-terra|-luna)?`), reasonsByDefault("none low medium high xhigh max")},
	{openAIID(`gpt-6-astra`), reasonsByDefault("low medium high xhigh max")},
}

// openAIID matches a whole id, with or without the date of a snapshot at its end.
func openAIID(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + pattern + `)(-\d{4}-\d\d-\d\d)?$`)
}

func reasonsByDefault(efforts string) OpenAIModel {
	return OpenAIModel{efforts: strings.Fields(efforts), reasonsByDefault: true}
}

func reasonsOnRequest(efforts string) OpenAIModel {
	return OpenAIModel{efforts: strings.Fields(efforts)}
}

// OpenAIModelOf returns what is known of the model with that id.
func OpenAIModelOf(id string) OpenAIModel {
	for _, known := range openAIModels {
		if known.id.MatchString(id) {
			return known.OpenAIModel
		}
	}
	return OpenAIModel{}
}

// LacksEffort reports whether the model can reason, but is known not to take the effort.
func (m OpenAIModel) LacksEffort(effort string) bool {
	return m.efforts != nil && !slices.Contains(m.efforts, effort)
}

// willReason reports whether the model is known to reason under that setting.
func (m OpenAIModel) willReason(reasoning llm.Reasoning) bool {
	if m.efforts == nil {
		return false
	}
	if reasoning.On() {
		return true
	}
	return reasoning.Effort == "" && m.reasonsByDefault
}

// ValidateOpenAISettings refuses the settings that one of OpenAI's models is known to
// refuse. The error is a *fault.Error that names the prompt's field.
func ValidateOpenAISettings(id string, s llm.Settings) error {
	m := OpenAIModelOf(id)
	effort := s.Reasoning.Effort
	switch {
	case m.NeverReasons && s.Reasoning.On():
		return fault.Invalid("settings.reasoning", "%s does not reason; remove the setting, or use another model", id)
	case effort != "" && m.LacksEffort(effort):
		return fault.Invalid("settings.reasoning", "%s lacks the effort %s; it has %s", id, effort, strings.Join(m.efforts, ", "))
	case m.willReason(s.Reasoning) && changesSampling(s.Temperature):
		return m.samplingError(id, "settings.temperature")
	case m.willReason(s.Reasoning) && changesSampling(s.TopP):
		return m.samplingError(id, "settings.top_p")
	case m.willReason(s.Reasoning) && s.FrequencyPenalty != 0:
		return m.samplingError(id, "settings.frequency_penalty")
	case m.willReason(s.Reasoning) && s.PresencePenalty != 0:
		return m.samplingError(id, "settings.presence_penalty")
	case m.willReason(s.Reasoning) && len(s.LogitBias) > 0:
		return s.Refuse(id, llm.LogitBiasName) // which some lack even when they do not reason
	case withoutVerbosity.MatchString(id):
		return s.Refuse(id, llm.VerbosityName)
	}
	return nil
}

// withoutVerbosity matches the models from before GPT-5.
var withoutVerbosity = regexp.MustCompile(`^(gpt-[34]|chatgpt-4|o[134](-|$))`)

// changesSampling reports whether a temperature or a top_p departs from the default.
func changesSampling(setting *float64) bool { return setting != nil && *setting != 1 }

// samplingError offers to switch reasoning off only where the model allows that.
func (m OpenAIModel) samplingError(id, field string) error {
	if m.LacksEffort("none") {
		return fault.Invalid(field, "%s has no such setting; remove it", id)
	}
	return fault.Invalid(field, "%s takes none while it reasons; remove it, or set the reasoning effort to none", id)
}
