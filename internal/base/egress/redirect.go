package egress

import (
	"context"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

const maxRedirects = 10

type secretsKey struct{}

// WithSecrets tells the client which secrets the requests of ctx carry, so that
// it can refuse a redirect that would take one to another origin in its URL.
func WithSecrets(ctx context.Context, secrets secret.Redactor) context.Context {
	return context.WithValue(ctx, secretsKey{}, secrets)
}

// checkRedirect is the client's CheckRedirect. It refuses a redirect that would turn a write into a GET or
// put a secret in another origin's URL. It also lets no header cross to another origin unless the header
// is known to be harmless: net/http drops only a few standard ones, and ignores the port.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fault.New(fault.KindInvalid, "stopped after %d redirects", maxRedirects)
	}
	req.Header.Del("Referer") // it repeats the query
	secrets, _ := req.Context().Value(secretsKey{}).(secret.Redactor)
	origin := Origin(req.URL)
	last := via[len(via)-1]
	if req.Method != last.Method && hasMoved(last, req) {
		return fault.New(fault.KindInvalid, "the address has moved (HTTP %d, to a path at %s), and the %s would arrive there as a GET; "+
			"correct the URL, minding https and a final slash", req.Response.StatusCode, secrets.Redact(origin), last.Method)
	}
	if origin == Origin(via[0].URL) {
		return nil
	}
	if secrets.Finds(req.URL.String()) {
		return fault.New(fault.KindInvalid, "refused a redirect that would pass a secret to %s; if that part of the URL is no key, mark it plain", secrets.Redact(origin))
	}
	for name := range req.Header {
		switch name {
		case "Accept", "Content-Type", "Idempotency-Key", "User-Agent":
		default:
			delete(req.Header, name)
		}
	}
	return nil
}

// hasMoved reports whether a redirect means that the server did not handle the request, because its
// address has changed. The other kind of redirect points at the outcome of a request that was handled,
// and there a GET is right.
func hasMoved(from, to *http.Request) bool {
	switch to.Response.StatusCode {
	case http.StatusMovedPermanently:
		return true
	case http.StatusFound: // servers use it for both kinds, so only a change of scheme or final slash counts
		samePath := strings.TrimSuffix(from.URL.Path, "/") == strings.TrimSuffix(to.URL.Path, "/")
		respelled := from.URL.Scheme != to.URL.Scheme || from.URL.Path != to.URL.Path
		return samePath && respelled
	default:
		return false
	}
}
