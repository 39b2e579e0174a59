package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// writeText writes the report for a terminal.
func (r report) writeText(w io.Writer) error {
	var lines []string
	if r.isPlain() {
		lines = r.everyCase()
	} else {
		for _, sentence := range r.check.Conclusion {
			lines = append(lines, oneLine(sentence))
		}
		for _, s := range r.sections() {
			lines = append(append(lines, ""), s.text()...)
		}
		lines = append(lines, "")
	}
	_, err := fmt.Fprintln(w, strings.Join(append(lines, r.totals()...), "\n"))
	return err
}

// isPlain reports whether a list of the cases says all that there is to say, and is short enough to read.
func (r report) isPlain() bool {
	v := r.variants[0]
	hasFigures := len(r.variants) > 1 || len(v.Tags) > 0 || len(v.Scores) > 0 || r.passesAnyCase()
	return !hasFigures && endedCases(v.VariantResult) <= maxListedCases
}

// everyCase gives each case a line, and says where it diverged if it has not passed.
func (r report) everyCase() (lines []string) {
	labels := map[eval.TryStatus]string{eval.TryPassed: "ok", eval.TryFailed: "FAIL", eval.TryError: "ERROR"}
	for _, result := range r.variants[0].results {
		lines = append(lines, fmt.Sprintf("%-5s %s", labels[result.Status], r.caseLine(result)))
		if !result.Passed {
			lines = append(lines, indented("      ", r.detail(result.Tries, result.Status, maxShownTries))...)
		}
	}
	return lines
}

func (s section) text() []string {
	body := slices.Concat(aligned(s.table), s.lines)
	if s.note != "" {
		body = append(body, s.note)
	}
	if s.title == "" {
		return body
	}
	return append([]string{oneLine(s.title)}, indented("  ", body)...)
}

// aligned returns a table's rows, with its columns lined up.
func aligned(table [][]string) (lines []string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range table {
		for _, cell := range row {
			fmt.Fprint(columns, strings.ReplaceAll(shortLine(cell), "\t", " "), "\t")
		}
		fmt.Fprintln(columns)
	}
	columns.Flush()
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}
