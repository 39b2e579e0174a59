package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A LiveField is an LLM field that can still start runs, and so would be affected by a
// change to one of its tools.
type LiveField struct {
	PipelineID string
	Pipeline   string
	Version    int
	Field      string
	Prompt     prompt.Pinned
}

// LiveFields returns the LLM fields of the latest and the labelled versions of a project's
// pipelines, and of the older versions that unfinished tasks are on.
func (s *Service) LiveFields(ctx context.Context, scope auth.Scope) ([]LiveField, error) {
	scan := func(row db.Row) (fields []LiveField, err error) {
		var f LiveField
		var prompts map[string]prompt.Pinned
		err = row.Scan(&f.PipelineID, &f.Pipeline, &f.Version, db.JSON(&prompts))
		for _, f.Field = range slices.Sorted(maps.Keys(prompts)) {
			f.Prompt = prompts[f.Field]
			fields = append(fields, f)
		}
		return fields, err
	}
	fields, err := db.All(s.DB.Read(ctx), scan, `
		WITH pipelines AS (SELECT id, name, latest_version FROM documents WHERE project_id = $1 AND kind = 'pipeline')
		SELECT p.id, p.name, v.version, v.derived
		FROM (
			SELECT id AS pipeline_id, latest_version AS version FROM pipelines
			UNION SELECT document_id, version FROM document_labels WHERE document_id IN (SELECT id FROM pipelines)
			UNION SELECT pipeline_id, version FROM tasks
			WHERE status IN ('pending', 'in_progress') AND pipeline_id IN (SELECT id FROM pipelines WHERE latest_version > 1)
		) live
		JOIN pipelines p ON p.id = live.pipeline_id
		JOIN document_versions v ON v.document_id = live.pipeline_id AND v.version = live.version
		ORDER BY p.name, v.version DESC`, scope.ProjectID)
	return slices.Concat(fields...), err
}

// A Use is an LLM field that binds an endpoint.
type Use struct {
	Project  string `json:"project"`
	Pipeline string `json:"pipeline"`
	Field    string `json:"field"`
	ByName   bool   `json:"by_name" doc:"It binds the name, and not the id."`
}

// Uses returns the live fields of an org's projects that bind an endpoint. A field that
// does so in several versions is there once.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) (uses []Use, err error) {
	projects, err := auth.OrgProjects(s.DB.Read(ctx), orgID)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		fields, err := s.LiveFields(ctx, auth.Scope{OrgID: orgID, ProjectID: project.ID})
		if err != nil {
			return nil, err
		}
		for _, f := range fields {
			if f.Prompt.Binds(e) {
				uses = addUse(uses, Use{project.Name, f.Pipeline, f.Field, f.Prompt.Binds(e.OnlyName())})
			}
		}
	}
	return uses, nil
}

// addUse appends a use, or merges it with that of the same field in another version.
func addUse(uses []Use, use Use) []Use {
	i := slices.IndexFunc(uses, func(u Use) bool {
		return u.Project == use.Project && u.Pipeline == use.Pipeline && u.Field == use.Field
	})
	if i < 0 {
		return append(uses, use)
	}
	uses[i].ByName = uses[i].ByName || use.ByName
	return uses
}
