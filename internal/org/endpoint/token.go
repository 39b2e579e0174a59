package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// accessToken returns a good token other than the rejected one. Its
// error is a *tool.Failure.
func (c *connection) accessToken(ctx context.Context, rejected string) (string, error) {
	l, err := c.usableLogin(ctx, rejected)
	switch {
	case err != nil:
		return "", &tool.Failure{Kind: tool.NotTaken, Message: "no access token could be had: " + err.Error()}
	case l.Grant.AccessToken == "":
		return "", c.signedOut(l.Lapse)
	}
	c.hide(l.Grant.Secrets())
	return l.Grant.AccessToken, nil
}

func (c *connection) usableLogin(ctx context.Context, rejected string) (login, error) {
	l, err := c.logins.read(ctx)
	token := l.Grant.AccessToken
	spent := token == "" || token == rejected
	if err != nil || !spent && !l.Grant.Due(time.Now()) {
		return l, err
	}
	// A server that rotates refresh tokens revokes a login on seeing one twice.
	// Revisions share a renewal only if they share a login, as a token has one origin.
	key := fmt.Sprintf("renew %s %s %+v %s", c.id, c.origin, c.Auth, token)
	renewed, err := once(ctx, c.service, key, func(ctx context.Context) (login, error) { return c.renew(ctx, token) })
	if err != nil && !spent && time.Now().Before(l.Grant.Expiry) {
		return l, nil // the renewal was early, and the next request tries it again
	}
	return renewed, err
}

// once shares one call of f among all who ask with the same key while it lasts.
// A caller who gives up does not interrupt it.
func once[T any](ctx context.Context, s *Service, key string, f func(context.Context) (T, error)) (value T, err error) {
	var result T
	done := make(chan error, 1)
	s.background.Go(func() {
		shared, err, _ := s.flights.Do(key, func() (any, error) { return f(context.WithoutCancel(ctx)) })
		result = shared.(T)
		done <- err
	})
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

// renew replaces the stale token, unless any process has done so meanwhile, and
// returns the login once it is saved.
func (c *connection) renew(ctx context.Context, stale string) (login, error) {
	release, err := c.service.Cluster.Lock(ctx, "login "+c.id)
	if err != nil {
		return login{}, err
	}
	defer release()
	l, err := c.logins.read(ctx)
	if err != nil || l.Grant.AccessToken != stale || stale == "" && c.Auth.needsPerson() {
		return l, err
	}
	grant, err := c.nextGrant(ctx, l)
	if err != nil && !errors.Is(err, oauth.ErrLapsed) {
		return l, err
	}
	lapse := err
	err = c.logins.update(ctx, stale, func(l *login) {
		switch l.Grant = grant; {
		case errors.Is(lapse, oauth.ErrUnknownClient) && l.Client.Kind == oauth.Dynamic:
			l.Client, l.Lapse = oauth.Client{}, lapse.Error()
		case lapse != nil:
			l.Lapse = lapse.Error()
		case grant.Unattended:
			l.Client, l.Lapse = grant.Client, ""
		}
	})
	if err != nil {
		return l, err
	}
	return c.logins.read(ctx)
}

func (c *connection) nextGrant(ctx context.Context, l login) (oauth.Grant, error) {
	agent := c.service.OAuth
	if l.Grant.AccessToken != "" {
		return agent.Refresh(ctx, l.Grant)
	}
	server, err := c.service.authorizationServer(ctx, c.record, l)
	if err != nil {
		return oauth.Grant{}, err
	}
	return agent.ClientCredentials(ctx, server, c.knownClient(l))
}

// knownClient returns the client that was last used, or else the admin's own.
func (r record) knownClient(l login) oauth.Client {
	if l.Client.ID != "" || r.Auth.ClientID == "" {
		return l.Client
	}
	return oauth.Client{Kind: oauth.Preregistered, ID: r.Auth.ClientID, Secret: r.Auth.Secret}
}

func (s *Service) authorizationServer(ctx context.Context, r record, l login) (server oauth.Server, err error) {
	switch {
	case r.Auth.TokenURL != "":
		server, err = oauth.Explicit(r.Auth.AuthorizationURL, r.Auth.TokenURL, nil)
	case r.Kind == MCP && l.Challenge.IsZero():
		server, err = s.OAuth.Discover(ctx, r.URL, s.OAuth.ProvokeMCP(ctx, r.URL))
	case r.Kind == HTTP: // whose last challenge was about one operation, not the API
		server, err = s.OAuth.Discover(ctx, cmp.Or(r.URL, r.SpecURL), oauth.Challenge{})
	default:
		server, err = s.OAuth.Discover(ctx, r.URL, l.Challenge)
	}
	server.Resource = cmp.Or(r.Auth.Resource, server.Resource)
	if r.Auth.Scope != "" {
		server.Scopes = strings.Fields(r.Auth.Scope)
	}
	if l.Challenge.NeedsScope() {
		l.Grant.Scopes = append(l.Grant.Scopes, server.Scopes...)
		server.Scopes = l.Grant.StepUp(l.Challenge)
	}
	return server, err
}

// turnedAway notes that a good token was refused, which only a new sign-in can cure.
func (c *connection) turnedAway(ctx context.Context, token string, challenge oauth.Challenge) error {
	reason := "the server refuses a fresh access token"
	if challenge.NeedsScope() {
		reason = "the server wants more scopes: " + strings.Join(challenge.Scopes, " ")
	}
	if err := c.logins.update(ctx, token, func(l *login) { l.Lapse, l.Challenge = reason, challenge }); err != nil {
		return &tool.Failure{Kind: tool.NotTaken, Message: reason}
	}
	return c.signedOut(reason)
}

func (c *connection) signedOut(reason string) error {
	return &tool.Failure{
		Kind:    tool.SignedOut,
		Message: fmt.Sprintf("an admin has to connect the endpoint %q: %s", c.Name, cmp.Or(reason, "nobody has signed in yet")),
	}
}
