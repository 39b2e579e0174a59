package endpoint

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// discover lists the tools of the connection's definition. Its error is a
// *tool.StageError, or a *fault.Error about the definition.
func (c *connection) discover(ctx context.Context) (found *openapi.API, err error) {
	switch found = new(openapi.API); c.Kind {
	case HTTP:
		found, err = c.importSpec(ctx)
	case Platform:
		found.Catalog, err = c.service.Platform.Discover(ctx, c.Auth.Secret)
	default:
		found.Catalog, err = c.session(c.URL).Discover(ctx)
	}
	if err != nil {
		return nil, c.redactError(err)
	}
	c.filterTools(&found.Catalog)
	redactor := c.currentRedactor()
	for i := range found.Tools {
		t := &found.Tools[i]
		t.Description, t.Parameters, t.Annotations = c.redact(t.Description), redactJSON(redactor, t.Parameters), redactJSON(redactor, t.Annotations)
	}
	found.Title = c.redact(found.Title)
	for i := range found.Warnings {
		found.Warnings[i].Message = c.redact(found.Warnings[i].Message)
	}
	return found, nil
}

// redactJSON leaves alone a secret that happens to spell a number or a keyword.
func redactJSON(redactor secret.Redactor, value jsontext.Value) jsontext.Value {
	if redacted := jsontext.Value(redactor.Redact(string(value))); redacted.IsValid() {
		return redacted
	}
	return value
}

func (c *connection) redactError(err error) error {
	if diagnosis, ok := errors.AsType[*tool.StageError](err); ok {
		return &tool.StageError{Stage: diagnosis.Stage, Message: c.redact(diagnosis.Message), Hint: diagnosis.Hint}
	}
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		redacted := *problem
		redacted.Message = c.redact(problem.Message)
		return &redacted
	}
	return err
}

// asFault makes a failed discovery the user's to read.
func asFault(err error) error {
	if diagnosis, ok := errors.AsType[*tool.StageError](err); ok {
		return fault.New(fault.KindUpstream, "the %s stage failed: %v", strings.ReplaceAll(string(diagnosis.Stage), "_", "-"), diagnosis)
	}
	return err
}

// discoverAndSave stores r in place of old, which is zero if r is new, together
// with its tools. If they cannot be discovered, nothing changes.
func (s *Service) discoverAndSave(ctx context.Context, old, r record, change audit.Change) (Endpoint, error) {
	stored, err := s.readLogin(s.DB.Read(ctx), r.id)
	if err != nil {
		return Endpoint{}, err
	}
	var logins loginStore = storedLogin{s, r}
	draft := &draftLogin{login: r.inheritedLogin(old, stored)}
	if !r.sharesLoginWith(old) {
		logins, stored = draft, draft.login
	}
	found, err := s.try(ctx, r, logins)
	diagnosis, _ := errors.AsType[*tool.StageError](err)
	awaitsSignIn := diagnosis != nil && diagnosis.Stage == tool.StageSignIn && r.Auth.needsPerson() && !stored.connected()
	removesKey := r.Kind == Platform && r.Auth.Type == NoAuth // which must be possible with no local sandbox too
	failure := asFault(err)
	if err != nil && !awaitsSignIn && !removesKey {
		return Endpoint{}, failure
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) (err error) {
		var d discovery
		if r.discovered = found != nil; r.discovered {
			d, err = r.weigh(tx.Reader, found, toolchange.Edit)
		}
		if err == nil {
			err = s.replace(tx, old, r, change)
		}
		if err == nil && draft.login.connected() {
			err = s.writeLogin(tx, r, draft.login)
		}
		if err == nil && r.discovered {
			err = s.saveDiscovery(tx, r, old.changes(), d)
		} else if err == nil && removesKey {
			err = reportFailure(tx, r.id, Discovering, failure, false)
		}
		return err
	})
	if err != nil {
		return Endpoint{}, err
	}
	return s.Get(ctx, r.orgID, r.id)
}

func (s *Service) try(ctx context.Context, r record, logins loginStore) (*openapi.API, error) {
	c := s.connect(r, logins)
	defer s.background.Go(c.close)
	return c.discover(ctx)
}

// Refresh discovers an endpoint's tools again. If that fails, it keeps those it
// had, and the failure is its last.
func (s *Service) Refresh(ctx context.Context, orgID, ref string) (Endpoint, error) {
	if err := s.refresh(ctx, orgID, ref, toolchange.Refresh); err != nil {
		return Endpoint{}, err
	}
	return s.Get(ctx, orgID, ref)
}

func (s *Service) refresh(ctx context.Context, orgID, ref string, cause toolchange.Cause) error {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return err
	}
	c, err := s.adminConnection(ctx, r)
	if err != nil {
		return err
	}
	found, err := c.discover(ctx)
	if err != nil {
		return c.noteFailedDiscovery(ctx, err)
	}
	r = c.record
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		err := tx.ExecOr(changedMeanwhile(r), `UPDATE endpoints SET discovered = TRUE WHERE id = $1 AND revision = $2`, r.id, r.revision)
		if err != nil {
			return err
		}
		d, err := r.weigh(tx.Reader, found, cause)
		if r.discovered = true; err == nil && r.URL != c.URL {
			err = s.save(tx, r)
		}
		if err != nil {
			return err
		}
		if err := s.saveDiscovery(tx, r, r.changes(), d); err != nil || cause == toolchange.Automatic {
			return err
		}
		return audit.Record(tx, orgID, r.change(audit.Refresh))
	})
}

// adminConnection connects to an endpoint that may be switched off.
func (s *Service) adminConnection(ctx context.Context, r record) (*connection, error) {
	if r.undeclared() {
		return nil, r.checkActive()
	}
	return s.connection(ctx, r.orgID, r.id)
}

// Rediscover is Refresh for when no admin has asked for it.
func (s *Service) Rediscover(ctx context.Context, orgID, id string) error {
	return s.refresh(ctx, orgID, id, toolchange.Automatic)
}

// reportSuccess is for a discovery that leaves the tools as they are.
func reportSuccess(tx *db.Tx, id string) error {
	return amendReport(tx, id, func(report *Report) { report.RefreshedAt = db.Now() })
}

func amendReport(tx *db.Tx, id string, amend func(*Report)) error {
	report, err := readReport(tx.Reader, id)
	if err != nil {
		return err
	}
	amend(&report)
	_, err = tx.Exec(`UPDATE endpoints SET report = $2 WHERE id = $1`, id, db.JSON(report))
	return err
}
