-- Writes to different things no longer wait for each other.

-- +goose Up

-- PostgreSQL takes a column of a plain unique index for a key that rows may refer to. A new
-- name for a project would then wait for a moment at which no write is adding a run to it.
-- PostgreSQL: ALTER TABLE projects DROP CONSTRAINT projects_org_id_name_key;
-- PostgreSQL: CREATE UNIQUE INDEX projects_by_name ON projects (org_id, name) WHERE name IS NOT NULL;

-- Each project numbers the calls of its inbox by itself. It goes on from the install's
-- last number, so that every id and as_of that has been given out keeps its meaning.
CREATE TABLE inbox_clocks (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    openings   BIGINT NOT NULL
);
INSERT INTO inbox_clocks (project_id, openings) SELECT projects.id, inbox_clock.openings FROM projects, inbox_clock;
DROP TABLE inbox_clock;
