package auth

import (
	"context"
	"crypto/rand"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A PasswordChange is a person's own change of password.
type PasswordChange struct {
	CurrentPassword string `json:"current_password"`
	NewPassword     string `json:"new_password" doc:"8 to 256 characters."`
}

// ChangePassword sets the caller's password if they know the present one, and ends their
// other sessions. client is as for SignIn.
func (s *Service) ChangePassword(ctx context.Context, client string, c Caller, change PasswordChange) error {
	a, err := s.verifyPassword(ctx, client, c.Email, change.CurrentPassword, fault.Invalid("current_password", "is wrong"))
	if err != nil {
		return err
	}
	hash, err := s.hasher.hash(ctx, "new_password", change.NewPassword)
	if err != nil {
		return err
	}
	return s.writeAs(ctx, c, func(tx *db.Tx, c Caller) error { return a.setPassword(tx, c, hash) })
}

// A Reset is a person's new random password, for the operator to pass on.
type Reset struct {
	Email, Password string
}

// ResetPassword gives a person a random password, and ends all their sessions.
func (s *Service) ResetPassword(ctx context.Context, typedEmail string) (Reset, error) {
	email, err := normalizeEmail(typedEmail)
	if err != nil {
		return Reset{}, err
	}
	a, err := scanAccount(s.db.Read(ctx).Row(selectAccounts+`WHERE email = $1`, email))
	if err != nil {
		return Reset{}, db.OrNotFound(err, "person", email)
	}
	reset := Reset{Email: a.Email, Password: rand.Text()}
	hash, err := s.hasher.hash(ctx, "password", reset.Password)
	if err != nil {
		return Reset{}, err
	}
	operator := Operator(a.orgID, "toolroom reset-password")
	return reset, s.db.Write(ctx, db.OrgLock(a.orgID), func(tx *db.Tx) error { return a.setPassword(tx, operator, hash) })
}

// setPassword stores a password's hash, and ends all the account's sessions except that of
// by.
func (a account) setPassword(tx *db.Tx, by Caller, hash string) error {
	if err := tx.Lock(personLock(a.ID)); err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE people SET password_hash = $2 WHERE id = $1`, a.ID, hash); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM sessions WHERE person_id = $1 AND hash <> $2`, a.ID, by.hash); err != nil {
		return err
	}
	change := audit.New(audit.Update, audit.Person, a.ID, a.Email)
	change.Fields = []string{"password"}
	return by.audit(tx, change)
}
