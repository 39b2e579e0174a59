package endpoint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Filter keeps some of a server's tools from everyone. In a name, * is any text.
// Only a config file may declare one; through the API, a binding chooses tools.
type Filter struct {
	IncludeTools []string `json:"include_tools,omitzero" hidden:"true"` // nil is all of them, and empty is none
	ExcludeTools []string `json:"exclude_tools,omitzero" hidden:"true"` // wins over IncludeTools
	// ExcludeIfAny is ExcludeTools for a list that all of a file's servers share, whose names need not fit.
	ExcludeIfAny []string `json:"exclude_if_any,omitzero" hidden:"true"`
}

// checkForAPI refuses what only a config file may declare.
func (d Draft) checkForAPI() error {
	switch {
	case d.given():
		return fault.Invalid("command", "a server that runs as a command can only be declared with --config")
	case d.IncludeTools != nil || d.ExcludeTools != nil || d.ExcludeIfAny != nil:
		return fault.Invalid("", "include_tools and exclude_tools can only be declared with --config; choose the tools in a binding")
	default:
		return nil
	}
}

func (f Filter) withholds(name string) bool {
	fits := func(pattern string) bool { return fitsPattern(pattern, name) }
	excluded := slices.ContainsFunc(f.ExcludeTools, fits) || slices.ContainsFunc(f.ExcludeIfAny, fits)
	return excluded || f.IncludeTools != nil && !slices.ContainsFunc(f.IncludeTools, fits)
}

func fitsPattern(pattern, name string) bool {
	// To path.Match, * stops at a slash.
	fits, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return fits || pattern == name
}

// checkFilter is for tools that were discovered before the Filter was declared,
// which a run in progress or a held change may still have.
func (d Draft) checkFilter(name string) error {
	if d.withholds(name) {
		return fault.New(fault.KindNotFound, "the config file leaves the tool %q out of the endpoint %q", name, d.Name)
	}
	return nil
}

// The locations of a Filter's warnings.
const (
	includeField = "include_tools"
	excludeField = "exclude_tools"
)

// FilterWarnings picks out of a discovery's warnings those of filterTools, and says what each means.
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

// storedFilterWarnings is FilterWarnings for the last discovery, each with the endpoint's name.
func (r record) storedFilterWarnings(reader db.Reader) ([]string, error) {
	if len(r.IncludeTools)+len(r.ExcludeTools) == 0 {
		return nil, nil // which spares most runs the reading of a report
	}
	report, err := readReport(reader, r.id)
	warnings := FilterWarnings(report.Warnings)
	for i := range warnings {
		warnings[i] = r.Name + ": " + warnings[i]
	}
	return warnings, err
}

// filterTools takes the withheld tools out of a catalog. It warns of each name that
// fits no tool: misspelt, it would leave one callable.
func (f Filter) filterTools(catalog *tool.Catalog) {
	warn := func(field string, patterns []string) {
		for _, pattern := range patterns {
			if !slices.ContainsFunc(catalog.Tools, func(t tool.Discovered) bool { return fitsPattern(pattern, t.Name) }) {
				catalog.Warnings = append(catalog.Warnings, tool.Warning{Location: field, Message: fmt.Sprintf("the endpoint has no tool %q", pattern)})
			}
		}
	}
	warn(includeField, f.IncludeTools)
	warn(excludeField, f.ExcludeTools)
	catalog.Tools = slices.DeleteFunc(catalog.Tools, func(t tool.Discovered) bool { return f.withholds(t.Name) })
}
