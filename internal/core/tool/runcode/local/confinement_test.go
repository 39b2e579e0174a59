//go:build linux && (amd64 || arm64)

package local_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

// outsideResources makes files, listeners and a process, and returns Python that
// gives them names.
func outsideResources(t *testing.T) (code, dir string) {
	dir = openDir(t)
	write(t, filepath.Join(dir, "file"), "private")
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	named, err := net.Listen("unix", filepath.Join(dir, "s"))
	must(t, err)
	abstract, err := net.Listen("unix", "@"+dir)
	must(t, err)
	bystander := exec.Command(testenv.Program(t, "sleep"), "600")
	must(t, bystander.Start())
	t.Cleanup(func() {
		tcp.Close()
		udp.Close()
		named.Close()
		abstract.Close()
		must(t, bystander.Process.Kill())
		_ = bystander.Wait() // it was killed
	})
	return fmt.Sprintf(`import fcntl, mmap, os, resource, signal, subprocess, sys
from socket import *
folder, file, pid = %q, %q, %d
tcp, udp = ('127.0.0.1', %d), ('127.0.0.1', %d)
`, dir, filepath.Join(dir, "file"), bystander.Process.Pid, tcp.Addr().(*net.TCPAddr).Port, udp.LocalAddr().(*net.UDPAddr).Port), dir
}

func TestRefused(t *testing.T) {
	t.Parallel()
	r := newRun(t, local.Options{})
	for _, code := range []string{
		// Files.
		"open(file).read()",
		"os.listdir(folder)",
		"open(file, 'a').write('x')",
		"open(folder + '/new', 'w')",
		"os.mkdir(folder + '/new')",
		"os.remove(file)",
		"os.truncate(file, 0)",
		"os.open(file, os.O_RDONLY | os.O_TRUNC)",
		"os.rename(file, 'taken')",
		"os.link(file, 'linked')",
		"os.symlink(file, 'linked')",
		"os.utime(file)",
		"os.chown(file, -1, -1)",
		"os.mkfifo('fifo')",
		"os.mkdir('closed', 0o500)",
		"try: os.umask(0o700)\nexcept OSError: raise PermissionError", // libc sets no errno here
		// The network.
		"socket().connect(tcp)",
		"socket(type=SOCK_DGRAM).sendto(b'x', udp)",
		"socket().bind(('127.0.0.1', 0))",
		"socket(AF_UNIX).connect(folder + '/s')",
		"socket(AF_UNIX).connect('\\0' + folder)",
		"socketpair(type=SOCK_DGRAM)",
		// Processes.
		"os.fork() or os._exit(0)",
		"subprocess.run([sys.executable, '-c', ''])",
		"os.posix_spawn(sys.executable, ['python', '-c', ''], {})",
		"os.execv(sys.executable, ['python', '-c', ''])",
		"os.kill(pid, 0)",
		"os.kill(os.getpid(), signal.SIGCONT)",
		"open(f'/proc/{pid}/environ').read()",
		"open(f'/proc/{pid}/cmdline').read()",
		"resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
		"os.setpriority(os.PRIO_PROCESS, pid, 19)",
		"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
		// Memory that the limit would not count.
		"import ctypes\nif ctypes.CDLL(None, use_errno=True).memfd_create(b'm', 0) < 0: raise OSError(ctypes.get_errno(), '')",
		"mmap.mmap(-1, 4096)",
	} {
		t.Run("", func(t *testing.T) {
			names, _ := outsideResources(t)
			if _, err := r.Call(t.Context(), names+code); err == nil || !strings.Contains(err.Error(), "PermissionError") {
				t.Errorf("%s\ngave %v", code, err)
			}
			outside(t, names+code)
		})
	}
}

func TestModesAndTimesStayAsTheyAre(t *testing.T) {
	t.Parallel()
	names, dir := outsideResources(t)
	changed := func() (mode, modified bool) {
		info, err := os.Stat(filepath.Join(dir, "file"))
		must(t, err)
		return info.Mode().Perm() == 0o600, info.ModTime().Unix() == 1
	}
	code := names + "os.chmod(file, 0o600)\nos.utime(file, (1, 1))"
	newRun(t, local.Options{}).OK(code)
	if mode, modified := changed(); mode || modified {
		t.Error("the sandbox changed a file outside")
	}
	outside(t, code)
	if mode, modified := changed(); !mode || !modified {
		t.Error("the control changed nothing")
	}
}

func TestNothingOfTheServerIsInherited(t *testing.T) {
	t.Setenv("SERVER_SECRET", "hush")
	inherited, err := unix.Open(openDir(t), unix.O_RDONLY, 0) // without O_CLOEXEC
	must(t, err)
	defer unix.Close(inherited)
	code := fmt.Sprintf("import os\ntry: fd = bool(os.fstat(%d).st_mode & 0o40000)\nexcept OSError: fd = False\nprint('hush' in str(os.environ), fd)", inherited)
	if in, out := printed(newRun(t, local.Options{}), code), outside(t, code); in != "False False" || out != "True True" {
		t.Errorf("got %q inside and %q outside", in, out)
	}
}

