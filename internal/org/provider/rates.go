package provider

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	maxQuota = 1_000_000
	maxPrice = 1_000_000
)

// Rates are how much of a provider may be used, and at what price. Their JSON form is
// stored.
type Rates struct {
	MaxConcurrency    int              `json:"max_concurrency,omitzero"     doc:"The most requests at once. 0 is no limit."`
	RequestsPerMinute int              `json:"requests_per_minute,omitzero" doc:"0 is no limit."`
	MaxTools          int              `json:"max_tools,omitzero"           doc:"For a server that takes more or fewer tools than its kind of API."`
	Prices            map[string]Price `json:"prices,omitzero"              doc:"By model id, with or without the provider's name before it."`
}

// price returns the price of a provider's model, which may be listed under the model's id or
// under its whole name.
func (r Rates) price(provider, id string) (Price, bool) {
	if price, ok := r.Prices[id]; ok {
		return price, true
	}
	price, ok := r.Prices[provider+"/"+id]
	return price, ok
}

func (r Rates) validateRates(provider string) error {
	err := cmp.Or(
		fault.Between("max_concurrency", r.MaxConcurrency, 0, maxQuota),
		fault.Between("requests_per_minute", r.RequestsPerMinute, 0, maxQuota),
		fault.Between("max_tools", r.MaxTools, 0, maxQuota),
	)
	if err != nil {
		return err
	}
	for _, model := range slices.Sorted(maps.Keys(r.Prices)) {
		if err := cmp.Or(r.validatePriceName(provider, model), r.Prices[model].validate()); err != nil {
			return fault.Under("prices."+model, err)
		}
	}
	return nil
}

// validatePriceName refuses a key of Prices under which the price would never be used.
func (r Rates) validatePriceName(provider, model string) error {
	id := strings.TrimPrefix(model, provider+"/")
	inEffect, _ := r.price(provider, id)
	switch {
	case id == "", id != strings.TrimSpace(id), strings.Contains(id, "*"):
		return fault.Invalid("", "must be named by the exact id of one model")
	case !reflect.DeepEqual(inEffect, r.Prices[model]):
		return fault.Invalid("", "differs from the price of %s, which is the same model", id)
	}
	return nil
}

// with returns r, with each quota and price that other sets in place of its own.
func (r Rates) with(other Rates) Rates {
	prices := maps.Clone(r.Prices)
	if prices == nil {
		prices = other.Prices
	} else {
		maps.Copy(prices, other.Prices)
	}
	return Rates{
		MaxConcurrency:    cmp.Or(other.MaxConcurrency, r.MaxConcurrency),
		RequestsPerMinute: cmp.Or(other.RequestsPerMinute, r.RequestsPerMinute),
		MaxTools:          cmp.Or(other.MaxTools, r.MaxTools),
		Prices:            prices,
	}
}

// without returns r, less each quota and price that other sets.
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
	r.Prices = maps.Clone(r.Prices)
	for model := range other.Prices {
		delete(r.Prices, model)
	}
	return r
}

// firstOverride returns the name of the first quota or price that declared sets and r has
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
	for _, model := range slices.Sorted(maps.Keys(declared.Prices)) {
		price, ok := r.Prices[model]
		if !ok || !reflect.DeepEqual(price, declared.Prices[model]) {
			return "prices." + model
		}
	}
	return ""
}
