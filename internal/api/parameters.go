package api

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Nothing in a request is passed over in silence. A filter that was ignored, whether as
// misspelt, misplaced or empty, would widen an action to everything.

// cursorParameter alone may be empty, which asks for the first page.
const cursorParameter = "cursor"

// placeholder matches a word in the name of a parameter that stands for many: any text may take
// its place. OpenAPI has no such patterns, so the parameter's description must say so.
var placeholder = regexp.MustCompile(`NAME|KEY`)

// queryParameters are those that a route takes, by name.
type queryParameters map[string]*huma.Param

// newQueryParameters returns an operation's parameters, and notes in its document which of
// them may be empty.
func newQueryParameters(op *huma.Operation) queryParameters {
	taken := queryParameters{}
	for _, p := range op.Parameters {
		if p.In == "query" {
			taken[p.Name] = p
			p.AllowEmptyValue = p.Name == cursorParameter
		}
	}
	return taken
}

// validate refuses a query that the route would not obey in full. A name that starts
// with _ is for getting past caches, and means nothing.
func (taken queryParameters) validate(r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.New(fault.KindMalformed, "the URL's query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if strings.HasPrefix(name, "_") {
			continue
		}
		p, values := taken.find(name), query[name]
		switch {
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

// find returns the parameter that a name in a query is for, or nil if the route has none.
func (taken queryParameters) find(name string) *huma.Param {
	if p := taken[name]; p != nil {
		return p
	}
	for declared, p := range taken {
		around := placeholder.Split(declared, 2)
		if len(around) == 2 && strings.HasPrefix(name, around[0]) && strings.HasSuffix(name, around[1]) {
			return p
		}
	}
	return nil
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

// refuseBody refuses any body, for a route that takes none. An empty object is as good as none.
func (s *server) refuseBody(req *request) error {
	if req.r.ContentLength == 0 {
		return nil
	}
	var members map[string]jsontext.Value
	if _, err := s.readBody(req, &members); err != nil {
		return err
	}
	if len(members) == 0 {
		return nil
	}
	return fault.Invalid(slices.Min(slices.Collect(maps.Keys(members))), "unknown field; this route takes no body")
}
