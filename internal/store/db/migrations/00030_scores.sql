-- Runs have scores, and side runs: the judges and simulators that work for another run.

-- +goose Up
ALTER TABLE runs ADD COLUMN side_run TEXT NOT NULL DEFAULT ''; -- or judge, simulator or user
ALTER TABLE runs ADD COLUMN of_run TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_side ON runs (project_id, side_run, id) WHERE side_run <> '';
CREATE INDEX runs_by_subject ON runs (project_id, of_run, id) WHERE of_run <> '';
