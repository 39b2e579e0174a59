package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// readInputFiles reads the files of --file. They go in one request, whose limit is maxRequestBytes.
func readInputFiles(paths []string, maxRequestBytes int) (files []run.InputFile, err error) {
	limit := base64Room(maxRequestBytes)
	left := limit
	pathsByName := map[string]string{}
	for _, path := range paths {
		name := filepath.Base(path)
		data, err := readUpTo(path, left+1)
		left -= len(data)
		switch {
		case err != nil:
			return nil, fault.Invalid("--file", "%v", err)
		case left < 0:
			return nil, fault.Invalid("--file", "with %s, the files have more than the %d bytes that fit in a request (--max-request-bytes)", path, limit)
		case pathsByName[name] != "":
			return nil, fault.Invalid("--file", "%s and %s would have the same name in the sandbox", pathsByName[name], path)
		}
		if err := run.ValidateFileName(name); err != nil {
			return nil, fault.Under("--file", err)
		}
		pathsByName[name] = path
		files = append(files, run.InputFile{Name: name, Data: data})
	}
	return files, nil
}

// base64Room returns how many bytes fit in so many of base64, where three take four.
func base64Room(bytes int) int { return bytes / 4 * 3 }

func readUpTo(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}

// An outDir is the folder in which a command saves the files that runs have written. A model
// chose their names, so nothing is written outside it, and no file in it is replaced.
type outDir struct {
	root *os.Root // nil until a temporary folder is needed
}

// openOutDir makes the folder of --out-dir before the work, to find out early whether it can.
// With no such flag, the files go to a temporary folder, unless the runs outlive the command:
// it then returns nil. The caller closes the result.
func openOutDir(dir string, keepsRuns bool) (*outDir, error) {
	switch {
	case dir == "" && keepsRuns:
		return nil, nil
	case dir == "":
		return &outDir{}, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fault.Invalid("--out-dir", "%v", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fault.Invalid("--out-dir", "%v", err)
	}
	return &outDir{root: root}, nil
}

func (d *outDir) close() {
	if d != nil && d.root != nil {
		d.root.Close()
	}
}

// fetch saves one of a run's files in a subfolder, which may be empty, and returns its path.
func (d *outDir) fetch(ctx context.Context, api *client.Client, runID, subfolder, name string) (saved string, err error) {
	data, err := api.WrittenFile(ctx, runID, name)
	if err == nil {
		saved, err = d.save(subfolder, name, data)
	}
	if err != nil {
		return "", fmt.Errorf("%q could not be saved: %w", name, err)
	}
	return saved, nil
}

// save writes a file. If another has its name, it takes the first free one of "a (2).csv",
// "a (3).csv" and so on. A file that is there already with the same content is left as it is.
func (d *outDir) save(subfolder, name string, data []byte) (saved string, err error) {
	if !fs.ValidPath(name) {
		return "", errors.New("its name leads out of the folder")
	}
	if err := d.makeTemporary(); err != nil {
		return "", err
	}
	name = path.Join(subfolder, name)
	if err := d.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", err
	}
	extension := path.Ext(name)
	free := name
	for n := 2; ; n++ {
		err := d.create(free, data)
		if !errors.Is(err, fs.ErrExist) {
			return filepath.Join(d.root.Name(), free), err
		}
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// makeTemporary gives d a folder if it has none.
func (d *outDir) makeTemporary() error {
	if d.root != nil {
		return nil
	}
	dir, err := os.MkdirTemp("", "toolroom-out-")
	if err != nil {
		return err
	}
	d.root, err = os.OpenRoot(dir)
	return err
}

// create fails with fs.ErrExist if anything but a file with this very content has the name.
func (d *outDir) create(name string, data []byte) error {
	if d.holds(name, data) {
		return nil
	}
	file, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, d.root.Remove(name)) // so that a part cannot pass for the whole
	}
	return nil
}

func (d *outDir) holds(name string, data []byte) bool {
	info, err := d.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	existing, err := d.root.ReadFile(name)
	return err == nil && bytes.Equal(existing, data)
}

// showFiles lists the files that a run has written, and saves them if there is a folder.
// One that cannot be saved does not keep the others from it.
func showFiles(ctx context.Context, api *client.Client, screen *display, r run.Run, dir *outDir) (failures error) {
	for _, file := range r.Files {
		wrote := fmt.Sprintf("Wrote %s (%d bytes)", file.Name, file.Size)
		if dir == nil {
			screen.line(cyan, "%s", wrote)
			continue
		}
		saved, err := dir.fetch(ctx, api, r.ID, "", file.Name)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		screen.line(cyan, "%s, saved as %s", wrote, saved)
	}
	if dir == nil && len(r.Files) > 0 {
		screen.note("The files are kept with " + r.ID + "; --out-dir saves a run's files here too.")
	}
	return failures
}
