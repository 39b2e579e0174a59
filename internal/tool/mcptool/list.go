package mcptool

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// A listStart is the first items of a JSON list. A reply within its limit can have
// millions, each of which would take many times its size to hold.
type listStart struct {
	most  int // to keep
	items []jsontext.Value
	more  int
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom. Null is an empty list.
func (l *listStart) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch start, err := dec.ReadToken(); {
	case err != nil || start.Kind() == 'n':
		return err
	case start.Kind() != '[':
		return errors.New("it is not a list")
	}
	for dec.PeekKind() != ']' {
		item, err := dec.ReadValue()
		if err != nil {
			return err
		}
		if len(l.items) < l.most {
			l.items = append(l.items, item.Clone())
		} else {
			l.more++
		}
	}
	_, err := dec.ReadToken()
	return err
}
