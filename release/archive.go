package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/web"
)

// shipped are the files and folders of the checkout that go beside the program.
var shipped = []string{"CHANGELOG.md", "LICENSE", "README.md", "deploy", "docs", "examples"}

// A file is a file held in memory: an entry of an archive, an archive, or a licence.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// archive builds the program for a target, and packs it in one folder with the shipped files
// and the licences of what it includes.
func (c checkout) archive(t target) (file, error) {
	system, arch := t.split()
	program, extension, pack := "toolroom", ".tar.gz", packTar
	if system == "windows" {
		program, extension, pack = "toolroom.exe", ".zip", packZip
	}
	binary, err := c.build(t)
	if err != nil {
		return file{}, err
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return file{}, err
	}
	files, err := readShipped(os.DirFS(string(c)))
	if err != nil {
		return file{}, err
	}
	files = append(files,
		file{"THIRD-PARTY-LICENSES.txt", 0o644, []byte(about.Licenses + web.Licenses())},
		file{program, 0o755, binary},
	)

	folder := fmt.Sprintf("toolroom_%s_%s_%s", about.VersionOf(info), system, arch)
	for i := range files {
		files[i].name = path.Join(folder, files[i].name)
	}
	var packed bytes.Buffer
	err = pack(&packed, files, commitTime(info))
	return file{name: folder + extension, content: packed.Bytes()}, err
}

// build returns the program for a target, without its symbols.
func (c checkout) build(t target) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "toolroom-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "toolroom")
	if _, err := c.runGo(t, "build", "-ldflags=-s -w", "-o", binary, "."); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// readShipped reads the shipped files, leaving out Go source.
func readShipped(root fs.FS) (files []file, err error) {
	for _, top := range shipped {
		err = errors.Join(err, fs.WalkDir(root, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path.Ext(name) == ".go" {
				return err
			}
			content, err := fs.ReadFile(root, name)
			files = append(files, file{name, 0o644, content})
			return err
		}))
	}
	return files, err
}

// commitTime returns the time to give every file, so that an archive is reproducible. Without
// a commit it is the earliest time that a zip file can hold.
func commitTime(info *buildinfo.BuildInfo) time.Time {
	for _, setting := range info.Settings {
		if setting.Key != "vcs.time" {
			continue
		}
		if at, err := time.Parse(time.RFC3339, setting.Value); err == nil {
			return at
		}
	}
	return time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
}

func packTar(w io.Writer, files []file, at time.Time) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: at}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), packed.Close())
}

func packZip(w io.Writer, files []file, at time.Time) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: at}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
