CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE install (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
CREATE TABLE install_secrets (
    id    TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);
CREATE TABLE orgs (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE TABLE projects (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (org_id, name)
);
CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
, person_id TEXT REFERENCES people (id) ON DELETE CASCADE, made_by TEXT NOT NULL DEFAULT '', roles TEXT NOT NULL DEFAULT '[{"role":"admin"}]');
CREATE TABLE providers (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    base_url   TEXT NOT NULL,
    api_key    BYTEA NOT NULL,
    source     TEXT NOT NULL,
    active     BOOLEAN NOT NULL,
    terms      TEXT NOT NULL, -- quotas and prices
    created_at BIGINT NOT NULL, revision BIGINT NOT NULL DEFAULT 1,
    UNIQUE (org_id, name)
);
CREATE TABLE secrets (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    project_id TEXT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    value      BYTEA NOT NULL,
    origins    TEXT NOT NULL,
    digest     TEXT, -- of the literal that it was captured from, until it is changed
    created_at BIGINT NOT NULL,
    UNIQUE (project_id, name),
    UNIQUE (project_id, digest)
);
CREATE TABLE project_tools (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    project_id TEXT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    tool       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    UNIQUE (project_id, name)
);
CREATE TABLE prompts (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES orgs (id),
    project_id     TEXT NOT NULL REFERENCES projects (id),
    name           TEXT NOT NULL,
    latest_version INTEGER NOT NULL,
    UNIQUE (project_id, name)
);
CREATE TABLE prompt_versions (
    org_id       TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    prompt_id    TEXT NOT NULL REFERENCES prompts (id) ON DELETE CASCADE,
    version      INTEGER NOT NULL,
    document     TEXT NOT NULL,
    linked_tools TEXT NOT NULL, -- the project tools as they were at the save
    created_at   BIGINT NOT NULL,
    PRIMARY KEY (prompt_id, version)
);
CREATE TABLE prompt_labels (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    prompt_id  TEXT NOT NULL,
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    PRIMARY KEY (prompt_id, name),
    FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions (prompt_id, version) ON DELETE CASCADE
);
CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL REFERENCES orgs (id),
    project_id      TEXT NOT NULL REFERENCES projects (id),
    prompt_name     TEXT NOT NULL,
    prompt_version  INTEGER NOT NULL, -- 0 for a document that was not saved
    model           TEXT NOT NULL,
    priority        TEXT NOT NULL,
    metadata        TEXT NOT NULL,
    status          TEXT NOT NULL,
    outcome         TEXT NOT NULL,    -- the totals when it last came to rest
    last_seq        BIGINT NOT NULL,  -- of the journal entry that the outcome is as of
    idempotency_key TEXT,
    request_digest  TEXT,
    created_at      BIGINT NOT NULL
, started_by TEXT NOT NULL DEFAULT '', pipeline_id TEXT NOT NULL DEFAULT '', task_id TEXT NOT NULL DEFAULT '', tools TEXT NOT NULL DEFAULT 'live', forked_from TEXT NOT NULL DEFAULT '', kept_rounds INTEGER NOT NULL DEFAULT 0, batch_id TEXT NOT NULL DEFAULT '', served BOOLEAN NOT NULL DEFAULT FALSE, answer_digest TEXT);
CREATE INDEX runs_by_project ON runs (project_id, id);
CREATE INDEX runs_by_status ON runs (project_id, status, id);
CREATE INDEX runs_by_prompt ON runs (project_id, prompt_name, id);
CREATE INDEX runs_by_model ON runs (project_id, model, id);
CREATE UNIQUE INDEX runs_by_idempotency_key ON runs (project_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE TABLE journal (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    entry      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (run_id, seq)
);
CREATE TABLE endpoints (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    name       TEXT NOT NULL,
    source     TEXT NOT NULL,
    active     BOOLEAN NOT NULL,
    definition BYTEA NOT NULL,   -- sealed whole, as any part of it may hold a credential
    digest     TEXT NOT NULL,    -- of its entry in the config file; empty if it has none
    revision   BIGINT NOT NULL,  -- raised by every change that a connection must follow
    discovered BOOLEAN NOT NULL, -- its tools are those of this definition
    report     TEXT NOT NULL,    -- of the latest discovery
    created_at BIGINT NOT NULL,
    UNIQUE (org_id, name)
);
CREATE TABLE endpoint_tools (
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    position    INTEGER NOT NULL,
    tool        TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, name)
);
CREATE INDEX endpoint_tools_in_order ON endpoint_tools (endpoint_id, position);
CREATE TABLE endpoint_specs (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    spec        BYTEA NOT NULL
);
CREATE TABLE endpoint_logins (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    login       BYTEA NOT NULL
);
CREATE TABLE endpoint_sign_ins (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    pending     BYTEA NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE TABLE prompt_bindings (
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    prompt_id  TEXT NOT NULL,
    version    INTEGER NOT NULL,
    endpoint   TEXT NOT NULL, -- an id or a name, as the document has it
    PRIMARY KEY (prompt_id, version, endpoint),
    FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions (prompt_id, version) ON DELETE CASCADE
);
CREATE INDEX prompt_bindings_by_endpoint ON prompt_bindings (org_id, endpoint);
CREATE TABLE awaited_logins (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    endpoint_id TEXT NOT NULL,
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    PRIMARY KEY (endpoint_id, run_id)
);
CREATE INDEX awaited_logins_by_run ON awaited_logins (run_id);
CREATE TABLE people (
    id            TEXT PRIMARY KEY,
    org_id        TEXT NOT NULL REFERENCES orgs (id),
    email         TEXT NOT NULL UNIQUE, -- in lower case
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    roles         TEXT NOT NULL,
    created_at    BIGINT NOT NULL
);
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_person ON sessions (person_id);
CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES orgs (id),
    person_id  TEXT REFERENCES people (id) ON DELETE CASCADE, -- on whose roles it rests
    email      TEXT NOT NULL,
    roles      TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX runs_by_starter ON runs (project_id, started_by, id);
CREATE TABLE audit_entries (
    id           TEXT PRIMARY KEY,
    org_id       TEXT NOT NULL REFERENCES orgs (id),
    actor_id     TEXT NOT NULL,
    actor_name   TEXT NOT NULL,
    action       TEXT NOT NULL,
    target_kind  TEXT NOT NULL,
    target_id    TEXT NOT NULL,
    target_name  TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    project_name TEXT NOT NULL,
    detail       TEXT NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE INDEX audit_entries_by_org ON audit_entries (org_id, id);
CREATE TABLE tool_calls (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    place       TEXT NOT NULL, -- the run's id, a dot, and the call's number in the run
    pipeline_id TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    status      TEXT NOT NULL,
    latency_ms  BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (project_id, place)
);
CREATE INDEX tool_calls_by_name ON tool_calls (project_id, name, place);
CREATE INDEX tool_calls_by_pipeline ON tool_calls (project_id, pipeline_id, place) WHERE pipeline_id <> '';
CREATE INDEX tool_calls_by_endpoint ON tool_calls (project_id, endpoint, place) WHERE endpoint <> '';
CREATE INDEX tool_calls_by_status ON tool_calls (project_id, status, place) WHERE status <> 'ok';
CREATE TABLE pipelines (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES orgs (id),
    project_id     TEXT NOT NULL REFERENCES projects (id),
    name           TEXT NOT NULL,
    latest_version INTEGER NOT NULL,
    UNIQUE (project_id, name)
);
CREATE TABLE pipeline_versions (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL REFERENCES pipelines (id) ON DELETE CASCADE,
    version     INTEGER NOT NULL,
    document    TEXT NOT NULL,
    prompts     TEXT NOT NULL, -- by field, as they were at the publishing
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (pipeline_id, version)
);
CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL,
    project_id      TEXT NOT NULL,
    pipeline_id     TEXT NOT NULL REFERENCES pipelines (id),
    hidden          BOOLEAN NOT NULL, -- while its tasks are being added or deleted
    state           TEXT NOT NULL,
    columns         TEXT NOT NULL,    -- of the file, beyond the inputs
    idempotency_key TEXT,
    request_digest  TEXT,
    created_at      BIGINT NOT NULL
, importer TEXT NOT NULL DEFAULT '');
CREATE INDEX batches_by_pipeline ON batches (pipeline_id, id);
CREATE INDEX batches_hidden ON batches (id) WHERE hidden;
CREATE UNIQUE INDEX batches_by_idempotency_key ON batches (pipeline_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE TABLE tasks (
    id          TEXT PRIMARY KEY, -- in the order of the rows
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL REFERENCES batches (id),
    position    INTEGER NOT NULL, -- in its batch, from 1
    version     INTEGER NOT NULL,
    revision    BIGINT NOT NULL,
    status      TEXT NOT NULL,
    node        TEXT NOT NULL,
    due         BOOLEAN NOT NULL, -- it waits to begin, or for runs to be started
    flags       INTEGER NOT NULL,
    review      TEXT NOT NULL,    -- the latest verdict
    error       TEXT NOT NULL,
    progress    TEXT NOT NULL,
    fields      TEXT NOT NULL,
    extra       TEXT NOT NULL,
    words       TEXT NOT NULL,    -- its values in lower case, for search
    updated_at  BIGINT NOT NULL
);
CREATE INDEX tasks_by_pipeline ON tasks (pipeline_id, id);
CREATE INDEX tasks_by_status ON tasks (pipeline_id, status, id);
CREATE INDEX tasks_by_batch ON tasks (batch_id, id);
CREATE INDEX tasks_by_node ON tasks (pipeline_id, node, id) WHERE node <> '';
CREATE INDEX tasks_flagged ON tasks (pipeline_id, id) WHERE flags <> 0;
CREATE INDEX tasks_due ON tasks (batch_id, id) WHERE due;
CREATE TABLE generations (
    run_id      TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    task_id     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    field       TEXT NOT NULL,
    visit       INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    state       TEXT NOT NULL,   -- active, waiting or settled
    seq         BIGINT NOT NULL, -- of the run's last entry that the task has seen
    cost_usd    DOUBLE PRECISION NOT NULL,
    tokens      BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    UNIQUE (task_id, field, visit)
);
CREATE INDEX generations_by_pipeline ON generations (pipeline_id, run_id);
CREATE INDEX generations_unsettled ON generations (batch_id, state) WHERE state <> 'settled';
CREATE TABLE assignments (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    task_id     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    node        TEXT NOT NULL,
    kind        TEXT NOT NULL,    -- subtask or review
    self_review BOOLEAN NOT NULL, -- those who have worked on the task may take it
    status      TEXT NOT NULL,    -- open, submitted or withdrawn
    holder      TEXT NOT NULL,    -- who last claimed it
    expires_at  BIGINT NOT NULL,  -- of that claim
    answer      TEXT NOT NULL,    -- the holder's draft or submission
    seen        TEXT NOT NULL,    -- the task's values at the submission
    holder_name TEXT NOT NULL,
    first_pass  BOOLEAN,          -- of a task's first review at the node, once submitted
    updated_at  BIGINT NOT NULL
);
CREATE INDEX assignments_by_task ON assignments (task_id, id);
CREATE INDEX assignments_open ON assignments (project_id, kind, id) WHERE status = 'open';
CREATE INDEX assignments_open_by_pipeline ON assignments (pipeline_id, kind, id) WHERE status = 'open';
CREATE INDEX assignments_by_holder ON assignments (project_id, holder, status, id) WHERE holder <> '';
CREATE INDEX assignments_first_reviews ON assignments (pipeline_id, updated_at) WHERE first_pass IS NOT NULL;
CREATE TABLE processes (
    id     TEXT PRIMARY KEY,
    beats  BIGINT NOT NULL,
    taking BOOLEAN NOT NULL -- new jobs
);
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    last_place BIGINT NOT NULL,
    next_start BIGINT NOT NULL -- Unix microseconds, by the database's clock
);
CREATE TABLE quota_places (
    id         TEXT PRIMARY KEY,
    quota      TEXT NOT NULL,
    place      BIGINT NOT NULL,
    process_id TEXT NOT NULL
);
CREATE INDEX quota_places_in_order ON quota_places (quota, place);
CREATE INDEX runs_without_task ON runs (created_at) WHERE task_id = '';
CREATE INDEX runs_by_origin ON runs (project_id, forked_from, id) WHERE forked_from <> '';
CREATE INDEX runs_recorded ON runs (project_id, id) WHERE tools <> 'live';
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
CREATE TABLE suite_check_plans (
    check_id   TEXT PRIMARY KEY REFERENCES suite_checks (id) ON DELETE CASCADE,
    org_id     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    plan       TEXT NOT NULL
);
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
CREATE TABLE open_calls (
    org_id      TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    run_id      TEXT NOT NULL REFERENCES runs (id),
    call_id     TEXT NOT NULL,
    number      BIGINT NOT NULL, -- of its opening, from inbox_clock
    status      TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    opened_at   BIGINT NOT NULL,
    PRIMARY KEY (run_id, call_id)
);
CREATE INDEX open_calls_in_order ON open_calls (project_id, number);
CREATE INDEX open_calls_by_status ON open_calls (project_id, status, number);
CREATE INDEX open_calls_by_name ON open_calls (project_id, name, number);
CREATE INDEX open_calls_by_endpoint ON open_calls (project_id, endpoint, number);
CREATE INDEX open_calls_by_pipeline ON open_calls (project_id, pipeline_id, number);
CREATE INDEX open_calls_by_batch ON open_calls (project_id, batch_id, number);
CREATE TABLE open_call_groups (
    project_id  TEXT NOT NULL,
    status      TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    name        TEXT NOT NULL,
    pipeline_id TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    calls       BIGINT NOT NULL,
    PRIMARY KEY (project_id, status, endpoint, name, pipeline_id, batch_id)
);
CREATE TABLE inbox_clock (
    id       INTEGER PRIMARY KEY,
    openings BIGINT NOT NULL
);
CREATE TABLE tool_changes (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL REFERENCES orgs (id),
    source_id   TEXT NOT NULL, -- an endpoint or a project tool
    source_name TEXT NOT NULL, -- before the change
    cause       TEXT NOT NULL,
    status      TEXT NOT NULL,
    decided_by  TEXT NOT NULL,
    decided_at  BIGINT,
    created_at  BIGINT NOT NULL,
    digest      TEXT NOT NULL, -- of tools
    names       TEXT NOT NULL, -- of the tools that were added, removed and changed
    tools       TEXT NOT NULL  -- each as it was and as it became
);
CREATE INDEX tool_changes_by_source ON tool_changes (source_id, id);
CREATE TABLE endpoint_held_tools (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL UNIQUE REFERENCES endpoints (id) ON DELETE CASCADE,
    discovery   BYTEA NOT NULL -- sealed, as its base URL may hold a credential
);
CREATE INDEX runs_by_answer ON runs (answer_digest) WHERE answer_digest IS NOT NULL;
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
INSERT INTO assignments VALUES ('asg_01a2bfcb78e97c7ca9fd48018e270242', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'task_01a2bfcb78c87cd48a9c3933e0b1378e', 'facts', 'review', 0, 'submitted', 'per_01a2bfcb790f7c6ba4720f1bbfb0485f', 1798517712946, '{"fields":{"forecast":"Mild, with some rain."},"pass":true}', '{"values":{"city":"Lima","forecast":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"},"origins":{"forecast":{"run_id":"run_01a2bfcb78d17c43a3145313e13f6b94","history":true}}}', 'Reviewer', 1, 1798514112953);
INSERT INTO assignments VALUES ('asg_01a2bfcb79b978a9a036e33010e6c017', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'task_01a2bfcb78c87cd48a9c3933e0b1378e', 'tone', 'review', 0, 'open', 'per_01a2bfcb7aa37455957ecb7acaf42f57', 1798517713384, '{"reason":"Half read."}', '{}', 'Reviewer', NULL, 1798514113384);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb77d871798b4b635455999a8a', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'secret', 'sec_01a2bfcb77d5723caa12211f209444b3', 'WEATHER_KEY', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'default', '{}', 1798514112472);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb77e17962bd1af83f5356071e', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'provider', 'prv_01a2bfcb77da79f8a0c9151e76b3f28c', 'local', '', '', '{}', 1798514112481);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb77f47b219b07b175c194ec1e', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'endpoint', 'ep_01a2bfcb77e776bba822a52f51f6b975', 'forecasts', '', '', '{}', 1798514112500);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb790d765dbf89ba484b625953', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfcb79017d3092d0306ea9cdf643', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514112781);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb79ae76d69b86c57bebd61291', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'per_01a2bfcb790f7c6ba4720f1bbfb0485f', 'first@example.com', 'accept', 'invitation', 'inv_01a2bfcb79017d3092d0306ea9cdf643', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514112942);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb7a9f7563b66a28f9b2c7c2cf', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfcb79bd74c1b3a26de4a36d16fe', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514113183);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb7b59718bb822571fced064f1', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'per_01a2bfcb7aa37455957ecb7acaf42f57', 'second@example.com', 'accept', 'invitation', 'inv_01a2bfcb79bd74c1b3a26de4a36d16fe', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514113369);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb7b7577c2961ca6a6a3e4f6fb', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'token', 'tok_01a2bfcb7b6f7d7ab62bf442e4b51530', 'dashboard', '', '', '{"roles":[{"role":"viewer","project":"default"}]}', 1798514113397);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb7b7c7580904ffef1503a8a10', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'project', 'prj_01a2bfcb7b7a728f9252963211a186e7', 'other', '', '', '{}', 1798514113404);
INSERT INTO batches VALUES ('batch_01a2bfcb78c47161afcb70882d3c0146', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 0, '{"settings":{"name":"","try":1,"budget_usd":0,"budget_tokens":0,"concurrency":64,"max_failures":10},"counts":{"pending":1,"in_progress":1,"finished":0,"failed":0,"cancelled":0,"quarantined":0},"spent":{"runs":1},"costed":1,"streak":0,"since":"2026-12-29T03:15:12.713Z","ended_before":0,"updated_at":"2026-12-29T03:15:12.953Z"}', '["guest"]', NULL, '14300304af5fbec13475b88923feec073d1d160db749145035cb46c5360cd01e', 1798514112708, '');
INSERT INTO endpoint_specs VALUES ('spec:ep_01a2bfcb77e776bba822a52f51f6b975', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'ep_01a2bfcb77e776bba822a52f51f6b975', X'BAAB0F0486A945B10D6149273C995048E8E4E2E1E60C82DAB6EA67AB71D6FEE4F450E817F2396DD7AE4533D19923D2953AFBABB5966959939D11AE5CBF26CDBDF8E489D5870ED67B1AB3A9FDF013F9754BCBB44440980DFD5102ED6F06859CA8F9271778C40368CFE5780C3741D60B5928264C5A8B8361BD70E31B914968E6D10AAE5DFBFCE7DEA28E535E5EBABCAA83BE18093077DE3B84F632B5B0147317C030B1CA6173DA9BB70D58A477320B8650A288A1E162CA0B4AB789FD3222B04A89FC08D3F191A9BABA464F407B4727706A19E9718CF86E0681C1DDD076CDCE51A2633CF67E41074063217CB2C4D79B4DB04D');
INSERT INTO endpoint_tools VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'ep_01a2bfcb77e776bba822a52f51f6b975', 'get_forecast', 1, '{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"annotations":{"method":"GET","path":"/weather"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}');
INSERT INTO endpoints VALUES ('ep_01a2bfcb7785778d913dad636d91a75c', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'Platform Tools', 'built-in', 1, X'6CD1AA31ECA5B0A7D9F30B00F90B2381628D7B2AD9AA5B2B38EE5450CAEB5B8BF1F564437398FBDA59BF3ADA327CB0F33E37B08479922BF9C75779FD6C0FA352C3563787E66864795D60351F6EA0AC962B2FE27B6B12B72A93215FA94322DC3E7224C9237EA4ECADCAAADA03FE61CAF261D4FCE6A5217A3A56DC', '', 1, 0, '{"title":"","tool_count":0,"warnings":[],"error":"the sandbox stage failed: no-python-in-this-test cannot be used: exec: \"no-python-in-this-test\": executable file not found in $PATH; install Python 3.8 or later, name one with --python, or use E2B, with a key on Platform Tools or in E2B_API_KEY"}', 1798514112389);
INSERT INTO endpoints VALUES ('ep_01a2bfcb77e776bba822a52f51f6b975', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'forecasts', 'api', 1, X'4BE8541B872264600F8AD8A2082AF610C6547CE29BDEF6B69990B7092109FDFC5DF217E3B93FA8C9210C45F5A9E6B27837F6C4F4C284A4A573746BDF11F4FD523F1D83B78420D3D454D1FD27BFD3599736969068D3E7B8B19C2E2E6A003CBE336538A3A7A1D011BD622FF8AA44EFAB3200DD86ED96E41DF6CC57894ADBB7624CB05E20FE8E1315D789BFD6D04DCF4FBBB87119DA53E2C96E2522DC987BD3D9', '', 1, 1, '{"title":"Forecasts","tool_count":1,"warnings":[],"refreshed_at":"2026-12-29T03:15:12.497Z","error":""}', 1798514112487);
INSERT INTO generations VALUES ('run_01a2bfcb78d17c43a3145313e13f6b94', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'batch_01a2bfcb78c47161afcb70882d3c0146', 'task_01a2bfcb78c87cd48a9c3933e0b1378e', 'forecast', 1, 1, 'settled', 5, 0.0, 0, 1798514112722);
INSERT INTO goose_db_version VALUES (1, 0, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (2, 1, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (3, 2, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (4, 3, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (5, 4, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (6, 5, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (7, 6, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (8, 7, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (9, 8, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (10, 9, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (11, 10, 1, '2026-12-29 03:15:12');
INSERT INTO goose_db_version VALUES (12, 11, 1, '2026-12-29 03:15:12');
INSERT INTO inbox_clock VALUES (1, 2);
INSERT INTO install VALUES ('first_org', 'org_01a2bfcb76dd77b3b91f5740e1620550');
INSERT INTO install VALUES ('served', 'yes');
INSERT INTO install VALUES ('seeded_prompt:weather', 'prj_01a2bfcb76e1728c9e5e35adf2503a03');
INSERT INTO install_secrets VALUES ('digest_key', X'D4993ADF37B1342F7A1994A43B939DBA0B43D3B05A23AA01F7ACE3B6D66D37EC1EEF098D823C35198A3717AE962FD1AE33336016E9F571DB648115FBFA13D2E75107B4591E1A641A2A10BA931C58C92A');
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 1, '{"origin":{"document":{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]},"variables":{"city":"Tromsø"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the weather","read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}},"timeout_ms":30000}]},{"max_rounds":5,"tools":[{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"approval":true,"timeout_ms":30000,"endpoint":{"id":"ep_01a2bfcb77e776bba822a52f51f6b975","name":"forecasts","kind":"http","url":"http://sample.toolroom.internal"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer."}]},{"role":"user","parts":[{"type":"text","text":"Call get_weather, ask_guide and get_forecast for Tromsø"}]}],"status":"queued"}', 1798514112549);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 2, '{"status":"running"}', 1798514112559);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_KYMDCZALNLGO32YCOFPXZATJ36","name":"get_weather","arguments":"{}"},{"id":"call_INCAWQIZSW7OILXW7RUX3ENLTC","name":"ask_guide","arguments":"{}"},{"id":"call_IR4MYWSDEAJZUFAVQZAD3GUTTW","name":"get_forecast","arguments":"{\"location\":\"Tromsø\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:12.560198112Z","latency_ms":0},"calls":[{"id":"call_KYMDCZALNLGO32YCOFPXZATJ36","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"running"},{"id":"call_INCAWQIZSW7OILXW7RUX3ENLTC","round":1,"name":"ask_guide","arguments":"{}","status":"needs_response"},{"id":"call_IR4MYWSDEAJZUFAVQZAD3GUTTW","round":1,"name":"get_forecast","endpoint":"forecasts","read_only":true,"arguments":"{\"location\":\"Tromsø\"}","status":"needs_approval"}],"epoch":2}', 1798514112561);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 4, '{"calls":[{"id":"call_KYMDCZALNLGO32YCOFPXZATJ36","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"ok","result":"{\"location\":\"Tromsø\",\"celsius\":14,\"sky\":\"clear\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:12.569701793Z","latency_ms":1}],"epoch":2}', 1798514112571);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 5, '{"status":"waiting"}', 1798514112575);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798514112585);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e', 2, '{"status":"running"}', 1798514112597);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_5MUEGG24EOIQAGJEYT4JZRN45J","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:12.601109088Z","latency_ms":0},"calls":[{"id":"call_5MUEGG24EOIQAGJEYT4JZRN45J","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"running"}],"epoch":2}', 1798514112601);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e', 4, '{"calls":[{"id":"call_5MUEGG24EOIQAGJEYT4JZRN45J","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:12.606070701Z","latency_ms":1}],"epoch":2}', 1798514112607);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:12.614880156Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798514112614);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb788a71668cd0cc9dea773743', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"recording":{"calls":[{"name":"get_weather","arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798514112650);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb788a71668cd0cc9dea773743', 2, '{"status":"running"}', 1798514112665);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb788a71668cd0cc9dea773743', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_DVUV3Q4XPAFW7XNDMBNPI7SVXN","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:12.669127875Z","latency_ms":0},"calls":[{"id":"call_DVUV3Q4XPAFW7XNDMBNPI7SVXN","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","recorded":true}],"epoch":2}', 1798514112669);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb788a71668cd0cc9dea773743', 4, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:12.671293436Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798514112671);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Lima"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Lima?"}]}],"status":"queued"}', 1798514112721);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94', 2, '{"status":"running"}', 1798514112732);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_KTYXKYZYHIEDW5ECKE7ZMJUS5T","name":"get_weather","arguments":"{\"location\":\"Lima\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:12.733388684Z","latency_ms":0},"calls":[{"id":"call_KTYXKYZYHIEDW5ECKE7ZMJUS5T","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"running"}],"epoch":2}', 1798514112733);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94', 4, '{"calls":[{"id":"call_KTYXKYZYHIEDW5ECKE7ZMJUS5T","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"ok","result":"{\"location\":\"Lima\",\"celsius\":26,\"sky\":\"fog\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:12.734438526Z","latency_ms":2}],"epoch":2}', 1798514112736);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:12.738018468Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798514112738);
INSERT INTO journal VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb7b7a728f9252963211a186e7', 'run_01a2bfcb7be8716690ab16966b68d9b1', 1, '{"origin":{"document":{"model":"demo/scripted","messages":[{"role":"user","content":"Hello"}]},"variables":{}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[]}]},"model":"demo/scripted","input":[{"role":"user","parts":[{"type":"text","text":"Hello"}]}],"status":"queued"}', 1798514113512);
INSERT INTO open_call_groups VALUES ('prj_01a2bfcb76e1728c9e5e35adf2503a03', 'needs_response', '', 'ask_guide', '', '', 1);
INSERT INTO open_call_groups VALUES ('prj_01a2bfcb76e1728c9e5e35adf2503a03', 'needs_approval', 'forecasts', 'get_forecast', '', '', 1);
INSERT INTO open_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 'call_INCAWQIZSW7OILXW7RUX3ENLTC', 1, 'needs_response', '', 'ask_guide', '', '', 1798514112561);
INSERT INTO open_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2', 'call_IR4MYWSDEAJZUFAVQZAD3GUTTW', 2, 'needs_approval', 'forecasts', 'get_forecast', '', '', 1798514112561);
INSERT INTO orgs VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'default', 1798514112224);
INSERT INTO people VALUES ('per_01a2bfcb790f7c6ba4720f1bbfb0485f', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'first@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$nVcJny35BbHbhFK+eWY0Dw$afAKSKbWh8fqS1GhS6idnqRKY6E0a1xs7UfKUQlDKsI', '[{"role":"reviewer","project":"prj_01a2bfcb76e1728c9e5e35adf2503a03"}]', 1798514112783);
INSERT INTO people VALUES ('per_01a2bfcb7aa37455957ecb7acaf42f57', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'second@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$JNsMELbH1RT1Amb+MetZpw$Io+Y8D4brj5w5U9y9bzUalGAiBIDy5wkYZbYBpbP7I4', '[{"role":"reviewer","project":"prj_01a2bfcb76e1728c9e5e35adf2503a03"}]', 1798514113187);
INSERT INTO pipeline_versions VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 1, '{"name":"trips","inputs":[{"name":"city"}],"nodes":[{"id":"draft","kind":"subtask","fields":[{"name":"forecast","type":"long_text","source":"llm","prompt":"weather@1","tool_history":true,"editable":true}],"next":"facts"},{"id":"facts","kind":"review","next":"tone","on_fail":"draft"},{"id":"tone","kind":"review"}]}', '{"forecast":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}}}', 1798514112695);
INSERT INTO pipelines VALUES ('pipe_01a2bfcb78b771fda413797a7ba48d88', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'trips', 1);
INSERT INTO processes VALUES ('proc_01a2bfcb7bd97ead80d1f6a3d40a6ca3', 1, 1);
INSERT INTO project_tools VALUES ('tool_01a2bfcb77fe71549236e52f10375128', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'ask_guide', '{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}', 1798514112510, 1798514112510);
INSERT INTO projects VALUES ('prj_01a2bfcb76e1728c9e5e35adf2503a03', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'default', 1798514112225);
INSERT INTO projects VALUES ('prj_01a2bfcb7b7a728f9252963211a186e7', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'other', 1798514113402);
INSERT INTO prompt_bindings VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb78077d4badaa94107879ac8d', 1, 'forecasts');
INSERT INTO prompt_bindings VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb78077d4badaa94107879ac8d', 2, 'forecasts');
INSERT INTO prompt_labels VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb78077d4badaa94107879ac8d', 'production', 1);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb77827831a8ffef224b0b89ce', 1, '{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]}', '{}', 1798514112386);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb78077d4badaa94107879ac8d', 1, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798514112519);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'prompt_01a2bfcb78077d4badaa94107879ac8d', 2, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798514112531);
INSERT INTO prompts VALUES ('prompt_01a2bfcb77827831a8ffef224b0b89ce', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 1);
INSERT INTO prompts VALUES ('prompt_01a2bfcb78077d4badaa94107879ac8d', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'trip', 2);
INSERT INTO providers VALUES ('prv_01a2bfcb777e7db4a0de50202ddad423', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'demo', 'demo', '', X'47B58A6036767881D8B0756A841ED1F2A70BE9F3DC4871D3D4E0F8D6', 'built-in', 1, '{}', 1798514112382, 2);
INSERT INTO providers VALUES ('prv_01a2bfcb77da79f8a0c9151e76b3f28c', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'local', 'openai-chat', 'http://sample.toolroom.internal', X'71B3331D13725899CF04859F8391FBF39F77018B143F437ED0A01083F9131E0206857C6C6F328F7DF178CAD3D0319AE8', 'api', 1, '{"prices":{"small":{"input":0.25,"output":2}}}', 1798514112474, 1);
INSERT INTO river_job VALUES (8, '{"org_id":"org_01a2bfcb76dd77b3b91f5740e1620550","project_id":"prj_01a2bfcb7b7a728f9252963211a186e7","run_id":"run_01a2bfcb7be8716690ab16966b68d9b1","ticket":1}', 0, NULL, NULL, '2026-12-29 03:15:13', NULL, NULL, 'run', 25, X'0C', 1, 'interactive', 'available', '2001-01-01 00:00:00', X'0B', NULL, NULL);
INSERT INTO river_migration VALUES ('main', 1, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 2, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 3, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 4, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 5, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 6, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 7, '2026-12-29 03:15:12');
INSERT INTO river_migration VALUES ('main', 8, '2026-12-29 03:15:12');
INSERT INTO river_queue VALUES ('interactive', '2026-12-29 03:15:12.458', X'0C', NULL, '2026-12-29 03:15:12.458');
INSERT INTO river_queue VALUES ('batch', '2026-12-29 03:15:12.458', X'0C', NULL, '2026-12-29 03:15:12.458');
INSERT INTO runs VALUES ('run_01a2bfcb7825778d87911ca1f78ac1b2', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'trip', 1, 'demo/scripted', 'interactive', '{}', 'waiting', '{"stop_reason":"","output":"","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:12.575Z"}', 5, NULL, NULL, 1798514112549, 'operator', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb78497ee28ed3464d8e15584e', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 1, 'demo/scripted', 'interactive', '{"trip":7}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:12.614Z"}', 5, NULL, NULL, 1798514112585, 'operator', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb788a71668cd0cc9dea773743', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 1, 'demo/scripted', 'batch', '{"suite_check":"check_01a2bfcb78777c919bc8411ed252c319"}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:12.671Z"}', 4, NULL, NULL, 1798514112650, 'operator', '', '', 'recorded', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb78d17c43a3145313e13f6b94', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 1, 'demo/scripted', 'batch', '{}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:12.738Z"}', 5, NULL, NULL, 1798514112721, '', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'task_01a2bfcb78c87cd48a9c3933e0b1378e', 'live', '', 0, 'batch_01a2bfcb78c47161afcb70882d3c0146', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb7be8716690ab16966b68d9b1', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb7b7a728f9252963211a186e7', '', 0, 'demo/scripted', 'interactive', '{}', 'queued', '{"stop_reason":"","output":"","error":"","rounds":0,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:13.512Z"}', 1, NULL, NULL, 1798514113512, '', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO secrets VALUES ('sec_01a2bfcb77d5723caa12211f209444b3', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'WEATHER_KEY', X'F9B94802695A706E1B7CEF9F7194C2DDB642B6195EB0009B89527EA82D3348FF67553C48B0DD434A115989C4A8025B', '["http://sample.toolroom.internal"]', NULL, 1798514112469);
INSERT INTO sessions VALUES ('c002d9829f1622d5b591d387bdacbb656d149127000789dcf7af9fbf06090acd', 'per_01a2bfcb790f7c6ba4720f1bbfb0485f', 1801106112941);
INSERT INTO sessions VALUES ('48fd4b95df0ccafa854aa2af213955e4c6b86ce592168417b1751f47d1845333', 'per_01a2bfcb7aa37455957ecb7acaf42f57', 1801106113361);
INSERT INTO suite_check_plans VALUES ('check_01a2bfcb78777c919bc8411ed252c319', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', '{"suite":{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]},"prompt":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}},"repeat":1,"tools":"recorded","concurrency":16,"started_by":"operator"}');
INSERT INTO suite_check_tries VALUES ('check_01a2bfcb78777c919bc8411ed252c319', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 1, 1, 'Oslo', 'run_01a2bfcb788a71668cd0cc9dea773743', 1, '{"number":1,"run_id":"run_01a2bfcb788a71668cd0cc9dea773743","passed":true,"divergences":[],"cost_usd":null,"latency_ms":21}');
INSERT INTO suite_checks VALUES ('check_01a2bfcb78777c919bc8411ed252c319', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 'weather', 1, 'recorded', 'passed', '{"id":"check_01a2bfcb78777c919bc8411ed252c319","status":"passed","suite":"weather","suite_version":1,"prompt":"weather","prompt_version":1,"model":"demo/scripted","tools":"recorded","cases":1,"repeat":1,"pass_rate":1,"judged_tries":1,"passed_cases":1,"failed_cases":0,"started_by":"operator","created_at":"2026-12-29T03:15:12.631Z","finished_at":"2026-12-29T03:15:12.676Z"}');
INSERT INTO suites VALUES ('suite_01a2bfcb786e7083a827c2b88b6c4d84', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'weather', 1, 'weather', 1, 1798514112621, '{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]}');
INSERT INTO tasks VALUES ('task_01a2bfcb78c87cd48a9c3933e0b1378e', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'batch_01a2bfcb78c47161afcb70882d3c0146', 1, 1, 4, 'in_progress', 'tone', 0, 0, 'passed', '', '{"visit":3,"assignment":"asg_01a2bfcb79b978a9a036e33010e6c017","verdicts":{"facts":true},"review":"passed","origins":{"forecast":{"run_id":"run_01a2bfcb78d17c43a3145313e13f6b94","history":true,"original":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}},"spent":{"runs":1}}', '{"city":"Lima","forecast":"Mild, with some rain."}', '{"guest":"O''Neil"}', 'lima
mild, with some rain.
o''neil
', 1798514112953);
INSERT INTO tasks VALUES ('task_01a2bfcb78c87cf38d449b632106c497', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'pipe_01a2bfcb78b771fda413797a7ba48d88', 'batch_01a2bfcb78c47161afcb70882d3c0146', 2, 1, 1, 'pending', '', 1, 0, '', '', '{}', '{"city":"Kyiv"}', '{}', 'kyiv
', 1798514112708);
INSERT INTO tokens VALUES ('tok_01a2bfcb7b6f7d7ab62bf442e4b51530', 'org_01a2bfcb76dd77b3b91f5740e1620550', 'dashboard', 'ae8a4f28143b0042bebb430e0374eb4038ba2fcb94fbbe28e7067cf2cfe721c6', 1798514113391, NULL, 'operator', '[{"role":"viewer","project":"prj_01a2bfcb76e1728c9e5e35adf2503a03"}]');
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2.000000', '', '', 'get_weather', 'ok', 1, 1798514112569);
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2.000001', '', '', 'ask_guide', 'needs_response', 0, 1798514112575);
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb7825778d87911ca1f78ac1b2.000002', '', 'forecasts', 'get_forecast', 'needs_approval', 0, 1798514112575);
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78497ee28ed3464d8e15584e.000000', '', '', 'get_weather', 'ok', 1, 1798514112606);
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb788a71668cd0cc9dea773743.000000', '', '', 'get_weather', 'ok', 0, 1798514112671);
INSERT INTO tool_calls VALUES ('org_01a2bfcb76dd77b3b91f5740e1620550', 'prj_01a2bfcb76e1728c9e5e35adf2503a03', 'run_01a2bfcb78d17c43a3145313e13f6b94.000000', 'pipe_01a2bfcb78b771fda413797a7ba48d88', '', 'get_weather', 'ok', 2, 1798514112734);
