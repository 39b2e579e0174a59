package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// checkSecurity warns if an operation asks for a credential that the endpoint
// does not send. Of several ways in, it describes the first.
func (r *reader) checkSecurity(op *operation) {
	ways := cmp.Or(op.source.get("security"), r.root.get("security")).children('[')
	if !r.spend(memberCost*len(ways)) || len(ways) == 0 {
		return
	}
	if slices.ContainsFunc(ways, func(way member) bool { return len(r.lacking(way.node)) == 0 }) {
		return
	}
	for _, scheme := range r.lacking(ways[0].node) {
		r.warn(scheme, "the document asks for %s, which the endpoint does not send; set its authentication", describeScheme(scheme))
	}
}

// lacking returns the schemes of a security requirement that nothing supplies.
func (r *reader) lacking(requirement *node) (schemes []*node) {
	declared := cmp.Or(r.root.get("components").get("securitySchemes"), r.root.get("securityDefinitions"))
	for _, named := range r.members(requirement) {
		if scheme := r.object(declared.get(named.name)); scheme != nil && !r.supplies(scheme) {
			schemes = append(schemes, scheme)
		}
	}
	return schemes
}

// supplies goes by where a credential is sent, and gives a scheme that it does
// not know the benefit of the doubt.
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
