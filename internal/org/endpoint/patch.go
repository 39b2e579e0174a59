package endpoint

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Patch changes the fields of an endpoint that it has.
type Patch struct {
	Active  *bool             `json:"active,omitzero"`
	Name    *string           `json:"name,omitzero"     doc:"Prompts that bind the old name are refused from then on."`
	URL     *string           `json:"url,omitzero"      doc:"Another origin takes the secrets again. For http, empty is the document's server. [redacted] keeps a stored key."`
	Spec    *Spec             `json:"spec,omitzero"`
	SpecURL *string           `json:"spec_url,omitzero"`
	Auth    *AuthPatch        `json:"auth,omitzero"`
	Headers map[string]string `json:"headers,omitzero"  doc:"Replaces all the headers. A blank value keeps the stored one."`
	Marks   secret.Marks      `json:"marks,omitzero"    doc:"Replaces all the marks."`

	Projects          []string        `json:"projects,omitzero" doc:"An empty list is all projects."`
	Approval          *Approval       `json:"approval,omitzero" enum:"none,writes,all"`
	HoldChanges       *bool           `json:"hold_changes,omitzero"`
	ReadOnly          map[string]bool `json:"read_only,omitzero" doc:"Replaces all the overrides."`
	TimeoutMS         *int            `json:"timeout_ms,omitzero"`
	MaxConcurrency    *int            `json:"max_concurrency,omitzero"`
	RequestsPerMinute *int            `json:"requests_per_minute,omitzero"`
}

// An AuthPatch changes a credential. Another type starts from blank fields.
type AuthPatch struct {
	Type             AuthType `json:"type,omitzero"   enum:"none,api_key,bearer,basic,oauth"`
	Secret           string   `json:"secret,omitzero" doc:"Blank keeps the stored secret."`
	RemoveSecret     bool     `json:"remove_secret,omitzero" doc:"For oauth: forget the client's secret, as for a public client."`
	Header           *string  `json:"header,omitzero"`
	Prefix           *string  `json:"prefix,omitzero"`
	Query            *string  `json:"query,omitzero"`
	Username         *string  `json:"username,omitzero"`
	Grant            *string  `json:"grant,omitzero"`
	ClientID         *string  `json:"client_id,omitzero"`
	Scope            *string  `json:"scope,omitzero"`
	Resource         *string  `json:"resource,omitzero"`
	AuthorizationURL *string  `json:"authorization_url,omitzero"`
	TokenURL         *string  `json:"token_url,omitzero"`
}

// patched returns what a record's definition becomes, before it is checked.
func (s *Service) patched(ctx context.Context, r record, p Patch) (definition, error) {
	old := r.definition
	d, err := s.relocated(ctx, r, p)
	if err != nil {
		return d, err
	}
	document.Patch(&d.Name, p.Name)
	document.Patch(&d.Approval, p.Approval)
	document.Patch(&d.HoldChanges, p.HoldChanges)
	document.Patch(&d.TimeoutMS, p.TimeoutMS)
	document.Patch(&d.MaxConcurrency, p.MaxConcurrency)
	document.Patch(&d.RequestsPerMinute, p.RequestsPerMinute)
	d.Projects = old.ProjectIDs // their names may have changed
	if p.Projects != nil {
		d.Projects = p.Projects
	}
	if p.ReadOnly != nil {
		d.ReadOnly = p.ReadOnly
	}

	// Otherwise anyone who may edit an endpoint could have its secrets sent to themselves.
	moved := d.hasMovedFrom(old) || p.changesHost(old)
	var authErr, headersErr error
	d.Auth, authErr = cmp.Or(p.Auth, &AuthPatch{}).applyTo(old.Auth, moved && !carriesKey(d.URL, old.Auth))
	d.Headers, headersErr = patchedHeaders(old.Headers, p.Headers, moved)
	d.Marks = p.marksOf(old, d)
	return d, cmp.Or(authErr, headersErr, p.checkDisclosures(old, d))
}

