package pipeline

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
	"github.com/toolroom-dev/toolroom/internal/rows"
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
	v, err := s.findVersion(ctx, scope, ref)
	if err == nil {
		err = opts.check()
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
	columns, err := s.columns(ctx, scope, v.pipelineID, opts.Batch)
	return Export{v.Name + "." + string(format), format.MediaType(), func(w io.Writer) error { return writeTable(w, format, columns, tasks) }}, err
}

// A column is a heading, and where a task's cell under it comes from.
type column struct {
	heading string
	cell    func(*task) jsontext.Value
}

// columns are those of every version and of every chosen batch: the inputs, the
// extra columns, the fields, and then what became of the task.
func (s *Service) columns(ctx context.Context, scope auth.Scope, pipelineID, batchID string) ([]column, error) {
	inputs, fields, edited, err := s.valueNames(ctx, scope, pipelineID)
	if err != nil {
		return nil, err
	}
	scan := func(row db.Row) (names []string, err error) {
		err = row.Scan(db.JSON(&names))
		return names, err
	}
	extras, err := db.All(s.DB.Read(ctx), scan, `SELECT columns FROM batches WHERE pipeline_id = $1 AND $2 IN ('', id) AND NOT hidden ORDER BY id`, pipelineID, batchID)

	var columns []column
	taken := map[string]bool{}
	for _, name := range slices.Concat(inputs, fields) {
		taken[name] = true
	}
	addUnique := func(heading string, cell func(*task) jsontext.Value) {
		for taken[heading] {
			heading += "_"
		}
		taken[heading], columns = true, append(columns, column{heading, cell})
	}
	addValues := func(names []string) {
		for _, name := range names {
			columns = append(columns, column{name, func(t *task) jsontext.Value { return t.values.Get(name) }})
		}
	}
	addValues(inputs)
	for _, name := range distinct(slices.Concat(extras...)) {
		addUnique(name, func(t *task) jsontext.Value { return t.extra.Get(name) })
	}
	addValues(fields)
	for _, name := range edited {
		addUnique(name+"_original", func(t *task) jsontext.Value { return t.Origins[name].Original })
	}
	for _, c := range outcomeColumns() {
		addUnique(c.heading, c.cell)
	}
	return columns, err
}

// valueNames returns the names that any version has, in the order of the latest.
func (s *Service) valueNames(ctx context.Context, scope auth.Scope, pipelineID string) (inputs, fields, editable []string, err error) {
	scan := func(row db.Row) (doc graph.Document, err error) {
		err = row.Scan(db.JSON(&doc))
		return doc, err
	}
	docs, err := db.All(s.DB.Read(ctx), scan,
		`SELECT document FROM pipeline_versions WHERE project_id = $1 AND pipeline_id = $2 ORDER BY version DESC`, scope.ProjectID, pipelineID)
	for _, doc := range docs {
		for _, in := range doc.Inputs {
			inputs = append(inputs, in.Name)
		}
		for _, node := range doc.Nodes {
			for _, field := range node.Fields {
				if fields = append(fields, field.Name); field.Editable {
					editable = append(editable, field.Name)
				}
			}
		}
	}
	inputs = distinct(inputs)
	return inputs, distinct(append(slices.Clip(inputs), fields...))[len(inputs):], distinct(editable), err
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) (repeated bool) {
		repeated, seen[name] = seen[name], true
		return repeated
	})
}

func outcomeColumns() []column {
	return []column{
		{"task_id", func(t *task) jsontext.Value { return rawjson.Quote(t.id) }},
		{"status", func(t *task) jsontext.Value { return rawjson.Quote(string(t.status)) }},
		{"version", func(t *task) jsontext.Value { return encoded(t.version.number) }},
		{"error", func(t *task) jsontext.Value { return rawjson.Quote(t.err) }},
		{"flags", func(t *task) jsontext.Value { return rawjson.Quote(t.flags().String()) }},
		{"review", func(t *task) jsontext.Value { return rawjson.Quote(string(t.Review)) }},
		{graph.ReviewReason, func(t *task) jsontext.Value { return rawjson.Quote(t.Reason) }},
		{"cost_usd", func(t *task) jsontext.Value { return encoded(t.Spent.cost()) }},
	}
}

func encoded[N int | *float64](n N) jsontext.Value {
	text, _ := json.Marshal(n) // a cost is finite
	return text
}

func writeTable(w io.Writer, format rows.Format, columns []column, tasks iter.Seq2[*task, error]) error {
	headings, cells := make([]string, len(columns)), make([]jsontext.Value, len(columns))
	for i, c := range columns {
		headings[i] = c.heading
	}
	table, err := rows.NewWriter(w, format, headings)
	if err != nil {
		return err
	}
	for t, err := range tasks {
		for i := 0; i < len(columns) && err == nil; i++ {
			cells[i] = columns[i].cell(t)
		}
		if err == nil {
			err = table.Write(cells)
		}
		if err != nil {
			return err
		}
	}
	return table.Close()
}
