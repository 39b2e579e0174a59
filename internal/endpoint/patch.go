package endpoint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// A Patch changes the fields of an endpoint that it has.
type Patch struct {
	Active  *bool             `json:"active,omitzero"`
	Name    *string           `json:"name,omitzero"     doc:"Prompts that bind the old name are refused from then on."`
	URL     string            `json:"url,omitzero"      doc:"Another origin takes the secrets again."`
	Spec    Spec              `json:"spec,omitzero"`
	SpecURL string            `json:"spec_url,omitzero"`
	Auth    *AuthPatch        `json:"auth,omitzero"`
	Headers map[string]string `json:"headers,omitzero"  doc:"Replaces all the headers. A blank value keeps the stored one."`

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

// applyTo returns what a definition becomes, before it is checked.
func (p Patch) applyTo(old definition) (definition, error) {
	d := old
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
	if p.Spec != "" || p.SpecURL != "" {
		d.Spec, d.SpecURL = p.Spec, p.SpecURL
	}
	if address := strings.TrimSpace(p.URL); address != "" && address != old.URL {
		d.URL, d.URLFromSpec = address, false
	}

	// Otherwise anyone who may edit an endpoint could have its secrets sent to themselves.
	moved := originOf(d.URL) != originOf(old.URL) && originOf(d.URL) != ""
	var authErr, headersErr error
	d.Auth, authErr = cmp.Or(p.Auth, &AuthPatch{}).applyTo(old.Auth, moved && !carriesKey(d.URL, old.Auth))
	d.Headers, headersErr = patchedHeaders(old.Headers, p.Headers, moved)
	return d, cmp.Or(authErr, headersErr)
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
