package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Publish adds a version to the pipeline that the document names, which it creates
// if need be. If base is set, it must be the latest version, or 0 for a new pipeline.
func (s *Service) Publish(ctx context.Context, scope auth.Scope, doc graph.Document, base *int) (Version, error) {
	v, faults, err := s.pin(ctx, scope, doc)
	if err == nil && faults != nil {
		err = faults[0]
	}
	if err != nil {
		return Version{}, err
	}
	published := Version{Name: doc.Name, Document: v.Document, CreatedAt: db.Now(), Warnings: v.Warnings(), prompts: v.prompts}
	for _, field := range slices.Sorted(maps.Keys(v.prompts)) {
		published.Captured = append(published.Captured, v.prompts[field].Document.Captured()...)
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) error { return insertVersion(tx, scope, &published, v.prompts, base) })
	if err != nil {
		return Version{}, err
	}
	return s.describe(ctx, scope, published)
}

func insertVersion(tx *db.Tx, scope auth.Scope, v *Version, prompts map[string]prompt.Pinned, base *int) error {
	err := tx.Row(`
		INSERT INTO pipelines (id, org_id, project_id, name, latest_version) VALUES ($1, $2, $3, $4, 1)
		ON CONFLICT (project_id, name) DO UPDATE SET latest_version = pipelines.latest_version + 1
		RETURNING id, latest_version`,
		db.NewID("pipe"), scope.OrgID, scope.ProjectID, v.Name).Scan(&v.ID, &v.Version)
	if v.LatestVersion = v.Version; err == nil {
		err = fault.CheckBase("pipeline", v.Name, base, v.Version-1)
	}
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO pipeline_versions (org_id, project_id, pipeline_id, version, document, prompts, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		scope.OrgID, scope.ProjectID, v.ID, v.Version, db.JSON(v.Document), db.JSON(prompts), db.Time(&v.CreatedAt))
	if err != nil {
		return err
	}
	return scope.Audit(tx, audit.Saved(audit.Pipeline, v.ID, v.Name, v.Version))
}

// A Report is all that keeps a document from being published.
type Report struct {
	Faults     []Fault         `json:"faults"`
	Document   *graph.Document `json:"document,omitzero" doc:"As it would be stored, if it has no fault."`
	Standalone *graph.Document `json:"standalone,omitzero" doc:"As that version would have it."`
	Warnings   []string        `json:"warnings,omitzero" doc:"The inputs that nothing reads. They do not keep it from being published."`
}

// A Fault is one flaw of a document.
type Fault struct {
	Location string `json:"location" doc:"Such as nodes[1].fields[0].prompt."`
	Message  string `json:"message"`
}

// Check finds a document's faults, and publishes nothing.
func (s *Service) Check(ctx context.Context, scope auth.Scope, doc graph.Document) (report Report, err error) {
	v, faults, err := s.pin(ctx, scope, doc)
	for _, flaw := range faults {
		problem, _ := errors.AsType[*fault.Error](flaw)
		report.Faults = append(report.Faults, Fault{Location: problem.Field, Message: problem.Message})
	}
	if v != nil {
		report.Document, report.Standalone, report.Warnings = &v.Document, standalone(v.Document, v.prompts), v.Warnings()
	}
	return report, err
}

// pin returns a document as a version with no number, or else its faults.
func (s *Service) pin(ctx context.Context, scope auth.Scope, doc graph.Document) (_ *version, faults []error, err error) {
	if faults = doc.SizeFaults(); faults != nil {
		return nil, faults, nil
	}
	prompts := map[string]prompt.Pinned{}
	doc.Nodes = slices.Clone(doc.Nodes)
	for i := range doc.Nodes {
		fields := slices.Clone(doc.Nodes[i].Fields)
		doc.Nodes[i].Fields = fields
		for j := range fields {
			err := s.pinField(ctx, scope, &fields[j], prompts)
			if _, isFault := errors.AsType[*fault.Error](err); isFault {
				faults = append(faults, fault.At("nodes", i, fault.At("fields", j, err)))
			} else if err != nil {
				return nil, nil, err
			}
		}
	}
	g, flaws := graph.Compile(doc, prompts, s.Schemas)
	if faults = append(flaws, faults...); faults != nil {
		return nil, faults, nil
	}
	return &version{Graph: g, prompts: prompts}, nil, nil
}

// pinField makes a field name its prompt's version, or hold it without credentials.
func (s *Service) pinField(ctx context.Context, scope auth.Scope, field *graph.Field, prompts map[string]prompt.Pinned) error {
	if field.Source != graph.FromLLM || field.Prompt == nil {
		return nil
	}
	pinned, err := s.Prompts.Pin(ctx, scope, *field.Prompt)
	if fault.Is(err, fault.KindNotFound) {
		return fault.Invalid("prompt", "there is no saved prompt %q", field.Prompt.Reference)
	}
	if err != nil {
		return err
	}
	prompts[field.Name], field.Prompt = pinned, &prompt.Source{Document: &pinned.Document}
	if pinned.Version > 0 {
		field.Prompt = &prompt.Source{Reference: fmt.Sprintf("%s@%d", pinned.Document.Name, pinned.Version)}
	}
	return nil
}
