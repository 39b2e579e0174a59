package adapter

import (
	"bytes"
	"encoding/base64"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// lenient forgives the two faults that real servers and real users put into JSON.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// maxItems bounds the memory that decoding takes, as an item of three bytes decodes to
// hundreds. Items are counted by commas. A comma in text counts too, but each costs the
// model a token, so no real reply has so many.
const maxItems = 250_000

// Encode marshals the body of a request, replacing invalid UTF-8.
func Encode(v any) (jsontext.Value, error) {
	return json.Marshal(v, lenient)
}

// Decode unmarshals a provider's JSON, forgiving invalid UTF-8 and repeated names.
// The error is an *llm.Error, which a Reader can return as it is.
func Decode(data []byte, v any) error {
	if len(data) > maxItems && bytes.Count(data, []byte(",")) > maxItems {
		return llm.Errorf(llm.Refused, "the reply has a piece with more than the limit of %d items", maxItems)
	}
	if err := json.Unmarshal(data, v, lenient); err != nil {
		return llm.Errorf(llm.Outage, "the reply is not what this API sends (%v): %s", err, data)
	}
	return nil
}

// DecodeNative returns what the adapter gave to ReplyBuilder.Build for a past turn. If
// that is absent or unreadable the result is zero, and the adapter sends the turn as it
// would another provider's.
func DecodeNative[T any](turn llm.Turn) T {
	var native, zero T
	if len(turn.Native) == 0 || json.Unmarshal(turn.Native, &native) != nil {
		return zero
	}
	return native
}

// DecodeNativeParts is DecodeNative for an adapter that keeps a turn's parts in order,
// with a placeholder among them for each call. ok is false if the parts cannot be used:
// there are none, or the turn no longer has one call for each placeholder.
func DecodeNativeParts[T any](turn llm.Turn, isCall func(T) bool) (parts []T, ok bool) {
	parts = DecodeNative[[]T](turn)
	placeholders := 0
	for _, part := range parts {
		if isCall(part) {
			placeholders++
		}
	}
	return parts, len(parts) > 0 && placeholders == len(turn.Calls)
}

// A LooseString is a string for which some servers send another kind of value. That
// value is kept as its JSON text, and null as "".
type LooseString string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *LooseString) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '"' || kind == 'n' {
		return json.UnmarshalDecode(dec, (*string)(s))
	}
	value, err := dec.ReadValue()
	*s = LooseString(value)
	return err
}

// FileURL returns the URL of an image or a PDF, which is a data URL if it has no other.
func FileURL(file llm.Part) string {
	if file.URL != "" {
		return file.URL
	}
	return "data:" + file.MediaType + ";base64," + base64.StdEncoding.EncodeToString(file.Data)
}
