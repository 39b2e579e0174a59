package prompt

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Version is one save of a prompt. Only the labels ever change.
type Version struct {
	ID            string         `json:"id" doc:"The prompt's, and the same in all its versions."`
	Name          string         `json:"name"`
	Version       int            `json:"version"`
	LatestVersion int            `json:"latest_version"`
	Labels        map[string]int `json:"labels" doc:"All the prompt's labels, and the versions that they point at."`
	Variables     []string       `json:"variables"`
	Document      Document       `json:"document"`
	Standalone    *Document      `json:"standalone,omitzero" doc:"The document as it runs, with the version's own copy of the tool beside each link. It is absent if that is document itself."`
	CreatedAt     time.Time      `json:"created_at"`
	Captured      []Capture      `json:"captured,omitzero" doc:"In the reply to a save: the keys that it has made secrets."`

	linked linkedTools
}

const selectVersions = `
	SELECT p.id, p.name, v.version, p.latest_version, v.document, v.linked_tools, v.created_at
	FROM prompts p JOIN prompt_versions v ON v.prompt_id = p.id `

func scanVersion(row db.Row) (v Version, err error) {
	err = row.Scan(&v.ID, &v.Name, &v.Version, &v.LatestVersion, db.JSON(&v.Document), db.JSON(&v.linked), db.Time(&v.CreatedAt))
	return v, err
}

// describe adds what people want to know of a version, and a run does not.
func describe(r db.Reader, v Version) (_ Version, err error) {
	v.Variables = v.Document.Variables()
	if len(v.linked) > 0 {
		v.Standalone = new(v.pinned().Standalone())
	}
	v.Labels, err = labelsOf(r, v.ID)
	return v, err
}

// Save adds a version to the prompt that the document names, which it creates
// if need be. If base is set, it must be the latest version, or 0 for a new
// prompt, so that nobody saves over a change that they have not seen.
func (s *Service) Save(ctx context.Context, scope auth.Scope, doc Document, base *int) (Version, error) {
	if err := document.CheckName("name", doc.Name); err != nil {
		return Version{}, err
	}
	v, err := s.draft(ctx, scope, doc)
	if err != nil {
		return Version{}, err
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		if err := insertVersion(tx, scope, &v, base); err != nil {
			return err
		}
		return scope.Audit(tx, audit.Saved(audit.Prompt, v.ID, v.Name, v.Version))
	})
	if err != nil {
		return Version{}, err
	}
	return describe(s.DB.Read(ctx), v)
}

// Check returns a document as Save would store it, or its first fault.
func (s *Service) Check(ctx context.Context, scope auth.Scope, doc Document) (Document, error) {
	v, err := s.draft(ctx, scope, doc)
	return v.Document, err
}

// draft returns a document as a version that has no number yet.
func (s *Service) draft(ctx context.Context, scope auth.Scope, doc Document) (Version, error) {
	doc, linked, err := s.admit(ctx, scope, doc)
	if err == nil {
		err = s.hideEarlierCopies(ctx, scope, doc.Captured())
	}
	if err == nil {
		_, err = s.planUnfilled(ctx, scope, Pinned{Document: doc, Linked: linked})
	}
	return Version{Name: doc.Name, Document: doc, CreatedAt: db.Now(), Captured: doc.Captured(), linked: linked}, err
}

func insertVersion(tx *db.Tx, scope auth.Scope, v *Version, base *int) error {
	err := tx.Row(`
		INSERT INTO prompts (id, org_id, project_id, name, latest_version) VALUES ($1, $2, $3, $4, 1)
		ON CONFLICT (project_id, name) DO UPDATE SET latest_version = prompts.latest_version + 1
		RETURNING id, latest_version`,
		db.NewID("prompt"), scope.OrgID, scope.ProjectID, v.Name).Scan(&v.ID, &v.Version)
	if v.LatestVersion = v.Version; err == nil {
		err = fault.CheckBase("prompt", v.Name, base, v.Version-1)
	}
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO prompt_versions (org_id, project_id, prompt_id, version, document, linked_tools, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		scope.OrgID, scope.ProjectID, v.ID, v.Version, db.JSON(v.Document), db.JSON(v.linked), db.Time(&v.CreatedAt))
	if err != nil {
		return err
	}
	return recordBindings(tx, scope, v)
}

