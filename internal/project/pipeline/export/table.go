// Package export owns the files that people download: tables in any format of package
// rows, the table of tool calls, and conversations for fine-tuning.
//
// Each is made of a sequence that is read only as the file is written, so a file of any
// size takes little memory. What a table of tasks holds is for package pipeline to say.
package export

import (
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
)

// A File is an export that is ready to be written.
type File struct {
	Name      string
	MediaType string
	// WriteTo reads the file's contents and writes them. After an error, what it has written is incomplete.
	WriteTo func(io.Writer) error
}

// A Column is a heading, and the function that gives a row's cell under it.
type Column[Row any] struct {
	Heading string
	Cell    func(Row) jsontext.Value // nil is an empty cell
}

// TextColumn returns a column whose cells are text.
func TextColumn[Row any](heading string, text func(Row) string) Column[Row] {
	return Column[Row]{Heading: heading, Cell: func(row Row) jsontext.Value { return rawjson.Quote(text(row)) }}
}

// Scalar returns a number or a boolean as a cell. A nil pointer is null, and a float must be finite.
func Scalar[T int | int64 | bool | *float64](value T) jsontext.Value {
	text, _ := json.Marshal(value) // only a float that is not finite could fail
	return text
}

// Table returns a file that has a row for each of all. Its name gets the format's extension.
func Table[Row any](name string, format rows.Format, columns []Column[Row], all iter.Seq2[Row, error]) File {
	return File{
		Name:      name + "." + string(format),
		MediaType: format.MediaType(),
		WriteTo:   func(w io.Writer) error { return writeTable(w, format, columns, all) },
	}
}

func writeTable[Row any](w io.Writer, format rows.Format, columns []Column[Row], all iter.Seq2[Row, error]) error {
	headings := make([]string, len(columns))
	for i, c := range columns {
		headings[i] = c.Heading
	}
	table, err := rows.NewWriter(w, format, headings)
	if err != nil {
		return err
	}
	defer table.Abort()

	cells := make([]jsontext.Value, len(columns))
	for row, err := range all {
		if err != nil {
			return err
		}
		for i, c := range columns {
			cells[i] = c.Cell(row)
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	return table.Close()
}
