package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

// Credentials are what a person signs in with.
type Credentials struct {
	Email    string `json:"email"`
	Password string `json:"password"`
}

// A SignIn is a new session.
type SignIn struct {
	Caller
	Secret string // for BySession
}

// SignIn starts a session. Here and below, client names where the attempt comes from.
func (s *Service) SignIn(ctx context.Context, client string, given Credentials) (in SignIn, err error) {
	email, err := checkedEmail(given.Email)
	if err != nil {
		return SignIn{}, err
	}
	a, err := s.prove(ctx, client, email, given.Password, wrongCredentials())
	if err != nil {
		return SignIn{}, err
	}
	err = s.db.WriteLocked(ctx, personLock(a.ID), func(tx *db.Tx) error {
		in, err = a.startSession(tx)
		return err
	})
	return in, err
}

func wrongCredentials() error {
	return fault.New(fault.KindUnauthorized, "the email or the password is wrong")
}

// prove returns the account that has the email and the password, or else wrong.
// Neither its answer nor its time tells whether the email has an account.
func (s *Service) prove(ctx context.Context, client, email, password string, wrong error) (account, error) {
	// The client goes first, so that one who is cut off cannot use up others' attempts.
	if !s.byClient.take(client) || !s.byEmail.take(email) {
		return account{}, fault.New(fault.KindTooMany, "there have been too many wrong passwords; try again in a minute")
	}
	a, err := accountOf(s.db.Read(ctx), email)
	if err != nil {
		return account{}, err
	}
	switch ok, err := s.hasher.matches(ctx, a.passwordHash, password); {
	case err != nil:
		return account{}, err
	case !ok:
		return account{}, wrong
	}
	s.byClient.giveBack(client)
	s.byEmail.giveBack(email)
	return a, nil
}

// personLock is for a person's password and sessions. A sign-in takes it alone, so it
// waits for no other change in the org, and yet no session outlives the password that it was begun with.
func personLock(id string) db.Lock { return db.KeyLock("person", id) }

// startSession refuses if the password has changed since the account was read.
func (a account) startSession(tx *db.Tx) (in SignIn, err error) {
	if err := tx.Lock(personLock(a.ID)); err != nil {
		return in, err
	}
	now := db.Now()
	if err := tx.DeleteExpired("sessions", "hash", `expires_at <= $1`, db.Time(&now)); err != nil {
		return in, err
	}
	secret, hash := newSecret("")
	err = tx.ExecOr(wrongCredentials(), `
		INSERT INTO sessions (hash, person_id, expires_at)
		SELECT $1, id, $2 FROM people WHERE id = $3 AND password_hash = $4`,
		hash, db.Time(new(now.Add(SessionLifetime))), a.ID, a.passwordHash)
	if err != nil {
		return in, err
	}
	caller, err := sessionCaller(tx.Reader, hash)
	return SignIn{Caller: caller, Secret: secret}, err
}

// SignOut ends the caller's session.
func (s *Service) SignOut(ctx context.Context, c Caller) error {
	return s.db.WriteLocked(ctx, personLock(c.ID), func(tx *db.Tx) error {
		_, err := tx.Exec(`DELETE FROM sessions WHERE hash = $1`, c.hash)
		return err
	})
}

// A PasswordChange is a person's own change of password.
type PasswordChange struct {
	CurrentPassword string `json:"current_password"`
	NewPassword     string `json:"new_password" doc:"8 to 256 characters."`
}

// ChangePassword sets the caller's password, and ends their other sessions.
func (s *Service) ChangePassword(ctx context.Context, client string, c Caller, change PasswordChange) error {
	a, err := s.prove(ctx, client, c.Email, change.CurrentPassword, fault.Invalid("current_password", "is wrong"))
	if err != nil {
		return err
	}
	hash, err := s.hasher.hash(ctx, "new_password", change.NewPassword)
	if err != nil {
		return err
	}
	return s.writeAs(ctx, c, func(tx *db.Tx, c Caller) error { return a.setPassword(tx, c, hash) })
}

// A Reset is a password that the operator has had made for a person.
type Reset struct {
	Email, Password string
}

// ResetPassword gives a person a random password, and ends all their sessions.
func (s *Service) ResetPassword(ctx context.Context, typedEmail string) (Reset, error) {
	email, err := checkedEmail(typedEmail)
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
	return reset, s.db.WriteLocked(ctx, db.OrgLock(a.orgID), func(tx *db.Tx) error { return a.setPassword(tx, operator, hash) })
}

// setPassword ends the account's sessions, but for the one that it is changed in.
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
