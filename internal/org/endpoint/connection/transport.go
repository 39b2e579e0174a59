package connection

import (
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// A transport is the one place where an endpoint's credentials join a request, whether
// for MCP or HTTP, a call or discovery.
type transport struct{ *Conn }

// RoundTrip implements http.RoundTripper.
func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	switch {
	case !t.isOwn(req):
		return t.sendElsewhere(req)
	case t.record.Auth.Type == endpoint.OAuth:
		return t.pool.Logins.Send(req, t.record, t.login, t.sendWithGrant)
	case t.record.Auth.PerPerson:
		return t.pool.Logins.SendKey(req, t.record, t.login, t.sendWithKey)
	default:
		return t.send(req, t.record.Definition, "")
	}
}

// isOwn reports whether a request, and each one that redirected to it, is for the
// endpoint's origin.
func (t transport) isOwn(req *http.Request) bool {
	if egress.Origin(req.URL) != t.origin {
		return false
	}
	return req.Response == nil || t.isOwn(req.Response.Request)
}

// sendElsewhere sends a request to another origin, without the credentials.
func (t transport) sendElsewhere(req *http.Request) (*http.Response, error) {
	isRedirect := req.Response != nil
	if isRedirect && t.currentRedactor().Finds(req.URL.String()) {
		if req.Body != nil {
			req.Body.Close() // as a RoundTripper must
		}
		return nil, fault.New(fault.KindInvalid, "refused a redirect that would pass a secret to another origin; if that part of the URL is no key, mark it plain")
	}
	return t.pool.Client.Transport.RoundTrip(req)
}

func (t transport) sendWithGrant(req *http.Request, grant oauth.Grant) (*http.Response, error) {
	t.redactTokens(grant.Secrets())
	return t.send(req, t.record.Definition, grant.AccessToken)
}

func (t transport) sendWithKey(req *http.Request, key endpoint.Key) (*http.Response, error) {
	withKey := t.record.WithKey(key)
	t.redactTokens(withKey.Secrets())
	return t.send(req, withKey, "")
}

// send adds the credentials to a copy of the request, so that neither a redirect nor an
// error's text can pick them up.
func (t transport) send(req *http.Request, d endpoint.Definition, accessToken string) (*http.Response, error) {
	out := req.Clone(req.Context())
	d.AddCredentials(out, accessToken)
	resp, err := t.pool.Client.Transport.RoundTrip(out)
	if resp != nil {
		resp.Request = req
	}
	return resp, err
}
