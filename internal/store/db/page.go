package db

import (
	"cmp"
	"iter"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// defaultLimit is also in the tag of Page.Limit, for the API's document.
const defaultLimit = 100

// A Page asks for part of a list. Cursor is the key of the last item seen. The
// zero value asks for the first page, of the default size.
type Page struct {
	Limit  int    `query:"limit"  default:"100" minimum:"1" maximum:"1000" doc:"The most items to return."`
	Cursor string `query:"cursor" doc:"The next_cursor of the previous page."`
}

// Fetch is the LIMIT for the page's query: one more than the page holds, which
// tells Paged whether another page follows.
func (p Page) Fetch() int { return p.size() + 1 }

func (p Page) size() int { return cmp.Or(p.Limit, defaultLimit) }

// Number returns the cursor of a list whose keys are numbers, or start if there is none.
func (p Page) Number(start int64) (int64, error) {
	if p.Cursor == "" {
		return start, nil
	}
	n, err := strconv.ParseInt(p.Cursor, 10, 32)
	if err != nil {
		return 0, fault.Invalid("cursor", "must be the next_cursor of an earlier page")
	}
	return n, nil
}

// A List is one page of items.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
}

// Paged makes a List from the rows of a query that was limited to p.Fetch().
func Paged[T any](p Page, rows []T, key func(T) string) List[T] {
	switch size := p.size(); {
	case len(rows) == 0:
		return List[T]{Items: []T{}} // never null, whichever package encodes it
	case len(rows) <= size:
		return List[T]{Items: rows}
	default:
		return List[T]{Items: rows[:size], NextCursor: new(key(rows[size-1]))}
	}
}

// Walk yields every item of a list from page onwards. It calls list for one page at a time,
// and only once the caller has taken the items before it. An error ends the sequence.
func Walk[T any](page Page, list func(Page) (List[T], error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		next := page
		for {
			found, err := list(next)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range found.Items {
				if !yield(item, nil) {
					return
				}
			}
			if found.NextCursor == nil {
				return
			}
			next.Cursor = *found.NextCursor
		}
	}
}
