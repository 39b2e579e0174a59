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
	"github.com/toolroom-dev/toolroom/internal/store/versions"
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
	var stored storedVersion
	err = s.DB.Write(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) (err error) {
		stored, err = store().Save(tx, versions.Save[graph.Document, fieldPrompts]{
			OrgID: scope.OrgID, ProjectID: scope.ProjectID, Name: doc.Name, Document: v.Document, Derived: v.prompts, Base: base,
		})
		if err != nil {
			return err
		}
		return scope.Audit(tx, audit.Saved(audit.Pipeline, stored.ID, stored.Name, stored.Version))
	})
	if err != nil {
		return Version{}, err
	}
	published, err := s.describe(ctx, scope, stored)
	published.Warnings = v.Warnings()
	for _, field := range slices.Sorted(maps.Keys(v.prompts)) {
		published.Captured = append(published.Captured, v.prompts[field].Document.Captured()...)
	}
	return published, err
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
