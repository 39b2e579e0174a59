package exchange

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// An OpenAIModel is what is known of one of OpenAI's models, through whichever API it
// is reached. The zero value is any other model, of which nothing is refused.
type OpenAIModel struct {
	Plain bool // it never reasons, and refuses to be told an effort, even none

	efforts        []string // all that it takes, if it can reason
	reasonsUnasked bool     // it reasons where a request has no effort
}

// openAIModels is searched in order. An id may end in the date of a snapshot.
var openAIModels = []struct {
	id *regexp.Regexp
	OpenAIModel
}{
	{regexp.MustCompile(`^(gpt-[34]|chatgpt-|gpt-5-chat)`), OpenAIModel{Plain: true}},
	{openAIID(`o[134](-mini|-pro)?|gpt-5-codex|gpt-5\.1-codex(-mini)?`), reasoner("low medium high")},
	{openAIID(`gpt-5(-mini|-nano)?`), reasoner("minimal low medium high")},
	{openAIID(`gpt-5-pro`), reasoner("high")},
	{openAIID(`gpt-5\.[1-3]-chat-latest`), reasoner("medium")},
	{openAIID(`gpt-5\.1-codex-max|gpt-5\.2-codex`), reasoner("low medium high xhigh")},
	{openAIID(`gpt-5\.[2-5]-pro`), reasoner("medium high xhigh")},
	{openAIID(`gpt-5\.1`), OpenAIModel{efforts: strings.Fields("none low medium high")}},
	{openAIID(`gpt-5\.[2-4](-mini|-nano|-codex)?`), OpenAIModel{efforts: strings.Fields("none low medium high xhigh")}},
	{openAIID(`gpt-5\.5`), reasoner("none low medium high xhigh")},
	{openAIID(`gpt-5\.6(-sol|-terra|-luna)?`), reasoner("none low medium high xhigh max")},
	{openAIID(`gpt-6-astra`), reasoner("low medium high xhigh max")},
}

func openAIID(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + pattern + `)(-\d{4}-\d\d-\d\d)?$`)
}

// reasoner returns a model that reasons unasked.
func reasoner(efforts string) OpenAIModel {
	return OpenAIModel{efforts: strings.Fields(efforts), reasonsUnasked: true}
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

// Lacks reports whether the model reasons, and is known not to take the effort.
func (m OpenAIModel) Lacks(effort string) bool {
	return m.efforts != nil && !slices.Contains(m.efforts, effort)
}

// CheckOpenAISettings refuses what one of OpenAI's models is known to refuse.
func CheckOpenAISettings(id string, s llm.Settings) error {
	m, effort := OpenAIModelOf(id), s.Reasoning.Effort
	reasons := m.efforts != nil && (s.Reasoning.On() || effort == "" && m.reasonsUnasked)
	switch {
	case m.Plain && s.Reasoning.On():
		return fault.Invalid("settings.reasoning", "%s does not reason; remove the setting, or use another model", id)
	case effort != "" && m.Lacks(effort):
		return fault.Invalid("settings.reasoning", "%s lacks the effort %s; it has %s", id, effort, strings.Join(m.efforts, ", "))
	case reasons && changesSampling(s.Temperature):
		return m.refuseSampling(id, "settings.temperature")
	case reasons && changesSampling(s.TopP):
		return m.refuseSampling(id, "settings.top_p")
	}
	return nil
}

// changesSampling reports whether a temperature or a top_p departs from the default.
func changesSampling(setting *float64) bool { return setting != nil && *setting != 1 }

func (m OpenAIModel) refuseSampling(id, field string) error {
	if m.Lacks("none") {
		return fault.Invalid(field, "%s has no such setting; remove it", id)
	}
	return fault.Invalid(field, "%s takes none while it reasons; remove it, or set the reasoning effort to none", id)
}
