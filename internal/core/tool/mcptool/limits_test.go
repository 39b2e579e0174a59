package mcptool

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestBlocksPastTheLimitAreCounted(t *testing.T) {
	r := reply{Content: boundedList{limit: 2}}
	if err := decode(jsontext.Value(`{"content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}, {}, [1]]}`), &r); err != nil {
		t.Fatal(err)
	}
	if got, err := r.render(nil, true); err != nil || !strings.HasPrefix(got.Text, "a\nb\n[2 more blocks") {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestOneSchemaCannotCostMuch(t *testing.T) {
	catalog, err := catalogOf(t.Context(), []jsontext.Value{
		jsontext.Value(`{"name": "long", "inputSchema": {"title": "` + strings.Repeat("x", maxSchemaBytes) + `"}}`),
		jsontext.Value(`{"name": "faulty", "inputSchema": {"allOf": [0` + strings.Repeat(",0", maxSchemaWarnings+4) + `]}}`),
	}, 20, false)
	if err != nil || len(catalog.Tools) != 2 || string(catalog.Tools[0].Parameters) != `{"type":"object"}` || len(catalog.Warnings) != maxSchemaWarnings+2 {
		t.Fatalf("got %.300v, %v", catalog, err)
	}
	if got := fmt.Sprint(catalog.Warnings); !strings.Contains(got, "limit of 262144 bytes") || !strings.Contains(got, "5 more flaws") {
		t.Errorf("got %s", got)
	}
}

func TestSchemasAreNotCheckedPastTheDeadline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := catalogOf(ctx, []jsontext.Value{jsontext.Value(`{"name": "t"}`)}, 20, false); !strings.Contains(fmt.Sprint(err), "only 0 of 1 schemas") {
		t.Errorf("got %v", err)
	}
}
