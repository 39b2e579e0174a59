package calls

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const maxSearchBytes = 1000

// A Filter narrows a list of calls by the fields that it has. The API takes a pipeline's
// name too, but this package needs its id.
type Filter struct {
	Pipeline string      `query:"pipeline" doc:"An id or a name."`
	Batch    string      `query:"batch"`
	Task     string      `query:"task"`
	Prompt   string      `query:"prompt" doc:"A prompt's name."`
	Toolset  string      `query:"toolset" doc:"A toolset's name."`
	Session  string      `query:"session" doc:"Of the call's run."`
	Run      string      `query:"run"`
	Endpoint string      `query:"endpoint" doc:"The name that it had when the run began."`
	Tool     string      `query:"tool"`
	Status   loop.Status `query:"status"   enum:"pending,running,needs_response,needs_approval,needs_login,outcome_unknown,ok,invalid,error,denied,handed_over"`
	Since    time.Time   `query:"since"    doc:"Calls made at or after this time."`
	Until    time.Time   `query:"until"    doc:"Calls made before this time."`
	Search   string      `query:"search" doc:"Text in the arguments, the whole result or the error, in any letter case."`
}

// Validate returns the fault of a filter that cannot be used.
func (f Filter) Validate() error {
	if len(f.Search) > maxSearchBytes {
		return fault.Invalid("search", "is longer than %d bytes", maxSearchBytes)
	}
	return nil
}

// query finds a page of the positions that fit all of the filter but its search. Some
// conditions are there only because a partial index serves no query that does not
// repeat its predicate word for word.
func (f Filter) query(scope auth.Scope, page db.Page) *db.Query {
	after, before := Bounds(f.Run)
	return db.Select(`SELECT place FROM tool_calls WHERE project_id = $1`, scope.ProjectID).
		If(f.Run != "", "place > ?", after).
		If(f.Run != "", "place < ?", before).
		If(f.Pipeline != "", "pipeline_id <> ''").
		If(f.Pipeline != "", "pipeline_id = ?", f.Pipeline).
		If(f.Endpoint != "", "endpoint <> ''").
		If(f.Endpoint != "", "endpoint = ?", f.Endpoint).
		If(f.Tool != "", "name = ?", f.Tool).
		If(f.Status != "" && f.Status != loop.OK, "status <> 'ok'").
		If(f.Status != "", "status = ?", f.Status).
		If(!f.Since.IsZero(), "created_at >= ?", db.Time(&f.Since)).
		If(!f.Until.IsZero() && page.Cursor == "", "place < ?", journal.IDAfter(f.Until)).
		If(!f.Until.IsZero(), "created_at < ?", db.Time(&f.Until)).
		If(f.Batch != "", ofRunsWith("batch_id"), f.Batch, f.Batch, f.Batch).
		If(f.Task != "", ofRunsWith("task_id"), f.Task, f.Task, f.Task).
		If(f.Prompt != "", ofRunsWith("prompt_name"), f.Prompt, f.Prompt, f.Prompt).
		If(f.Toolset != "", ofRunsWith("toolset_name"), f.Toolset, f.Toolset, f.Toolset).
		If(f.Session != "", ofRunsWith("session"), f.Session, f.Session, f.Session).
		Descending("place", page)
}

// ofRunsWith returns the condition that a call's run has a value in a column. It takes
// that value three times, as the first and the last such run bound the rows that are read.
func ofRunsWith(column string) string {
	runs := `FROM runs WHERE runs.project_id = $1 AND ` + column + ` <> '' AND ` + column + ` = ?`
	return `place > (SELECT min(id) ` + runs + `) AND place < (SELECT max(id) || '.a' ` + runs + `)
		AND EXISTS (SELECT 1 ` + runs + ` AND id = substr(place, 1, length(place) - length('.000000')))`
}

// mentions reports whether a call's arguments, result or error hold a text, in any letter
// case and however JSON has escaped it. The text must be in lower case.
func (f found) mentions(r db.Reader, text string) (bool, error) {
	holds := func(part string) bool {
		return strings.Contains(strings.ToLower(part), text) || strings.Contains(strings.ToLower(unescaped(part)), text)
	}
	if text == "" || slices.ContainsFunc([]string{f.call.Arguments, f.call.Result, f.call.Error}, holds) {
		return true, nil
	}
	whole, err := journal.ReadBlob(r, f.state.ID, f.call.Whole) // which is empty unless the call holds only a part
	if errors.Is(err, loop.ErrNoBlob) {
		return false, nil
	}
	return holds(string(whole)), err
}

// unescaped returns the strings of a JSON text, one on a line. It returns nothing for a
// text without escapes, which can be searched as it is.
func unescaped(data string) string {
	if !strings.Contains(data, `\`) {
		return ""
	}
	var lines strings.Builder
	dec := jsontext.NewDecoder(strings.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := dec.ReadToken()
		if err != nil { // the text ends here, or stops being JSON
			return lines.String()
		}
		if token.Kind() == '"' {
			lines.WriteString(token.String() + "\n")
		}
	}
}
