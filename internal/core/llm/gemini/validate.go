package gemini

import (
	"cmp"
	"math"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
)

// beforeGemini3 matches the older models. They think by budget, demand no signatures, and take
// no files in the results of calls. Any other id is taken to be a recent model's.
var beforeGemini3 = regexp.MustCompile(`gemini-[12]\.`)

// Validate implements llm.Model.
func (m *Model) Validate(req llm.Request) error {
	return cmp.Or(req.ValidateTools(MaxTools), validateSettings(req), family.ValidateGeminiEffort(req.Model, req.Settings.Reasoning))
}

func fitsInt32(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

func validateSettings(req llm.Request) error {
	s := req.Settings
	switch {
	case s.Seed != nil && !fitsInt32(*s.Seed):
		return fault.Invalid("settings.seed", "must be between %d and %d for Gemini", math.MinInt32, math.MaxInt32)
	case s.Format.Type != "" && len(req.Tools) > 0 && beforeGemini3.MatchString(req.Model):
		return fault.Invalid("settings.response_format", "%s cannot both call tools and answer in JSON; use Gemini 3 or later", req.Model)
	}
	return cmp.Or(s.Refuse("Gemini's API", llm.LogitBiasName, llm.VerbosityName), family.ValidateGeminiPenalties(req.Model, s.Tuning))
}
