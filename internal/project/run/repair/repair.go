// Package repair owns the corrections to runs whose journals cannot be taken at their
// word, and that could therefore send a write twice: those of a restored backup
// (restore.go), and those that an earlier release left in flight (upgrade.go).
//
// A correction is a new entry, which leaves to a person each write that may have been sent.
// A crash needs none, as the next worker goes on from the journal as it is.
package repair

import (
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A scopedID names a run of any project.
type scopedID struct {
	scope auth.Scope
	id    string
}

// findAll returns the runs of the whole install that meet a condition in SQL.
func findAll(r db.Reader, condition string) ([]scopedID, error) {
	scan := func(row db.Row) (found scopedID, err error) {
		err = row.Scan(&found.scope.OrgID, &found.scope.ProjectID, &found.id)
		return found, err
	}
	return db.All(r, scan, `SELECT org_id, project_id, id FROM runs WHERE NOT removing AND `+condition)
}
