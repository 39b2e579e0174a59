package backup

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A backup is a tar.gz of a manifest, and then of the files of a data folder. Its
// checksum is gzip's.
const (
	format       = 1
	manifestFile = "toolroom-backup.json"

	// KeyFile is the name of the key in a data folder.
	KeyFile = "secret.key"
)

type manifest struct {
	Format  int       `json:"format"`
	Version string    `json:"version"` // of the release that wrote it
	TakenAt time.Time `json:"taken_at"`
}

// pack makes the file path of the database in dir, and uses dir for the other parts.
func pack(ctx context.Context, path, dir string, m manifest, key *secret.Key) error {
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	parts := []string{filepath.Join(dir, manifestFile), db.File(dir)}
	if err = os.WriteFile(parts[0], text, 0o600); err == nil && key != nil {
		parts = append(parts, filepath.Join(dir, KeyFile))
		err = key.WriteFile(parts[2])
	}
	if err != nil {
		return err
	}
	return createFile(path, func(w io.Writer) error {
		packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		archive := tar.NewWriter(packed)
		for i := 0; i < len(parts) && err == nil; i++ {
			err = addFile(ctx, archive, parts[i])
		}
		if err != nil {
			return err
		}
		return errors.Join(archive.Close(), packed.Close())
	})
}

func addFile(ctx context.Context, archive *tar.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: info.Name(), Mode: 0o600, Size: info.Size(), ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.Copy(archive, interruptible{ctx, file})
	return err
}

// createFile writes a new file for its owner alone, and returns once it is on disk.
func createFile(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	if err = fill(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	return errors.Join(err, file.Close())
}

// unpack puts a backup's files in dir. Whatever else the archive may hold is passed over.
func unpack(ctx context.Context, backup *os.File, dir string) (m manifest, err error) {
	packed, err := gzip.NewReader(interruptible{ctx, backup})
	if err != nil {
		return m, foreign(backup.Name())
	}
	archive := tar.NewReader(packed)
	if first, err := archive.Next(); err != nil || first.Name != manifestFile {
		return m, foreign(backup.Name())
	}
	if err = json.UnmarshalRead(io.LimitReader(archive, 1<<20), &m); err == nil && m.Format > format {
		return m, fault.Conflict("a newer release of Toolroom wrote %s (format %d; this release knows %d)", backup.Name(), m.Format, format)
	}
	if err == nil {
		err = extract(archive, dir)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, packed) // the checksum is at the very end
	}
	if _, ours := errors.AsType[*fs.PathError](err); err != nil && !ours && ctx.Err() == nil {
		return m, damaged(backup.Name(), err)
	}
	return m, err
}

func extract(archive *tar.Reader, dir string) error {
	for {
		part, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && (part.Name == KeyFile || part.Name == db.File("")) {
			err = createFile(filepath.Join(dir, part.Name), func(w io.Writer) error {
				_, err := io.Copy(w, archive)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
}

func foreign(path string) error {
	return fault.New(fault.KindMalformed, "%s is not a Toolroom backup", path)
}

func damaged(path string, finding error) error {
	return fault.New(fault.KindMalformed, "%s is damaged or cut short: %v", path, finding)
}

// An interruptible ends a long copy once its context is done.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
