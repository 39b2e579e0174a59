package db

// A Page asks for part of a list. Cursor is the key of the last item seen.
type Page struct {
	Limit  int    `query:"limit"  default:"100" minimum:"1" maximum:"1000" doc:"The most items to return."`
	Cursor string `query:"cursor" doc:"The next_cursor of the previous page."`
}

// Fetch is the LIMIT for the page's query: one more than the page holds, which
// tells Paged whether another page follows.
func (p Page) Fetch() int { return p.Limit + 1 }

// A List is one page of items.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
}

// Paged makes a List from the rows of a query that was limited to p.Fetch().
func Paged[T any](p Page, rows []T, key func(T) string) List[T] {
	if len(rows) <= p.Limit {
		return List[T]{Items: rows}
	}
	return List[T]{Items: rows[:p.Limit], NextCursor: new(key(rows[p.Limit-1]))}
}
