package rows

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/xuri/excelize/v2"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	rowsSheet = "Rows"

	// Text that is too long for a cell goes on in the overflowSheet, and the cell ends with continuedNote.
	overflowSheet = "Long text"
	continuedNote = " […continued on the sheet " + overflowSheet + "]"

	columnWidth = 24.0 // in characters

	// maxPlainDigits is the longest whole number that Excel's default format shows in full, and not as 1.23457E+11.
	maxPlainDigits = 11
)

// A workbookWriter writes an .xlsx file with excelize's stream writer, one sheet at a time. excelize
// collects a sheet in memory and then in a temporary file, so a sheet is sent only once it is complete.
type workbookWriter struct {
	archive   *workbookArchive
	file      *excelize.File
	temp      tempDir
	styles    cellStyles
	sheetRows int // the most that one sheet takes, with its header

	table sheetSeries            // being written: first the rows, and then the overflow
	sheet *excelize.StreamWriter // the table's current sheet, or nil
	line  int                    // of the last row in that sheet

	overflow textStore // for the overflow sheet: a cell's address, a further piece of its text, and so on
}

// A sheetSeries is one table, on as many sheets as it needs: Rows, Rows 2 and so on.
type sheetSeries struct {
	name     string
	headings []string
	sheets   int // begun so far
}

func newWorkbookWriter(w io.Writer, columns []string) (Writer, error) {
	if len(columns) > maxSheetColumns {
		return nil, fault.Invalid("format", "Excel holds at most %d columns; export CSV or JSON Lines", maxSheetColumns)
	}
	temp := newTempDir()
	file := excelize.NewFile(excelize.Options{TmpDir: temp.path})
	styles, err := addStyles(file)
	if err != nil {
		return nil, err
	}
	if err := file.SetSheetName(file.GetSheetName(0), rowsSheet); err != nil {
		return nil, err
	}
	// Left alone, excelize would build the whole archive in memory. This one goes straight to w.
	archive := newWorkbookArchive(w)
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return archive })
	return &workbookWriter{
		archive: archive, file: file, temp: temp, styles: styles, sheetRows: maxSheetRows,
		table: sheetSeries{name: rowsSheet, headings: columns},
	}, nil
}

// cellStyles are the ids of a workbook's styles.
type cellStyles struct{ text, heading, wholeNumber int }

func addStyles(file *excelize.File) (cellStyles, error) {
	// Cells are locked by default. Saying so only makes this style differ from the default one.
	text, textErr := file.NewStyle(&excelize.Style{Protection: &excelize.Protection{Locked: true}})
	heading, headingErr := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}})
	wholeNumber, numberErr := file.NewStyle(&excelize.Style{NumFmt: 1})
	if err := cmp.Or(textErr, headingErr, numberErr); err != nil {
		return cellStyles{}, err
	}
	// With a quote prefix, text such as =1+1 stays text even when someone edits the cell.
	file.Styles.CellXfs.Xf[text].QuotePrefix = new(true)
	file.Styles.CellXfs.Xf[heading].QuotePrefix = new(true)
	return cellStyles{text: text, heading: heading, wholeNumber: wholeNumber}, nil
}

// Write implements Writer.
func (x *workbookWriter) Write(cells []jsontext.Value) error {
	if err := validateWidth(cells, len(x.table.headings)); err != nil {
		return err
	}
	if x.sheet == nil || x.line == x.sheetRows {
		if err := x.startSheet(); err != nil {
			return err
		}
	}
	return x.writeRow(cells)
}

// startSheet ends the current sheet, and begins the table's next one with its header.
func (x *workbookWriter) startSheet() error {
	if err := x.endSheet(); err != nil {
		return err
	}
	x.table.sheets++
	name := x.table.name
	if x.table.sheets > 1 {
		name += " " + strconv.Itoa(x.table.sheets)
	}
	sheet, err := addSheet(x.file, name)
	if err != nil {
		return err
	}
	x.sheet = sheet
	x.line = 0
	return x.writeRow(quoteAll(x.table.headings))
}

