package cli_test

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func execSQL(t *testing.T, database *db.DB, statement string, args ...any) {
	t.Helper()
	err := database.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (e env) get(name string) string { return e[name] }

func TestUnfinishedWorkMovesToPostgreSQL(t *testing.T) {
	t.Parallel()
	target, in := dbtest.URL(t), Start(t, OnSQLite)
	work, dir := beginWork(in), in.Options.DataDir
	in.Join("owner@example.com", "owner")
	execSQL(t, in.DB, `INSERT INTO install (name, value) VALUES ('odd', $1)`, "nul\x00 latin\xe4")
	key, copying := keyOf(dir), []string{"copy-to-postgres", "--data", dir, "--database-url", target}
	key.run(t, copying...).exits(2, "another Toolroom process")
	in.Stop()
	env{}.run(t, copying...).exits(2, "TOOLROOM_SECRET_KEY: is required", "secret.key")
	otherKey.run(t, copying...).exits(2, "not the one")
	key.run(t, copying...).exits(0, " 4 runs\n", " 3 tasks\n", "complete")
	key.run(t, copying...).exits(2, "holds an install already")

	work.backend.Release()
	moved := Start(t, func(o *app.Options) { o.DatabaseURL, o.Getenv = target, key.get })
	work.finishes(moved.Client)
	moved.SignIn("owner@example.com", Password).Get("/runs").Has("items.#", "5")

	in.Restart()
	work.isHeld(in.Client)
}

func TestAFailedCopyLeavesNothing(t *testing.T) {
	t.Parallel()
	target, in := dbtest.URL(t), Start(t, OnSQLite)
	check, dir := withSecrets(t, in), in.Options.DataDir
	execSQL(t, in.DB, `CREATE TABLE unheard_of (org_id TEXT REFERENCES orgs (id), flag BOOLEAN)`)
	execSQL(t, in.DB, `INSERT INTO unheard_of SELECT id, TRUE FROM orgs`)
	in.Stop()
	key, copying := keyOf(dir), []string{"copy-to-postgres", "--data", dir, "--database-url", target}
	key.run(t, copying...).exits(1, "unheard_of")

	database := dbtest.Postgres(t, target)
	execSQL(t, database, `CREATE TABLE unheard_of (org_id TEXT REFERENCES orgs (id), flag BOOLEAN CHECK (NOT flag))`)
	key.run(t, copying...).exits(1, " 1 orgs\n", "copy unheard_of")
	if orgs := must(database.Read(t.Context()).Strings(`SELECT id FROM orgs`)); len(orgs) > 0 {
		t.Fatalf("the failed copy has left %v", orgs)
	}

	execSQL(t, database, `ALTER TABLE unheard_of DROP CONSTRAINT unheard_of_flag_check`)
	key.run(t, copying...).exits(0, " 1 unheard_of\n")
	in.Options.DatabaseURL, in.Options.Getenv = target, key.get
	in.Restart()
	check()
}

func TestCommandsWorkOnPostgreSQL(t *testing.T) {
	t.Parallel()
	e := env{"TOOLROOM_DATABASE_URL": dbtest.URL(t), "TOOLROOM_SECRET_KEY": SecretKey, "TOOLROOM_NEW_SECRET_KEY": otherKey["TOOLROOM_SECRET_KEY"]}
	e.run(t, "reset-password", "owner@example.com").exits(2, "holds no install")
	in := Start(t, func(o *app.Options) { o.DatabaseURL = e["TOOLROOM_DATABASE_URL"] })
	check := withSecrets(t, in)
	in.Join("owner@example.com", "owner")

	var password string
	must(fmt.Sscanln(e.run(t, "reset-password", "owner@example.com").exits(0).stdout, &password))
	in.SignIn("owner@example.com", password)

	in.Stop()
	e.run(t, "rotate-key").exits(0)
	in.Options.Getenv = otherKey.get
	in.Restart()
	check()
}

// withPassword returns a URL that is like the test's, with a password for nobody to show.
func withPassword(address, user string) string {
	u := must(url.Parse(address))
	u.User = url.UserPassword(user, "hush-hush")
	return u.String()
}

func TestAnOperatorCanAskForTheHoldOfARestore(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`))
	run := in.Run(Tools(HTTPTool("pay", "post", backend.URL, `"approval": true`)))
	manual := string(must(os.ReadFile("../../docs/operating/production.md")))
	execSQL(t, in.DB, regexp.MustCompile(`INSERT INTO .*`).FindString(manual))
	in.Restart()
	in.Get(run.Path()).Has("tool_calls.0.status", "outcome_unknown")
}
