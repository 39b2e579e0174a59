package pipeline

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/export"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A taskColumn is one column of a table of tasks.
type taskColumn = export.Column[*task]

// taskColumns returns the columns for the tasks of all a pipeline's versions, in one batch
// or, if batchID is empty, in all: the inputs, the files' extra columns, the fields, and then
// what became of the task. Inputs and fields keep their names. Any other heading that is
// taken gets underscores added.
func taskColumns(r db.Reader, pipelineID, batchID string) ([]taskColumn, error) {
	names, err := valueNamesOf(r, pipelineID)
	if err != nil {
		return nil, err
	}
	extras, err := db.All(r, db.ScanJSON[[]string], `SELECT columns FROM batches WHERE pipeline_id = $1 AND $2 IN ('', id) AND NOT hidden ORDER BY id`, pipelineID, batchID)
	if err != nil {
		return nil, err
	}

	var columns []taskColumn
	taken := map[string]bool{}
	for _, name := range slices.Concat(names.inputs, names.fields) {
		taken[name] = true
	}
	addValues := func(names []string) {
		for _, name := range names {
			columns = append(columns, taskColumn{Heading: name, Cell: func(t *task) jsontext.Value { return t.plainValue(name) }})
		}
	}
	addUnique := func(heading string, cell func(*task) jsontext.Value) {
		for taken[heading] {
			heading += "_"
		}
		taken[heading] = true
		columns = append(columns, taskColumn{Heading: heading, Cell: cell})
	}

	addValues(names.inputs)
	for _, name := range document.DistinctNames(slices.Concat(extras...)) {
		addUnique(name, func(t *task) jsontext.Value { return t.extra.Get(name) })
	}
	addValues(names.fields)
	for _, name := range names.editable {
		addUnique(name+"_original", func(t *task) jsontext.Value { return t.Origins[name].Original })
	}
	for _, c := range outcomeColumns() {
		addUnique(c.Heading, c.Cell)
	}
	for _, name := range names.generated {
		addUnique(name+VersionSuffix, func(t *task) jsontext.Value {
			if version := t.Origins[name].Version; version != 0 {
				return export.Scalar(version)
			}
			return nil
		})
	}
	return columns, nil
}

// outcomeColumns say what became of a task.
func outcomeColumns() []taskColumn {
	return []taskColumn{
		export.TextColumn("task_id", func(t *task) string { return t.id }),
		export.TextColumn("status", func(t *task) string { return string(t.status) }),
		{Heading: "version", Cell: func(t *task) jsontext.Value { return export.Scalar(t.version.number) }},
		export.TextColumn("error", (*task).errorText),
		export.TextColumn("flags", func(t *task) string { return t.flags().String() }),
		export.TextColumn("review", func(t *task) string { return string(t.Review) }),
		export.TextColumn(graph.ReviewReason, func(t *task) string { return t.Reason }),
		{Heading: "cost_usd", Cell: func(t *task) jsontext.Value { return export.Scalar(t.Spent.Cost()) }},
	}
}

// valueNames are the names that any version of a pipeline has, with those of the latest first.
type valueNames struct {
	inputs    []string
	fields    []string // but for those that some version has as inputs
	editable  []string // the fields that people may correct
	generated []string // the LLM fields
}

func valueNamesOf(r db.Reader, pipelineID string) (valueNames, error) {
	documents, err := documentsOf(r, pipelineID)
	if err != nil {
		return valueNames{}, err
	}
	var all valueNames
	for _, doc := range slices.Backward(documents) {
		for _, in := range doc.Inputs {
			all.inputs = append(all.inputs, in.Name)
		}
		for _, field := range doc.Fields() {
			all.fields = append(all.fields, field.Name)
			if field.Editable {
				all.editable = append(all.editable, field.Name)
			}
			if field.Source == graph.FromLLM {
				all.generated = append(all.generated, field.Name)
			}
		}
	}
	inputs := document.DistinctNames(all.inputs)
	return valueNames{
		inputs:    inputs,
		fields:    document.DistinctNames(slices.Concat(inputs, all.fields))[len(inputs):],
		editable:  document.DistinctNames(all.editable),
		generated: document.DistinctNames(all.generated),
	}, nil
}
