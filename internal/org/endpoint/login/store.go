package login

import (
	"context"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Store is where a connection keeps its login. Get one from Service.Stored,
// Service.StoredFor or Service.BeginEdit, and hand it to Service.Send or Service.SendKey.
type Store interface {
	read(context.Context) (login, error)
	// update commits a change, unless the login's credential is no longer the given one.
	update(ctx context.Context, credential string, change func(*login)) error
	// whose tells one person's login from the endpoint's others. It is empty for the shared one.
	whose() string
}

// Stored returns the endpoint's login in the database. Once an edit has given the endpoint
// another origin or client than r has, the Store reads as empty and takes no change.
func (s *Service) Stored(r record.Record) Store { return databaseStore{service: s, record: r} }

type databaseStore struct {
	service *Service
	record  record.Record
}

func (databaseStore) whose() string { return "" }

func (d databaseStore) read(ctx context.Context) (login, error) {
	l, _, err := d.service.readFor(d.service.DB.Read(ctx), d.record)
	return l, err
}

func (d databaseStore) update(ctx context.Context, accessToken string, change func(*login)) error {
	return d.service.persist(ctx, d.record, func(tx *db.Tx) error {
		l, applies, err := d.service.readFor(tx.Reader, d.record)
		if err != nil {
			return err
		}
		if !applies || l.Grant.AccessToken != accessToken {
			return nil
		}
		change(&l)
		return d.service.write(tx, d.record, l)
	})
}

// persist makes a write under the endpoint's lock, however long that takes. A rotated
// refresh token exists nowhere else, so it is worth waiting for the database.
func (s *Service) persist(ctx context.Context, r record.Record, apply func(*db.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	return db.Persist(ctx, func() error { return s.DB.Write(ctx, r.Lock(), apply) })
}

// writeFor makes a write under the endpoint's lock. It returns r.Conflict() if the endpoint no
// longer has r's origin and client, for which a person has given their login.
func (s *Service) writeFor(ctx context.Context, r record.Record, apply func(*db.Tx) error) error {
	return s.Records.Write(ctx, r.OrgID, r.ID, func(tx *db.Tx, present record.Record) error {
		if !shareLogin(present, r) {
			return r.Conflict()
		}
		return apply(tx)
	})
}

// readFor returns the stored login if it is still for r's origin and client.
func (s *Service) readFor(reader db.Reader, r record.Record) (l login, applies bool, err error) {
	// The login is read first, so that it cannot be newer than the record that vouches for it.
	if l, err = s.read(reader, r.ID); err != nil {
		return login{}, false, err
	}
	return s.ifStillFor(reader, r, l)
}

// ifStillFor returns l, which has just been read, if the endpoint still has r's origin and client.
func (s *Service) ifStillFor(reader db.Reader, r record.Record, l login) (_ login, applies bool, err error) {
	present, err := s.Records.Find(reader, r.OrgID, r.ID)
	if err != nil {
		return login{}, false, err
	}
	if !shareLogin(present, r) {
		return login{}, false, nil
	}
	return l, true, nil
}

// shareLogin reports whether a login for one revision of an endpoint may serve another.
func shareLogin(a, b record.Record) bool {
	// Whoever may edit the endpoint must not be able to send other people's logins elsewhere.
	sameHost := !a.Auth.PerPerson || a.Host() == b.Host()
	return a.Auth == b.Auth && a.Origin() == b.Origin() && sameHost
}

// A memoryStore holds the login of a definition that is being tried before it is saved.
type memoryStore struct {
	mu    sync.Mutex
	login login
}

func (*memoryStore) whose() string { return "" }

func (m *memoryStore) read(context.Context) (login, error) { return m.current(), nil }

func (m *memoryStore) current() login {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.login
}

func (m *memoryStore) update(_ context.Context, _ string, change func(*login)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.login)
	return nil
}
