package oauth

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

var (
	// ErrGrantEnded is in the chain of an error that no retry will cure: somebody
	// has to sign in again, or correct the client's secret.
	ErrGrantEnded = errors.New("the sign-in has lapsed")
	// ErrUnknownClient is in the chain of an error if the server does not accept
	// the client itself. A dynamic registration should then be thrown away.
	ErrUnknownClient = errors.New("the authorization server does not accept the client")
)

// A refusal is an authorization server's answer that is not a success. Its text holds no
// secret.
type refusal struct {
	action      string // what was refused
	status      int    // 0 in a callback
	code        string
	description string
}

// newRefusal redacts the secrets that the request held from what the server said.
func newRefusal(action string, status int, code, description string, secrets ...string) *refusal {
	redactor := secret.NewRedactor(secrets...)
	return &refusal{
		action:      action,
		status:      status,
		code:        quotable(redactor.Redact(code)),
		description: quotable(redactor.Redact(description)),
	}
}

func (r *refusal) Error() string {
	if r.status/100 == 3 {
		return fmt.Sprintf("the authorization server answered %s with a redirect, which secrets never follow: give the URL that it leads to", r.action)
	}
	text := fmt.Sprintf("the authorization server refused %s: %s", r.action, cmp.Or(r.code, egress.StatusLine(r.status)))
	if r.description != "" {
		text += " (" + r.description + ")"
	}
	return text
}

// Is lets errors.Is find ErrUnknownClient.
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

// quotable returns a server's text as one short line of valid UTF-8, for use in an error.
func quotable(text string) string {
	if len(text) > maxQuotedBytes {
		text = text[:maxQuotedBytes] + "…"
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
}