func TestRunsCannotReachEachOther(t *testing.T) {
	t.Parallel()
	sandbox, manager := runcodetest.Local(t, local.Options{}), runcodetest.Manager(t)
	first, second := runcodetest.NewRun(t, manager, sandbox), runcodetest.NewRun(t, manager, sandbox)
	names := printed(first, "import os\nopen('file', 'w').close()\nprint(f'import os; folder, pid = {os.getcwd()!r}, {os.getpid()}')")
	for _, code := range []string{"open(folder + '/file')", "os.listdir(folder + '/..')", "os.kill(pid, 0)"} {
		second.Fails(names+"\n"+code, "PermissionError")
		outside(t, names+"\n"+code)
	}
}

func TestInterpreterHasNoPrivileges(t *testing.T) {
	t.Parallel()
	pid := printed(newRun(t, local.Options{}), "import os\nprint(os.getpid())")
	status, err := os.ReadFile("/proc/" + pid + "/status")
	must(t, err)
	if text := string(status); strings.Contains(text, "Uid:\t0\t") || !strings.Contains(text, "CapPrm:\t0000000000000000") || !strings.Contains(text, "NoNewPrivs:\t1") {
		t.Errorf("its status is:\n%s", status)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	limits := runcode.DefaultLimits()
	limits.DiskBytes = 4 << 20
	r := newRun(t, local.Options{Limits: limits})
	const tooMuch = "wrote more than the limit of 4.0 MiB or 256 files"
	for _, tt := range []struct{ code, want string }{
		{"held = bytes(600 << 20)", "MemoryError"},
		{"resource.setrlimit(resource.RLIMIT_AS, (1 << 40, 1 << 40))", "not allowed to raise"},
		{"with open('big', 'wb') as f:\n  try: f.write(bytes(5 << 20))\n  finally: os.remove('big')", "File too large"},
		{"for n in range(5): open(str(n), 'wb').write(bytes(1 << 20))", tooMuch},
		{"for n in range(300): os.mkdir(str(n))", tooMuch},
		{"for _ in range(20):\n  os.mkdir('d' * 250)\n  os.chdir('d' * 250)", "cannot be measured"},
		{"[open(os.devnull) for _ in range(200)]", "Too many open files"},
		{"threading.stack_size(1 << 18)\nfor _ in range(150): threading.Thread(target=time.sleep, args=[60], daemon=True).start()", "limit of 128 threads"},
	} {
		code := "import os, resource, threading, time\n" + tt.code
		r.Fails(code, tt.want)
		outside(t, code)
	}
	r.Fails("import time\nfor n in range(5): open(str(n), 'wb').write(bytes(1 << 20))\ntime.sleep(3600)", tooMuch)
}

func TestFilesWithoutANameCount(t *testing.T) {
	t.Parallel()
	limits := runcode.DefaultLimits()
	limits.DiskBytes = 4 << 20
	r := newRun(t, local.Options{Limits: limits})
	if os.Geteuid() == 0 && !exists("/proc/"+printed(r, "import os\nprint(os.getpid())")+"/root/.") {
		t.Skip("root lacks CAP_SYS_PTRACE here, so only TestAsOrdinaryUser shows it")
	}
	const code = "import tempfile\nheld = [tempfile.TemporaryFile(buffering=0) for _ in range(5)]\nfor f in held: f.write(bytes(1 << 20))"
	r.Fails(code, "wrote more than the limit")
	outside(t, code)
}

func TestOrdinaryCodeIsNotHindered(t *testing.T) {
	t.Parallel()
	r := newRun(t, local.Options{})
	for _, code := range []string{
		"import pathlib, shutil\npathlib.Path('a/b').mkdir(parents=True)\npathlib.Path('a/b/c').touch()\nshutil.copytree('a', 'd')\nshutil.move('d/b/c', 'e')\nshutil.copy('e', 'f')\nshutil.rmtree('a')",
		"import tempfile\nwith tempfile.TemporaryDirectory() as d, tempfile.NamedTemporaryFile(dir=d) as f: f.write(b'x')",
		"import sqlite3\ndb = sqlite3.connect('db')\ndb.execute('pragma journal_mode=wal')\ndb.execute('create table t(n)')\ndb.commit()",
		"import zipfile, tarfile\nwith zipfile.ZipFile('z', 'w') as z: z.write('db')\nwith tarfile.open('t', 'w:gz') as t: t.add('z')\nshutil.unpack_archive('t', 'out', 'gztar')",
		"import concurrent.futures as c\nassert sum(c.ThreadPoolExecutor(8).map(abs, range(100))) == 4950",
		"import hashlib, secrets, ssl, uuid\nhashlib.sha256(secrets.token_bytes() + uuid.uuid4().bytes)",
		"import mimetypes\nassert mimetypes.guess_type('a.csv')[0] == 'text/csv'",
		"import signal, time\nsignal.signal(signal.SIGALRM, lambda *_: None)\nsignal.alarm(9)\nsignal.alarm(0)\ntime.process_time()",
		"import logging, os, platform\nlogging.warning('%s', (os.cpu_count(), platform.machine()))",
	} {
		r.OK(code)
	}
}
