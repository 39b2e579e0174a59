package pipeline

import (
	"context"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
)

// ExportCalls returns a table of the calls that the filter chooses. Its Pipeline must be an id.
func (s *Service) ExportCalls(ctx context.Context, scope auth.Scope, filter calls.Filter, formatName string) (Export, error) {
	format, ok := rows.FormatOf(formatName)
	if !ok {
		return Export{}, fault.Invalid("format", "must be csv, tsv, xlsx or jsonl")
	}
	write := func(w io.Writer) error {
		return writeTable(w, format, callColumns(), calls.All(s.DB.Read(ctx), scope, filter))
	}
	return Export{"tool-calls." + string(format), format.MediaType(), write}, filter.Validate()
}

func callColumns() []column[calls.ListedCall] {
	text := func(heading string, of func(calls.ListedCall) string) column[calls.ListedCall] {
		return column[calls.ListedCall]{heading, func(c calls.ListedCall) jsontext.Value { return rawjson.Quote(of(c)) }}
	}
	return []column[calls.ListedCall]{
		text("started_at", startOfCall),
		text("name", func(c calls.ListedCall) string { return c.Name }),
		text("endpoint", func(c calls.ListedCall) string { return c.Endpoint }),
		text("status", func(c calls.ListedCall) string { return string(c.Status) }),
		{"arguments", argumentsOf},
		text("result", func(c calls.ListedCall) string { return c.Result }),
		text("error", func(c calls.ListedCall) string { return c.Error }),
		{"truncated", func(c calls.ListedCall) jsontext.Value { return encoded(c.Truncated) }},
		{"attempts", func(c calls.ListedCall) jsontext.Value { return encoded(c.Attempts) }},
		{"latency_ms", func(c calls.ListedCall) jsontext.Value { return encoded(c.LatencyMS) }},
		text("id", func(c calls.ListedCall) string { return c.ID }),
		text("run_id", func(c calls.ListedCall) string { return c.RunID }),
		text("task_id", func(c calls.ListedCall) string { return c.TaskID }),
		text("batch_id", func(c calls.ListedCall) string { return c.BatchID }),
	}
}

// startOfCall is empty for a call that was never sent.
func startOfCall(c calls.ListedCall) string {
	if c.StartedAt.IsZero() {
		return ""
	}
	return c.StartedAt.UTC().Format(time.RFC3339Nano)
}

func argumentsOf(c calls.ListedCall) jsontext.Value {
	value, err := json.Marshal(c.Arguments)
	if err != nil { // an object that a model wrote may repeat a name
		return rawjson.Quote(string(c.Arguments))
	}
	return value
}
