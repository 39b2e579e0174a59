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

// A manifest is the first file of a backup. Its JSON form is stored.
type manifest struct {
	Format  int       `json:"format"`
	Version string    `json:"version"` // of the release that wrote it
	TakenAt time.Time `json:"taken_at"`
}

// pack writes a backup of the database in dir to the file path. It puts the manifest and
// the key in dir on the way.
func pack(ctx context.Context, path, dir string, m manifest, key *secret.Key) error {
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	parts := []string{filepath.Join(dir, manifestFile), db.File(dir)}
	if err := os.WriteFile(parts[0], text, 0o600); err != nil {
		return err
	}
	if key != nil {
		keyPath := filepath.Join(dir, KeyFile)
		if err := key.WriteFile(keyPath); err != nil {
			return err
		}
		parts = append(parts, keyPath)
	}
	return createFile(path, func(w io.Writer) error {
		packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		if err != nil {
			return err
		}
		archive := tar.NewWriter(packed)
		for _, part := range parts {
			if err := addFile(ctx, archive, part); err != nil {
				return err
			}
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
	if err := fill(buffered); err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(buffered.Flush(), file.Sync(), file.Close())
}

// unpack puts a backup's database and key in dir, and returns its manifest.
func unpack(ctx context.Context, backup *os.File, dir string) (m manifest, err error) {
	packed, err := gzip.NewReader(interruptible{ctx, backup})
	if err != nil {
		return m, notABackup(backup.Name())
	}
	archive := tar.NewReader(packed)
	first, err := archive.Next()
	if err != nil || first.Name != manifestFile {
		return m, notABackup(backup.Name())
	}
	if err := json.UnmarshalRead(io.LimitReader(archive, 1<<20), &m); err != nil {
		return m, unpackError(ctx, backup.Name(), err)
	}
	if m.Format > format {
		return m, fault.Conflict("a newer release of Toolroom wrote %s (format %d; this release knows %d)", backup.Name(), m.Format, format)
	}
	if err := extract(archive, dir); err != nil {
		return m, unpackError(ctx, backup.Name(), err)
	}
	if _, err := io.Copy(io.Discard, packed); err != nil { // the checksum is at the very end
		return m, unpackError(ctx, backup.Name(), err)
	}
	return m, nil
}

// unpackError says that the backup is damaged, unless err is from this machine's files or
// from an interruption.
func unpackError(ctx context.Context, path string, err error) error {
	_, isFileError := errors.AsType[*fs.PathError](err)
	if isFileError || ctx.Err() != nil {
		return err
	}
	return damaged(path, err)
}

// extract writes only the two files that it knows, so an archive cannot choose a path.
func extract(archive *tar.Reader, dir string) error {
	for {
		part, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if part.Name != KeyFile && part.Name != db.File("") {
			continue
		}
		err = createFile(filepath.Join(dir, part.Name), func(w io.Writer) error {
			_, err := io.Copy(w, archive)
			return err
		})
		if err != nil {
			return err
		}
	}
}

func notABackup(path string) error {
	return fault.New(fault.KindMalformed, "%s is not a Toolroom backup", path)
}

func damaged(path string, cause error) error {
	return fault.New(fault.KindMalformed, "%s is damaged or cut short: %v", path, cause)
}

// An interruptible is a reader that ends a long copy once its context is done.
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
