package endpoint

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// PlatformName is the name of the built-in endpoint that every org has.
const PlatformName = "Platform Tools"

// PlatformParams returns the built-in endpoint as it is before an admin has changed it.
func PlatformParams() Params {
	return Params{Name: PlatformName, Kind: Platform, URL: "platform://run_code", Auth: Auth{Scheme: Scheme{Type: NoAuth}}}
}

// NormalizePlatform is Normalize for the built-in endpoint after a Patch. An admin may
// set only its rules and an E2B key.
func (p Params) NormalizePlatform() (Params, error) {
	p.Auth.Secret = strings.TrimSpace(p.Auth.Secret)
	allowed := PlatformParams()
	allowed.Auth = p.Auth
	allowed.Rules = p.Rules
	allowed.Headers = map[string]string{} // as a Patch leaves an endpoint that has none
	switch {
	case p.Auth.Scheme != Scheme{Type: NoAuth} && p.Auth.Scheme != Scheme{Type: APIKey}:
		return p, fault.Invalid("auth.type", "must be none, or api_key with an E2B key as the secret")
	case p.TimeoutMS != 0:
		return p, fault.Invalid("timeout_ms", "is set by --code-timeout for %s", PlatformName)
	case !reflect.DeepEqual(p, allowed):
		return p, fault.Conflict("%s is built in, so its name, address and headers cannot be changed", PlatformName)
	default:
		return p, cmp.Or(fault.Under("auth", p.Auth.validate()), p.validateRules())
	}
}
