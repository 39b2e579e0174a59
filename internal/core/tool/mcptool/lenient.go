package mcptool

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Servers that work with the official TypeScript or Python client must work here too, and so
// must those in PHP, whose JSON has [] for an empty object and may turn "2.0" into a number.

// lenient lets pass the flaws in a server's JSON that most parsers do.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

var coercions = json.WithUnmarshalers(json.UnmarshalFromFunc(coerce))

// decode reads what a server has written, and takes a value of another type where its meaning is plain.
func decode(text jsontext.Value, into any) error {
	return json.Unmarshal(text, into, lenient(), coercions)
}

// coerce reads the next value into a pointer that is of the wrong type for it. It leaves
// every other value to the usual decoding.
func coerce(dec *jsontext.Decoder, into any) error {
	target, given := reflect.ValueOf(into).Elem(), dec.PeekKind()
	_, readsItself := into.(json.UnmarshalerFrom)
	switch kind := target.Kind(); {
	case kind == reflect.Bool && (given == '"' || given == '0'):
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		truth, err := strconv.ParseBool(token.String())
		target.SetBool(truth)
		return err
	case kind == reflect.String && given == '0':
		token, err := dec.ReadToken()
		if err == nil {
			target.SetString(token.String())
		}
		return err
	case kind == reflect.Pointer && given == 'f': // PHP's word for nothing
		return dec.SkipValue()
	case (kind == reflect.Struct || kind == reflect.Map) && given == '[' && !readsItself:
		return json.UnmarshalDecode(dec, new([0]struct{})) // which takes only an empty list
	default:
		return errors.ErrUnsupported
	}
}

// An envelope is a JSON-RPC message as a server may write it.
type envelope struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  jsontext.Value `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *struct {
		Code    int64          `json:"code"`
		Message string         `json:"message"`
		Data    jsontext.Value `json:"data,omitzero"`
	} `json:"error,omitzero"`
}

// decodeMessage returns the message that text holds, or nil, and a text of it that the SDK can read.
func decodeMessage(text []byte) (jsonrpc.Message, []byte) {
	if message, err := jsonrpc.DecodeMessage(text); err == nil && isSound(message) {
		return message, text
	}
	mended, err := mend(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return nil, text
	}
	message, err := jsonrpc.DecodeMessage(mended)
	if err != nil {
		return nil, text
	}
	return message, mended
}

// isSound reports whether the SDK has read a message as it was meant.
func isSound(message jsonrpc.Message) bool {
	if response, ok := message.(*jsonrpc.Response); ok {
		_, isQuoted := response.ID.Raw().(string) // ours are all numbers
		return !isQuoted
	}
	return message.(*jsonrpc.Request).Method != "" // or it is a response with null there
}

func mend(text jsontext.Value) ([]byte, error) {
	if batch := ([1]jsontext.Value{}); text.Kind() == '[' && decode(text, &batch) == nil {
		text = batch[0]
	}
	var e envelope
	if err := json.Unmarshal(text, &e, lenient(), envelopeCoercions); err != nil {
		return nil, err
	}
	if e.Version == "2" {
		e.Version = "2.0"
	}
	if id, err := strconv.ParseInt(string(bytes.Trim(e.ID, `"`)), 10, 64); err == nil && e.Method == "" {
		e.ID = strconv.AppendInt(nil, id, 10)
	}
	return json.Marshal(e, lenient())
}

// envelopeCoercions also take an error's code in quotes.
var envelopeCoercions = json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFromFunc(func(dec *jsontext.Decoder, code *int64) error {
		token, err := dec.ReadToken()
		if err == nil {
			*code, err = strconv.ParseInt(token.String(), 10, 64)
		}
		return err
	}),
	json.UnmarshalFromFunc(coerce),
))

// handshakeResult is all that the SDK is shown of a server's answer to the handshake. The
// rest goes unused, and one odd member of it would make the SDK refuse the server.
type handshakeResult struct {
	Revision  string   `json:"protocolVersion,omitzero"`
	Revisions []string `json:"supportedVersions,omitzero"`
}

func trimHandshake(response *jsonrpc.Response) *jsonrpc.Response {
	var result handshakeResult
	if response.Error != nil || decode(jsontext.Value(response.Result), &result) != nil {
		return response
	}
	trimmed, _ := json.Marshal(result, lenient()) // it is only text
	return &jsonrpc.Response{ID: response.ID, Result: trimmed}
}
