-- A run's blobs are its long results and its files. Entries of its journal refer to them, and
-- are stored in the same write.

-- +goose Up
CREATE TABLE run_blobs (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (run_id, id)
);
