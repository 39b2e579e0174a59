package login

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file stores the logins of endpoints that have one for each person.

// An Owner is the person whom a login belongs to. A member's logins serve in every project,
// and those of an application's user only in the one that knows them by that name. The zero
// value is nobody, who never has one. Its JSON form is stored.
type Owner struct {
	auth.Principal
	ProjectID string `json:"project_id,omitzero"` // only with User
}

// OwnerIn returns whose logins are used in a scope.
func OwnerIn(scope auth.Scope) Owner {
	if scope.Person.User == "" {
		return Owner{Principal: scope.Person}
	}
	return Owner{Principal: scope.Person, ProjectID: scope.ProjectID}
}

// audited returns the audit log's entry for an action on the owner's login.
func (o Owner) audited(r record.Record, action audit.Action) audit.Change {
	change := r.Audited(action)
	change.ProjectID, change.MemberID, change.OnBehalfOf = o.ProjectID, o.MemberID, o.User
	return change
}

// ID returns the id that a person's login for an endpoint has, or will have. A login is
// sealed for its id, and so cannot be opened as another person's.
func (s *Service) ID(endpointID string, o Owner) string {
	const hexDigits = 32
	parts := strings.Join([]string{endpointID, o.MemberID, o.ProjectID, o.User}, "\x00")
	return "con_" + s.Vault.Digest([]byte(parts))[:hexDigits]
}

// Serial tells a person's present login from their earlier ones, which may have been for
// other accounts. It is empty if they have none. If they never can have one, because they are
// nobody or a member who has been removed, the error is a conflict that says so.
func (s *Service) Serial(reader db.Reader, r record.Record, o Owner) (string, error) {
	if o.IsNobody() {
		return "", fault.Conflict("the endpoint %q takes each person's own login, and this run acts for nobody; "+
			"start it as a person, with a person's token, or with a delegate token and on_behalf_of", r.Name)
	}
	serial, err := db.Column[string](reader.Row(`SELECT serial FROM person_logins WHERE id = $1`, s.ID(r.ID, o)))
	if !db.NoRows(err) {
		return serial, err
	}
	if o.MemberID == "" {
		return "", nil
	}
	isMember, err := db.Column[bool](reader.Row(`SELECT EXISTS (SELECT 1 FROM people WHERE id = $1)`, o.MemberID))
	if err == nil && !isMember {
		err = fault.Conflict("the endpoint %q takes each person's own login, and the person for whom this run acts has been removed", r.Name)
	}
	return "", err
}

// readOwn returns a person's login and its serial, which are zero if they have none.
func (s *Service) readOwn(reader db.Reader, endpointID string, o Owner) (l login, serial string, err error) {
	id := s.ID(endpointID, o)
	var sealed []byte
	err = reader.Row(`SELECT login, serial FROM person_logins WHERE id = $1`, id).Scan(&sealed, &serial)
	if db.NoRows(err) {
		return login{}, "", nil
	}
	if err != nil {
		return login{}, "", err
	}
	err = s.Vault.OpenJSON(id, sealed, &l)
	return l, serial, err
}

// connect gives a person a login in place of any that they have, and wakes their calls. The
// write must hold the endpoint's lock, and have made sure that the login is for r as it is now.
func (s *Service) connect(tx *db.Tx, r record.Record, o Owner, l login) error {
	id := s.ID(r.ID, o)
	sealed, err := s.Vault.SealJSON(id, l)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO person_logins (id, org_id, endpoint_id, member_id, project_id, on_behalf_of, serial, login, connected_at)
		VALUES ($1, $2, $3, NULLIF($4, ''), NULLIF($5, ''), $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET serial = excluded.serial, login = excluded.login, connected_at = excluded.connected_at`,
		id, r.OrgID, r.ID, o.MemberID, o.ProjectID, o.User, rand.Text(), sealed, db.Time(new(db.Now())))
	if err != nil {
		return err
	}
	s.wake(tx, Reconnected{EndpointID: r.ID, Owner: o})
	return audit.Record(tx, r.OrgID, o.audited(r, audit.Connect))
}

// Disconnect forgets a person's login, and any sign-in that they have begun. It does not
// revoke the login. It reports whether they had one.
func (s *Service) Disconnect(tx *db.Tx, r record.Record, o Owner) (had bool, err error) {
	id := s.ID(r.ID, o)
	if _, err := tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1 AND login_id = $2`, r.ID, id); err != nil {
		return false, err
	}
	removed, err := tx.Exec(`DELETE FROM person_logins WHERE id = $1`, id)
	if err != nil || removed == 0 {
		return false, err
	}
	return true, audit.Record(tx, r.OrgID, o.audited(r, audit.Disconnect))
}

// StoredFor is Stored for the login that a person has under a serial. The Store also reads as
// empty once they have connected again, so that no session goes on under another account.
func (s *Service) StoredFor(r record.Record, o Owner, serial string) Store {
	return ownStore{service: s, record: r, owner: o, serial: serial}
}

type ownStore struct {
	service *Service
	record  record.Record
	owner   Owner
	serial  string
}

func (o ownStore) whose() string { return o.service.ID(o.record.ID, o.owner) + " " + o.serial }

func (o ownStore) read(ctx context.Context) (login, error) {
	l, _, err := o.readIn(o.service.DB.Read(ctx))
	return l, err
}

func (o ownStore) readIn(reader db.Reader) (l login, applies bool, err error) {
	// The login is read first, so that it cannot be newer than the record that vouches for it.
	l, serial, err := o.service.readOwn(reader, o.record.ID, o.owner)
	if err != nil || serial == "" || serial != o.serial {
		return login{}, false, err
	}
	return o.service.ifStillFor(reader, o.record, l)
}

func (o ownStore) update(ctx context.Context, credential string, change func(*login)) error {
	s := o.service
	return s.persist(ctx, o.record, func(tx *db.Tx) error {
		l, applies, err := o.readIn(tx.Reader)
		if err != nil || !applies || l.credential() != credential {
			return err
		}
		client := l.Client
		change(&l)
		id := s.ID(o.record.ID, o.owner)
		sealed, err := s.Vault.SealJSON(id, l)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`UPDATE person_logins SET login = $2 WHERE id = $1`, id, sealed); err != nil {
			return err
		}
		if l.Client.ID == client.ID {
			return nil
		}
		// The server no longer knows the client, which the next person's sign-in would use too.
		return s.change(tx, o.record, func(shared *login) {
			if shared.Client.ID == client.ID {
				shared.Client = l.Client
			}
		})
	})
}
