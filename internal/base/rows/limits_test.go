package rows

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

func TestTextThatIsPassedOverCountsTowardsAWorkbooksSize(t *testing.T) {
	const shared = `<row><c t="s"><v>0</v></c></row>`
	opts := named(XLSX, "q")
	opts.Limits.MaxBytes = 50_000
	for _, book := range []testBook{
		{strings: "<si><t>" + strings.Repeat(" ", 10_000) + "</t></si>", sheets: []string{textRow("q") + textRow("a") + strings.Repeat(shared, 6)}},
		{strings: "<si><t>" + strings.Repeat("x", 10_000) + "</t></si>", sheets: slices.Repeat([]string{shared}, 6)},
	} {
		wantFault(t, book.zip(t), opts, fault.KindTooLarge, "the text in the workbook is larger than the limit of 50000 bytes")
	}
}

func TestHeadingsCannotMultiplyAFile(t *testing.T) {
	opts := named(CSV, "q")
	opts.Limits.MaxBytes = 1000
	header := "q," + strings.Repeat("h", 94)
	if _, err := readAll(header+strings.Repeat("\nx", 40), opts); err != nil {
		t.Error(err)
	}
	wantFault(t, header+strings.Repeat("\nx", 41), opts, fault.KindTooLarge, "over 4 times the limit of 1000 bytes (--max-upload-bytes)")
}

func TestSpacesAsSeparatorsDoNotLeadToAQuote(t *testing.T) {
	wantRows(t, "sep= \nq a b\nx  \"y z\"\n", named(CSV, "q"), `{"q":"x"}{"a":"","b":"y z"}`)
}
