package pipeline

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// fieldPrompts are the prompts of a version's LLM fields, by field, as they were when it was published.
type fieldPrompts = map[string]prompt.Pinned

// store keeps each version of a pipeline with the prompts of its fields.
func store() versions.Store[graph.Document, fieldPrompts] {
	return versions.Store[graph.Document, fieldPrompts]{Kind: versions.Pipeline}
}

type storedVersion = versions.Version[graph.Document, fieldPrompts]

// A Version is one publishing of a pipeline, as the API shows it. Only the labels ever change.
type Version struct {
	versions.Info
	Document   graph.Document  `json:"document" doc:"With each saved prompt as name@version, or in full once that prompt has been deleted."`
	Standalone *graph.Document `json:"standalone,omitzero" doc:"The document with the version's own copy of the tool beside each link of an inline prompt. It is absent if that is document itself."`
	CreatedAt  time.Time       `json:"created_at"`

	Captured []prompt.Capture `json:"captured,omitzero" doc:"In the reply to a publishing: the keys that it has made secrets."`
	Warnings []string         `json:"warnings,omitzero" doc:"In the reply to a publishing: the inputs that nothing reads."`
}

// A versionKey names a version.
type versionKey struct {
	pipelineID string
	number     int
}

// find returns the latest version of the pipeline with that id or name, for an operation
// on the tasks of all versions. It refuses a reference to one version.
func find(r db.Reader, scope auth.Scope, idOrName string) (versionKey, error) {
	info, err := versions.Pipeline.Find(r, scope.ProjectID, idOrName)
	return versionKey{info.ID, info.Version}, err
}

// Get returns the version that ref names; see versions.Ref.
func (s *Service) Get(ctx context.Context, scope auth.Scope, ref string) (Version, error) {
	stored, err := store().Get(s.DB.Read(ctx), scope.ProjectID, ref)
	if err != nil {
		return Version{}, err
	}
	return s.describe(ctx, scope, stored)
}

// List lists the latest version of each pipeline, by name.
func (s *Service) List(ctx context.Context, scope auth.Scope, page db.Page) (db.List[Version], error) {
	list, err := store().List(s.DB.Read(ctx), scope.ProjectID, page)
	if err != nil {
		return db.List[Version]{}, err
	}
	return s.describeAll(ctx, scope, list)
}

// Versions lists a pipeline's versions, newest first.
func (s *Service) Versions(ctx context.Context, scope auth.Scope, idOrName string, page db.Page) (db.List[Version], error) {
	list, err := store().History(s.DB.Read(ctx), scope.ProjectID, idOrName, page)
	if err != nil {
		return db.List[Version]{}, err
	}
	return s.describeAll(ctx, scope, list)
}

// Delete removes a pipeline that has no batches, with all its versions.
func (s *Service) Delete(ctx context.Context, scope auth.Scope, idOrName string) error {
	return s.DB.Write(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error {
		deleted, err := versions.Pipeline.Delete(tx, scope.ProjectID, idOrName, func(pipeline versions.Info) error {
			hasBatches, err := db.Column[bool](tx.Row(`SELECT EXISTS (SELECT 1 FROM batches WHERE pipeline_id = $1)`, pipeline.ID))
			if hasBatches {
				return fault.Conflict("the pipeline has tasks; delete its batches first")
			}
			return err
		})
		if err != nil {
			return err
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Pipeline, deleted.ID, deleted.Name))
	})
}
