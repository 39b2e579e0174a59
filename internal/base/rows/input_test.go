package rows

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// oneColumn makes a file of cells that are parted by " | ".
func oneColumn(separator, cells string) string {
	lines := []string{"sep=", "v"}
	for text := range strings.SplitSeq(cells, " | ") {
		lines = append(lines, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`)
	}
	return strings.Join(append(lines, ""), separator+"\n")
}

func TestTypes(t *testing.T) {
	for _, test := range []struct {
		as          Type
		cells, want string
	}{
		{Number, "007 | +5 | -0.50 | .5 | 5. | 1.5E+3 | 12345678901234567890", "7 5 -0.50 0.5 5 1.5E+3 12345678901234567890"},
		{Number, "1,234 | 2.5", "1234 2.5"},
		{Number, "1,234 | 2,5", "1.234 2.5"},
		{Number, "1.234 | 1.234,56", "1234 1234.56"},
		{Number, "1,234 | 1,234,567 | 12,34,567", "1234 1234567 1234567"},
		{Number, "1.234", "1.234"},
		{Number, "0,125 | 1\u00A0234,5 | 1'234.5", "0.125 1234.5 1234.5"},
		{Number, "−5 | (5) | 5- | -$5 | $ 5 | １２", "-5 -5 -5 -5 5 12"},
		{Number, " $-    |  $ -  |  -    |  $1,200.50  | ($3.00)", "0 0 0 1200.50 -3.00"},
		{Number, " -   €  | 5,- | 1.200,- € | -7,-", "0 5 1200 -7"},
		{DateTime, "2026/03/04 3:30:00 PM GMT+1 | Wed Mar 04 2026 15:30:00 GMT+0100 (Central European Time) | 2026-03-04 15:30:00 +0100 CET", strings.Repeat(`"2026-03-04T15:30:00+01:00" `, 3)},
		{DateTime, "2026/03/04 3:30:00\u202FPM GMT+5:30 | 2026-03-04 15:30 UTC−8 | 2026-03-04 15:30 GMT+0", `"2026-03-04T15:30:00+05:30" "2026-03-04T15:30:00-08:00" "2026-03-04T15:30:00Z"`},
		{Boolean, "TRUE | no |  Y  | 0 | WAHR", "true false true false true"},
		{DateTime, "2026-03-04 | 2026/3/4 | 20260304 | 2026年3月4日 | 04.03.2026", strings.Repeat(`"2026-03-04" `, 5)},
		{DateTime, "4 March 2026 | Mar 4, 2026 | 04-Mar-26 | Wed, March 4th, 2026", strings.Repeat(`"2026-03-04" `, 4)},
		{DateTime, "03/04/2026 | 25/04/2026", `"2026-04-03" "2026-04-25"`},
		{DateTime, "3/4/26 | 4/25/99", `"2026-03-04" "1999-04-25"`},
		{DateTime, "04/04/2026", `"2026-04-04"`},
		{DateTime, "2026-03-04 15:30 | 4 Mar 2026 3:30 PM | 2026-03-04T15:30:00.000+00:00", strings.Repeat(`"2026-03-04T15:30:00Z" `, 3)},
		{DateTime, "2026-03-04 12 am | 2026-03-04T01:02:03.45-0530", `"2026-03-04T00:00:00Z" "2026-03-04T01:02:03.45-05:30"`},
		{JSONValue, `{"a": [1.0]} | 5 | words`, `{"a":[1.0]} 5 "words"`},
	} {
		var want []string
		for value := range strings.FieldsSeq(test.want) {
			want = append(want, `{"v":`+value+"}{}")
		}
		wantRows(t, oneColumn(",", test.cells), Options{Format: CSV, Inputs: []Input{{Name: "v", Type: test.as}}}, want...)
	}
}

func TestValuesThatAreRefused(t *testing.T) {
	for _, test := range []struct {
		as                     Type
		separator, cells, want string
	}{
		{Number, ",", "5 | 1,234", `line 4: v: "1,234" may be 1234 or 1.234`},
		{Number, ";", "1.234", `"1.234" may be 1.234 or 1234`},
		{Number, ",", "1.5 | 1,5 | 1.234", `"1.234" may be`},
		{Number, ",", "$5 | 5 €", "amounts in both $ and €"},
		{Number, ",", "12%", `"12%" is not a number`},
		{Number, ",", "1,23,4", "is not a number"},
		{Number, ",", "NaN", "is not a number"},
		{Number, ",", "-", "is not a number"},
		{Boolean, ",", "maybe", `"maybe" is not true or false`},
		{DateTime, ",", "2026-12-25 | 03/04/2026", `line 4: v: "03/04/2026" may be 2026-04-03 or 2026-03-04`},
		{DateTime, ",", "25/04/2026 | 04/25/2026 | 03/04/2026", `"03/04/2026" may be`},
		{DateTime, ",", "2026-02-30", "is not a date"},
		{DateTime, ",", "2026-03-04 25:00", "is not a date"},
		{DateTime, ",", "2026-03-04 15:30 EST", "is not a date"},
		{DateTime, ",", "2026-03-04 3:30-4:30", "is not a date"},
		{DateTime, ",", "46085", "is not a date"},
	} {
		opts := Options{Format: CSV, Inputs: []Input{{Name: "v", Type: test.as}}}
		wantFault(t, oneColumn(test.separator, test.cells), opts, fault.KindInvalid, test.want)
	}
	opts := Options{Format: CSV, Inputs: []Input{{Name: "v", Type: JSONValue}}}
	wantFault(t, oneColumn(",", `{"a": 1`), opts, fault.KindMalformed, "line 3: v: not valid JSON")
}

func TestAColumnIsJudgedAsAWhole(t *testing.T) {
	content := "n,n\n" + strings.Repeat("\"1,234\",\"1,234\"\n", 2*sampleRows) + "2.5,\"2,5\"\n"
	inputs := []Input{{Name: "a", Type: Number, Column: "n"}, {Name: "b", Type: Number, Column: "n (2)"}}
	got, err := readAll(content, Options{Format: CSV, Inputs: inputs})
	if err != nil || !strings.HasPrefix(got, `{"a":1234,"b":1.234}`) {
		t.Errorf("got %.50s, %v", got, err)
	}
	wantFault(t, "n\tn\n1.234\t2,5\n", Options{Format: TSV, Inputs: inputs}, fault.KindInvalid, `"1.234" may be`)
}

func TestTypesInJSON(t *testing.T) {
	inputs := []Input{{Name: "n", Type: Number}, {Name: "b", Type: Boolean}, {Name: "j", Type: JSONValue}}
	wantRows(t, `[{"n": 1.234, "b": true, "j": "[1]"}, {"n": "2,5", "b": "no", "j": [1]}]`, Options{Format: JSON, Inputs: inputs},
		`{"n":1.234,"b":true,"j":"[1]"}{}`, `{"n":2.5,"b":false,"j":[1]}{}`)
}
