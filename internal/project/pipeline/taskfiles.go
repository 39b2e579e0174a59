package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A fileValue is what a task holds for an input of the type file. The content is stored with
// the task's batch. Its JSON form is stored, and the API shows it.
type fileValue struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"` // so that a row whose file has changed is another row
}

func encodeFile(file tool.File) jsontext.Value {
	value, _ := json.Marshal(fileValue{file.Name, file.Blob.Size, file.Blob.ID}) // the name has been validated
	return value
}

// fileOf returns the file that an input has among a task's values, without its Data. It reports
// false if the input is nil, of another type, or empty.
func fileOf(in *graph.Input, values rawjson.Object) (_ tool.File, ok bool) {
	var v fileValue
	if in == nil || in.Type != rows.File || json.Unmarshal(values.Get(in.Name), &v) != nil {
		return tool.File{}, false
	}
	return tool.File{Name: v.Name, Blob: tool.Blob{ID: v.SHA256, Size: v.Size}}, v.Name != ""
}

// withFileNames returns values with each file's name in its place. That is how prompts, gates,
// searches and exports read a file. The result may be values itself.
func withFileNames(inputs []graph.Input, values rawjson.Object) rawjson.Object {
	for _, in := range inputs {
		if file, ok := fileOf(&in, values); ok {
			values = slices.Clone(values)
			values.Set(in.Name, rawjson.Quote(file.Name))
		}
	}
	return values
}

// plainValue returns one of the task's values as withFileNames has it.
func (t *task) plainValue(name string) jsontext.Value {
	if file, ok := fileOf(t.version.Input(name), t.values); ok {
		return rawjson.Quote(file.Name)
	}
	return t.values.Get(name)
}

// files returns those of the task's inputs, without their Data.
func (t *task) files() (files []tool.File) {
	for _, in := range t.version.Inputs {
		if file, ok := fileOf(&in, t.values); ok {
			files, _ = withFile(files, file) // its upload has refused two of one name
		}
	}
	return files
}

// skipUnlessHasFiles refuses to generate a field of another version, if its program would miss a
// file that this version requires.
func (t *task) skipUnlessHasFiles(v *version, field string, renames graph.Renames) error {
	if !v.prompts[field].MayRunCode() {
		return nil
	}
	for _, in := range v.Inputs {
		_, hasFile := fileOf(t.version.Input(cmp.Or(renames[in.Name], in.Name)), t.values)
		if in.Type == rows.File && !in.Optional && !hasFile {
			return skipf("it has no file for the input %s", in.Name)
		}
	}
	return nil
}

func insertBatchFile(tx *db.Tx, b *taskBatch, blob tool.Blob) error {
	_, err := tx.Exec(`INSERT INTO batch_files (org_id, project_id, batch_id, id, data) VALUES ($1, $2, $3, $4, $5)`,
		b.Scope.OrgID, b.Scope.ProjectID, b.ID, blob.ID, blob.Data)
	return err
}

// readFile returns the content of one of the task's files.
func (t *task) readFile(r db.Reader, blob tool.Blob) ([]byte, error) {
	if blob.Size == 0 {
		return nil, nil // an empty file has no row
	}
	return db.Column[[]byte](r.Row(`SELECT data FROM batch_files WHERE batch_id = $1 AND id = $2`, t.batchID, blob.ID))
}

// purgeSomeFiles deletes a few of a batch's files, as each may be large.
func purgeSomeFiles(tx *db.Tx, batchID string) (more bool, err error) {
	const filesPerWrite = 20
	deleted, err := tx.Exec(`DELETE FROM batch_files WHERE batch_id = $1 AND id IN (SELECT id FROM batch_files WHERE batch_id = $1 LIMIT $2)`,
		batchID, filesPerWrite)
	return deleted > 0, err
}

// TaskFile returns the file that a task has for an input.
func (s *Service) TaskFile(ctx context.Context, scope auth.Scope, id, input string) (run.Download, error) {
	t, err := s.loadTask(s.DB.Read(ctx), scope.ProjectID, id)
	if err != nil {
		return run.Download{}, err
	}
	return t.download(s.DB.Read(ctx), input)
}

// AssignmentInputFile is TaskFile for a contributor, who reaches a task only through an assignment.
func (s *Service) AssignmentInputFile(ctx context.Context, c Contributor, id, input string) (run.Download, error) {
	_, t, err := s.shownTask(s.DB.Read(ctx), c, id)
	if err != nil {
		return run.Download{}, err
	}
	return t.download(s.DB.Read(ctx), input)
}

func (t *task) download(r db.Reader, input string) (run.Download, error) {
	file, ok := fileOf(t.version.Input(input), t.values)
	if !ok {
		return run.Download{}, fault.NotFound("file for the input", input)
	}
	data, err := t.readFile(r, file.Blob)
	return run.Download{Name: file.Name, Data: data}, err
}

// AssignmentFile returns a file that was written by the run of a field which an assignment shows.
func (s *Service) AssignmentFile(ctx context.Context, c Contributor, id, fieldName, name string) (run.Download, error) {
	a, t, err := s.shownTask(s.DB.Read(ctx), c, id)
	if err != nil {
		return run.Download{}, err
	}
	node, field, runID := t.version.Node(a.node), t.version.Field(fieldName), t.Origins[fieldName].RunID
	isShown := node != nil && field != nil && t.shows(node, field)
	if !isShown || runID == "" {
		return run.Download{}, fault.NotFound("file", name)
	}
	return s.Runs.WrittenFile(ctx, t.scope, runID, "", name)
}

// writtenFiles returns the files of the run that a value came from. It spares the reading of a
// run that can have none.
func (s *Service) writtenFiles(ctx context.Context, t *task, from origin) ([]run.File, error) {
	if from.RunID == "" || from.Version == 0 {
		return nil, nil
	}
	v, err := s.loadVersion(s.DB.Read(ctx), versionKey{t.version.pipelineID, from.Version})
	if err != nil || !v.MayRunCode() {
		return nil, err
	}
	r, err := s.Runs.Get(ctx, t.scope, from.RunID)
	return r.Files, err
}
