package provider

import (
	"context"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Patch is an edit of a provider. A field that it lacks stays as it is.
type Patch struct {
	Kind              *Kind                   `json:"kind,omitzero"     enum:"openai,openai-chat,anthropic,gemini"`
	BaseURL           *string                 `json:"base_url,omitzero" doc:"Another origin takes the key again. [redacted] keeps a stored key."`
	APIKey            string                  `json:"api_key,omitzero"  doc:"Blank keeps the stored key."`
	RemoveAPIKey      bool                    `json:"remove_api_key,omitzero" doc:"Forget the stored key, for a base_url that needs none."`
	MaxConcurrency    *int                    `json:"max_concurrency,omitzero"`
	RequestsPerMinute *int                    `json:"requests_per_minute,omitzero"`
	MaxTools          *int                    `json:"max_tools,omitzero"`
	Prices            map[string]Price        `json:"prices,omitzero" doc:"Replaces all the prices."`
	Models            map[string]Capabilities `json:"models,omitzero" doc:"Replaces all the models' entries."`
}

// Update changes a provider. Runs in progress use the change from their next turn.
func (s *Service) Update(ctx context.Context, orgID, ref string, patch Patch) (Provider, error) {
	err := s.db.Write(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		stored, err := s.find(tx.Reader, orgID, ref)
		if err != nil {
			return err
		}
		params, err := stored.patched(patch)
		if err != nil {
			return err
		}
		if err := s.replace(tx, orgID, stored, params); err != nil {
			return err
		}
		return audit.Record(tx, orgID, stored.audited(audit.Update).WithFields(patch))
	})
	if err != nil {
		return Provider{}, err
	}
	return s.Get(ctx, orgID, ref)
}

// replace stores params in p's row, along with p's source, its state and its declared rates.
func (s *Service) replace(tx *db.Tx, orgID string, p Provider, params Params) error {
	s.disconnect(tx, orgID, p.Name)
	_, err := tx.Exec(`
		UPDATE providers
		SET kind = $2, base_url = $3, sealed_url = $4, api_key = $5, source = $6, active = $7, terms = $8, declared_terms = $9,
			revision = revision + 1
		WHERE id = $1`,
		p.ID, params.Kind, secret.WithoutKeys(params.BaseURL), s.box.Seal(p.ID, params.BaseURL), s.box.Seal(p.ID, params.APIKey),
		p.Source, p.Active, db.JSON(params.Rates), db.JSON(p.declared))
	return err
}

// patched returns what a patch makes of the provider, once that is valid.
func (p Provider) patched(patch Patch) (Params, error) {
	givenKey := strings.TrimSpace(patch.APIKey)
	if patch.RemoveAPIKey && givenKey != "" {
		return Params{}, fault.Invalid("remove_api_key", "cannot be given with api_key")
	}
	next := p.params()
	next.BaseURL = p.patchedBaseURL(patch.BaseURL)
	if givenKey != "" || patch.RemoveAPIKey {
		next.APIKey = givenKey
	}
	document.Patch(&next.Kind, patch.Kind)
	document.Patch(&next.MaxConcurrency, patch.MaxConcurrency)
	document.Patch(&next.RequestsPerMinute, patch.RequestsPerMinute)
	document.Patch(&next.MaxTools, patch.MaxTools)
	if patch.Prices != nil {
		next.Prices = patch.Prices
	}
	if patch.Models != nil {
		next.Models = patch.Models
	}
	return next, p.validateChange(next, givenKey != "")
}

// validateChange refuses to change what the provider's source defines, and to send the stored
// key to another origin. Otherwise anyone who may edit a provider could learn its key.
func (p Provider) validateChange(next Params, keyIsGiven bool) error {
	if field := next.firstOverride(p.declared); field != "" {
		return fault.Conflict("%s of %s is set by the config file, which would undo the change at the next start; change it there", field, p.Name)
	}
	sameConnection := next.Kind == p.Kind && next.BaseURL == p.baseURL && next.APIKey == p.apiKey
	if sameConnection {
		return next.validateRates(next.Name)
	}
	if p.Source != FromAPI {
		return fault.Conflict("the connection of %s is defined by its source (%s); only its quotas, prices and models can be changed here", p.Name, p.Source)
	}
	if err := next.Validate(); err != nil {
		return err
	}
	keepsStoredKey := next.APIKey != "" && !keyIsGiven
	if keepsStoredKey && next.Kind.origin(next.BaseURL) != p.Kind.origin(p.baseURL) {
		return fault.Invalid("api_key", "give the key again to send it to another origin")
	}
	return nil
}

// params returns the provider as a user would give it, with its secrets.
func (p Provider) params() Params {
	return Params{Name: p.Name, Kind: p.Kind, BaseURL: p.baseURL, APIKey: p.apiKey, Rates: p.Rates}
}
