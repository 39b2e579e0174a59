-- A suite's cases get rows of their own, and a check's tries get a variant. An upgrade in Go
-- moves the cases out of the documents and the plans that hold them.

-- +goose Up

-- A list of cases that never changes. Versions and checks that have the same cases share one.
CREATE TABLE case_sets (
    id         TEXT PRIMARY KEY, -- a digest of the project and the cases
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    complete   BOOLEAN NOT NULL, -- false while its cases are being added or removed
    used_at    BIGINT NOT NULL,  -- when a version or a check was last about to refer to it
    written    INTEGER NOT NULL, -- so many cases come first, and the others are from rows
    rows_file  TEXT NOT NULL     -- the file of those rows, as a JSON string in base64
);

CREATE TABLE suite_cases (
    set_id     TEXT NOT NULL REFERENCES case_sets (id) ON DELETE CASCADE,
    position   INTEGER NOT NULL, -- from 1
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    name       TEXT NOT NULL,
    tags       TEXT NOT NULL,    -- each between two line breaks
    document   TEXT NOT NULL,
    PRIMARY KEY (set_id, position)
);

CREATE TABLE suite_version_cases (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    document_id TEXT NOT NULL,
    version     INTEGER NOT NULL,
    set_id      TEXT NOT NULL REFERENCES case_sets (id),
    PRIMARY KEY (document_id, version),
    FOREIGN KEY (document_id, version) REFERENCES document_versions (document_id, version) ON DELETE CASCADE
);
CREATE INDEX suite_version_cases_by_set ON suite_version_cases (set_id);

ALTER TABLE suite_checks ADD COLUMN set_id TEXT NOT NULL DEFAULT '';
-- When its results were stored in its summary. It is 0 while they may still change.
ALTER TABLE suite_checks ADD COLUMN settled_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX suite_checks_by_set ON suite_checks (set_id);

-- One run of one case by one variant. Its verdict outlives the run.
CREATE TABLE suite_tries (
    check_id    TEXT NOT NULL REFERENCES suite_checks (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL, -- of the case, from 1
    variant     INTEGER NOT NULL, -- from 0, which is the baseline
    number      INTEGER NOT NULL, -- from 1
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    status      TEXT NOT NULL,    -- pending, in_progress, finished, failed (it has had an error) or cancelled
    run_id      TEXT NOT NULL,    -- empty if none has started
    side_run_id TEXT NOT NULL,    -- of the judge, simulator or simulated user that it waits for
    passed      BOOLEAN,          -- once it has ended
    progress    TEXT NOT NULL,
    verdict     TEXT NOT NULL,
    PRIMARY KEY (check_id, position, variant, number)
);
INSERT INTO suite_tries (check_id, position, variant, number, org_id, project_id, status, run_id, side_run_id, passed, progress, verdict)
SELECT check_id, position, 0, number, org_id, project_id, status, run_id, '', passed, '{}', verdict FROM suite_check_tries;
DROP TABLE suite_check_tries;
CREATE INDEX suite_tries_pending ON suite_tries (check_id, position, variant, number) WHERE status = 'pending';
CREATE INDEX suite_tries_in_progress ON suite_tries (check_id, position, variant, number) WHERE status = 'in_progress';
