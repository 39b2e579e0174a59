package eval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// Rows makes a case of each row of a file. The row's cells are the case's variables.
type Rows struct {
	File    string               `json:"file"             doc:"Its name, whose ending says its format."`
	Data    run.FileData         `json:"data,omitzero"    doc:"Its content. toolroom check and the app fill this in."`
	Charset string               `json:"charset,omitzero" doc:"Of a text file that is not UTF-8, such as windows-1252."`
	Sheet   string               `json:"sheet,omitzero"   doc:"Of a workbook."`
	Columns map[string]string    `json:"columns,omitzero" doc:"The heading of a variable's column, where its name does not find that."`
	Types   map[string]rows.Type `json:"types,omitzero"   doc:"The type of a variable that is not text: number, boolean, datetime or json."`

	// Case is what every row's case has. Its texts may have {{variables}}, and its variables
	// are defaults.
	Case
}

// expandRows calls each with the case of each row, in order, and returns what a person should
// know about how the file was read. variables are those that the prompts need, and written the
// cases whose names are taken. Its faults, and those of each, name their row and are of the
// field rows.
func (s *Service) expandRows(r Rows, variables []string, written []Case, each func(Case) error) (notes []string, err error) {
	reader, err := s.openRows(r, variables)
	if err != nil {
		return nil, fault.Under("rows", err)
	}
	defer reader.table.Close()
	if count := reader.table.Count; len(written)+count > maxCases {
		return nil, fault.Invalid("rows", "%s has %d rows, which takes the suite past the limit of %d cases", r.File, count, maxCases)
	}

	names := map[string]int{}
	for _, c := range written {
		names[c.Name] = 1
	}
	for row, err := range reader.table.Rows() {
		if err != nil {
			return nil, fault.Under("rows", r.inFile(err))
		}
		c, err := reader.caseOf(row)
		if err == nil {
			c.Name = freeName(names, c.Name)
			err = each(c)
		}
		if isLocated(err) {
			return nil, err
		}
		if err != nil {
			return nil, fault.Under("rows", reader.atRow(row, err))
		}
	}
	for _, note := range reader.table.Notes {
		notes = append(notes, r.File+": "+note)
	}
	return notes, nil
}

// inFile restates a fault of the file as one of Rows. Its line goes into its message, where
// nobody can take it for a line of the suite.
func (r Rows) inFile(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
		return err
	case problem.Fix.Param == "charset":
		return fault.Invalid("charset", "%s: %s; save the file as UTF-8, or name its charset here, such as windows-1252", r.File, problem.Summary())
	case problem.Kind == fault.KindMalformed: // the suite itself is well-formed
		return fault.Invalid("", "%s: %v", r.File, problem)
	case problem.Line == 0 && (problem.Field == "charset" || problem.Field == "sheet"):
		return problem
	default:
		return fault.New(problem.Kind, "%s: %v", r.File, problem)
	}
}

// A rowReader makes cases of the rows of an open file.
type rowReader struct {
	Rows
	table    *rows.Table
	needed   []string // the variables of the prompts
	namedBy  []string // the variables that a case is named after by default
	maxBytes int      // that a row's variables may add to its case
}

// atRow restates a fault of a row's case as one of Rows. It keeps its field, as that is written
// in the suite and may well be what is wrong, and its message names the row.
func (r *rowReader) atRow(row rows.Row, err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	withoutField := fault.New(problem.Kind, "%s", problem.Message)
	return fault.Under(problem.Field, r.inFile(r.table.Locate(row.Line, withoutField)))
}

// open reads the file through, whether or not it has the inputs. Its faults are of r. Unless it
// fails, the caller must close the table.
func (r Rows) open(inputs []rowInput, limits rows.Limits) (*rows.Table, error) {
	format, isKnown := rows.FormatOf(r.File)
	switch {
	case !isKnown:
		return nil, fault.Invalid("file", "must be the name of a file that ends in .csv, .tsv, .xlsx, .jsonl or .json")
	case r.Data == nil:
		return nil, fault.Invalid("file", "the content of %s is missing; run the suite's file with toolroom check, "+
			"attach the file in the app, or send it in base64 as rows.data", r.File)
	case r.hasStaleCharset():
		return nil, fault.Invalid("charset", "%s reads as UTF-8, and %s would garble it; leave the charset out", r.File, r.Charset)
	}
	opts := rows.Options{Format: format, Charset: r.Charset, Sheet: r.Sheet, Limits: limits}
	for _, in := range inputs {
		opts.Inputs = append(opts.Inputs, in.Input)
	}
	table, err := rows.OpenBytes(r.Data, opts)
	return table, r.inFile(err)
}

