package rows

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/xuri/excelize/v2"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

func TestAWorkbookKeepsTextThatExcelizeWouldChange(t *testing.T) {
	for _, text := range []string{
		"\x00\x1b[0m\uFFFF", "_x0041_x0041_", "_x005F_", "_x0041\x1b", "a\r\nb", marker, marker + "#1#" + marker, "\x1b#", "#\x1b",
		`</t></is></c><c r="B2"><f>1</f></c>`,
	} {
		content := export(t, XLSX, []string{"v"}, quoteAll([]string{text}))
		wantRows(t, content, named(XLSX), `{}{"v":`+string(rawjson.Quote(text))+"}")
	}
}

func TestMarkedCellsAreWholeAcrossTheArchivesWrites(t *testing.T) {
	var rows [][]jsontext.Value
	var want []string
	for i := range 5000 {
		number := strconv.Itoa(i) + ".25"
		rows = append(rows, values(number))
		want = append(want, `{}{"v":`+number+"}")
	}
	wantRows(t, export(t, XLSX, []string{"v"}, rows...), named(XLSX), want...)
}

func TestEscapesDoNotPushTextOutOfACell(t *testing.T) {
	long := strings.Repeat("\x1b_x0041_", maxCellLength/8)
	content := export(t, XLSX, []string{"v"}, quoteAll([]string{long}))
	var joined strings.Builder
	for _, sheet := range []string{rowsSheet, overflowSheet} {
		table, err := openString(content, Options{Sheet: sheet})
		if err != nil {
			t.Fatal(err)
		}
		for row, err := range table.Rows() {
			if err != nil {
				t.Fatal(err)
			}
			joined.WriteString(strings.TrimSuffix(document.AsText(row.Extra[len(row.Extra)-1].Value), continuedNote))
		}
	}
	if joined.String() != long {
		t.Errorf("%d bytes of %d are kept", joined.Len(), len(long))
	}
}

func TestTextInAWorkbookStaysTextWhenItIsEdited(t *testing.T) {
	content := export(t, XLSX, []string{"=a"}, values(`"=1+1"`))
	file, err := excelize.OpenReader(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, cell := range []string{"A1", "A2"} {
		style, err := file.GetCellStyle(rowsSheet, cell)
		if err != nil {
			t.Fatal(err)
		}
		if prefix := file.Styles.CellXfs.Xf[style].QuotePrefix; prefix == nil || !*prefix {
			t.Errorf("%s has no quote prefix", cell)
		}
	}
}

func TestASheetHasNoFormulaAndStatesNoWrongSize(t *testing.T) {
	content := export(t, XLSX, []string{"=a"}, values(`"=1+1"`))
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	hasRows := strings.Count(string(sheet), "<row ") == 2
	if err != nil || !hasRows || strings.Contains(string(sheet), "<f>") || strings.Contains(string(sheet), "<dimension") {
		t.Errorf("the sheet is %s: %v", sheet, err)
	}
}

func TestEachPartOfAWorkbookIsWrittenOnce(t *testing.T) {
	var out strings.Builder
	w, _ := NewWriter(&out, XLSX, []string{"v"})
	w.(*workbookWriter).sheetRows = 2
	finish(t, w, quoteAll([]string{strings.Repeat("x", maxCellLength+1)}), values("2"))
	table, err := openString(out.String(), Options{})
	if err != nil || !slices.Equal(table.Sheets, []string{"Rows", "Rows 2", overflowSheet}) {
		t.Fatalf("got %+v, %v", table, err)
	}
	archive, err := zip.NewReader(strings.NewReader(out.String()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, part := range archive.File {
		if seen[part.Name] {
			t.Errorf("%s is there twice", part.Name)
		}
		seen[part.Name] = true
	}
}

func TestAWorkbookWithNoRowsHasItsHeader(t *testing.T) {
	table, err := openString(export(t, XLSX, []string{"a", "b"}), Options{})
	if err != nil || table.Count != 0 || !slices.Equal(table.Columns, []string{"a", "b"}) {
		t.Errorf("got %+v, %v", table, err)
	}
}

// writeUntilSpilled writes more than excelize keeps in memory, and returns the number of rows.
func writeUntilSpilled(w Writer) (rows int, err error) {
	row := quoteAll([]string{strings.Repeat("x", 30_000)})
	rows = (excelize.StreamChunkSize + 2*sweepEvery) / 30_000
	for range rows {
		if err := w.Write(row); err != nil {
			return 0, err
		}
	}
	return rows, nil
}

func TestALargeWorkbookLeavesNoFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no TMPDIR, and does not unlink an open file")
	}
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	for _, aborts := range []bool{false, true} {
		var out strings.Builder
		w, _ := NewWriter(&out, XLSX, []string{"v"})
		rows, err := writeUntilSpilled(w)
		if err != nil {
			t.Fatal(err)
		}
		if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); files != nil {
			t.Errorf("a crash would leave %q", files)
		}
		if aborts {
			w.Abort()
			if out.Len() > 0 {
				t.Errorf("an aborted export has written %d bytes", out.Len())
			}
		} else {
			finish(t, w)
			if table, err := openString(out.String(), Options{}); err != nil || table.Count != rows {
				t.Errorf("got %+v, %v; want %d rows", table, err, rows)
			}
		}
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("%v is left: %v", left, err)
		}
	}

	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	wantRows(t, export(t, XLSX, []string{"v"}, values("1")), named(XLSX), `{}{"v":1}`)
	w, _ := NewWriter(io.Discard, XLSX, []string{"v"})
	defer w.Abort()
	if _, err := writeUntilSpilled(w); !os.IsNotExist(err) {
		t.Errorf("with no temporary folder, a large export gives %v", err)
	}
}
