package rows

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/width"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// FuzzOpen wants, of any file, valid JSON for each row that Open counted, or a
// fault. A workbook is fuzzed through its sheet, as checksums guard its bytes.
func FuzzOpen(f *testing.F) {
	f.Add("Title\nq;n;d;j\n\"a\n\"\"b\";1.234,5;3/4/26 1pm;{}\n", uint8(0))
	f.Add("sep=|\nq|q|\n1|2|3\n", uint8(0))
	f.Add(`{"rows":[{"q":"a","n":"(5)","d":"4 Mar 2026"},{"j":[1],"":null}]}`, uint8(1))
	f.Add("{\"q\":1,\"n\":2}\r\n{}\n", uint8(2))
	f.Add(textRow("q", "n", "d")+`<row r="3"><c t="s"><v>0</v></c><c r="B3"><f/><v>1e3</v></c><c s="1"><v>60.5</v></c></row>`, uint8(3))
	f.Fuzz(func(t *testing.T, content string, kind uint8) {
		opts := Options{Format: []Format{CSV, JSON, JSONL, XLSX}[kind%4], Limits: Limits{MaxRowBytes: 4096}, Inputs: []Input{
			{Name: "q"}, {Name: "n", Type: Number, Optional: true}, {Name: "d", Type: DateTime, Optional: true}, {Name: "j", Type: JSONValue, Optional: true},
		}}
		if opts.Format == XLSX {
			content = testBook{sheets: []string{content}, strings: "<si><t>a</t></si>", styles: `<cellXfs><xf/><xf numFmtId="22"/></cellXfs>`}.zip(t)
		}
		isFault := func(err error) bool {
			if _, ok := errors.AsType[*fault.Error](err); err != nil && !ok {
				t.Fatalf("not a fault: %v", err)
			}
			return err != nil
		}
		table, err := openString(content, opts)
		if isFault(err) {
			return
		}
		defer table.Close()
		isFault(table.Validate())
		count := 0
		for row, err := range table.Rows() {
			if count++; !isFault(err) && (!row.Inputs.Encode().IsValid() || !row.Extra.Encode().IsValid()) {
				t.Fatalf("not JSON: %s %s", row.Inputs.Encode(), row.Extra.Encode())
			}
		}
		if count != table.Count {
			t.Fatalf("%d rows, and a count of %d", count, table.Count)
		}
	})
}

// FuzzCSV wants the cells that encoding/csv reads, of any file that it takes.
func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\"\"c\",\r\n\n\"x\ny\", z,\"\"\n")
	f.Fuzz(func(t *testing.T, content string) {
		ownRule := strings.ContainsAny(strings.ReplaceAll(content, "\r\n", ""), "\r\x00`'"+byteOrderMark) || strings.Contains(strings.ToLower(content), "ep=")
		library := csv.NewReader(strings.NewReader(content))
		library.FieldsPerRecord = -1
		lines, err := library.ReadAll()
		if err != nil || ownRule || !utf8.ValidString(content) || strings.Count(content, ",") >= maxColumns {
			return
		}
		var got, want [][]cell
		for _, line := range lines {
			var cells []cell
			for i, text := range line {
				cells = append(cells, cell{column: i, text: text})
			}
			if cells = slices.DeleteFunc(cells, func(c cell) bool { return c.text == "" }); len(cells) > 0 {
				want = append(want, cells)
			}
		}
		file := textFile{content: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), limits: Limits{}.orDefaults()}
		for r, err := range delimited(file, dialect{separator: ","}) {
			if err != nil {
				t.Fatal(err)
			}
			if len(r.cells) > 0 {
				got = append(got, r.cells)
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%q gives %+v, want %+v", content, got, want)
		}
	})
}

