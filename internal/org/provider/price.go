package provider

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
	"github.com/toolroom-dev/toolroom/internal/org/provider/modeltable"
)

// What Anthropic charges for its cache, as multiples of the price of input. A write is to the
// cache that lasts five minutes.
const (
	claudeCacheRead  = 0.1
	claudeCacheWrite = 1.25
)

// What the makers that charge more for a long request multiply their prices by.
const (
	longContextInput  = 2
	longContextOutput = 1.5
)

// A Price is in US dollars for a million tokens.
type Price struct {
	Input      float64  `json:"input"`
	Cached     *float64 `json:"cached,omitzero" doc:"For input read from a cache. The default is a tenth of input for Claude, and otherwise the same as input."`
	CacheWrite *float64 `json:"cache_write,omitzero" doc:"For input written to a cache. The default is 1.25 times input for Claude, and otherwise the same as input."`
	Output     float64  `json:"output"`

	missing string // the name of a required field that its JSON lacked
}

// UnmarshalJSONFrom notes a required field that is left out, so that validate can refuse it
// and it is not taken for free. It decodes with the decoder's own options, so that a config
// file can give the fields as variables.
func (p *Price) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var written struct {
		Input      *float64 `json:"input"`
		Cached     *float64 `json:"cached"`
		CacheWrite *float64 `json:"cache_write"`
		Output     *float64 `json:"output"`
	}
	err := json.UnmarshalDecode(decoder, &written)
	*p = Price{
		Input:      *cmp.Or(written.Input, new(0.0)),
		Cached:     written.Cached,
		CacheWrite: written.CacheWrite,
		Output:     *cmp.Or(written.Output, new(0.0)),
	}
	if written.Input == nil {
		p.missing = "input"
	} else if written.Output == nil {
		p.missing = "output"
	}
	return err
}

// listedPrice converts a price of the built-in table.
func listedPrice(listed modeltable.Price) Price {
	price := Price{Input: listed.Input, Output: listed.Output}
	if listed.CacheRead > 0 {
		price.Cached = new(listed.CacheRead)
	}
	if listed.CacheWrite > 0 {
		price.CacheWrite = new(listed.CacheWrite)
	}
	return price
}

// withDefaults returns p with both prices of the cache filled in, for the model with that id.
// Toolroom itself asks Claude to cache, so a price that says nothing of caching must still come
// to what Anthropic charges.
func (p Price) withDefaults(id string) Price {
	read, write := p.cacheRead(), p.cacheWrite()
	if family.IsClaude(id) {
		read, write = modeltable.Rounded(p.Input*claudeCacheRead), modeltable.Rounded(p.Input*claudeCacheWrite)
	}
	p.Cached, p.CacheWrite = cmp.Or(p.Cached, &read), cmp.Or(p.CacheWrite, &write)
	return p
}

// forLongContext returns the price of a request that is past its model's long-context threshold.
func (p Price) forLongContext() Price {
	return Price{
		Input:      p.Input * longContextInput,
		Cached:     new(p.cacheRead() * longContextInput),
		CacheWrite: new(p.cacheWrite() * longContextInput),
		Output:     p.Output * longContextOutput,
	}
}

// cost returns what usage costs, in US dollars.
func (p Price) cost(usage llm.Usage) float64 {
	uncached := float64(usage.Input-usage.Cached-usage.CacheWrite) * p.Input
	read := float64(usage.Cached) * p.cacheRead()
	written := float64(usage.CacheWrite) * p.cacheWrite()
	output := float64(usage.Output) * p.Output
	return (uncached + read + written + output) / 1e6
}

// saved returns how much less usage costs than it would with no cache, in US dollars.
func (p Price) saved(usage llm.Usage) float64 {
	byReads := float64(usage.Cached) * (p.Input - p.cacheRead())
	byWrites := float64(usage.CacheWrite) * (p.Input - p.cacheWrite())
	return (byReads + byWrites) / 1e6
}

func (p Price) cacheRead() float64 { return *cmp.Or(p.Cached, &p.Input) }

func (p Price) cacheWrite() float64 { return *cmp.Or(p.CacheWrite, &p.Input) }

func (p Price) free() bool {
	return p.Input == 0 && p.Output == 0 && p.cacheRead() == 0 && p.cacheWrite() == 0
}

func (p Price) validate() error {
	err := cmp.Or(
		fault.Between("input", p.Input, 0, maxPrice),
		fault.Between("cached", p.cacheRead(), 0, maxPrice),
		fault.Between("cache_write", p.cacheWrite(), 0, maxPrice),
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
