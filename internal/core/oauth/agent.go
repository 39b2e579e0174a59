// Package oauth speaks the client's side of OAuth 2.1, for MCP and OpenAPI
// endpoints alike. It keeps no state: each step takes and returns plain values
// with a JSON form, so the next step can be another request or process. Client,
// Pending and Grant hold secrets, and must be stored sealed.
//
// A sign-in is Discover (or Explicit), ChooseClient, Begin and Finish. Without a
// person, it is Discover and ClientCredentials. Refresh renews either.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

const (
	requestTimeout = 30 * time.Second
	maxReplyBytes  = 1 << 20
	maxQuotedBytes = 300
)

// An Agent takes the steps of the protocol for one install. It is safe for
// concurrent use.
type Agent struct {
	// HTTP makes every request, and so decides which addresses may be called.
	// It must add no credentials of its own.
	HTTP *http.Client
	// RedirectURL is the install's callback route.
	RedirectURL string
	// DocumentURL is where the install serves Document. It is of use only by https.
	DocumentURL string
}

var (
	// ErrLapsed is in the chain of an error that no retry will cure: somebody
	// has to sign in again, or correct the client's secret.
	ErrLapsed = errors.New("the sign-in has lapsed")
	// ErrUnknownClient is in the chain of an error if the server does not accept
	// the client itself. A dynamic registration should then be thrown away.
	ErrUnknownClient = errors.New("the authorization server does not accept the client")
)

// A refusal is an authorization server's answer that is not a success.
type refusal struct {
	action      string // what was refused
	status      int    // 0 in a callback
	code        string
	description string
}

// refusalOf keeps the secrets that the request held out of the server's words.
func refusalOf(action string, status int, code, description string, secrets ...string) *refusal {
	redactor := secret.NewRedactor(secrets...)
	return &refusal{action, status, clip(redactor.Redact(code)), clip(redactor.Redact(description))}
}

func (r *refusal) Error() string {
	if r.status/100 == 3 {
		return fmt.Sprintf("the authorization server answered %s with a redirect, which secrets never follow: give the URL that it leads to", r.action)
	}
	text := fmt.Sprintf("the authorization server refused %s: %s", r.action,
		cmp.Or(r.code, fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))))
	if r.description != "" {
		text += " (" + r.description + ")"
	}
	return text
}

func (r *refusal) Is(target error) bool {
	return target == ErrUnknownClient && r.code == "invalid_client"
}

// isFinal reports whether the same request would always be refused. Some servers
// send their OAuth errors with status 200; a bare 403 or 404 is more often a
// proxy's than the server's.
func (r *refusal) isFinal() bool {
	switch {
	case r.status >= http.StatusInternalServerError, r.status == http.StatusTooManyRequests, r.status == http.StatusRequestTimeout:
		return false
	case r.code == "":
		return r.status == http.StatusBadRequest || r.status == http.StatusUnauthorized
	default:
		return !slices.Contains([]string{"temporarily_unavailable", "server_error", "slow_down"}, r.code)
	}
}

// clip makes a server's text fit for an error.
func clip(text string) string {
	if len(text) > maxQuotedBytes {
		text = text[:maxQuotedBytes] + "…"
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
}

// withoutRedirects returns the client for requests that carry or fetch a secret.
func (a Agent) withoutRedirects() *http.Client {
	client := *a.HTTP
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client
}

// withoutDowngrades returns the client for discovery, whose documents say where
// secrets go.
func (a Agent) withoutDowngrades() *http.Client {
	client := *a.HTTP
	client.CheckRedirect = func(req *http.Request, via []*http.Request) error {
		err := checkURL("a redirect's target", req.URL.String(), via[len(via)-1].URL.Scheme)
		if err == nil && a.HTTP.CheckRedirect != nil {
			return a.HTTP.CheckRedirect(req, via)
		}
		return err
	}
	return &client
}

// fetch makes one bounded request. body is JSON, or nil for a GET.
func fetch(ctx context.Context, client *http.Client, address string, body io.Reader) (status int, reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, body)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	req.Header.Set("Accept", "application/json")
	if body != nil {
		req.Method = http.MethodPost
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	if len(reply) > maxReplyBytes {
		err = fmt.Errorf("the reply is larger than %d bytes", maxReplyBytes)
	}
	return resp.StatusCode, reply, err
}

// withoutURL drops the URL that net/http quotes, whose query may hold a key.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}
