package calls

import (
	"iter"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// callsPerRead bounds the calls that a search or an export holds at once.
const callsPerRead = 200

// A ListedCall is a call and where it was made.
type ListedCall struct {
	run.Call
	RunID   string `json:"run_id"`
	Session string `json:"session,omitzero" doc:"Of its run."`
	run.ToolsetUse
	run.Purpose

	position string
}

// List returns a page of a project's calls, newest first.
func List(r db.Reader, scope auth.Scope, filter Filter, page db.Page) (db.List[ListedCall], error) {
	if err := filter.Validate(); err != nil {
		return db.List[ListedCall]{}, err
	}
	calls := []ListedCall{}
	for call, err := range allFrom(r, scope, filter, page) {
		if err != nil {
			return db.List[ListedCall]{}, err
		}
		calls = append(calls, call)
		if len(calls) == page.Fetch() {
			break
		}
	}
	return db.Paged(page, calls, func(call ListedCall) string { return call.position }), nil
}

// All yields every call that List would, and ends after an error. The filter must be valid.
func All(r db.Reader, scope auth.Scope, filter Filter) iter.Seq2[ListedCall, error] {
	return allFrom(r, scope, filter, db.Page{Limit: callsPerRead})
}

// allFrom yields the calls from a page onwards. The index cannot serve the filter's
// search, so it may take many pages of positions to find one page of calls.
func allFrom(r db.Reader, scope auth.Scope, filter Filter, page db.Page) iter.Seq2[ListedCall, error] {
	return func(yield func(ListedCall, error) bool) {
		for {
			positions, calls, err := readPage(r, scope, filter, page)
			if err != nil {
				yield(ListedCall{}, err)
				return
			}
			for _, call := range calls {
				if !yield(call, nil) {
					return
				}
			}
			if len(positions) < page.Fetch() {
				return
			}
			page = db.Page{Limit: callsPerRead, Cursor: positions[len(positions)-1]}
		}
	}
}

// readPage returns a page of the index, and those of its calls that pass the filter's search.
func readPage(r db.Reader, scope auth.Scope, filter Filter, page db.Page) (positions []string, calls []ListedCall, err error) {
	positions, err = db.Fetch(r, db.Column[string], filter.query(scope, page))
	if err != nil {
		return nil, nil, err
	}
	text := strings.ToLower(filter.Search)
	err = visit(r, scope, positions, func(f found) error {
		matches, err := f.mentions(r, text)
		if matches {
			calls = append(calls, ListedCall{
				Call: f.state.ViewCall(f.call), position: f.position,
				RunID: f.state.ID, Session: f.state.Session, ToolsetUse: f.state.ToolsetUse, Purpose: f.state.Purpose,
			})
		}
		return err
	})
	return positions, calls, err
}
