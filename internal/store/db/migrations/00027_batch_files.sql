-- The content of the files in a batch's rows. A task's value refers to one by its hash, so a
-- file that many rows name is stored once.

-- +goose Up
CREATE TABLE batch_files (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    batch_id   TEXT NOT NULL REFERENCES batches (id),
    id         TEXT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (batch_id, id)
);
