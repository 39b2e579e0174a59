package cli_test

import (
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// serve is for a server that is to be refused, on an install's storage.
func (e env) serve(t *testing.T, in *Install) outcome {
	return e.run(t, "serve", "--addr", "127.0.0.1:0", "--data", in.Options.DataDir, "--database-url", in.Options.DatabaseURL)
}

// ownKey returns the environment that an install's key needs.
func ownKey(in *Install) env {
	if in.Options.DatabaseURL == "" {
		return env{}
	}
	return env{"TOOLROOM_SECRET_KEY": SecretKey}
}

func makeNewer(t *testing.T, in *Install) {
	execSQL(t, in.DB, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
}

func (o outcome) hides(text string) {
	o.t.Helper()
	if strings.Contains(o.stdout+o.stderr, text) {
		o.t.Errorf("the output shows %q:\n%s%s", text, o.stdout, o.stderr)
	}
}

func TestAWrongKeyDamagesNothing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	check := withSecrets(t, in)
	in.Stop()
	otherKey.serve(t, in).exits(2, "the secret key is not the one").hides(otherKey["TOOLROOM_SECRET_KEY"])
	env{"TOOLROOM_SECRET_KEY": "hush-hush"}.serve(t, in).exits(2, "TOOLROOM_SECRET_KEY", "32 bytes").hides("hush-hush")
	in.Restart()
	check()
}

func TestANewerDatabaseIsLeftAlone(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Join("owner@example.com", "owner")
	makeNewer(t, in)
	in.Stop()
	before, e := filesOf(in.Options.DataDir), ownKey(in)
	e["TOOLROOM_DATA"], e["TOOLROOM_DATABASE_URL"], e["TOOLROOM_NEW_SECRET_KEY"] = in.Options.DataDir, in.Options.DatabaseURL, otherKey["TOOLROOM_SECRET_KEY"]
	for _, args := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"rotate-key"}, {"reset-password", "owner@example.com"}} {
		e.run(t, args...).exits(2, "a newer release of Toolroom wrote this database (schema 9999").prints("")
	}
	if !maps.Equal(before, filesOf(in.Options.DataDir)) {
		t.Error("the folder has changed")
	}
}

func TestASecondServerLeavesTheFirstAlone(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, OnSQLite), StartBackend(t)
	in.Model(Calls(`write {}`), Says("Done."))
	path := in.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held", longTimeout)))
	<-backend.Held
	env{}.serve(t, in).exits(2, "another Toolroom process is using the data folder "+in.Options.DataDir)
	backend.Release()
	in.Wait(path).Has("status", "completed", "tool_calls.0.attempts", "1")
}

func TestAnUnreachableDatabaseIsNamedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	hangsUp := must(net.Listen("tcp", "127.0.0.1:0"))
	defer hangsUp.Close()
	go func() {
		for conn, err := hangsUp.Accept(); err == nil; conn, err = hangsUp.Accept() {
			conn.Close()
		}
	}()
	address, dir := withPassword("postgres://"+hangsUp.Addr().String()+"/toolroom", "toolroom"), t.TempDir()
	e := env{"TOOLROOM_DATABASE_URL": address, "TOOLROOM_DATA": dir, "TOOLROOM_ADDR": "127.0.0.1:0"}
	e.run(t, "serve").exits(2, "TOOLROOM_SECRET_KEY: is required with PostgreSQL")
	e.run(t, "serve", "--help").exits(0).hides("hush-hush")

	e["TOOLROOM_SECRET_KEY"], e["TOOLROOM_NEW_SECRET_KEY"] = SecretKey, SecretKey
	for _, args := range [][]string{{"serve"}, {"rotate-key"}, {"reset-password", "owner@example.com"}} {
		e.run(t, args...).exits(1, "open PostgreSQL", hangsUp.Addr().String()).hides("hush-hush")
	}
	for _, malformed := range []string{address + "?sslmode=maybe", "postgres://u:hush-hush%zz@h/db", "postgres://u:hush/hush-hush@h/db", "mysql://u:hush-hush@h/db"} {
		e.run(t, "serve", "--database-url", malformed).exits(2, "--database-url: must be a URL").hides("hush-hush")
	}
	e.run(t, "serve", address).exits(2, "unknown command").hides("hush-hush")
	if files := filesOf(dir); len(files) > 0 {
		t.Errorf("the data folder holds %v", files)
	}
}

func TestARefusedSignInToPostgreSQLShowsNoPassword(t *testing.T) {
	t.Parallel()
	e := env{"TOOLROOM_DATABASE_URL": withPassword(dbtest.URL(t), "stranger"), "TOOLROOM_SECRET_KEY": SecretKey}
	e.run(t, "serve", "--addr", "127.0.0.1:0", "--data", t.TempDir()).exits(1, "open PostgreSQL", "stranger").hides("hush-hush")
}

// A link carries connections to PostgreSQL. While it is locked, nothing passes.
type link struct {
	sync.RWMutex
	net.Listener
}

func (l *link) carry(to string) {
	for near, err := l.Accept(); err == nil; near, err = l.Accept() {
		far := must(net.Dial("tcp", to))
		for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
			go func() {
				_, _ = io.Copy(gated{l, to}, from)
				to.Close()
			}()
		}
	}
}

type gated struct {
	link *link
	to   io.Writer
}

func (g gated) Write(p []byte) (int, error) {
	g.link.RLock()
	defer g.link.RUnlock()
	return g.to.Write(p)
}

func TestProbesAnswerWhileTheDatabaseHangs(t *testing.T) {
	t.Parallel()
	address, l := must(url.Parse(dbtest.URL(t))), &link{Listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() { l.Close() })
	go l.carry(address.Host)
	address.Host = l.Addr().String()
	in := Start(t, func(o *app.Options) {
		o.DatabaseURL, o.Getenv = address.String(), env{"TOOLROOM_METRICS_TOKEN": "metrics-token-for-tests"}.get
	})

	awaitReadiness := func() {
		for in.Send("GET //readyz", "").Status != http.StatusOK {
			continue
		}
	}
	awaitReadiness()
	l.Lock()
	var probes sync.WaitGroup
	probes.Go(func() {
		if unready := in.Send("GET //readyz", ""); unready.Status != http.StatusServiceUnavailable || unready.Header.Get("Retry-After") == "" {
			t.Errorf("/readyz gave %v", unready)
		}
	})
	in.Get("//healthz")
	scrape := Client{TB: t, URL: in.URL, Token: "metrics-token-for-tests"}.Send("GET //metrics", "")
	probes.Wait()
	l.Unlock()
	if !strings.Contains(scrape.Body, "\ntoolroom_database_up 0\n") || !strings.Contains(scrape.Body, "toolroom_pool_size") {
		t.Errorf("the metrics are %s", scrape.Body)
	}
	awaitReadiness()
}
