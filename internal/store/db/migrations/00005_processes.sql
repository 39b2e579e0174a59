-- +goose Up
-- The processes that are alive. One whose beats stand still is deleted by the others.
CREATE TABLE processes (
    id     TEXT PRIMARY KEY,
    beats  BIGINT NOT NULL,
    taking BOOLEAN NOT NULL -- new jobs
);

-- The quotas that processes share, on PostgreSQL.
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    last_place BIGINT NOT NULL,
    next_start BIGINT NOT NULL -- Unix microseconds, by the database's clock
);

-- A quota's line. Those at its head hold the slots.
CREATE TABLE quota_places (
    id         TEXT PRIMARY KEY,
    quota      TEXT NOT NULL,
    place      BIGINT NOT NULL,
    process_id TEXT NOT NULL
);
CREATE INDEX quota_places_in_order ON quota_places (quota, place);

ALTER TABLE batches ADD COLUMN importer TEXT NOT NULL DEFAULT ''; -- the process that is adding its tasks
ALTER TABLE providers ADD COLUMN revision BIGINT NOT NULL DEFAULT 1;
