package auth

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Person has an account in one org.
type Person struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Name      string    `json:"name"`
	Roles     []Grant   `json:"roles"`
	CreatedAt time.Time `json:"created_at"`
}

// People returns a page of an org's people, by email. Anyone but an admin gets only the
// members of the projects that they may view, with the roles that are held there.
func (s *Service) People(ctx context.Context, c Caller, page db.Page) (db.List[Person], error) {
	names, err := readProjectNames(s.db.Read(ctx), c.OrgID)
	if err != nil {
		return db.List[Person]{}, err
	}
	accounts, err := db.All(s.db.Read(ctx), scanAccount, selectAccounts+`WHERE org_id = $1 AND email > $2 ORDER BY email`, c.OrgID, page.Cursor)
	var people []Person
	for _, a := range accounts {
		a.grants = slices.DeleteFunc(a.grants, func(g Grant) bool { return !c.Holds(Viewer, g.Project) })
		if len(a.grants) > 0 || c.IsAdmin() {
			people = append(people, a.person(names))
		}
	}
	return db.Paged(page, people, func(p Person) string { return p.Email }), err
}

// SetRoles replaces a person's roles. What the person loses, their tokens and
// open invitations lose too.
func (s *Service) SetRoles(ctx context.Context, c Caller, id string, roles []Grant) (person Person, err error) {
	if roles == nil {
		return Person{}, fault.Invalid("roles", "is required; an empty list takes all roles away")
	}
	err = s.changePerson(ctx, c, id, func(tx *db.Tx, c Caller, a account) (err error) {
		if err := c.refuseIfLimited("give roles to people"); err != nil {
			return err
		}
		if a.grants, err = c.resolve(tx.Reader, roles); err != nil {
			return err
		}
		if err := a.saveGrants(tx); err != nil {
			return err
		}
		if err := narrowTokens(tx, a.ID, a.grants); err != nil {
			return err
		}
		if err := c.withdrawInvitations(tx, a.ID, a.grants); err != nil {
			return err
		}
		names, err := readProjectNames(tx.Reader, c.OrgID)
		if err != nil {
			return err
		}
		person = a.person(names)
		change := withRoles(audit.New(audit.Update, audit.Person, a.ID, a.Email), person.Roles)
		change.Fields = []string{"roles"}
		return c.audit(tx, change)
	})
	return person, err
}

// DeletePerson removes a person with their sessions, their tokens, and the open
// invitations from and to them.
func (s *Service) DeletePerson(ctx context.Context, c Caller, id string) error {
	return s.changePerson(ctx, c, id, func(tx *db.Tx, c Caller, a account) error {
		if err := tx.Lock(personLock(a.ID)); err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM invitations WHERE org_id = $1 AND email = $2`, a.orgID, a.Email); err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM people WHERE id = $1`, a.ID); err != nil {
			return err
		}
		return c.audit(tx, audit.New(audit.Delete, audit.Person, a.ID, a.Email))
	})
}

// changePerson applies an admin's change to a person in one write. It undoes the change if
// the org would be left without an admin.
func (s *Service) changePerson(ctx context.Context, c Caller, id string, change func(*db.Tx, Caller, account) error) error {
	return s.writeAs(ctx, c, func(tx *db.Tx, c Caller) error {
		if !c.IsAdmin() {
			return fault.Forbidden("only an admin may change people")
		}
		a, err := findAccount(tx.Reader, c.OrgID, id)
		if err != nil {
			return err
		}
		if err := change(tx, c, a); err != nil {
			return err
		}
		remains, err := hasAdmin(tx.Reader, c.OrgID)
		if err != nil {
			return err
		}
		if a.grants.admin() && !remains {
			return fault.Conflict("%s is the last admin; make someone else an admin first", a.Email)
		}
		return nil
	})
}

// A holder is a person, a token or an invitation, with its roles.
type holder struct {
	id     string
	grants grants
}

func scanHolder(row db.Row) (h holder, err error) {
	err = row.Scan(&h.id, db.JSON(&h.grants))
	return h, err
}

func hasAdmin(r db.Reader, orgID string) (bool, error) {
	people, err := db.All(r, scanHolder, `SELECT id, roles FROM people WHERE org_id = $1`, orgID)
	return slices.ContainsFunc(people, func(p holder) bool { return p.grants.admin() }), err
}
