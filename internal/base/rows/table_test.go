package rows

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

func openString(content string, opts Options) (*Table, error) {
	return open(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), opts)
}

// readAll gives a line for each row, with its inputs and then its other columns.
func readAll(content string, opts Options) (string, error) {
	table, err := openString(content, opts)
	if err != nil {
		return "", err
	}
	defer table.Close()
	if err := table.Validate(); err != nil {
		return "", err
	}
	var lines []string
	for row, err := range table.Rows() {
		if err != nil {
			return "", err
		}
		lines = append(lines, string(row.Inputs.Encode())+string(row.Extra.Encode()))
	}
	return strings.Join(lines, "\n"), nil
}

func wantRows(t *testing.T, content string, opts Options, want ...string) {
	t.Helper()
	if got, err := readAll(content, opts); err != nil || got != strings.Join(want, "\n") {
		t.Errorf("%.200q gives\n%.2000s (%v), want\n%.2000s", content, got, err, strings.Join(want, "\n"))
	}
}

func wantFault(t *testing.T, content string, opts Options, kind fault.Kind, want string) {
	t.Helper()
	if want == "" {
		t.Fatal("any fault has the empty text")
	}
	if got, err := readAll(content, opts); !fault.Is(err, kind) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.80q gives %.200s (%v), want a fault of kind %d with %q", content, got, err, kind, want)
	}
}

func named(format Format, names ...string) Options {
	opts := Options{Format: format}
	for _, name := range names {
		opts.Inputs = append(opts.Inputs, Input{Name: name})
	}
	return opts
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "order_id,question,note\n007,\"Où, \"\"ça\"\"?\nMerci\",5€\n008,Why,\n"
	const body = "007,\"Où, \"\"ça\"\"?\nMerci\",5€\n008,Why,\n"
	with := func(separator string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", separator), "Où"+separator, "Où,")
	}
	for name, content := range map[string]string{
		"clean":            clean,
		"semicolons":       with(";"),
		"tabs":             with("\t"),
		"bars":             with("|"),
		"padding":          with(", "),
		"a sep line":       "sep=^\r\n" + with("^"),
		"a mark":           byteOrderMark + clean,
		"UTF-16":           encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), with("\t")),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":  strings.TrimSuffix(clean, "\n"),
		"a short row":      strings.TrimSuffix(clean, ",\n"),
		"other spelling":   " Order ID ,QUESTION\u00A0,note \n" + body,
		"empty rows":       "\n,,\n" + strings.Replace(clean, "\n008", "\n\n , ,\n008", 1) + ",,\n\n",
		"empty columns":    "order_id,question,note,,\n" + strings.ReplaceAll(body, "€", "€,,"),
		"a last separator": strings.ReplaceAll(clean, "€", "€,"),
		"a title":          "Orders, by day, for March\nMade by:,support\n\n" + clean,
		"a title and ;":    "Orders, March\n" + with(";"),
		"joined files":     strings.Replace(clean, "\n008", "\n"+byteOrderMark+"order_id,question,note\n008", 1),
		"a fence":          "```csv\n" + clean + "```\n",
	} {
		t.Run(name, func(t *testing.T) {
			for _, format := range []Format{CSV, TSV} {
				wantRows(t, content, named(format, "order_id", "question"),
					`{"order_id":"007","question":"Où, \"ça\"?\nMerci"}{"note":"5€"}`,
					`{"order_id":"008","question":"Why"}{"note":""}`)
			}
		})
	}
}

func TestCells(t *testing.T) {
	q := named(CSV, "q")
	wantRows(t, "q,n\n5\" disk,\"Dune\" is long\n", q, `{"q":"5\" disk"}{"n":"\"Dune\" is long"}`)
	wantRows(t, "q\na; b\n c \n", q, `{"q":"a; b"}{}`, `{"q":" c "}{}`)
	wantRows(t, "My list\nq\na\n", q, `{"q":"a"}{}`)
	wantRows(t, "Q\nid,q\n1,a\n", q, `{"q":"a"}{"id":"1"}`)
	wantRows(t, "q,n,,n,n (2),\na,1,2,3,4,\n", q, `{"q":"a"}{"n":"1","column 3":"2","n (3)":"3","n (2)":"4"}`)
	wantRows(t, "Q,q\n1,2\n", q, `{"q":"2"}{"Q":"1"}`)
	wantRows(t, "q\n'tis\n'-5\n", q, `{"q":"'tis"}{}`, `{"q":"'-5"}{}`)
}

