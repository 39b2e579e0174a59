-- A check is of one saved prompt, and not of whichever has its name.

-- +goose Up
ALTER TABLE suite_checks ADD COLUMN prompt_id TEXT NOT NULL DEFAULT ''; -- it may have been deleted since

-- After their prefixes, ids sort by age. A check that is older than the prompt was of a namesake.
UPDATE suite_checks SET prompt_id = coalesce((
    SELECT p.id FROM prompts p
    WHERE p.project_id = suite_checks.project_id AND p.name = suite_checks.prompt_name
        AND substr(p.id, length('prompt_') + 1) < substr(suite_checks.id, length('check_') + 1)
), '')
WHERE prompt_version > 0;
