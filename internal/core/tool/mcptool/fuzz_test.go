package mcptool

import (
	"bufio"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// FuzzEvents wants the filter to pass on the messages that a stream has, and no other.
func FuzzEvents(f *testing.F) {
	f.Add(": hello\r\n\r\nevent: endpoint\ndata: /m\n\nevent: x\ndata: y\n\nid: 1\ndata: {\"jsonrpc\":\"2.0\",\ndata: \"id\":1,\"result\":{}}")
	messages := func(stream io.Reader, limit int) (all []jsonrpc.Message, _ error) {
		for events := (eventReader{bufio.NewReader(stream), limit}); ; {
			e, err := events.next()
			if err != nil {
				return all, err
			}
			if e.message != nil {
				all = append(all, e.message)
			}
		}
	}
	f.Fuzz(func(t *testing.T, stream string) {
		const limit = 200
		want, err := messages(strings.NewReader(stream), limit)
		if !errors.Is(err, io.EOF) && !is[tooLargeError](err) && !is[notMCPError](err) {
			t.Fatal(err)
		}
		filtered, _ := io.ReadAll(&eventFilter{events: eventReader{bufio.NewReader(strings.NewReader(stream)), limit}, onFault: func(error) {}})
		if got, err := messages(strings.NewReader(string(filtered)), 2*limit); !errors.Is(err, io.EOF) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is passed on as %q: %v", stream, filtered, err)
		}
	})
}

// FuzzReplies takes any JSON for a result and for a listed tool, and wants what comes
// of it fit to be stored.
func FuzzReplies(f *testing.F) {
	f.Add(`{"content":[{"type":"text","text":"[1]"},{"type":"image","data":"R0lGODlh"},{"type":"resource","resource":{"uri":"a","blob":"YQ=="}}],"structuredContent":{"result":[1]}}`)
	f.Add(`{"name":"a","annotations":{"readOnlyHint":true},"inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		r := reply{Content: boundedList{limit: 2}}
		if !jsontext.Value(text).IsValid(lenient()) {
			return
		}
		if decode(jsontext.Value(text), &r) == nil {
			if result, err := r.render(nil, true); !utf8.ValidString(result.Text) || err != nil && (!is[*tool.Failure](err) || !utf8.ValidString(err.Error())) {
				t.Fatalf("%s gives %q, %v", text, result.Text, err)
			}
		}
		catalog, _ := catalogOf(t.Context(), []jsontext.Value{jsontext.Value(text)}, 20, true)
		if _, err := json.Marshal(catalog); err != nil || len(catalog.Tools)+len(catalog.Warnings) == 0 {
			t.Fatalf("%s gives %+v: %v", text, catalog, err)
		}
	})
}
