//go:build linux && (amd64 || arm64)

package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

// minFileBytes is what the smallest file or folder counts as, which bounds their
// number and the time that it takes to measure them.
const minFileBytes = 16 << 10

// maxThreads is the number of threads that an interpreter may have.
const maxThreads = 128

// enforceLimits returns an error if the code is past a limit that the kernel cannot enforce:
// the kernel limits each file but not their sum, and the threads of a user but not those of
// a process. The caller then stops the interpreter.
func (p *process) enforceLimits() error {
	if p.hasTooManyThreads() {
		return fmt.Errorf("the code started more than the limit of %d threads", maxThreads)
	}
	return p.enforceDiskLimit()
}

func (p *process) hasTooManyThreads() bool {
	var tasks unix.Stat_t
	if err := unix.Stat(fmt.Sprintf("/proc/%d/task", p.cmd.Process.Pid), &tasks); err != nil {
		return false // it has exited
	}
	// The folder has two links, and one more for the folder of each thread.
	return tasks.Nlink > 2+maxThreads
}

// enforceDiskLimit returns an error if the interpreter's files are too large or too many.
func (p *process) enforceDiskLimit() error {
	used := p.deletedBytes()
	return filepath.WalkDir(p.dir, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return nil // the code is still at work
		case err != nil:
			return fmt.Errorf("the code made files that cannot be measured: %w", errors.Unwrap(err))
		}
		used += max(info.Size(), minFileBytes)
		if used > int64(p.limits.DiskBytes) {
			return fmt.Errorf("the code wrote more than the limit of %s or %d files",
				runcode.Size(p.limits.DiskBytes), p.limits.DiskBytes/minFileBytes)
		}
		return nil
	})
}

// deletedBytes returns the size of the files that are open but have no name, as
// temporary files do. Root sees them only with CAP_SYS_PTRACE.
func (p *process) deletedBytes() (total int64) {
	dir := fmt.Sprintf("/proc/%d/fd", p.cmd.Process.Pid)
	descriptors, _ := os.ReadDir(dir) // there are none once it has exited
	for _, descriptor := range descriptors {
		var file unix.Stat_t
		if unix.Stat(filepath.Join(dir, descriptor.Name()), &file) == nil && file.Nlink == 0 {
			total += file.Size
		}
	}
	return total
}