// hasStaleCharset reports whether the file has been saved again as UTF-8, since its charset was
// written down. Text in another charset is hardly ever valid UTF-8, unless it is all ASCII.
func (r Rows) hasStaleCharset() bool {
	isOther := r.Charset != "" && !strings.EqualFold(strings.ReplaceAll(r.Charset, "-", ""), "utf8")
	isOverruled := bytes.HasPrefix(r.Data, []byte("\uFEFF"))
	return isOther && !isOverruled && utf8.Valid(r.Data) && utf8.RuneCount(r.Data) < len(r.Data)
}

// openRows validates r and opens its file. Unless it fails, the caller must close the table.
func (s *Service) openRows(r Rows, needed []string) (*rowReader, error) {
	inputs, err := r.inputs(needed)
	if err != nil {
		return nil, err
	}
	table, err := r.open(inputs, s.RowLimits)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(table.Validate(), validateColumns(table, inputs)); err != nil {
		table.Close()
		return nil, r.inFile(r.withOtherSheets(table, err))
	}
	return &rowReader{Rows: r, table: table, needed: needed, namedBy: namingVariables(table, inputs), maxBytes: s.MaxSuiteBytes}, nil
}

// withOtherSheets adds a workbook's sheets to the fault of one that nobody has chosen, if that
// lacks a column. It may be only a cover sheet.
func (r Rows) withOtherSheets(table *rows.Table, err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok || problem.Line > 0 || r.Sheet != "" || len(table.Sheets) < 2 {
		return err
	}
	return fault.New(problem.Kind, "%v; rows.sheet chooses among the sheets %q", problem, table.Sheets)
}

// namingVariables returns the variable of the column id or name, or else those that the model is
// given. Such names stay when rows are added or sorted, as those after lines would not.
func namingVariables(table *rows.Table, inputs []rowInput) (names []string) {
	for _, wanted := range []string{"id", "name"} {
		i := slices.IndexFunc(table.Columns, func(heading string) bool { return strings.EqualFold(heading, wanted) })
		if i < 0 {
			continue
		}
		for _, in := range inputs {
			if table.Mapping[in.Name] == table.Columns[i] {
				return []string{in.Name}
			}
		}
		return []string{table.Columns[i]}
	}
	for _, in := range inputs {
		if in.isAsked && table.Mapping[in.Name] != "" {
			names = append(names, in.Name)
		}
	}
	return names
}

// caseOf returns a row's case, whose name may be that of another.
func (r *rowReader) caseOf(row rows.Row) (Case, error) {
	variables, err := r.variablesOf(row)
	if err != nil {
		return Case{}, err
	}
	f := r.newFiller(variables)
	f.at("the prompt", asText)
	for _, name := range r.needed {
		f.value(name)
	}
	c := f.filledCase(r.Case)
	c.Variables = variables

	var texts []string
	for _, name := range r.namedBy {
		if value := variables[name]; value != nil {
			texts = append(texts, document.AsText(value))
		}
	}
	c.Name = cmp.Or(c.Name, nameAfter(texts), fmt.Sprintf("row %d", row.Line))
	return c, f.err
}

// variablesOf returns a row's cells, and the defaults of those that are empty. An empty cell
// without a default gives no variable, so that nothing can find it in every answer.
func (r *rowReader) variablesOf(row rows.Row) (prompt.Variables, error) {
	cells := prompt.Variables{}
	for _, cell := range row.Extra {
		if _, isTaken := r.table.Mapping[cell.Name]; isTaken || isBlank(cell.Value) {
			continue
		}
		cells[cell.Name] = cell.Value
		if r.table.Format == rows.XLSX { // as it would be from the same sheet saved as CSV
			cells[cell.Name] = rawjson.Quote(document.AsText(cell.Value))
		}
	}
	for _, cell := range row.Inputs {
		if !isBlank(cell.Value) {
			cells[cell.Name] = cell.Value
		}
	}
	if len(r.Variables) == 0 {
		return cells, nil
	}

	f := r.newFiller(cells)
	variables := maps.Clone(cells)
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		if variables[name] == nil {
			f.at("variables."+name, asText)
			variables[name] = f.json(r.Variables[name])
		}
	}
	return variables, f.err
}

func (r *rowReader) newFiller(variables prompt.Variables) *filler {
	find := variables.Finder()
	return &filler{room: r.maxBytes, find: func(name string, _ usage) jsontext.Value { return find(name) }}
}

// isBlank reports whether a value is missing, null, or text with nothing but spaces.
func isBlank(value jsontext.Value) bool {
	return value == nil || value.Kind() == 'n' || value.Kind() == '"' && strings.TrimSpace(document.AsText(value)) == ""
}
