package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// A tokenSource gives the access tokens for one revision of an endpoint.
type tokenSource struct {
	service *Service
	record  record.Record
	store   Store
}

// grant returns a grant with a good access token. rejected is a token that the server has
// just refused, or is empty. The error is a *tool.Failure.
func (t tokenSource) grant(ctx context.Context, rejected string) (oauth.Grant, error) {
	l, err := t.freshLogin(ctx, rejected)
	switch {
	case err != nil:
		return oauth.Grant{}, &tool.Failure{Kind: tool.NotTaken, Message: "no access token could be had: " + err.Error()}
	case l.Grant.AccessToken == "":
		return oauth.Grant{}, t.signedOut(l.Problem)
	default:
		return l.Grant, nil
	}
}

// freshLogin returns the login, after renewing its token if that is missing, rejected or due.
func (t tokenSource) freshLogin(ctx context.Context, rejected string) (login, error) {
	l, err := t.store.read(ctx)
	if err != nil {
		return login{}, err
	}
	token := l.Grant.AccessToken
	usable := token != "" && token != rejected
	if usable && !l.Grant.Due(time.Now()) {
		return l, nil
	}
	// A server that rotates refresh tokens revokes a login on seeing one twice, so all who
	// need this renewal share it. Revisions and people with different logins must not.
	key := fmt.Sprintf("%s %s %s %+v %s", t.record.ID, t.store.whose(), t.record.Origin(), t.record.Auth, token)
	renewed, err := t.service.renewals.Do(ctx, key, func(ctx context.Context) (login, error) { return t.renew(ctx, token) })
	stillGood := usable && time.Now().Before(l.Grant.Expiry)
	if err != nil && stillGood {
		return l, nil // the renewal was early, and the next request tries it again
	}
	return renewed, err
}

// renew replaces the stale token, unless any process has done so meanwhile, and returns
// the login once it is saved. If the server has ended the grant, that is no error: the
// login then has no token, and its Problem says why.
func (t tokenSource) renew(ctx context.Context, stale string) (login, error) {
	release, err := t.service.Cluster.Lock(ctx, "login "+t.record.ID+t.store.whose())
	if err != nil {
		return login{}, err
	}
	defer release()
	l, err := t.store.read(ctx)
	if err != nil {
		return login{}, err
	}
	renewedMeanwhile := l.Grant.AccessToken != stale
	needsSignIn := stale == "" && t.record.Auth.NeedsPerson()
	if renewedMeanwhile || needsSignIn {
		return l, nil
	}
	grant, refusal := t.nextGrant(ctx, l)
	if refusal != nil && !errors.Is(refusal, oauth.ErrGrantEnded) {
		return login{}, refusal
	}
	err = t.store.update(ctx, stale, func(l *login) {
		l.Grant = grant
		switch {
		case refusal != nil:
			l.Problem = refusal.Error()
			l.dropClientIfUnknown(refusal)
		case grant.Unattended:
			l.Problem = ""
			l.Client = grant.Client
		}
	})
	if err != nil {
		return login{}, err
	}
	return t.store.read(ctx)
}

// nextGrant refreshes the login's grant, or asks for its first by the client's credentials.
func (t tokenSource) nextGrant(ctx context.Context, l login) (oauth.Grant, error) {
	agent := t.service.OAuth
	if l.Grant.AccessToken != "" {
		return agent.Refresh(ctx, l.Grant)
	}
	server, err := t.service.authorizationServer(ctx, t.record, l)
	if err != nil {
		return oauth.Grant{}, err
	}
	return agent.ClientCredentials(ctx, server, knownClient(t.record, l))
}

// requireSignIn notes that the server has refused a good token, which only a new sign-in
// can cure. It returns the call's failure.
func (t tokenSource) requireSignIn(ctx context.Context, token string, challenge oauth.Challenge) error {
	reason := "the server refuses a fresh access token"
	if challenge.NeedsScope() {
		reason = "the server wants more scopes: " + strings.Join(challenge.Scopes, " ")
	}
	return t.noteRefusal(ctx, token, reason, challenge)
}

// noteRefusal stores why the server has refused a credential, and returns the call's failure.
func (t tokenSource) noteRefusal(ctx context.Context, credential, reason string, challenge oauth.Challenge) error {
	err := t.store.update(ctx, credential, func(l *login) {
		l.Problem = reason
		l.Challenge = challenge
	})
	if err != nil {
		return &tool.Failure{Kind: tool.NotTaken, Message: reason}
	}
	return t.signedOut(reason)
}

func (t tokenSource) signedOut(reason string) error {
	message := fmt.Sprintf("an admin has to connect the endpoint %q: %s", t.record.Name, cmp.Or(reason, "nobody has signed in yet"))
	if t.record.Auth.PerPerson {
		message = fmt.Sprintf("the endpoint %q takes each person's own login: %s", t.record.Name, cmp.Or(reason, "this person has not connected yet"))
	}
	return &tool.Failure{Kind: tool.SignedOut, Message: message}
}
