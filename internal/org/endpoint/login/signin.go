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
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// signInTime is how long a person has to come back from the authorization server, and an
// application to confirm its user.
const signInTime = 15 * time.Minute

// A SignIn is an OAuth sign-in that has begun.
type SignIn struct {
	AuthorizationURL string    `json:"authorization_url" doc:"Open this in a browser."`
	ExpiresAt        time.Time `json:"expires_at"`
}

func upstreamFault(err error) error { return fault.New(fault.KindUpstream, "%v", err) }

// A pendingSignIn waits for its callback. Its JSON form is stored, sealed.
type pendingSignIn struct {
	oauth.Pending
	For binding `json:"for,omitzero"`
}

// A binding ties a person's own sign-in to them. It is zero for the login that all share.
type binding struct {
	Owner   Owner  `json:"owner"`
	Browser string `json:"browser"`        // a digest of the secret of the browser that began it
	TokenID string `json:"token,omitzero"` // for an application's user, as in their link
}

func (s *Service) newBinding(o Owner, by Visitor, tokenID string) binding {
	return binding{Owner: o, Browser: s.Vault.Digest([]byte(by.Browser)), TokenID: tokenID}
}

// admit refuses a visitor who is not the one who began a person's own sign-in. Otherwise
// someone could begin one, and have another person finish it with their account.
func (s *Service) admit(b binding, by Visitor) error {
	switch {
	case b.Owner.IsNobody():
		return nil // the state is proof enough, as only the admin who began was given it
	case by.Browser == "" || s.Vault.Digest([]byte(by.Browser)) != b.Browser:
		return fault.Forbidden("this sign-in was begun in another browser, or at another address of Toolroom than its public URL; begin again here")
	case b.Owner.MemberID != "" && b.Owner.MemberID != by.MemberID:
		return fault.Forbidden("the person who began this sign-in is no longer signed in to Toolroom here; begin again")
	default:
		return nil
	}
}

// BeginSignIn finds an endpoint's authorization server, registers a client there if need
// be, and returns where to send the admin. With per_person, it is BeginOwnSignIn. The
// present login works until FinishSignIn.
func (s *Service) BeginSignIn(ctx context.Context, r record.Record, by Visitor) (SignIn, error) {
	if r.Auth.PerPerson {
		return s.BeginOwnSignIn(ctx, r, by)
	}
	return s.beginSignIn(ctx, r, binding{}, func(tx *db.Tx) error { return audit.Record(tx, r.OrgID, r.Audited(audit.Connect)) })
}

// BeginOwnSignIn begins the sign-in of the member who is signed in to the visitor's browser.
func (s *Service) BeginOwnSignIn(ctx context.Context, r record.Record, by Visitor) (SignIn, error) {
	if by.MemberID == "" {
		return SignIn{}, fault.Forbidden("%s takes each person's own login, which only a person who has signed in can begin", r.Name)
	}
	owner := Owner{Principal: auth.Principal{MemberID: by.MemberID}}
	if err := requireConnectable(r, owner); err != nil {
		return SignIn{}, err
	}
	return s.beginSignIn(ctx, r, s.newBinding(owner, by, ""), func(*db.Tx) error { return nil })
}

// beginSignIn stores a sign-in under the digest of its state, which the callback brings
// back. also is a further part of that write.
func (s *Service) beginSignIn(ctx context.Context, r record.Record, b binding, also func(*db.Tx) error) (SignIn, error) {
	if r.Auth.Type != endpoint.OAuth || !r.Auth.NeedsPerson() {
		return SignIn{}, fault.Conflict("%s does not use an OAuth sign-in", r.Name)
	}
	l, err := s.loginToRenew(s.DB.Read(ctx), r, b.Owner)
	if err != nil {
		return SignIn{}, err
	}
	address, pending, err := s.begin(ctx, r, l)
	if err != nil {
		return SignIn{}, upstreamFault(err)
	}
	signIn := SignIn{AuthorizationURL: address, ExpiresAt: db.Now().Add(signInTime)}
	return signIn, s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) error {
		if err := s.change(tx, r, func(l *login) { l.Client = pending.Client }); err != nil {
			return err
		}
		if err := also(tx); err != nil {
			return err
		}
		return s.putAside(tx, r, b.Owner, s.Vault.Digest([]byte(pending.State)), pendingSignIn{pending, b}, signIn.ExpiresAt)
	})
}

// loginToRenew returns the login that a sign-in is to replace, with the client that all of
// the endpoint's sign-ins share.
func (s *Service) loginToRenew(reader db.Reader, r record.Record, o Owner) (login, error) {
	shared, err := s.read(reader, r.ID)
	if err != nil || o.IsNobody() {
		return shared, err
	}
	own, _, err := s.readOwn(reader, r.ID, o)
	own.Client = shared.Client
	return own, err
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

// FinishSignIn completes a sign-in from the query of its callback. A callback works only once,
// even if its visitor is refused. If the authorization server refuses the login that all share,
// that becomes the endpoint's last failure. The work goes on even if ctx ends.
func (s *Service) FinishSignIn(ctx context.Context, callback url.Values, by Visitor) (Outcome, error) {
	ctx = context.WithoutCancel(ctx) // a code can be used only once
	r, pending, err := s.takePending(ctx, callback.Get("state"))
	if err != nil {
		return Outcome{}, err
	}
	if err := s.admit(pending.For, by); err != nil {
		return Outcome{}, err
	}
	grant, refusal := s.OAuth.Finish(ctx, pending.Pending, callback)
	if refusal != nil {
		return Outcome{}, cmp.Or(s.saveRefusal(ctx, r, refusal), upstreamFault(refusal))
	}
	granted := login{Client: grant.Client, Grant: grant}
	outcome := Outcome{Record: r, Owner: pending.For.Owner}
	err = s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) (err error) {
		if outcome.Owner.IsNobody() {
			return s.change(tx, r, func(l *login) { *l = granted })
		}
		if err := s.change(tx, r, func(l *login) { l.Client = grant.Client }); err != nil {
			return err
		}
		outcome.RedirectURL, err = s.connectOrAsk(tx, r, outcome.Owner, pending.For.TokenID, granted)
		return err
	})
	return outcome, err
}

func (s *Service) saveRefusal(ctx context.Context, r record.Record, refusal error) error {
	return s.DB.Write(ctx, r.Lock(), func(tx *db.Tx) error {
		if err := s.change(tx, r, func(l *login) { l.dropClientIfUnknown(refusal) }); err != nil || r.Auth.PerPerson {
			return err
		}
		return r.SetFailure(tx, record.Failure{In: endpoint.SigningIn, Err: refusal})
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
func (s *Service) takePending(ctx context.Context, state string) (r record.Record, pending pendingSignIn, err error) {
	id := s.Vault.Digest([]byte(state))
	unknown := fault.New(fault.KindMalformed, "this sign-in is unknown, finished or too old; connect the endpoint again")
	err = s.writeAside(ctx, id, unknown, func(tx *db.Tx, present record.Record) error {
		r = present
		return s.take(tx, id, unknown, &pending)
	})
	return r, pending, err
}

// SignOut forgets an endpoint's tokens, and with per_person everyone's. It does not revoke them.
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
