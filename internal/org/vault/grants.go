package vault

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// Grants returns the present value and origins of each named secret, for a call that is
// about to be sent. A name that is no secret's is left out. The caller must hold each value
// to its origins.
func (v *Vault) Grants(ctx context.Context, scope auth.Scope, names []string) (map[string]secret.Grant, error) {
	grants := make(map[string]secret.Grant, len(names))
	for _, name := range names {
		s, err := v.Get(ctx, scope, name)
		if fault.Is(err, fault.KindNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		grants[name] = secret.Grant{Value: s.value, Origins: s.Origins}
	}
	return grants, nil
}
