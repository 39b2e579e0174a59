-- Times are Unix milliseconds. JSON is TEXT, because jsonb refuses \u0000.
-- Sealed values are BYTEA, encrypted by package secret and bound to their row.

-- +goose Up
CREATE TABLE install (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE install_secrets (
    id    TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);

CREATE TABLE orgs (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE projects (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (org_id, name)
);

CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

CREATE TABLE providers (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    base_url   TEXT NOT NULL,
    api_key    BYTEA NOT NULL,
    source     TEXT NOT NULL,
    active     BOOLEAN NOT NULL,
    terms      TEXT NOT NULL, -- quotas and prices
    created_at BIGINT NOT NULL,
    UNIQUE (org_id, name)
);

CREATE TABLE secrets (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    project_id TEXT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    value      BYTEA NOT NULL,
    origins    TEXT NOT NULL,
    digest     TEXT, -- of the literal that it was captured from, until it is changed
    created_at BIGINT NOT NULL,
    UNIQUE (project_id, name),
    UNIQUE (project_id, digest)
);

CREATE TABLE project_tools (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    project_id TEXT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    tool       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    UNIQUE (project_id, name)
);

CREATE TABLE prompts (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES orgs (id),
    project_id     TEXT NOT NULL REFERENCES projects (id),
    name           TEXT NOT NULL,
    latest_version INTEGER NOT NULL,
    UNIQUE (project_id, name)
);

CREATE TABLE prompt_versions (
    org_id       TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    prompt_id    TEXT NOT NULL REFERENCES prompts (id) ON DELETE CASCADE,
    version      INTEGER NOT NULL,
    document     TEXT NOT NULL,
    linked_tools TEXT NOT NULL, -- the project tools as they were at the save
    created_at   BIGINT NOT NULL,
    PRIMARY KEY (prompt_id, version)
);

CREATE TABLE prompt_labels (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    prompt_id  TEXT NOT NULL,
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    PRIMARY KEY (prompt_id, name),
    FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions (prompt_id, version) ON DELETE CASCADE
);

-- A run is its journal. This row is for lists, and follows its changes of status.
CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL REFERENCES orgs (id),
    project_id      TEXT NOT NULL REFERENCES projects (id),
    prompt_name     TEXT NOT NULL,
    prompt_version  INTEGER NOT NULL, -- 0 for a document that was not saved
    model           TEXT NOT NULL,
    priority        TEXT NOT NULL,
    metadata        TEXT NOT NULL,
    status          TEXT NOT NULL,
    outcome         TEXT NOT NULL,    -- the totals when it last came to rest
    last_seq        BIGINT NOT NULL,  -- of the journal entry that the outcome is as of
    idempotency_key TEXT,
    request_digest  TEXT,
    created_at      BIGINT NOT NULL
);
CREATE INDEX runs_by_project ON runs (project_id, id);
CREATE INDEX runs_by_status ON runs (project_id, status, id);
CREATE INDEX runs_by_prompt ON runs (project_id, prompt_name, id);
CREATE INDEX runs_by_model ON runs (project_id, model, id);
CREATE UNIQUE INDEX runs_by_idempotency_key ON runs (project_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE journal (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    entry      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (run_id, seq)
);
