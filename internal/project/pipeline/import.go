package pipeline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// bytesPerWrite does for large rows what tasksPerWrite does for small ones.
const bytesPerWrite = 1 << 20

var (
	errImporting = fault.Unavailable("an upload with this Idempotency-Key is still being imported; try again")
	errDiscarded = fault.Unavailable("the server stalled during the import, and no row was kept; upload the file again")
)

// importBatch stores a batch in many small writes, hidden until the last.
func (s *Service) importBatch(ctx context.Context, b *taskBatch, v *version, u upload, key uploadKey) error {
	err := s.store(ctx, b, v, u, key)
	if err != nil { // even its first write may have been committed
		s.abandoned.Store(b.ID, true)
		_ = s.discardImports(context.WithoutCancel(ctx)) // or else a sweep does
	}
	return err
}

func (s *Service) store(ctx context.Context, b *taskBatch, v *version, u upload, key uploadKey) error {
	mapped := slices.Collect(maps.Values(u.Mapping))
	extra := slices.DeleteFunc(slices.Clone(u.Columns), func(column string) bool { return slices.Contains(mapped, column) })
	// The batch does not exist yet. It is the pipeline that must not be deleted meanwhile.
	err := s.DB.Write(ctx, db.ProjectLock(b.Scope.ProjectID), func(tx *db.Tx) error {
		return tx.ExecOr(errImporting, `
			INSERT INTO batches (id, org_id, project_id, pipeline_id, hidden, state, columns, idempotency_key, request_digest, importer, created_at)
			VALUES ($1, $2, $3, $4, TRUE, '{}', $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
			b.ID, b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, db.JSON(extra), key.key, key.digest, s.Jobs.Cluster.ID(), db.Time(&b.CreatedAt))
	})
	if err != nil {
		return err
	}
	if err := s.importRows(ctx, b, v, u); err != nil {
		return err
	}
	b.Restart()
	b.Stages.Expect((&task{version: v, status: Pending}).forecast(), b.Counts.Pending)
	return s.writeBatches(ctx, u.sequel.batches(b), func(tx *db.Tx) error {
		if err := tx.ExecOr(errDiscarded, `UPDATE batches SET importer = '' WHERE id = $1 AND importer <> ''`, b.ID); err != nil {
			return err
		}
		if err := u.sequel.commit(tx, b); err != nil {
			return err
		}
		return errors.Join(b.Save(tx), b.Scope.Audit(tx, b.AuditEntry(audit.Create)), s.Engine.Wake(tx, &b.Batch))
	})
}

// discardImports clears away the imports that will never end: those of dead
// processes, and our own that have failed.
func (s *Service) discardImports(ctx context.Context) error {
	ids, err := s.DB.Read(ctx).Strings(`SELECT id FROM batches WHERE hidden AND importer <> '' AND importer NOT IN (SELECT id FROM processes)`)
	for id := range s.abandoned.Range {
		ids = append(ids, id.(string))
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.Engine.Write(ctx, ids[i], func(tx *db.Tx) error {
			tx.AfterCommit(func() { s.abandoned.Delete(ids[i]) })
			b, err := scanBatch(tx.Row(selectBatches+`AND id = $1 AND importer <> ''`, ids[i]))
			if db.NoRows(err) {
				return nil
			}
			if err != nil {
				return err
			}
			return s.discard(tx, b)
		})
	}
	return err
}

// A newTask is a row in the form that is stored, made outside the write.
type newTask struct{ id, fields, extra, words string }

func newTaskOf(row rows.Row) newTask {
	return newTask{db.NewID("task"), string(row.Inputs.Encode()), string(row.Extra.Encode()), words(row.Inputs, row.Extra)}
}

func (s *Service) importRows(ctx context.Context, b *taskBatch, v *version, u upload) error {
	var chunk []newTask
	var size int
	flush := func() error {
		err := s.Engine.Write(ctx, b.ID, func(tx *db.Tx) error { return insertTasks(tx, b, v, chunk, u.sequel.heritages) })
		b.Counts.Pending += len(chunk)
		chunk, size = chunk[:0], 0
		return err
	}
	for row, err := range u.Rows() {
		if err != nil {
			return err
		}
		t := newTaskOf(row)
		if chunk, size = append(chunk, t), size+len(t.words); len(chunk) == 2*tasksPerWrite || size > bytesPerWrite {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func insertTasks(tx *db.Tx, b *taskBatch, v *version, tasks []newTask, heritages map[int]heritage) error {
	for i, t := range tasks {
		position := b.Counts.Pending + i + 1
		_, err := tx.Exec(`
			INSERT INTO tasks (id, org_id, project_id, pipeline_id, batch_id, position, version, revision, status, node, due, flags, review, error,
				progress, fields, extra, words, updated_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 1, 'pending', '', TRUE, 0, '', '', $8, $9, $10, $11, $12)`,
			t.id, b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, b.ID, position, v.number,
			db.JSON(&progress{Heritage: heritages[position]}), t.fields, t.extra, t.words, db.Time(&b.CreatedAt))
		if err != nil {
			return err
		}
	}
	return nil
}

// An uploadKey is an idempotency key and the digest of the file that came with it.
type uploadKey struct {
	pipelineID string
	key        *string // nil if there was none
	digest     string
}

func newUploadKey(pipelineID, key, digest string) uploadKey {
	k := uploadKey{pipelineID: pipelineID, digest: digest}
	if key != "" {
		k.key = new(fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	}
	return k
}

// find returns the id of the batch that has the key, or nothing.
func (k uploadKey) find(r db.Reader) (id string, err error) {
	var digest string
	var hidden bool
	err = r.Row(`SELECT id, request_digest, hidden FROM batches WHERE pipeline_id = $1 AND idempotency_key = $2`, k.pipelineID, k.key).Scan(&id, &digest, &hidden)
	switch {
	case db.NoRows(err):
		return "", nil
	case err == nil && digest != k.digest:
		return "", fault.Invalid("Idempotency-Key", "was used for another file, which made %s", id)
	case hidden:
		return "", errImporting
	default:
		return id, err
	}
}
