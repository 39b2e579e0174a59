package rows

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
)

// Convert reads one value as the type of an input, as if it were the only cell in a column of a CSV file.
// Nil is an empty cell. A number or a date that can be read in two ways is refused, since there are no
// other cells to settle it.
func Convert(value jsontext.Value, in Input) (jsontext.Value, error) {
	var only cell
	if value != nil && value.Kind() != 'n' {
		only = cell{text: document.AsText(value), literal: value.Kind() != '"'}
	}
	table := &Table{columns: make([]column, 1), limits: Limits{}.orDefaults()}
	reader := inputReader{Input: in, table: table, columns: []int{0}}
	return reader.read(record{cells: []cell{only}})
}
