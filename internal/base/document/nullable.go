package document

import "github.com/go-json-experiment/json/jsontext"

// A Nullable is a field of a patch that null removes, and that is left as it is if absent.
type Nullable[T any] struct {
	Given bool
	Value *T // nil if it is absent or null
}

// UnlessNil returns a Nullable that has the value, or is absent if that is nil.
func UnlessNil[T any](value *T) Nullable[T] { return Nullable[T]{Given: value != nil, Value: value} }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{Given: true}
	if jsontext.Value(data).Kind() == 'n' {
		return nil
	}
	n.Value = new(T)
	return Decode(data, n.Value)
}
