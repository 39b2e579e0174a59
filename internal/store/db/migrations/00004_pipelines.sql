-- +goose Up
ALTER TABLE runs ADD COLUMN pipeline_id TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN task_id TEXT NOT NULL DEFAULT '';

-- An index of the calls in the journals, as of each run's last rest.
CREATE TABLE tool_calls (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    place       TEXT NOT NULL, -- the run's id, a dot, and the call's number in the run
    pipeline_id TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    status      TEXT NOT NULL,
    latency_ms  BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (project_id, place)
);
CREATE INDEX tool_calls_by_name ON tool_calls (project_id, name, place);
CREATE INDEX tool_calls_by_pipeline ON tool_calls (project_id, pipeline_id, place) WHERE pipeline_id <> '';
CREATE INDEX tool_calls_by_endpoint ON tool_calls (project_id, endpoint, place) WHERE endpoint <> '';
CREATE INDEX tool_calls_by_status ON tool_calls (project_id, status, place) WHERE status <> 'ok';

CREATE TABLE pipelines (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES orgs (id),
    project_id     TEXT NOT NULL REFERENCES projects (id),
    name           TEXT NOT NULL,
    latest_version INTEGER NOT NULL,
    UNIQUE (project_id, name)
);

CREATE TABLE pipeline_versions (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL REFERENCES pipelines (id) ON DELETE CASCADE,
    version     INTEGER NOT NULL,
    document    TEXT NOT NULL,
    prompts     TEXT NOT NULL, -- by field, as they were at the publishing
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (pipeline_id, version)
);

-- Every change to a task also writes its batch's row, and so is ordered by it.
CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL,
    project_id      TEXT NOT NULL,
    pipeline_id     TEXT NOT NULL REFERENCES pipelines (id),
    hidden          BOOLEAN NOT NULL, -- while its tasks are being added or deleted
    state           TEXT NOT NULL,
    columns         TEXT NOT NULL,    -- of the file, beyond the inputs
    idempotency_key TEXT,
    request_digest  TEXT,
    created_at      BIGINT NOT NULL
);
CREATE INDEX batches_by_pipeline ON batches (pipeline_id, id);
CREATE INDEX batches_hidden ON batches (id) WHERE hidden;
CREATE UNIQUE INDEX batches_by_idempotency_key ON batches (pipeline_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE tasks (
    id          TEXT PRIMARY KEY, -- in the order of the rows
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL REFERENCES batches (id),
    position    INTEGER NOT NULL, -- in its batch, from 1
    version     INTEGER NOT NULL,
    revision    BIGINT NOT NULL,
    status      TEXT NOT NULL,
    node        TEXT NOT NULL,
    due         BOOLEAN NOT NULL, -- it waits to begin, or for runs to be started
    flags       INTEGER NOT NULL,
    review      TEXT NOT NULL,    -- the latest verdict
    error       TEXT NOT NULL,
    progress    TEXT NOT NULL,
    fields      TEXT NOT NULL,
    extra       TEXT NOT NULL,
    words       TEXT NOT NULL,    -- its values in lower case, for search
    updated_at  BIGINT NOT NULL
);
CREATE INDEX tasks_by_pipeline ON tasks (pipeline_id, id);
CREATE INDEX tasks_by_status ON tasks (pipeline_id, status, id);
CREATE INDEX tasks_by_batch ON tasks (batch_id, id);
CREATE INDEX tasks_by_node ON tasks (pipeline_id, node, id) WHERE node <> '';
CREATE INDEX tasks_flagged ON tasks (pipeline_id, id) WHERE flags <> 0;
CREATE INDEX tasks_due ON tasks (batch_id, id) WHERE due;

-- The run that generates one field, at one visit of a task to its node.
CREATE TABLE generations (
    run_id      TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    task_id     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    field       TEXT NOT NULL,
    visit       INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    state       TEXT NOT NULL,   -- active, waiting or settled
    seq         BIGINT NOT NULL, -- of the run's last entry that the task has seen
    cost_usd    DOUBLE PRECISION NOT NULL,
    tokens      BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    UNIQUE (task_id, field, visit)
);
CREATE INDEX generations_by_pipeline ON generations (pipeline_id, run_id);
CREATE INDEX generations_unsettled ON generations (batch_id, state) WHERE state <> 'settled';

CREATE TABLE assignments (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    task_id     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    node        TEXT NOT NULL,
    kind        TEXT NOT NULL,    -- subtask or review
    self_review BOOLEAN NOT NULL, -- those who have worked on the task may take it
    status      TEXT NOT NULL,    -- open, submitted or withdrawn
    holder      TEXT NOT NULL,    -- who last claimed it
    expires_at  BIGINT NOT NULL,  -- of that claim
    answer      TEXT NOT NULL,    -- the holder's draft or submission
    seen        TEXT NOT NULL,    -- the task's values at the submission
    holder_name TEXT NOT NULL,
    first_pass  BOOLEAN,          -- of a task's first review at the node, once submitted
    updated_at  BIGINT NOT NULL
);
CREATE INDEX assignments_by_task ON assignments (task_id, id);
CREATE INDEX assignments_open ON assignments (project_id, kind, id) WHERE status = 'open';
CREATE INDEX assignments_open_by_pipeline ON assignments (pipeline_id, kind, id) WHERE status = 'open';
CREATE INDEX assignments_by_holder ON assignments (project_id, holder, status, id) WHERE holder <> '';
CREATE INDEX assignments_first_reviews ON assignments (pipeline_id, updated_at) WHERE first_pass IS NOT NULL;
