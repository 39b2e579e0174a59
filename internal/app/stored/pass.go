package stored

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

// A pass goes through the rows of columns, and replaces their values.
type pass struct {
	db.Reader
	exec func(statement string, args ...any) (changed int64, err error)

	owner      string   // the id of the only project or org whose rows it reads, if any
	containing []string // if set, it reads only values that have one of these words, in any case
}

// within returns a pass over all rows, as part of one write.
func within(tx *db.Tx) pass { return pass{Reader: tx.Reader, exec: tx.Exec} }

// dry returns a pass that stores nothing.
func (p pass) dry() pass {
	p.exec = func(string, ...any) (int64, error) { return 1, nil }
	return p
}

// rewrite stores what edit returns for each row, where that differs from the row's value.
func (p pass) rewrite(c column, edit func(row) (jsontext.Value, error)) error {
	var after []any
	for rereads := 0; rereads <= maxRereads; {
		rows, err := p.page(c, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, r := range rows {
			stored, err := p.update(c, r, edit)
			if err != nil {
				return fmt.Errorf("%s.%s of %v: %w", c.table, c.name, r.key, err)
			}
			if !stored {
				rereads++
				break
			}
			after, rereads = r.key, 0
		}
	}
	return fault.Conflict("one of the %s keeps changing; try again", c.table)
}

// page returns the rows that follow a key, or the first ones if it is nil.
func (p pass) page(c column, after []any) ([]row, error) {
	keyColumns, project := strings.Split(c.key, ", "), cmp.Or(c.project, "project_id")
	scan := func(from db.Row) (r row, err error) {
		r.key = make([]any, len(keyColumns))
		into := []any{&r.scope.OrgID, &r.scope.ProjectID, &r.holder, &r.value, &r.beside}
		for i := range r.key {
			into = append(into, &r.key[i])
		}
		err = from.Scan(into...)
		return r, err
	}
	var args arguments
	conditions := []string{cmp.Or(c.only, "TRUE")}
	if after != nil {
		conditions = append(conditions, fmt.Sprintf("(%s) > (%s)", c.key, args.add(after...)))
	}
	if p.owner != "" {
		conditions = append(conditions, fmt.Sprintf("%s IN (org_id, %s)", args.add(p.owner), project))
	}
	var likes []string
	for _, word := range slices.Compact(slices.Sorted(slices.Values(p.containing))) {
		likes = append(likes, fmt.Sprintf("lower(%s) LIKE %s", c.name, args.add("%"+strings.ToLower(word)+"%")))
	}
	if likes != nil {
		conditions = append(conditions, "("+strings.Join(likes, " OR ")+")")
	}
	selected := []string{"org_id", project, cmp.Or(c.holder, keyColumns[0]), c.name, cmp.Or(c.beside, "''"), c.key}
	return db.All(p.Reader, scan, fmt.Sprintf(`SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d`,
		strings.Join(selected, ", "), c.table, strings.Join(conditions, " AND "), c.key, pageRows), args...)
}

// update stores what edit makes of a row, unless the row has changed since it was read.
func (p pass) update(c column, r row, edit func(row) (jsontext.Value, error)) (stored bool, err error) {
	edited, err := edit(r)
	if err != nil || string(edited) == r.value {
		return true, err
	}
	var args arguments
	statement := fmt.Sprintf(`UPDATE %s SET %s = %s WHERE (%s) = (%s) AND %[2]s = %[6]s`,
		c.table, c.name, args.add(string(edited)), c.key, args.add(r.key...), args.add(r.value))
	changed, err := p.exec(statement, args...)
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