func TestTextIsUTF8OrAsItsCharsetSays(t *testing.T) {
	for name, test := range map[string]struct {
		encoding encoding.Encoding
		text     string
	}{
		"gbk":          {simplifiedchinese.GBK, "我的包裹在哪里"},
		"windows-1251": {charmap.Windows1251, "Где моя посылка"},
		"latin1":       {charmap.Windows1252, "Où sont mes 5 €"},
		"Shift_JIS":    {japanese.ShiftJIS, "注文"},
	} {
		for format, content := range map[Format]string{CSV: "q\n%s\n", JSONL: `{"q": "%s"}`, JSON: `[{"q": "%s"}]`} {
			content = fmt.Sprintf(content, test.text)
			opts, want := named(format, "q"), `{"q":"`+test.text+`"}{}`
			wantFault(t, encode(t, test.encoding, content), opts, fault.KindMalformed, "not UTF-8; save the file as UTF-8, or name its charset (--charset)")
			opts.Charset = name
			wantRows(t, encode(t, test.encoding, content), opts, want)
			wantRows(t, byteOrderMark+content, opts, want)
		}
	}
	q := named(CSV, "q")
	q.Charset = "utf-16le"
	wantRows(t, "q\x00\n\x00a\x00", q, `{"q":"a"}{}`)
	q.Charset = "shift_jis"
	wantFault(t, "q\na\nd\xe9 \n", q, fault.KindMalformed, "line 3: the text here is not shift_jis")
	q.Charset = "klingon"
	wantFault(t, "q\na\n", q, fault.KindInvalid, `charset: "klingon" is not a known encoding`)
}

func TestQuotesThatWouldJoinRows(t *testing.T) {
	q := named(TSV, "q")
	for _, content := range []string{
		"id\tq\n1\t\"Best lamp ever\n2\tToo dim\n3\tThe shade is 12\"\n",
		"id\tq\r\na\t\"Best lamp ever\r\nb\tThe shade is 12\"\r\n",
		"id\tq\tstars\n1\t\"Best\t5\n2\tShort\n3\t12\"\t4\n",
		"id\tq\tsize\n1\t\"Best\t12\"\n",
		"id\tq\tnote\n1\t\"Best\n2\tShort\n3\t12\"\n",
		"id\tq\n\t\"Best\n\tShort\n\t12\"\n",
		"id\tq\n1\t\"Best\n\n\n2\tShort\n\n\n3\t12\"\n",
		"id\tq\r\n1\t\"Best\n2\tShort\n3\t12\"\n",
	} {
		wantFault(t, content, q, fault.KindMalformed, "line 2: a quote here opens a cell that would take in the tabs after it")
	}
	wantRows(t, "id\tq\n1\t\"if a {\n\tb\n}\"\n", q, `{"q":"if a {\n\tb\n}"}{"id":"1"}`)
	wantRows(t, "id\tq\r\n1\t\"a\n2\tb\"\r\n", q, `{"q":"a\n2\tb"}{"id":"1"}`)
	wantNotes(t, "id,q\n1,\"High St\nLeeds, UK\"\n", q, 1)
	wantNotes(t, "id,q\n1,\"Best\n2,The shade is 12\"\n", q, 1, "line 2: a quoted cell runs on over lines that look like rows")
	wantNotes(t, "id,q\nA-1,\"Best\nA-2,The shade is 12\"\n", q, 1, "line 2: a quoted cell runs on")
	wantRows(t, "id\tq\tn\n1\t\"Order\n66\"\t5\n", q, `{"q":"Order\n66"}{"id":"1","n":"5"}`)
}

func TestAHeaderWithBlanksIsFoundBeforeAColumnIsChosen(t *testing.T) {
	for content, want := range map[string][]string{
		",Body\n0,Where is it\n":            {"column 1", "Body"},
		",Body\n0,Where is it\n1,Why\n":     {"column 1", "Body"},
		"Report\n,,Body\na,x,Why\nb,y,No\n": {"column 1", "column 2", "Body"},
		"Body,\nWhere is it,0\nWhy,1\n":     {"Body", "column 2"},
		"Report,\nid,Body\n0,Why\n":         {"id", "Body"},
		"Report,\nname,2026\nann,5\n":       {"name", "2026"},
		",Report,\nid,Body,n\n0,Why,1\n":    {"id", "Body", "n"},
	} {
		if table, err := openString(content, named(CSV, "q")); err != nil || !slices.Equal(table.Columns, want) {
			t.Errorf("%q gives %+v, %v", content, table, err)
		}
	}
}

func TestASheetIsRefusedForText(t *testing.T) {
	wantFault(t, "q\na\n", Options{Format: CSV, Sheet: "March"}, fault.KindInvalid, "sheet: is for a workbook")
}

