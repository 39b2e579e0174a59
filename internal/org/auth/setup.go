package auth

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Setup makes the first org's first admin.
type Setup struct {
	Token    string `json:"token" doc:"From the link that the server printed."`
	Email    string `json:"email"`
	Name     string `json:"name"`
	Password string `json:"password" doc:"8 to 256 characters."`
}

// SetupToken returns a token that SetUp takes. It is empty
// if there is another way in: an admin's account, or the admin token.
func (s *Service) SetupToken(ctx context.Context) (string, error) {
	return s.openSetup(s.db.Read(ctx))
}

func (s *Service) openSetup(r db.Reader) (token string, err error) {
	if s.adminHash != "" {
		return "", nil
	}
	if done, err := hasAdmin(r, s.home.OrgID); done || err != nil {
		return "", err
	}
	return s.setupToken, nil
}

// setupFact is the value of each fact of the install whose name is a set-up token's hash.
const setupFact = "setup token"

// offerSetup lets any process take this one's token, as the link may lead to another.
// Where there is only one, the last start's token stops working.
func (s *Service) offerSetup(tx *db.Tx) error {
	token, err := s.openSetup(tx.Reader)
	if err == nil && !s.db.PostgreSQL() {
		_, err = tx.Exec(`DELETE FROM install WHERE value = $1`, setupFact)
	}
	if err == nil && token != "" {
		_, _, err = tx.Remember(hashSecret(token), setupFact)
	}
	return err
}

func (s *Service) checkSetup(r db.Reader, given string) error {
	token, err := s.openSetup(r)
	if err != nil {
		return err
	}
	switch offered, err := db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM install WHERE name = $1 AND value = $2)`, hashSecret(given), setupFact)); {
	case err != nil:
		return err
	case token == "":
		return fault.Conflict("Toolroom is set up already; sign in, or ask an admin for an invitation")
	case !offered:
		return fault.Under("token", fault.Forbidden("is not that of the link which the server printed when it last started"))
	default:
		return nil
	}
}

// SetUp makes the first admin and signs them in.
func (s *Service) SetUp(ctx context.Context, setup Setup) (in SignIn, err error) {
	if err := s.checkSetup(s.db.Read(ctx), setup.Token); err != nil {
		return SignIn{}, err
	}
	a, err := s.newAccount(ctx, s.home.OrgID, setup.Email, setup.Name, setup.Password)
	if err != nil {
		return SignIn{}, err
	}
	a.grants = grants{{Role: Admin}}
	err = s.db.WriteLocked(ctx, db.OrgLock(s.home.OrgID), func(tx *db.Tx) error {
		if err := s.checkSetup(tx.Reader, setup.Token); err != nil {
			return err
		}
		if err := a.insert(tx); err != nil {
			return err
		}
		if in, err = a.startSession(tx); err != nil {
			return err
		}
		return in.audit(tx, withRoles(audit.New(audit.Create, audit.Person, a.ID, a.Email), a.grants))
	})
	return in, err
}
