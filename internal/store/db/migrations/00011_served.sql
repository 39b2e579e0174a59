-- +goose Up
ALTER TABLE runs ADD COLUMN served BOOLEAN NOT NULL DEFAULT FALSE;

-- Of a served run's conversation and its answer, by which the caller's next message finds it.
ALTER TABLE runs ADD COLUMN answer_digest TEXT;
CREATE INDEX runs_by_answer ON runs (answer_digest) WHERE answer_digest IS NOT NULL;
