package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A rowsFolder is the folder of a file of rows, in which its cells name other files. The rows
// may be from anyone, so no cell reaches a file outside it, not even through a link.
type rowsFolder struct {
	dir   string
	named map[string]tool.Blob // by path: the files that cells have named so far
}

// find is a pipeline.FileFinder.
func (f rowsFolder) find(name string) (tool.Blob, error) {
	if blob, known := f.named[name]; known {
		return blob, nil
	}
	blob, err := f.copy(io.Discard, name)
	switch {
	case !filepath.IsLocal(name):
		return blob, fault.Invalid("", "%q is outside the folder of the rows; put the file there, or below it", name)
	case errors.Is(err, fs.ErrNotExist):
		return blob, fault.Invalid("", "there is no file %q beside the rows", name)
	case err != nil:
		return blob, fault.Invalid("", "the file %q cannot be read: %v", name, err)
	}
	f.named[name] = blob
	return blob, nil
}

// copy writes a file's content to w, and returns the reference to it.
func (f rowsFolder) copy(w io.Writer, name string) (tool.Blob, error) {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return tool.Blob{}, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait
		return tool.Blob{}, errors.New("it is a folder or a device")
	}
	file, err := root.Open(name)
	if err != nil {
		return tool.Blob{}, err
	}
	defer file.Close()
	return pipeline.HashContent(w, file)
}

// findNamedFiles finds the files that the rows' cells name, and adds their content to the input's key.
func (f *batchFlags) findNamedFiles(input *batchInput) error {
	if !input.document.HasFileInput() {
		return nil
	}
	if _, err := f.readWorkload(input); err != nil {
		return fmt.Errorf("%s: %w", input.rows.Name(), err)
	}
	var err error
	input.key, err = digest(input.rows, input.key, input.folder.named)
	return err
}

func (f *batchFlags) readWorkload(input *batchInput) (pipeline.Workload, error) {
	columns, err := pipeline.ParseColumns(f.columns)
	if err != nil {
		return pipeline.Workload{}, err
	}
	file := pipeline.File{Format: input.format, Charset: f.charset, Sheet: f.sheet, Columns: columns}
	return pipeline.ReadWorkload(input.document, input.rows, file, input.folder.find, f.limits.Rows())
}

// uploadBody returns the rows or, if they name files, a form that is written as it is read. The
// caller closes it.
func (in *batchInput) uploadBody() (_ io.ReadCloser, mediaType string) {
	if len(in.folder.named) == 0 {
		return io.NopCloser(in.rows), ""
	}
	body, w := io.Pipe()
	form := multipart.NewWriter(w)
	go func() { w.CloseWithError(in.writeForm(form)) }()
	return body, form.FormDataContentType()
}

func (in *batchInput) writeForm(form *multipart.Writer) error {
	part, err := form.CreateFormFile("rows", "rows")
	if err != nil {
		return err
	}
	if _, err := io.Copy(part, in.rows); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(in.folder.named)) {
		part, err := form.CreateFormFile("files", name)
		if err != nil {
			return err
		}
		if _, err := in.folder.copy(part, name); err != nil {
			return err
		}
	}
	return form.Close()
}

// mayWriteFiles reports whether a run of the pipeline may have run_code. It assumes so of a
// saved prompt, if the install has any but the built-in ones.
func (in *batchInput) mayWriteFiles(hasSavedPrompts bool) bool {
	for source := range in.prompts {
		if source.Document == nil && hasSavedPrompts {
			return true
		}
		if source.Document != nil && (prompt.Pinned{Document: *source.Document}).MayRunCode() {
			return true
		}
	}
	return false
}

// saveBatchFiles saves the files of the runs that gave a batch's tasks their values, each as
// ROW/FIELD/NAME. One that cannot be saved does not keep the others from it.
func saveBatchFiles(ctx context.Context, p Process, api *client.Client, b pipeline.Batch, dir *outDir) (firstFailure error) {
	saved := 0
	for task, err := range api.TaskHistories(ctx, b) {
		if err != nil {
			return err
		}
		for _, generated := range task.Runs {
			if !generated.Current {
				continue
			}
			for _, file := range generated.Run.Files {
				subfolder := path.Join(strconv.Itoa(task.Row), generated.Field)
				at, err := dir.fetch(ctx, api, generated.Run.ID, subfolder, file.Name)
				if err != nil {
					firstFailure = cmp.Or(firstFailure, fmt.Errorf("row %d: %w", task.Row, err))
					continue
				}
				saved++
				if filepath.Base(at) != path.Base(file.Name) {
					fmt.Fprintf(p.Stderr, "row %d: %s is saved as %s, as another file has its name\n", task.Row, printable(file.Name), printable(at))
				}
			}
		}
	}
	if saved > 0 {
		fmt.Fprintf(p.Stderr, "The files that the runs wrote, %d in all, are in %s.\n", saved, filepath.Join(dir.root.Name(), "ROW", "FIELD"))
	}
	return firstFailure
}
