package connection

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Caller is a run that calls tools. The Person of its Scope is the one for whom the run acts.
type Caller struct {
	auth.Scope
	platform.Run
}

// Equip gives t the backend that calls one of an endpoint's tools for a run. Each attempt
// reads the endpoint's present credentials, and whether the project may still use it.
func (p *Pool) Equip(t *tool.Tool, caller Caller, target endpoint.Target, found tool.Discovered) {
	t.Backend = tool.BackendFunc(func(ctx context.Context, call tool.Call) (tool.Result, error) {
		c, address, err := p.forRun(ctx, caller.Scope, target)
		if err != nil {
			return tool.Result{}, err
		}
		c, err = p.forOwner(ctx, c, login.OwnerIn(caller.Scope))
		if fault.Is(err, fault.KindConflict) {
			return tool.Result{}, err
		}
		if err != nil {
			return tool.Result{}, &tool.Failure{Kind: tool.NotTaken, Message: "the login could not be read: " + err.Error()}
		}
		return c.call(ctx, caller.Run, address, found, call)
	})
	if target.Kind == endpoint.Platform {
		p.Platform.Prepare(t, found.Name, caller.Run)
	}
}

// Unreachable returns the error that a run's call to the target would now meet before
// anything is sent, such as that the endpoint is switched off. It is nil if there is none.
func (p *Pool) Unreachable(ctx context.Context, scope auth.Scope, target endpoint.Target) error {
	_, _, err := p.forRun(ctx, scope, target)
	return err
}

// forRun returns the connection and the address for a run's call. Its error is worded for
// the model.
func (p *Pool) forRun(ctx context.Context, scope auth.Scope, target endpoint.Target) (c *Conn, address string, err error) {
	c, err = p.get(ctx, scope.OrgID, target.ID)
	if fault.Is(err, fault.KindNotFound) {
		return nil, "", fmt.Errorf("the endpoint %q has been deleted", target.Name)
	}
	if err != nil {
		return nil, "", &tool.Failure{Kind: tool.NotTaken, Message: "the endpoint could not be read: " + err.Error()}
	}
	if err := c.record.Unusable(); err != nil {
		return nil, "", err
	}
	if !c.record.Allows(scope.ProjectID) {
		return nil, "", fmt.Errorf("this project may no longer use the endpoint %q", c.record.Name)
	}
	address, ok := c.record.AddressOf(target)
	if !ok {
		return nil, "", fmt.Errorf("the endpoint %q has moved since this run began, and its credentials are for its new address only", c.record.Name)
	}
	return c, address, nil
}

// Try calls a tool once for an admin, as a run would, but outside any run.
func (c *Conn) Try(ctx context.Context, t tool.Discovered, arguments jsontext.Value) tool.Trial {
	run := platform.Run{ID: db.NewID("try"), Priority: pool.Interactive}
	tried := tool.Tool{
		Schema: c.pool.Schemas.Deferred(t.Parameters),
		Policy: tool.Policy{TimeoutMS: c.record.CallTimeoutMS(c.pool.Limits)},
		Backend: tool.BackendFunc(func(ctx context.Context, call tool.Call) (tool.Result, error) {
			return c.call(ctx, run, c.record.URL, t, call)
		}),
	}
	if c.record.Kind == endpoint.Platform {
		c.pool.Platform.Prepare(&tried, t.Name, run)
		defer c.pool.Platform.Release(run.ID)
	}
	return tried.Try(ctx, arguments)
}

// call makes one attempt at a tool of the server at address. It redacts what comes back,
// and keeps the endpoint's last failure up to date.
func (c *Conn) call(ctx context.Context, run platform.Run, address string, t tool.Discovered, call tool.Call) (tool.Result, error) {
	// A run in progress, or a held change, may have a tool from before the filter was declared.
	if c.record.Withholds(t.Name) {
		return tool.Result{}, fault.New(fault.KindNotFound, "the config file leaves the tool %q out of the endpoint %q", t.Name, c.record.Name)
	}
	if report := call.OnProgress; report != nil {
		call.OnProgress = func(p tool.Progress) {
			p.Message = c.redact(p.Message)
			report(p)
		}
	}
	result, err := c.callByKind(ctx, run, address, t, call)
	if err != nil {
		result = tool.Result{}
		err = c.redactCallError(err)
	}
	result = result.Redacted(c.currentRedactor())
	if address == c.record.URL { // an address that the endpoint has left says nothing of its health
		_ = c.noteCall(ctx, t.Name, err) // the call's outcome matters more, and the next call tries again
	}
	return result, err
}

func (c *Conn) callByKind(ctx context.Context, run platform.Run, address string, t tool.Discovered, call tool.Call) (tool.Result, error) {
	switch c.record.Kind {
	case endpoint.HTTP:
		req, err := openapi.NewRequest(ctx, address, t.Route, call)
		if err != nil {
			return tool.Result{}, err
		}
		return c.sender().Send(req, t.ReadOnly, secret.Redactor{})
	case endpoint.Platform:
		return c.pool.Platform.Call(ctx, c.record.Auth.Secret, t.Name, run, call)
	default:
		return c.session(address).Call(ctx, t, call)
	}
}
