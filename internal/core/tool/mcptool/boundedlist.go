package mcptool

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A boundedList decodes a JSON list, and keeps only its first items. A reply within its
// limit of bytes can have millions, each of which would take many times its size to hold.
type boundedList struct {
	limit int // how many items to keep
	items []jsontext.Value
	more  int // how many were not kept
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom. Null is an empty list. An object
// whose names are numbers is a list too, as PHP writes one from which items were taken out.
func (l *boundedList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	start, err := dec.ReadToken()
	kind := start.Kind()
	switch {
	case err != nil || kind == 'n':
		return err
	case kind != '[' && kind != '{':
		return errNotList
	}
	for dec.PeekKind() != ']' && dec.PeekKind() != '}' {
		if kind == '{' {
			if err := skipIndex(dec); err != nil {
				return err
			}
		}
		item, err := dec.ReadValue()
		if err != nil {
			return err
		}
		if len(l.items) < l.limit {
			l.items = append(l.items, item.Clone())
		} else {
			l.more++
		}
	}
	_, err = dec.ReadToken()
	return err
}

var errNotList = errors.New("it is not a list")

// skipIndex reads the name of an object's member, which must be a number.
func skipIndex(dec *jsontext.Decoder) error {
	name, err := dec.ReadToken()
	if err != nil {
		return err
	}
	if _, err := strconv.Atoi(name.String()); err != nil {
		return errNotList
	}
	return nil
}
