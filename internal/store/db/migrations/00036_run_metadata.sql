-- An index of runs by their metadata. An upgrade in Go fills it for the runs that are stored already.

-- +goose Up
CREATE TABLE run_metadata (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    term   BIGINT NOT NULL, -- a digest of the project, a key and a value
    PRIMARY KEY (run_id, term)
);
CREATE INDEX run_metadata_by_term ON run_metadata (term, run_id);
