package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// A File is rows as they arrive, with what the uploader has said of how to read them.
type File struct {
	Body    io.Reader
	Format  rows.Format
	Charset string
	Sheet   string
	Columns map[string]string // by input, where its name does not find its column

	// Attached may be nil. It is read once, after Body.
	Attached iter.Seq2[Attachment, error]
}

// ParseColumns makes File.Columns of a user's choices, each written INPUT:HEADING.
func ParseColumns(pairs []string) (map[string]string, error) {
	columns := map[string]string{}
	for _, pair := range pairs {
		input, heading, ok := strings.Cut(pair, ":")
		if !ok || heading == "" {
			return nil, fault.Invalid("column", "must be INPUT:HEADING")
		}
		if earlier, given := columns[input]; given && earlier != heading {
			return nil, fault.Invalid("column", "names two columns for %q", input)
		}
		columns[input] = heading
	}
	return columns, nil
}

// options returns how the file is read for a pipeline that has those inputs. It refuses
// a column that is chosen for an input which the pipeline lacks.
func (f File) options(inputs []graph.Input, limits rows.Limits) (rows.Options, error) {
	opts := rows.Options{Format: f.Format, Charset: f.Charset, Sheet: f.Sheet, Limits: limits}
	unknown := maps.Clone(f.Columns)
	for _, in := range inputs {
		opts.Inputs = append(opts.Inputs, rows.Input{Name: in.Name, Type: in.Type, Optional: in.Optional, Column: f.Columns[in.Name]})
		delete(unknown, in.Name)
	}
	if names := slices.Sorted(maps.Keys(unknown)); len(names) > 0 {
		return opts, fault.Invalid("column", "the pipeline has no input %q", names[0])
	}
	return opts, nil
}

// copyTo reads the rows into w, and then their attachments into forAttached. It returns a digest
// of all their bytes, and of how they are to be read.
func (f File) copyTo(w, forAttached io.Writer, limits rows.Limits) (_ *attachments, digest string, err error) {
	hash := sha256.New()
	fmt.Fprintln(hash, f.Format, f.Charset, f.Sheet, f.Columns)
	// One byte past the limit is enough for package rows to refuse the file.
	size, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(f.Body, limits.MaxBytes+1))
	if err != nil {
		return nil, "", err
	}
	attached, err := copyAttachments(forAttached, f.Attached, limits.MaxBytes-size, limits)
	if err != nil {
		return nil, "", err
	}
	attached.writeDigest(hash)
	return attached, hex.EncodeToString(hash.Sum(nil)), nil
}

// A spooledFile is a File that has been copied to disk, so that its rows can be read more
// than once without being held in memory.
type spooledFile struct {
	copies   []*os.File
	table    rowTable
	attached *attachments
	digest   string // of its bytes, and of how they are to be read
}

// spool copies a file to SpoolDir and opens it for a version's inputs. Unless it fails,
// the caller must remove the copy.
func (s *Service) spool(v *version, f File) (_ *spooledFile, err error) {
	opts, err := f.options(v.Inputs, s.Limits)
	if err != nil {
		return nil, err
	}
	spooled := &spooledFile{}
	defer func() {
		if err != nil {
			spooled.remove()
		}
	}()
	file, err := spooled.create(s.SpoolDir)
	if err != nil {
		return nil, err
	}
	forAttached, err := spooled.create(s.SpoolDir)
	if err != nil {
		return nil, err
	}
	spooled.attached, spooled.digest, err = f.copyTo(file, forAttached, s.Limits)
	if err != nil {
		return nil, err
	}
	spooled.attached.spool = forAttached
	table, err := rows.Open(file, opts)
	if err != nil {
		return nil, err
	}
	spooled.table = rowTable{Table: table, inputs: v.Inputs, find: spooled.attached.find}
	return spooled, nil
}

// create adds an empty file, which remove deletes.
func (f *spooledFile) create(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "")
	if err == nil {
		f.copies = append(f.copies, file)
	}
	return file, err
}

// remove closes and deletes the copy. If that fails, ClearSpool deletes it later.
func (f *spooledFile) remove() {
	if f.table.Table != nil {
		f.table.Close()
	}
	for _, file := range f.copies {
		file.Close()
		os.Remove(file.Name())
	}
}

// validateRows reads every row, so that a bad one is found before any is stored. If all are
// good, the table's notes then tell of the attachments that none of them names.
func (f *spooledFile) validateRows(ctx context.Context, validateRoom func([]tool.File) error) error {
	if err := f.table.Validate(); err != nil {
		return err
	}
	if f.table.Count == 0 {
		return fault.Invalid("", "the file has no rows")
	}
	for row, err := range f.table.Rows() {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if err := validateRoom(row.files); err != nil {
			return f.table.Locate(row.Line, err)
		}
	}
	f.table.Notes = append(f.table.Notes, f.attached.notes()...)
	return nil
}

// ClearSpool removes the uploads that a dead process has left. One that a live
// process has open stays readable to it, or on Windows cannot be removed.
func (s *Service) ClearSpool() {
	files, _ := os.ReadDir(s.SpoolDir) // there is none before the first upload
	for _, file := range files {
		os.Remove(filepath.Join(s.SpoolDir, file.Name()))
	}
}

// previewRows is how many rows a Preview shows.
const previewRows = 10

// A Preview is what an upload would make of a file.
type Preview struct {
	Format  rows.Format       `json:"format"`
	Sheet   string            `json:"sheet"`
	Sheets  []string          `json:"sheets"`
	Columns []string          `json:"columns"`
	Mapping map[string]string `json:"mapping" doc:"From each input to its column."`
	Missing []string          `json:"missing" doc:"Inputs that have no column."`
	Count   int               `json:"count"`
	Rows    []PreviewRow      `json:"rows"    doc:"The first ten."`
	Notes   []string          `json:"notes"   doc:"What is left out, such as a row of totals, and what might have been meant otherwise."`
	Error   string            `json:"error"   doc:"Why an upload would be refused."`
}

// A PreviewRow is one row as a task would have it, but with only the name of a file.
type PreviewRow struct {
	Inputs rawjson.Object `json:"inputs"`
	Extra  rawjson.Object `json:"extra"`
}

// Preview reads a file as Upload would, and stores nothing. If the file can be opened, a
// fault in its columns or rows is part of the preview, and not an error.
func (s *Service) Preview(ctx context.Context, scope auth.Scope, ref string, f File) (Preview, error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return Preview{}, err
	}
	file, err := s.spool(v, f)
	if err != nil {
		return Preview{}, err
	}
	defer file.remove()

	table := file.table
	p := Preview{
		Format: table.Format, Sheet: table.Sheet, Sheets: table.Sheets, Columns: table.Columns,
		Mapping: table.Mapping, Missing: table.Missing, Count: table.Count,
	}
	for row, err := range table.Rows() {
		if err != nil || len(p.Rows) == previewRows {
			break // validateRows reports the error
		}
		p.Rows = append(p.Rows, PreviewRow{withFileNames(v.Inputs, row.Inputs), row.Extra})
	}
	err = file.validateRows(ctx, s.Runs.ValidateRoom)
	p.Notes = table.Notes
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		p.Error = problem.Error()
		return p, nil
	}
	return p, err
}
