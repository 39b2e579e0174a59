package prompt

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// KeepTo refuses a variable that gives another value to one of the token's, or to a part of one.
func (v Variables) KeepTo(token auth.Variables) error {
	if len(token) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v)) {
		path := Path(singleSpaced(name))
		if len(path) == 0 || token[path[0]] == nil {
			continue
		}
		if name != path[0] || !token.Allow(name, v[name]) {
			return fault.Under("variables."+name, fault.Forbidden("the token sets %s, so its runs cannot have another value", path[0]))
		}
	}
	return nil
}

// readOf returns those of a token's variables that the document reads. The others are for
// other prompts, so a run neither keeps them nor warns of them.
func (d Document) readOf(token auth.Variables) Variables {
	if len(token) == 0 {
		return nil
	}
	read := Variables(maps.Clone(token))
	for _, name := range d.Unused(read) {
		delete(read, name)
	}
	return read
}

// With returns the variables of both, and changes neither. Where both have one, more has its way.
func (v Variables) With(more Variables) Variables {
	if len(more) == 0 {
		return v
	}
	both := make(Variables, len(v)+len(more))
	maps.Copy(both, v)
	maps.Copy(both, more)
	return both
}
