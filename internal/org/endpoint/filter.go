package endpoint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Filter keeps some of a server's tools from everyone. In a name, * is any text.
// Only a config file may declare one; through the API, a binding chooses tools.
type Filter struct {
	IncludeTools []string `json:"include_tools,omitzero" hidden:"true"` // nil is all of them, and empty is none
	ExcludeTools []string `json:"exclude_tools,omitzero" hidden:"true"` // wins over IncludeTools
	// ExcludeIfAny is like ExcludeTools, for a list that all of a file's servers share.
	// A name in it that matches none of this server's tools gets no warning.
	ExcludeIfAny []string `json:"exclude_if_any,omitzero" hidden:"true"`
}

// Withholds reports whether the filter leaves out the tool of that name.
func (f Filter) Withholds(name string) bool {
	matches := func(pattern string) bool { return matchesPattern(pattern, name) }
	if slices.ContainsFunc(f.ExcludeTools, matches) || slices.ContainsFunc(f.ExcludeIfAny, matches) {
		return true
	}
	return f.IncludeTools != nil && !slices.ContainsFunc(f.IncludeTools, matches)
}

func matchesPattern(pattern, name string) bool {
	// In path.Match, * stops at a slash, which a tool's name may have.
	matches, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matches || pattern == name
}

// The locations of a Filter's warnings.
const (
	includeField = "include_tools"
	excludeField = "exclude_tools"
)

// FilterTools takes the withheld tools out of what discovery found. It warns of each
// pattern that matches no tool, because a misspelt one could leave a tool callable.
func (f Filter) FilterTools(found *tool.Catalog) {
	warnOfUnmatched := func(field string, patterns []string) {
		for _, pattern := range patterns {
			if !slices.ContainsFunc(found.Tools, func(t tool.Discovered) bool { return matchesPattern(pattern, t.Name) }) {
				found.Warnings = append(found.Warnings, tool.Warning{Location: field, Message: fmt.Sprintf("the endpoint has no tool %q", pattern)})
			}
		}
	}
	warnOfUnmatched(includeField, f.IncludeTools)
	warnOfUnmatched(excludeField, f.ExcludeTools)
	found.Tools = slices.DeleteFunc(found.Tools, func(t tool.Discovered) bool { return f.Withholds(t.Name) })
}

// FilterWarnings picks those of FilterTools out of a discovery's warnings, and words
// each as a sentence that can be shown without its location.
func FilterWarnings(all []tool.Warning) (warnings []string) {
	for _, w := range all {
		switch w.Location {
		case includeField:
			warnings = append(warnings, w.Message+", which the config file includes")
		case excludeField:
			warnings = append(warnings, w.Message+", which the config file excludes; if that is misspelt, the tool can be called")
		}
	}
	return warnings
}
