package api

import (
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// bodyFilters are the members of a request's body that narrow what it acts on. A filter is a
// field that a query could hold too, in the body itself or in its member called filter.
type bodyFilters struct {
	names  []string
	nested *bodyFilters // those of the member filter, if the body has one
}

// filtersOf finds the filters of a body's type, once for each route.
func filtersOf(body reflect.Type) bodyFilters {
	if body.Kind() == reflect.Pointer {
		body = body.Elem()
	}
	var filters bodyFilters
	if body.Kind() != reflect.Struct {
		return filters
	}
	for _, field := range reflect.VisibleFields(body) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Tag.Get("query") != "" {
			filters.names = append(filters.names, name)
		}
		if name == "filter" {
			filters.nested = new(filtersOf(field.Type))
		}
	}
	return filters
}

// validate refuses a body in which a filter is there but empty. Once decoded, it would be
// taken for absent, and the request would act on everything.
func (f bodyFilters) validate(body jsontext.Value) error {
	hasFilters := len(f.names) > 0 || f.nested != nil
	if !hasFilters || body.Kind() != '{' {
		return nil
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(body, &members); err != nil {
		return err
	}
	for _, name := range f.names {
		switch string(members[name]) {
		case `""`, `0`, `null`:
			return emptyValue(name)
		}
	}
	if f.nested == nil {
		return nil
	}
	return fault.Under("filter", f.nested.validate(members["filter"]))
}
