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

const maxThreads = 128

// watch returns the end of an interpreter that is over a limit which the kernel
// cannot keep, or nil. The kernel limits each file but not their sum, and the
// threads of a user but not those of a process.
func (p *process) watch() error {
	var tasks unix.Stat_t // a folder has two links, and one for each folder in it
	if unix.Stat(fmt.Sprintf("/proc/%d/task", p.cmd.Process.Pid), &tasks) == nil && tasks.Nlink > 2+maxThreads {
		return fmt.Errorf("the code started more than the limit of %d threads", maxThreads)
	}
	return p.checkDisk()
}

func (p *process) checkDisk() error {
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
		if used += max(info.Size(), minFileBytes); used > int64(p.limits.DiskBytes) {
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
