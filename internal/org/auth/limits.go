package auth

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// ownLimits are what has been set on one token. Their JSON form is stored.
type ownLimits struct {
	Variables map[string]jsontext.Value `json:"variables,omitempty"`
	Toolsets  []string                  `json:"toolsets,omitempty"`
	ExpiresAt time.Time                 `json:"expires_at,omitzero"`
	Delegate  *bool                     `json:"delegate,omitzero"` // nil to be as its maker is
}

// limits are what holds for a token: its own, within those of the token that made it. They
// are stored with the token, so that the one query that authenticates it finds them, and are
// worked out again whenever those of an ancestor change. A person has none.
type limits struct {
	Variables map[string]jsontext.Value `json:"variables,omitempty"`
	Toolsets  []string                  `json:"toolsets,omitzero"` // nil for no limit; empty for no toolset at all
	ExpiresAt time.Time                 `json:"expires_at,omitzero"`
	Delegate  bool                      `json:"delegate,omitzero"`
}

// within returns the limits of a token whose maker has those given. Where the two differ,
// the result is no looser than the maker's.
func (own ownLimits) within(maker limits) limits {
	l := maker
	if len(own.Variables) > 0 {
		l.Variables = maps.Clone(own.Variables)
		maps.Copy(l.Variables, maker.Variables)
	}
	if own.Toolsets != nil {
		l.Toolsets = commonToolsets(own.Toolsets, maker)
	}
	if !own.ExpiresAt.IsZero() && maker.lastsUntil(own.ExpiresAt) {
		l.ExpiresAt = own.ExpiresAt
	}
	if own.Delegate != nil {
		l.Delegate = *own.Delegate
	}
	return l
}

// commonToolsets returns the references that both refs and the maker's limits allow. It is never nil.
func commonToolsets(refs []string, maker limits) []string {
	own := limits{Toolsets: refs}
	common := []string{}
	for _, ref := range slices.Concat(refs, maker.Toolsets) {
		if own.allowsToolset(ref) && maker.allowsToolset(ref) && !slices.Contains(common, ref) {
			common = append(common, ref)
		}
	}
	return common
}

// allowsToolset reports whether the limits allow all that a reference does. One without an @
// stands for every version.
func (l limits) allowsToolset(ref string) bool {
	name, _, _ := strings.Cut(ref, "@")
	return l.Toolsets == nil || slices.Contains(l.Toolsets, name) || slices.Contains(l.Toolsets, ref)
}

func (l limits) lastsUntil(t time.Time) bool { return l.ExpiresAt.IsZero() || !t.After(l.ExpiresAt) }

// Variables returns the values that the caller's token gives to toolsets and prompts, or nil.
// They must not be changed.
func (c Caller) Variables() map[string]jsontext.Value { return c.limits.Variables }

// IsDelegate reports whether the caller is a token that may act for an application's own users.
func (c Caller) IsDelegate() bool { return c.limits.Delegate }

// ExpiresAt returns when the caller's token stops working, or the zero time if it never does.
func (c Caller) ExpiresAt() time.Time { return c.limits.ExpiresAt }

// IsForToolsets reports whether the caller is a token that is limited to some toolsets.
func (c Caller) IsForToolsets() bool { return c.limits.Toolsets != nil }

// ReachesToolset reports whether the caller's limits allow the toolset of that name, not id,
// by a selector: a label, a number or latest, for which it may be empty. It says nothing of
// the caller's roles.
func (c Caller) ReachesToolset(name, selector string) bool {
	if selector == "" {
		selector = versions.Latest
	}
	return c.limits.allowsToolset(name + "@" + selector)
}

// IsLimited reports whether the caller is a token that may do less than its roles allow.
func (c Caller) IsLimited() bool { return c.limits.any() }

func (l limits) any() bool {
	return len(l.Variables) > 0 || l.Toolsets != nil || !l.ExpiresAt.IsZero()
}
