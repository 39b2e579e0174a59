package endpoint

import (
	"context"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A login is an endpoint's standing with its authorization server. Its JSON form
// is stored, sealed.
type login struct {
	Client    oauth.Client    `json:"client,omitzero"`
	Grant     oauth.Grant     `json:"grant,omitzero"`
	Lapse     string          `json:"lapse,omitzero"` // why an admin is needed; the grant may still serve other tools
	Challenge oauth.Challenge `json:"challenge,omitzero"`
}

func (l login) connected() bool { return l.Grant.AccessToken != "" && l.Lapse == "" }

// A loginStore is where a connection keeps its login.
type loginStore interface {
	read(context.Context) (login, error)
	// update commits a change, unless the access token is no longer the given one.
	update(ctx context.Context, accessToken string, change func(*login)) error
}

// A draftLogin belongs to a definition that is being tried before it is saved.
type draftLogin struct {
	mu    sync.Mutex
	login login
}

func (d *draftLogin) read(context.Context) (login, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.login, nil
}

func (d *draftLogin) update(_ context.Context, _ string, change func(*login)) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(&d.login)
	return nil
}

// A storedLogin is the login of a record. It is empty, and stays so, once the
// endpoint has changed so that its login is for another origin or client.
type storedLogin struct {
	service *Service
	record  record
}

func (s storedLogin) read(ctx context.Context) (login, error) {
	l, _, err := s.current(s.service.DB.Read(ctx))
	return l, err
}

func (s storedLogin) update(ctx context.Context, accessToken string, change func(*login)) error {
	ctx = context.WithoutCancel(ctx)
	apply := func(tx *db.Tx) error {
		l, applies, err := s.current(tx.Reader)
		if err != nil || !applies || l.Grant.AccessToken != accessToken {
			return err
		}
		change(&l)
		return s.service.writeLogin(tx, s.record, l)
	}
	// A rotated refresh token exists nowhere else, so it is worth waiting for the database.
	return db.Persist(ctx, func() error { return s.service.DB.Write(ctx, apply) })
}

func (s storedLogin) current(reader db.Reader) (l login, applies bool, err error) {
	if l, err = s.service.readLogin(reader, s.record.id); err != nil {
		return l, false, err
	}
	now, err := s.service.find(reader, s.record.orgID, s.record.id)
	if err != nil || !now.sharesLoginWith(s.record) {
		return login{}, false, err
	}
	return l, true, nil
}

func (r record) sharesLoginWith(other record) bool {
	return r.Auth == other.Auth && originOf(r.URL) == originOf(other.URL)
}

// inheritedLogin returns what a changed definition keeps of a login: no tokens,
// but for the same client, which server its secret is bound to.
func (r record) inheritedLogin(old record, stored login) login {
	same := func(r record) [4]string {
		return [4]string{r.Auth.ClientID, r.Auth.Secret, originOf(r.URL), r.Auth.TokenURL}
	}
	if r.Auth.Type == OAuth && same(r) == same(old) {
		return login{Client: stored.Client}
	}
	return login{}
}

func (s *Service) readLogin(reader db.Reader, endpointID string) (l login, err error) {
	sealed, err := db.Column[[]byte](reader.Row(`SELECT login FROM endpoint_logins WHERE endpoint_id = $1`, endpointID))
	if db.NoRows(err) {
		return l, nil
	}
	if err == nil {
		err = s.unseal("login:"+endpointID, sealed, &l)
	}
	return l, err
}

// writeLogin stores a login, and wakes the calls that have waited for it.
func (s *Service) writeLogin(tx *db.Tx, r record, l login) error {
	before, err := s.readLogin(tx.Reader, r.id)
	if err != nil {
		return err
	}
	id := "login:" + r.id
	sealed, err := s.seal(id, l)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO endpoint_logins (id, org_id, endpoint_id, login) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET login = excluded.login`, id, r.orgID, r.id, sealed)
	if err != nil || before.connected() || !l.connected() {
		return err
	}
	return s.wakeCalls(tx, r.id)
}

// resetLogin also voids the sign-ins that have begun.
func (s *Service) resetLogin(tx *db.Tx, r record, l login) error {
	if _, err := tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1`, r.id); err != nil {
		return err
	}
	return s.writeLogin(tx, r, l)
}

// A Reconnected job says that calls which need an endpoint's login should be
// tried again. Whoever holds such calls works on it. Its JSON form is stored.
type Reconnected struct {
	EndpointID string `json:"endpoint_id"`
}

// Kind implements river.JobArgs.
func (Reconnected) Kind() string { return "endpoint_reconnected" }

func (s *Service) wakeCalls(tx *db.Tx, endpointID string) error {
	return s.Jobs.Add(tx, pool.Interactive, Reconnected{EndpointID: endpointID})
}

// Await is part of the write that makes a call wait for an endpoint's login. It
// sees to a Reconnected job if an admin has signed in since the call failed.
func (s *Service) Await(tx *db.Tx, endpointID string) error {
	l, err := s.readLogin(tx.Reader, endpointID)
	if err != nil || !l.connected() {
		return err
	}
	return s.wakeCalls(tx, endpointID)
}
