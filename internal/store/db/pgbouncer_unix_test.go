//go:build unix

package db_test

import (
	"bufio"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// behindPgBouncer returns the URL of a database by way of a PgBouncer with its default settings.
func behindPgBouncer(t *testing.T, database string) string {
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	password, _ := address.User.Password()
	config := filepath.Join(t.TempDir(), "pgbouncer.ini")
	text := fmt.Sprintf(`
[databases]
* = host=%s port=%s user=%s password='%s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
`, address.Hostname(), address.Port(), address.User.Username(), password, free.Addr().(*net.TCPAddr).Port)
	if err := os.WriteFile(config, []byte(strings.Replace(text, " password=''", "", 1)), 0o600); err != nil {
		t.Fatal(err)
	}

	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "pgbouncer"), config)
	if os.Getuid() == 0 { // whom it refuses
		cmd.Args = append(cmd.Args, "--user=nobody")
	}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context kills it
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "process up"); {
		if last := lines.Text(); !lines.Scan() {
			t.Fatalf("PgBouncer ended: %s", last)
		}
	}
	address.Host = free.Addr().String()
	return address.String()
}

func TestPgBouncerInSessionMode(t *testing.T) {
	direct := dbtest.URL(t)
	d := dbtest.Postgres(t, behindPgBouncer(t, direct))
	mustWrite(t, d, insert("through the pooler"))
	wantFacts(t, dbtest.Postgres(t, direct), "through the pooler")
	if timeout, err := db.Column[string](d.Read(t.Context()).Row(`SHOW idle_in_transaction_session_timeout`)); timeout != "5s" {
		t.Errorf("a frozen process holds its lock for %q, want 5s; %v", timeout, err)
	}
}
