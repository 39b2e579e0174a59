//go:build linux && (amd64 || arm64)

package local

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The descriptors of the driver's protocol, after the three standard ones.
const (
	requestsFD = 3
	repliesFD  = 4
)

// sandboxUID is the user and group of the interpreters that root starts. The kernel
// does not limit root's threads, and distributions leave this ID unused.
const sandboxUID = 65533

// launch is the launcher's work. It confines this thread and then executes Python on it, which
// ends the process's other threads. The working directory is the one folder that Python may
// write to. launch returns only if a step failed.
func launch(installationJSON string, args []string) error {
	var python installation
	if err := json.Unmarshal([]byte(installationJSON), &python); err != nil {
		return err
	}
	runtime.LockOSThread()
	// If the machine runs out of memory, this process should go before the server.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	unix.Umask(0o077)

	ruleset, err := fileRules(python.Readable)
	if err != nil {
		return fmt.Errorf("making the Landlock rules: %w", err)
	}
	if err := dropPrivileges(python); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	err = cmp.Or(
		unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0), // it is a thread's, and a change of user clears it
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.CloseRange(repliesFD+1, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC), // what the server itself inherited
		ll.LandlockRestrictSelf(ruleset, 0),
	)
	if err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	return execFiltered(append([]string{python.Executable}, args...))
}

// fileRules returns the descriptor of a Landlock ruleset that allows writing to the working
// directory, and reading those of the paths that exist.
func fileRules(readable []string) (ruleset int, err error) {
	rules := []landlock.Rule{landlock.RWFiles(os.DevNull), landlock.RWDirs(".").WithRefer()}
	for _, path := range readable {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if info.IsDir() {
			rules = append(rules, landlock.RODirs(path))
		} else {
			rules = append(rules, landlock.ROFiles(path))
		}
	}
	ruleset, _, err = landlock.V3.NewRulesetFD(rules...)
	return ruleset, err
}

// dropPrivileges leaves the thread as a user other than root, without capabilities. There is
// one exception. If Python lies in a folder that is closed to other users, as under
// /root/.pyenv, the thread keeps the one capability that lets it through. Landlock still
// limits what it can open.
func dropPrivileges(python installation) error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	if os.Geteuid() != 0 {
		return unix.Capset(&header, &kept[0])
	}
	dir, err := os.Getwd()
	if err := cmp.Or(err, unix.Capget(&header, &held[0]), becomeSandboxUser()); err != nil {
		return err
	}
	if !closedToOthers(append(python.Readable, python.Executable, filepath.Dir(dir))...) {
		return unix.Capset(&header, &kept[0])
	}
	capability := uintptr(unix.CAP_DAC_READ_SEARCH)
	if held[0].Permitted&(1<<capability) == 0 {
		capability = unix.CAP_DAC_OVERRIDE // containers have only this one
	}
	kept[0] = unix.CapUserData{Effective: 1 << capability, Permitted: 1 << capability, Inheritable: 1 << capability}
	return cmp.Or(unix.Capset(&header, &kept[0]), unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, capability, 0, 0))
}

// becomeSandboxUser changes the user of this thread alone, and keeps its capabilities.
func becomeSandboxUser() error {
	const noSetuidFixup = 1 << 2 // SECBIT_NO_SETUID_FIXUP
	return cmp.Or(
		os.Chown(".", sandboxUID, sandboxUID),
		unix.Prctl(unix.PR_SET_SECUREBITS, noSetuidFixup, 0, 0, 0),
		threadCall(unix.SYS_SETGROUPS, 0),
		threadCall(unix.SYS_SETRESGID, sandboxUID),
		threadCall(unix.SYS_SETRESUID, sandboxUID),
	)
}

// threadCall makes a system call with three equal arguments, which the standard
// library would repeat on every thread.
func threadCall(number, argument uintptr) error {
	if _, _, errno := unix.RawSyscall(number, argument, argument, argument); errno != 0 {
		return errno
	}
	return nil
}

// execFiltered installs the seccomp filter and executes a program, with the key
// that lets this one execve through.
func execFiltered(args []string) error {
	argv, argvErr := syscall.SlicePtrFromStrings(args)
	envp, envpErr := syscall.SlicePtrFromStrings(os.Environ())
	key := newExecKey()
	filter, filterErr := compile(allowlist(uint32(os.Getpid()), key))
	if err := cmp.Or(argvErr, envpErr, filterErr); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("applying seccomp: %w", errno)
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(argv[0])), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])),
		uintptr(key[0]), uintptr(key[1]), uintptr(key[2]))
	return fmt.Errorf("starting %s: %w", args[0], errno)
}
