package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// Params describe a secret as a user gives it, in a request or in the config file.
type Params struct {
	Name    string   `json:"name"    doc:"Tools refer to it as {{secrets.NAME}}."`
	Value   string   `json:"value"`
	Origins []string `json:"origins" doc:"The only places that it is sent to, such as https://api.example.com."`
}

// A Patch is an edit of a secret. A field that it lacks stays as it is.
type Patch struct {
	Value   string   `json:"value,omitzero"   doc:"Blank keeps the stored value."`
	Origins []string `json:"origins,omitzero" doc:"Adding an origin takes the value again."`
}

// Validate reports the first fault of the params.
func (p Params) Validate() error {
	_, err := p.normalize()
	return err
}

// normalize validates the params, and returns them with their origins in canonical form,
// sorted and without repeats.
func (p Params) normalize() (Params, error) {
	switch {
	case !secret.ValidName(p.Name):
		return p, fault.Invalid("name", "must be 1 to 128 letters, digits, _ or -")
	case strings.TrimSpace(p.Value) == "":
		return p, fault.Invalid("value", "is required")
	case len(p.Origins) == 0:
		return p, fault.Invalid("origins", "must name where the secret may be sent, such as https://api.example.com")
	}
	origins := make([]string, len(p.Origins))
	for i, text := range p.Origins {
		origin, err := parseOrigin(text)
		if err != nil {
			return p, fault.At("origins", i, err)
		}
		origins[i] = origin
	}
	slices.Sort(origins)
	p.Origins = slices.Compact(origins)
	return p, cmp.Or(document.ValidateName("name", p.Name), secret.ValidateValue("value", p.Value))
}

func parseOrigin(text string) (string, error) {
	u, err := egress.ParseURL(text)
	if err != nil {
		return "", fault.Invalid("", "%v", err)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || strings.Contains(u.Host, "*") {
		return "", fault.Invalid("", "must be only a scheme, a host and a port, with no path or wildcard")
	}
	return egress.Origin(u), nil
}

// patched returns what a patch makes of the secret, once that is valid. A new origin takes
// the value again, or anyone who may edit a secret could have it sent to themselves.
func (s Secret) patched(patch Patch) (Params, error) {
	params := Params{Name: s.Name, Value: patch.Value, Origins: patch.Origins}
	keepsValue := strings.TrimSpace(patch.Value) == ""
	if keepsValue {
		params.Value = s.value
	}
	if patch.Origins == nil {
		params.Origins = s.Origins
	}
	params, err := params.normalize()
	if err != nil {
		return params, err
	}
	isNew := func(origin string) bool { return !slices.Contains(s.Origins, origin) }
	if keepsValue && slices.ContainsFunc(params.Origins, isNew) {
		return params, fault.Invalid("value", "give the value again to add an origin")
	}
	return params, nil
}
