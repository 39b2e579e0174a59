package endpoint

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// relocated returns a record's definition with the document and the URL that a
// patch gives it. Its credentials are still those of its old address.
func (s *Service) relocated(ctx context.Context, old record, p Patch) (d definition, err error) {
	if d, err = p.withDocument(old.definition); err != nil {
		return d, err
	}
	if p.URL != nil {
		if d.URL, err = old.patchedAddress("url", *p.URL); err != nil {
			return d, err
		}
		d.URLFromSpec = false
	}
	cleared := d.URL == "" && old.URL != ""
	otherDocument := d.Spec != "" || d.SpecURL != old.SpecURL
	switch {
	case cleared && d.Kind != HTTP:
		return d, fault.Invalid("url", "is required")
	case cleared || d.URLFromSpec && otherDocument:
		return s.withDocumentsServer(ctx, old, d)
	default:
		return d, nil
	}
}

func (p Patch) withDocument(old definition) (d definition, err error) {
	if d = old; p.Spec == nil && p.SpecURL == nil {
		return d, nil
	}
	d.Spec, d.SpecURL = "", ""
	document.Patch(&d.Spec, p.Spec)
	if p.SpecURL != nil {
		if d.SpecURL, err = old.patchedAddress("spec_url", *p.SpecURL); err != nil {
			return d, err
		}
	}
	if d.Spec != "" || d.SpecURL != "" || old.Kind != HTTP {
		return d, nil
	}
	if old.SpecURL == "" && p.Spec != nil || old.SpecURL != "" && p.SpecURL != nil {
		return d, fault.Invalid("spec", "cannot be cleared; give either spec or spec_url")
	}
	return old, nil // it clears the one that the endpoint does not use
}

// patchedAddress returns what is given for the field url or spec_url, with the keys that it keeps.
func (d definition) patchedAddress(field, given string) (string, error) {
	stored, isKey := d.URL, d.Marks.Hides
	if field == "spec_url" {
		stored, isKey = d.SpecURL, d.hidesInSpecURL
	}
	given = strings.TrimSpace(given)
	address, ok := secret.RestoreURL(given, stored, isKey)
	if !ok || address != given && originOf(address) != originOf(stored) {
		return "", fault.Invalid(field, "give the key again in place of %s, to send it to another origin or in another place", secret.Redacted)
	}
	return address, nil
}

// withDocumentsServer moves d to the origin that its document names. The document
// is read as the old record would, so no credential goes anywhere new. If it cannot
// be read so, or d is at that origin, d is left to the discovery that follows the patch.
func (s *Service) withDocumentsServer(ctx context.Context, old record, d definition) (definition, error) {
	reader := old
	reader.Spec, reader.SpecURL = d.Spec, d.SpecURL
	found, err := s.try(ctx, reader, storedLogin{s, old})
	if err != nil {
		return d, nil //nolint:nilerr // the discovery that follows reports it
	}
	switch {
	case !isCallable(found.BaseURL) && d.URL == "":
		return d, errNoServer
	case isCallable(found.BaseURL) && originOf(found.BaseURL) != originOf(d.URL):
		d.URL, d.URLFromSpec = found.BaseURL, true
	}
	return d, nil
}

// followsDocument reports whether an http endpoint's server is the one that its document names.
func (d definition) followsDocument() bool { return d.URL == "" || d.URLFromSpec }

// hasMovedFrom reports whether the credentials of old would go to an origin that has not had them.
func (d definition) hasMovedFrom(old definition) bool {
	if d.URL == "" { // until a document names a server, its own address may get them
		return old.URL != "" || originOf(d.SpecURL) != originOf(old.SpecURL)
	}
	return isCallable(d.URL) && originOf(d.URL) != originOf(old.URL)
}

// connectsLike reports whether two definitions have the same address and credentials.
func (d definition) connectsLike(other definition) bool {
	return d.URL == other.URL && d.Auth == other.Auth && maps.Equal(d.Headers, other.Headers)
}

// changesHost reports whether a patch has the credentials go to another site at the same address.
func (p Patch) changesHost(old definition) bool {
	for name, value := range p.Headers {
		if strings.EqualFold(name, "Host") && strings.TrimSpace(value) != "" && value != old.Headers[name] {
			return true
		}
	}
	return false
}

const otherServerWarning = "the document now names "

// forgetOutdated takes out of an endpoint's report what was said of an address or
// of credentials that it no longer has.
func forgetOutdated(tx *db.Tx, old, r record) error {
	if r.URL != old.URL {
		isOutdated := func(w tool.Warning) bool { return strings.HasPrefix(w.Message, otherServerWarning) }
		if err := amendReport(tx, r.id, func(report *Report) { report.Warnings = slices.DeleteFunc(report.Warnings, isOutdated) }); err != nil {
			return err
		}
	}
	if r.connectsLike(old.definition) || !r.discovered {
		return nil
	}
	if failing, err := serverFailing(tx.Reader, r.id); err != nil || !failing {
		return err
	}
	return clearFailure(tx, r.id)
}
