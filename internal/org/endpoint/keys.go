package endpoint

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A part is a value of an endpoint that may be a key: a segment of a URL's path, a
// parameter of its query, or a header. Whether it is secret follows from its look and
// from the admin's marks. A key stays in the sealed definition, and whatever shows or
// stores a URL elsewhere has secret.Redacted in its place.

// specURLPrefix begins the place of each part of spec_url, to tell it from those of url.
const specURLPrefix = "spec_url."

// parts returns all the values that can be marked.
func (p Params) parts() []secret.Part {
	parts := p.urlParts()
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		parts = append(parts, secret.Header(name, p.Headers[name]))
	}
	return parts
}

func (p Params) urlParts() []secret.Part {
	parts := secret.URLParts(p.URL)
	for _, part := range secret.URLParts(p.SpecURL) {
		part.Place = specURLPrefix + part.Place
		parts = append(parts, part)
	}
	return parts
}

func isHeader(part secret.Part) bool { return strings.HasPrefix(part.Place, "headers.") }

// fieldOf returns the field of Params that holds a part, for a fault to name.
func fieldOf(part secret.Part) string {
	switch {
	case isHeader(part):
		return part.Place
	case strings.HasPrefix(part.Place, specURLPrefix):
		return "spec_url"
	default:
		return "url"
	}
}

// URLKeys returns the parts of url and spec_url that are secret.
func (p Params) URLKeys() []secret.Part {
	return slices.DeleteFunc(p.urlParts(), func(part secret.Part) bool { return !p.Marks.Hides(part) })
}

// MarkedSecrets returns the values that are secret because an admin has marked them so.
func (p Params) MarkedSecrets() (values []string) {
	for _, part := range p.parts() {
		if p.Marks[part.Place] == secret.Secret && p.Marks.Hides(part) {
			values = append(values, part.Value())
		}
	}
	return values
}

func (p Params) shownURL() string { return secret.RedactURL(p.URL, p.Marks.Hides) }

func (p Params) hidesInSpecURL(part secret.Part) bool {
	part.Place = specURLPrefix + part.Place
	return p.Marks.Hides(part)
}

// shows reports whether admins are shown a part's value. A header is shown only if it
// is marked plain.
func (p Params) shows(part secret.Part) bool {
	if isHeader(part) {
		return p.Marks[part.Place] == secret.Plain
	}
	return !p.Marks.Hides(part)
}

// isCertainSecret reports whether a part is hidden for a better reason than its look.
// A later mark cannot reveal such a part, whereas it can correct a guess.
func (p Params) isCertainSecret(part secret.Part) bool {
	if p.shows(part) {
		return false
	}
	return isHeader(part) || part.IsCredential() || p.Marks[part.Place] == secret.Secret
}

// validateParts refuses a placeholder for a secret, which would be sent as it is
// written, and a mark that fits no part.
func (p Params) validateParts() error {
	for _, part := range p.parts() {
		switch {
		case part.IsRedacted():
			return fault.Invalid(fieldOf(part), "holds %s; write the key in its place", secret.Redacted)
		case secret.Names(part.Written) != nil:
			return errProjectSecret(fieldOf(part))
		}
	}
	if secret.Names(p.Auth.Secret) != nil {
		return errProjectSecret("auth.secret")
	}
	return p.Marks.Validate(p.parts())
}

func errProjectSecret(field string) error {
	return fault.Invalid(field, "cannot refer to a project's secret, as an endpoint is the org's; write the key itself, and it is kept secret")
}
