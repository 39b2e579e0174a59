-- A roles column is a JSON list of {role, project}, with the project's id. It
-- stands in its holder's row, so that one read authenticates a request.

-- +goose Up
CREATE TABLE people (
    id            TEXT PRIMARY KEY,
    org_id        TEXT NOT NULL REFERENCES orgs (id),
    email         TEXT NOT NULL UNIQUE, -- in lower case
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    roles         TEXT NOT NULL,
    created_at    BIGINT NOT NULL
);

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_person ON sessions (person_id);

CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    person_id  TEXT REFERENCES people (id) ON DELETE CASCADE, -- on whose roles it rests
    email      TEXT NOT NULL,
    roles      TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

ALTER TABLE tokens ADD COLUMN person_id TEXT REFERENCES people (id) ON DELETE CASCADE; -- on whose roles it rests
ALTER TABLE tokens ADD COLUMN made_by TEXT NOT NULL DEFAULT '';                        -- a person or a token
ALTER TABLE tokens ADD COLUMN roles TEXT NOT NULL DEFAULT '[{"role":"admin"}]';

ALTER TABLE runs ADD COLUMN started_by TEXT NOT NULL DEFAULT ''; -- a person or a token
CREATE INDEX runs_by_starter ON runs (project_id, started_by, id);

-- Names are copied in, as an entry outlives what it is about.
CREATE TABLE audit_entries (
    id           TEXT PRIMARY KEY,
    org_id       TEXT NOT NULL REFERENCES orgs (id),
    actor_id     TEXT NOT NULL,
    actor_name   TEXT NOT NULL,
    action       TEXT NOT NULL,
    target_kind  TEXT NOT NULL,
    target_id    TEXT NOT NULL,
    target_name  TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    project_name TEXT NOT NULL,
    detail       TEXT NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE INDEX audit_entries_by_org ON audit_entries (org_id, id);
