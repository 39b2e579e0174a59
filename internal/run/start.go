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
	key, err := s.requestKey(scope, req, idempotencyKey)
	if err != nil {
		return "", err
	}
	// A repeat is answered even if the prompt could no longer be started.
	if id, err := key.find(s.DB.Read(ctx), scope); id != "" || err != nil {
		return id, err
	}
	run, first, err := s.prepare(ctx, scope, req)
	if err != nil {
		return "", err
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) error { return s.create(tx, run, first, key) })
	if errors.Is(err, errKeyTaken) {
		return key.find(s.DB.Read(ctx), scope)
	}
	return run.ID, err
}

// prepare returns a new run's state and its first entry, or refuses the request.
func (s *Service) prepare(ctx context.Context, scope auth.Scope, req Request) (*state, entry, error) {
	prepared, err := s.Prompts.Prepare(ctx, scope, req.Invocation)
	if err != nil {
		return nil, entry{}, err
	}
	origin, err := json.Marshal(Origin{Document: prepared.Document, Variables: req.Variables})
	if err != nil {
		return nil, entry{}, err
	}
	first := entry{Origin: origin, Plan: &prepared.Plan, Model: prepared.Document.Model, Input: prepared.Input, Status: Queued, seq: 1, at: db.Now()}
	run := &state{scope: scope, Summary: Summary{
		ID:            db.NewID("run"),
		Prompt:        prepared.Document.Name,
		PromptVersion: prepared.Version,
		Priority:      req.Priority,
		Metadata:      req.Metadata,
		StartedBy:     scope.CallerID,
		CreatedAt:     first.at,
	}}
	run.apply(first)

	err = s.check(ctx, run)
	if problem, ok := errors.AsType[*fault.Error](err); ok && (problem.Field != "model" || req.Model == "") {
		err = fault.Under("prompt", err)
	}
	return run, first, err
}

var errKeyTaken = errors.New("another run has the idempotency key")

func (s *Service) create(tx *db.Tx, run *state, first entry, key requestKey) error {
	err := tx.ExecOr(errKeyTaken, `
		INSERT INTO runs (id, org_id, project_id, prompt_name, prompt_version, model, priority, metadata, status, outcome,
			last_seq, ticket, epoch, recoveries, idempotency_key, request_digest, started_by, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 1, 1, 0, 0, $11, $12, $13, $14)
		ON CONFLICT DO NOTHING`,
		run.ID, run.scope.OrgID, run.scope.ProjectID, run.Prompt, run.PromptVersion, run.Model, run.Priority,
		db.JSON(run.Metadata), run.Status, db.JSON(&run.Outcome), key.key, key.digest, run.StartedBy, db.Time(&run.CreatedAt))
	if err != nil {
		return err
	}
	if err := s.insert(tx, run.scope, run.ID, first); err != nil {
		return err
	}
	return s.enqueue(tx, run)
}

// A requestKey is an idempotency key and a digest of the request that came with
// it. Both are nil if there was no key. Each runner has keys of its own.
type requestKey struct{ key, digest *string }

func (s *Service) requestKey(scope auth.Scope, req Request, key string) (requestKey, error) {
	if key == "" {
		return requestKey{}, nil
	}
	text, err := json.Marshal(req, json.Deterministic(true), jsontext.ReorderRawObjects(true))
	return requestKey{key: new(s.Vault.Digest([]byte(scope.RunnerID + key))), digest: new(s.Vault.Digest(text))}, err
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
