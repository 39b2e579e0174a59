package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type auditParams struct {
	audit.Filter
	db.Page
}

func (s *server) addAuditRoute() {
	handle(group{s, "Audit", inOrg}, route{"GET /audit", admins, "listAuditEntries", "List changes, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p auditParams) (db.List[audit.Entry], error) {
			return audit.List(s.DB.Read(ctx), scope.OrgID, p.Filter, p.Page)
		})
}
