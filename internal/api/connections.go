package api

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// actingFor returns the scope of a request whose on_behalf_of has that name, which may be empty.
func actingFor(ctx context.Context, scope auth.Scope, name string) (_ auth.Scope, err error) {
	scope.Person, err = callerOf(ctx).ActingFor(name)
	return scope, fault.Under("on_behalf_of", err)
}
