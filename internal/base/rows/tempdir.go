package rows

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// A tempDir is the folder in which excelize keeps the sheets of one export once they outgrow memory.
//
// It is made only when an export grows, so a small one needs no disk. It is made here, and not left to
// excelize, because excelize goes on in memory, without a bound, if it cannot create a file. The files in
// it are unlinked while excelize still has them open, so that not even a crash leaves rows behind.
type tempDir struct {
	path    string
	pending int // about how many bytes have been written since the last sweep
}

const (
	// sweepEvery is so far below the 16 MiB at which excelize creates a file that the folder is there by
	// then, however much XML's escapes add.
	sweepEvery = 1 << 20

	cellOverhead = 64 // the XML around a value
)

func newTempDir() tempDir {
	return tempDir{path: filepath.Join(os.TempDir(), "toolroom-export-"+rand.Text())}
}

// expect is called before a cell of size bytes is written. Now and then it sweeps the folder: it makes
// sure that the folder exists, and unlinks the files in it.
func (d *tempDir) expect(size int) error {
	d.pending += size + cellOverhead
	if d.pending < sweepEvery {
		return nil
	}
	d.pending = 0
	if err := os.Mkdir(d.path, 0o700); !os.IsExist(err) {
		return err
	}
	files, err := os.ReadDir(d.path)
	for _, file := range files {
		_ = os.Remove(filepath.Join(d.path, file.Name())) // Windows refuses, and there remove does it
	}
	return err
}

// remove deletes the folder, if it was made. Its files must be closed.
func (d *tempDir) remove() { _ = os.RemoveAll(d.path) }
