package auth

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Actor returns the caller as the audit log names them.
func (c Caller) Actor() audit.Ref { return audit.Ref{ID: c.ID, Name: cmp.Or(c.Email, c.Name)} }

// Audit records a change to something of the scope's project. Call it in the write that
// makes the change.
func (s Scope) Audit(tx *db.Tx, change audit.Change) error {
	change.ProjectID = s.ProjectID
	return audit.Record(tx, s.OrgID, change)
}

// audit records a change that the caller makes to the org's accounts.
func (c Caller) audit(tx *db.Tx, change audit.Change) error {
	return audit.RecordAs(tx, c.Actor(), c.OrgID, change)
}

// withRoles adds to the change of a person, a token or an invitation the roles that it has
// afterwards.
func withRoles(change audit.Change, roles []Grant) audit.Change {
	change.Roles = make([]audit.Grant, len(roles))
	for i, g := range roles {
		change.Roles[i] = audit.Grant{Role: string(g.Role), Project: g.Project}
	}
	return change
}
