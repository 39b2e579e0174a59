// Package login keeps the logins of endpoints: the one OAuth login that all share or, with
// per_person, an OAuth login or a key for each [Owner].
//
// An admin makes a login with [Service.BeginSignIn] and [Service.FinishSignIn], or Toolroom
// makes it alone from a client's credentials. [Service.Send] adds its access token to a
// request, and renews the token when it is due or refused. When only a person can help,
// the call fails as tool.SignedOut and waits, until a [Reconnected] job says to try again.
//
// A person comes to connect by a [Link]. A member's sign-in counts only in the browser that
// began it, while they are signed in there. That of an application's user counts only after
// [Service.Confirm].
//
// A login belongs to one origin and one client, and does not outlive an edit of either.
// A connection reaches its login through a [Store], which decides whose login that is.
package login

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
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
	PageURL string // of the page that takes a Link

	renewals flight.Group[login]
}

// Close waits until the tokens that are being renewed have been saved.
func (s *Service) Close() error {
	s.renewals.Wait()
	return nil
}

// A login is what an endpoint, or one person, has from its authorization server, or else a
// person's key. With per_person, the endpoint's own holds only the client. Its JSON form is
// stored, sealed.
type login struct {
	Client oauth.Client `json:"client,omitzero"`
	Grant  oauth.Grant  `json:"grant,omitzero"`
	Key    endpoint.Key `json:"key,omitzero"`
	// Problem says why someone has to sign in again. The grant may still serve the
	// tools that need no more than it has.
	Problem string `json:"lapse,omitzero"`
	// Challenge is what the server said when it last refused the grant.
	Challenge oauth.Challenge `json:"challenge,omitzero"`
}

// credential returns what the server is sent.
func (l login) credential() string { return cmp.Or(l.Grant.AccessToken, l.Key.Secret) }

func (l login) connected() bool { return l.credential() != "" && l.Problem == "" }

// Describe adds to the view of an endpoint's credential how its logins stand.
func (s *Service) Describe(reader db.Reader, r record.Record, view *endpoint.AuthView) error {
	if r.Auth.PerPerson {
		view.NeedsLogin = !r.Discovered
		return reader.Row(`SELECT count(*) FROM person_logins WHERE endpoint_id = $1`, r.ID).Scan(&view.Connections)
	}
	l, err := s.read(reader, r.ID)
	view.NeedsLogin = l.Problem != "" || (r.Auth.NeedsPerson() && !l.connected())
	view.LoginError = l.Problem
	return err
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

// reset is write for a fresh start: people's own logins end, and the sign-ins that have begun
// can no longer be finished.
func (s *Service) reset(tx *db.Tx, r record.Record, l login) error {
	if _, err := tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1`, r.ID); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM person_logins WHERE endpoint_id = $1`, r.ID); err != nil {
		return err
	}
	return s.write(tx, r, l)
}
