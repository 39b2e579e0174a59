package engine

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// This file keeps the logins of the person for whom a run acts to that person. Others may read
// the run and answer its calls, but they get no link to connect in that person's name, and
// cannot tell the run what else to do.

// Wait is the Hub's, with a login_url for each call that waits for the scope's person.
func (s *Service) Wait(ctx context.Context, scope auth.Scope, id string, timeout time.Duration) (run.Run, error) {
	result, err := s.Hub.Wait(ctx, scope, id, timeout)
	if err != nil {
		return result, err
	}
	for i := range result.ToolCalls {
		if err := s.AddLoginURL(ctx, scope, &result.ToolCalls[i]); err != nil {
			return run.Run{}, err
		}
	}
	return result, nil
}

// Watch is the Hub's, with a login_url as in Wait.
func (s *Service) Watch(ctx context.Context, scope auth.Scope, id string, after int64, send func([]run.Event) error) error {
	return s.Hub.Watch(ctx, scope, id, after, func(events []run.Event) error {
		for _, event := range events {
			if data, ok := event.Data.(*run.CallEvent); ok {
				if err := s.AddLoginURL(ctx, scope, &data.Call); err != nil {
					return err
				}
			}
		}
		return send(events)
	})
}

// AddLoginURL gives a new link to a call that waits for a person's own login, if the scope's
// caller acts for that person: as that member, or as a delegate token for an application's user.
// Anyone else could sign in with an account of their own, and lure the user into finishing that.
// Every caller is told whom the call waits for.
func (s *Service) AddLoginURL(ctx context.Context, scope auth.Scope, call *run.Call) error {
	awaited := call.Awaits
	if awaited.Person.IsNobody() {
		return nil
	}
	reader := s.DB.Read(context.WithoutCancel(ctx)) // a wait that has ended with ctx still gets its link
	r, err := s.Logins.Records.Find(reader, scope.OrgID, awaited.EndpointID)
	if err != nil || !r.Auth.PerPerson {
		return unlessNotFound(err)
	}
	call.LoginOf = run.LoginOwner{EndpointID: r.ID, MemberID: awaited.Person.MemberID, OnBehalfOf: awaited.Person.User}
	if awaited.Person.User != "" && scope.Person.IsNobody() {
		if _, err := auth.FindApplication(reader, scope.CallerID, scope.ProjectID); err != nil {
			return unlessNotFound(err)
		}
		scope.Person = awaited.Person
	}
	if scope.Person != awaited.Person || !login.IsConnectable(r, login.OwnerIn(scope)) {
		return nil
	}
	link, err := s.Logins.NewLink(scope, r)
	call.LoginURL = link.URL
	return err
}

func unlessNotFound(err error) error {
	if fault.Is(err, fault.KindNotFound) {
		return nil
	}
	return err
}

// RefuseOthers returns a fault if by does not act for the run's person, and yet would steer what
// is sent to one of the endpoints under that person's own login. action says how.
func (s *Service) RefuseOthers(ctx context.Context, by auth.Scope, state *journal.State, action string, endpointIDs ...string) error {
	if !state.ActsForAnother(by.Person) || state.Tools == run.Recorded {
		return nil
	}
	for _, id := range endpointIDs {
		r, err := s.Logins.Records.Find(s.DB.Read(ctx), state.Scope.OrgID, id)
		if err := unlessNotFound(err); err != nil {
			return err
		}
		if !r.Auth.PerPerson {
			continue
		}
		if state.OnBehalfOf != "" {
			return fault.Forbidden("the run uses the login of the user %q for %s, so only a request on behalf of that user may %s", state.OnBehalfOf, r.Name, action)
		}
		return fault.Forbidden("the run uses another person's own login for %s, so only they may %s", r.Name, action)
	}
	return nil
}
