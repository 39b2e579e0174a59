package prompt

import (
	"context"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// latestLabel always points at the newest version.
const latestLabel = "latest"

// A label starts with a letter, so that it cannot be taken for a version.
var labelPattern = regexp.MustCompile(`^\pL[\pL\pN._-]{0,63}$`)

// A Label is a movable name for a version.
type Label struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
}

// SetLabel points a prompt's label at a version, wherever it pointed before.
func (s *Service) SetLabel(ctx context.Context, scope auth.Scope, ref string, label Label) error {
	if !labelPattern.MatchString(label.Name) || label.Name == latestLabel {
		return fault.Invalid("label", "must start with a letter, have at most 64 letters, digits, ., _ or -, and not be %s", latestLabel)
	}
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		id, latest, err := findPrompt(tx.Reader, scope, ref)
		if err != nil {
			return err
		}
		if err := fault.Between("version", label.Version, 1, latest); err != nil {
			return err
		}
		_, err = tx.Exec(`
			INSERT INTO prompt_labels (org_id, project_id, prompt_id, name, version) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (prompt_id, name) DO UPDATE SET version = excluded.version`,
			scope.OrgID, scope.ProjectID, id, label.Name, label.Version)
		if err != nil {
			return err
		}
		return auditLabel(tx, scope, audit.Label, id, label)
	})
}

// DeleteLabel removes a prompt's label.
func (s *Service) DeleteLabel(ctx context.Context, scope auth.Scope, ref, label string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		id, _, err := findPrompt(tx.Reader, scope, ref)
		if err != nil {
			return err
		}
		version, err := db.Column[int](tx.Row(`DELETE FROM prompt_labels WHERE prompt_id = $1 AND name = $2 RETURNING version`, id, label))
		if err != nil {
			return db.OrNotFound(err, "label", label)
		}
		return auditLabel(tx, scope, audit.Unlabel, id, Label{Name: label, Version: version})
	})
}

func auditLabel(tx *db.Tx, scope auth.Scope, action audit.Action, promptID string, label Label) error {
	name, err := db.Column[string](tx.Row(`SELECT name FROM prompts WHERE id = $1`, promptID))
	if err != nil {
		return err
	}
	change := audit.New(action, audit.Prompt, promptID, name)
	change.Label, change.Version = label.Name, label.Version
	return scope.Audit(tx, change)
}

func labelled(r db.Reader, promptID, label string) (version int64, err error) {
	return db.Column[int64](r.Row(`SELECT version FROM prompt_labels WHERE prompt_id = $1 AND name = $2`, promptID, label))
}

func labelsOf(r db.Reader, promptID string) (map[string]int, error) {
	labels, err := db.All(r, func(row db.Row) (l Label, err error) {
		err = row.Scan(&l.Name, &l.Version)
		return l, err
	}, `SELECT name, version FROM prompt_labels WHERE prompt_id = $1`, promptID)
	versions := make(map[string]int, len(labels))
	for _, label := range labels {
		versions[label.Name] = label.Version
	}
	return versions, err
}
