-- Prompts, pipelines, project tools and suites keep their versions and labels in one set of tables.

-- +goose Up
CREATE TABLE documents (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES orgs (id),
    project_id     TEXT NOT NULL REFERENCES projects (id),
    kind           TEXT NOT NULL, -- prompt, pipeline, tool or suite
    name           TEXT NOT NULL,
    latest_version INTEGER NOT NULL,
    created_at     BIGINT NOT NULL,
    UNIQUE (project_id, kind, name)
);

-- The document comes last, so that SQLite reads the other columns without its pages.
CREATE TABLE document_versions (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    version     INTEGER NOT NULL,
    created_at  BIGINT NOT NULL,
    derived     TEXT NOT NULL, -- what the save worked out, such as the copies of a prompt's linked tools
    document    TEXT NOT NULL,
    PRIMARY KEY (document_id, version)
);

CREATE TABLE document_labels (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    document_id TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     INTEGER NOT NULL,
    PRIMARY KEY (document_id, name),
    FOREIGN KEY (document_id, version) REFERENCES document_versions (document_id, version) ON DELETE CASCADE
);

-- The endpoints that each version of a prompt binds.
CREATE TABLE document_bindings (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    document_id TEXT NOT NULL,
    version     INTEGER NOT NULL,
    endpoint    TEXT NOT NULL, -- an id or a name, as the document has it
    PRIMARY KEY (document_id, version, endpoint),
    FOREIGN KEY (document_id, version) REFERENCES document_versions (document_id, version) ON DELETE CASCADE
);
CREATE INDEX document_bindings_by_endpoint ON document_bindings (org_id, endpoint);

INSERT INTO documents (id, org_id, project_id, kind, name, latest_version, created_at)
SELECT id, org_id, project_id, 'prompt', name, latest_version, (SELECT min(created_at) FROM prompt_versions WHERE prompt_id = prompts.id)
FROM prompts
UNION ALL
SELECT id, org_id, project_id, 'pipeline', name, latest_version, (SELECT min(created_at) FROM pipeline_versions WHERE pipeline_id = pipelines.id)
FROM pipelines
UNION ALL
SELECT id, org_id, project_id, 'tool', name, 1, created_at FROM project_tools
UNION ALL
SELECT id, org_id, project_id, 'suite', name, version, updated_at FROM suites;

INSERT INTO document_versions (org_id, project_id, document_id, version, created_at, derived, document)
SELECT org_id, project_id, prompt_id, version, created_at, linked_tools, document FROM prompt_versions;

INSERT INTO document_versions (org_id, project_id, document_id, version, created_at, derived, document)
SELECT org_id, project_id, pipeline_id, version, created_at, prompts, document FROM pipeline_versions;

INSERT INTO document_versions (org_id, project_id, document_id, version, created_at, derived, document)
SELECT org_id, project_id, id, 1, updated_at, '{}', tool FROM project_tools;

-- A suite keeps its number, which its checks have recorded, so its history begins there.
-- A prompt's name has no control characters, which leaves two to escape for JSON.
INSERT INTO document_versions (org_id, project_id, document_id, version, created_at, derived, document)
SELECT org_id, project_id, id, version, updated_at,
    '{"prompt":"' || replace(replace(prompt_name, '\', '\\'), '"', '\"') || '","cases":' || cases || '}',
    document
FROM suites;

INSERT INTO document_labels (org_id, project_id, document_id, name, version)
SELECT org_id, project_id, prompt_id, name, version FROM prompt_labels;

INSERT INTO document_bindings (org_id, project_id, document_id, version, endpoint)
SELECT org_id, project_id, prompt_id, version, endpoint FROM prompt_bindings;

-- SQLite cannot change what a column references, so the column is made again.
DROP INDEX batches_by_pipeline;
DROP INDEX batches_by_idempotency_key;
ALTER TABLE batches ADD COLUMN document_id TEXT REFERENCES documents (id);
UPDATE batches SET document_id = pipeline_id;
ALTER TABLE batches DROP COLUMN pipeline_id;
ALTER TABLE batches RENAME COLUMN document_id TO pipeline_id;
CREATE INDEX batches_by_pipeline ON batches (pipeline_id, id);
CREATE UNIQUE INDEX batches_by_idempotency_key ON batches (pipeline_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

DROP TABLE prompt_bindings;
DROP TABLE prompt_labels;
DROP TABLE prompt_versions;
DROP TABLE prompts;
DROP TABLE pipeline_versions;
DROP TABLE pipelines;
DROP TABLE project_tools;
DROP TABLE suites;
