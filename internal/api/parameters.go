package api

import (
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
)

// Nothing in a request is passed over in silence. A filter that was ignored, whether as
// misspelt, misplaced or empty, would widen an action to everything.

// cursorParameter alone may be empty, which is the first page.
const cursorParameter = "cursor"

// queryParameters are those that a route takes, by name.
type queryParameters map[string]*huma.Param

// newQueryParameters also has the operation's document say which may be empty.
func newQueryParameters(op *huma.Operation) queryParameters {
	taken := queryParameters{}
	for _, p := range op.Parameters {
		if p.In != "query" {
			continue
		}
		taken[p.Name] = p
		p.AllowEmptyValue = p.Name == cursorParameter
	}
	return taken
}

// check refuses a query that the route would not obey in full. A name that starts
// with _ is for getting past caches, and means nothing.
func (taken queryParameters) check(r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.New(fault.KindMalformed, "the URL's query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch p, values := taken.find(name), query[name]; {
		case strings.HasPrefix(name, "_"):
		case p == nil:
			return fault.Invalid(name, "is not a parameter of this route, which takes %s", taken.describe())
		case slices.Contains(values, "") && !p.AllowEmptyValue:
			return emptyValue(name)
		case len(values) > 1 && !isRepeatable(p):
			return fault.Invalid(name, "is given %d times, and is taken only once", len(values))
		}
	}
	return nil
}

// find returns nil if the route lacks the parameter. NAME_version stands for any name with its ending.
func (taken queryParameters) find(name string) *huma.Param {
	if taken[name] == nil && strings.HasSuffix(name, pipeline.VersionSuffix) {
		return taken["NAME"+pipeline.VersionSuffix]
	}
	return taken[name]
}

func (taken queryParameters) describe() string {
	if len(taken) == 0 {
		return "none"
	}
	return strings.Join(slices.Sorted(maps.Keys(taken)), ", ")
}

func isRepeatable(p *huma.Param) bool { return p.Explode != nil && *p.Explode }

func emptyValue(name string) error {
	return fault.Invalid(name, "is empty; give it a value, or leave it out")
}

// refuseBody is for a route that takes none. An empty object is as good as none.
func (s *server) refuseBody(x *exchange) error {
	if x.r.ContentLength == 0 {
		return nil
	}
	var members map[string]jsontext.Value
	if _, err := s.readBody(x, &members); err != nil || len(members) == 0 {
		return err
	}
	return fault.Invalid(slices.Min(slices.Collect(maps.Keys(members))), "unknown field; this route takes no body")
}

// A filterPath leads from a body to a filter, which is a field that a query could hold too.
type filterPath []string

// filterPaths finds the filters of a body, in itself or in its member called filter.
func filterPaths(body reflect.Type) (paths []filterPath) {
	if body.Kind() == reflect.Pointer {
		body = body.Elem()
	}
	if body.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(body) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Tag.Get("query") != "" {
			paths = append(paths, filterPath{name})
		}
		if name == "filter" {
			for _, inner := range filterPaths(field.Type) {
				paths = append(paths, append(filterPath{name}, inner...))
			}
		}
	}
	return paths
}

// check refuses a body in which the filter would be taken for absent, though it is there.
func (path filterPath) check(body jsontext.Value) error {
	value := body
	for _, name := range path {
		var members map[string]jsontext.Value
		if err := json.Unmarshal(value, &members); err != nil || members[name] == nil {
			return err
		}
		value = members[name]
	}
	if slices.Contains([]string{`""`, `0`, `null`}, string(value)) {
		return emptyValue(strings.Join(path, "."))
	}
	return nil
}
