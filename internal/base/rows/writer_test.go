package rows

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

var writable = []Format{CSV, TSV, XLSX, JSONL}

func export(t *testing.T, format Format, columns []string, rows ...[]jsontext.Value) string {
	var out strings.Builder
	w, err := NewWriter(&out, format, columns)
	if err != nil {
		t.Fatal(err)
	}
	finish(t, w, rows...)
	return out.String()
}

func finish(t *testing.T, w Writer, rows ...[]jsontext.Value) {
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
}

func values(texts ...string) (row []jsontext.Value) {
	for _, text := range texts {
		row = append(row, jsontext.Value(text))
	}
	return row
}

func TestExportsAsText(t *testing.T) {
	columns := []string{"a", "a", "=b", "c", "d"}
	row := values(`"é, \"x\""`, "-1.50", "", "null", "{\n\"k\": [true]}")
	for format, want := range map[Format]string{
		CSV:   byteOrderMark + "a,a (2),'=b,c,d\r\n" + `"é, ""x""",-1.50,,,"{""k"":[true]}"` + "\r\n",
		TSV:   byteOrderMark + "a\ta (2)\t'=b\tc\td\r\n" + `"é, ""x"""` + "\t-1.50\t\t\t" + `"{""k"":[true]}"` + "\r\n",
		JSONL: `{"a":"é, \"x\"","a (2)":-1.50,"=b":null,"c":null,"d":{"k":[true]}}` + "\n",
	} {
		if got := export(t, format, columns, row); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
	if got := export(t, CSV, []string{"a"}, values(`"x;=1"`)); !strings.Contains(got, `"x;=1"`) {
		t.Errorf("a semicolon is not quoted in %q", got)
	}
}

func TestNoCellBecomesAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+49 30": "'+49 30", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\tx": "'\tx", " =1": "' =1",
		"＝1": "'＝1", "'=1": "''=1", "- a list": "'- a list", "-5": "-5", "-1.5e-3": "-1.5e-3", "a=1": "a=1", "'a": "'a",
	} {
		content := export(t, CSV, []string{"v"}, []jsontext.Value{rawjson.Quote(text)})
		got, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		if err != nil || got[1][0] != want {
			t.Errorf("%q is written as %q, %v", text, got, err)
		}
	}
}

func TestNumbersInAWorkbook(t *testing.T) {
	for value, want := range map[string]string{
		"-5":                     "-5",
		"999999999999999":        "999999999999999",
		"0.30000000000000004":    "0.30000000000000004",
		"0.29999999999999993":    "0.29999999999999993",
		"1.5e-300":               "1.5e-300",
		"9007199254740993":       `"9007199254740993"`,
		"0.12345678901234567891": `"0.12345678901234567891"`,
		"1e999":                  `"1e999"`,
		"1e-999":                 `"1e-999"`,
		`"007"`:                  `"007"`,
		`"=1+1"`:                 `"=1+1"`,
		"false":                  "false",
	} {
		wantRows(t, export(t, XLSX, []string{"v"}, values(value)), named(XLSX), `{}{"v":`+want+"}")
	}
}

func TestRowsPastASheetGoOnInTheNext(t *testing.T) {
	var out strings.Builder
	w, _ := NewWriter(&out, XLSX, []string{"v"})
	w.(*workbookWriter).sheetRows = 3
	finish(t, w, values("1"), values("2"), values("3"), values("4"))
	wantRows(t, out.String(), Options{Sheet: "Rows"}, `{}{"v":1}`, `{}{"v":2}`)
	wantRows(t, out.String(), Options{Sheet: "Rows 2"}, `{}{"v":3}`, `{}{"v":4}`)
	wantFault(t, out.String(), Options{Sheet: "Rows 3"}, fault.KindInvalid, "no sheet")
}

func TestTextPastACellGoesOnInASheet(t *testing.T) {
	full, long := strings.Repeat("é", maxCellLength), strings.Repeat("a😀", maxCellLength)
	content := export(t, XLSX, []string{"full", "long"}, quoteAll([]string{full, long}))
	var joined strings.Builder
	for _, sheet := range []string{"Rows", overflowSheet} {
		table, err := openString(content, Options{Sheet: sheet})
		if err != nil {
			t.Fatal(err)
		}
		for row, err := range table.Rows() {
			if err != nil {
				t.Fatal(err)
			}
			first, piece := document.AsText(row.Extra[0].Value), document.AsText(row.Extra[1].Value)
			if _, excess := cutText(piece, maxCellLength); excess != "" || !slices.Contains([]string{full, "Rows!B2"}, first) {
				t.Errorf("%s has %.20q and %d bytes too many", sheet, first, len(excess))
			}
			joined.WriteString(strings.TrimSuffix(piece, continuedNote))
		}
	}
	if joined.String() != long {
		t.Errorf("%d bytes of %d are kept", joined.Len(), len(long))
	}
	wantFault(t, content, named(XLSX, "long"), fault.KindInvalid, "line 2: long: was too long for Excel")
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAWriterReportsFailure(t *testing.T) {
	for _, format := range writable {
		w, err := NewWriter(brokenWriter{}, format, []string{"v"})
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Write(values("1", "2")); err == nil || !strings.Contains(err.Error(), "2 cells for 1 columns") {
			t.Fatalf("%s answers a row that is too wide with %v", format, err)
		}
		for i := 0; i < 100_000 && err == nil; i++ {
			err = w.Write(values(strconv.Itoa(i)))
		}
		if streams := format != XLSX; streams && !errors.Is(err, io.ErrClosedPipe) { // a workbook is sent by Close
			t.Errorf("%s: Write gives %v", format, err)
		}
		if err := w.Close(); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: Close gives %v", format, err)
		}
	}
	if _, err := NewWriter(io.Discard, JSON, nil); !fault.Is(err, fault.KindInvalid) {
		t.Errorf("JSON: %v", err)
	}
}
