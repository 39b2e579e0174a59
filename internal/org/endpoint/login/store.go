package login

import (
	"context"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Store is where a connection keeps its login. Get one from Service.Stored or
// Service.BeginEdit, and hand it to Service.Send.
type Store interface {
	read(context.Context) (login, error)
	// update commits a change, unless the login's access token is no longer the given one.
	update(ctx context.Context, accessToken string, change func(*login)) error
}

// Stored returns the endpoint's login in the database. Once an edit has given the endpoint
// another origin or client than r has, the Store reads as empty and takes no change.
func (s *Service) Stored(r record.Record) Store { return databaseStore{service: s, record: r} }

type databaseStore struct {
	service *Service
	record  record.Record
}

func (d databaseStore) read(ctx context.Context) (login, error) {
	l, _, err := d.service.readFor(d.service.DB.Read(ctx), d.record)
	return l, err
}

func (d databaseStore) update(ctx context.Context, accessToken string, change func(*login)) error {
	ctx = context.WithoutCancel(ctx)
	apply := func(tx *db.Tx) error {
		l, applies, err := d.service.readFor(tx.Reader, d.record)
		if err != nil {
			return err
		}
		if !applies || l.Grant.AccessToken != accessToken {
			return nil
		}
		change(&l)
		return d.service.write(tx, d.record, l)
	}
	// A rotated refresh token exists nowhere else, so it is worth waiting for the database.
	return db.Persist(ctx, func() error { return d.service.DB.Write(ctx, d.record.Lock(), apply) })
}

// readFor returns the stored login if it is still for r's origin and client.
func (s *Service) readFor(reader db.Reader, r record.Record) (l login, applies bool, err error) {
	// The login is read first, so that it cannot be newer than the record that vouches for it.
	if l, err = s.read(reader, r.ID); err != nil {
		return login{}, false, err
	}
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
func shareLogin(a, b record.Record) bool { return a.Auth == b.Auth && a.Origin() == b.Origin() }

// A memoryStore holds the login of a definition that is being tried before it is saved.
type memoryStore struct {
	mu    sync.Mutex
	login login
}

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
