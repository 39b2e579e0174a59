// Package toolchange is the log of changes to the tools of endpoints and of projects.
//
// [Compare] finds the differences between two sets of tools. A [Source] records them as one
// [Change], with each tool as it was and as it became. An endpoint may hold a change until
// an admin decides on it; this package keeps its status, and the endpoint's catalog keeps
// the tools meanwhile. Package impact reads the log to say what a change breaks.
package toolchange

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Source is an endpoint or a project tool, whose changes its methods read and write. They
// check no permission: the caller has done that in finding the source.
type Source struct{ OrgID, ID, Name string }

// A Cause is what brought a change to light.
type Cause string

// The causes.
const (
	Refresh   Cause = "refresh"   // an admin asked for a discovery
	Edit      Cause = "edit"      // someone changed the endpoint or the tool
	Automatic Cause = "automatic" // a start, a sign-in or a first use
)

// A Status says whether a change has taken effect.
type Status string

// The statuses. A change begins as Applied or Held, and only Held can become another.
const (
	Applied    Status = "applied" // it took effect at once
	Held       Status = "held"    // it waits for an admin
	Accepted   Status = "accepted"
	Dismissed  Status = "dismissed"
	Superseded Status = "superseded" // a later discovery found something else
)

// A Change is all the differences that one discovery or edit found. Source.Differences has
// their details.
type Change struct {
	ID     string `json:"id"`
	Cause  Cause  `json:"cause"  enum:"refresh,edit,automatic" doc:"Discovery is automatic at a start, after a sign-in and at a first use."`
	Status Status `json:"status" enum:"applied,held,accepted,dismissed,superseded"`
	Names
	CreatedAt time.Time `json:"created_at"`
	DecidedBy string    `json:"decided_by,omitzero" doc:"The name of whoever accepted or dismissed it."`
	DecidedAt time.Time `json:"decided_at,omitzero"`

	SourceName string `json:"-"` // as it was before the change
	digest     string // of its differences, for Is
}

// Names lists the tools of a change by what became of them. Its JSON form is stored.
type Names struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []string `json:"changed"`
}

// TookEffect returns when runs began to get the new tools, or the zero time if they have not.
func (c Change) TookEffect() time.Time {
	switch c.Status {
	case Applied:
		return c.CreatedAt
	case Accepted:
		return c.DecidedAt
	default:
		return time.Time{}
	}
}

// Is reports whether the change consists of exactly these differences.
func (c Change) Is(differences []Difference) bool { return c.digest == digestOf(differences) }

// digestOf does not depend on the order of an object's members. Its result is stored.
func digestOf(differences []Difference) string {
	hash := sha256.New()
	_ = json.MarshalWrite(hash, differences, jsontext.ReorderRawObjects(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return hex.EncodeToString(hash.Sum(nil))
}

// Record adds a change with the status Applied or Held, and returns its id. If there are no
// differences, it adds nothing and the id is empty.
func (s Source) Record(tx *db.Tx, cause Cause, status Status, differences []Difference) (id string, err error) {
	if len(differences) == 0 {
		return "", nil
	}
	byKind := map[Kind][]string{}
	for _, d := range differences {
		byKind[d.Kind] = append(byKind[d.Kind], d.Name)
	}
	id = db.NewID("change")
	_, err = tx.Exec(`
		INSERT INTO tool_changes (id, org_id, source_id, source_name, cause, status, decided_by, created_at, digest, names, tools)
		VALUES ($1, $2, $3, $4, $5, $6, '', $7, $8, $9, $10)`,
		id, s.OrgID, s.ID, s.Name, cause, status, db.Time(new(db.Now())), digestOf(differences),
		db.JSON(Names{byKind[Added], byKind[Removed], byKind[Changed]}), db.JSON(differences))
	return id, err
}

// Decide gives a held change its final status, and refuses one that is not held. by is the
// name of whoever decided, or is empty if no person did.
func (s Source) Decide(tx *db.Tx, id string, status Status, by string) error {
	change, err := s.Get(tx.Reader, id)
	if err != nil {
		return err
	}
	if change.Status != Held {
		return fault.Conflict("the change is %s, and no longer waits for a decision", change.Status)
	}
	_, err = tx.Exec(`UPDATE tool_changes SET status = $2, decided_by = $3, decided_at = $4 WHERE id = $1`, id, status, by, db.Time(new(db.Now())))
	return err
}

// Forget removes the changes of a source that is being deleted.
func (s Source) Forget(tx *db.Tx) error {
	_, err := tx.Exec(`DELETE FROM tool_changes WHERE source_id = $1`, s.ID)
	return err
}

const selectChanges = `SELECT id, cause, status, names, created_at, decided_by, decided_at, source_name, digest FROM tool_changes WHERE source_id = $1 `

func scanChange(row db.Row) (c Change, err error) {
	err = row.Scan(&c.ID, &c.Cause, &c.Status, db.JSON(&c.Names), db.Time(&c.CreatedAt), &c.DecidedBy, db.Time(&c.DecidedAt), &c.SourceName, &c.digest)
	return c, err
}

// Get returns one of the source's changes.
func (s Source) Get(r db.Reader, id string) (Change, error) {
	change, err := scanChange(r.Row(selectChanges+`AND id = $2`, s.ID, id))
	return change, db.OrNotFound(err, "change", id)
}

// Latest returns the change that is held, or else the newest, or else the zero value.
func (s Source) Latest(r db.Reader) (Change, error) {
	change, err := scanChange(r.Row(selectChanges+`ORDER BY status = 'held' DESC, id DESC LIMIT 1`, s.ID))
	if db.NoRows(err) {
		return Change{}, nil
	}
	return change, err
}

// List returns a page of the source's changes, newest first.
func (s Source) List(r db.Reader, page db.Page) (db.List[Change], error) {
	changes, err := db.Fetch(r, scanChange, db.Select(selectChanges, s.ID).Descending("id", page))
	return db.Paged(page, changes, func(c Change) string { return c.ID }), err
}

// Differences returns the details of one of the source's changes, sorted by the tool's name.
func (s Source) Differences(r db.Reader, id string) (differences []Difference, err error) {
	err = r.Row(`SELECT tools FROM tool_changes WHERE source_id = $1 AND id = $2`, s.ID, id).Scan(db.JSON(&differences))
	return differences, db.OrNotFound(err, "change", id)
}
