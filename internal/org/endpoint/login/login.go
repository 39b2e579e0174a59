// Package login keeps the OAuth login of each endpoint that uses one.
//
// An admin makes a login with [Service.BeginSignIn] and [Service.FinishSignIn], or Toolroom
// makes it alone from a client's credentials. [Service.Send] adds its access token to a
// request, and renews the token when it is due or refused. When only a person can help,
// the call fails as tool.SignedOut and waits, until a [Reconnected] job says to try again.
//
// A login belongs to one origin and one client, and does not outlive an edit of either.
// A connection reaches its login through a [Store], which decides whose login that is.
package login

import (
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/internal/flight"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// A Service keeps the logins of all endpoints. It must not be copied after its first use.
type Service struct {
	DB      *db.DB
	Cluster *cluster.Cluster
	Jobs    *jobs.Client
	Vault   *vault.Vault
	Records *record.Store
	OAuth   oauth.Agent

	renewals flight.Group[login]
}

// Close waits until the tokens that are being renewed have been saved.
func (s *Service) Close() error {
	s.renewals.Wait()
	return nil
}

// A login is what an endpoint has from its authorization server. Its JSON form is
// stored, sealed.
type login struct {
	Client oauth.Client `json:"client,omitzero"`
	Grant  oauth.Grant  `json:"grant,omitzero"`
	// Problem says why an admin has to sign in again. The grant may still serve the
	// tools that need no more than it has.
	Problem string `json:"lapse,omitzero"`
	// Challenge is what the server said when it last refused the grant.
	Challenge oauth.Challenge `json:"challenge,omitzero"`
}

func (l login) connected() bool { return l.Grant.AccessToken != "" && l.Problem == "" }

// Status reports whether an admin has to sign in to the endpoint and, if an earlier login
// has stopped working, why.
func (s *Service) Status(reader db.Reader, r record.Record) (needed bool, problem string, err error) {
	l, err := s.read(reader, r.ID)
	if l.Problem != "" {
		return true, l.Problem, err
	}
	return r.Auth.NeedsPerson() && !l.connected(), "", err
}

func rowID(endpointID string) string { return "login:" + endpointID }

// read returns an endpoint's stored login, which is zero if it has none.
func (s *Service) read(reader db.Reader, endpointID string) (l login, err error) {
	sealed, err := db.Column[[]byte](reader.Row(`SELECT login FROM endpoint_logins WHERE endpoint_id = $1`, endpointID))
	if db.NoRows(err) {
		return login{}, nil
	}
	if err != nil {
		return login{}, err
	}
	err = s.Vault.OpenJSON(rowID(endpointID), sealed, &l)
	return l, err
}

// write stores a login. If that connects the endpoint, it wakes the calls that wait for it.
func (s *Service) write(tx *db.Tx, r record.Record, l login) error {
	before, err := s.read(tx.Reader, r.ID)
	if err != nil {
		return err
	}
	sealed, err := s.Vault.SealJSON(rowID(r.ID), l)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO endpoint_logins (id, org_id, endpoint_id, login) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET login = excluded.login`, rowID(r.ID), r.OrgID, r.ID, sealed)
	if err != nil {
		return err
	}
	if l.connected() && !before.connected() {
		s.WakeCalls(tx, r.ID)
	}
	return nil
}

// reset is write for a fresh start: the sign-ins that have begun can no longer be finished.
func (s *Service) reset(tx *db.Tx, r record.Record, l login) error {
	if _, err := tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1`, r.ID); err != nil {
		return err
	}
	return s.write(tx, r, l)
}