// Get returns the version that ref names: a prompt's id or name, and optionally
// @ and a version or a label.
func (s *Service) Get(ctx context.Context, scope auth.Scope, ref string) (Version, error) {
	v, err := findVersion(s.DB.Read(ctx), scope, ref)
	if err != nil {
		return v, err
	}
	return describe(s.DB.Read(ctx), v)
}

func findVersion(r db.Reader, scope auth.Scope, ref string) (Version, error) {
	name, selector, selects := strings.Cut(ref, "@")
	if !selects || selector == latestLabel {
		v, err := scanVersion(r.Row(selectVersions+`WHERE p.project_id = $1 AND (p.id = $2 OR p.name = $2) AND v.version = p.latest_version`,
			scope.ProjectID, name))
		return v, db.OrNotFound(err, "prompt", name)
	}
	id, _, err := findPrompt(r, scope, name)
	if err != nil {
		return Version{}, err
	}
	number, err := strconv.ParseInt(selector, 10, 32)
	if err != nil {
		if number, err = labelled(r, id, selector); err != nil {
			return Version{}, db.OrNotFound(err, "label", ref)
		}
	}
	v, err := scanVersion(r.Row(selectVersions+`WHERE p.id = $1 AND v.version = $2`, id, number))
	return v, db.OrNotFound(err, "version", ref)
}

func findPrompt(r db.Reader, scope auth.Scope, ref string) (id string, latest int, err error) {
	err = r.Row(`SELECT id, latest_version FROM prompts WHERE project_id = $1 AND (id = $2 OR name = $2)`,
		scope.ProjectID, ref).Scan(&id, &latest)
	return id, latest, db.OrNotFound(err, "prompt", ref)
}

// List lists the latest version of each prompt, by name.
func (s *Service) List(ctx context.Context, scope auth.Scope, page db.Page) (db.List[Version], error) {
	versions, err := listVersions(s.DB.Read(ctx),
		selectVersions+`WHERE p.project_id = $1 AND v.version = p.latest_version AND p.name > $2 ORDER BY p.name LIMIT $3`,
		scope.ProjectID, page.Cursor, page.Fetch())
	return db.Paged(page, versions, func(v Version) string { return v.Name }), err
}

// Versions lists a prompt's versions, newest first.
func (s *Service) Versions(ctx context.Context, scope auth.Scope, ref string, page db.Page) (list db.List[Version], err error) {
	id, _, err := findPrompt(s.DB.Read(ctx), scope, ref)
	if err != nil {
		return list, err
	}
	before, err := page.Number(math.MaxInt32)
	if err != nil {
		return list, err
	}
	versions, err := listVersions(s.DB.Read(ctx),
		selectVersions+`WHERE p.id = $1 AND v.version < $2 ORDER BY v.version DESC LIMIT $3`, id, before, page.Fetch())
	return db.Paged(page, versions, func(v Version) string { return strconv.Itoa(v.Version) }), err
}

func listVersions(r db.Reader, query string, args ...any) ([]Version, error) {
	versions, err := db.All(r, scanVersion, query, args...)
	for i := 0; i < len(versions) && err == nil; i++ {
		versions[i], err = describe(r, versions[i])
	}
	return versions, err
}

// Delete removes a prompt with all its versions. Its runs stay.
func (s *Service) Delete(ctx context.Context, scope auth.Scope, ref string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		var id, name string
		err := tx.Row(`DELETE FROM prompts WHERE project_id = $1 AND (id = $2 OR name = $2) RETURNING id, name`, scope.ProjectID, ref).Scan(&id, &name)
		if err != nil {
			return db.OrNotFound(err, "prompt", ref)
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Prompt, id, name))
	})
}

// Seed saves a document once in the life of the install, so that it does not
// come back after someone has deleted it.
func (s *Service) Seed(ctx context.Context, scope auth.Scope, doc Document) error {
	v, err := s.draft(ctx, scope, doc)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		if _, first, err := tx.Remember("seeded_prompt:"+doc.Name, scope.ProjectID); err != nil || !first {
			return err
		}
		return insertVersion(tx, scope, &v, nil)
	})
}
