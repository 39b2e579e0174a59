package vault

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// Grants returns the present values of those named secrets that exist.
func (v *Vault) Grants(ctx context.Context, scope auth.Scope, names []string) (map[string]secret.Grant, error) {
	grants := make(map[string]secret.Grant, len(names))
	for _, name := range names {
		switch s, err := v.Get(ctx, scope, name); {
		case err == nil:
			grants[name] = secret.Grant{Value: s.value, Origins: s.Origins}
		case !fault.Is(err, fault.KindNotFound):
			return nil, err
		}
	}
	return grants, nil
}
