-- A process tells the others by a notice whether it takes jobs.

-- +goose Up
ALTER TABLE processes DROP COLUMN taking;
