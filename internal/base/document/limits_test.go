package document_test

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const mostValues = 1 << 20

var roomy = document.Limits{MaxBytes: 16 << 20, MaxDepth: 20}

func TestValuesAreCountedWithoutTheirNames(t *testing.T) {
	holding := func(values int) []byte { return []byte(`{"a": {}, "b": [[]` + strings.Repeat(",0", values-4) + "]}") }
	if _, err := document.ParseJSON(holding(mostValues), roomy); err != nil {
		t.Error(err)
	}
	_, err := document.ParseJSON(holding(mostValues+1), roomy)
	wantError(t, "JSON", err, fault.KindTooLarge, "the document has more than the limit of 1048576 values (one for each 16 of --max-request-bytes)")
}

func TestYAMLOfTinyValuesIsRefusedBeforeItIsParsed(t *testing.T) {
	for _, unit := range []string{"0,", "- \n", "a:\n", "?\n", "-\u0085"} {
		_, err := document.Parse([]byte(strings.Repeat(unit, mostValues+1)), roomy)
		wantError(t, unit, err, fault.KindTooLarge, "the document has more than the limit of 1048576 commas")
	}
}

func TestYAMLPastTheParsersOwnDepthNamesOurLimit(t *testing.T) {
	for _, level := range []string{"[", "- "} {
		_, err := parse(strings.Repeat(level, 10_001))
		wantError(t, level, err, fault.KindMalformed, "line 1: the document nests deeper than the limit of 20 levels")
	}
}
