package httptool

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A query is a query string under construction. The parameters that the tool's
// author gave are fixed: an argument of the same name is not sent, so a model
// cannot replace a key or a tenant.
type query struct {
	strings.Builder
	fixed url.Values
}

// newQuery starts from a URL's own query, which it keeps as written, as a
// signature may depend on that. Only what cannot be sent at all is escaped.
func newQuery(raw string) *query {
	q := &query{}
	q.fixed, _ = url.ParseQuery(raw) // what does not parse cannot clash
	for _, b := range []byte(raw) {
		if b <= ' ' || b > '~' {
			fmt.Fprintf(q, "%%%02X", b)
		} else {
			q.WriteByte(b)
		}
	}
	return q
}

// fix adds one of the author's parameters, which no argument can then replace.
func (q *query) fix(name, value string) {
	q.fixed.Add(name, value)
	q.add(name, value)
}

func (q *query) add(name, value string) {
	if q.Len() > 0 {
		q.WriteByte('&')
	}
	q.WriteString(secret.QueryEscape(name) + "=" + secret.QueryEscape(value))
}

// addArguments adds the members of a JSON object in their order. An array
// repeats its key.
func (q *query) addArguments(arguments rawjson.Object) {
	for _, argument := range arguments {
		values := []jsontext.Value{argument.Value}
		if argument.Value.Kind() == '[' {
			values = rawjson.ParseList[jsontext.Value](argument.Value)
		}
		for _, value := range values {
			if value.Kind() != 'n' && !q.fixed.Has(argument.Name) {
				q.add(argument.Name, document.AsText(value))
			}
		}
	}
}
