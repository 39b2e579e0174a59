-- A fork holds a copy of what it keeps, so forked_from may name a run that is gone.

-- +goose Up
ALTER TABLE runs ADD COLUMN tools TEXT NOT NULL DEFAULT 'live'; -- or recorded
ALTER TABLE runs ADD COLUMN forked_from TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN kept_rounds INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_origin ON runs (project_id, forked_from, id) WHERE forked_from <> '';
CREATE INDEX runs_recorded ON runs (project_id, id) WHERE tools <> 'live';
