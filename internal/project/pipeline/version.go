package pipeline

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A version is a Version that is ready for tasks.
type version struct {
	*graph.Graph
	versionKey
	prompts map[string]prompt.Pinned // by field
}

const maxCompiledVersions = 256

func (s *Service) version(r db.Reader, key versionKey) (*version, error) {
	s.mu.Lock()
	v := s.compiled[key]
	s.mu.Unlock()
	if v != nil {
		return v, nil
	}
	stored, err := store().ByID(r, key.pipelineID, key.number)
	if err != nil {
		return nil, err
	}
	v = &version{versionKey: key, prompts: stored.Derived}
	var faults []error
	if v.Graph, faults = graph.Compile(stored.Document, v.prompts, s.Schemas); faults != nil {
		return nil, errors.Join(faults...)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.compiled) == maxCompiledVersions {
		clear(s.compiled)
	}
	s.compiled[key] = v
	return v, nil
}

// findVersion returns the version that ref names, ready for tasks; see versions.Ref.
func (s *Service) findVersion(ctx context.Context, scope auth.Scope, ref string) (*version, error) {
	info, err := versions.Pipeline.Resolve(s.DB.Read(ctx), scope.ProjectID, ref)
	if err != nil {
		return nil, err
	}
	return s.version(s.DB.Read(ctx), versionKey{info.ID, info.Version})
}

func (v *version) llmField(name string) (*graph.CompiledField, error) {
	if slot := v.Field(name); slot != nil && slot.Source == graph.FromLLM {
		return slot, nil
	}
	return nil, fault.Invalid("field", "the pipeline has no LLM field %q", name)
}