func (p Patch) pastesDocument() bool { return p.Spec != nil && *p.Spec != "" }

// marksOf returns the marks of a patched definition. Unless the patch gives them,
// a place stays secret for as long as it exists, and plain for as long as it has its value.
func (p Patch) marksOf(old, d definition) secret.Marks {
	marks := p.Marks
	if marks == nil {
		marks = secret.Marks{}
		had := setOf(old.parts())
		for _, part := range d.parts() {
			if mark := old.Marks[part.Place]; mark == secret.Secret || mark == secret.Plain && had[part] {
				marks[part.Place] = mark
			}
		}
	}
	if len(marks) == 0 {
		return nil
	}
	return marks
}

// checkDisclosures refuses marks that could show a stored secret, unless the
// patch gives the value itself.
func (p Patch) checkDisclosures(old, d definition) error {
	given := Draft{Headers: p.Headers}
	document.Patch(&given.URL, p.URL)
	document.Patch(&given.SpecURL, p.SpecURL)
	typed, kept := setOf(given.parts()), setOf(d.parts())
	for _, part := range old.parts() {
		if kept[part] && !typed[part] && old.mayNeverShow(part) && !d.mayNeverShow(part) {
			return fault.Invalid("marks."+part.Place, "a stored secret is never shown; give the value again to change its mark")
		}
	}
	return nil
}

func setOf(parts []secret.Part) map[secret.Part]bool {
	set := make(map[secret.Part]bool, len(parts))
	for _, part := range parts {
		set[part] = true
	}
	return set
}

// carriesKey reports whether an address brings a new value for the credential.
func carriesKey(address string, auth Auth) bool {
	name, _ := credentialIn(address)
	return name != "" && name == auth.Query
}

func (p *AuthPatch) applyTo(old Auth, moved bool) (Auth, error) {
	a := old
	if p.Type != "" && p.Type != old.Type {
		a.Scheme = Scheme{Type: p.Type}
	}
	document.Patch(&a.Header, p.Header)
	document.Patch(&a.Prefix, p.Prefix)
	document.Patch(&a.Query, p.Query)
	document.Patch(&a.Username, p.Username)
	document.Patch(&a.Grant, p.Grant)
	document.Patch(&a.ClientID, p.ClientID)
	document.Patch(&a.Scope, p.Scope)
	document.Patch(&a.Resource, p.Resource)
	document.Patch(&a.AuthorizationURL, p.AuthorizationURL)
	document.Patch(&a.TokenURL, p.TokenURL)

	switch {
	case p.RemoveSecret && strings.TrimSpace(p.Secret) != "":
		return a, fault.Invalid("auth.remove_secret", "cannot be given with a secret")
	case p.RemoveSecret:
		a.Secret = ""
	case strings.TrimSpace(p.Secret) != "":
		a.Secret = p.Secret
	case a.Type == NoAuth || a.ClientID != old.ClientID || (a.Type == OAuth) != (old.Type == OAuth):
		a.Secret = "" // it was another client's, or for another recipient
	case a.Secret != "" && (moved || originOf(a.TokenURL) != originOf(old.TokenURL)):
		return a, fault.Invalid("auth.secret", "give the secret again to send it to another origin")
	}
	return a, nil
}

func patchedHeaders(old, given map[string]string, moved bool) (map[string]string, error) {
	headers := maps.Clone(given)
	if given == nil {
		headers = map[string]string{}
		for name := range old {
			headers[name] = ""
		}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		stored, ok := old[name]
		switch {
		case strings.TrimSpace(headers[name]) != "":
		case !ok:
			return nil, fault.Invalid("headers."+name, "is blank, and has no stored value to keep")
		case moved:
			return nil, fault.Invalid("headers."+name, "give the value again to send it to another origin")
		default:
			headers[name] = stored
		}
	}
	return headers, nil
}
