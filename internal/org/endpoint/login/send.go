package login

import (
	"fmt"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// A SendFunc sends a request once, with the grant's access token.
type SendFunc func(*http.Request, oauth.Grant) (*http.Response, error)

// Send is the RoundTrip of an endpoint that uses OAuth. After a 401, which means that the
// request had no effect, it renews the token and sends the request once more. If only a
// person's sign-in can help, the error is a *tool.Failure of the kind SignedOut.
func (s *Service) Send(req *http.Request, r record.Record, store Store, send SendFunc) (*http.Response, error) {
	ctx := req.Context()
	tokens := tokenSource{service: s, record: r, store: store}
	var rejected string // the token of the first attempt, during the second
	for {
		grant, err := tokens.grant(ctx, rejected)
		if err != nil {
			return refuse(req, err)
		}
		resp, err := send(req, grant)
		if err != nil {
			return resp, err
		}
		if !mayBeAboutToken(req, resp) {
			return resp, nil
		}
		challenge := oauth.ReadChallenge(resp.Header)
		unauthorized := resp.StatusCode == http.StatusUnauthorized
		mayRenew := unauthorized && rejected == "" && !challenge.NeedsScope()
		signInMayHelp := unauthorized || challenge.NeedsScope()
		switch {
		case mayRenew:
			resp.Body.Close()
			rejected = grant.AccessToken
			if req, err = rewind(req); err != nil {
				return nil, err
			}
		case signInMayHelp && r.Auth.NeedsPerson():
			resp.Body.Close()
			return nil, tokens.requireSignIn(ctx, grant.AccessToken, challenge)
		default:
			return resp, nil
		}
	}
}

// SendKey is Send for an endpoint at which each person has a key of their own. A 401 asks the
// person for another. The refused key is kept, as it may be good for other tools.
func (s *Service) SendKey(req *http.Request, r record.Record, store Store, send func(*http.Request, endpoint.Key) (*http.Response, error)) (*http.Response, error) {
	source := tokenSource{service: s, record: r, store: store}
	l, err := store.read(req.Context())
	if err != nil {
		return refuse(req, &tool.Failure{Kind: tool.NotTaken, Message: "the key could not be read: " + err.Error()})
	}
	if l.Key.Secret == "" {
		return refuse(req, source.signedOut(""))
	}
	resp, err := send(req, l.Key)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || !mayBeAboutToken(req, resp) {
		return resp, err
	}
	resp.Body.Close()
	return nil, source.noteRefusal(req.Context(), l.Key.Secret, "the server has refused the key", oauth.Challenge{})
}

// refuse ends a RoundTrip that has sent nothing.
func refuse(req *http.Request, err error) (*http.Response, error) {
	if req.Body != nil {
		req.Body.Close() // as a RoundTripper must
	}
	return nil, err
}

// mayBeAboutToken reports whether a reply may be a refusal of the access token. A 401 within
// an MCP session that asks for no token is not: a restarted server answers so to its old
// sessions, and the handshake of the next session will test the token.
func mayBeAboutToken(req *http.Request, resp *http.Response) bool {
	if resp.StatusCode != http.StatusUnauthorized {
		return resp.StatusCode == http.StatusForbidden
	}
	return req.Header.Get("Mcp-Session-Id") == "" || resp.Header.Get("WWW-Authenticate") != ""
}

// rewind returns a request that has been sent, with its body ready to be read again.
func rewind(req *http.Request) (*http.Request, error) {
	if req.Body == nil || req.Body == http.NoBody {
		return req, nil
	}
	if req.GetBody == nil {
		return nil, &tool.Failure{Kind: tool.NotTaken, Message: "the server refused the access token"}
	}
	body, err := req.GetBody()
	if err != nil {
		return nil, fmt.Errorf("rewind the request: %w", err)
	}
	req = req.Clone(req.Context())
	req.Body = body
	return req, nil
}
