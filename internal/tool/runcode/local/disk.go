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

	"github.com/toolroom-dev/toolroom/internal/tool/runcode"
)

// minFileBytes is what the smallest file or folder counts as, which bounds their
// number and the time that it takes to measure them.
const minFileBytes = 16 << 10

// checkDisk returns the end of an interpreter whose files are over the limit, or
// nil. The kernel limits each file, but has no limit on their sum.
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
			return fmt.Errorf("the code wrote more than the limit of %s in %d files",
				runcode.Size(p.limits.DiskBytes), p.limits.DiskBytes/minFileBytes)
		}
		return nil
	})
}

// deletedBytes returns the size of the files that are open but have no name, as
// temporary files do.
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
