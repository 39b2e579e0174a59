package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// These bound the work of matching one list, which each run of its prompt does.
const (
	maxPatterns     = 100
	maxPatternBytes = 256
)

// A Choice is some of an endpoint's tools. The zero value is all of them.
type Choice struct {
	OnlyReadOnly bool
	// Names is nil for any name. An entry with a * is a pattern, in which that stands for any
	// run of characters, unless the endpoint has a tool of exactly that name.
	Names []string
}

// Validate reports a list whose patterns are past the limits. Its faults are about the field tools.
func (c Choice) Validate() error {
	patterns := 0
	for i, entry := range c.Names {
		if !hasStar(entry) {
			continue
		}
		if len(entry) > maxPatternBytes {
			return fault.At("tools", i, fault.Invalid("", "is a pattern longer than the limit of %d bytes", maxPatternBytes))
		}
		patterns++
	}
	if patterns > maxPatterns {
		return fault.Invalid("tools", "has %d patterns, and the limit is %d", patterns, maxPatterns)
	}
	return nil
}

// Includes reports whether a tool is among the chosen. starred has those of the endpoint's
// names that look like patterns: see Service.StarredNames.
func (c Choice) Includes(name string, readOnly bool, starred map[string]bool) bool {
	if c.OnlyReadOnly && !readOnly {
		return false
	}
	return c.Names == nil || slices.ContainsFunc(c.Names, func(entry string) bool {
		return entry == name || !starred[entry] && matches(entry, name)
	})
}

// StarredNames returns the set of an endpoint's stored names that have a * in them.
func (s *Service) StarredNames(ctx context.Context, endpointID string) (map[string]bool, error) {
	names, err := s.DB.Read(ctx).Strings(`SELECT name FROM endpoint_tools WHERE endpoint_id = $1 AND name LIKE '%*%'`, endpointID)
	starred := map[string]bool{}
	for _, name := range names {
		starred[name] = true
	}
	return starred, err
}

func hasStar(entry string) bool { return strings.Contains(entry, "*") }

// matches reports whether a pattern matches the whole of a name. It never goes back: the
// earliest place for each piece between two stars leaves the most room for the others.
func matches(pattern, name string) bool {
	prefix, pattern, isPattern := strings.Cut(pattern, "*")
	if !isPattern {
		return prefix == name
	}
	rest, ok := strings.CutPrefix(name, prefix)
	for ok {
		piece, after, hasMore := strings.Cut(pattern, "*")
		if !hasMore {
			return strings.HasSuffix(rest, piece)
		}
		_, rest, ok = strings.Cut(rest, piece)
		pattern = after
	}
	return false
}
