-- +goose Up
ALTER TABLE runs ADD COLUMN session TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_session ON runs (project_id, session, id) WHERE session <> '';

-- Of a run that is one call of an MCP client.
ALTER TABLE runs ADD COLUMN toolset_name TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN toolset_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_toolset ON runs (project_id, toolset_name, id) WHERE toolset_name <> '';
