-- +goose Up
-- The Idempotency-Keys of the requests that make neither a run nor a batch.
CREATE TABLE idempotency_keys (
    id             TEXT PRIMARY KEY, -- a digest of the key, its holder and its route
    request_digest TEXT NOT NULL,
    process        TEXT NOT NULL,    -- that has handled the first request
    result         TEXT NOT NULL,    -- empty until that has one
    created_at     BIGINT NOT NULL
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- The served requests that came without a key, by which a client's own retry finds its run.
CREATE TABLE served_requests (
    run_id  TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    digest  TEXT NOT NULL,  -- of the request and who sent it
    state   TEXT NOT NULL,  -- of its connection: open, closed, cancelled or answered
    process TEXT NOT NULL,  -- that has had the connection
    seen_at BIGINT NOT NULL -- when the state last changed
);
CREATE INDEX served_requests_by_digest ON served_requests (digest, state, seen_at, process);

CREATE INDEX runs_by_pipeline ON runs (project_id, pipeline_id, id) WHERE pipeline_id <> '';
CREATE INDEX runs_by_batch ON runs (project_id, batch_id, id) WHERE batch_id <> '';
CREATE INDEX runs_by_task ON runs (project_id, task_id, id) WHERE task_id <> '';
