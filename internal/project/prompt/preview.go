package prompt

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// Preview returns the request that a call of the plan's tool of that name would send now,
// for the person who is to approve it. It sends nothing. It returns nil if a person
// answers the tool, and an error if the call would meet that error.
func (s *Service) Preview(ctx context.Context, scope auth.Scope, plan Plan, name string, call tool.Call) (*tool.Preview, error) {
	var preview tool.Preview
	var err error
	switch t := plan.find(name); {
	case t.Target != nil:
		preview, err = t.Target.Preview(ctx, call)
	case t.Endpoint.ID != "":
		call.Arguments = t.sent(call.Arguments)
		preview, err = s.Connections.Preview(ctx, scope, t.Endpoint, t.discovered(), call)
		preview.Fixed = t.Fixed
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &preview, nil
}

// Function returns what the model is told of the plan's tool of that name.
func (p Plan) Function(name string) Function { return p.find(name).Function }

// Sent returns the arguments that a call of the plan's tool of that name sends: the
// model's, with the fixed ones.
func (p Plan) Sent(name string, arguments jsontext.Value) jsontext.Value {
	return p.find(name).sent(arguments)
}
