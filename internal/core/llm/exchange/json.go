package exchange

import (
	"bytes"
	"encoding/base64"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// maxItems bounds what a piece of a reply decodes to, as an item of three bytes
// takes hundreds. A comma in text counts too, but takes a token.
const maxItems = 250_000

// Encode marshals a request, replacing invalid UTF-8.
func Encode(v any) (jsontext.Value, error) {
	return json.Marshal(v, lenient)
}

// Decode unmarshals a provider's JSON, forgiving invalid UTF-8 and repeated
// names. The error is an *llm.Error that quotes the text.
func Decode(data []byte, v any) error {
	if len(data) > maxItems && bytes.Count(data, []byte(",")) > maxItems {
		return Permanent("the reply has a piece with more than the limit of %d items", maxItems)
	}
	if err := json.Unmarshal(data, v, lenient); err != nil {
		return Transient("the reply is not what this API sends (%v): %s", err, data)
	}
	return nil
}

// Native decodes what an adapter kept with a turn. If that is absent or
// unreadable the result is zero, and the turn goes back like another provider's.
func Native[T any](turn llm.Turn) T {
	var native, zero T
	if len(turn.Native) == 0 || json.Unmarshal(turn.Native, &native) != nil {
		return zero
	}
	return native
}

// Layout is Native for an adapter that keeps a turn's parts in order, with a
// place among them for each call. It reports whether the calls fit the places.
func Layout[T any](turn llm.Turn, isCall func(T) bool) (parts []T, ok bool) {
	parts = Native[[]T](turn)
	places := 0
	for _, part := range parts {
		if isCall(part) {
			places++
		}
	}
	return parts, len(parts) > 0 && places == len(turn.Calls)
}

// Loose is a string for which some servers send another kind of value. That
// value is kept as its JSON text, and null as "".
type Loose string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Loose) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '"' || kind == 'n' {
		return json.UnmarshalDecode(dec, (*string)(s))
	}
	value, err := dec.ReadValue()
	*s = Loose(value)
	return err
}

// FileURL returns the URL of an image or PDF, which is a data URL if it has no other.
func FileURL(file llm.Part) string {
	if file.URL != "" {
		return file.URL
	}
	return "data:" + file.MediaType + ";base64," + base64.StdEncoding.EncodeToString(file.Data)
}
