package run

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	maxSearchBytes = 1000
	callsPerRead   = 200
)

// Check returns the fault of a filter that cannot be used.
func (f CallFilter) Check() error {
	if len(f.Search) > maxSearchBytes {
		return fault.Invalid("search", "is longer than %d bytes", maxSearchBytes)
	}
	return nil
}

// Calls lists a project's calls, newest first. A call is listed from when its
// run has first come to rest after it. The filter's pipeline is an id.
func (s *Service) Calls(ctx context.Context, scope auth.Scope, filter CallFilter, page db.Page) (db.List[ListedCall], error) {
	if err := filter.Check(); err != nil {
		return db.List[ListedCall]{}, err
	}
	calls := []ListedCall{}
	for call, err := range s.callsFrom(ctx, scope, filter, page) {
		if err != nil {
			return db.List[ListedCall]{}, err
		}
		if calls = append(calls, call); len(calls) == page.Fetch() {
			break
		}
	}
	return db.Paged(page, calls, func(call ListedCall) string { return call.place }), nil
}

// EachCall yields all that Calls would list, and holds a page of them at a time.
func (s *Service) EachCall(ctx context.Context, scope auth.Scope, filter CallFilter) iter.Seq2[ListedCall, error] {
	return s.callsFrom(ctx, scope, filter, db.Page{Limit: callsPerRead})
}

// callsFrom yields the calls from a page onwards. It searches the journals
// themselves, so that no result is stored twice.
func (s *Service) callsFrom(ctx context.Context, scope auth.Scope, filter CallFilter, page db.Page) iter.Seq2[ListedCall, error] {
	return func(yield func(ListedCall, error) bool) {
		r, text := s.DB.Read(ctx), strings.ToLower(filter.Search)
		for {
			var found []ListedCall
			places, err := db.Fetch(r, db.Column[string], filter.query(scope, page))
			if err == nil {
				err = visitCalls(r, scope, places, func(place string, run *state, call loop.Call) {
					if mentions(call, text) {
						found = append(found, ListedCall{Call: run.readableCall(call), RunID: run.ID, Purpose: run.Purpose, place: place})
					}
				})
			}
			if err != nil {
				yield(ListedCall{}, err)
				return
			}
			for _, call := range found {
				if !yield(call, nil) {
					return
				}
			}
			if len(places) < page.Fetch() {
				return
			}
			page = db.Page{Limit: callsPerRead, Cursor: places[len(places)-1]}
		}
	}
}

// mentions reports whether a call's arguments, result or error hold a text in lower case.
func mentions(call loop.Call, text string) bool {
	return text == "" || slices.ContainsFunc([]string{call.Arguments, call.Result, call.Error}, func(part string) bool {
		return strings.Contains(strings.ToLower(part), text) || strings.Contains(strings.ToLower(unescaped(part)), text)
	})
}

// unescaped returns the strings of JSON that has escapes, one on a line, and else nothing.
func unescaped(data string) string {
	if !strings.Contains(data, `\`) {
		return ""
	}
	var lines strings.Builder
	dec := jsontext.NewDecoder(strings.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := dec.ReadToken()
		if err != nil { // its end, or that of its JSON
			return lines.String()
		}
		if token.Kind() == '"' {
			lines.WriteString(token.String() + "\n")
		}
	}
}
