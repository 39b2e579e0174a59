package pipeline

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// FineTuning is the format of conversations that OpenAI's fine-tuning takes.
const FineTuning = "openai"

// ExportOptions say what to export.
type ExportOptions struct {
	TaskFilter
	Format string `query:"format" default:"csv" enum:"csv,tsv,xlsx,jsonl,openai" doc:"openai is the conversations of LLM fields, for fine-tuning."`
	Field  string `query:"field" doc:"For openai: one LLM field, in place of all."`
}

// An Export is ready to be written.
type Export struct {
	Filename  string
	MediaType string
	WriteTo   func(io.Writer) error
}

// Export checks the options, and returns an export of the chosen tasks in the
// order of their rows.
func (s *Service) Export(ctx context.Context, scope auth.Scope, ref string, opts ExportOptions) (Export, error) {
	if opts.Field == "" { // a version only says which LLM fields there are
		if err := versions.Pipeline.RefuseSelector("", ref); err != nil {
			return Export{}, err
		}
	}
	v, err := s.findVersion(ctx, scope, ref)
	if err == nil {
		err = opts.check(s.DB.Read(ctx), v.pipelineID)
	}
	if err == nil && opts.Field != "" {
		_, err = v.llmField(opts.Field)
	}
	if err != nil {
		return Export{}, err
	}
	tasks := s.each(ctx, v.pipelineID, opts.TaskFilter)
	if opts.Format == FineTuning {
		write := func(w io.Writer) error { return s.writeConversations(ctx, w, tasks, opts.Field) }
		return Export{v.Name + ".openai.jsonl", rows.JSONL.MediaType(), write}, nil
	}
	format, ok := rows.FormatOf(opts.Format)
	if !ok {
		return Export{}, fault.Invalid("format", "must be csv, tsv, xlsx, jsonl or openai")
	}
	columns, err := s.columns(ctx, v.pipelineID, opts.Batch)
	return Export{v.Name + "." + string(format), format.MediaType(), func(w io.Writer) error { return writeTable(w, format, columns, tasks) }}, err
}

// A column is a heading, and where a row's cell under it comes from.
type column[Row any] struct {
	heading string
	cell    func(Row) jsontext.Value
}

// columns are those of every version and of every chosen batch: the inputs, the
// extra columns, the fields, and then what became of the task.
func (s *Service) columns(ctx context.Context, pipelineID, batchID string) ([]column[*task], error) {
	names, err := valueNamesOf(s.DB.Read(ctx), pipelineID)
	if err != nil {
		return nil, err
	}
	extras, err := db.All(s.DB.Read(ctx), db.ScanJSON[[]string], `SELECT columns FROM batches WHERE pipeline_id = $1 AND $2 IN ('', id) AND NOT hidden ORDER BY id`, pipelineID, batchID)

	var columns []column[*task]
	taken := map[string]bool{}
	for _, name := range slices.Concat(names.inputs, names.fields) {
		taken[name] = true
	}
	addUnique := func(heading string, cell func(*task) jsontext.Value) {
		for taken[heading] {
			heading += "_"
		}
		taken[heading], columns = true, append(columns, column[*task]{heading, cell})
	}
	addValues := func(names []string) {
		for _, name := range names {
			columns = append(columns, column[*task]{name, func(t *task) jsontext.Value { return t.values.Get(name) }})
		}
	}
	addValues(names.inputs)
	for _, name := range distinct(slices.Concat(extras...)) {
		addUnique(name, func(t *task) jsontext.Value { return t.extra.Get(name) })
	}
	addValues(names.fields)
	for _, name := range names.editable {
		addUnique(name+"_original", func(t *task) jsontext.Value { return t.Origins[name].Original })
	}
	for _, c := range outcomeColumns() {
		addUnique(c.heading, c.cell)
	}
	for _, name := range names.generated {
		addUnique(name+VersionSuffix, func(t *task) jsontext.Value {
			if version := t.Origins[name].Version; version != 0 {
				return encoded(version)
			}
			return nil
		})
	}
	return columns, err
}

// valueNames are the names that any version of a pipeline has, in the order of the latest.
type valueNames struct{ inputs, fields, editable, generated []string }

func valueNamesOf(r db.Reader, pipelineID string) (valueNames, error) {
	var names valueNames
	docs, err := documentsOf(r, pipelineID)
	for _, doc := range slices.Backward(docs) {
		for _, in := range doc.Inputs {
			names.inputs = append(names.inputs, in.Name)
		}
		for _, field := range doc.Fields() {
			names.fields = append(names.fields, field.Name)
			if field.Editable {
				names.editable = append(names.editable, field.Name)
			}
			if field.Source == graph.FromLLM {
				names.generated = append(names.generated, field.Name)
			}
		}
	}
	inputs := distinct(names.inputs)
	fields := distinct(slices.Concat(inputs, names.fields))[len(inputs):]
	return valueNames{inputs, fields, distinct(names.editable), distinct(names.generated)}, err
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) (repeated bool) {
		repeated, seen[name] = seen[name], true
		return repeated
	})
}

func outcomeColumns() []column[*task] {
	return []column[*task]{
		{"task_id", func(t *task) jsontext.Value { return rawjson.Quote(t.id) }},
		{"status", func(t *task) jsontext.Value { return rawjson.Quote(string(t.status)) }},
		{"version", func(t *task) jsontext.Value { return encoded(t.version.number) }},
		{"error", func(t *task) jsontext.Value { return rawjson.Quote(t.errorText()) }},
		{"flags", func(t *task) jsontext.Value { return rawjson.Quote(t.flags().String()) }},
		{"review", func(t *task) jsontext.Value { return rawjson.Quote(string(t.Review)) }},
		{graph.ReviewReason, func(t *task) jsontext.Value { return rawjson.Quote(t.Reason) }},
		{"cost_usd", func(t *task) jsontext.Value { return encoded(t.Spent.Cost()) }},
	}
}

func encoded[N int | int64 | bool | *float64](n N) jsontext.Value {
	text, _ := json.Marshal(n) // a cost is finite
	return text
}

func writeTable[Row any](w io.Writer, format rows.Format, columns []column[Row], all iter.Seq2[Row, error]) error {
	headings, cells := make([]string, len(columns)), make([]jsontext.Value, len(columns))
	for i, c := range columns {
		headings[i] = c.heading
	}
	table, err := rows.NewWriter(w, format, headings)
	if err != nil {
		return err
	}
	defer table.Abort()
	for row, err := range all {
		if err != nil {
			return err
		}
		for i, c := range columns {
			cells[i] = c.cell(row)
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	return table.Close()
}
