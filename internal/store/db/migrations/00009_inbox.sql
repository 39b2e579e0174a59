-- +goose Up
ALTER TABLE runs ADD COLUMN batch_id TEXT NOT NULL DEFAULT '';

-- The calls that wait for a person, as of each journal's last entry.
CREATE TABLE open_calls (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    run_id      TEXT NOT NULL REFERENCES runs (id),
    call_id     TEXT NOT NULL,
    number      BIGINT NOT NULL, -- of its opening, from inbox_clock
    status      TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    opened_at   BIGINT NOT NULL,
    PRIMARY KEY (run_id, call_id)
);
CREATE INDEX open_calls_in_order ON open_calls (project_id, number);
CREATE INDEX open_calls_by_status ON open_calls (project_id, status, number);
CREATE INDEX open_calls_by_name ON open_calls (project_id, name, number);
CREATE INDEX open_calls_by_endpoint ON open_calls (project_id, endpoint, number);
CREATE INDEX open_calls_by_pipeline ON open_calls (project_id, pipeline_id, number);
CREATE INDEX open_calls_by_batch ON open_calls (project_id, batch_id, number);

-- How many of them are alike in all that a filter can ask for. No row has none.
CREATE TABLE open_call_groups (
    project_id  TEXT NOT NULL,
    status      TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    calls       BIGINT NOT NULL,
    PRIMARY KEY (project_id, status, endpoint, name, pipeline_id, batch_id)
);

-- One row, which counts openings. Its lock makes their numbers follow the order of their commits.
CREATE TABLE inbox_clock (
    id       INTEGER PRIMARY KEY,
    openings BIGINT NOT NULL
);
