//go:build linux && (amd64 || arm64)

package local

import (
	"math/rand/v2"
	"slices"

	"golang.org/x/sys/unix"
)

// An execKey is a secret that the filter requires in the three arguments that execve ignores.
// The launcher uses it to start Python, and it is lost with the launcher's memory, so the code
// cannot execute anything. That matters because a thread that called execve would lose the
// signal that ends the interpreter with the server.
type execKey [3]uint32

func newExecKey() execKey { return execKey{rand.Uint32(), rand.Uint32(), rand.Uint32()} }

// ownerBits stay on every folder, so that it can be measured and deleted.
const ownerBits = 0o700

// allowlist returns the seccomp rules for the process with that ID. Their order matters, as
// the first that matches decides.
func allowlist(pid uint32, key execKey) []rule {
	rules := []rule{
		allow(unix.SYS_EXECVE, is(3, key[0]), is(4, key[1]), is(5, key[2])),

		// Threads, but no processes. A filter cannot see the flags of clone3.
		allow(unix.SYS_CLONE, has(0, unix.CLONE_THREAD|unix.CLONE_FILES)),
		stub(unix.ENOSYS, unix.SYS_CLONE3),

		// Signals to itself, and none above 15: SIGCONT would undo the pause between calls.
		allow(unix.SYS_KILL, is(0, pid), lacks(1, ^uint32(15))),
		allow(unix.SYS_TGKILL, is(0, pid), lacks(2, ^uint32(15))),
		allow(unix.SYS_PRLIMIT64, is(0, 0)),

		// Shared memory that is partly unmapped would escape the memory limit.
		stub(unix.EPERM, unix.SYS_MMAP, has(3, unix.MAP_SHARED|unix.MAP_ANONYMOUS)),
		allow(unix.SYS_MMAP),

		allow(unix.SYS_MKDIRAT, has(2, ownerBits)),
		allow(unix.SYS_UMASK, lacks(0, ownerBits)),

		// asyncio wakes itself through a pair.
		allow(unix.SYS_SOCKETPAIR, is(0, unix.AF_UNIX), condition{1, 0xf, unix.SOCK_STREAM}),

		// Landlock does not guard modes and times, and shutil.copy fails if it
		// cannot set them. Path.touch, which names no time, makes the file only
		// if it is refused.
		stub(0, unix.SYS_FCHMOD),
		stub(0, unix.SYS_FCHMODAT),
		stub(unix.EPERM, unix.SYS_UTIMENSAT, is(2, 0)),
		stub(0, unix.SYS_UTIMENSAT),
		stub(unix.ENOTSUP, unix.SYS_LISTXATTR),
		stub(unix.ENOTSUP, unix.SYS_LLISTXATTR),
	}
	for _, command := range []uint32{
		unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
		unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW,
	} {
		rules = append(rules, allow(unix.SYS_FCNTL, is(1, command)))
	}
	const fionbio, fionclex, fioclex = 0x5421, 0x5450, 0x5451
	for _, request := range []uint32{fionbio, fionclex, fioclex, unix.TCGETS, unix.TIOCGWINSZ} {
		rules = append(rules, allow(unix.SYS_IOCTL, is(1, request)))
	}
	for _, call := range slices.Concat(unconditionalCalls(), legacyCalls()) {
		rules = append(rules, allow(call))
	}
	return append(rules, legacyRules()...)
}

// unconditionalCalls returns the calls that touch only the process itself, or files that
// Landlock lets it open.
func unconditionalCalls() []uint32 {
	return []uint32{
		// Files.
		unix.SYS_OPENAT, unix.SYS_CLOSE, unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64,
		unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64, unix.SYS_LSEEK, unix.SYS_SENDFILE,
		unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FLOCK, unix.SYS_FADVISE64,
		unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FSTATFS,
		unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT, unix.SYS_GETDENTS64,
		unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT,
		// Descriptors, and waiting for them. The only sockets are pairs.
		unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2, unix.SYS_PPOLL, unix.SYS_PSELECT6,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
		unix.SYS_SENDTO, unix.SYS_RECVFROM, unix.SYS_GETSOCKNAME,
		// Memory.
		unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MSYNC,
		// Threads and signals.
		unix.SYS_FUTEX, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
		unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGSUSPEND,
		unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		// Time.
		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP,
		unix.SYS_GETTIMEOFDAY, unix.SYS_TIMES, unix.SYS_GETITIMER, unix.SYS_SETITIMER,
		// Facts.
		unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETUID, unix.SYS_GETEUID,
		unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETRUSAGE, unix.SYS_GETRANDOM, unix.SYS_GETCPU,
		unix.SYS_UNAME, unix.SYS_SYSINFO,
	}
}
