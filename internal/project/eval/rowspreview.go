package eval

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A RowsQuery asks how a suite would read a file.
type RowsQuery struct {
	Rows      Rows     `json:"rows"`
	Variables []string `json:"variables,omitzero" doc:"Those that the suite's prompts need."`
}

// A RowsPreview describes a file of cases, so that a person can choose its sheet and columns.
type RowsPreview struct {
	Count   int               `json:"count"           doc:"Of its rows."`
	Columns []string          `json:"columns"`
	Mapping map[string]string `json:"mapping"         doc:"The column of each variable that has one."`
	Sheet   string            `json:"sheet,omitzero"  doc:"The one that is read."`
	Sheets  []string          `json:"sheets,omitzero"`
	Notes   []string          `json:"notes,omitzero"  doc:"What is left out."`
}

// PreviewRows refuses a file that cannot be read, but not one that lacks a column or has a bad cell.
func (s *Service) PreviewRows(q RowsQuery) (RowsPreview, error) {
	if i := slices.IndexFunc(q.Variables, func(name string) bool { return len(prompt.Path(name)) == 0 }); i >= 0 {
		return RowsPreview{}, fault.At("variables", i, fault.Invalid("", "must be a variable's name"))
	}
	inputs, err := q.Rows.inputs(q.Variables)
	if err != nil {
		return RowsPreview{}, fault.Under("rows", err)
	}
	t, err := q.Rows.open(inputs, s.RowLimits)
	if err != nil {
		return RowsPreview{}, fault.Under("rows", err)
	}
	defer t.Close()
	return RowsPreview{Count: t.Count, Columns: t.Columns, Mapping: t.Mapping, Sheet: t.Sheet, Sheets: t.Sheets, Notes: t.Notes}, nil
}
