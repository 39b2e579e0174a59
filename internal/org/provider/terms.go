package provider

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	maxQuota = 1_000_000
	maxPrice = 1_000_000
)

// Terms are a provider's quotas and prices. Their JSON form is stored.
type Terms struct {
	MaxConcurrency    int              `json:"max_concurrency,omitzero"     doc:"The most requests at once. 0 is no limit."`
	RequestsPerMinute int              `json:"requests_per_minute,omitzero" doc:"0 is no limit."`
	MaxTools          int              `json:"max_tools,omitzero"           doc:"For a server that takes more or fewer tools than its kind of API."`
	Prices            map[string]Price `json:"prices,omitzero"              doc:"By model id, with or without the provider's name before it."`
}

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64  `json:"input"`
	Cached *float64 `json:"cached,omitzero" doc:"For input read from a cache. The default is the price of input."`
	Output float64  `json:"output"`

	missing string // a part that it was written without
}

// UnmarshalJSONFrom notes a part that is left out, which would otherwise be free.
// The decoder's options hold for the parts, so a config file can give them as variables.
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
	return (float64(usage.Input-usage.Cached)*p.Input +
		float64(usage.Cached)**cmp.Or(p.Cached, &p.Input) +
		float64(usage.Output)*p.Output) / 1e6
}

func (p Price) free() bool {
	return p.Input == 0 && p.Output == 0 && *cmp.Or(p.Cached, &p.Input) == 0
}

func (p Price) check() error {
	err := cmp.Or(
		fault.Between("input", p.Input, 0, maxPrice),
		fault.Between("cached", *cmp.Or(p.Cached, &p.Input), 0, maxPrice),
		fault.Between("output", p.Output, 0, maxPrice),
	)
	if err == nil && p.missing != "" {
		return fault.Invalid(p.missing, "is required; give 0 if it is free")
	}
	return err
}

// price returns the price of a provider's model, under its id or its whole name.
func (t Terms) price(provider, id string) (Price, bool) {
	if price, ok := t.Prices[id]; ok {
		return price, true
	}
	price, ok := t.Prices[provider+"/"+id]
	return price, ok
}

func (t Terms) check(provider string) error {
	err := cmp.Or(
		fault.Between("max_concurrency", t.MaxConcurrency, 0, maxQuota),
		fault.Between("requests_per_minute", t.RequestsPerMinute, 0, maxQuota),
		fault.Between("max_tools", t.MaxTools, 0, maxQuota),
	)
	for _, model := range slices.Sorted(maps.Keys(t.Prices)) {
		err = cmp.Or(err, fault.Under("prices."+model, cmp.Or(t.checkPriced(provider, model), t.Prices[model].check())))
	}
	return err
}

// checkPriced refuses a name under which a price would never be used.
func (t Terms) checkPriced(provider, model string) error {
	id := strings.TrimPrefix(model, provider+"/")
	inEffect, _ := t.price(provider, id)
	switch {
	case id == "", id != strings.TrimSpace(id), strings.Contains(id, "*"):
		return fault.Invalid("", "must be named by the exact id of one model")
	case !reflect.DeepEqual(inEffect, t.Prices[model]):
		return fault.Invalid("", "differs from the price of %s, which is the same model", id)
	}
	return nil
}

// with returns t, with each quota and price that other has in place of its own.
func (t Terms) with(other Terms) Terms {
	prices := maps.Clone(t.Prices)
	if prices == nil {
		prices = other.Prices
	} else {
		maps.Copy(prices, other.Prices)
	}
	return Terms{
		MaxConcurrency:    cmp.Or(other.MaxConcurrency, t.MaxConcurrency),
		RequestsPerMinute: cmp.Or(other.RequestsPerMinute, t.RequestsPerMinute),
		MaxTools:          cmp.Or(other.MaxTools, t.MaxTools),
		Prices:            prices,
	}
}

// without returns t, less each quota and price that other has.
func (t Terms) without(other Terms) Terms {
	if other.MaxConcurrency != 0 {
		t.MaxConcurrency = 0
	}
	if other.RequestsPerMinute != 0 {
		t.RequestsPerMinute = 0
	}
	if other.MaxTools != 0 {
		t.MaxTools = 0
	}
	t.Prices = maps.Clone(t.Prices)
	for model := range other.Prices {
		delete(t.Prices, model)
	}
	return t
}

// departure names the first quota or price of declared that t has otherwise, if any.
func (t Terms) departure(declared Terms) string {
	switch kept := t.with(declared); {
	case kept.MaxConcurrency != t.MaxConcurrency:
		return "max_concurrency"
	case kept.RequestsPerMinute != t.RequestsPerMinute:
		return "requests_per_minute"
	case kept.MaxTools != t.MaxTools:
		return "max_tools"
	}
	for _, model := range slices.Sorted(maps.Keys(declared.Prices)) {
		if price, ok := t.Prices[model]; !ok || !reflect.DeepEqual(price, declared.Prices[model]) {
			return "prices." + model
		}
	}
	return ""
}
