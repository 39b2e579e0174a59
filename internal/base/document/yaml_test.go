package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

func TestYAMLBecomesJSONAsItWasWritten(t *testing.T) {
	for text, want := range map[string]string{
		"z: 1\na: {y: 2, b: []}":                                               `{"z":1,"a":{"y":2,"b":[]}}`,
		"[1.10, 1e3, -0, 0.5, 123456789012345678901234567890]":                 `[1.10,1e3,-0,0.5,123456789012345678901234567890]`,
		"[0x1F, 0o17, .5, +1, True, ~, null]":                                  `[31,15,0.5,1,true,null,null]`,
		"[no, on, 2026-01-02, 12:30, 1.2.3, '007', !!str 5]":                   `["no","on","2026-01-02","12:30","1.2.3","007","5"]`,
		"200: a\ntrue: b\nempty:":                                              `{"200":"a","true":"b","empty":null}`,
		"a: >-\n  one\n  two\nb: \"\\t<\\0\"":                                  `{"a":"one two","b":"\t<\u0000"}`,
		"{a: 'Weather in {{city}}?', '<<': <<}":                                `{"a":"Weather in {{city}}?","<<":"<<"}`,
		"---\na: 1\n---\n":                                                     `{"a":1}`,
		"a: &x [1, &y b]\nc: *x\n*y : *y":                                      `{"a":[1,"b"],"c":[1,"b"],"b":"b"}`,
		"- &x {a: 1, b: 1}\n- &y {<<: *x, a: 2, c: 2}\n- {<<: [*y, *x], c: 3}": `[{"a":1,"b":1},{"a":2,"c":2,"b":1},{"c":3,"a":2,"b":1}]`,
	} {
		if source, err := parse(text); err != nil {
			t.Errorf("%q gave %v", text, err)
		} else if string(source.JSON) != want {
			t.Errorf("%q\n gave %s\n want %s", text, source.JSON, want)
		}
	}
}

func TestAliasesCannotMultiplyPastTheLimits(t *testing.T) {
	// Each level refers ten times to the one before.
	multiplied := func(first, level string) string {
		lines := []string{"- &a0 " + first}
		for i := range 9 {
			lines = append(lines, fmt.Sprintf("- &a%d "+level, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10)))
		}
		return strings.Join(lines, "\n")
	}
	for _, text := range []string{
		multiplied("text", "[%s]"),
		multiplied("{}", "{<<: [%s]}"),
		"- &a " + strings.Repeat("x", limits.MaxBytes*2/3) + "\n- *a",
	} {
		_, err := parse(text)
		wantError(t, text, err, fault.KindTooLarge, "the document is larger than the limit")
	}
	for _, text := range []string{"&a [*a]", "&a {b: *a}", "&a {<<: *a}", "{<<: &a [*a]}"} {
		_, err := parse(text)
		wantError(t, text, err, fault.KindMalformed, "line 1: the document nests deeper than the limit")
	}
}
