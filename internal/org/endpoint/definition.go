package endpoint

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Definition is normalized Params, with what Toolroom has worked out from them. Its
// JSON form is stored, sealed, without the Spec.
type Definition struct {
	Params
	URLFromSpec bool     `json:"url_from_spec,omitzero"` // the URL is the document's server, and not an admin's
	ProjectIDs  []string `json:"project_ids,omitzero"`   // the ids of Projects, which holds their names
}

// View returns an Endpoint with the fields that come from the definition, and with
// every secret hidden or cut down to a preview.
func (d Definition) View() Endpoint {
	e := Endpoint{
		Name:        d.Name,
		Kind:        d.Kind,
		URL:         d.shownURL(),
		URLFromSpec: d.URLFromSpec,
		SpecURL:     secret.RedactURL(d.SpecURL, d.hidesInSpecURL),
		Command:     d.Command,
		Auth:        AuthView{Scheme: d.Auth.Scheme, SecretPreview: secret.Preview(d.Auth.Secret)},
		Headers:     map[string]string{},
		Marks:       d.Marks,
		Rules:       d.Rules,
		ProjectIDs:  d.ProjectIDs,
	}
	for name, value := range d.Headers {
		if !d.shows(secret.Header(name, value)) {
			value = secret.Preview(value)
		}
		e.Headers[name] = value
	}
	for _, key := range d.URLKeys() {
		e.Redacted = append(e.Redacted, key.Place)
	}
	return e
}

// Allows reports whether a project may bind the endpoint and call its tools.
func (d Definition) Allows(projectID string) bool {
	return len(d.ProjectIDs) == 0 || slices.Contains(d.ProjectIDs, projectID)
}

// Origin returns the only origin that gets the endpoint's credentials. It is empty for a
// command, and for an http endpoint whose document has not named a server yet.
func (d Definition) Origin() string { return originOf(d.URL) }

// Host returns the Host header that the endpoint sets, if it sets one. Behind one origin, it
// can choose another server.
func (d Definition) Host() string {
	for name, value := range d.Headers {
		if strings.EqualFold(name, "Host") {
			return value
		}
	}
	return ""
}

// originOf returns the origin of an address, or "" if no request could be sent there.
func originOf(address string) string {
	if u, err := egress.ParseURL(address); err == nil {
		return egress.Origin(u)
	}
	return ""
}

func isCallable(address string) bool { return originOf(address) != "" }

// Supplied names the headers and query parameters that the endpoint fills in itself.
// The model is not asked for those.
func (d Definition) Supplied() []string {
	names := slices.Sorted(maps.Keys(d.Headers))
	if d.Auth.Type != NoAuth {
		names = append(names, d.Auth.fieldName())
	}
	return names
}

// ConnectsLike reports whether two definitions have the same address and credentials.
func (d Definition) ConnectsLike(other Definition) bool {
	return d.URL == other.URL && d.Auth == other.Auth && maps.Equal(d.Headers, other.Headers)
}

// NeedsDiscoveryAfter reports whether a change from old may have changed the endpoint's
// tools or the server that its document names.
func (d Definition) NeedsDiscoveryAfter(old Definition) bool {
	switch d.Kind {
	case HTTP:
		hadThisServer := d.URL == old.URL && old.followsDocument()
		hasOtherServer := d.followsDocument() && !hadThisServer
		return hasOtherServer || d.SpecURL != old.SpecURL || !slices.Equal(d.Supplied(), old.Supplied())
	case Platform:
		return d.Auth != old.Auth
	default:
		return d.URL != old.URL
	}
}
