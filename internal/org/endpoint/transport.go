package endpoint

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// RoundTrip is the one place where an endpoint's credentials join a request,
// whether for MCP or HTTP, a call or discovery.
func (c *connection) RoundTrip(req *http.Request) (*http.Response, error) {
	if !c.isOwn(req) {
		if c.currentRedactor().Finds(req.URL.String()) && req.Response != nil {
			return nil, unsent(req, fault.New(fault.KindInvalid, "refused a redirect that would pass a secret to another origin; if that part of the URL is no key, mark it plain"))
		}
		return c.service.Client.Transport.RoundTrip(req)
	}
	if c.Auth.Type == OAuth {
		return c.sendWithLogin(req)
	}
	return c.send(req, "")
}

// isOwn reports whether a request, and each that redirected to it, is for the endpoint's origin.
func (c *connection) isOwn(req *http.Request) bool {
	return egress.Origin(req.URL) == c.origin && (req.Response == nil || c.isOwn(req.Response.Request))
}

// unsent closes the body of a request that will not be sent, as a RoundTripper must.
func unsent(req *http.Request, err error) error {
	if req.Body != nil {
		req.Body.Close()
	}
	return err
}

// credentials are all that an endpoint adds to a request.
type credentials struct {
	headers     map[string]string
	auth        Auth
	accessToken string
}

func (c credentials) addTo(req *http.Request) {
	for name, value := range c.headers {
		switch cookies := req.Header.Get("Cookie"); {
		case strings.EqualFold(name, "Accept-Encoding"): // with one of ours, the transport would not decompress
		case strings.EqualFold(name, "Cookie") && cookies != "": // a load balancer's, or an operation's parameters
			req.Header.Set(name, value+"; "+cookies)
		default:
			req.Header.Set(name, value)
		}
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	if c.auth.present(req); c.accessToken != "" {
		req.Header.Set("Authorization", "Bearer "+c.accessToken)
	}
}

func (c *connection) send(req *http.Request, accessToken string) (*http.Response, error) {
	out := req.Clone(req.Context())
	credentials{c.Headers, c.Auth, accessToken}.addTo(out)
	resp, err := c.service.Client.Transport.RoundTrip(out)
	if resp != nil {
		resp.Request = req // which holds no credential
	}
	return resp, err
}

// sendWithLogin sends a request again after a 401, which means that it had no effect.
func (c *connection) sendWithLogin(req *http.Request) (*http.Response, error) {
	ctx, rejected := req.Context(), ""
	for {
		token, err := c.accessToken(ctx, rejected)
		if err != nil {
			return nil, unsent(req, err)
		}
		resp, err := c.send(req, token)
		if err != nil || resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
			return resp, err
		}
		if mayBeAboutSession(req, resp) {
			return resp, nil
		}
		challenge := oauth.ReadChallenge(resp.Header)
		mayRenew := resp.StatusCode == http.StatusUnauthorized && rejected == "" && !challenge.NeedsScope()
		wantsPerson := c.Auth.needsPerson() && (challenge.NeedsScope() || resp.StatusCode == http.StatusUnauthorized)
		if !mayRenew && !wantsPerson {
			return resp, nil
		}
		resp.Body.Close()
		if !mayRenew {
			return nil, c.turnedAway(ctx, token, challenge)
		}
		if rejected = token; req.Body != nil && req.Body != http.NoBody {
			if req, err = rewound(req); err != nil {
				return nil, err
			}
		}
	}
}

// mayBeAboutSession reports whether a 401 may be a restarted MCP server's answer to its old
// session, as it asks for no token. The handshake of the next session then tests the token.
func mayBeAboutSession(req *http.Request, resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized && req.Header.Get("Mcp-Session-Id") != "" && resp.Header.Get("WWW-Authenticate") == ""
}

func rewound(req *http.Request) (_ *http.Request, err error) {
	if req.GetBody == nil {
		return nil, &tool.Failure{Kind: tool.NotTaken, Message: "the server refused the access token"}
	}
	req = req.Clone(req.Context())
	if req.Body, err = req.GetBody(); err != nil {
		return nil, fmt.Errorf("rewind the request: %w", err)
	}
	return req, nil
}
