package endpoint

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// The built-in endpoint that every org has.
const (
	PlatformName = "Platform Tools"
	platformURL  = "platform://run_code"
)

// lookUp is find for a request, which may be an org's first for its built-in endpoint.
func (s *Service) lookUp(ctx context.Context, orgID, ref string) (record, error) {
	if err := s.awaitSettled(ctx); err != nil {
		return record{}, err
	}
	r, err := s.find(s.DB.Read(ctx), orgID, ref)
	if ref != PlatformName || !fault.Is(err, fault.KindNotFound) {
		return r, err
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		if _, err := s.find(tx.Reader, orgID, ref); !fault.Is(err, fault.KindNotFound) {
			return err
		}
		return s.save(tx, newRecord(orgID, BuiltIn, Draft{Name: PlatformName, Kind: Platform, URL: platformURL, Auth: Auth{Scheme: Scheme{Type: NoAuth}}}))
	})
	if err != nil {
		return r, err
	}
	return s.find(s.DB.Read(ctx), orgID, ref)
}

// forgetPlatformTools is for the start of a process, whose Python, limits and
// sandbox may not be those that the stored tools describe.
func forgetPlatformTools(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE endpoints SET discovered = FALSE WHERE source = $1`, BuiltIn)
	return err
}

// checkedPlatform is checked for the built-in endpoint, of which an admin sets
// only the terms and an E2B key.
func (d Draft) checkedPlatform() (Draft, error) {
	d.Auth.Secret = strings.TrimSpace(d.Auth.Secret)
	fitting := Draft{Name: PlatformName, Kind: Platform, URL: platformURL, Auth: d.Auth, Headers: map[string]string{}, Terms: d.Terms}
	switch {
	case d.Auth.Scheme != Scheme{Type: NoAuth} && d.Auth.Scheme != Scheme{Type: APIKey}:
		return d, fault.Invalid("auth.type", "must be none, or api_key with an E2B key as the secret")
	case d.TimeoutMS != 0:
		return d, fault.Invalid("timeout_ms", "is set by --code-timeout for %s", PlatformName)
	case !reflect.DeepEqual(d, fitting):
		return d, fault.Conflict("%s is built in, so its name, address and headers cannot be changed", PlatformName)
	default:
		return d, cmp.Or(fault.Under("auth", d.Auth.check()), d.checkTerms())
	}
}
