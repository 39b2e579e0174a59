-- A run names its task only for as long as there is one, so that retention finds
-- what it may remove without passing over what it must keep.

-- +goose Up
UPDATE runs SET task_id = '' WHERE task_id <> '' AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = runs.task_id);
CREATE INDEX runs_without_task ON runs (created_at) WHERE task_id = '';
