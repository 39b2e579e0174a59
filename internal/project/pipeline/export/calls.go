package export

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Calls returns a table of the tool calls that a filter chooses, newest first. The filter's
// Pipeline must be an id. It refuses an unknown format, and a filter that is not valid.
func Calls(r db.Reader, scope auth.Scope, filter calls.Filter, formatName string) (File, error) {
	format, ok := rows.FormatOf(formatName)
	if !ok {
		return File{}, fault.Invalid("format", "must be csv, tsv, xlsx or jsonl")
	}
	if err := filter.Validate(); err != nil {
		return File{}, err
	}
	return Table("tool-calls", format, callColumns(), calls.All(r, scope, filter)), nil
}

func callColumns() []Column[calls.ListedCall] {
	return []Column[calls.ListedCall]{
		TextColumn("started_at", startOfCall),
		TextColumn("name", func(c calls.ListedCall) string { return c.Name }),
		TextColumn("endpoint", func(c calls.ListedCall) string { return c.Endpoint }),
		TextColumn("status", func(c calls.ListedCall) string { return string(c.Status) }),
		{"arguments", argumentsOf},
		TextColumn("result", func(c calls.ListedCall) string { return c.Result }),
		TextColumn("error", func(c calls.ListedCall) string { return c.Error }),
		{"truncated", func(c calls.ListedCall) jsontext.Value { return Scalar(c.Truncated) }},
		{"attempts", func(c calls.ListedCall) jsontext.Value { return Scalar(c.Attempts) }},
		{"latency_ms", func(c calls.ListedCall) jsontext.Value { return Scalar(c.LatencyMS) }},
		TextColumn("id", func(c calls.ListedCall) string { return c.ID }),
		TextColumn("run_id", func(c calls.ListedCall) string { return c.RunID }),
		TextColumn("task_id", func(c calls.ListedCall) string { return c.TaskID }),
		TextColumn("batch_id", func(c calls.ListedCall) string { return c.BatchID }),
		TextColumn("parent_id", func(c calls.ListedCall) string { return c.ParentID }),
		{"result_bytes", func(c calls.ListedCall) jsontext.Value { return Scalar(c.ResultBytes) }},
	}
}

// startOfCall returns the time at which a call was sent, or the empty string if it never was.
func startOfCall(c calls.ListedCall) string {
	if c.StartedAt.IsZero() {
		return ""
	}
	return c.StartedAt.UTC().Format(time.RFC3339Nano)
}

// argumentsOf returns a call's arguments as JSON or, if they cannot be encoded, as text.
func argumentsOf(c calls.ListedCall) jsontext.Value {
	value, err := json.Marshal(c.Arguments)
	if err != nil { // an object that a model wrote may repeat a name
		return rawjson.Quote(string(c.Arguments))
	}
	return value
}
