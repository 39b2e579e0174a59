package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// An uploadKey is an idempotency key and the digest of the file that came with it. A
// batch keeps both, so that a request that is sent again gets the same batch.
type uploadKey struct {
	pipelineID string
	key        *string // a hash of the client's key, or nil if it gave none
	digest     string
}

// newUploadKey takes the key as the client has sent it, which may be empty.
func newUploadKey(pipelineID, key, digest string) uploadKey {
	k := uploadKey{pipelineID: pipelineID, digest: digest}
	if key != "" {
		k.key = new(fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	}
	return k
}

// find returns the id of the batch that has the key, or the empty string. It fails if that
// batch was made of another file, or is still being imported.
func (k uploadKey) find(r db.Reader) (id string, err error) {
	var digest string
	var hidden bool
	err = r.Row(`SELECT id, request_digest, hidden FROM batches WHERE pipeline_id = $1 AND idempotency_key = $2`, k.pipelineID, k.key).Scan(&id, &digest, &hidden)
	switch {
	case db.NoRows(err):
		return "", nil
	case err != nil:
		return "", err
	case digest != k.digest:
		return "", fault.Invalid("Idempotency-Key", "was used for another file, which made %s", id)
	case hidden:
		return "", errImporting
	default:
		return id, nil
	}
}

// findRepeat returns the id of the batch that an upload asks for once more, or the empty
// string if the upload is to make a new one.
//
// An upload with a source may use a key again: to start over, to have its file read in
// another way, or for a version that differs. The earlier batch then gives the key up.
func (s *Service) findRepeat(ctx context.Context, v *version, key uploadKey, rerun Rerun) (id string, err error) {
	r := s.DB.Read(ctx)
	if rerun.Source == "" {
		return key.find(r)
	}
	b, err := scanBatch(r.Row(selectBatches+`AND pipeline_id = $1 AND idempotency_key = $2 AND NOT hidden`, key.pipelineID, key.key))
	if db.NoRows(err) {
		return key.find(r)
	}
	if err != nil {
		return "", err
	}
	if err := s.recordSource(ctx, b, rerun.Source); err != nil {
		return "", err
	}
	uploadedTo, err := s.loadVersion(r, versionKey{v.pipelineID, b.Lineage.Version})
	if err != nil {
		return "", err
	}

	// The same command must be able to take up a batch that it has started over with.
	isStillSendingAgain := b.Lineage.SentAgain && !b.isDone()
	startsOver := rerun.SendAgain && !isStillSendingAgain
	id, err = key.find(r)
	isAnotherFile := fault.Is(err, fault.KindInvalid)
	if startsOver || isAnotherFile || !uploadedTo.sameAs(v) {
		return "", s.Engine.Write(ctx, b.ID, b.releaseKey)
	}
	return id, err
}

// findRepeatWithoutVersion is findRepeat for an upload whose ref names no version. It may
// have named one when the upload was first sent, by a label that has been removed since.
// If the upload is no repeat, the error is noVersion.
func (s *Service) findRepeatWithoutVersion(ctx context.Context, scope auth.Scope, ref string, f File, key string, noVersion error) (string, error) {
	pipeline, err := versions.Pipeline.Find(s.DB.Read(ctx), scope.ProjectID, versions.ParseRef(ref).Name)
	if err != nil {
		return "", err
	}
	_, digest, err := f.copyTo(io.Discard, io.Discard, s.Limits)
	if err != nil {
		return "", err
	}
	id, err := newUploadKey(pipeline.ID, key, digest).find(s.DB.Read(ctx))
	if err == nil && id == "" {
		return "", noVersion
	}
	return id, err
}

// releaseKey lets another upload use the batch's idempotency key.
func (b *taskBatch) releaseKey(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE batches SET idempotency_key = NULL WHERE id = $1`, b.ID)
	return err
}
