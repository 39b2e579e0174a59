package eval

import (
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// Rows makes a case of each row of a file. The row's cells are the case's variables.
type Rows struct {
	File    string               `json:"file"             doc:"Its name, whose ending says its format."`
	Data    run.FileData         `json:"data,omitzero"    doc:"Its content. toolroom check and the app fill this in."`
	Sheet   string               `json:"sheet,omitzero"   doc:"Of a workbook."`
	Columns map[string]string    `json:"columns,omitzero" doc:"The heading of a variable's column, where its name does not find that."`
	Types   map[string]rows.Type `json:"types,omitzero"   doc:"The type of a variable that is not text."`

	// Case is what every row's case has. Its texts may have {{variables}}.
	Case
}

// expandRows calls each with the case of each row, in order, and returns what a person should
// know about how the file was read. variables are those that the prompts need. Its faults,
// and those of each, name their row and are of the field rows.
func (s *Service) expandRows(_ Rows, variables []string, each func(Case) error) (notes []string, err error) {
	return nil, fault.Invalid("rows", "cannot be read")
}
