package endpoint

import "github.com/toolroom-dev/toolroom/internal/base/secret"

// A Target is an endpoint as a run found it. Its JSON form is stored with the run, so
// that an edit of the endpoint does not send the run's later calls somewhere else.
type Target struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	URL  string `json:"url,omitzero"` // without its keys, which each call reads from the endpoint
}

// Target returns what a run that starts now stores of the endpoint with that id.
func (d Definition) Target(id string) Target {
	return Target{ID: id, Name: d.Name, Kind: d.Kind, URL: d.shownURL()}
}

// HideKeys takes the keys out of a target that was stored with them, and returns them.
func (t *Target) HideKeys() []string {
	keys := secret.KeysInURL(t.URL)
	t.URL = secret.WithoutKeys(t.URL)
	return keys
}

// HideKey takes one value out of a target that was stored before the value was marked secret.
func (t *Target) HideKey(key string) {
	t.URL = secret.RedactURL(t.URL, func(part secret.Part) bool { return part.Value() == key })
}

// AddressOf returns where a run's calls go. ok is false if the endpoint can no longer be
// called as the run found it. An origin that the endpoint has left can still be called
// only if calls need no credential.
func (d Definition) AddressOf(target Target) (address string, ok bool) {
	address, ok = d.withPresentKeys(target.URL)
	if !ok || d.Kind != target.Kind {
		return "", false
	}
	if d.Origin() == originOf(target.URL) {
		return address, true
	}
	needsNoCredential := d.Command == "" && len(d.Supplied()) == 0
	return address, needsNoCredential && target.URL != ""
}

// withPresentKeys puts the endpoint's present keys into a URL that was stored without
// them. ok is false if the URL has keys and any other part of it has changed since.
func (d Definition) withPresentKeys(stored string) (address string, ok bool) {
	hidden := map[string]bool{}
	for _, part := range secret.URLParts(stored) {
		if part.IsRedacted() {
			hidden[part.Place] = true
		}
	}
	if len(hidden) == 0 {
		return stored, true
	}
	isHidden := func(part secret.Part) bool { return hidden[part.Place] }
	return d.URL, secret.RedactURL(d.URL, isHidden) == secret.RedactURL(stored, isHidden)
}
