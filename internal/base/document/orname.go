package document

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An OrName is a field that takes either a document of the type T or the name of a saved one. Once it is
// decoded, Document is nil exactly if a name was given.
type OrName[T any] struct {
	Document  *T
	Reference string
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *OrName[T]) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		return Decode(data, &o.Reference)
	case '{':
		return Decode(data, &o.Document)
	default:
		return Expected("a document or a saved one's name", data)
	}
}

// MarshalJSON implements json.Marshaler.
func (o OrName[T]) MarshalJSON() ([]byte, error) {
	if o.Document != nil {
		return json.Marshal(o.Document)
	}
	return json.Marshal(o.Reference)
}
