-- +goose Up
ALTER TABLE runs ADD COLUMN session TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_session ON runs (project_id, session, id) WHERE session <> '';

-- Of a run that is one call of an MCP client.
ALTER TABLE runs ADD COLUMN toolset_name TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN toolset_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_toolset ON runs (project_id, toolset_name, id) WHERE toolset_name <> '';

-- The writes of MCP clients, and their calls that need a person, whose outcome the client does not have.
CREATE TABLE undelivered_calls (
    run_id  TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    digest  TEXT NOT NULL,  -- of the call and who made it
    state   TEXT NOT NULL,  -- open, lost, held or unsure
    process TEXT NOT NULL,  -- that has had the connection
    seen_at BIGINT NOT NULL -- when the state last changed
);
CREATE INDEX undelivered_calls_by_digest ON undelivered_calls (digest);
