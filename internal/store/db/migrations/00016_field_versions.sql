-- +goose Up
-- The version that generated each LLM field's value, as [answer@2][title@1], for filters.
ALTER TABLE tasks ADD COLUMN field_versions TEXT NOT NULL DEFAULT '';

-- A submission is shown in the form of its own version, wherever its task moves later.
UPDATE assignments
SET seen = '{"version":' || (SELECT CAST(version AS VARCHAR) FROM tasks WHERE tasks.id = assignments.task_id) || ',' || SUBSTR(seen, 2)
WHERE status = 'submitted' AND seen LIKE '{"values"%';
