// Package auth owns orgs, their projects, and who may act in them.
package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Scope is where a request acts. Every query of a feature is limited to one.
type Scope struct {
	OrgID      string
	ProjectID  string
	CallerID   string // the person or token that asks, if one does
	CallerName string // theirs, for records that outlive them
	RunnerID   string // CallerID, if it acts as a runner: it then reaches only the runs that it started
}

// A Service keeps orgs, projects, people and their credentials.
type Service struct {
	db         *db.DB
	home       Scope
	adminHash  string
	setupToken string

	hasher            hasher
	byEmail, byClient *throttle // of wrong passwords
}

// Open returns the Service of an install, and gives a new install its first org
// and that org's default project. adminToken, if not empty, is accepted as a
// token of the first org's admin for as long as the process runs.
func Open(ctx context.Context, database *db.DB, adminToken string) (*Service, error) {
	s := &Service{
		db:         database,
		setupToken: rand.Text(),
		hasher:     newHasher(),
		byEmail:    newThrottle(10, time.Minute),
		byClient:   newThrottle(50, 10*time.Second),
	}
	if adminToken != "" {
		s.adminHash = hashSecret(adminToken)
	}
	err := database.WriteLocked(ctx, db.KeyLock("fact", "first_org"), func(tx *db.Tx) error {
		orgID, first, err := tx.Remember("first_org", db.NewID("org"))
		if err == nil && first {
			err = insertOrg(tx, orgID, "default")
		}
		if err != nil {
			return err
		}
		project, err := findProject(tx.Reader, orgID, DefaultProject)
		s.home = Scope{OrgID: orgID, ProjectID: project.ID}
		if err != nil {
			return err
		}
		return s.offerSetup(tx)
	})
	return s, err
}

// Home returns the default project of the first org, which is where the
// environment and the config file declare things.
func (s *Service) Home() Scope { return s.home }

// CreateOrg adds an org with a default project, and returns that project's scope.
func (s *Service) CreateOrg(ctx context.Context, name string) (Scope, error) {
	if err := document.CheckName("name", name); err != nil {
		return Scope{}, err
	}
	orgID := db.NewID("org")
	if err := s.db.Write(ctx, func(tx *db.Tx) error { return insertOrg(tx, orgID, name) }); err != nil {
		return Scope{}, err
	}
	project, err := s.Project(ctx, orgID, DefaultProject)
	return Scope{OrgID: orgID, ProjectID: project.ID}, err
}

func insertOrg(tx *db.Tx, id, name string) error {
	if _, err := tx.Exec(`INSERT INTO orgs (id, name, created_at) VALUES ($1, $2, $3)`, id, name, db.Time(new(db.Now()))); err != nil {
		return err
	}
	_, err := insertProject(tx, id, DefaultProject)
	return err
}
