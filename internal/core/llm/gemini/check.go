package gemini

import (
	"cmp"
	"math"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// earlyModels are those before Gemini 3. They think by budget, demand no
// signatures, and take no files in results. Any other is taken to be recent.
var earlyModels = regexp.MustCompile(`gemini-[12]\.`)

// Check implements llm.Model.
func (m *Model) Check(req llm.Request) error {
	return cmp.Or(req.CheckTools(MaxTools), checkSettings(req), exchange.CheckGeminiEffort(req.Model, req.Settings.Reasoning))
}

func checkSettings(req llm.Request) error {
	switch s := req.Settings; {
	case s.Seed != nil && (*s.Seed < math.MinInt32 || *s.Seed > math.MaxInt32):
		return fault.Invalid("settings.seed", "must be between %d and %d for Gemini", math.MinInt32, math.MaxInt32)
	case s.Format.Type != "" && len(req.Tools) > 0 && earlyModels.MatchString(req.Model):
		return fault.Invalid("settings.response_format", "%s cannot both call tools and answer in JSON; use Gemini 3 or later", req.Model)
	}
	return nil
}
