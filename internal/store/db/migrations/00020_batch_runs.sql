-- The batch engine runs a suite's checks as well as a pipeline's uploads.

-- +goose Up

-- What a batch has seen of each of its runs.
CREATE TABLE batch_runs (
    run_id     TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    batch_id   TEXT NOT NULL REFERENCES batches (id) ON DELETE CASCADE,
    item       TEXT NOT NULL,   -- a task's id, or a try's position and number
    state      TEXT NOT NULL,   -- active, waiting, ready or settled
    seq        BIGINT NOT NULL, -- of the run's last entry that the item has seen
    cost_usd   DOUBLE PRECISION NOT NULL,
    tokens     BIGINT NOT NULL,
    unpriced   BOOLEAN NOT NULL -- cost_usd leaves some turn out
);
INSERT INTO batch_runs (run_id, org_id, project_id, batch_id, item, state, seq, cost_usd, tokens, unpriced)
SELECT run_id, org_id, project_id, batch_id, task_id, state, seq, cost_usd, tokens, unpriced FROM generations;
CREATE INDEX batch_runs_by_batch ON batch_runs (batch_id, run_id);
CREATE INDEX batch_runs_open ON batch_runs (batch_id, state, run_id) WHERE state <> 'settled';
CREATE INDEX batch_runs_unpriced ON batch_runs (batch_id, run_id) WHERE unpriced;

DROP INDEX generations_unsettled;
DROP INDEX generations_unpriced;
ALTER TABLE generations DROP COLUMN state;
ALTER TABLE generations DROP COLUMN seq;
ALTER TABLE generations DROP COLUMN cost_usd;
ALTER TABLE generations DROP COLUMN tokens;
ALTER TABLE generations DROP COLUMN unpriced;

-- A check's batch has the check's id, and goes when the check does. An upgrade in Go
-- gives the existing checks their batches, and the tries that have not begun their rows.
ALTER TABLE batches ADD COLUMN check_id TEXT REFERENCES suite_checks (id) ON DELETE CASCADE;
CREATE INDEX batches_by_check ON batches (check_id) WHERE check_id IS NOT NULL;

-- pending, in_progress, finished, failed (its run has, or could not start) or cancelled
ALTER TABLE suite_check_tries ADD COLUMN status TEXT NOT NULL DEFAULT 'finished';
CREATE INDEX suite_check_tries_pending ON suite_check_tries (check_id, position, number) WHERE status = 'pending';
