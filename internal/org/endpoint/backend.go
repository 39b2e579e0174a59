package endpoint

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Caller is a run that calls tools.
type Caller struct {
	auth.Scope
	platform.Run
}

// A backend calls one tool of a Target. For each attempt it reads the endpoint's
// credentials, and whether the project may still use it.
type backend struct {
	service *Service
	caller  Caller
	target  Target
	tool    tool.Discovered
}

// Equip makes t call a tool that Select has returned.
func (s *Service) Equip(t *tool.Tool, caller Caller, target Target, found tool.Discovered) {
	t.Backend = &backend{service: s, caller: caller, target: target, tool: found}
	if target.Kind == Platform {
		s.Platform.Prepare(t, found.Name, caller.Run)
	}
}

// Quota returns an endpoint's own pool, or nil if it is gone.
func (s *Service) Quota(ctx context.Context, orgID, id string) *pool.Pool {
	if c, err := s.connection(ctx, orgID, id); err == nil {
		return c.quota
	}
	return nil // the call will say why
}

// Call implements tool.Backend.
func (b *backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	c, err := b.service.reach(ctx, b.caller.Scope, b.target)
	if err != nil {
		return tool.Result{}, err
	}
	address, _ := c.addressOf(b.target)
	return c.call(ctx, b.caller.Run, address, b.tool, call)
}

// reach returns the connection for a run's call, or tells the model why there is none.
func (s *Service) reach(ctx context.Context, scope auth.Scope, target Target) (*connection, error) {
	c, err := s.connection(ctx, scope.OrgID, target.ID)
	if fault.Is(err, fault.KindNotFound) {
		return nil, fmt.Errorf("the endpoint %q has been deleted", target.Name)
	}
	if err != nil {
		return nil, &tool.Failure{Kind: tool.NotTaken, Message: "the endpoint could not be read: " + err.Error()}
	}
	switch err := c.checkActive(); {
	case err != nil:
		return nil, err
	case !c.allows(scope.ProjectID):
		return nil, fmt.Errorf("this project may no longer use the endpoint %q", c.Name)
	case !c.reaches(target):
		return nil, fmt.Errorf("the endpoint %q has moved since this run began, and its credentials are for its new address only", c.Name)
	default:
		return c, nil
	}
}

// reaches reports whether the endpoint can still be called as a run found it.
// An origin that it has left can be, if calls need no credential.
func (c *connection) reaches(target Target) bool {
	anonymous := c.Command == "" && len(c.supplied()) == 0
	_, hasKeys := c.addressOf(target)
	return c.Kind == target.Kind && hasKeys && (c.origin == originOf(target.URL) || anonymous && target.URL != "")
}

// call makes one attempt at a tool of the server at address, and keeps the endpoint's last failure up to date.
func (c *connection) call(ctx context.Context, run platform.Run, address string, t tool.Discovered, call tool.Call) (tool.Result, error) {
	result, err := c.attempt(ctx, run, address, t, call)
	if address == c.URL {
		_ = c.noteCall(ctx, t.Name, err) // the call's outcome matters more, and the next call tries again
	}
	return result, err
}

func (c *connection) attempt(ctx context.Context, run platform.Run, address string, t tool.Discovered, call tool.Call) (result tool.Result, err error) {
	if err := c.checkFilter(t.Name); err != nil {
		return result, err
	}
	if report := call.OnProgress; report != nil {
		call.OnProgress = func(p tool.Progress) {
			p.Message = c.redact(p.Message)
			report(p)
		}
	}
	switch c.Kind {
	case HTTP:
		result, err = c.callHTTP(ctx, address, t, call)
	case Platform:
		result, err = c.service.Platform.Call(ctx, c.Auth.Secret, t.Name, run, call)
	default:
		result, err = c.session(address).Call(ctx, t, call)
	}
	// Only now, as a token may have been renewed on the way.
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		redacted := *failure
		redacted.Message = c.redact(failure.Message)
		return tool.Result{}, &redacted
	}
	if err != nil {
		return tool.Result{}, errors.New(c.redact(err.Error()))
	}
	result.Text = c.redact(result.Text)
	return result, nil
}

func (c *connection) callHTTP(ctx context.Context, baseURL string, t tool.Discovered, call tool.Call) (tool.Result, error) {
	req, err := openapi.NewRequest(ctx, baseURL, t.Route, call)
	if err != nil {
		return tool.Result{}, err
	}
	return httptool.Sender{Client: c.client, MaxBytes: c.service.Limits.MaxReplyBytes}.Send(req, t.ReadOnly, secret.Redactor{})
}

// Try calls a tool once by hand, as a run would, even if the endpoint is switched off.
func (s *Service) Try(ctx context.Context, orgID, ref, name string, arguments jsontext.Value) (tool.Trial, error) {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return tool.Trial{}, err
	}
	t, err := r.findTool(s.DB.Read(ctx), name)
	if err != nil {
		return tool.Trial{}, err
	}
	c, err := s.adminConnection(ctx, r)
	if err != nil {
		return tool.Trial{}, err
	}
	run := platform.Run{ID: db.NewID("try"), Priority: pool.Interactive}
	tried := tool.Tool{
		Schema: s.Schemas.Deferred(t.Parameters),
		Policy: tool.Policy{TimeoutMS: r.selection(s.Limits).TimeoutMS},
		Backend: tool.BackendFunc(func(ctx context.Context, call tool.Call) (tool.Result, error) {
			return c.call(ctx, run, c.URL, t, call)
		}),
	}
	if r.Kind == Platform {
		s.Platform.Prepare(&tried, t.Name, run)
		defer s.Platform.Release(run.ID)
	}
	return tried.Try(ctx, arguments), nil
}
