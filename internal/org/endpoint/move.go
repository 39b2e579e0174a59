package endpoint

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A ServerLookup reads an OpenAPI document, given as text or as a URL, and returns the
// server that it names. It must read as the endpoint did before the patch, so that no
// credential goes anywhere new. ok is false if the document cannot be read that way.
type ServerLookup func(spec Spec, specURL string) (server string, ok bool)

// applyAddresses returns old with the document and the URL that the patch gives it. The
// credentials are still those of the old address.
func (p Patch) applyAddresses(old Definition, serverOf ServerLookup) (Definition, error) {
	d, err := p.applyDocument(old)
	if err != nil {
		return d, err
	}
	if p.URL != nil {
		if d.URL, err = withStoredKeys("url", *p.URL, old.URL, old.Marks.Hides); err != nil {
			return d, err
		}
		d.URLFromSpec = false
	}
	clearsURL := d.URL == "" && old.URL != ""
	if clearsURL && d.Kind != HTTP {
		return d, fault.Invalid("url", "is required")
	}
	hasNewDocument := d.Spec != "" || d.SpecURL != old.SpecURL
	followsNewDocument := d.URLFromSpec && hasNewDocument
	if clearsURL || followsNewDocument {
		return d.withServerOfDocument(serverOf)
	}
	return d, nil
}

// applyDocument returns old with the patch's spec or spec_url in place of both.
func (p Patch) applyDocument(old Definition) (d Definition, err error) {
	if p.Spec == nil && p.SpecURL == nil {
		return old, nil
	}
	d = old
	d.Spec = ""
	d.SpecURL = ""
	document.Patch(&d.Spec, p.Spec)
	if p.SpecURL != nil {
		if d.SpecURL, err = withStoredKeys("spec_url", *p.SpecURL, old.SpecURL, old.hidesInSpecURL); err != nil {
			return d, err
		}
	}
	if d.Spec != "" || d.SpecURL != "" || old.Kind != HTTP {
		return d, nil
	}
	clearsPasted := old.SpecURL == "" && p.Spec != nil
	clearsFetched := old.SpecURL != "" && p.SpecURL != nil
	if clearsPasted || clearsFetched {
		return d, fault.Invalid("spec", "cannot be cleared; give either spec or spec_url")
	}
	return old, nil // the patch clears only the field that the endpoint does not use
}

// withStoredKeys returns the URL that a patch gives for a field, with the stored keys in
// place of its placeholders. A stored key never goes to another origin or another place.
func withStoredKeys(field, given, stored string, isKey func(secret.Part) bool) (string, error) {
	given = strings.TrimSpace(given)
	address, ok := secret.RestoreURL(given, stored, isKey)
	movesKey := address != given && originOf(address) != originOf(stored)
	if !ok || movesKey {
		return "", fault.Invalid(field, "give the key again in place of %s, to send it to another origin or in another place", secret.Redacted)
	}
	return address, nil
}

// withServerOfDocument moves d to the origin that its document names, so that Apply can
// see that the endpoint moves. If the document cannot be read, or d is at that origin
// already, d is left to the discovery that follows the patch.
func (d Definition) withServerOfDocument(serverOf ServerLookup) (Definition, error) {
	server, ok := serverOf(d.Spec, d.SpecURL)
	switch {
	case !ok:
	case !isCallable(server) && d.URL == "":
		return d, errNoServer
	case isCallable(server) && originOf(server) != d.Origin():
		d.URL = server
		d.URLFromSpec = true
	}
	return d, nil
}

// hasMovedFrom reports whether the credentials of old would go to an origin that has not had them.
func (d Definition) hasMovedFrom(old Definition) bool {
	if d.URL == "" { // until a document names a server, the document's own origin may get them
		return old.URL != "" || originOf(d.SpecURL) != originOf(old.SpecURL)
	}
	return isCallable(d.URL) && d.Origin() != old.Origin()
}

// changesHost reports whether the patch sets the Host header, which would send the
// credentials to another site at the same address.
func (p Patch) changesHost(old Definition) bool {
	for name, value := range p.Headers {
		if strings.EqualFold(name, "Host") && !isBlank(value) && value != old.Headers[name] {
			return true
		}
	}
	return false
}
