package endpoint

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A key in an endpoint's URL stays in its sealed definition. Whatever shows or
// stores the URL elsewhere has secret.Redacted in the key's place.

// The places of spec_url start with this, to tell them from those of url.
const inSpecURL = "spec_url."

// parts returns the values of the draft that can be marked.
func (d Draft) parts() []secret.Part {
	parts := d.addressParts()
	for _, name := range slices.Sorted(maps.Keys(d.Headers)) {
		parts = append(parts, secret.Header(name, d.Headers[name]))
	}
	return parts
}

func (d Draft) addressParts() []secret.Part {
	parts := secret.URLParts(d.URL)
	for _, part := range secret.URLParts(d.SpecURL) {
		part.Place = inSpecURL + part.Place
		parts = append(parts, part)
	}
	return parts
}

// addressKeys returns the parts of url and spec_url that are secrets.
func (d Draft) addressKeys() []secret.Part {
	return slices.DeleteFunc(d.addressParts(), func(part secret.Part) bool { return !d.Marks.Hides(part) })
}

func (d Draft) shownURL() string { return secret.RedactURL(d.URL, d.Marks.Hides) }

func (d Draft) shownSpecURL() string { return secret.RedactURL(d.SpecURL, d.hidesInSpecURL) }

func (d Draft) hidesInSpecURL(part secret.Part) bool {
	part.Place = inSpecURL + part.Place
	return d.Marks.Hides(part)
}

// HideKeys takes the keys out of a target that was stored with them, and returns them.
func (t *Target) HideKeys() []string {
	keys := secret.KeysInURL(t.URL)
	t.URL = secret.WithoutKeys(t.URL)
	return keys
}

// HideKey takes one value out of a target that was stored before that was marked secret.
func (t *Target) HideKey(key string) {
	t.URL = secret.RedactURL(t.URL, func(part secret.Part) bool { return part.Value() == key })
}

// A History has the targets that runs have stored, and what endpoints have said.
type History interface {
	// HideEndpointKey calls Target.HideKey on each of the endpoint's, and replaces the key's echoes.
	HideEndpointKey(ctx context.Context, orgID, endpointID, key string) error
}

// hideEarlierCopies takes the values that are marked secret out of all that was stored
// while they were not. Its cost grows with the org's runs.
func (s *Service) hideEarlierCopies(ctx context.Context, r record) error {
	for _, part := range r.parts() {
		if r.Marks[part.Place] != secret.Secret || !r.Marks.Hides(part) {
			continue
		}
		// The mark is stored by now, so a client that hangs up must not leave this undone.
		if err := s.History.HideEndpointKey(context.WithoutCancel(ctx), r.orgID, r.id, part.Value()); err != nil {
			return err
		}
	}
	return nil
}

// KeysInURLs returns the keys in the URLs of all endpoints, by the id of their org.
func (s *Service) KeysInURLs(reader db.Reader) (map[string][]string, error) {
	records, err := db.All(reader, s.scan, selectRecords)
	keys := map[string][]string{}
	for _, r := range records {
		for _, key := range r.addressKeys() {
			keys[r.orgID] = append(keys[r.orgID], key.Value())
		}
	}
	return keys, err
}

// addressOf returns where a run's calls go. If the run found keys in the URL, they
// are the endpoint's present ones, and the rest of its URL must not have changed.
func (d Draft) addressOf(target Target) (address string, ok bool) {
	gaps := map[string]bool{}
	for _, part := range secret.URLParts(target.URL) {
		if part.IsRedacted() {
			gaps[part.Place] = true
		}
	}
	if len(gaps) == 0 {
		return target.URL, true
	}
	isGap := func(part secret.Part) bool { return gaps[part.Place] }
	return d.URL, secret.RedactURL(d.URL, isGap) == secret.RedactURL(target.URL, isGap)
}

// checkParts refuses what stands for a secret, as it would be sent as it is written.
func (d Draft) checkParts() error {
	for _, part := range d.parts() {
		switch {
		case part.IsRedacted():
			return fault.Invalid(fieldOf(part), "holds %s; write the key in its place", secret.Redacted)
		case secret.Names(part.Written) != nil:
			return errProjectSecret(fieldOf(part))
		}
	}
	if secret.Names(d.Auth.Secret) != nil {
		return errProjectSecret("auth.secret")
	}
	return d.Marks.Check(d.parts())
}

func errProjectSecret(field string) error {
	return fault.Invalid(field, "cannot refer to a project's secret, as an endpoint is the org's; write the key itself, and it is kept secret")
}

func isHeader(part secret.Part) bool { return strings.HasPrefix(part.Place, "headers.") }

// fieldOf returns the field of a draft that holds a part.
func fieldOf(part secret.Part) string {
	switch {
	case isHeader(part):
		return part.Place
	case strings.HasPrefix(part.Place, inSpecURL):
		return "spec_url"
	default:
		return "url"
	}
}

// shows reports whether admins are shown a part's value.
func (d Draft) shows(part secret.Part) bool {
	if isHeader(part) {
		return d.Marks[part.Place] == secret.Plain
	}
	return !d.Marks.Hides(part)
}

// mayNeverShow reports whether a part is a secret for another reason than its look.
func (d Draft) mayNeverShow(part secret.Part) bool {
	return !d.shows(part) && (isHeader(part) || part.IsCredential() || d.Marks[part.Place] == secret.Secret)
}

// The values of these headers are ordinary words of a reply, which redaction would garble.
var plainHeader = regexp.MustCompile(`(?i)^(accept.*|content-type|user-agent|.*version)$`)

const minHeaderSecret = 8

// redacts reports whether a part's value is taken out of what the endpoint says.
func (d Draft) redacts(part secret.Part) bool {
	if d.Marks.Hides(part) {
		return true
	}
	return !d.shows(part) && len(part.Written) >= minHeaderSecret && !plainHeader.MatchString(part.Name)
}
