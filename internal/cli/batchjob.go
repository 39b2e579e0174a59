package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A batchJob is the two files of a batch command.
type batchJob struct {
	path     string
	source   *document.Source
	document graph.Document
	rows     *os.File
	format   rows.Format
	key      string // the same for as long as the same rows go through the same pipeline

	rowsSource string // the same for as long as the rows are in the same file
}

func (f *batchFlags) readJob(pipelinePath, rowsPath string) (job *batchJob, err error) {
	job = &batchJob{path: pipelinePath}
	if job.source, err = document.ReadFile(pipelinePath, f.limits.Document()); err != nil {
		return nil, err
	}
	if err := job.source.Decode(&job.document); err != nil {
		return nil, fmt.Errorf("%s: %w", pipelinePath, err)
	}
	if err := job.readPromptFiles(f.limits.Document()); err != nil {
		return nil, err
	}
	if err := job.useModel(f.model); err != nil {
		return nil, err
	}
	var known bool
	if job.format, known = rows.FormatOf(rowsPath); !known {
		job.format = rows.CSV // whose reader finds the separator, and knows a workbook when it sees one
	}
	if job.rowsSource, err = job.nameSource(rowsPath, f.sheet); err != nil {
		return nil, err
	}
	if job.rows, err = os.Open(rowsPath); err != nil {
		return nil, fault.Invalid("", "%v", err)
	}

	if job.key, err = digest(job.rows, job.document, job.format, f.sheet, f.columns); err != nil {
		job.rows.Close()
		return nil, fault.Invalid("", "the rows must be in a file that can be read twice: %v", err)
	}
	return job, nil
}

// nameSource returns what the batches that go on from each other have in common. A pipeline
// that cannot write is part of that, so that its variants can run on one file side by side.
func (j *batchJob) nameSource(rowsPath, sheet string) (string, error) {
	path, err := filepath.Abs(rowsPath)
	if err != nil {
		return "", err
	}
	parts := []any{path, sheet}
	if !j.mayWrite() {
		parts = append(parts, j.document)
	}
	text, err := json.Marshal(parts, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// mayWrite is true of a saved prompt, whose tools are not known here.
func (j *batchJob) mayWrite() bool {
	for source := range j.prompts {
		if source.Document == nil || source.Document.MayWrite() {
			return true
		}
	}
	return false
}

// digest leaves the file at its start.
func digest(file *os.File, values ...any) (string, error) {
	hash := sha256.New()
	if err := json.MarshalWrite(hash, values, json.Deterministic(true)); err != nil {
		return "", err
	}
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	_, err := file.Seek(0, io.SeekStart)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// prompts yields the prompt of each field that has one.
func (j *batchJob) prompts(yield func(*prompt.Source) bool) {
	for _, node := range j.document.Nodes {
		for _, field := range node.Fields {
			if field.Prompt != nil && !yield(field.Prompt) {
				return
			}
		}
	}
}

// readPromptFiles puts the document in place of each name of a file. With no such
// file, the name is a saved prompt's.
func (j *batchJob) readPromptFiles(limits document.Limits) error {
	for source := range j.prompts {
		path := namedIn(j.path, source.Reference)
		if _, err := os.Stat(path); err != nil || !isDocumentName(source.Reference) {
			continue
		}
		file, err := readPrompt(path, limits)
		if err != nil {
			return err
		}
		*source = prompt.Source{Document: &file.document}
	}
	return nil
}

func (j *batchJob) useModel(model string) error {
	if model == "" {
		return nil
	}
	if _, _, err := provider.SplitModel(model); err != nil {
		return fault.Invalid("--model", "must be provider/model-id")
	}
	for source := range j.prompts {
		if source.Document == nil {
			return fault.Invalid("--model", "cannot change the saved prompt %s; write the prompt into the pipeline's file, or name a file of its own", source.Reference)
		}
		source.Document.Model = model
	}
	return nil
}

func (j *batchJob) secretOrigins() map[string][]string {
	all := map[string][]string{}
	for source := range j.prompts {
		for name, origins := range cmp.Or(source.Document, &prompt.Document{}).SecretOrigins() {
			all[name] = slices.Compact(slices.Sorted(slices.Values(append(all[name], origins...))))
		}
	}
	return all
}

// publish returns the reference of a version that is the file's, which is a new
// one unless the latest is, with the same copies of the tools that it links.
func (j *batchJob) publish(ctx context.Context, p Process, api *client.Client) (ref string, err error) {
	report, err := api.CheckPipeline(ctx, j.document)
	for _, flaw := range report.Faults {
		err = errors.Join(err, fmt.Errorf("%s: %w", j.path, j.source.Locate(fault.Invalid(flaw.Location, "%s", flaw.Message))))
	}
	if err != nil {
		return "", err
	}
	printWarnings(p, report.Warnings)
	v, err := api.Pipeline(ctx, j.document.Name)
	isLatest := sameJSON(v.Document, report.Document) && sameJSON(v.Standalone, report.Standalone)
	if fault.Is(err, fault.KindNotFound) || err == nil && !isLatest {
		v, err = api.Publish(ctx, j.document)
	}
	return fmt.Sprintf("%s@%d", v.ID, v.Version), err
}

func sameJSON(a, b any) bool {
	textA, errA := json.Marshal(a, json.Deterministic(true))
	textB, errB := json.Marshal(b, json.Deterministic(true))
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}
