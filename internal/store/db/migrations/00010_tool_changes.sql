-- +goose Up
CREATE TABLE tool_changes (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL REFERENCES orgs (id),
    source_id   TEXT NOT NULL, -- an endpoint or a project tool
    source_name TEXT NOT NULL, -- before the change
    cause       TEXT NOT NULL,
    status      TEXT NOT NULL,
    decided_by  TEXT NOT NULL,
    decided_at  BIGINT,
    created_at  BIGINT NOT NULL,
    digest      TEXT NOT NULL, -- of tools
    names       TEXT NOT NULL, -- of the tools that were added, removed and changed
    tools       TEXT NOT NULL  -- each as it was and as it became
);
CREATE INDEX tool_changes_by_source ON tool_changes (source_id, id);

-- What an endpoint's held change would make of its tools. The id is the change's.
CREATE TABLE endpoint_held_tools (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    discovery   BYTEA NOT NULL -- sealed, as its base URL may hold a credential
);
