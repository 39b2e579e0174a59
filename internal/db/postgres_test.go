//go:build unix

package db_test

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolroom-dev/toolroom/internal/testenv"
)

// addsClauses lists the files that add clauses to a query at run time. Only the
// SELECT that they start from is checked; anywhere else, such a clause fails.
var addsClauses = []string{"internal/db/query.go"}

// Each statement in the module is parsed, and its names and types resolved, by a
// real server that has our schema.
func TestPostgreSQLAcceptsAllOurSQL(t *testing.T) {
	pool := startPostgres(t)
	migratePostgres(t, pool)
	conn, err := pool.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Release()

	root := testenv.Root(t)
	statements := moduleSQL(t, root)
	if len(statements) < 20 {
		t.Fatalf("found only %d statements", len(statements))
	}
	t.Logf("found %d statements", len(statements))
	for _, statement := range statements {
		file := strings.TrimPrefix(statement.position.Filename, root+"/")
		if slices.Contains(addsClauses, file) && !strings.Contains(statement.text, "SELECT") {
			t.Logf("%s: not checked: %s", file, statement.text)
			continue
		}
		if _, err := conn.Conn().Prepare(t.Context(), "", statement.text); err != nil {
			t.Errorf("%s: %v\n%s", statement.position, err, statement.text)
		}
	}
}

func migratePostgres(t *testing.T, pool *pgxpool.Pool) {
	std := stdlib.OpenDBFromPool(pool)
	defer std.Close()
	ours, err := goose.NewProvider(goose.DialectPostgres, std, os.DirFS("migrations"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ours.Up(t.Context()); err != nil {
		t.Fatal(err)
	}
	rivers, err := rivermigrate.New(riverpgxv5.New(pool), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := rivers.Migrate(t.Context(), rivermigrate.DirectionUp, nil); err != nil {
		t.Fatal(err)
	}
}

// startPostgres runs a server on a loopback port until the test ends.
func startPostgres(t *testing.T) *pgxpool.Pool {
	bin, dir, port := postgresPrograms(t), t.TempDir(), freePort(t)
	owner := postgresOwner(t, dir)
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append(args, "-D", dir)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: owner}
		return cmd
	}
	if output, err := command("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	// Errors stay out of its log, whose pipe nobody reads once it is up.
	serve(t, command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "-c", "log_min_messages=log"))
	pool, err := pgxpool.New(t.Context(), "postgres://test@127.0.0.1:"+port+"/postgres?sslmode=disable")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

func serve(t *testing.T, server *exec.Cmd) {
	stderr, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it fails if the server has ended already
		if err := server.Wait(); err != nil {
			t.Errorf("postgres: %v", err)
		}
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); t.Log(lines.Text()) {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			return
		}
	}
	t.Fatal("postgres did not start")
}

func postgresPrograms(t *testing.T) (dir string) {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the PATH
	for _, candidate := range append(candidates, "initdb") {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Dir(path)
		}
	}
	testenv.Missing(t, "PostgreSQL is not installed")
	return ""
}

// postgresOwner gives dir to the postgres user if we are root, whom the server refuses.
func postgresOwner(t *testing.T, dir string) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		testenv.Missing(t, "PostgreSQL does not run as root: %v", err)
	}
	uid, _ := strconv.Atoi(account.Uid) // always decimal on Unix
	gid, _ := strconv.Atoi(account.Gid)
	for _, path := range []string{filepath.Dir(dir), dir} {
		if err := os.Chown(path, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
