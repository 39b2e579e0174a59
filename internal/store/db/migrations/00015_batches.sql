-- +goose Up
-- A generation's state may also be 'ready': its run can go on, and waits for a place in its batch.

ALTER TABLE generations ADD COLUMN unpriced BOOLEAN NOT NULL DEFAULT FALSE; -- cost_usd leaves some turn out
UPDATE generations SET unpriced = TRUE
WHERE tokens > 0 AND EXISTS (SELECT 1 FROM runs WHERE id = generations.run_id AND outcome LIKE '%"cost_usd":null%');
CREATE INDEX generations_unpriced ON generations (batch_id, run_id) WHERE unpriced;

-- A batch that a restore has paused holds its writes once it is resumed.
UPDATE batches SET state = REPLACE(state, '"held":"restore"', '"held":"restore","restore":"doubted"') WHERE state LIKE '%"held":"restore"%';

DROP INDEX generations_unsettled;
CREATE INDEX generations_unsettled ON generations (batch_id, state, run_id) WHERE state <> 'settled';

-- The calls of a deleted batch leave its pipeline's charts, as its cost does.
UPDATE tool_calls SET pipeline_id = ''
WHERE pipeline_id <> '' AND EXISTS (SELECT 1 FROM runs WHERE id = SUBSTR(tool_calls.place, 1, LENGTH(tool_calls.place) - 7) AND task_id = '');

-- The batch that the next upload from a source goes on from.
CREATE TABLE batch_sources (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    source      TEXT NOT NULL,
    batch_id    TEXT NOT NULL REFERENCES batches (id) ON DELETE CASCADE,
    PRIMARY KEY (pipeline_id, source)
);
CREATE INDEX batch_sources_by_batch ON batch_sources (batch_id);

ALTER TABLE tool_calls ADD COLUMN sent BOOLEAN NOT NULL DEFAULT TRUE; -- if not, its latency says nothing of its tool