// addSheet adds a sheet whose first row stays in view, and returns the writer of its rows.
func addSheet(file *excelize.File, name string) (*excelize.StreamWriter, error) {
	if _, err := file.NewSheet(name); err != nil { // it keeps one that exists, as the first does
		return nil, err
	}
	// excelize would state that the sheet ends at A1, and some readers would then read no further.
	if err := file.SetSheetDimension(name, ""); err != nil {
		return nil, err
	}
	if err := file.SetSheetProps(name, &excelize.SheetPropsOptions{DefaultColWidth: new(columnWidth), DefaultRowHeight: new(15.0)}); err != nil {
		return nil, err
	}
	sheet, err := file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	return sheet, sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

// endSheet sends the current sheet, if there is one, and has excelize forget its rows. Otherwise excelize
// would hold a buffer of over 16 MiB for every sheet until the end.
func (x *workbookWriter) endSheet() error {
	if x.sheet == nil {
		return nil
	}
	if err := x.sheet.Flush(); err != nil {
		return err
	}
	x.sheet = nil
	if err := x.file.Write(io.Discard); err != nil { // of which the archive takes only the sheet
		return err
	}
	return x.file.Close() // which drops the streams, and keeps the list of sheets
}

func (x *workbookWriter) writeRow(values []jsontext.Value) error {
	x.line++
	cells := make([]any, len(values))
	for i, value := range values {
		if isEmpty(value) {
			continue
		}
		if err := x.temp.expect(len(value)); err != nil {
			return err
		}
		cell, err := x.cell(i, value)
		if err != nil {
			return err
		}
		cells[i] = cell
	}
	return x.sheet.SetRow("A"+strconv.Itoa(x.line), cells)
}

// cell converts the value for a column of the current row. Whatever is neither a boolean nor a
// number that Excel can hold becomes text, and never a formula.
func (x *workbookWriter) cell(column int, value jsontext.Value) (excelize.Cell, error) {
	kind := value.Kind()
	if kind == 't' || kind == 'f' {
		return excelize.Cell{Value: kind == 't'}, nil
	}
	text := document.AsText(value)
	if kind == '0' && fitsExcel(text) {
		return x.numberCell(text), nil
	}
	style := x.styles.text
	if x.line == 1 {
		style = x.styles.heading
	}
	text, err := x.shorten(column, text)
	return excelize.Cell{Value: escapeText(text), StyleID: style}, err
}

// numberCell converts a JSON number for which fitsExcel is true, and which therefore parses.
func (x *workbookWriter) numberCell(number string) excelize.Cell {
	if !isWhole(number) {
		n, _ := strconv.ParseFloat(number, 64)
		return excelize.Cell{Value: exactNumber(n)}
	}
	n, _ := strconv.ParseInt(number, 10, 64)
	if len(number) > maxPlainDigits {
		return excelize.Cell{Value: n, StyleID: x.styles.wholeNumber}
	}
	return excelize.Cell{Value: n}
}

// fitsExcel reports whether a JSON number keeps its value in a numeric cell.
func fitsExcel(number string) bool {
	if isWhole(number) {
		return len(strings.TrimPrefix(number, "-")) <= excelDigits
	}
	n, err := strconv.ParseFloat(number, 64)
	return err == nil && significand(number) == significand(strconv.FormatFloat(n, 'e', -1, 64))
}

// significand returns a number's digits, from the first to the last that is not 0.
func significand(number string) string {
	digits, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(digits, ".", "", 1), "-0")
}

// shorten returns as much of text as fits in a cell. It keeps the remainder for the overflow sheet, in
// pieces that each stand beside the cell's address.
func (x *workbookWriter) shorten(column int, text string) (string, error) {
	if _, excess := cutText(text, maxCellLength); excess == "" {
		return text, nil
	}
	name, err := excelize.CoordinatesToCellName(column+1, x.line)
	if err != nil {
		return "", err
	}
	address := x.sheet.Sheet + "!" + name
	start, remainder := cutText(text, maxCellLength-len([]rune(continuedNote)))
	for remainder != "" {
		var piece string
		piece, remainder = cutText(remainder, maxCellLength)
		if err := cmp.Or(x.overflow.add(address), x.overflow.add(piece)); err != nil {
			return "", err
		}
	}
	return start + continuedNote, nil
}

// Close implements Writer.
func (x *workbookWriter) Close() error {
	defer x.Abort()
	if x.table.sheets == 0 { // an export with no rows still has its header
		if err := x.startSheet(); err != nil {
			return err
		}
	}
	if err := x.endSheet(); err != nil {
		return err
	}
	if err := x.writeOverflow(); err != nil {
		return err
	}
	x.archive.final = true
	return x.file.Write(io.Discard)
}

// writeOverflow writes the overflow sheet, unless all text has fitted in its cells.
func (x *workbookWriter) writeOverflow() error {
	x.table = sheetSeries{name: overflowSheet, headings: []string{"cell", "continued"}}
	for i := 0; i+1 < x.overflow.count; i += 2 {
		address, addressErr := x.overflow.get(i)
		piece, pieceErr := x.overflow.get(i + 1)
		if err := cmp.Or(addressErr, pieceErr); err != nil {
			return err
		}
		if err := x.Write(quoteAll([]string{address, piece})); err != nil {
			return err
		}
	}
	return x.endSheet()
}

// Abort implements Writer.
func (x *workbookWriter) Abort() {
	// Nobody can act on a failure to close a temporary file.
	_ = x.file.Close()
	_ = x.overflow.Close()
	x.temp.remove()
}
