package pipeline

import (
	"context"
	"errors"
	"reflect"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// fieldPrompts are the prompts of a version's LLM fields, by field, as they were when
// it was published. A later change to a saved prompt does not reach them.
type fieldPrompts = map[string]prompt.Pinned

// A storedVersion is a version as it is read from the database, before it is compiled.
type storedVersion = versions.Version[graph.Document, fieldPrompts]

// versionStore keeps each version of a pipeline with the prompts of its fields.
func versionStore() versions.Store[graph.Document, fieldPrompts] {
	return versions.Store[graph.Document, fieldPrompts]{Kind: versions.Pipeline}
}

// A versionKey names one version of one pipeline.
type versionKey struct {
	pipelineID string
	number     int
}

// A version is a stored version that has been compiled for tasks. It never changes,
// so all its tasks share it.
type version struct {
	*graph.Graph
	versionKey
	prompts fieldPrompts
}

// maxCompiledVersions is the size at which the cache of versions is emptied.
const maxCompiledVersions = 256

// loadVersion returns a version from the cache, or else reads and compiles it. The
// caller has made sure that the pipeline is in its project.
func (s *Service) loadVersion(r db.Reader, key versionKey) (*version, error) {
	s.mu.Lock()
	v := s.compiled[key]
	s.mu.Unlock()
	if v != nil {
		return v, nil
	}

	stored, err := versionStore().ByID(r, key.pipelineID, key.number)
	if err != nil {
		return nil, err
	}
	g, faults := graph.Compile(stored.Document, stored.Derived, s.Schemas)
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	v = &version{Graph: g, versionKey: key, prompts: stored.Derived}

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.compiled) == maxCompiledVersions {
		clear(s.compiled)
	}
	s.compiled[key] = v
	return v, nil
}

// forgetVersions empties the cache. An upgrade that has read versions calls it, as a
// later upgrade may rewrite their prompts.
func (s *Service) forgetVersions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.compiled)
}

// findVersion returns the version that ref names, ready for tasks; see versions.Ref.
func (s *Service) findVersion(ctx context.Context, scope auth.Scope, ref string) (*version, error) {
	info, err := versions.Pipeline.Resolve(s.DB.Read(ctx), scope.ProjectID, ref)
	if err != nil {
		return nil, err
	}
	return s.loadVersion(s.DB.Read(ctx), versionKey{info.ID, info.Version})
}

// latestVersion returns the latest version of the pipeline with that id or name, for an
// operation on the tasks of all versions. It refuses a reference to one version.
func latestVersion(r db.Reader, scope auth.Scope, idOrName string) (versionKey, error) {
	info, err := versions.Pipeline.Find(r, scope.ProjectID, idOrName)
	return versionKey{info.ID, info.Version}, err
}

// documentsOf returns the documents of all a pipeline's versions, with version 1 first.
func documentsOf(r db.Reader, pipelineID string) ([]graph.Document, error) {
	stored, err := versionStore().AllByID(r, pipelineID)
	documents := make([]graph.Document, len(stored))
	for i, v := range stored {
		documents[i] = v.Document
	}
	return documents, err
}

// llmField returns the LLM field that a request names, or a fault at its "field".
func (v *version) llmField(name string) (*graph.CompiledField, error) {
	if field := v.Field(name); field != nil && field.Source == graph.FromLLM {
		return field, nil
	}
	return nil, fault.Invalid("field", "the pipeline has no LLM field %q", name)
}

// sameAs reports whether a task would be treated alike in both versions.
func (v *version) sameAs(other *version) bool {
	return reflect.DeepEqual(v.Document, other.Document) && reflect.DeepEqual(v.prompts, other.prompts)
}
