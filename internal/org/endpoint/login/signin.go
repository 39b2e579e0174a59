package login

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// signInTime is how long an admin has to come back from the authorization server.
const signInTime = 15 * time.Minute

// A SignIn is an OAuth sign-in that has begun.
type SignIn struct {
	AuthorizationURL string    `json:"authorization_url" doc:"Open this in a browser."`
	ExpiresAt        time.Time `json:"expires_at"`
}

func upstreamFault(err error) error { return fault.New(fault.KindUpstream, "%v", err) }

// BeginSignIn finds an endpoint's authorization server, registers a client there if need
// be, and returns where to send the admin. The present login works until FinishSignIn.
func (s *Service) BeginSignIn(ctx context.Context, orgID, ref string) (SignIn, error) {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return SignIn{}, err
	}
	if !r.Auth.NeedsPerson() {
		return SignIn{}, fault.Conflict("%s does not use an OAuth sign-in", r.Name)
	}
	l, err := s.read(s.DB.Read(ctx), r.ID)
	if err != nil {
		return SignIn{}, err
	}
	address, pending, err := s.begin(ctx, r, l)
	if err != nil {
		return SignIn{}, upstreamFault(err)
	}
	signIn := SignIn{AuthorizationURL: address, ExpiresAt: db.Now().Add(signInTime)}
	return signIn, s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) error {
		if err := s.savePending(tx, r, pending, signIn.ExpiresAt); err != nil {
			return err
		}
		return audit.Record(tx, orgID, r.Audited(audit.Connect))
	})
}

func (s *Service) begin(ctx context.Context, r record.Record, l login) (address string, pending oauth.Pending, err error) {
	server, err := s.authorizationServer(ctx, r, l)
	if err != nil {
		return "", pending, err
	}
	client, err := s.OAuth.ChooseClient(ctx, server, knownClient(r, l))
	if err != nil {
		return "", pending, err
	}
	return s.OAuth.Begin(server, client)
}

// savePending stores a sign-in under the digest of its state, which the callback brings back.
func (s *Service) savePending(tx *db.Tx, r record.Record, pending oauth.Pending, expiry time.Time) error {
	if err := s.change(tx, r, func(l *login) { l.Client = pending.Client }); err != nil {
		return err
	}
	id := s.Vault.Digest([]byte(pending.State))
	sealed, err := s.Vault.SealJSON(id, pending)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1 AND expires_at < $2`, r.ID, db.Time(new(db.Now())))
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO endpoint_sign_ins (id, org_id, endpoint_id, pending, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		id, r.OrgID, r.ID, sealed, db.Time(&expiry))
	return err
}

// change edits the stored login. It returns r.Conflict() if that is no longer for r's
// origin and client.
func (s *Service) change(tx *db.Tx, r record.Record, edit func(*login)) error {
	l, applies, err := s.readFor(tx.Reader, r)
	if err != nil {
		return err
	}
	if !applies {
		return r.Conflict()
	}
	edit(&l)
	return s.write(tx, r, l)
}

// FinishSignIn completes a sign-in from the query of its callback, and returns the endpoint
// that is now connected. A callback works only once. If the authorization server refuses,
// that becomes the endpoint's last failure. The work goes on even if ctx ends.
func (s *Service) FinishSignIn(ctx context.Context, callback url.Values) (record.Record, error) {
	ctx = context.WithoutCancel(ctx) // a code can be used only once
	r, pending, err := s.takePending(ctx, callback.Get("state"))
	if err != nil {
		return r, err
	}
	grant, refusal := s.OAuth.Finish(ctx, pending, callback)
	if refusal != nil {
		return r, cmp.Or(s.saveRefusal(ctx, r, refusal), upstreamFault(refusal))
	}
	return r, s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) error {
		return s.change(tx, r, func(l *login) { *l = login{Client: grant.Client, Grant: grant} })
	})
}

func (s *Service) saveRefusal(ctx context.Context, r record.Record, refusal error) error {
	return s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) error {
		if err := r.SetFailure(tx, record.Failure{In: endpoint.SigningIn, Err: refusal}); err != nil {
			return err
		}
		return s.change(tx, r, func(l *login) { l.dropClientIfUnknown(refusal) })
	})
}

// dropClientIfUnknown forgets a client that Toolroom registered itself, if err says that
// the server no longer knows it. The next sign-in then registers again.
func (l *login) dropClientIfUnknown(err error) {
	if errors.Is(err, oauth.ErrUnknownClient) && l.Client.Kind == oauth.Dynamic {
		l.Client = oauth.Client{}
	}
}

// takePending removes the sign-in with that state, and returns it with its endpoint.
func (s *Service) takePending(ctx context.Context, state string) (r record.Record, pending oauth.Pending, err error) {
	id := s.Vault.Digest([]byte(state))
	err = s.DB.Write(ctx, db.KeyLock("sign-in", id), func(tx *db.Tx) error {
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
		if r, err = s.Records.Find(tx.Reader, orgID, endpointID); err != nil {
			return err
		}
		return s.Vault.OpenJSON(id, sealed, &pending)
	})
	return r, pending, err
}

// SignOut forgets an endpoint's tokens. It does not revoke them.
func (s *Service) SignOut(tx *db.Tx, r record.Record) error {
	l, err := s.read(tx.Reader, r.ID)
	if err != nil {
		return err
	}
	if l.Client.Kind != oauth.Preregistered {
		l.Client = oauth.Client{} // the server may have forgotten it
	}
	return s.reset(tx, r, login{Client: l.Client})
}

// knownClient returns the client that was last used, or else the admin's own. It is zero
// if there is neither.
func knownClient(r record.Record, l login) oauth.Client {
	if l.Client.ID != "" || r.Auth.ClientID == "" {
		return l.Client
	}
	return oauth.Client{Kind: oauth.Preregistered, ID: r.Auth.ClientID, Secret: r.Auth.Secret}
}

// authorizationServer returns where to ask for a grant, and for which resource and scopes.
// What the admin has stated wins over what is discovered.
func (s *Service) authorizationServer(ctx context.Context, r record.Record, l login) (server oauth.Server, err error) {
	switch {
	case r.Auth.TokenURL != "":
		server, err = oauth.Explicit(r.Auth.AuthorizationURL, r.Auth.TokenURL, nil)
	case r.Kind == endpoint.MCP && l.Challenge.IsZero():
		server, err = s.OAuth.Discover(ctx, r.URL, s.OAuth.MCPChallenge(ctx, r.URL))
	case r.Kind == endpoint.HTTP: // its last challenge was about one operation, not the whole API
		server, err = s.OAuth.Discover(ctx, cmp.Or(r.URL, r.SpecURL), oauth.Challenge{})
	default:
		server, err = s.OAuth.Discover(ctx, r.URL, l.Challenge)
	}
	if err != nil {
		return oauth.Server{}, err
	}
	server.Resource = cmp.Or(r.Auth.Resource, server.Resource)
	if r.Auth.Scope != "" {
		server.Scopes = strings.Fields(r.Auth.Scope)
	}
	if l.Challenge.NeedsScope() {
		l.Grant.Scopes = append(l.Grant.Scopes, server.Scopes...)
		server.Scopes = l.Grant.StepUp(l.Challenge)
	}
	return server, nil
}
