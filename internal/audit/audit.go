// Package audit owns the record of who changed an org's connections, secrets and accounts.
package audit

import (
	"cmp"
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
)

// A Kind is a sort of thing whose changes are recorded.
type Kind string

// The kinds.
const (
	Endpoint   Kind = "endpoint"
	Provider   Kind = "provider"
	Secret     Kind = "secret"
	Person     Kind = "person"
	Token      Kind = "token"
	Invitation Kind = "invitation"
	Project    Kind = "project"
)

// An Action is what was done to a thing.
type Action string

// The actions.
const (
	Create     Action = "create"
	Update     Action = "update"
	Delete     Action = "delete"
	Refresh    Action = "refresh"    // an endpoint's tools
	Connect    Action = "connect"    // an endpoint's OAuth sign-in was begun
	Disconnect Action = "disconnect" // its tokens were forgotten
	Accept     Action = "accept"     // an invitation, or a held change of an endpoint's tools
	Dismiss    Action = "dismiss"    // such a change
)

// A Target is the thing that was changed, under the name that it had afterwards.
type Target struct {
	Kind Kind   `json:"kind" enum:"endpoint,provider,secret,person,token,invitation,project"`
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Change is what happened. It has no place for a value, and so none for a secret.
type Change struct {
	Action Action `json:"action" enum:"create,update,delete,refresh,connect,disconnect,accept,dismiss"`
	Target Target `json:"target"`
	Detail
}

// A Detail says more of a change. Its JSON form is stored.
type Detail struct {
	Fields []string     `json:"fields,omitzero" doc:"Of an update: the names of the fields that were given."`
	Roles  []auth.Grant `json:"roles,omitzero"  doc:"Of a person, a token or an invitation: the roles after the change."`
}

// PasswordChange returns the change of a person's password.
func PasswordChange(personID, email string) Change {
	return Change{Action: Update, Target: Target{Person, personID, email}, Detail: Detail{Fields: []string{"password"}}}
}

// An Entry is a recorded change.
type Entry struct {
	ID    string   `json:"id"`
	Actor auth.Ref `json:"actor" doc:"A person, whose name here is their email; a token; or the operator."`
	Change
	Project   auth.Ref  `json:"project,omitzero" doc:"Of a secret."`
	CreatedAt time.Time `json:"created_at"`
}

// A Log keeps entries. Nothing changes or deletes one.
type Log struct{ DB *db.DB }

// Record adds a change that the caller has made in a project, or in the org if that is zero.
func (l Log) Record(ctx context.Context, c auth.Caller, project auth.Project, change Change) error {
	return l.DB.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO audit_entries (id, org_id, actor_id, actor_name, action, target_kind, target_id, target_name,
				project_id, project_name, detail, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
			db.NewID("aud"), c.OrgID, c.ID, cmp.Or(c.Email, c.Name), change.Action, change.Target.Kind, change.Target.ID, change.Target.Name,
			project.ID, project.Name, db.JSON(change.Detail), db.Time(new(db.Now())))
		return err
	})
}

// A Filter narrows a list of entries by the fields that it has.
type Filter struct {
	Actor   string    `query:"actor"   doc:"An id, a person's email or a token's name."`
	Action  Action    `query:"action"  enum:"create,update,delete,refresh,connect,disconnect,accept,dismiss"`
	Kind    Kind      `query:"kind"    enum:"endpoint,provider,secret,person,token,invitation,project"`
	Target  string    `query:"target"  doc:"An id or a name."`
	Project string    `query:"project" doc:"An id or a name."`
	Since   time.Time `query:"since"   doc:"Entries made at or after this time."`
	Until   time.Time `query:"until"   doc:"Entries made before this time."`
}

// afterAllIDs sorts after every entry's id, in any collation.
const afterAllIDs = "z"

// List lists an org's entries, newest first.
func (l Log) List(ctx context.Context, orgID string, f Filter, page db.Page) (db.List[Entry], error) {
	entries, err := db.All(l.DB.Read(ctx), scanEntry, `
		SELECT id, actor_id, actor_name, action, target_kind, target_id, target_name, project_id, project_name, detail, created_at
		FROM audit_entries
		WHERE org_id = $1 AND id < $2
			AND $3 IN ('', actor_id, actor_name) AND $4 IN ('', action) AND $5 IN ('', target_kind)
			AND $6 IN ('', target_id, target_name) AND $7 IN ('', project_id, project_name)
			AND created_at >= $8 AND ($9 OR created_at < $10)
		ORDER BY id DESC LIMIT $11`,
		orgID, cmp.Or(page.Cursor, afterAllIDs), f.Actor, f.Action, f.Kind, f.Target, f.Project,
		db.Time(&f.Since), f.Until.IsZero(), db.Time(&f.Until), page.Fetch())
	return db.Paged(page, entries, func(e Entry) string { return e.ID }), err
}

func scanEntry(row db.Row) (e Entry, err error) {
	err = row.Scan(&e.ID, &e.Actor.ID, &e.Actor.Name, &e.Action, &e.Target.Kind, &e.Target.ID, &e.Target.Name,
		&e.Project.ID, &e.Project.Name, db.JSON(&e.Detail), db.Time(&e.CreatedAt))
	return e, err
}