func TestBadFiles(t *testing.T) {
	for _, test := range []struct {
		content string
		kind    fault.Kind
		want    string
	}{
		{"", fault.KindMalformed, "the file is empty"},
		{"\n , \n", fault.KindMalformed, "the file is empty"},
		{"id,q\n", fault.KindInvalid, "the file has no rows"},
		{"id,text\n1,a\n", fault.KindInvalid, `no column for "q"; its columns are "id", "text"`},
		{"id,kind\n1,a\n2,Q\n3,b\n", fault.KindInvalid, `its columns are "id", "kind"`},
		{"q,q\n1,2\n", fault.KindInvalid, `more than one column for "q": "q", "q (2)"`},
		{"id,q\n1,\"a\nb\"\n2, \n", fault.KindInvalid, "line 4: q: has no value"},
		{"id,q\n1,a\n2,b,c\n", fault.KindMalformed, "line 3: the row has 3 cells and the header, on line 1, has 2"},
		{"id,q,note\n1,Well, yes,\n", fault.KindMalformed, "line 2: the row has 4 cells"},
		{"q\na\nb,c\n", fault.KindMalformed, `line 3: the row has 2 cells`},
		{"id,q\n1,\"a\n2,b\n", fault.KindMalformed, "line 2: a quote opens a cell here and is never closed"},
		{"id,q\n1,\"a\n2,\"b\"\n", fault.KindMalformed, "line 2: a quote opens a cell here and is not closed before the next one, on line 3"},
		{"id,q\n1,\"a, \"b\" c\"\n", fault.KindMalformed, "line 2: text follows the quote"},
		{"q\né\nè\n\xe9\n", fault.KindMalformed, "line 4: the text here is not UTF-8"},
		{byteOrderMark + "q\n\xe9\n", fault.KindMalformed, "line 2: the text here is not UTF-8"},
		{"q\x00\n\x00a\x00", fault.KindMalformed, "UTF-16 with no byte-order mark"},
		{compoundMagic + "\xa1\xb1\x1a\xe1", fault.KindMalformed, "old Excel workbook (.xls)"},
	} {
		wantFault(t, test.content, named(CSV, "q"), test.kind, test.want)
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("x", 200<<10)
	for _, test := range []struct {
		format  Format
		content string
		limits  Limits
		want    string
	}{
		{CSV, "q\na\nb\nc\n", Limits{MaxRows: 2}, "2 rows (--max-upload-rows)"},
		{CSV, "q\na\nb\nc\n", Limits{MaxBytes: 7}, "7 bytes (--max-upload-bytes)"},
		{CSV, "q\n" + long, Limits{MaxRowBytes: 99}, "line 2: the row is larger than the limit of 99 bytes (--max-request-bytes)"},
		{CSV, "q\n\"" + strings.Repeat("a\n", 99), Limits{MaxRowBytes: 99}, "the quote that opens here may not be closed"},
		{CSV, "q" + strings.Repeat(",a", maxColumns) + "\n", Limits{}, "1000 columns"},
		{JSONL, `{"q":"` + long + `"}`, Limits{MaxRowBytes: 99}, "line 1: the row is larger"},
		{JSON, `[{"q":"a"},{"q":"` + long + `"}]`, Limits{MaxRowBytes: 99}, "rows[1]: the row is larger"},
		{JSON, `[{"q":"` + long[:100] + `"}]`, Limits{MaxRowBytes: 99}, "rows[0]: the row is larger"},
		{JSON, `[{"q":1},{"q":2}]`, Limits{MaxRows: 1}, "--max-upload-rows"},
	} {
		opts := named(test.format, "q")
		opts.Limits = test.limits
		wantFault(t, test.content, opts, fault.KindTooLarge, test.want)
	}
	exact := Options{Format: CSV, Limits: Limits{MaxRows: 2, MaxBytes: 9, MaxRowBytes: 1}}
	wantRows(t, "q\r\na\r\nb\r\n", exact, `{}{"q":"a"}`, `{}{"q":"b"}`)
}

func TestPreviewAndMapping(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte("Export;;\nRef;Text;Text\n1;a;b\n\n2;;d\n3;e;f\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	inputs := []Input{{Name: "q"}, {Name: "tone", Optional: true}, {Name: "n", Type: Number, Optional: true}}
	table, err := Open(file, Options{Format: CSV, Inputs: inputs})
	if err != nil || !slices.Equal(table.Columns, []string{"Ref", "Text", "Text (2)"}) || !slices.Equal(table.Missing, []string{"q"}) || table.Count != 3 {
		t.Fatalf("got %+v, %v", table, err)
	}

	inputs[0].Column = "Text"
	table, err = Open(file, Options{Format: CSV, Inputs: inputs})
	if err != nil || table.Validate() != nil || !maps.Equal(table.Mapping, map[string]string{"q": "Text"}) {
		t.Fatalf("got %+v, %v", table, err)
	}
	for range 2 {
		var got []string
		var lines []int
		for row, err := range table.Rows() {
			lines = append(lines, row.Line)
			if err == nil {
				got = append(got, string(row.Inputs.Encode()))
			}
		}
		want := []string{`{"q":"a","tone":"","n":null}`, `{"q":"e","tone":"","n":null}`}
		if !slices.Equal(got, want) || !slices.Equal(lines, []int{3, 5, 6}) {
			t.Errorf("got %q on lines %v", got, lines)
		}
	}
}

func TestJSON(t *testing.T) {
	const a, b = `{"Q": 12345678901234567890, "x": {"b": 1.50, "a": null}}`, `{"y": "007", "Q": "é"}`
	for _, test := range []struct {
		format  Format
		content string
	}{
		{JSONL, a + "\n" + b},
		{JSONL, byteOrderMark + a + "\r\n\r\n{}\r\n" + b + "\r\n"},
		{JSON, "\n" + a + "\n" + b + "\n"},
		{JSONL, "[" + a + ",\n" + b + "]"},
		{JSON, "[" + a + `,{"z": null},` + b + "]\n"},
		{JSON, `{"about": ["rows"], "rows": [` + a + "," + b + `], "count": 2}`},
	} {
		wantRows(t, test.content, named(test.format, "q"), `{"q":12345678901234567890}{"x":{"b":1.50,"a":null}}`, `{"q":"é"}{"y":"007"}`)
	}
	for _, test := range []struct {
		format  Format
		content string
		kind    fault.Kind
		want    string
	}{
		{JSONL, b + "\n\n{\"Q\": 1\n" + b, fault.KindMalformed, "line 3: not valid JSON: it ends too early"},
		{JSONL, b + b, fault.KindMalformed, "line 1: not valid JSON: text follows"},
		{JSONL, b + "\n{\"Q\": NaN}", fault.KindMalformed, "write null for NaN"},
		{JSONL, `{"q":1,"q":2}`, fault.KindMalformed, "line 1: q: not valid JSON: duplicate"},
		{JSONL, b + "\n5", fault.KindInvalid, "line 2: must be an object, not a number"},
		{JSONL, b + "\n{\"y\": 1}", fault.KindInvalid, "line 2: Q: has no value"},
		{JSONL, `{"q":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}", fault.KindMalformed, "--max-nesting"},
		{JSON, "[" + b + `,{"Q": null, "y": 1}]`, fault.KindInvalid, "rows[1].Q: has no value"},
		{JSON, "[" + b + ",\n]", fault.KindMalformed, "remove the comma after the last item"},
		{JSON, "[" + b + ",\n\n{'q': 1}]", fault.KindMalformed, "line 3: rows[1]: not valid JSON"},
		{JSON, `{"rows": [` + b + "]", fault.KindMalformed, "it ends too early"},
		{JSON, "[" + b + "][]", fault.KindMalformed, "text follows the list"},
		{JSON, `{"data": [` + b + "]}", fault.KindMalformed, "must be a list of objects"},
		{JSON, b + "\n" + b + "\n{", fault.KindMalformed, "line 3: not valid JSON"},
		{JSON, " ", fault.KindMalformed, "the file is empty"},
		{JSON, `{"rows": []}`, fault.KindInvalid, "the file has no rows"},
	} {
		wantFault(t, test.content, named(test.format, "q"), test.kind, test.want)
	}
}

func TestALoneObjectIsARow(t *testing.T) {
	wantRows(t, `{"q": "a", "tags": ["b"]}`, named(JSON, "q"), `{"q":"a"}{"tags":["b"]}`)
}

func TestHalfACharacterInJSON(t *testing.T) {
	const row = `{"q": "\ud83d\ude00 \ude00", "spare": "cut \ud83d", "n": [1.50, "\ud83d"]}`
	for _, content := range []string{row, row + "\n{}", "[" + row + "]"} {
		for _, format := range []Format{JSON, JSONL} {
			wantRows(t, content, named(format, "q"), "{\"q\":\"😀 \uFFFD\"}{\"spare\":\"cut \uFFFD\",\"n\":[1.50,\"\uFFFD\"]}")
		}
	}
}

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]Format{
		"csv": CSV, "My Rows.CSV": CSV, "a;b.tsv": TSV, "Text/CSV; charset=utf-8": CSV, "application/vnd.ms-excel": CSV,
		"old.xls": XLSX, XLSX.MediaType(): XLSX, "a.ndjson": JSONL, JSONL.MediaType(): JSONL, "application/json": JSON,
		"rows.pdf": "", "": "", "application/octet-stream": "",
	} {
		if got, ok := FormatOf(name); got != want || ok != (want != "") {
			t.Errorf("FormatOf(%q) = %q, %t", name, got, ok)
		}
	}
}
