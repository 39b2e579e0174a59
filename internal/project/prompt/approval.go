package prompt

import (
	"context"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// This file has the checks that make an approval mean what it says: the call is sent,
// with the arguments that were approved.

// CheckCallable returns a conflict if a call of the plan's tool of that name would now
// fail before anything is sent, for a reason that its owner or an admin can mend.
func (s *Service) CheckCallable(ctx context.Context, scope auth.Scope, plan Plan, name string) error {
	var obstacle error
	switch t := plan.find(name); {
	case t.Target != nil:
		secrets, err := s.Vault.Grants(ctx, scope, t.Target.SecretNames())
		if err != nil {
			return err
		}
		obstacle = t.Target.CheckSecrets(secrets)
	case t.Endpoint.ID != "":
		obstacle = s.Endpoints.CheckReachable(ctx, scope, t.Endpoint)
	}
	if obstacle != nil {
		return fault.Conflict("the call stays open, as nothing would be sent: %v", obstacle)
	}
	return nil
}

// CheckEdit refuses a person's arguments for the plan's tool of that name if they give
// a fixed argument another value. It would not be sent, and the model would be told of it.
func (p Plan) CheckEdit(name string, asked, edited jsontext.Value) error {
	if string(edited) == string(asked) {
		return nil
	}
	fixed := p.find(name).fixedValues()
	for _, argument := range rawjson.ParseObject(edited) {
		value, isFixed := fixed[argument.Name]
		if isFixed && !rawjson.Same(value, argument.Value) {
			return fault.Invalid("arguments", "%q is fixed by the prompt, and cannot be edited; leave it out", argument.Name)
		}
	}
	return nil
}

// fixedValues returns what is sent in place of arguments: a binding's fixed ones, or
// the query of a tool whose arguments go there too.
func (t *plannedTool) fixedValues() fixedArguments {
	if t.Target == nil || t.Target.Method != http.MethodGet {
		return t.Fixed
	}
	fixed := fixedArguments{}
	if u, err := url.Parse(t.Target.URL); err == nil {
		for name, values := range u.Query() {
			fixed[name] = rawjson.Quote(values[0])
		}
	}
	for name, value := range t.Target.Query {
		fixed[name] = rawjson.Quote(value)
	}
	return fixed
}
