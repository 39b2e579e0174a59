package pipeline

import (
	"crypto/sha256"
	"os"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Job is a file's rows and the pipeline that they are for. It recognises the batches
// that may have made its writes already, whatever their files and pipelines were called.
type Job struct {
	pipeline string
	targets  []string // through which it may write
	inputs   []graph.Input
	rows     map[[sha256.Size]byte]bool // by digestOfInputs
}

func newJob(doc graph.Document, targets []string, table *rows.Table) (Job, error) {
	job := Job{pipeline: doc.Name, targets: targets, inputs: doc.Inputs, rows: map[[sha256.Size]byte]bool{}}
	for row, err := range table.Rows() {
		if err != nil {
			return job, err
		}
		job.rows[digestOfInputs(job.inputs, row.Inputs)] = true
	}
	return job, nil
}

// ReadJob reads the rows in file as f says to, for a document that need not be published.
func ReadJob(doc graph.Document, file *os.File, f File, limits rows.Limits) (Job, error) {
	opts, err := f.options(doc.Inputs, limits)
	if err != nil {
		return Job{}, err
	}
	table, err := rows.Open(file, opts)
	if err != nil {
		return Job{}, err
	}
	defer table.Close()
	if err := table.Validate(); err != nil {
		return Job{}, err
	}
	var targets []string
	for _, field := range doc.Fields() {
		if field.Prompt != nil && field.Prompt.Document != nil {
			targets = append(targets, field.Prompt.Document.WriteTargets()...)
		}
	}
	return newJob(doc, targets, table)
}

func writeTargets(prompts map[string]prompt.Pinned) (targets []string) {
	for _, pinned := range prompts {
		targets = append(targets, pinned.Document.WriteTargets()...)
	}
	return targets
}

// kindred returns the ids of the pipelines that have had a version which may write, and
// which has the job's name or one of its targets. An empty projectID is any project.
func (j Job) kindred(r db.Reader, projectID string) (ids []string, err error) {
	type published struct {
		id, name string
		prompts  map[string]prompt.Pinned
	}
	scan := func(row db.Row) (p published, err error) {
		err = row.Scan(&p.id, &p.name, db.JSON(&p.prompts))
		return p, err
	}
	versions, err := db.All(r, scan, `
		SELECT p.id, p.name, v.derived FROM documents p JOIN document_versions v ON v.document_id = p.id
		WHERE p.kind = 'pipeline' AND $1 IN ('', p.project_id) ORDER BY p.id`, projectID)
	for _, v := range versions {
		isKindred := func(target string) bool { return v.name == j.pipeline || slices.Contains(j.targets, target) }
		if slices.ContainsFunc(writeTargets(v.prompts), isKindred) {
			ids = append(ids, v.id)
		}
	}
	return slices.Compact(ids), err
}

// kindredBatches returns the batches of those pipelines, newest first.
func (j Job) kindredBatches(r db.Reader, projectID string) ([]*taskBatch, error) {
	ids, err := j.kindred(r, projectID)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return db.Fetch(r, scanBatch, db.Select(selectBatches+`AND NOT hidden`).In("pipeline_id", ids).OrderBy("id DESC"))
}

// rowsRunIn counts a batch's tasks that have had a run, and have the inputs of one of the job's rows.
func (j Job) rowsRunIn(r db.Reader, batchID string) (n int, err error) {
	type row struct {
		id     string
		values rawjson.Object
	}
	scan := func(from db.Row) (t row, err error) {
		err = from.Scan(&t.id, db.JSON(&t.values))
		return t, err
	}
	for page := (db.Page{Limit: 500}); ; {
		tasks, err := db.Fetch(r, scan,
			db.Select(`SELECT id, fields FROM tasks WHERE batch_id = $1 AND EXISTS (SELECT 1 FROM generations WHERE task_id = tasks.id)`, batchID).Ascending("id", page))
		if err != nil || len(tasks) == 0 {
			return n, err
		}
		for _, t := range tasks {
			if j.rows[digestOfInputs(j.inputs, t.values)] {
				n++
			}
		}
		page.Cursor = tasks[len(tasks)-1].id
	}
}

// LastBatchIn returns the id of an install's newest batch that has run some of the job's rows, or
// nothing. A batch that knows no source counts if its file had that name. Any release may have made the install.
func (j Job) LastBatchIn(r db.Reader, fileName string) (id string, err error) {
	batches, err := j.kindredBatches(r, "")
	for _, b := range batches {
		if b.isUnfinishedNamesake(fileName) {
			return b.ID, nil
		}
		if shared, err := j.rowsRunIn(r, b.ID); shared > 0 || err != nil {
			return b.ID, err
		}
	}
	return "", err
}

// findOverlap returns the newest batch whose writes the job could repeat, and how many of
// the job's rows it has run. Of batches that go on from each other, it is the last.
func (j Job) findOverlap(r db.Reader, projectID string) (last *taskBatch, shared int, err error) {
	batches, err := j.kindredBatches(r, projectID)
	if err != nil {
		return nil, 0, err
	}
	isLast, err := lastOfSources(r, projectID)
	if err != nil {
		return nil, 0, err
	}
	byID := map[string]*taskBatch{}
	for _, b := range batches {
		byID[b.ID] = b
	}
	for _, last := range batches {
		if !isLast[last.ID] && last.Lineage.recorded() {
			continue
		}
		shared := 0
		for b := last; b != nil && shared == 0; b = byID[b.Lineage.Continues] {
			if shared, err = j.rowsRunIn(r, b.ID); err != nil {
				return nil, 0, err
			}
		}
		if shared == 0 {
			continue
		}
		if effects, err := last.effects(r); err != nil || effects.Unrepeatable || effects.Wrote && !last.done() {
			return last, shared, err
		}
	}
	return nil, 0, nil
}

// effects includes those of the runs that the batch's lineage has not taken in, as after a crash.
func (b *taskBatch) effects(r db.Reader) (run.Effects, error) {
	if b.Lineage.Unrepeatable {
		return b.Lineage.Effects, nil
	}
	var runIDs []string
	var err error
	if b.Lineage.recorded() {
		runIDs, err = batch.OpenRuns(r, b.ID)
	} else {
		runIDs, err = r.Strings(`SELECT run_id FROM generations WHERE task_id IN (SELECT id FROM tasks WHERE batch_id = $1)`, b.ID)
	}
	if err != nil {
		return run.Effects{}, err
	}
	effects, err := journal.EffectsOf(r, b.Scope, runIDs)
	effects.Add(b.Lineage.Effects)
	return effects, err
}

// AllBatchesSpent reports whether an install has no rows left to do, and no record of a
// write that must not be repeated.
func AllBatchesSpent(r db.Reader) (bool, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND NOT hidden`)
	if err != nil {
		return false, err
	}
	isLast, err := lastOfSources(r, "")
	isNeeded := func(b *taskBatch) bool {
		return b.Lineage.Unrepeatable || !b.done() && (isLast[b.ID] || !b.Lineage.recorded())
	}
	return err == nil && !slices.ContainsFunc(batches, isNeeded), err
}
