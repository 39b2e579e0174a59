package httptool

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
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

func (q *query) fix(name, value string) {
	q.fixed.Add(name, value)
	q.add(name, value)
}

func (q *query) add(name, value string) {
	if q.Len() > 0 {
		q.WriteByte('&')
	}
	q.WriteString(url.QueryEscape(name) + "=" + url.QueryEscape(value))
}

// addArguments adds the members of a JSON object in their order. An array
// repeats its key.
func (q *query) addArguments(arguments jsontext.Value) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(arguments))
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() == '"' {
		var name string
		if err := json.UnmarshalDecode(decoder, &name); err != nil {
			return err
		}
		values := make([]jsontext.Value, 1)
		var into any = &values[0]
		if decoder.PeekKind() == '[' {
			into = &values
		}
		if err := json.UnmarshalDecode(decoder, into); err != nil {
			return err
		}
		for _, value := range values {
			if value.Kind() != 'n' && !q.fixed.Has(name) {
				q.add(name, document.AsText(value))
			}
		}
	}
	return nil
}
