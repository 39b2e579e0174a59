package pipeline

import (
	"iter"
	"path"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A rowTable is a table whose rows are read as tasks are to have them.
type rowTable struct {
	*rows.Table
	inputs []graph.Input
	find   FileFinder
}

// A taskRow is a row in which each file has given way to its fileValue.
type taskRow struct {
	rows.Row
	files []tool.File // with Data if the row itself held the content
}

// Rows is rows.Table.Rows. A file that is missing or bad is a fault of its row and column.
func (t rowTable) Rows() iter.Seq2[taskRow, error] {
	return func(yield func(taskRow, error) bool) {
		for read, err := range t.Table.Rows() {
			row := taskRow{Row: read}
			if err == nil {
				err = t.resolveFiles(&row)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func (t rowTable) resolveFiles(row *taskRow) error {
	for _, in := range t.inputs {
		value := row.Inputs.Get(in.Name)
		if in.Type != rows.File || isEmpty(value) {
			continue
		}
		file, err := readFileCell(value, t.find)
		if err == nil {
			row.files, err = withFile(row.files, file)
		}
		if err != nil {
			return t.Locate(row.Line, fault.Under(t.Mapping[in.Name], err))
		}
		row.Inputs.Set(in.Name, encodeFile(file))
	}
	return nil
}

func isEmpty(value jsontext.Value) bool { return value == nil || value.Kind() == 'n' }

// readFileCell returns the file that a cell holds as {name, data}, or that it names.
func readFileCell(value jsontext.Value, find FileFinder) (tool.File, error) {
	switch value.Kind() {
	case '{':
		var given run.InputFile
		if err := document.Decode(value, &given); err != nil {
			return tool.File{}, err
		}
		return tool.File{Name: given.Name, Blob: tool.NewBlob(given.Data)}, given.Validate()
	case '"':
		named := cleanPath(document.AsText(value))
		name := path.Base(named)
		if err := run.ValidateFileName(name); err != nil {
			return tool.File{}, err
		}
		blob, err := find(named)
		return tool.File{Name: name, Blob: blob}, err
	default:
		return tool.File{}, document.Expected("a file's name, or {name, data}", value)
	}
}

// withFile adds a file to those of one task, which all go in the same folder.
func withFile(files []tool.File, file tool.File) ([]tool.File, error) {
	i := slices.IndexFunc(files, func(other tool.File) bool { return other.Name == file.Name })
	switch {
	case i < 0:
		return append(files, file), nil
	case files[i].Blob.ID == file.Blob.ID:
		return files, nil
	default:
		return files, fault.Invalid("", "another file of the row is also named %q, and both go in one folder; rename one", file.Name)
	}
}
