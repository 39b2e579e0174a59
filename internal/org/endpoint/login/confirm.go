package login

import (
	"context"
	"crypto/rand"
	"net/url"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is for an application's users, whom Toolroom cannot recognise. Their browser takes
// a code back to the application, which knows who is signed in there, and says so with its token.

// An unconfirmed login waits for its application. Its JSON form is stored, sealed, among the sign-ins.
type unconfirmed struct {
	Owner Owner `json:"owner"`
	Login login `json:"login"`
}

// codeID returns the id of a code's row. No sign-in's state has the same.
func (s *Service) codeID(code string) string { return "code:" + s.Vault.Digest([]byte(code)) }

// connectOrAsk stores a member's new login. That of an application's user is put aside, and the
// result is the address at which the application of the token gets its code.
func (s *Service) connectOrAsk(tx *db.Tx, r record.Record, o Owner, tokenID string, l login) (returnURL string, err error) {
	if o.User == "" {
		return "", s.connect(tx, r, o, l)
	}
	application, err := findApplication(tx.Reader, tokenID, o.ProjectID)
	if err != nil {
		return "", err
	}
	address, err := url.Parse(application.ReturnURL)
	if err != nil {
		return "", err
	}
	code := rand.Text()
	query := address.Query()
	query.Set("code", code)
	address.RawQuery = query.Encode()
	return address.String(), s.putAside(tx, r, o, s.codeID(code), unconfirmed{Owner: o, Login: l}, db.Now().Add(signInTime))
}

// Confirm makes the login behind a code count, if it was begun for the scope's person: the user
// whom the application has found in the browser that brought the code. If it was begun for
// another, someone has passed a link or a code on, and the login is thrown away.
func (s *Service) Confirm(ctx context.Context, scope auth.Scope, code string) (Connection, error) {
	id, claimed := s.codeID(code), OwnerIn(scope)
	unknown := fault.Invalid("code", "is unknown, used or too old")
	var waiting unconfirmed
	var connection Connection
	err := s.writeAside(ctx, id, unknown, func(tx *db.Tx, r record.Record) (err error) {
		if err := s.take(tx, id, unknown, &waiting); err != nil {
			return err
		}
		if waiting.Owner.ProjectID != scope.ProjectID {
			return unknown // and the code stays good, as it is none of that project's business
		}
		if waiting.Owner != claimed {
			return nil
		}
		if err := s.connect(tx, r, claimed, waiting.Login); err != nil {
			return err
		}
		connection, err = s.connectionOf(tx.Reader, r, claimed)
		return err
	})
	if err == nil && waiting.Owner != claimed {
		err = fault.Forbidden("this login was begun for another user, and has been thrown away")
	}
	return connection, err
}
