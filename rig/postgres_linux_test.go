package rig

import (
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/toolroom-dev/toolroom/internal/testenv"
)

// The signals that stop PostgreSQL.
const (
	fastShutdown      = syscall.SIGINT  // it ends the sessions, and writes a checkpoint
	immediateShutdown = syscall.SIGQUIT // as in a crash: the next start replays the log
)

// A postgres is a server of the rig's own, with fsync on.
type postgres struct {
	rig      *rig
	bin, dir string
	host     string
	port     string
	runsAs   *syscall.Credential
	*process // its present life
}

func (r *rig) newPostgres() *postgres {
	pg := &postgres{rig: r, dir: r.t.TempDir()}
	pg.findPrograms()
	pg.chooseUser()
	pg.chooseAddress()
	if output, err := pg.command("initdb", "-U", "rig", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		r.t.Fatalf("initdb: %v\n%s", err, output)
	}
	return pg
}

func (pg *postgres) url() string {
	return "postgres://rig@" + net.JoinHostPort(pg.host, pg.port) + "/postgres?sslmode=disable"
}

func (pg *postgres) start() {
	pg.process = pg.rig.spawn("PostgreSQL", pg.command("postgres", "-h", pg.host, "-p", pg.port, "-k", "", "-c", "fsync=on"))
	pg.rig.await("PostgreSQL to start", func() bool {
		_, ready := pg.said("ready to accept connections")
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

// chooseAddress finds one that nobody will take while the server is down. The rig
// holds the port on 127.0.0.1 until the test ends, and the server has it on 127.0.0.2.
func (pg *postgres) chooseAddress() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		pg.rig.t.Fatal(err)
	}
	pg.rig.t.Cleanup(func() { listener.Close() })
	pg.host, pg.port = "127.0.0.2", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
