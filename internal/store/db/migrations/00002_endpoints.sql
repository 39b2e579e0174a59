-- +goose Up
CREATE TABLE endpoints (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    source     TEXT NOT NULL,
    active     BOOLEAN NOT NULL,
    definition BYTEA NOT NULL,   -- sealed whole, as any part of it may hold a credential
    digest     TEXT NOT NULL,    -- of its entry in the config file; empty if it has none
    revision   BIGINT NOT NULL,  -- raised by every change that a connection must follow
    discovered BOOLEAN NOT NULL, -- its tools are those of this definition
    report     TEXT NOT NULL,    -- of the latest discovery
    created_at BIGINT NOT NULL,
    UNIQUE (org_id, name)
);

CREATE TABLE endpoint_tools (
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    position    INTEGER NOT NULL,
    tool        TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, name)
);
CREATE INDEX endpoint_tools_in_order ON endpoint_tools (endpoint_id, position);

-- A pasted OpenAPI document.
CREATE TABLE endpoint_specs (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    spec        BYTEA NOT NULL
);

CREATE TABLE endpoint_logins (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    login       BYTEA NOT NULL
);

-- An OAuth sign-in that has begun. Its id is the digest of its state.
CREATE TABLE endpoint_sign_ins (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    pending     BYTEA NOT NULL,
    expires_at  BIGINT NOT NULL
);

CREATE TABLE prompt_bindings (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    prompt_id  TEXT NOT NULL,
    version    INTEGER NOT NULL,
    endpoint   TEXT NOT NULL, -- an id or a name, as the document has it
    PRIMARY KEY (prompt_id, version, endpoint),
    FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions (prompt_id, version) ON DELETE CASCADE
);
CREATE INDEX prompt_bindings_by_endpoint ON prompt_bindings (org_id, endpoint);

-- The runs that have a call in needs_login.
CREATE TABLE awaited_logins (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    endpoint_id TEXT NOT NULL,
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    PRIMARY KEY (endpoint_id, run_id)
);
CREATE INDEX awaited_logins_by_run ON awaited_logins (run_id);
