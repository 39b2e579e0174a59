package provider

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	maxQuota = 1_000_000
	maxPrice = 1_000_000
)

// Rates are how much of a provider and of each of its models may be used, and at what price.
// Their JSON form is stored.
type Rates struct {
	MaxConcurrency    int                     `json:"max_concurrency,omitzero"     doc:"The most requests at once. 0 is no limit."`
	RequestsPerMinute int                     `json:"requests_per_minute,omitzero" doc:"0 is no limit."`
	MaxTools          int                     `json:"max_tools,omitzero"           doc:"For a server that takes more or fewer tools than its kind of API."`
	Prices            map[string]Price        `json:"prices,omitzero"              doc:"By model id, with or without the provider's name before it."`
	Models            map[string]Capabilities `json:"models,omitzero" doc:"What models take, by id as in prices."`
}

func (r Rates) validateRates(provider string) error {
	return cmp.Or(
		fault.Between("max_concurrency", r.MaxConcurrency, 0, maxQuota),
		fault.Between("requests_per_minute", r.RequestsPerMinute, 0, maxQuota),
		fault.Between("max_tools", r.MaxTools, 0, maxQuota),
		validateEntries("prices", r.Prices, provider),
		validateEntries("models", r.Models, provider),
	)
}

// with returns r, with each quota and entry that other sets in place of its own.
func (r Rates) with(other Rates) Rates {
	return Rates{
		MaxConcurrency:    cmp.Or(other.MaxConcurrency, r.MaxConcurrency),
		RequestsPerMinute: cmp.Or(other.RequestsPerMinute, r.RequestsPerMinute),
		MaxTools:          cmp.Or(other.MaxTools, r.MaxTools),
		Prices:            withEntries(r.Prices, other.Prices),
		Models:            withEntries(r.Models, other.Models),
	}
}

// without returns r, less each quota and entry that other sets.
func (r Rates) without(other Rates) Rates {
	if other.MaxConcurrency != 0 {
		r.MaxConcurrency = 0
	}
	if other.RequestsPerMinute != 0 {
		r.RequestsPerMinute = 0
	}
	if other.MaxTools != 0 {
		r.MaxTools = 0
	}
	r.Prices = withoutEntries(r.Prices, other.Prices)
	r.Models = withoutEntries(r.Models, other.Models)
	return r
}

// firstOverride returns the name of the first quota or entry that declared sets and r has
// another value for. It is empty if there is none.
func (r Rates) firstOverride(declared Rates) string {
	kept := r.with(declared)
	switch {
	case kept.MaxConcurrency != r.MaxConcurrency:
		return "max_concurrency"
	case kept.RequestsPerMinute != r.RequestsPerMinute:
		return "requests_per_minute"
	case kept.MaxTools != r.MaxTools:
		return "max_tools"
	}
	return cmp.Or(firstChangedEntry("prices", r.Prices, declared.Prices), firstChangedEntry("models", r.Models, declared.Models))
}
