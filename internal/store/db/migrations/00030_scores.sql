-- Runs have scores, and side runs: the judges and simulators that work for another run.

-- +goose Up
ALTER TABLE runs ADD COLUMN side_run TEXT NOT NULL DEFAULT ''; -- or judge, simulator or user
ALTER TABLE runs ADD COLUMN of_run TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_side ON runs (project_id, side_run, id) WHERE side_run <> '';
CREATE INDEX runs_by_subject ON runs (project_id, of_run, id) WHERE of_run <> '';

-- A run has one score of a name from each person or token, and one from a definition.
CREATE TABLE scores (
    org_id       TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    given_by     TEXT NOT NULL,    -- the id of a person or a token; empty for a definition
    source       TEXT NOT NULL,    -- person, application, judge, cel or code
    status       TEXT NOT NULL,    -- scored, pending or error
    value        DOUBLE PRECISION, -- NULL unless it is scored
    notes        TEXT NOT NULL,    -- JSON: the comment, the reason, the error and the like
    judge_run_id TEXT NOT NULL,
    seq          BIGINT NOT NULL,  -- for a monitor's score, of the entry that completed the run
    scored_at    BIGINT NOT NULL,

    -- These are the run's, so that a summary reads no run.
    prompt_name    TEXT NOT NULL,
    prompt_version INTEGER NOT NULL,
    batch_id       TEXT NOT NULL,
    PRIMARY KEY (run_id, name, given_by)
);
CREATE INDEX scores_by_name ON scores (project_id, name, source, run_id, prompt_name, prompt_version, batch_id, status, value, scored_at);
CREATE INDEX scores_given ON scores (project_id, name, run_id) WHERE given_by <> '';
