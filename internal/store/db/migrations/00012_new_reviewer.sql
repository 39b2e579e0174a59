-- +goose Up
ALTER TABLE assignments ADD COLUMN new_reviewer BOOLEAN NOT NULL DEFAULT FALSE;
