//go:build linux && (amd64 || arm64)

package local

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	scratchPattern = "toolroom-code-*"
	// markerName is a file that is written once its folder is locked. A folder that has the
	// file and no lock is therefore abandoned. The self-test tries to read it, as it is a
	// file that only Landlock keeps from the code.
	markerName = "marker"
)

// A scratch is the folder that holds a folder for each interpreter. The janitor
// deletes it when this process ends, however that comes about. If the two die
// together, the next process to make a scratch does.
type scratch struct {
	dir          string
	lock         *os.File
	janitor      *exec.Cmd
	janitorInput io.Closer // closing it, or dying, tells the janitor to delete dir
}

// newScratch makes a scratch in parent, or in the system's temporary folder if that is empty.
func newScratch(parent string) (_ *scratch, err error) {
	if parent, err = filepath.Abs(cmp.Or(parent, os.TempDir())); err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	s := &scratch{}
	if s.dir, err = os.MkdirTemp(parent, scratchPattern); err != nil {
		return nil, err
	}
	if err := s.setUp(); err != nil {
		s.lock.Close()
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

// setUp locks and marks the folder, and starts its janitor.
func (s *scratch) setUp() (err error) {
	if s.lock, err = lock(s.dir); err != nil {
		return err
	}
	// Interpreters that root starts pass through as another user.
	if err := cmp.Or(s.lock.Chmod(0o711), os.WriteFile(s.marker(), nil, 0o644)); err != nil {
		return err
	}
	s.janitor = selfCommand(janitorRole, s.dir)
	if s.janitorInput, err = s.janitor.StdinPipe(); err != nil {
		return err
	}
	return s.janitor.Start()
}

func (s *scratch) marker() string { return filepath.Join(s.dir, markerName) }

// close has the janitor delete the folder, and deletes it itself if the janitor fails.
func (s *scratch) close() error {
	defer s.lock.Close()
	s.janitorInput.Close()
	if s.janitor.Wait() != nil {
		return os.RemoveAll(s.dir)
	}
	return nil
}

// lock claims a folder until the file is closed or the process ends.
func lock(dir string) (*os.File, error) {
	file, err := os.OpenFile(dir, unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// removeAbandoned deletes, as far as it can, this user's scratches that nobody has locked.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if ours, _ := filepath.Match(scratchPattern, entry.Name()); !ours {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		var marker unix.Stat_t
		if unix.Lstat(filepath.Join(dir, markerName), &marker) != nil || int(marker.Uid) != os.Geteuid() {
			continue
		}
		if held, err := lock(dir); err == nil {
			os.RemoveAll(dir)
			held.Close()
		}
	}
}

// cleanUpAfterParent is the janitor. It waits for its input to end, which the
// kernel sees to if the parent cannot.
func cleanUpAfterParent(dir string) (err error) {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
	// Interpreters die with the parent, but may write for a moment longer.
	for range 50 {
		if err = os.RemoveAll(dir); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
