// Package apptest runs a whole Toolroom inside a test, and calls its API.
//
// [Start] gives a test an [Install] of its own, on SQLite or on the PostgreSQL of
// TEST_DATABASE_URL. Its [Client] sends requests, and a [Reply] has the assertions. The
// other files have shorthands for the JSON and the steps that many tests need. Tests
// import the package with a dot.
package apptest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// Token is the admin's token.
const Token = "admin-token-for-tests"

// SecretKey is the key of an install on PostgreSQL.
const SecretKey = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="

// An Install is a running Toolroom and a client of it.
type Install struct {
	Client
	*app.App
	Options app.Options // for the next Restart

	log  logBuffer
	stop func()
}

// Start runs a new install until the test ends. Its tools may call loopback addresses.
// Each adjust may change its options first.
func Start(tb testing.TB, adjust ...func(*app.Options)) *Install {
	tb.Helper()
	personal, err := egress.NewPolicy(true, nil)
	must(tb, err)
	in := &Install{Client: Client{TB: tb, Token: Token}, stop: func() {}}
	in.Options = app.Options{
		Limits:     config.DefaultLimits(),
		Egress:     personal,
		Python:     "no-python-in-this-test", // which spares most tests the sandbox's self-test
		Grace:      100 * time.Millisecond,
		AdminToken: Token,
		Getenv:     func(string) string { return "" },
		Log:        slog.New(slog.NewTextHandler(&in.log, nil)),
	}
	if dbtest.OnPostgreSQL() {
		in.Options.DataDir, in.Options.DatabaseURL = tb.TempDir(), dbtest.MigratedURL(tb)
	} else {
		in.Options.DataDir = dbtest.MigratedFolder(tb)
	}
	for _, change := range adjust {
		change(&in.Options)
	}
	return in.start()
}

// OnSQLite is an option of Start for a test of what only SQLite has.
func OnSQLite(o *app.Options) { o.DatabaseURL = "" }

// StartPeer runs another process of the same install. It skips the test on SQLite.
func (in *Install) StartPeer() *Install {
	in.TB.Helper()
	if in.Options.DatabaseURL == "" {
		in.TB.Skip("set TEST_DATABASE_URL to test several processes")
	}
	peer := &Install{Client: in.Client, Options: in.Options, stop: func() {}}
	peer.Options.DataDir = in.TB.TempDir()
	peer.Options.Log = slog.New(slog.NewTextHandler(&peer.log, nil))
	return peer.start()
}

func (in *Install) start() *Install {
	in.TB.Helper()
	in.TB.Cleanup(in.Stop)
	in.Restart()
	return in
}

// Stop stops the install as a signal would.
func (in *Install) Stop() { in.stop() }

// Restart stops the install, and starts it again on another port.
func (in *Install) Restart() {
	in.TB.Helper()
	in.Stop()
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(in.TB, err)
	in.URL = "http://" + listener.Addr().String()
	opts := in.Options
	opts.URL = cmp.Or(opts.URL, in.URL)
	if opts.DatabaseURL != "" {
		getenv := opts.Getenv
		opts.Getenv = func(name string) string {
			return cmp.Or(getenv(name), map[string]string{"TOOLROOM_SECRET_KEY": SecretKey}[name])
		}
	}
	ready := make(chan struct{})
	opts.OnReady = func() { close(ready) }
	opened, err := app.Open(ctx, opts)
	must(in.TB, err)
	<-opened.CheckEndpoints(ctx)
	in.App = opened

	served := make(chan error)
	go func() { served <- opened.Serve(ctx, listener) }()
	select {
	case <-ready:
	case err := <-served:
		cancel()
		in.TB.Fatal(errors.Join(err, opened.Close()))
	}
	in.stop = sync.OnceFunc(func() {
		cancel()
		if err := errors.Join(<-served, opened.Close()); err != nil {
			in.TB.Error(err)
		}
	})
}

// Logged returns the install's log so far.
func (in *Install) Logged() string {
	in.log.mu.Lock()
	defer in.log.mu.Unlock()
	return in.log.text.String()
}

// MustNotHold fails the test if the text is in the log, in any file of the data folder or,
// on PostgreSQL, in any row.
func (in *Install) MustNotHold(text string) {
	in.TB.Helper()
	if bytes.Contains([]byte(in.Logged()), []byte(text)) {
		in.TB.Errorf("the log holds %q", text)
	}
	must(in.TB, filepath.WalkDir(in.Options.DataDir, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) {
			in.TB.Errorf("%s holds %q", file.Name(), text)
		}
		return err
	}))
	if in.Options.DatabaseURL != "" {
		in.postgresMustNotHold(text)
	}
}

// postgresMustNotHold has a connection of its own, as the install may have been stopped.
func (in *Install) postgresMustNotHold(text string) {
	in.TB.Helper()
	ctx := in.TB.Context()
	conn, err := pgx.Connect(ctx, in.Options.DatabaseURL)
	must(in.TB, err)
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, `SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()`) // rows has the error too
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(in.TB, err)
	if len(tables) == 0 {
		in.TB.Fatal("the install has no tables to search")
	}
	// In the text of a row, quotes and backslashes are doubled, and bytes are in hex.
	quoted := strings.NewReplacer(`"`, `""`, `\`, `\\`).Replace(text)
	for _, table := range tables {
		var holds bool
		query := `SELECT EXISTS (SELECT 1 FROM ` + pgx.Identifier{table}.Sanitize() + ` r WHERE strpos(r::text, $1) > 0 OR strpos(r::text, $2) > 0)`
		must(in.TB, conn.QueryRow(ctx, query, quoted, hex.EncodeToString([]byte(text))).Scan(&holds))
		if holds {
			in.TB.Errorf("the table %s holds %q", table, text)
		}
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
