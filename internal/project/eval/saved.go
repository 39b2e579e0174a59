package eval

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// An outline is what lists show of a version of a suite, so that they need not read its
// document. Its JSON form is stored.
type outline struct {
	Prompt string `json:"prompt"` // empty if the suite holds a prompt of its own
	Cases  int    `json:"cases"`
}

// suiteStore keeps the versions of suites.
func suiteStore() versions.Store[Suite, outline] {
	return versions.Store[Suite, outline]{Kind: versions.Suite}
}

type storedSuite = versions.Version[Suite, outline]

// A Summary is a version of a saved suite, without its document.
type Summary struct {
	versions.Info
	Prompt    string    `json:"prompt" doc:"The saved prompt's name. It is empty if the suite holds a prompt of its own."`
	Cases     int       `json:"cases"`
	UpdatedAt time.Time `json:"updated_at" doc:"When this version was saved."`
}

func newSummary(v storedSuite) Summary {
	return Summary{Info: v.Info, Prompt: v.Derived.Prompt, Cases: v.Derived.Cases, UpdatedAt: v.SavedAt}
}

// Saved is a version of a project's suite.
type Saved struct {
	Summary
	Document Suite            `json:"document"`
	Captured []prompt.Capture `json:"captured,omitzero" doc:"In the reply to a save: the keys that it has made secrets."`
}

// Save adds a version to the suite of that name, and creates the suite if the name is
// new. base is as in versions.Save.
func (s *Service) Save(ctx context.Context, scope auth.Scope, suite Suite, base *versions.Base) (Saved, error) {
	if _, err := suite.compile(s.Schemas); err != nil {
		return Saved{}, err
	}
	suite, promptName, err := s.admit(ctx, scope, suite)
	if err != nil {
		return Saved{}, err
	}
	var stored storedSuite
	err = s.DB.Write(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) (err error) {
		stored, err = suiteStore().Save(tx, versions.Save[Suite, outline]{
			OrgID: scope.OrgID, ProjectID: scope.ProjectID,
			Name: suite.Name, Document: suite, Derived: outline{Prompt: promptName, Cases: len(suite.Cases)}, Base: base,
		})
		if err != nil {
			return err
		}
		return scope.Audit(tx, audit.Saved(audit.Suite, stored.ID, stored.Name, stored.Version))
	})
	saved := Saved{Summary: newSummary(stored), Document: suite}
	if own := suite.Prompt.Document; own != nil {
		saved.Captured = own.Captured()
	}
	return saved, err
}

// Get returns the version that ref names; see versions.Ref.
func (s *Service) Get(ctx context.Context, scope auth.Scope, ref string) (Saved, error) {
	stored, err := suiteStore().Get(s.DB.Read(ctx), scope.ProjectID, ref)
	return Saved{Summary: newSummary(stored), Document: stored.Document}, err
}

// List lists the latest version of each suite, by name. With a prompt's name, it lists the
// suites that test that saved prompt in their latest version or in one with a label, each
// once, in the newest such version.
func (s *Service) List(ctx context.Context, scope auth.Scope, promptName string, page db.Page) (db.List[Summary], error) {
	summaries := suiteStore().WithoutDocuments()
	if promptName == "" {
		list, err := summaries.List(s.DB.Read(ctx), scope.ProjectID, page)
		return versions.Convert(list, newSummary), err
	}
	if err := versions.Prompt.RefuseSelector("prompt", promptName); err != nil {
		return db.List[Summary]{}, err
	}
	current, err := summaries.Current(s.DB.Read(ctx), scope.ProjectID)
	if err != nil {
		return db.List[Summary]{}, err
	}
	var chosen []Summary
	lastName := page.Cursor
	for _, v := range current {
		if v.Name > lastName && v.Derived.Prompt == promptName {
			chosen = append(chosen, newSummary(v))
			lastName = v.Name
		}
	}
	return db.Paged(page, chosen, func(s Summary) string { return s.Name }), nil
}

// Versions lists a suite's versions, newest first.
func (s *Service) Versions(ctx context.Context, scope auth.Scope, idOrName string, page db.Page) (db.List[Summary], error) {
	list, err := suiteStore().WithoutDocuments().History(s.DB.Read(ctx), scope.ProjectID, idOrName, page)
	return versions.Convert(list, newSummary), err
}

// Delete removes a suite with all its versions and its checks, but not their runs.
func (s *Service) Delete(ctx context.Context, scope auth.Scope, idOrName string) error {
	return s.DB.Write(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error {
		deleted, err := versions.Suite.Delete(tx, scope.ProjectID, idOrName, nil)
		if err != nil {
			return err
		}
		if err := s.deleteChecks(tx, scope.ProjectID, deleted.Name); err != nil {
			return err
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Suite, deleted.ID, deleted.Name))
	})
}

// admit validates a suite's prompt. It takes the credentials out of one that the suite
// holds, and returns the name of one that is saved.
func (s *Service) admit(ctx context.Context, scope auth.Scope, suite Suite) (_ Suite, promptName string, err error) {
	pinned, err := pin(ctx, s.Prompts.Offline(), scope, suite.Prompt, suite.Model)
	if suite.Prompt.Document == nil {
		return suite, pinned.Document.Name, err
	}
	pinned.Document.Model = suite.Prompt.Document.Model
	suite.Prompt.Document = &pinned.Document
	return suite, "", err
}

// pin is Prompts.Pin with another model, if one is named.
func pin(ctx context.Context, prompts *prompt.Service, scope auth.Scope, source prompt.Source, model string) (prompt.Pinned, error) {
	if model == "" {
		return prompts.Pin(ctx, scope, source)
	}
	if _, _, err := provider.SplitModel(model); err != nil {
		return prompt.Pinned{}, err
	}
	if source.Document != nil {
		source.Document = new(*source.Document)
		source.Document.Model = model
	}
	pinned, err := prompts.Pin(ctx, scope, source)
	pinned.Document.Model = model
	return pinned, err
}
