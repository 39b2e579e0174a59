package rig

import (
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// The signals that stop PostgreSQL.
const (
	fastShutdown      = syscall.SIGINT  // it ends the sessions, and writes a checkpoint
	immediateShutdown = syscall.SIGQUIT // as in a crash: the next start replays the log
)

// postgresHost is where the server has the relay's port. As the relay holds that on
// 127.0.0.1, no other test can take it while the server is down.
const postgresHost = "127.0.0.2"

// A postgres is a server of the rig's own, with fsync on.
type postgres struct {
	rig      *rig
	bin, dir string
	relay    *relay
	port     string
	runsAs   *syscall.Credential
	*process // its present life
}

func (r *rig) newPostgres() *postgres {
	pg := &postgres{rig: r, dir: r.t.TempDir(), relay: r.newRelay()}
	pg.findPrograms()
	pg.chooseUser()
	pg.port = strconv.Itoa(pg.relay.Addr().(*net.TCPAddr).Port)
	go pg.relay.serve(net.JoinHostPort(postgresHost, pg.port))
	if output, err := pg.command("initdb", "-U", "rig", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		r.t.Fatalf("initdb: %v\n%s", err, output)
	}
	return pg
}

func (pg *postgres) url() string {
	return "postgres://rig@" + pg.relay.Addr().String() + "/postgres?sslmode=disable"
}

func (pg *postgres) start() {
	pg.process = pg.rig.spawn("PostgreSQL", pg.command("postgres", "-h", postgresHost, "-p", pg.port, "-k", "", "-c", "fsync=on"))
	pg.rig.await("PostgreSQL to start", func() bool {
		_, ready := pg.logAfter("ready to accept connections")
		return ready
	})
}

func (pg *postgres) stop(how syscall.Signal) {
	pg.end(how)
	pg.rig.await("PostgreSQL to stop", pg.gone)
}

func (pg *postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(pg.bin, name), append(args, "-D", pg.dir)...)
	cmd.Dir, cmd.SysProcAttr = pg.dir, &syscall.SysProcAttr{Credential: pg.runsAs}
	return cmd
}

func (pg *postgres) findPrograms() {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the PATH
	for _, candidate := range append(candidates, "initdb") {
		if path, err := exec.LookPath(candidate); err == nil {
			pg.bin = filepath.Dir(path)
			return
		}
	}
	testenv.Missing(pg.rig.t, "PostgreSQL is not installed")
}

// chooseUser hands the server to the postgres user if we are root, whom it refuses.
func (pg *postgres) chooseUser() {
	if os.Geteuid() != 0 {
		return
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		testenv.Missing(pg.rig.t, "PostgreSQL does not run as root: %v", err)
	}
	uid, _ := strconv.Atoi(account.Uid) // always decimal on Unix
	gid, _ := strconv.Atoi(account.Gid)
	for _, path := range []string{filepath.Dir(pg.dir), pg.dir} {
		if err := os.Chown(path, uid, gid); err != nil {
			pg.rig.t.Fatal(err)
		}
	}
	pg.runsAs = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