// FuzzExport wants any two texts back from each format.
func FuzzExport(f *testing.F) {
	f.Add("'=1+1", "a;\"b\"\n_x0041_\x00")
	f.Fuzz(func(t *testing.T, q, note string) {
		if text := q + " " + note; !utf8.ValidString(text) || strings.Contains(text, "\r") || len(text) > maxCellLength ||
			strings.TrimSpace(q) == "" || q == "q" && note == "note" {
			return
		}
		row := []jsontext.Value{rawjson.Quote(q), rawjson.Quote(note)}
		for _, format := range writable {
			wantRows(t, export(t, format, []string{"q", "note"}, row), named(format, "q"), `{"q":`+string(row[0])+`}{"note":`+string(row[1])+"}")
		}
	})
}

func digitsOf(text string) string {
	return strings.TrimLeft(strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' }), ""), "0")
}

// FuzzNumber wants each reading to be a JSON number with the cell's digits, and a
// JSON number to be read as itself.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1,234.5", "(€ 1.234,50)", "12,34,567-", "１'234e+3", "-.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		point, comma := readNumber(text)
		for _, reading := range []string{point, comma} {
			value := jsontext.Value(reading)
			if reading != "" && (value.Kind() != '0' || !value.IsValid() || digitsOf(reading) != digitsOf(width.Narrow.String(text))) {
				t.Fatalf("%q is read as %q", text, reading)
			}
		}
		if value := jsontext.Value(text); value.Kind() == '0' && value.IsValid() && point != "" && point != strings.TrimSpace(text) {
			t.Fatalf("%q is read as %q", text, point)
		}
	})
}

// FuzzDate wants each reading to be in RFC 3339 and to read as the same moment
// again, and a time in RFC 3339 to keep its moment.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"3/4/26 1pm", "Tue, 4th of March 2026 at 15:30 GMT+01", "2026-03-04T15:30:00.250-05:30", "2026年3月4日", "20260304"} {
		f.Add(seed)
	}
	moment := func(text string) (time.Time, error) {
		if len(text) == len(time.DateOnly) {
			text += "T00:00:00Z"
		}
		return time.Parse(time.RFC3339, text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dayFirst, monthFirst := readDate(text)
		for _, reading := range []string{dayFirst, monthFirst} {
			if reading == "" {
				continue
			}
			got, err := moment(reading)
			again, _ := readDate(reading)
			if meant, unclear := moment(text); err != nil || again != reading || unclear == nil && !got.Equal(meant) {
				t.Fatalf("%q is read as %q (%v), and that as %q", text, reading, err, again)
			}
		}
	})
}

// FuzzNumberFormat wants a stored number to keep its value, unless it is a moment.
func FuzzNumberFormat(f *testing.F) {
	f.Add("000-0000", "12345", false, false)
	f.Add(`[$-409]d\-mmm\-yy h:mm;@`, "46085.5", false, true)
	f.Add(`#,##0.00 "days"`, "0.30000000000000004", true, false)
	f.Fuzz(func(t *testing.T, code, stored string, computed, from1904 bool) {
		format := parseFormat(code)
		got := format.cell(stored, computed, from1904)
		want, _ := strconv.ParseFloat(strings.TrimSpace(stored), 64)
		switch value, _ := strconv.ParseFloat(got.text, 64); {
		case got.literal:
			if !got.value().IsValid() || got.value().Kind() != '0' || math.Abs(value-want) > math.Abs(want)*1e-14 {
				t.Fatalf("%q in %q gives %q", stored, code, got.text)
			}
		case got.text == stored:
		case format.mask != "":
			if value, _ = strconv.ParseFloat("0"+digitsOf(got.text), 64); math.Abs(value-want) > want*1e-14 {
				t.Fatalf("%q in %q gives %q", stored, code, got.text)
			}
		case !clockText.MatchString(got.text):
			if date, _ := readDate(got.text); date == "" {
				t.Fatalf("%q in %q gives %q", stored, code, got.text)
			}
		}
	})
}

var clockText = regexp.MustCompile(`^\d{2,}:[0-5]\d:[0-5]\d(\.\d+)?$`)
