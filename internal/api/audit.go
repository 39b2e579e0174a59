package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/audit"
	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/provider"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

type auditParams struct {
	audit.Filter
	db.Page
}

func (s *server) addAuditRoute() {
	handle(group{s, "Audit", inOrg}, route{"GET /audit", admins, "listAuditEntries", "List changes, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p auditParams) (db.List[audit.Entry], error) {
			return s.audit.List(ctx, scope.OrgID, p.Filter, p.Page)
		})
}

// record puts the caller's change in the audit log, unless making it failed. It returns failure.
func (s *server) record(ctx context.Context, change audit.Change, failure error) error {
	return s.recordAs(ctx, callerOf(ctx), change, failure)
}

func (s *server) recordAs(ctx context.Context, c auth.Caller, change audit.Change, failure error) error {
	if failure != nil {
		return failure
	}
	// The change stands, so neither a caller who hangs up nor an error here may hide it.
	if err := s.audit.Record(context.WithoutCancel(ctx), c, exchangeOf(ctx).project, change); err != nil {
		s.Log.Error("a change is missing from the audit log", "actor", c.ID, "action", change.Action, "target", change.Target.ID, "error", err)
	}
	return nil
}

// withFields adds the names of the fields that a request's body has.
func withFields(change audit.Change, body any) audit.Change {
	for field, value := range reflect.ValueOf(body).Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !value.IsZero() {
			change.Fields = append(change.Fields, name)
		}
	}
	return change
}

func newChange(action audit.Action, kind audit.Kind, id, name string, roles []auth.Grant) audit.Change {
	if action == audit.Delete {
		roles = nil
	}
	return audit.Change{Action: action, Target: audit.Target{Kind: kind, ID: id, Name: name}, Detail: audit.Detail{Roles: roles}}
}

func endpointChange(action audit.Action, e endpoint.Endpoint) audit.Change {
	return newChange(action, audit.Endpoint, e.ID, e.Name, nil)
}

func providerChange(action audit.Action, p provider.Provider) audit.Change {
	return newChange(action, audit.Provider, p.ID, p.Name, nil)
}

func secretChange(action audit.Action, s vault.Secret) audit.Change {
	return newChange(action, audit.Secret, s.ID, s.Name, nil)
}

func projectChange(action audit.Action, p auth.Project) audit.Change {
	return newChange(action, audit.Project, p.ID, p.Name, nil)
}

func personChange(action audit.Action, p auth.Person) audit.Change {
	return newChange(action, audit.Person, p.ID, p.Email, p.Roles)
}

func tokenChange(action audit.Action, t auth.Token) audit.Change {
	return newChange(action, audit.Token, t.ID, t.Name, t.Roles)
}

func invitationChange(action audit.Action, i auth.Invitation) audit.Change {
	return newChange(action, audit.Invitation, i.ID, i.Email, i.Roles)
}
