package auth

import (
	"context"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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

// An account is a person's row.
type account struct {
	Person       // without Roles
	orgID        string
	passwordHash string
	grants       grants
}

const selectAccounts = `SELECT id, email, name, created_at, org_id, password_hash, roles FROM people `

func scanAccount(row db.Row) (a account, err error) {
	err = row.Scan(&a.ID, &a.Email, &a.Name, db.Time(&a.CreatedAt), &a.orgID, &a.passwordHash, db.JSON(&a.grants))
	return a, err
}

// accountOf returns the account with an email, or the zero account.
func accountOf(r db.Reader, email string) (account, error) {
	a, err := scanAccount(r.Row(selectAccounts+`WHERE email = $1`, email))
	if db.NoRows(err) {
		return account{}, nil
	}
	return a, err
}

func findAccount(r db.Reader, orgID, id string) (account, error) {
	a, err := scanAccount(r.Row(selectAccounts+`WHERE org_id = $1 AND id = $2`, orgID, id))
	return a, db.OrNotFound(err, "person", id)
}

func (a account) person(names directory) Person {
	a.Roles = names.show(a.grants)
	return a.Person
}

const (
	maxEmailLength = 254
	maxNameLength  = 128
)

// checkedEmail returns an address as it is stored.
func checkedEmail(text string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(text))
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmailLength {
		return "", fault.Invalid("email", "must be an address such as name@example.com")
	}
	return email, nil
}

// newAccount checks what a person has typed. The account is not stored yet.
func (s *Service) newAccount(ctx context.Context, orgID, email, name, password string) (a account, err error) {
	a = account{Person: Person{ID: db.NewID("per"), Name: strings.TrimSpace(name), CreatedAt: db.Now()}, orgID: orgID}
	switch a.Email, err = checkedEmail(email); {
	case err != nil:
	case a.Name == "":
		err = fault.Invalid("name", "is required")
	case utf8.RuneCountInString(a.Name) > maxNameLength || strings.ContainsFunc(a.Name, unicode.IsControl):
		err = fault.Invalid("name", "must be one line of at most %d characters", maxNameLength)
	default:
		a.passwordHash, err = s.hasher.hash(ctx, "password", password)
	}
	return a, err
}

func (a account) insert(tx *db.Tx) error {
	taken := fault.Under("email", fault.Conflict("%s has an account already", a.Email))
	return tx.ExecOr(taken, `
		INSERT INTO people (id, org_id, email, name, password_hash, roles, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT DO NOTHING`,
		a.ID, a.orgID, a.Email, a.Name, a.passwordHash, db.JSON(a.grants), db.Time(&a.CreatedAt))
}

// People lists an org's people by email. Anyone but an admin gets the members
// of the projects that they may view, with the roles that are held there.
func (s *Service) People(ctx context.Context, c Caller, page db.Page) (db.List[Person], error) {
	names, err := readDirectory(s.db.Read(ctx), c.OrgID)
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
		names, err := readDirectory(tx.Reader, c.OrgID)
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

func (a account) saveGrants(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE people SET roles = $2 WHERE id = $1`, a.ID, db.JSON(a.grants))
	return err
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

// changePerson makes an admin's change, unless it takes the org's last admin.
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
		if err == nil && a.grants.admin() && !remains {
			return fault.Conflict("%s is the last admin; make someone else an admin first", a.Email)
		}
		return err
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
