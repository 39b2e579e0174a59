package db

import (
	"strconv"
	"strings"
)

// A Query is a SELECT that is built from the parts of a filter that are set. The other
// parts are left out of it, as a condition that is always true keeps an index from being used.
type Query struct {
	text string
	args []any
}

// Select starts a Query from a statement that ends in its WHERE clause.
func Select(text string, args ...any) *Query { return &Query{text: text, args: args} }

// If adds a condition if it is wanted. Each ? in it stands for one of the values.
func (q *Query) If(wanted bool, condition string, values ...any) *Query {
	if !wanted {
		return q
	}
	for _, value := range values {
		q.args = append(q.args, value)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(q.args)), 1)
	}
	q.text += " AND (" + condition + ")"
	return q
}

// In adds that a column has one of the values, unless there are none.
func (q *Query) In(column string, values []string) *Query {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	return q.If(len(values) > 0, column+" IN ("+strings.TrimPrefix(strings.Repeat(", ?", len(values)), ", ")+")", args...)
}

// GroupBy ends the query with its grouping.
func (q *Query) GroupBy(columns string) *Query {
	q.text += " GROUP BY " + columns
	return q
}

// Outer returns a query of some columns from this one's rows. It has no WHERE clause.
func (q *Query) Outer(columns string) *Query {
	q.text = "SELECT " + columns + " FROM (" + q.text + ") inner_rows"
	return q
}

// Ascending returns the query of a page in the order of a column, which holds the cursor.
func (q *Query) Ascending(column string, page Page) *Query {
	return q.If(page.Cursor != "", column+" > ?", page.Cursor).first(page.Fetch(), column)
}

// Descending is Ascending the other way round.
func (q *Query) Descending(column string, page Page) *Query {
	return q.If(page.Cursor != "", column+" < ?", page.Cursor).first(page.Fetch(), column+" DESC")
}

// OrderBy ends the query for all its rows, in a column's order.
func (q *Query) OrderBy(column string) *Query {
	q.text += " ORDER BY " + column
	return q
}

// first ends the query for its first n rows in an order.
func (q *Query) first(n int, order string) *Query {
	q.args = append(q.args, n)
	q.text += " ORDER BY " + order + " LIMIT $" + strconv.Itoa(len(q.args))
	return q
}

// Fetch is All for a Query.
func Fetch[T any](r Reader, scan func(Row) (T, error), q *Query) ([]T, error) {
	return All(r, scan, q.text, q.args...)
}
