package auth

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A token's limits are read with each of its requests, so they are kept small.
const (
	maxVariables     = 32
	maxVariableBytes = 4 << 10
	maxToolsets      = 100
)

// variableName has no dots, brackets or spaces, by which a template reads a part of a value.
var variableName = regexp.MustCompile(`^[\pL_][\pL\pN_-]*$`)

// LimitParams are the limits that a new token is to have, beside those of the token that makes it.
type LimitParams struct {
	Variables map[string]jsontext.Value `json:"variables,omitzero"  doc:"They fill the variables of toolsets and prompts, and no request can give them other values."`
	Toolsets  []string                  `json:"toolsets,omitzero"   doc:"The token is then only for these: shop for each version, or shop@prod for just that reference."`
	ExpiresAt *time.Time                `json:"expires_at,omitzero" doc:"When it stops working."`
	Delegate  *bool                     `json:"delegate,omitzero"   doc:"It may act for an application's own users. Only an admin gives this."`
}

// setLimits returns own with the limits that are given in params. It refuses those that the caller
// may not set on a token of these roles, and those that the limits of its maker would undo.
func (c Caller) setLimits(own ownLimits, params LimitParams, roles grants, maker limits) (_ ownLimits, err error) {
	if params.Variables != nil {
		own.Variables = params.Variables
		if err := c.mayLimit("variables", roles); err != nil {
			return own, err
		}
		if err := maker.validateVariables(params.Variables); err != nil {
			return own, err
		}
	}
	if params.Toolsets != nil {
		own.Toolsets = document.DistinctNames(slices.Clone(params.Toolsets))
		if err := c.mayLimit("toolsets", roles); err != nil {
			return own, err
		}
		if err := maker.validateToolsets(params.Toolsets); err != nil {
			return own, err
		}
	}
	if params.ExpiresAt != nil {
		own.ExpiresAt = params.ExpiresAt.UTC().Truncate(time.Millisecond)
		if err := c.mayLimit("expires_at", roles); err != nil {
			return own, err
		}
		if err := maker.validateExpiry(own.ExpiresAt); err != nil {
			return own, err
		}
	}
	if params.Delegate != nil {
		own.Delegate, err = c.delegation(*params.Delegate, maker)
	}
	return own, err
}

// mayLimit refuses the field unless the caller owns every project in which a token has roles.
func (c Caller) mayLimit(field string, roles grants) error {
	if c.IsAdmin() || (len(roles) > 0 && c.grants.coverProjectsOf(Owner, roles)) {
		return nil
	}
	return fault.Under(field, fault.Forbidden("only an admin, or an owner of each project in which the token has a role, may set this"))
}

// delegation returns what is stored when a token's delegate is set.
func (c Caller) delegation(delegate bool, maker limits) (*bool, error) {
	switch {
	case !delegate:
		return &delegate, nil
	case !c.IsAdmin():
		return nil, fault.Under("delegate", fault.Forbidden("only an admin may give this"))
	case maker.Delegate:
		return nil, nil // it is one for as long as its maker is
	case c.IsLimited():
		return nil, fault.Under("delegate", fault.Forbidden("a limited token cannot give what it lacks"))
	default:
		return &delegate, nil
	}
}

func (l limits) validateVariables(variables map[string]jsontext.Value) error {
	all := ownLimits{Variables: variables}.within(l).Variables
	if len(all) > maxVariables {
		return fault.Invalid("variables", "a token has at most %d, with those that it inherits", maxVariables)
	}
	if text, err := json.Marshal(all); err != nil || len(text) > maxVariableBytes {
		return fault.Invalid("variables", "a token's are at most %d bytes of JSON, with those that it inherits", maxVariableBytes)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		field := "variables." + name
		inherited, isInherited := l.Variables[name]
		switch {
		case !variableName.MatchString(name):
			return fault.Invalid(field, "the name must be letters, digits, _ or -, and start with a letter or _")
		case len(variables[name]) == 0 || variables[name].Kind() == 'n':
			return fault.Invalid(field, "must have a value")
		case isInherited && document.AsText(inherited) != document.AsText(variables[name]):
			return fault.Under(field, fault.Forbidden("has another value in the token that makes this one"))
		}
	}
	return nil
}

func (l limits) validateToolsets(refs []string) error {
	if len(refs) == 0 || len(refs) > maxToolsets {
		return fault.Invalid("toolsets", "must hold from 1 to %d references, or be left out for no such limit", maxToolsets)
	}
	for i, ref := range refs {
		name, _, _ := strings.Cut(ref, "@")
		if err := document.ValidateName("", name); err != nil {
			return fault.At("toolsets", i, err)
		}
		if !l.allowsToolset(ref) {
			return fault.At("toolsets", i, fault.Forbidden("%q is more than the token that makes this one reaches", ref))
		}
	}
	return nil
}

func (l limits) validateExpiry(at time.Time) error {
	if !at.After(db.Now()) {
		return fault.Invalid("expires_at", "must be in the future")
	}
	if !l.lastsUntil(at) {
		return fault.Under("expires_at", fault.Forbidden("is later than %s, when the token that makes this one expires", l.ExpiresAt.Format(time.RFC3339)))
	}
	return nil
}
