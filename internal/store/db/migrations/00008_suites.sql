-- +goose Up
CREATE TABLE suites (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL REFERENCES orgs (id),
    project_id  TEXT NOT NULL REFERENCES projects (id),
    name        TEXT NOT NULL,
    version     INTEGER NOT NULL, -- raised by each save; only the latest is kept
    prompt_name TEXT NOT NULL,    -- empty if the suite holds its own prompt
    cases       INTEGER NOT NULL,
    updated_at  BIGINT NOT NULL,
    document    TEXT NOT NULL,
    UNIQUE (project_id, name)
);

-- One running of a suite, which need not be a saved one.
CREATE TABLE suite_checks (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL,
    project_id     TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    suite_name     TEXT NOT NULL,
    prompt_name    TEXT NOT NULL,
    prompt_version INTEGER NOT NULL,
    tools          TEXT NOT NULL,
    status         TEXT NOT NULL,
    summary        TEXT NOT NULL
);
CREATE INDEX suite_checks_by_suite ON suite_checks (project_id, suite_name, id);

-- The suite and the prompt as they were when the check began.
CREATE TABLE suite_check_plans (
    check_id   TEXT PRIMARY KEY REFERENCES suite_checks (id) ON DELETE CASCADE,
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    plan       TEXT NOT NULL
);

-- One run of one case. Its verdict outlives the run.
CREATE TABLE suite_check_tries (
    check_id   TEXT NOT NULL REFERENCES suite_checks (id) ON DELETE CASCADE,
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    position   INTEGER NOT NULL, -- of the case, from 1
    number     INTEGER NOT NULL, -- from 1
    case_name  TEXT NOT NULL,
    run_id     TEXT NOT NULL,    -- empty if none could be started
    passed     BOOLEAN,          -- once it is judged
    verdict    TEXT NOT NULL,
    PRIMARY KEY (check_id, position, number)
);
