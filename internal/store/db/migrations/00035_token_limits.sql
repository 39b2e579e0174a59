-- +goose Up
ALTER TABLE tokens ADD COLUMN own_limits TEXT NOT NULL DEFAULT '{}'; -- as they were set on this token
ALTER TABLE tokens ADD COLUMN limits TEXT NOT NULL DEFAULT '{}';     -- those, within its maker's
