package rows

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A testBook is the XML inside a workbook's parts.
type testBook struct {
	sheets              []string
	settings            string
	styles, strings     string
	firstSheetAttribute string
	merges              []string // in each sheet
	table               string   // the attributes of one in the first sheet
}

func (b testBook) zip(tb testing.TB) string {
	tb.Helper()
	parts := map[string]string{
		"_rels/.rels":    fmt.Sprintf(relationsPart, relationEntry(1, "officeDocument", "/xl/workbook.xml")),
		"xl/styles.xml":  "<styleSheet>" + b.styles + "</styleSheet>",
		"xl/strings.xml": "<sst>" + b.strings + "</sst>",
	}
	related, listed := relationEntry(98, "styles", "styles.xml")+relationEntry(99, "sharedStrings", "strings.xml"), ""
	attribute := b.firstSheetAttribute
	var merges string
	if b.merges != nil {
		merges = `<mergeCells><mergeCell ref="` + strings.Join(b.merges, `"/><mergeCell ref="`) + `"/></mergeCells>`
	}
	if b.table != "" {
		parts[relationsOf("xl/"+sheetPart(0))] = fmt.Sprintf(relationsPart, relationEntry(1, "table", "../tables/table1.xml"))
		parts["xl/tables/table1.xml"] = "<table " + b.table + "/>"
	}
	for i, rows := range b.sheets {
		parts["xl/"+sheetPart(i)] = "<worksheet><sheetData>" + rows + "</sheetData>" + merges + "</worksheet>"
		related += relationEntry(i, "worksheet", sheetPart(i))
		listed += fmt.Sprintf(`<sheet name="S%d" r:id="rId%[1]d" %s/>`, i, attribute)
		attribute = ""
	}
	parts["xl/workbook.xml"] = "<workbook>" + b.settings + "<sheets>" + listed + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = fmt.Sprintf(relationsPart, related)
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		w, err := archive.Create(name)
		if err != nil {
			tb.Fatal(err)
		}
		_, _ = io.WriteString(w, content)
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func textRow(cells ...string) string {
	return `<row><c t="str"><v>` + strings.Join(cells, `</v></c><c t="str"><v>`) + "</v></c></row>"
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

// The second fixture is the first, opened and saved in LibreOffice.
func TestWorkbooksOfOtherPrograms(t *testing.T) {
	opts := Options{Format: XLSX, Inputs: []Input{
		{Name: "id"}, {Name: "question"}, {Name: "amount", Type: Number}, {Name: "due_date", Type: DateTime},
		{Name: "urgent", Type: Boolean}, {Name: "account"},
	}}
	for name, doubles := range map[string][2]string{"openpyxl.xlsx": {`"=C4*2"`, `"=A6&\"x\""`}, "libreoffice.xlsx": {"2469", `"8x"`}} {
		wantRows(t, fixture(t, name), opts,
			`{"id":"007","question":"Where is my order?","amount":1234.5,"due_date":"2026-03-04","urgent":true,"account":"123456789012345"}`+
				`{"Double":`+doubles[0]+`,"Took":"09:30:00"}`,
			`{"id":"008","question":"Two\nlines & <more>","amount":-0.25,"due_date":"2026-03-25T15:30:00Z","urgent":false,"account":"12345678901234567890"}`+
				`{"Double":`+doubles[1]+`,"Took":"36:00:00"}`)
	}
	wantFault(t, fixture(t, "openpyxl.xlsx"), named(CSV, "double"), fault.KindInvalid, "line 4: Double: has a formula with no saved result")
}

func TestWorkbookCells(t *testing.T) {
	for _, test := range []struct{ format, cell, want string }{
		{"General", "><v>1.1000000000000001</v>", "1.1"},
		{"General", "><f>0.1+0.2</f><v>0.30000000000000004</v>", "0.3"},
		{"General", "><v>1.23456789012345E+17</v>", "123456789012345000"},
		{"General", "><v>12345678901234567891</v>", "12345678901234567891"},
		{`0.00 "days"`, "><v>1.234</v>", "1.234"},
		{`[Red]0.00E+00;\d0`, "><v>5</v>", "5"},
		{"0%", "><v>0.12</v>", "0.12"},
		{"00000", "><v>501</v>", `"00501"`},
		{"000", "><v>12345</v>", `"12345"`},
		{`"INV-"000\-0000`, "><v>12345</v>", `"INV-001-2345"`},
		{"[$-409]mmm\\ yy;@", "><v>46085</v>", `"2026-03-04"`},
		{"d/m/yy", "><v>59</v>", `"1900-02-28"`},
		{"d/m/yy h:mm", "><v>46085.645833333336</v>", `"2026-03-04T15:30:00"`},
		{"h:mm AM/PM", "><v>0.75</v>", `"18:00:00"`},
		{"General", ` t="d"><v>2026-03-04T00:00:00</v>`, `"2026-03-04"`},
		{"General", ` t="str"><v>_xD83D__xDE00__x0021_</v>`, `"😀!"`},
		{"General", ` t="b"><v>1</v>`, "true"},
		{"General", ` t="e"><v>#N/A</v>`, `"#N/A"`},
		{"General", ` t="s"><v>0</v>`, `"東京 a\r_x0041_"`},
	} {
		book := testBook{
			sheets:  []string{textRow("v") + `<row><c s="1"` + test.cell + "</c></row>"},
			strings: `<si><r><t>東京</t></r><r><t> a_x000D__x005F_x0041_</t></r><rPh><t>トウキョウ</t></rPh></si>`,
			styles: `<numFmt numFmtId="164" formatCode='` + test.format + `'/><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
				`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>`,
		}
		wantRows(t, book.zip(t), named(XLSX), `{}{"v":`+test.want+"}")
	}
	mac := testBook{
		sheets:   []string{textRow("v") + `<row r="9"><c r="A9"><v>44623</v></c><c r="C9" t="b"><v>0</v></c></row>`},
		settings: `<workbookPr date1904="1"/>`,
		styles:   `<cellXfs><xf numFmtId="14"/></cellXfs>`,
	}
	wantRows(t, mac.zip(t), named(XLSX, "v"), `{"v":"2026-03-04"}{"column 3":false}`)
}

func TestMergedCells(t *testing.T) {
	book := testBook{merges: []string{"A6:A7", "A1:C1", "A3:A5", "B5:C5", "B6:B7", "C6:C7"}, sheets: []string{
		textRow("Orders") + textRow("who", "q", "note") +
			textRow("ann", "a", "x") + textRow("", "b", "y") + textRow("covered", "n/a") +
			textRow("bob", "tall", "z") + textRow("") + strings.Repeat(" ", readAhead) + textRow("cy", "c"),
	}}
	wantRows(t, book.zip(t), named(XLSX, "who", "q"),
		`{"who":"ann","q":"a"}{"note":"x"}`, `{"who":"ann","q":"b"}{"note":"y"}`, `{"who":"ann","q":"n/a"}{"note":"n/a"}`,
		`{"who":"bob","q":"tall"}{"note":"z"}`, `{"who":"cy","q":"c"}{"note":""}`)

	twoTiers := testBook{merges: []string{"A1:A2", "B1:C1"}, sheets: []string{textRow("id", "Customer") + textRow("", "name", "city") + textRow("1", "ann", "Oslo")}}
	wantRows(t, twoTiers.zip(t), named(XLSX, "id", "name"), `{"id":"1","name":"ann"}{"city":"Oslo"}`)
}

func TestADeclaredTotalsRowIsLeftOut(t *testing.T) {
	book := testBook{sheets: []string{textRow("q", "n") + textRow("a", "10") + textRow("b", "20") + textRow("Last", "15")}}
	book.table = `ref="A1:B4" totalsRowCount="1"`
	wantNotes(t, book.zip(t), named(XLSX, "q"), 2, `line 4: "Last, 15" is left out, as a row of totals`)
	for _, book.table = range []string{`ref="A1:B4" totalsRowShown="0"`, `ref="D1:E4" totalsRowCount="1"`} {
		wantNotes(t, book.zip(t), named(XLSX, "q"), 3)
	}
}

func TestHiddenRowsAreReadAndNoted(t *testing.T) {
	hidden := strings.Replace(textRow("b"), "<row>", `<row hidden="1">`, 1)
	book := testBook{sheets: []string{textRow("q") + textRow("a") + hidden + hidden}}
	wantNotes(t, book.zip(t), named(XLSX, "q"), 3, "line 3: this row and any other hidden ones are read too")
}

func TestChoiceOfSheet(t *testing.T) {
	content := testBook{firstSheetAttribute: `state="hidden"`, sheets: []string{
		textRow("a", "b") + textRow("hidden", "0"),
		"",
		textRow("a", "c") + textRow("partial", "2"),
		textRow("a", "b") + textRow("whole", "3"),
		textRow("a", "b") + textRow("later", "4"),
	}}.zip(t)
	opts := named(XLSX, "a", "b")
	wantRows(t, content, opts, `{"a":"whole","b":"3"}{}`)
	wantNotes(t, content, opts, 1, `only the sheet "S3" is read; for the rows of "S4",`)
	table, err := openString(content, named(XLSX))
	if err != nil || table.Sheet != "S2" || !slices.Equal(table.Sheets, []string{"S0", "S1", "S2", "S3", "S4"}) {
		t.Errorf("got %+v, %v", table, err)
	}
	opts.Sheet = "s0"
	wantRows(t, content, opts, `{"a":"hidden","b":"0"}{}`)
	opts.Sheet = "S1"
	wantFault(t, content, opts, fault.KindMalformed, `the sheet "S1" is empty`)
	opts.Sheet = "S2"
	wantFault(t, content, opts, fault.KindInvalid, `the sheet "S2" has no column for "b"`)
	opts.Sheet = "S9"
	wantFault(t, content, opts, fault.KindInvalid, `no sheet "S9"; its sheets are "S0", `)
}

func TestBadWorkbooks(t *testing.T) {
	sheet := func(rows string) string {
		return testBook{sheets: []string{textRow("q") + rows}, strings: "<si><t>" + strings.Repeat("x", 30_000) + "</t></si>"}.zip(t)
	}
	opts := named(XLSX, "q")
	opts.Limits = Limits{MaxBytes: 4 << 20, MaxRowBytes: 2 << 20}
	for _, test := range []struct {
		content string
		kind    fault.Kind
		want    string
	}{
		{"q\na\n", fault.KindMalformed, "not an Excel workbook"},
		{sheet(textRow("a"))[:300], fault.KindMalformed, "is damaged"},
		{sheet("<row><c><v>1</v>"), fault.KindMalformed, "is damaged"},
		{sheet(`<row><c t="s"><v>1</v></c></row>`), fault.KindMalformed, "line 2: the file is not an Excel workbook, or is damaged"},
		{sheet(`<row r="1"/>`), fault.KindMalformed, "is damaged"},
		{sheet(`<row><c t="e"><v>#REF!</v></c></row>`), fault.KindInvalid, `line 2: q: has the error "#REF!"`},
		{sheet(`<row><c r="XFD2"><v>1</v></c></row>`), fault.KindTooLarge, "1000 columns"},
		{sheet(strings.Repeat(" ", 5<<20)), fault.KindTooLarge, "once unpacked, is larger than the limit of 4194304 bytes (--max-upload-bytes)"},
		{sheet(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 200)), fault.KindTooLarge, "the text in the workbook is larger"},
		{sheet("<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 200) + "</row>"), fault.KindTooLarge, "line 2: the row is larger"},
		{sheet("<row" + strings.Repeat(` a=""`, 300_000) + "/>"), fault.KindTooLarge, "far longer than Excel allows"},
	} {
		wantFault(t, test.content, opts, test.kind, test.want)
	}
}

func TestStringsThatOutgrowMemory(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	text := func(i int) string { return fmt.Sprint(i, strings.Repeat("é", i%7)) }
	var store textStore
	const count = spillAfter/8 + 1000
	for i := range count {
		if err := store.add(text(i)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range count {
		if i%97 != 0 && i < count-2000 {
			continue
		}
		if got, err := store.get(i); got != text(i) || err != nil {
			t.Fatalf("string %d is %q, %v", i, got, err)
		}
	}
	if store.text.file == nil || store.ends.file == nil {
		t.Error("nothing was spilled")
	}
	if err := store.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

const (
	relationNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relationsPart     = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
)

func sheetPart(n int) string { return fmt.Sprintf("worksheets/sheet%d.xml", n) }

func relationEntry(id int, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, id, relationNamespace, kind, target)
}
