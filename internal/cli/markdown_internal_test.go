package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

func TestWhatMightBeMarkupBecomesCode(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"b is worse: it loses 1,200 (95% interval -3.5 to +1).": "b is worse: it loses 1,200 (95% interval -3.5 to +1).",

		"ask @someone, #12 or GH-12":  "ask `@someone,` `#12` or `GH-12`",
		"www.example.com a@b.example": "`www.example.com` `a@b.example`",
		"![a](b) <img src=x> :x:":     "`![a](b)` `<img` `src=x>` `:x:`",
		"a`@b ``` &#64;c":             "`a'@b` `'''` `&#64;c`",
		"a\n# b\r\n\u2028> c":         "`a\\n#` `b\\n` `>` c",
		"1. a":                        "`1.` a",
		"    - a":                     "`-` a",
	} {
		if got := prose(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if got, want := tableRow([]string{"a|b", `c\|d`, `e\`}), "| `a\\|b` | `c\\ \\|d` | `e\\` |"; got != want {
		t.Errorf("the row is %s, want %s", got, want)
	}
}

// reportFullOf returns the largest report that there can be, with a text wherever a case or a model has a say.
func reportFullOf(text string) report {
	r := report{check: eval.Check{Conclusion: slices.Repeat([]string{text}, 11)}}
	r.check.Suite, r.check.Status, r.check.Repeat, r.check.Warnings = window.Shortened(text, 128), eval.Failed, 1, []string{text}
	divergences := slices.Repeat([]eval.Divergence{{Field: text, Message: text, Expected: text, Got: text}}, 10)
	result := eval.Result{Name: text, CaseVerdict: eval.CaseVerdict{Tries: []eval.Try{{Status: eval.TryFailed, Divergences: divergences}}}}
	some := excerpt{first: []eval.Result{result}, total: 100_000}
	for i := range 10 {
		v := eval.VariantResult{
			Tested: eval.Tested{Name: fmt.Sprint(i, r.check.Suite), Model: text}, AgainstBaseline: &stats.Comparison{Verdict: stats.Worse},
			Scores: map[string]eval.ScoreResult{text: {}}, Tags: map[string]eval.TagResult{text: {}},
			Substitutions: []eval.SubstitutionCount{{Substitution: eval.Substitution{Expected: text, Called: text}}},
		}
		r.check.Variants = append(r.check.Variants, v)
		r.variants = append(r.variants, variantReport{VariantResult: v, lost: some, gained: some, failed: some, withErrors: some})
	}
	return r
}

func markdownOf(t *testing.T, r report) string {
	t.Helper()
	var text strings.Builder
	if err := r.writeMarkdown(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTextOfCasesStaysInCode(t *testing.T) {
	t.Parallel()
	text := markdownOf(t, reportFullOf("@a\n\n```\n<b>|\\|\r[c]"))
	expect.Contains(t, text, "#### Scores", "#### Lost by", "#### Rates by tag", "#### Tools most", "#### Warnings")
	code := regexp.MustCompile("(?m)^    .*$|`[^`\n]+`")
	if outside := code.ReplaceAllString(text, ""); strings.ContainsAny(outside, "@<[`\\\r") {
		t.Errorf("outside code there is\n%s", outside)
	}
	var columns int
	for line := range strings.Lines(text) {
		bars := strings.Count(line, "|") - strings.Count(line, `\|`)
		switch {
		case !strings.HasPrefix(line, "|"):
			columns = 0
		case columns == 0:
			columns = bars
		case bars != columns:
			t.Errorf("a row has other columns than its table: %s", line)
		}
	}
}

func TestTheLargestReportFitsAComment(t *testing.T) {
	t.Parallel()
	text := markdownOf(t, reportFullOf(strings.Repeat("| ", 1000)))
	if n := utf8.RuneCountInString(text); n > maxMarkdownBytes {
		t.Errorf("it has %d characters", n)
	}
	expect.Contains(t, text, "| variant | rate |", "leaves out what would not fit")
}
