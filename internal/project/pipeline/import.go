package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A write of an import ends at either of these limits. Inserting a task is cheaper than
// changing one, so it may have more than other writes do.
const (
	rowsPerWrite  = 2 * tasksPerWrite
	bytesPerWrite = 1 << 20
)

var (
	errImporting = fault.Unavailable("an upload with this Idempotency-Key is still being imported; try again")
	errDiscarded = fault.Unavailable("the server stalled during the import, and no row was kept; upload the file again")
)

// importBatch stores an upload's batch and its tasks, in many small writes. The batch is
// hidden until the last of them, so that it appears with all its rows or not at all.
func (s *Service) importBatch(ctx context.Context, u upload) (err error) {
	defer func() {
		if err != nil { // even a write that has failed may have been committed
			s.failedImports.Store(u.batch.ID, true)
			_ = s.discardImports(context.WithoutCancel(ctx)) // if this fails too, the next sweep does it
		}
	}()
	if err := s.beginImport(ctx, u); err != nil {
		return err
	}
	if err := s.importRows(ctx, u); err != nil {
		return err
	}
	return s.finishImport(ctx, u)
}

// beginImport inserts the batch, hidden, with this process as its importer.
func (s *Service) beginImport(ctx context.Context, u upload) error {
	b := u.batch
	mapped := slices.Collect(maps.Values(u.table.Mapping))
	extra := slices.DeleteFunc(slices.Clone(u.table.Columns), func(column string) bool { return slices.Contains(mapped, column) })
	// The batch does not exist yet. It is the pipeline that must not be deleted meanwhile.
	return s.DB.Write(ctx, db.ProjectLock(b.Scope.ProjectID), func(tx *db.Tx) error {
		return tx.ExecOr(errImporting, `
			INSERT INTO batches (id, org_id, project_id, pipeline_id, hidden, state, columns, idempotency_key, request_digest, importer, created_at)
			VALUES ($1, $2, $3, $4, TRUE, '{}', $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
			b.ID, b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, db.JSON(extra), u.key.key, u.key.digest, s.Jobs.Cluster.ID(), db.Time(&b.CreatedAt))
	})
}

// An encodedRow is a row in the form that its task is stored in. It is made before the
// write, to keep that short.
type encodedRow struct {
	taskID, inputs, extra, searchText string
	blobs                             []tool.Blob // of those of its files that no earlier row has, with their Data
}

// encodeRow adds the ids of the row's blobs to stored.
func (u upload) encodeRow(row taskRow, stored map[string]bool) (encoded encodedRow, err error) {
	encoded = encodedRow{
		taskID:     db.NewID("task"),
		inputs:     string(row.Inputs.Encode()),
		extra:      string(row.Extra.Encode()),
		searchText: searchText(withFileNames(u.version.Inputs, row.Inputs), row.Extra),
	}
	for _, file := range row.files {
		blob := file.Blob
		if blob.Size == 0 || stored[blob.ID] {
			continue
		}
		stored[blob.ID] = true
		if blob.Data == nil {
			if blob.Data, err = u.attached.read(blob); err != nil {
				return encoded, err
			}
		}
		encoded.blobs = append(encoded.blobs, blob)
	}
	return encoded, nil
}

// importRows inserts a pending task for each row, and counts them in the upload's batch.
func (s *Service) importRows(ctx context.Context, u upload) error {
	var chunk []encodedRow
	var size int
	storedBlobs := map[string]bool{}
	flush := func() error {
		err := s.Engine.Write(ctx, u.batch.ID, func(tx *db.Tx) error { return insertTasks(tx, u, chunk) })
		u.batch.Counts.Pending += len(chunk)
		clear(chunk) // which frees its files
		chunk = chunk[:0]
		size = 0
		return err
	}
	for row, err := range u.table.Rows() {
		if err != nil {
			return err
		}
		encoded, err := u.encodeRow(row, storedBlobs)
		if err != nil {
			return err
		}
		chunk = append(chunk, encoded)
		size += len(encoded.searchText)
		for _, blob := range encoded.blobs {
			size += blob.Size
		}
		if len(chunk) == rowsPerWrite || size > bytesPerWrite {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// insertTasks adds tasks after those that the upload's batch has counted.
func insertTasks(tx *db.Tx, u upload, chunk []encodedRow) error {
	b := u.batch
	for i, row := range chunk {
		for _, blob := range row.blobs {
			if err := insertBatchFile(tx, b, blob); err != nil {
				return err
			}
		}
		position := b.Counts.Pending + i + 1
		_, err := tx.Exec(`
			INSERT INTO tasks (id, org_id, project_id, pipeline_id, batch_id, position, version, revision, status, node, due, flags, review, error,
				progress, fields, extra, words, updated_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 1, 'pending', '', TRUE, 0, '', '', $8, $9, $10, $11, $12)`,
			row.taskID, b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, b.ID, position, u.version.number,
			db.JSON(&progress{Ancestry: u.reupload.ancestries[position]}), row.inputs, row.extra, row.searchText, db.Time(&b.CreatedAt))
		if err != nil {
			return err
		}
	}
	return nil
}

// finishImport makes the batch visible and starts it. It fails if another process has
// taken this one for dead, and has discarded the import.
func (s *Service) finishImport(ctx context.Context, u upload) error {
	b := u.batch
	b.Restart()
	pending := &task{version: u.version, status: Pending}
	b.Stages.Expect(pending.forecast(), b.Counts.Pending)
	return s.writeBatches(ctx, u.reupload.changedBatches(b), func(tx *db.Tx) error {
		if err := tx.ExecOr(errDiscarded, `UPDATE batches SET importer = '' WHERE id = $1 AND importer <> ''`, b.ID); err != nil {
			return err
		}
		if err := u.reupload.commit(tx, b); err != nil {
			return err
		}
		if err := b.Save(tx); err != nil {
			return err
		}
		if err := b.Scope.Audit(tx, b.AuditEntry(audit.Create)); err != nil {
			return err
		}
		return s.Engine.Wake(tx, &b.Batch)
	})
}

// discardImports deletes the batches whose imports will never end: those of dead
// processes, and those that have failed in this one. Every sweep calls it.
func (s *Service) discardImports(ctx context.Context) error {
	ids, err := s.DB.Read(ctx).Strings(`SELECT id FROM batches WHERE hidden AND importer <> '' AND importer NOT IN (SELECT id FROM processes)`)
	if err != nil {
		return err
	}
	for id := range s.failedImports.Range {
		ids = append(ids, id.(string))
	}
	for _, id := range ids {
		if err := s.discardImport(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// discardImport leaves a batch alone if its import has ended after all.
func (s *Service) discardImport(ctx context.Context, batchID string) error {
	return s.Engine.Write(ctx, batchID, func(tx *db.Tx) error {
		tx.AfterCommit(func() { s.failedImports.Delete(batchID) })
		b, err := scanBatch(tx.Row(selectBatches+`AND id = $1 AND importer <> ''`, batchID))
		if db.NoRows(err) {
			return nil
		}
		if err != nil {
			return err
		}
		return s.hideBatch(tx, b)
	})
}
