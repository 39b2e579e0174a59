package endpoint

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const signInTime = 15 * time.Minute

// A SignIn is an OAuth sign-in that has begun.
type SignIn struct {
	AuthorizationURL string    `json:"authorization_url" doc:"Open this in a browser."`
	ExpiresAt        time.Time `json:"expires_at"`
}

func upstream(err error) error { return fault.New(fault.KindUpstream, "%v", err) }

// BeginSignIn finds an endpoint's authorization server, and registers there if need be.
func (s *Service) BeginSignIn(ctx context.Context, orgID, ref string) (SignIn, error) {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return SignIn{}, err
	}
	if !r.Auth.needsPerson() {
		return SignIn{}, fault.Conflict("%s does not use an OAuth sign-in", r.Name)
	}
	l, err := s.readLogin(s.DB.Read(ctx), r.id)
	if err != nil {
		return SignIn{}, err
	}
	address, pending, err := s.begin(ctx, r, l)
	if err != nil {
		return SignIn{}, upstream(err)
	}
	signIn := SignIn{AuthorizationURL: address, ExpiresAt: db.Now().Add(signInTime)}
	return signIn, s.DB.Write(ctx, func(tx *db.Tx) error {
		if err := s.savePending(tx, r, pending, signIn.ExpiresAt); err != nil {
			return err
		}
		return audit.Record(tx, orgID, r.change(audit.Connect))
	})
}

func (s *Service) begin(ctx context.Context, r record, l login) (address string, pending oauth.Pending, err error) {
	server, err := s.authorizationServer(ctx, r, l)
	if err != nil {
		return "", pending, err
	}
	client, err := s.OAuth.ChooseClient(ctx, server, r.knownClient(l))
	if err != nil {
		return "", pending, err
	}
	return s.OAuth.Begin(server, client)
}

func (s *Service) savePending(tx *db.Tx, r record, pending oauth.Pending, expiry time.Time) error {
	err := s.changeLogin(tx, r, func(l *login) { l.Client = pending.Client })
	if err != nil {
		return err
	}
	id := s.Vault.Digest([]byte(pending.State))
	sealed, err := s.seal(id, pending)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM endpoint_sign_ins WHERE expires_at < $1`, db.Time(new(db.Now()))); err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO endpoint_sign_ins (id, org_id, endpoint_id, pending, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		id, r.orgID, r.id, sealed, db.Time(&expiry))
	return err
}

// changeLogin refuses if the login is no longer that of r's origin and client.
func (s *Service) changeLogin(tx *db.Tx, r record, change func(*login)) error {
	l, applies, err := storedLogin{s, r}.current(tx.Reader)
	if err != nil {
		return err
	}
	if !applies {
		return changedMeanwhile(r)
	}
	change(&l)
	return s.writeLogin(tx, r, l)
}

// FinishSignIn completes a sign-in from the query of its callback, once only,
// and discovers the endpoint's tools.
func (s *Service) FinishSignIn(ctx context.Context, callback url.Values) (Endpoint, error) {
	ctx = context.WithoutCancel(ctx) // a code can be used only once
	r, pending, err := s.takePending(ctx, callback.Get("state"))
	if err != nil {
		return Endpoint{}, err
	}
	grant, refusal := s.OAuth.Finish(ctx, pending, callback)
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		if refusal != nil {
			if err := reportFailure(tx, r.id, SigningIn, refusal, false); err != nil {
				return err
			}
		}
		return s.changeLogin(tx, r, func(l *login) {
			if refusal == nil {
				*l = login{Client: grant.Client, Grant: grant}
			} else if errors.Is(refusal, oauth.ErrUnknownClient) && l.Client.Kind == oauth.Dynamic {
				l.Client = oauth.Client{}
			}
		})
	})
	switch {
	case err != nil:
		return Endpoint{}, err
	case refusal != nil:
		return Endpoint{}, upstream(refusal)
	}
	if err := s.Rediscover(ctx, r.orgID, r.id); err != nil {
		return Endpoint{}, fault.New(fault.KindUpstream, "you are signed in, but the tools could not be listed: %v", err)
	}
	return s.Get(ctx, r.orgID, r.id)
}

func (s *Service) takePending(ctx context.Context, state string) (r record, pending oauth.Pending, err error) {
	id := s.Vault.Digest([]byte(state))
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		var orgID, endpointID string
		var sealed []byte
		err := tx.Row(`DELETE FROM endpoint_sign_ins WHERE id = $1 AND expires_at >= $2 RETURNING org_id, endpoint_id, pending`,
			id, db.Time(new(db.Now()))).Scan(&orgID, &endpointID, &sealed)
		if db.NoRows(err) {
			return fault.New(fault.KindMalformed, "this sign-in is unknown, finished or too old; connect the endpoint again")
		}
		if err != nil {
			return err
		}
		if r, err = s.find(tx.Reader, orgID, endpointID); err != nil {
			return err
		}
		return s.unseal(id, sealed, &pending)
	})
	return r, pending, err
}

// SignOut forgets an endpoint's tokens. It does not revoke them.
func (s *Service) SignOut(ctx context.Context, orgID, ref string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		r, err := s.find(tx.Reader, orgID, ref)
		if err != nil {
			return err
		}
		l, err := s.readLogin(tx.Reader, r.id)
		if err != nil {
			return err
		}
		tx.AfterCommit(func() { s.disconnect(r.id) })
		if l.Client.Kind != oauth.Preregistered {
			l.Client = oauth.Client{} // the server may have forgotten it
		}
		if err := s.resetLogin(tx, r, login{Client: l.Client}); err != nil {
			return err
		}
		return audit.Record(tx, orgID, r.change(audit.Disconnect))
	})
}
