package apptest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/auth/authtest"
)

// Password is that of every person whom Join adds.
const Password = "password for tests"

// Roles returns a list of roles, each written as "admin" or as "owner of shop".
func Roles(roles ...string) string {
	items := make([]string, len(roles))
	for i, text := range roles {
		role, project, _ := strings.Cut(text, " of ")
		items[i] = fmt.Sprintf(`{"role": %q, "project": %q}`, role, project)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Anonymous returns a client of the same server with no credential.
func (c Client) Anonymous() Client { return Client{TB: c.TB, URL: c.URL} }

// WithToken makes a token with some of the client's roles, and returns a client that sends it.
func (c Client) WithToken(name string, roles ...string) Client {
	c.TB.Helper()
	return c.withNewToken(name, Roles(roles...))
}

// Limited is WithToken for one role, with more JSON members such as the token's limits.
func (c Client) Limited(name, role string, members ...string) Client {
	c.TB.Helper()
	return c.withNewToken(name, Roles(role), members...)
}

func (c Client) withNewToken(name, roles string, members ...string) Client {
	c.TB.Helper()
	made := c.Do("POST /tokens", `{"name": %q, "roles": %s%s}`, name, roles, more(members))
	return Client{TB: c.TB, URL: c.URL, Token: made.required("token")}
}

// Invite makes an invitation and returns its token.
func (c Client) Invite(email string, roles ...string) string {
	c.TB.Helper()
	return c.Do("POST /invitations", `{"email": %q, "roles": %s}`, email, Roles(roles...)).required("token")
}

// Join invites a person, who accepts, and returns their browser.
func (c Client) Join(email string, roles ...string) Client {
	c.TB.Helper()
	return c.Enter("POST /invitations/accept", `{"token": %q, "name": "Member", "password": %q}`, c.Invite(email, roles...), Password)
}

// SignIn returns a browser in which a person has signed in.
func (c Client) SignIn(email, password string) Client {
	c.TB.Helper()
	return c.Enter("POST /session", `{"email": %q, "password": %q}`, email, password)
}

// Enter sends a request that signs in, and returns a client that has its cookie.
func (c Client) Enter(request, body string, args ...any) Client {
	c.TB.Helper()
	cookie, err := http.ParseSetCookie(c.Anonymous().Do(request, body, args...).Header.Get("Set-Cookie"))
	must(c.TB, err)
	return Client{TB: c.TB, URL: c.URL, Cookie: cookie.Name + "=" + cookie.Value}
}

// OtherOrg adds an org, and returns a client with a token of its admin.
func (in *Install) OtherOrg() Client {
	in.TB.Helper()
	orgID := authtest.AddOrg(in.TB, in.DB)
	token, err := in.Auth.CreateToken(in.TB.Context(), auth.Operator(orgID, "test"), auth.TokenParams{Name: "theirs"})
	must(in.TB, err)
	return Client{TB: in.TB, URL: in.URL, Token: token.Token}
}
