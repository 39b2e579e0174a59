// Package provider owns an org's connections to model APIs, with their quotas
// and prices. It alone knows the adapters.
package provider

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Provider is a saved connection to a model API.
type Provider struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	Kind          Kind   `json:"kind"     enum:"openai,openai-chat,anthropic,gemini,demo"`
	BaseURL       string `json:"base_url" doc:"Empty for the maker's own service. A key in it shows as [redacted]."`
	APIKeyPreview string `json:"api_key_preview"`
	Source        Source `json:"source"   enum:"api,environment,config,built-in"`
	Active        bool   `json:"active"   doc:"False if the environment or config file no longer declares it."`
	Note          string `json:"note,omitzero"`
	Terms
	CreatedAt time.Time `json:"created_at"`

	baseURL  string // with its keys
	apiKey   string
	declared Terms // those that are the config file's
	revision int64
}

// A Source says who defines a provider's connection.
type Source string

// The sources.
const (
	FromAPI         Source = "api"
	FromEnvironment Source = "environment"
	FromConfig      Source = "config"
	BuiltIn         Source = "built-in"
)

// A Draft describes a new provider.
type Draft struct {
	Name    string `json:"name"              doc:"Models are named NAME/model-id."`
	Kind    Kind   `json:"kind"              enum:"openai,openai-chat,anthropic,gemini"`
	BaseURL string `json:"base_url,omitzero" doc:"As in the maker's SDK. The default is the maker's own service."`
	APIKey  string `json:"api_key,omitzero"  doc:"A local server may need none."`
	Terms
}

// A Patch changes the fields of a provider that it has.
type Patch struct {
	Kind              *Kind            `json:"kind,omitzero"     enum:"openai,openai-chat,anthropic,gemini"`
	BaseURL           *string          `json:"base_url,omitzero" doc:"Another origin takes the key again. [redacted] keeps a stored key."`
	APIKey            string           `json:"api_key,omitzero"  doc:"Blank keeps the stored key."`
	RemoveAPIKey      bool             `json:"remove_api_key,omitzero" doc:"Forget the stored key, for a base_url that needs none."`
	MaxConcurrency    *int             `json:"max_concurrency,omitzero"`
	RequestsPerMinute *int             `json:"requests_per_minute,omitzero"`
	MaxTools          *int             `json:"max_tools,omitzero"`
	Prices            map[string]Price `json:"prices,omitzero" doc:"Replaces all the prices."`
}

// Check reports the draft's first fault.
func (d Draft) Check() error {
	if err := cmp.Or(document.CheckName("name", d.Name), secret.CheckValue("api_key", d.APIKey)); err != nil {
		return err
	}
	if !slices.Contains(kinds(), d.Kind) {
		return fault.Invalid("kind", "must be openai, openai-chat, anthropic or gemini")
	}
	if d.BaseURL == "" && d.APIKey == "" {
		return fault.Invalid("api_key", "is required, unless base_url names a server that needs none")
	}
	return cmp.Or(checkBaseURL(d.BaseURL), d.check(d.Name))
}

// patched returns what the provider becomes.
func (p Provider) patched(patch Patch) (Draft, error) {
	d := Draft{
		Name:    p.Name,
		Kind:    *cmp.Or(patch.Kind, &p.Kind),
		BaseURL: p.patchedBaseURL(patch.BaseURL),
		APIKey:  cmp.Or(strings.TrimSpace(patch.APIKey), p.apiKey),
		Terms: Terms{
			MaxConcurrency:    *cmp.Or(patch.MaxConcurrency, &p.MaxConcurrency),
			RequestsPerMinute: *cmp.Or(patch.RequestsPerMinute, &p.RequestsPerMinute),
			MaxTools:          *cmp.Or(patch.MaxTools, &p.MaxTools),
			Prices:            p.Prices,
		},
	}
	if patch.RemoveAPIKey {
		if d.APIKey = strings.TrimSpace(patch.APIKey); d.APIKey != "" {
			return d, fault.Invalid("remove_api_key", "cannot be given with api_key")
		}
	}
	if patch.Prices != nil {
		d.Prices = patch.Prices
	}
	if field := d.departure(p.declared); field != "" {
		return d, fault.Conflict("%s of %s is set by the config file, which would undo the change at the next start; change it there", field, p.Name)
	}
	sameConnection := d.Kind == p.Kind && d.BaseURL == p.baseURL && d.APIKey == p.apiKey
	switch {
	case sameConnection:
		return d, d.check(d.Name)
	case p.Source != FromAPI:
		return d, fault.Conflict("the connection of %s is defined by its source (%s); only its quotas and prices can be changed here", p.Name, p.Source)
	case d.Check() == nil && d.APIKey != "" && strings.TrimSpace(patch.APIKey) == "" && d.Kind.origin(d.BaseURL) != p.Kind.origin(p.baseURL):
		return d, fault.Invalid("api_key", "give the key again to send it to another origin")
	default:
		return d, d.Check()
	}
}
