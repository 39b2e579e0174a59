package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// warnOfMissingCredentials warns if an operation asks for a credential that the endpoint does
// not send. The operation's requirements are alternatives: if none is met, the warning
// describes the first.
func (r *reader) warnOfMissingCredentials(op *operation) {
	requirements := cmp.Or(op.source.get("security"), r.root.get("security")).children('[')
	if !r.spend(memberCost*len(requirements)) || len(requirements) == 0 {
		return
	}
	if slices.ContainsFunc(requirements, func(requirement member) bool { return len(r.missingSchemes(requirement.node)) == 0 }) {
		return
	}
	for _, scheme := range r.missingSchemes(requirements[0].node) {
		r.warn(scheme, "the document asks for %s, which the endpoint does not send; set its authentication", describeScheme(scheme))
	}
}

// missingSchemes returns the schemes of a security requirement that nothing supplies.
func (r *reader) missingSchemes(requirement *node) (schemes []*node) {
	declared := cmp.Or(r.root.get("components").get("securitySchemes"), r.root.get("securityDefinitions"))
	for _, named := range r.members(requirement) {
		scheme := r.object(declared.get(named.name))
		if scheme != nil && !r.supplies(scheme) {
			schemes = append(schemes, scheme)
		}
	}
	return schemes
}

// supplies reports whether the endpoint sets the header or parameter in which a scheme's
// credential is sent. A scheme of an unknown type counts as supplied.
func (r *reader) supplies(scheme *node) bool {
	switch scheme.get("type").String() {
	case "http", "basic", "oauth2", "openIdConnect":
		return containsFold(r.Supplied, "Authorization")
	case "apiKey":
		if scheme.get("in").String() == "cookie" {
			return containsFold(r.Supplied, "Cookie")
		}
		return containsFold(r.Supplied, scheme.get("name").String())
	default:
		return true
	}
}

// describeScheme names a scheme's credential, for a warning.
func describeScheme(scheme *node) string {
	switch kind := scheme.get("type").String(); {
	case kind == "apiKey":
		return fmt.Sprintf("an API key as %.100q in the %.10s", scheme.get("name"), scheme.get("in"))
	case kind == "basic" || strings.EqualFold(scheme.get("scheme").String(), "basic"):
		return "a user name and a password (Basic)"
	case kind == "http":
		return fmt.Sprintf("a %.20s token", scheme.get("scheme"))
	default:
		return "an OAuth token"
	}
}
