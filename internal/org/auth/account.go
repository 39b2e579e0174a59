package auth

import (
	"context"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An account is a person's row, with what is never shown of it.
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

// accountOf returns the account with an email in any org, or the zero account if there is
// none.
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

func (a account) person(names projectNames) Person {
	a.Roles = names.show(a.grants)
	return a.Person
}

const (
	maxEmailLength = 254
	maxNameLength  = 128
)

// normalizeEmail validates an address, and returns it as it is stored.
func normalizeEmail(text string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(text))
	parsed, err := mail.ParseAddress(email)
	isBareAddress := err == nil && parsed.Address == email // with no name or brackets around it
	if !isBareAddress || len(email) > maxEmailLength {
		return "", fault.Invalid("email", "must be an address such as name@example.com")
	}
	return email, nil
}

// newAccount validates what a person has typed, and returns an account that has no roles and
// is not stored yet. Hashing the password is slow, so call it before the write.
func (s *Service) newAccount(ctx context.Context, orgID, email, name, password string) (account, error) {
	email, err := normalizeEmail(email)
	if err != nil {
		return account{}, err
	}
	name = strings.TrimSpace(name)
	if name == "" {
		return account{}, fault.Invalid("name", "is required")
	}
	if utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return account{}, fault.Invalid("name", "must be one line of at most %d characters", maxNameLength)
	}
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return account{}, err
	}
	person := Person{ID: db.NewID("per"), Email: email, Name: name, CreatedAt: db.Now()}
	return account{Person: person, orgID: orgID, passwordHash: hash}, nil
}

func (a account) insert(tx *db.Tx) error {
	taken := fault.Under("email", fault.Conflict("%s has an account already", a.Email))
	return tx.ExecOr(taken, `
		INSERT INTO people (id, org_id, email, name, password_hash, roles, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT DO NOTHING`,
		a.ID, a.orgID, a.Email, a.Name, a.passwordHash, db.JSON(a.grants), db.Time(&a.CreatedAt))
}

func (a account) saveGrants(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE people SET roles = $2 WHERE id = $1`, a.ID, db.JSON(a.grants))
	return err
}
