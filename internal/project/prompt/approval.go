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

// The functions here make an approval mean what it says: the call is sent,
// with the arguments that were approved.

// RequireCallable returns a conflict if a call of the plan's tool of that name would now
// fail before anything is sent, because a secret is missing or an endpoint cannot be used.
// It is called before an approval is recorded, so that the call keeps waiting until
// someone has repaired the cause.
func (s *Service) RequireCallable(ctx context.Context, scope auth.Scope, plan Plan, name string) error {
	cause, err := s.whyUnsendable(ctx, scope, plan.find(name))
	if cause != nil {
		return fault.Conflict("the call stays open, as nothing would be sent: %v", cause)
	}
	return err
}

// RequireBackend returns a fault unless a call of the plan's tool of that name would now be sent.
func (s *Service) RequireBackend(ctx context.Context, scope auth.Scope, plan Plan, name string) error {
	t := plan.find(name)
	if t.Target == nil && t.Endpoint.ID == "" {
		return fault.Invalid("", "%s has no request, so there is nothing to send", name)
	}
	cause, err := s.whyUnsendable(ctx, scope, t)
	if cause != nil {
		return fault.Invalid("", "a call of %s could not be sent: %v", name, cause)
	}
	return err
}

func (s *Service) whyUnsendable(ctx context.Context, scope auth.Scope, t *plannedTool) (cause, err error) {
	switch {
	case t.Target != nil:
		secrets, err := s.Vault.Grants(ctx, scope, t.Target.SecretNames())
		if err != nil {
			return nil, err
		}
		return t.Target.ValidateSecrets(secrets), nil
	case t.Endpoint.ID != "":
		return s.Connections.Unreachable(ctx, scope, t.Endpoint), nil
	default:
		return nil, nil
	}
}

// ValidateEdit refuses the arguments that a person has edited in a waiting call, if they give
// a fixed argument another value. That value would not be sent, yet the model would be
// told that it was. asked is what the model wrote.
func (p Plan) ValidateEdit(name string, asked, edited jsontext.Value) error {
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

// fixedValues returns the arguments that the model cannot set: those that a binding fixes,
// or the query that a GET tool's request has of its own.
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
	for _, name := range t.Target.PathArguments() {
		delete(fixed, name) // the argument is sent in the path, whatever the query has of that name
	}
	return fixed
}
