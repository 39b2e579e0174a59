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

// lenient returns the options that accept the flaws in a server's JSON that most parsers
// accept.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

var coercions = json.WithUnmarshalers(json.UnmarshalFromFunc(coerce))

// decode reads what a server has written, and takes a value of another type where its meaning is plain.
func decode(text jsontext.Value, into any) error {
	return json.Unmarshal(text, into, lenient(), coercions)
}

// coerce decodes the next value into a target of another type, where its meaning is plain.
// For every other value it returns errors.ErrUnsupported, which leaves that to the usual
// decoding.
func coerce(dec *jsontext.Decoder, into any) error {
	target := reflect.ValueOf(into).Elem()
	kind := target.Kind()
	given := dec.PeekKind()
	_, readsItself := into.(json.UnmarshalerFrom)
	wantsObject := kind == reflect.Struct || kind == reflect.Map
	isStringOrNumber := given == '"' || given == '0'
	switch {
	case kind == reflect.Bool && isStringOrNumber:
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
	case kind == reflect.Pointer && given == 'f': // PHP writes false for a missing value
		return dec.SkipValue()
	case wantsObject && given == '[' && !readsItself:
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
	message, err := jsonrpc.DecodeMessage(text)
	if err == nil && isReadCorrectly(message) {
		return message, text
	}
	repaired, err := repair(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return nil, text
	}
	message, err = jsonrpc.DecodeMessage(repaired)
	if err != nil {
		return nil, text
	}
	return message, repaired
}

// isReadCorrectly reports whether the SDK has read a message as it was meant.
func isReadCorrectly(message jsonrpc.Message) bool {
	if response, ok := message.(*jsonrpc.Response); ok {
		_, isQuoted := response.ID.Raw().(string) // ours are all numbers
		return !isQuoted
	}
	return message.(*jsonrpc.Request).Method != "" // otherwise it is a response with "method": null
}

// repair rewrites a flawed message as proper JSON-RPC: it unwraps a batch of one, and
// corrects a version or a response's id of the wrong type.
func repair(text jsontext.Value) ([]byte, error) {
	var batch [1]jsontext.Value
	if text.Kind() == '[' && decode(text, &batch) == nil {
		text = batch[0]
	}
	var e envelope
	if err := json.Unmarshal(text, &e, lenient(), envelopeCoercions); err != nil {
		return nil, err
	}
	if e.Version == "2" {
		e.Version = "2.0"
	}
	id, err := strconv.ParseInt(string(bytes.Trim(e.ID, `"`)), 10, 64)
	isResponse := e.Method == ""
	if err == nil && isResponse {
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

// trimHandshake cuts the result of a handshake down to a handshakeResult.
func trimHandshake(response *jsonrpc.Response) *jsonrpc.Response {
	var result handshakeResult
	if response.Error != nil || decode(jsontext.Value(response.Result), &result) != nil {
		return response
	}
	trimmed, _ := json.Marshal(result, lenient()) // it is only text
	return &jsonrpc.Response{ID: response.ID, Result: trimmed}
}
