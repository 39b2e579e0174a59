package cli_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestResetPassword(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	before := in.Join("owner@example.com", "owner")
	e := env{"TOOLROOM_DATA": in.Options.DataDir}
	e.run(t, "reset-password", "owner@example.com").exits(2, "another Toolroom process")
	in.Stop()
	e.run(t, "reset-password", "nobody@example.com").exits(2, "no person").prints("")
	e.run(t, "reset-password", "owner@example.com", "--data", t.TempDir()).exits(2, "holds no install")
	password := strings.TrimSpace(e.run(t, "reset-password", "Owner@example.com").exits(0, "owner@example.com").stdout)

	in.Restart()
	before.URL = in.URL
	before.Send("GET /session", "").Refused(http.StatusUnauthorized, "sign in again")
	in.Send("POST /session", `{"email": "owner@example.com", "password": "`+Password+`"}`).Refused(http.StatusUnauthorized, "wrong")
	in.SignIn("owner@example.com", password).Get("/prompts")
	in.Get("/audit").Has("items.0.actor.name", "toolroom reset-password", "items.0.target.name", "owner@example.com")
	in.MustNotHold(password)
}
