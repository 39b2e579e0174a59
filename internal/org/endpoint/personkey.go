package endpoint

import (
	"cmp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Key is one person's own credential, for an endpoint with per_person whose type is
// api_key, bearer or basic. It is stored only sealed, and never shown.
type Key struct {
	Secret   string `json:"secret,omitzero"   doc:"The key, token or password."`
	Username string `json:"username,omitzero" doc:"For basic, unless the endpoint has a username of its own."`
}

const maxKeyBytes = 8 << 10

// TakesUsername reports whether each person gives a name along with their secret.
func (s Scheme) TakesUsername() bool { return s.Type == Basic && s.Username == "" }

// NormalizeKey returns a person's key in the form that is stored, and its first fault if it has one.
func (s Scheme) NormalizeKey(k Key) (Key, error) {
	k = Key{Secret: strings.TrimSpace(k.Secret), Username: strings.TrimSpace(k.Username)}
	switch {
	case s.Type == OAuth:
		return k, fault.Invalid("secret", "cannot be given, as the endpoint takes an OAuth sign-in")
	case k.Secret == "":
		return k, fault.Invalid("secret", "is required")
	case len(k.Secret)+len(k.Username) > maxKeyBytes:
		return k, fault.Invalid("secret", "must be at most %d bytes long, with the username", maxKeyBytes)
	case k.Username != "" && !s.TakesUsername():
		return k, fault.Invalid("username", "is not taken by this endpoint")
	case strings.Contains(k.Username, ":"):
		return k, fault.Invalid("username", "must not contain a colon")
	default:
		return k, cmp.Or(secret.ValidateValue("secret", k.Secret), secret.ValidateValue("username", k.Username))
	}
}

// WithKey returns the definition with a person's key as its credential, for one request.
func (d Definition) WithKey(k Key) Definition {
	d.Auth.Secret = k.Secret
	d.Auth.Username = cmp.Or(d.Auth.Username, k.Username)
	return d
}
