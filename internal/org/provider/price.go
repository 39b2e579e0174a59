package provider

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64  `json:"input"`
	Cached *float64 `json:"cached,omitzero" doc:"For input read from a cache. The default is the price of input."`
	Output float64  `json:"output"`

	missing string // the name of a required field that its JSON lacked
}

// UnmarshalJSONFrom notes a required field that is left out, so that validate can refuse it
// and it is not taken for free. It decodes with the decoder's own options, so that a config
// file can give the fields as variables.
func (p *Price) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var written struct {
		Input  *float64 `json:"input"`
		Cached *float64 `json:"cached"`
		Output *float64 `json:"output"`
	}
	err := json.UnmarshalDecode(decoder, &written)
	*p = Price{Input: *cmp.Or(written.Input, new(0.0)), Cached: written.Cached, Output: *cmp.Or(written.Output, new(0.0))}
	if written.Input == nil {
		p.missing = "input"
	} else if written.Output == nil {
		p.missing = "output"
	}
	return err
}

// Cost returns what usage costs, in US dollars.
func (p Price) Cost(usage llm.Usage) float64 {
	uncached := float64(usage.Input-usage.Cached) * p.Input
	cached := float64(usage.Cached) * p.cachedInput()
	output := float64(usage.Output) * p.Output
	return (uncached + cached + output) / 1e6
}

func (p Price) cachedInput() float64 {
	if p.Cached == nil {
		return p.Input
	}
	return *p.Cached
}

func (p Price) free() bool {
	return p.Input == 0 && p.Output == 0 && p.cachedInput() == 0
}

func (p Price) validate() error {
	err := cmp.Or(
		fault.Between("input", p.Input, 0, maxPrice),
		fault.Between("cached", p.cachedInput(), 0, maxPrice),
		fault.Between("output", p.Output, 0, maxPrice),
	)
	if err != nil {
		return err
	}
	if p.missing != "" {
		return fault.Invalid(p.missing, "is required; give 0 if it is free")
	}
	return nil
}
