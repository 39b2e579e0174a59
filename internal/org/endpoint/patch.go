package endpoint

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Patch is an edit of an endpoint. A field that it lacks stays as it is.
type Patch struct {
	Active  *bool             `json:"active,omitzero"`
	Name    *string           `json:"name,omitzero"     doc:"Prompts that bind the old name are refused from then on, and toolsets that do so lose its tools."`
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

// An AuthPatch is an edit of a credential. If it changes the type, the scheme starts
// blank, but for per_person.
type AuthPatch struct {
	Type             AuthType `json:"type,omitzero"   enum:"none,api_key,bearer,basic,oauth"`
	Secret           string   `json:"secret,omitzero" doc:"Blank keeps the stored secret."`
	RemoveSecret     bool     `json:"remove_secret,omitzero" doc:"For oauth: forget the client's secret, as for a public client."`
	PerPerson        *bool    `json:"per_person,omitzero" doc:"A change ends every login, and forgets a key that all have shared."`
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

// OnlySwitches reports whether the patch does no more than switch an endpoint on or off.
func (p Patch) OnlySwitches() bool {
	p.Active = nil
	return reflect.ValueOf(p).IsZero()
}

// PastesDocument reports whether the patch gives the text of an OpenAPI document.
func (p Patch) PastesDocument() bool { return p.Spec != nil && *p.Spec != "" }

// Apply returns what the patch makes of a stored Definition. The result is not normalized yet.
//
// Apply refuses to send a stored secret to another origin, or to reveal one by a mark, unless
// the patch gives the secret again. Otherwise anyone who may edit an endpoint could learn its
// secrets. serverOf is called only if the endpoint's URL has to be read from a document.
func (p Patch) Apply(old Definition, serverOf ServerLookup) (Definition, error) {
	d, err := p.applyAddresses(old, serverOf)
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

	moved := d.hasMovedFrom(old) || p.changesHost(old)
	movesSecret := moved && !carriesKey(d.URL, old.Auth)
	if d.Auth, err = cmp.Or(p.Auth, &AuthPatch{}).apply(old.Auth, movesSecret); err != nil {
		return d, err
	}
	if d.Headers, err = p.applyHeaders(old.Headers, moved); err != nil {
		return d, err
	}
	d.Marks = p.applyMarks(old, d)
	return d, p.validateNothingIsRevealed(old, d)
}

// applyMarks returns the marks of d, the patched Definition. Unless the patch gives them, a
// place stays secret for as long as it exists, and plain for as long as it keeps its value.
func (p Patch) applyMarks(old, d Definition) secret.Marks {
	marks := p.Marks
	if marks == nil {
		marks = secret.Marks{}
		had := setOf(old.parts())
		for _, part := range d.parts() {
			mark := old.Marks[part.Place]
			staysPlain := mark == secret.Plain && had[part]
			if mark == secret.Secret || staysPlain {
				marks[part.Place] = mark
			}
		}
	}
	if len(marks) == 0 {
		return nil
	}
	return marks
}

// validateNothingIsRevealed refuses marks that could show a stored secret, unless the
// patch gives the value itself.
func (p Patch) validateNothingIsRevealed(old, d Definition) error {
	given := Params{Headers: p.Headers}
	document.Patch(&given.URL, p.URL)
	document.Patch(&given.SpecURL, p.SpecURL)
	typed := setOf(given.parts())
	kept := setOf(d.parts())
	for _, part := range old.parts() {
		isStoredValue := kept[part] && !typed[part]
		losesProtection := old.isCertainSecret(part) && !d.isCertainSecret(part)
		if isStoredValue && losesProtection {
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
func carriesKey(address string, a Auth) bool {
	name, _ := credentialIn(address)
	return name != "" && name == a.Query
}

// apply returns the patched credential. moved says that it would go to another origin.
func (p *AuthPatch) apply(old Auth, moved bool) (Auth, error) {
	a := old
	if p.Type != "" && p.Type != old.Type {
		a.Scheme = Scheme{Type: p.Type, PerPerson: old.PerPerson && p.Type != NoAuth}
	}
	document.Patch(&a.PerPerson, p.PerPerson)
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

	isForAnotherClient := a.ClientID != old.ClientID || (a.Type == OAuth) != (old.Type == OAuth)
	eachGivesOwn := a.PerPerson && a.Type != OAuth
	goesElsewhere := moved || originOf(a.TokenURL) != originOf(old.TokenURL)
	switch {
	case p.RemoveSecret && !isBlank(p.Secret):
		return a, fault.Invalid("auth.remove_secret", "cannot be given with a secret")
	case p.RemoveSecret:
		a.Secret = ""
	case !isBlank(p.Secret):
		a.Secret = p.Secret
	case a.Type == NoAuth || isForAnotherClient || eachGivesOwn:
		a.Secret = ""
	case a.Secret != "" && goesElsewhere:
		return a, fault.Invalid("auth.secret", "give the secret again to send it to another origin")
	}
	return a, nil
}

// applyHeaders returns the patched headers, in which a blank value stands for the stored one.
// moved says that they would go to another origin.
func (p Patch) applyHeaders(old map[string]string, moved bool) (map[string]string, error) {
	headers := maps.Clone(p.Headers)
	if p.Headers == nil {
		headers = map[string]string{}
		for name := range old {
			headers[name] = ""
		}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		stored, ok := old[name]
		switch {
		case !isBlank(headers[name]):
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

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
