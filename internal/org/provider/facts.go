package provider

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/provider/modeltable"
)

// Facts are what is in force for one model: what its provider's settings say, and otherwise
// what the built-in table does.
type Facts struct {
	ContextWindow    *int        `json:"context_window"              doc:"In tokens. Null if it is unknown."`
	Images           *bool       `json:"images"                      doc:"Whether the model takes images. Null if that is unknown."`
	Price            *Price      `json:"price,omitzero"              doc:"With its defaults filled in. Absent if it is unknown."`
	LongContextAbove int64       `json:"long_context_above,omitzero" doc:"A request with more input tokens pays twice the price for input, and 1.5 times for output."`
	Sources          FactSources `json:"sources"`
	Table            string      `json:"table,omitzero"              doc:"Whose list in the built-in table applies to the provider, and the table's version."`
}

// FactSources say where each of a model's Facts comes from. An unknown fact has no source.
type FactSources struct {
	ContextWindow FactSource `json:"context_window,omitzero" enum:"provider,config,table"`
	Images        FactSource `json:"images,omitzero"         enum:"provider,config,table"`
	Price         FactSource `json:"price,omitzero"          enum:"provider,config,table"`
}

// A FactSource says who has stated something about a model.
type FactSource string

// The sources of a fact.
const (
	SetOnProvider FactSource = "provider" // in the app or through the API
	SetInConfig   FactSource = "config"
	ListedInTable FactSource = "table"
)

// A factFinder works out the Facts of one provider's models.
type factFinder struct {
	provider      string
	set, declared Rates
	table         *modeltable.Service // nil if no part of the table applies
}

// factFinder reads the built-in table, unless that has been done or the provider is the demo.
func (p Provider) factFinder() factFinder {
	return factFinder{provider: p.Name, set: p.Rates, declared: p.declared, table: p.Kind.table(p.baseURL)}
}

func (f factFinder) find(id string) Facts {
	facts := f.listed(id)
	capabilities, source := setting(f.set.Models, f.declared.Models, f.provider, id)
	if capabilities.ContextWindow != 0 {
		facts.ContextWindow, facts.Sources.ContextWindow = new(capabilities.ContextWindow), source
	}
	if capabilities.Images != nil {
		facts.Images, facts.Sources.Images = capabilities.Images, source
	}
	if price, source := setting(f.set.Prices, f.declared.Prices, f.provider, id); source != "" {
		facts.Price, facts.Sources.Price = new(price.withDefaults(id)), source
		facts.LongContextAbove = 0 // a user's price is the whole price
	}
	return facts
}

// listed returns the Facts that the built-in table alone gives.
func (f factFinder) listed(id string) Facts {
	if f.table == nil {
		return Facts{}
	}
	facts := Facts{Table: f.table.Name + ", " + modeltable.Version}
	entry := f.table.Find(id)
	if entry.ContextWindow != 0 {
		facts.ContextWindow, facts.Sources.ContextWindow = new(entry.ContextWindow), ListedInTable
	}
	if entry.Images != nil {
		facts.Images, facts.Sources.Images = entry.Images, ListedInTable
	}
	if entry.Price != nil {
		facts.Price, facts.Sources.Price = new(listedPrice(*entry.Price).withDefaults(id)), ListedInTable
		facts.LongContextAbove = entry.Price.LongContextAbove
	}
	return facts
}

// setting returns a model's entry in set, and who has put it there. declared is the part of set
// that is the config file's. The source is empty if there is no entry.
func setting[T any](set, declared map[string]T, provider, id string) (T, FactSource) {
	entry, ok := entryFor(set, provider, id)
	if !ok {
		return entry, ""
	}
	if inFile, ok := entryFor(declared, provider, id); ok && reflect.DeepEqual(inFile, entry) {
		return entry, SetInConfig
	}
	return entry, SetOnProvider
}

// priceFor returns the price at which a request of that size is charged. The Facts must have a
// price.
func (f Facts) priceFor(usage llm.Usage) Price {
	if f.LongContextAbove > 0 && usage.Input > f.LongContextAbove {
		return f.Price.forLongContext()
	}
	return *f.Price
}

// A KnownModel is a model that a provider's settings or the built-in table say something about.
type KnownModel struct {
	ID string `json:"id"`
	Facts
}

// KnownModels returns a provider's known models, by id. It does not contact the provider, which
// may offer other models, or no longer offer these.
func (s *Service) KnownModels(ctx context.Context, orgID, ref string) ([]KnownModel, error) {
	p, err := s.Get(ctx, orgID, ref)
	if err != nil {
		return nil, err
	}
	finder := p.factFinder()
	ids := finder.table.IDs()
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(p.Prices)), maps.Keys(p.Models)) {
		ids = append(ids, finder.idOf(key))
	}
	slices.Sort(ids)
	var known []KnownModel
	for _, id := range slices.Compact(ids) {
		if facts := finder.find(id); facts.Sources != (FactSources{}) {
			known = append(known, KnownModel{ID: id, Facts: facts})
		}
	}
	return known, nil
}

// idOf returns the model's id in a key of the provider's prices or models. A host's id may
// itself begin with the provider's name, as openai/gpt-5 does on a gateway named openai.
func (f factFinder) idOf(key string) string {
	if f.table.Find(key) != (modeltable.Entry{}) {
		return key
	}
	return strings.TrimPrefix(key, f.provider+"/")
}
