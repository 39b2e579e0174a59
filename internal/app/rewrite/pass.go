package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	// pageRows is how many rows are held in memory at once. One can have megabytes.
	pageRows = 25
	// maxRereads bounds how often a row is read again because another write has changed it.
	maxRereads = 5
)

// A Pass goes through the rows of columns, a page at a time, and replaces their values.
// It need not be inside a write: it stores a value only if the row has not changed since
// it was read, and otherwise reads it again.
type Pass struct {
	db.Reader
	Exec func(statement string, args ...any) (changed int64, err error)

	Owner      string   // the id of the only project or org whose rows it reads, if any
	Holder     string   // likewise, the only Row.Holder
	Containing []string // if set, it reads only values that have one of these words, in any case
}

// Within returns a pass over all rows, as part of one write.
func Within(tx *db.Tx) Pass { return Pass{Reader: tx.Reader, Exec: tx.Exec} }

// Dry returns a pass that stores nothing.
func (p Pass) Dry() Pass {
	p.Exec = func(string, ...any) (int64, error) { return 1, nil }
	return p
}

// Rewrite stores what edit returns for each row, where that differs from the row's value.
func (p Pass) Rewrite(c Column, edit func(Row) (jsontext.Value, error)) error {
	var after []any
	for rereads := 0; rereads <= maxRereads; {
		rows, err := p.page(c, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, r := range rows {
			stored, err := p.update(c, r, edit)
			if err != nil {
				return fmt.Errorf("%s.%s of %v: %w", c.Table, c.Name, r.key, err)
			}
			if !stored {
				rereads++
				break
			}
			after = r.key
			rereads = 0
		}
	}
	return fault.Conflict("one of the %s keeps changing; try again", c.Table)
}

// page returns the rows that follow a key, or the first ones if it is nil.
func (p Pass) page(c Column, after []any) ([]Row, error) {
	keyColumns := strings.Split(c.Key, ", ")
	project := cmp.Or(c.Project, "project_id")
	scan := func(from db.Row) (r Row, err error) {
		r.key = make([]any, len(keyColumns))
		into := []any{&r.Scope.OrgID, &r.Scope.ProjectID, &r.Holder, &r.Value, &r.Beside}
		for i := range r.key {
			into = append(into, &r.key[i])
		}
		err = from.Scan(into...)
		return r, err
	}
	var args arguments
	conditions := []string{cmp.Or(c.Only, "TRUE")}
	if after != nil {
		conditions = append(conditions, fmt.Sprintf("(%s) > (%s)", c.Key, args.add(after...)))
	}
	if p.Owner != "" {
		conditions = append(conditions, fmt.Sprintf("%s IN (org_id, %s)", args.add(p.Owner), project))
	}
	holder := cmp.Or(c.Holder, keyColumns[0])
	if p.Holder != "" {
		conditions = append(conditions, fmt.Sprintf("%s = %s", holder, args.add(p.Holder)))
	}
	var likes []string
	for _, word := range slices.Compact(slices.Sorted(slices.Values(p.Containing))) {
		likes = append(likes, fmt.Sprintf("lower(%s) LIKE %s", c.Name, args.add("%"+strings.ToLower(word)+"%")))
	}
	if likes != nil {
		conditions = append(conditions, "("+strings.Join(likes, " OR ")+")")
	}
	selected := []string{"org_id", project, holder, c.Name, cmp.Or(c.Beside, "''"), c.Key}
	return db.All(p.Reader, scan, fmt.Sprintf(`SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d`,
		strings.Join(selected, ", "), c.Table, strings.Join(conditions, " AND "), c.Key, pageRows), args...)
}

// update stores what edit makes of a row, unless the row has changed since it was read.
func (p Pass) update(c Column, r Row, edit func(Row) (jsontext.Value, error)) (stored bool, err error) {
	edited, err := edit(r)
	if err != nil || string(edited) == r.Value {
		return true, err
	}
	var args arguments
	statement := fmt.Sprintf(`UPDATE %s SET %s = %s WHERE (%s) = (%s) AND %[2]s = %[6]s`,
		c.Table, c.Name, args.add(string(edited)), c.Key, args.add(r.key...), args.add(r.Value))
	changed, err := p.Exec(statement, args...)
	return changed > 0, err
}

// arguments are those of a statement that is being written.
type arguments []any

// add returns the parameters that stand for the values, with commas between.
func (a *arguments) add(values ...any) string {
	parameters := make([]string, len(values))
	for i, value := range values {
		*a = append(*a, value)
		parameters[i] = fmt.Sprintf("$%d", len(*a))
	}
	return strings.Join(parameters, ", ")
}
