package auth_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/db/dbtest"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// must is for the steps that only set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantKind(t *testing.T, what string, err error, kind fault.Kind) {
	t.Helper()
	if !fault.Is(err, kind) {
		t.Errorf("%s gave %v, want a fault of kind %d", what, err, kind)
	}
}

// twoOrgs returns a new install and the ids of its first org and of another.
func twoOrgs(t *testing.T, database *db.DB) (s *auth.Service, ours, theirs string) {
	s = must(auth.Open(t.Context(), database, ""))
	return s, s.Home().OrgID, must(s.CreateOrg(t.Context(), "theirs")).OrgID
}

func TestHomeOutlivesTheProcessAndTheAdminTokenDoesNot(t *testing.T) {
	ctx, database := t.Context(), dbtest.Open(t)
	first := must(auth.Open(ctx, database, "admin-token"))
	home := first.Home()
	if project := must(first.Project(ctx, home.OrgID, auth.DefaultProject)); project.ID != home.ProjectID {
		t.Errorf("the home is %+v, but the default project is %+v", home, project)
	}
	if orgID, err := first.Authenticate(ctx, "admin-token"); orgID != home.OrgID {
		t.Errorf("the admin token gave %q, %v", orgID, err)
	}
	must(first.CreateOrg(ctx, "another"))

	second := must(auth.Open(ctx, database, ""))
	if second.Home() != home {
		t.Errorf("the home moved from %+v to %+v", home, second.Home())
	}
	for _, token := range []string{"admin-token", ""} {
		_, err := second.Authenticate(ctx, token)
		wantKind(t, "the token "+token, err, fault.KindUnauthorized)
	}
}

func TestProjectsBelongToTheirOrg(t *testing.T) {
	ctx := t.Context()
	s, ours, theirs := twoOrgs(t, dbtest.Open(t))
	shop := must(s.CreateProject(ctx, ours, "shop"))
	for _, ref := range []string{shop.ID, shop.Name} {
		if got := must(s.Project(ctx, ours, ref)); got != shop {
			t.Errorf("%s gave %+v, want %+v", ref, got, shop)
		}
		_, err := s.Project(ctx, theirs, ref)
		wantKind(t, "another org's project", err, fault.KindNotFound)
	}
	_, err := s.CreateProject(ctx, ours, "shop")
	wantKind(t, "a taken name", err, fault.KindConflict)
	must(s.CreateProject(ctx, theirs, "shop"))
	must(s.CreateProject(ctx, ours, "books"))

	first := must(s.Projects(ctx, ours, db.Page{Limit: 2}))
	last := must(s.Projects(ctx, ours, db.Page{Limit: 2, Cursor: *first.NextCursor}))
	var names []string
	for _, project := range append(first.Items, last.Items...) {
		names = append(names, project.Name)
	}
	if !slices.Equal(names, []string{"books", "default", "shop"}) || last.NextCursor != nil {
		t.Errorf("listed %q", names)
	}
}

func TestNamesAreChecked(t *testing.T) {
	ctx := t.Context()
	s, ours, _ := twoOrgs(t, dbtest.Open(t))
	_, err := s.CreateOrg(ctx, "")
	wantKind(t, "an org", err, fault.KindInvalid)
	_, err = s.CreateProject(ctx, ours, s.Home().ProjectID)
	wantKind(t, "a project", err, fault.KindInvalid)
	_, err = s.CreateToken(ctx, ours, "a/b")
	wantKind(t, "a token", err, fault.KindInvalid)
}

func TestTokenIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	ctx, database := t.Context(), dbtest.Open(t)
	s, ours, theirs := twoOrgs(t, database)
	token, other := must(s.CreateToken(ctx, ours, "ci")), must(s.CreateToken(ctx, theirs, "ci"))

	if orgID, err := s.Authenticate(ctx, token.Token); orgID != ours {
		t.Errorf("got %q, %v; want %q", orgID, err, ours)
	}
	listed := must(s.Tokens(ctx, ours, db.Page{})).Items
	if want := []auth.Token{{ID: token.ID, Name: "ci", CreatedAt: token.CreatedAt}}; !slices.Equal(listed, want) {
		t.Errorf("listed %+v, want %+v", listed, want)
	}
	for _, stored := range must(database.Read(ctx).Strings(`SELECT hash FROM tokens`)) {
		if _, err := s.Authenticate(ctx, stored); err == nil || strings.Contains(stored, token.Token) {
			t.Errorf("the stored %q gives access", stored)
		}
	}

	wantKind(t, "revoking another org's token", s.DeleteToken(ctx, ours, other.ID), fault.KindNotFound)
	if err := s.DeleteToken(ctx, ours, "ci"); err != nil {
		t.Fatal(err)
	}
	_, err := s.Authenticate(ctx, token.Token)
	wantKind(t, "a revoked token", err, fault.KindUnauthorized)
	if orgID, err := s.Authenticate(ctx, other.Token); orgID != theirs {
		t.Errorf("the other org's token of that name gave %q, %v", orgID, err)
	}
}
