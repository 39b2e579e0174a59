package app_test

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestProcessesThatStartTogetherMakeOneInstall(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	in := Start(t, OnSQLite)
	in.Options.DatabaseURL = url
	opts := in.Options
	opts.Getenv = func(name string) string {
		return map[string]string{"TOOLROOM_SECRET_KEY": SecretKey, "OPENAI_API_KEY": "key-0123456789"}[name]
	}
	var starts errgroup.Group
	for range 4 {
		starts.Go(func() error {
			opened, err := app.Open(t.Context(), opts)
			if err != nil {
				return err
			}
			<-opened.CheckEndpoints(t.Context())
			return opened.Close()
		})
	}
	if err := starts.Wait(); err != nil {
		t.Fatal(err)
	}
	in.Restart()
	in.Get("/projects").Has("items.#", "1")
	in.Get("/endpoints").Has("items.#", "1")
	in.Get("/prompts/weather").Has("version", "1")
}

func TestASetUpLinkWorksAtAnyProcess(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.AdminToken = "" })
	peer := in.StartPeer()
	token, err := in.Auth.SetupToken(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	peer.Anonymous().Enter("POST /setup", `{"token": %q, "email": "admin@example.com", "name": "Admin", "password": %q}`, token, Password).Get("/projects")
}
