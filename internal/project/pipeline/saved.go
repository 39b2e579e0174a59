package pipeline

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Version is one publishing of a pipeline. It never changes.
type Version struct {
	ID            string          `json:"id" doc:"The pipeline's, and the same in all its versions."`
	Name          string          `json:"name"`
	Version       int             `json:"version"`
	LatestVersion int             `json:"latest_version"`
	Document      graph.Document  `json:"document" doc:"With each saved prompt as name@version, or in full once that prompt has been deleted."`
	Standalone    *graph.Document `json:"standalone,omitzero" doc:"The document with the version's own copy of the tool beside each link of an inline prompt. It is absent if that is document itself."`
	CreatedAt     time.Time       `json:"created_at"`

	Captured []prompt.Capture `json:"captured,omitzero" doc:"In the reply to a publishing: the keys that it has made secrets."`
	Warnings []string         `json:"warnings,omitzero" doc:"In the reply to a publishing: the inputs that nothing reads."`

	prompts map[string]prompt.Pinned // by field
}

const selectVersions = `
	SELECT p.id, p.name, v.version, p.latest_version, v.document, v.prompts, v.created_at
	FROM pipelines p JOIN pipeline_versions v ON v.pipeline_id = p.id `

func scanVersion(row db.Row) (v Version, err error) {
	err = row.Scan(&v.ID, &v.Name, &v.Version, &v.LatestVersion, db.JSON(&v.Document), db.JSON(&v.prompts), db.Time(&v.CreatedAt))
	return v, err
}

// A versionKey names a version.
type versionKey struct {
	pipelineID string
	number     int
}

// find resolves a pipeline's id or name, and optionally @ and a version.
func find(r db.Reader, scope auth.Scope, ref string) (key versionKey, err error) {
	name, selector, selects := strings.Cut(ref, "@")
	err = r.Row(`SELECT id, latest_version FROM pipelines WHERE project_id = $1 AND (id = $2 OR name = $2)`, scope.ProjectID, name).
		Scan(&key.pipelineID, &key.number)
	if err != nil || !selects {
		return key, db.OrNotFound(err, "pipeline", name)
	}
	latest := key.number
	if key.number, err = strconv.Atoi(selector); err != nil || key.number < 1 || key.number > latest {
		return key, fault.NotFound("version", ref)
	}
	return key, nil
}

// Get returns the version that ref names: a pipeline's id or name, and optionally @ and a number.
func (s *Service) Get(ctx context.Context, scope auth.Scope, ref string) (Version, error) {
	key, err := find(s.DB.Read(ctx), scope, ref)
	if err != nil {
		return Version{}, err
	}
	v, err := scanVersion(s.DB.Read(ctx).Row(selectVersions+`WHERE p.id = $1 AND v.version = $2`, key.pipelineID, key.number))
	if err != nil {
		return v, db.OrNotFound(err, "pipeline", ref)
	}
	return s.describe(ctx, scope, v)
}

// List lists the latest version of each pipeline, by name.
func (s *Service) List(ctx context.Context, scope auth.Scope, page db.Page) (db.List[Version], error) {
	versions, err := s.listVersions(ctx, scope,
		selectVersions+`WHERE p.project_id = $1 AND v.version = p.latest_version AND p.name > $2 ORDER BY p.name LIMIT $3`,
		scope.ProjectID, page.Cursor, page.Fetch())
	return db.Paged(page, versions, func(v Version) string { return v.Name }), err
}

// Versions lists a pipeline's versions, newest first.
func (s *Service) Versions(ctx context.Context, scope auth.Scope, ref string, page db.Page) (list db.List[Version], err error) {
	key, err := find(s.DB.Read(ctx), scope, ref)
	if err != nil {
		return list, err
	}
	before, err := page.Number(math.MaxInt32)
	if err != nil {
		return list, err
	}
	versions, err := s.listVersions(ctx, scope,
		selectVersions+`WHERE p.id = $1 AND v.version < $2 ORDER BY v.version DESC LIMIT $3`, key.pipelineID, before, page.Fetch())
	return db.Paged(page, versions, func(v Version) string { return strconv.Itoa(v.Version) }), err
}

// Delete removes a pipeline that has no batches.
func (s *Service) Delete(ctx context.Context, scope auth.Scope, ref string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		key, err := find(tx.Reader, scope, ref)
		if strings.Contains(ref, "@") {
			err = fault.Conflict("a version cannot be deleted by itself")
		}
		if err != nil {
			return err
		}
		name, err := db.Column[string](tx.Row(`
			DELETE FROM pipelines WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM batches WHERE pipeline_id = $1)
			RETURNING name`, key.pipelineID))
		if db.NoRows(err) {
			return fault.Conflict("the pipeline has tasks; delete its batches first")
		}
		if err != nil {
			return err
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Pipeline, key.pipelineID, name))
	})
}
