package rows

import (
	"cmp"
	"errors"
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

// A workbookWriter writes an .xlsx file with excelize's stream writer. excelize collects the sheets in
// memory and then in temporary files, so nothing reaches out until Close.
type workbookWriter struct {
	out       io.Writer
	file      *excelize.File
	temp      tempDir
	styles    cellStyles
	sheetRows int // the most that one sheet takes, with its header

	rows     sheetSeries
	overflow sheetSeries
}

// A sheetSeries is one table, on as many sheets as it needs: Rows, Rows 2 and so on.
type sheetSeries struct {
	name     string
	headings []string
	sheets   int                    // begun so far
	sheet    *excelize.StreamWriter // the last of them, or nil before the first
	line     int                    // of the last row in that sheet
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
	return &workbookWriter{
		out: w, file: file, temp: temp, styles: styles, sheetRows: maxSheetRows,
		rows:     sheetSeries{name: rowsSheet, headings: columns},
		overflow: sheetSeries{name: overflowSheet, headings: []string{"cell", "continued"}},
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
	if err := validateWidth(cells, len(x.rows.headings)); err != nil {
		return err
	}
	return x.addRow(&x.rows, cells)
}

// addRow adds a row to a series, on a new sheet if the last one is full.
func (x *workbookWriter) addRow(series *sheetSeries, values []jsontext.Value) error {
	if series.sheet == nil || series.line == x.sheetRows {
		if err := x.startSheet(series); err != nil {
			return err
		}
	}
	return x.writeRow(series, values)
}

// startSheet ends the last sheet of a series, and begins the next with its header.
func (x *workbookWriter) startSheet(series *sheetSeries) error {
	if err := series.endSheet(); err != nil {
		return err
	}
	series.sheets++
	name := series.name
	if series.sheets > 1 {
		name += " " + strconv.Itoa(series.sheets)
	}
	sheet, err := addSheet(x.file, name)
	if err != nil {
		return err
	}
	series.sheet = sheet
	series.line = 0
	return x.writeRow(series, quoteAll(series.headings))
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

func (s *sheetSeries) endSheet() error {
	if s.sheet == nil {
		return nil
	}
	return s.sheet.Flush()
}

func (x *workbookWriter) writeRow(series *sheetSeries, values []jsontext.Value) error {
	series.line++
	cells := make([]any, len(values))
	for i, value := range values {
		if isEmpty(value) {
			continue
		}
		if err := x.temp.expect(len(value)); err != nil {
			return err
		}
		cell, err := x.cell(series, i, value)
		if err != nil {
			return err
		}
		cells[i] = cell
	}
	return series.sheet.SetRow("A"+strconv.Itoa(series.line), cells)
}

// cell converts the value for a column of the series' current row. Whatever is neither a boolean nor a
// number that Excel can hold becomes text, and never a formula.
func (x *workbookWriter) cell(series *sheetSeries, column int, value jsontext.Value) (excelize.Cell, error) {
	kind := value.Kind()
	if kind == 't' || kind == 'f' {
		return excelize.Cell{Value: kind == 't'}, nil
	}
	text := document.AsText(value)
	if kind == '0' && fitsExcel(text) {
		return x.numberCell(text), nil
	}
	style := x.styles.text
	if series.line == 1 {
		style = x.styles.heading
	}
	text, err := x.shorten(series, column, text)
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

// shorten returns as much of text as fits in a cell. It adds the remainder to the overflow sheet, in
// pieces that each stand beside the cell's address.
func (x *workbookWriter) shorten(series *sheetSeries, column int, text string) (string, error) {
	if _, excess := cutText(text, maxCellLength); excess == "" {
		return text, nil
	}
	name, err := excelize.CoordinatesToCellName(column+1, series.line)
	if err != nil {
		return "", err
	}
	address := series.sheet.Sheet + "!" + name
	start, remainder := cutText(text, maxCellLength-len([]rune(continuedNote)))
	for remainder != "" {
		var piece string
		piece, remainder = cutText(remainder, maxCellLength)
		if err := x.addRow(&x.overflow, quoteAll([]string{address, piece})); err != nil {
			return "", err
		}
	}
	return start + continuedNote, nil
}

// Close implements Writer.
func (x *workbookWriter) Close() error {
	defer x.Abort()
	if x.rows.sheet == nil { // an export with no rows still has its header
		if err := x.startSheet(&x.rows); err != nil {
			return err
		}
	}
	if err := errors.Join(x.rows.endSheet(), x.overflow.endSheet()); err != nil {
		return err
	}
	// Left alone, excelize would build the whole archive in memory. This one goes straight to out.
	x.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return newWorkbookArchive(x.out) })
	return x.file.Write(io.Discard)
}

// Abort implements Writer.
func (x *workbookWriter) Abort() {
	_ = x.file.Close() // it can fail only for a file that was opened, and not for a new one
	x.temp.remove()
}
