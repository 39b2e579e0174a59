package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A File is rows as they arrive.
type File struct {
	Body    io.Reader
	Format  rows.Format
	Charset string
	Sheet   string
	Columns map[string]string // by input, where its name does not find its column
}

// An upload is a File on disk, which can be read more than once.
type upload struct {
	*rows.Table
	file   *os.File
	digest string // of all that decides its tasks
	sequel sequel
}

// ParseColumns reads the choices of columns for a File, each written INPUT:HEADING.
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

// options say how the file is read for a pipeline that has those inputs.
func (f File) options(inputs []graph.Input, limits rows.Limits) (rows.Options, error) {
	opts, unknown := rows.Options{Format: f.Format, Charset: f.Charset, Sheet: f.Sheet, Limits: limits}, maps.Clone(f.Columns)
	for _, in := range inputs {
		opts.Inputs = append(opts.Inputs, rows.Input{Name: in.Name, Type: in.Type, Optional: in.Optional, Column: f.Columns[in.Name]})
		delete(unknown, in.Name)
	}
	if names := slices.Sorted(maps.Keys(unknown)); len(names) > 0 {
		return opts, fault.Invalid("column", "the pipeline has no input %q", names[0])
	}
	return opts, nil
}

func (s *Service) open(v *version, f File) (u upload, err error) {
	opts, err := f.options(v.Inputs, s.Limits)
	if err != nil {
		return u, err
	}
	if err := os.MkdirAll(s.SpoolDir, 0o700); err != nil {
		return u, err
	}
	if u.file, err = os.CreateTemp(s.SpoolDir, ""); err != nil {
		return u, err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, f.Format, f.Charset, f.Sheet, f.Columns)
	// The reader refuses the byte past the limit.
	if _, err = io.Copy(io.MultiWriter(u.file, hash), io.LimitReader(f.Body, s.Limits.MaxBytes+1)); err == nil {
		u.digest = hex.EncodeToString(hash.Sum(nil))
		u.Table, err = rows.Open(u.file, opts)
	}
	if err != nil {
		u.close()
	}
	return u, err
}

func (u upload) close() {
	if u.Table != nil {
		u.Close()
	}
	u.file.Close()
	os.Remove(u.file.Name())
}

// check reads every row, so that a bad one is found before any is stored.
func (u upload) check(ctx context.Context) error {
	if err := u.Validate(); err != nil {
		return err
	}
	if u.Count == 0 {
		return fault.Invalid("", "the file has no rows")
	}
	for _, err := range u.Rows() {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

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

// A PreviewRow is one row as a task would have it.
type PreviewRow struct {
	Inputs rawjson.Object `json:"inputs"`
	Extra  rawjson.Object `json:"extra"`
}

// Preview reads a file as Upload would, and stores nothing.
func (s *Service) Preview(ctx context.Context, scope auth.Scope, ref string, f File) (Preview, error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return Preview{}, err
	}
	u, err := s.open(v, f)
	if err != nil {
		return Preview{}, err
	}
	defer u.close()
	p := Preview{Format: u.Format, Sheet: u.Sheet, Sheets: u.Sheets, Columns: u.Columns, Mapping: u.Mapping, Missing: u.Missing, Count: u.Count, Notes: u.Notes}
	for row, err := range u.Rows() {
		if err != nil || len(p.Rows) == 10 {
			break
		}
		p.Rows = append(p.Rows, PreviewRow{row.Inputs, row.Extra})
	}
	err = u.check(ctx)
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		p.Error, err = problem.Error(), nil
	}
	return p, err
}

// Upload makes a batch of a file's rows, all of them or none, and returns its id.
// Uploads with the same idempotency key, if it is not empty, get the same batch.
func (s *Service) Upload(ctx context.Context, scope auth.Scope, ref string, f File, settings batch.Settings, rerun Rerun, idempotencyKey string) (string, error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err == nil {
		err = cmp.Or(uploadKind.Normalize(&settings), rerun.check())
	}
	if err != nil {
		return "", err
	}
	u, err := s.open(v, f)
	if err != nil {
		return "", err
	}
	defer u.close()
	key := newUploadKey(v.pipelineID, idempotencyKey, u.digest)
	if id, err := s.findRepeat(ctx, v, key, rerun); id != "" || err != nil {
		return id, err
	}
	if err := u.check(ctx); err != nil {
		return "", err
	}
	b := newBatch(scope, db.NewID(uploadKind.Name))
	b.PipelineID = v.pipelineID
	b.CreatedAt = db.Now()
	b.Settings = settings
	b.Notes = u.Notes
	if u.sequel, err = s.planSequel(ctx, b, v, u, rerun); err != nil {
		return "", err
	}
	if err := s.importBatch(ctx, b, v, u, key); err != nil {
		return "", err
	}
	return b.ID, s.finishCarryingOver(ctx, b) // so that the reply shows it; the batch's job is for a crash
}

// ClearSpool removes the uploads that a dead process has left. One that a live
// process has open stays readable to it, or on Windows cannot be removed.
func (s *Service) ClearSpool() {
	files, _ := os.ReadDir(s.SpoolDir) // there is none before the first upload
	for _, file := range files {
		os.Remove(filepath.Join(s.SpoolDir, file.Name()))
	}
}
