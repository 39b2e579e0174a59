package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/pool"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

const maxMetadataBytes = 16 << 10

// A Request starts a run.
type Request struct {
	prompt.Invocation
	Metadata jsontext.Value `json:"metadata,omitzero" doc:"An object of your own, up to 16 KiB, kept with the run."`
	Priority pool.Priority  `json:"priority,omitzero" enum:"interactive,batch" doc:"Batch runs leave room for interactive ones, which are the default."`
}

func (r *Request) normalize() error {
	if len(r.Metadata) == 0 || r.Metadata.Kind() == 'n' {
		r.Metadata = jsontext.Value("{}")
	}
	switch r.Priority = cmp.Or(r.Priority, pool.Interactive); {
	case r.Metadata.Kind() != '{':
		return fault.Under("metadata", document.Expected("an object", r.Metadata))
	case len(r.Metadata) > maxMetadataBytes:
		return fault.Invalid("metadata", "is larger than the limit of %d bytes", maxMetadataBytes)
	case r.Priority != pool.Interactive && r.Priority != pool.Batch:
		return fault.Invalid("priority", "must be interactive or batch")
	default:
		return nil
	}
}

// Start queues a run and returns its id. Requests with the same idempotency
// key, if it is not empty, get the same run.
func (s *Service) Start(ctx context.Context, scope auth.Scope, req Request, idempotencyKey string) (string, error) {
	if err := req.normalize(); err != nil {
		return "", err
	}
	id, _, err := s.startOnce(ctx, scope, Key{Given: idempotencyKey, Request: req}, req.Priority, func() (Draft, error) {
		prepared, err := s.Prompts.Prepare(ctx, scope, req.Invocation)
		if err != nil {
			return Draft{}, err
		}
		d, err := s.draft(ctx, scope, prepared, req.Variables, Summary{Priority: req.Priority, Metadata: req.Metadata})
		return d, underPrompt(err, req.Model)
	})
	return id, err
}

// underPrompt lays a draft's fault on the prompt, unless it is of a model that was named beside it.
func underPrompt(err error, model string) error {
	if problem, ok := errors.AsType[*fault.Error](err); ok && (problem.Field != "model" || model == "") {
		return fault.Under("prompt", err)
	}
	return err
}

// startOnce queues the run that draft makes, unless the key has one already.
func (s *Service) startOnce(ctx context.Context, scope auth.Scope, k Key, priority pool.Priority, draft func() (Draft, error)) (id string, created bool, err error) {
	key, err := s.requestKey(scope, k)
	if err != nil {
		return "", false, err
	}
	// A repeat is answered even if the prompt could no longer be started.
	if id, err := key.find(s.DB.Read(ctx), scope); id != "" || err != nil {
		return id, false, err
	}
	if s.Draining() {
		return "", false, fault.Unavailable("the server is stopping")
	}
	if s.Queue.Backlog(priority) >= s.MaxQueued {
		return "", false, fault.Overloaded("%d %s runs are unfinished already, which is the limit (--max-queued-runs)", s.MaxQueued, priority)
	}
	d, err := draft()
	if err != nil {
		return "", false, err
	}
	id = d.ID()
	err = s.DB.WriteShared(ctx, func(tx *db.Tx) (err error) {
		created, err = s.create(tx, d, key)
		return err
	})
	if err == nil && !created {
		id, err = key.find(s.DB.Read(ctx), scope)
	}
	return id, created, err
}

// draft completes the summary of a new run. Its faults are about the prompt's fields.
func (s *Service) draft(ctx context.Context, scope auth.Scope, prepared prompt.Prepared, variables prompt.Variables, summary Summary) (Draft, error) {
	first, err := firstEntry(prepared, variables)
	if err != nil {
		return Draft{}, err
	}
	summary.Prompt, summary.PromptVersion = prepared.Document.Name, prepared.Version
	return s.draftOf(ctx, scope, summary, first)
}

func firstEntry(prepared prompt.Prepared, variables prompt.Variables) (entry, error) {
	origin, err := json.Marshal(Origin{Document: prepared.Document, Variables: variables, Instruction: prepared.Instruction})
	return entry{Origin: origin, Plan: &prepared.Plan, Model: prepared.Document.Model, Input: prepared.Input}, err
}

// draftOf checks the run that a journal would begin with these entries.
func (s *Service) draftOf(ctx context.Context, scope auth.Scope, summary Summary, entries ...entry) (Draft, error) {
	summary.ID, summary.StartedBy, summary.CreatedAt, summary.Tools = db.NewID("run"), scope.CallerID, db.Now(), Live
	if entries[0].Recording != nil {
		summary.Tools = Recorded
	}
	run := &state{scope: scope, Summary: summary}
	entries[len(entries)-1].Status = Queued
	for i := range entries {
		entries[i].seq, entries[i].at = run.seq+1, run.CreatedAt
		run.apply(entries[i])
	}
	return Draft{run, entries}, s.check(ctx, run)
}

// create stores and queues a run, unless another has its key.
func (s *Service) create(tx *db.Tx, d Draft, key requestKey) (created bool, err error) {
	run := d.run
	added, err := tx.Exec(`
		INSERT INTO runs (id, org_id, project_id, prompt_name, prompt_version, model, priority, metadata, status, outcome,
			last_seq, idempotency_key, request_digest, started_by, pipeline_id, batch_id, task_id, created_at, tools, forked_from, kept_rounds, served)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22)
		ON CONFLICT DO NOTHING`,
		run.ID, run.scope.OrgID, run.scope.ProjectID, run.Prompt, run.PromptVersion, run.Model, run.Priority,
		db.JSON(run.Metadata), run.Status, db.JSON(&run.Outcome), run.seq, key.key, key.digest, run.StartedBy, run.PipelineID, run.BatchID, run.TaskID,
		db.Time(&run.CreatedAt), run.Tools, run.ForkedFrom, run.KeptRounds, run.Served)
	if added == 0 {
		return false, err
	}
	for _, e := range d.entries {
		if _, err := s.insert(tx, run, e); err != nil {
			return false, err
		}
	}
	tx.AfterCommit(func() { s.fresh.put(run) })
	return true, s.enqueue(tx, run)
}

// A Key says which requests are repeats of each other.
type Key struct {
	Given   string // the caller's idempotency key, if any
	Request any    // whose JSON form must be the same in each
	Unique  bool   // the request can only be meant once, and so is its own key
}

// A requestKey is an idempotency key and a digest of the request that came with
// it. Both are nil if there was no key. Each runner has keys of its own.
type requestKey struct{ key, digest *string }

func (s *Service) requestKey(scope auth.Scope, k Key) (requestKey, error) {
	if k.Given == "" && !k.Unique {
		return requestKey{}, nil
	}
	text, err := json.Marshal(k.Request, json.Deterministic(true), jsontext.ReorderRawObjects(true))
	digest := s.Vault.Digest(text)
	return requestKey{key: new(s.Vault.Digest([]byte(scope.RunnerID + cmp.Or(k.Given, digest)))), digest: &digest}, err
}

// find returns the id of the run that has the key, or nothing.
func (k requestKey) find(r db.Reader, scope auth.Scope) (string, error) {
	if k.key == nil {
		return "", nil
	}
	var id, digest string
	err := r.Row(`SELECT id, request_digest FROM runs WHERE project_id = $1 AND idempotency_key = $2`, scope.ProjectID, k.key).Scan(&id, &digest)
	switch {
	case db.NoRows(err):
		return "", nil
	case err == nil && digest != *k.digest:
		return "", fault.Invalid("Idempotency-Key", "was used for a different request, which started %s", id)
	default:
		return id, err
	}
}
