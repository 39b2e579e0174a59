-- Retention takes several writes to remove a run that has large blobs. It first sets removing,
-- and from then on the run is not found.

-- +goose Up
ALTER TABLE runs ADD COLUMN removing BOOLEAN NOT NULL DEFAULT FALSE;
