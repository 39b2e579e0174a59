package login

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Edit is the login that a new or changed definition is tried with before it is saved.
// If the change would end the stored login, that one is not touched, so a change that
// fails costs nothing.
type Edit struct {
	Store Store
	// Connected says whether the login had a working token when the edit began.
	Connected bool
}

// BeginEdit returns the login to try r with. old is the stored record, or zero if r is new.
// With per_person, that is the login of the admin who edits.
func (s *Service) BeginEdit(ctx context.Context, old, r record.Record, admin Owner) (Edit, error) {
	if r.Auth.PerPerson && shareLogin(old, r) {
		own, serial, err := s.readOwn(s.DB.Read(ctx), r.ID, admin)
		return Edit{Store: s.StoredFor(r, admin, serial), Connected: own.connected()}, err
	}
	stored, err := s.read(s.DB.Read(ctx), r.ID)
	if err != nil {
		return Edit{}, err
	}
	if shareLogin(old, r) {
		return Edit{Store: s.Stored(r), Connected: stored.connected()}, nil
	}
	return Edit{Store: &memoryStore{login: keptAfterEdit(stored, old, r)}}, nil
}

// SaveEdit stores a token that was granted while r was being tried. It belongs in the
// write that saves r, after Changed.
func (s *Service) SaveEdit(tx *db.Tx, r record.Record, edit Edit) error {
	unsaved, ok := edit.Store.(*memoryStore)
	if !ok || !unsaved.current().connected() {
		return nil
	}
	return s.write(tx, r, unsaved.current())
}

// Changed must be part of each write that saves r in place of old. It ends a login that no
// longer applies, and wakes the calls that wait for it, as the change may have let them
// through or made their wait pointless.
func (s *Service) Changed(tx *db.Tx, old, r record.Record) error {
	if old.Auth.Type != endpoint.OAuth && !old.Auth.PerPerson {
		return nil
	}
	if !shareLogin(old, r) {
		stored, err := s.read(tx.Reader, r.ID)
		if err != nil {
			return err
		}
		if err := s.reset(tx, r, keptAfterEdit(stored, old, r)); err != nil {
			return err
		}
	}
	s.WakeCalls(tx, r.ID)
	return nil
}

// keptAfterEdit returns what is left of a login that an edit has ended. No token is. If
// the client is the same, it is kept, as it records which server its secret is bound to.
func keptAfterEdit(stored login, old, r record.Record) login {
	sameClient := r.Auth.ClientID == old.Auth.ClientID && r.Auth.Secret == old.Auth.Secret
	sameServer := r.Origin() == old.Origin() && r.Auth.TokenURL == old.Auth.TokenURL
	if r.Auth.Type == endpoint.OAuth && sameClient && sameServer {
		return login{Client: stored.Client}
	}
	return login{}
}
