package api_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func invitation(email string, roles ...string) string {
	return fmt.Sprintf(`{"email": %q, "roles": %s}`, email, Roles(roles...))
}

func acceptance(token, password string) string {
	return fmt.Sprintf(`{"token": %q, "name": "Invited", "password": %q}`, token, password)
}

func preview(c Client, token string) Reply {
	return c.Anonymous().Send("POST /invitations/preview", fmt.Sprintf(`{"token": %q}`, token))
}

func TestAnInvitationWorksOnce(t *testing.T) {
	t.Parallel()
	in := Start(t)
	shop := in.Do("POST /projects", `{"name": "shop"}`).Field("id")
	made := in.Do("POST /invitations", invitation("New@example.com", "tasker of "+shop, "reviewer of shop", "viewer", "viewer"))
	token, visitor := made.Field("token"), in.Anonymous()
	const roles = `[{"role":"viewer","project":"default"},{"role":"reviewer","project":"shop"},{"role":"tasker","project":"shop"}]`
	made.Has("url", in.URL+"/invitation#"+token, "roles", roles)
	in.Get("/invitations").Has("items.#.email", `["new@example.com"]`).Lacks(token)
	in.MustNotHold(token)
	preview(visitor, token).Has("email", "new@example.com", "org", "default", "roles", roles, "has_account", "false")

	visitor.Send("POST /invitations/accept", acceptance(token, "short")).Refused(http.StatusUnprocessableEntity, "password: ")
	visitor.Enter("POST /invitations/accept", acceptance(token, Password)).Get("/session").Has("projects.#.name", `["default","shop"]`)
	in.Get("/people").Has("items.0.name", "Invited", "items.0.roles", roles)
	in.Get("/invitations").Has("items", "[]")
	visitor.Send("POST /invitations/accept", acceptance(token, Password)).Refused(http.StatusNotFound, "ask for a new one")
}

func TestInvitationsAreWithdrawnAndExpire(t *testing.T) {
	t.Parallel()
	in := Start(t)
	withdrawn, old := in.Do("POST /invitations", invitation("a@example.com", "owner")), in.Invite("b@example.com", "owner")
	in.Do("DELETE /invitations/"+withdrawn.Field("id"), "")
	preview(in.Client, withdrawn.Field("token")).Refused(http.StatusNotFound, "withdrawn")
	preview(in.Client, old).Has("email", "b@example.com")

	in.Exec(`UPDATE invitations SET expires_at = $1`, db.Time(new(db.Now())))
	in.Get("/invitations").Has("items", "[]")
	in.Anonymous().Send("POST /invitations/accept", acceptance(old, Password)).Refused(http.StatusNotFound, "too old")
}

func TestAnInvitationNeverOpensAnExistingAccount(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Join("member@example.com", "viewer")
	visitor := in.Anonymous()

	token := in.Join("owner@example.com", "owner of shop").Invite("MEMBER@example.com", "runner of shop")
	preview(visitor, token).Has("has_account", "true")
	visitor.Send("POST /invitations/accept", acceptance(token, "the inviter's choice")).Refused(http.StatusUnprocessableEntity, "password: is not that of")

	foreign := in.OtherOrg().Invite("member@example.com", "admin")
	preview(visitor, foreign).Has("has_account", "false")
	visitor.Send("POST /invitations/accept", acceptance(foreign, "the inviter's choice")).Refused(http.StatusConflict, "has an account")
	visitor.Send("POST /session", credentials("member@example.com", "the inviter's choice")).Refused(http.StatusUnauthorized, "wrong")

	visitor.Do("POST /invitations/accept", acceptance(token, Password)).
		Has("person.name", "Member", "org.name", "default", "projects.#.roles", `[["viewer"],["runner"]]`)
}

func TestOwnersInviteOnlyIntoTheirOwnProjects(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Do("POST /projects", `{"name": "hidden"}`)
	owner := in.Join("owner@example.com", "owner of shop", "viewer")
	for _, c := range []struct {
		roles  []string
		status int
		detail string
	}{
		{[]string{"admin"}, 403, "roles[0]: "},
		{[]string{"owner of shop", "owner"}, 403, "roles[1]: "},
		{[]string{"viewer"}, 403, "projects that you own"},
		{[]string{"viewer of hidden"}, 422, `roles[0].project: there is no project "hidden"`},
		{[]string{"viewer of missing"}, 422, `roles[0].project: there is no project "missing"`},
		{[]string{"admin of shop"}, 422, "roles[0].project: "},
		{[]string{"boss of shop"}, 422, "roles[0].role: "},
		{nil, 422, "roles: "},
	} {
		owner.Send("POST /invitations", invitation("new@example.com", c.roles...)).Refused(c.status, c.detail)
	}

	own := owner.Do("POST /invitations", invitation("own@example.com", "owner of shop")).Field("id")
	seen := in.Do("POST /invitations", invitation("seen@example.com", "tasker")).Field("id")
	hidden := in.Do("POST /invitations", invitation("hidden@example.com", "tasker of shop", "tasker of hidden")).Field("id")
	in.Invite("admin@example.com", "admin")
	owner.Get("/invitations").Has("items.#.email", `["own@example.com","seen@example.com"]`)
	owner.Send("DELETE /invitations/"+hidden, "").Refused(http.StatusNotFound, "no invitation")
	owner.Send("DELETE /invitations/"+seen, "").Refused(http.StatusForbidden, "that you own")
	owner.Do("DELETE /invitations/"+own, "")
}
