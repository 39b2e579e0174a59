-- +goose Up
-- Raised whenever the endpoint's tools are stored again.
ALTER TABLE endpoints ADD COLUMN tools_revision BIGINT NOT NULL DEFAULT 0;
-- It spares each search of a project's tools the reading of whole rows.
CREATE INDEX endpoints_revisions ON endpoints (org_id, id, revision, tools_revision, discovered);

-- What an embedding model has made of a tool's text.
CREATE TABLE tool_vectors (
    org_id  TEXT NOT NULL REFERENCES orgs (id),
    space   TEXT NOT NULL,   -- the model and its server
    digest  TEXT NOT NULL,   -- of the text
    used_at BIGINT NOT NULL, -- to within a day
    vector  BYTEA NOT NULL,
    PRIMARY KEY (org_id, space, digest)
);
CREATE INDEX tool_vectors_by_use ON tool_vectors (used_at);
