package local

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// legacyCalls returns the harmless calls that arm64 has dropped for newer forms.
func legacyCalls() []uint32 {
	return []uint32{
		unix.SYS_OPEN, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK,
		unix.SYS_UNLINK, unix.SYS_RMDIR, unix.SYS_RENAME, unix.SYS_DUP2, unix.SYS_PIPE,
		unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_WAIT, unix.SYS_ALARM, unix.SYS_PAUSE,
		unix.SYS_TIME, unix.SYS_ARCH_PRCTL,
	}
}

// legacyRules treats the older forms of mkdirat and fchmodat as allowlist treats those.
func legacyRules() []rule {
	return []rule{allow(unix.SYS_MKDIR, has(1, ownerBits)), stub(0, unix.SYS_CHMOD)}
}
