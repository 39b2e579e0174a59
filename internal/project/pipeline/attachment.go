package pipeline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// An Attachment is a file that is sent along with rows, for their cells to name. A server
// finds a cell's file only among these, and never on its own disk.
type Attachment struct {
	Path string // as a cell has it, or only its last element
	Body io.Reader
}

// A FileFinder returns the reference to the file that a cell names. The path is clean, and has
// slashes. Its error is a fault that names the file.
type FileFinder func(path string) (tool.Blob, error)

// HashContent copies content to w, and returns the reference to it.
func HashContent(w io.Writer, content io.Reader) (tool.Blob, error) {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(w, hash), content)
	return tool.Blob{ID: hex.EncodeToString(hash.Sum(nil)), Size: int(size)}, err
}

// cleanPath gives a path one spelling, whichever system it was written on.
func cleanPath(written string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
}

// maxAttachments bounds the index of an upload's attachments, which is in memory.
const maxAttachments = 100_000

// attachments are those of one upload. Their content is in one file of the spool, end to end.
type attachments struct {
	spool   *os.File // nil if the content has only been hashed
	byPath  map[string]tool.Blob
	offsets map[string]int64  // in spool, by a blob's id
	namedAs map[string]string // by path: what the cells call each that has been found
}

// copyAttachments writes the content of all to w, and indexes it. They may have room bytes in all.
func copyAttachments(w io.Writer, all iter.Seq2[Attachment, error], room int64, limits rows.Limits) (*attachments, error) {
	a := &attachments{byPath: map[string]tool.Blob{}, offsets: map[string]int64{}, namedAs: map[string]string{}}
	if all == nil || room < 0 { // package rows refuses rows that are too large by themselves
		return a, nil
	}
	var offset int64
	for attached, err := range all {
		if err != nil {
			return nil, err
		}
		name := cleanPath(attached.Path)
		if _, taken := a.byPath[name]; taken {
			return nil, fault.Invalid("files", "two of them are named %q", name)
		}
		if len(a.byPath) == maxAttachments {
			return nil, fault.New(fault.KindTooLarge, "the rows come with more than the limit of %d files", maxAttachments)
		}
		blob, err := HashContent(w, io.LimitReader(attached.Body, room-offset+1))
		if err != nil {
			return nil, err
		}
		a.byPath[name] = blob
		a.offsets[blob.ID] = offset
		offset += int64(blob.Size)
		if offset > room {
			return nil, fault.New(fault.KindTooLarge, "the rows and their files are larger than the limit of %d bytes (--max-upload-bytes)", limits.MaxBytes)
		}
	}
	return a, nil
}

// writeDigest writes what identifies the attachments, in whatever order they came.
func (a *attachments) writeDigest(w io.Writer) {
	for _, name := range slices.Sorted(maps.Keys(a.byPath)) {
		fmt.Fprintf(w, "%q %s\n", name, a.byPath[name].ID)
	}
}

// find is a FileFinder. A browser sends a file's name without its folder, so that is enough
// unless cells have the name in two folders.
func (a *attachments) find(named string) (tool.Blob, error) {
	sent := named
	if _, isExact := a.byPath[named]; !isExact {
		sent = path.Base(named)
	}
	blob, found := a.byPath[sent]
	if !found {
		return tool.Blob{}, fault.Invalid("", "the file %q was not sent with the rows", named)
	}
	if earlier, isTaken := a.namedAs[sent]; isTaken && earlier != named {
		return tool.Blob{}, fault.Invalid("", "%q and %q are two files, and only one named %q was sent; give them different names", earlier, named, sent)
	}
	a.namedAs[sent] = named
	return blob, nil
}

// read returns the content of an attachment that find has returned.
func (a *attachments) read(blob tool.Blob) ([]byte, error) {
	data := make([]byte, blob.Size)
	_, err := a.spool.ReadAt(data, a.offsets[blob.ID])
	return data, err
}

// notes tells of the attachments that no row names, once all rows have been read.
func (a *attachments) notes() []string {
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(a.byPath)), func(name string) bool { return a.namedAs[name] != "" })
	switch len(unused) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("no row names the file %q, so it is left out", unused[0])}
	default:
		return []string{fmt.Sprintf("no row names %d of the files, such as %q, so they are left out", len(unused), unused[0])}
	}
}
