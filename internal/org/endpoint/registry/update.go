package registry

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Update changes an endpoint. If that may change what its tools are, it happens only if
// they can be discovered.
func (s *Service) Update(ctx context.Context, scope auth.Scope, ref string, patch endpoint.Patch) (endpoint.Endpoint, error) {
	orgID, admin := scope.OrgID, login.OwnerIn(scope)
	old, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	r, err := s.applyPatch(ctx, old, patch, admin)
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	change := r.Audited(audit.Update).WithFields(patch)
	if patch.PastesDocument() || r.NeedsDiscoveryAfter(old.Definition) {
		err = s.discoverAndSave(ctx, old, r, change, admin)
	} else {
		r.Spec = "" // it is stored already
		err = s.write(ctx, r, func(tx *db.Tx) error { return s.save(tx, old, r, change) })
	}
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	if patch.Marks != nil {
		if err := s.hideEarlierCopies(ctx, r); err != nil {
			return endpoint.Endpoint{}, err
		}
	}
	return s.Get(ctx, orgID, r.ID)
}

// applyPatch returns the valid record that a patch makes of old. It saves nothing.
func (s *Service) applyPatch(ctx context.Context, old record.Record, patch endpoint.Patch, admin login.Owner) (r record.Record, err error) {
	r = old
	document.Patch(&r.Active, patch.Active)
	if patch.OnlySwitches() {
		return r, nil
	}
	if old.Source == endpoint.FromConfig {
		return r, fault.Conflict("%s is declared in the config file; here it can only be switched on and off", old.Name)
	}
	if r.Definition, err = patch.Apply(old.Definition, s.serverLookup(ctx, old, admin)); err != nil {
		return r, err
	}
	if r, err = s.Records.WithSpec(s.DB.Read(ctx), r); err != nil {
		return r, err
	}
	if r, err = s.normalize(ctx, r); err != nil {
		return r, err
	}
	if r.ConnectsLike(old.Definition) {
		return r, nil // an overlap that was stored earlier does not block other edits
	}
	return r, r.ValidateNoOverlap()
}

// serverLookup reads documents with the address and the credentials of old.
func (s *Service) serverLookup(ctx context.Context, old record.Record, admin login.Owner) endpoint.ServerLookup {
	return func(spec endpoint.Spec, specURL string) (server string, ok bool) {
		r := old
		r.Spec = spec
		r.SpecURL = specURL
		present, err := s.Logins.BeginEdit(ctx, old, old, admin)
		if err != nil {
			return "", false
		}
		found, _, err := s.Connections.DiscoverUnsaved(ctx, r, present.Store)
		if err != nil {
			return "", false // the discovery that follows the patch reports it
		}
		return found.BaseURL, true
	}
}

// hideEarlierCopies takes the values that are marked secret out of all that was stored while
// they were not. Its cost grows with the org's runs.
func (s *Service) hideEarlierCopies(ctx context.Context, r record.Record) error {
	// The marks are stored by now, so a client that hangs up must not leave this undone.
	ctx = context.WithoutCancel(ctx)
	for _, key := range r.MarkedSecrets() {
		if err := s.History.HideEndpointKey(ctx, r.OrgID, r.ID, key); err != nil {
			return err
		}
	}
	return nil
}
