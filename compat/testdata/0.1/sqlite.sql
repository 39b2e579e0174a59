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
, new_reviewer BOOLEAN NOT NULL DEFAULT FALSE);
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
INSERT INTO assignments VALUES ('asg_01a2bfec3fa7757280d573327f26119e', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'task_01a2bfec3f997941a6f69da61d10980f', 'facts', 'review', 0, 'submitted', 'per_01a2bfec3fd072b3be32c388083712ae', 1798519860871, '{"fields":{"forecast":"Mild, with some rain."},"pass":true}', '{"values":{"city":"Lima","forecast":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"},"origins":{"forecast":{"run_id":"run_01a2bfec3f9c707b8955d6f6e89cb1f0","history":true}}}', 'Reviewer', 1, 1798516260873, 0);
INSERT INTO assignments VALUES ('asg_01a2bfec400975b494c1d24c5c8489b9', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'task_01a2bfec3f997941a6f69da61d10980f', 'tone', 'review', 0, 'open', 'per_01a2bfec400b7a22b883e6990dc9593a', 1798519860923, '{"reason":"Half read."}', '{}', 'Reviewer', NULL, 1798516260923, 0);
INSERT INTO audit_entries VALUES ('aud_01a2bfec3f4973459ab17fedf591bcb9', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'secret', 'sec_01a2bfec3f487999b87e6b6ca5ad8d0e', 'WEATHER_KEY', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'default', '{}', 1798516260681);
INSERT INTO audit_entries VALUES ('aud_01a2bfec3f4a7752a354c2a7caec3480', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'provider', 'prv_01a2bfec3f497d4fa74451a5e34a96c8', 'local', '', '', '{}', 1798516260682);
INSERT INTO audit_entries VALUES ('aud_01a2bfec3f4c76dd841d72a8403fb353', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'endpoint', 'ep_01a2bfec3f4b70daab1fa918f9677b89', 'forecasts', '', '', '{}', 1798516260684);
INSERT INTO audit_entries VALUES ('aud_01a2bfec3fcf73bab1619467d4c9cc7c', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfec3fce72268c161a1506956e73', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516260815);
INSERT INTO audit_entries VALUES ('aud_01a2bfec40057b179c0d3599f4b53436', 'org_01a2bfec3f1076498b91f69a99db9b08', 'per_01a2bfec3fd072b3be32c388083712ae', 'first@example.com', 'accept', 'invitation', 'inv_01a2bfec3fce72268c161a1506956e73', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516260869);
INSERT INTO audit_entries VALUES ('aud_01a2bfec400a7e93b548a90a211bc5f2', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfec400a76b6ae62419ac91d2d4b', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516260874);
INSERT INTO audit_entries VALUES ('aud_01a2bfec403970bc885db1cd3b8e954f', 'org_01a2bfec3f1076498b91f69a99db9b08', 'per_01a2bfec400b7a22b883e6990dc9593a', 'second@example.com', 'accept', 'invitation', 'inv_01a2bfec400a76b6ae62419ac91d2d4b', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516260921);
INSERT INTO audit_entries VALUES ('aud_01a2bfec403d70739209bc165051c836', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'token', 'tok_01a2bfec403c761e82adbb144d3c510c', 'dashboard', '', '', '{"roles":[{"role":"viewer","project":"default"}]}', 1798516260925);
INSERT INTO audit_entries VALUES ('aud_01a2bfec403d7f3da7d0368638f902e3', 'org_01a2bfec3f1076498b91f69a99db9b08', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'project', 'prj_01a2bfec403d799a836f3db5c4759181', 'other', '', '', '{}', 1798516260925);
INSERT INTO batches VALUES ('batch_01a2bfec3f987f328a4ca31edc0a6c09', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 0, '{"settings":{"name":"","try":1,"budget_usd":0,"budget_tokens":0,"concurrency":64,"max_failures":10},"counts":{"pending":1,"in_progress":1,"finished":0,"failed":0,"cancelled":0,"quarantined":0},"spent":{"runs":1},"costed":1,"streak":0,"since":"2026-12-29T03:51:00.762Z","ended_before":0,"updated_at":"2026-12-29T03:51:00.873Z"}', '["guest"]', NULL, '14300304af5fbec13475b88923feec073d1d160db749145035cb46c5360cd01e', 1798516260760, '');
INSERT INTO endpoint_specs VALUES ('spec:ep_01a2bfec3f4b70daab1fa918f9677b89', 'org_01a2bfec3f1076498b91f69a99db9b08', 'ep_01a2bfec3f4b70daab1fa918f9677b89', X'39881EBC148E00E0C0154D6912324597173FE10E95667BEEAF93CC6614F76347BEB22BC6AC81BB5CF78BDE772D8B9B6D334E6EF7E4DE8996BD00C50B7F97D0AD0D78AC3EB714AF0FE20DC9FEE45741E2435793DF94A9816DF6EAC207E6F10FFA7948E1FA47628902C4BED085653A459C74D8F29DCE150D46E590B1A54A6531E224C69EED67F26F2D7055CBFDA4CD4E83E4103A316D1F38F3EC46BA26EB6773E459BFB73530367979C476022F1BF4B89DABBB445F7FBEA1750A729AA21F2C98ED7BCAED3A6D98C082FEED8B526B39EFBBA291C5D2BB20A173EB9D40BDD38BA38BEFF681640EC628F826C18F3A3FCD523C24');
INSERT INTO endpoint_tools VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'ep_01a2bfec3f4b70daab1fa918f9677b89', 'get_forecast', 1, '{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"annotations":{"method":"GET","path":"/weather"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}');
INSERT INTO endpoints VALUES ('ep_01a2bfec3f3671cbbc5bd78e3d654cb2', 'org_01a2bfec3f1076498b91f69a99db9b08', 'Platform Tools', 'built-in', 1, X'CECE43B9A8A65647ACD2F3EEDD73957A894F1F08DFA7FDC1B3E007AC4892E9A339EBF5009DF28D4CD451FA9B8ACB70F9BAE1904CCF93C9F93F5A46ECEDFFE7E439788DC5EB3401B3342D1CD4C7F91A9F2F2083482EFD12BB67CD2CD481E5F4AEBF4226FF4263C4E7C77A04A726248DB9FDAAE096CC612925F2FF', '', 1, 0, '{"title":"","tool_count":0,"warnings":[],"error":"the sandbox stage failed: no-python-in-this-test cannot be used: exec: \"no-python-in-this-test\": executable file not found in $PATH; install Python 3.8 or later, name one with --python, or use E2B, with a key on Platform Tools or in E2B_API_KEY"}', 1798516260662);
INSERT INTO endpoints VALUES ('ep_01a2bfec3f4b70daab1fa918f9677b89', 'org_01a2bfec3f1076498b91f69a99db9b08', 'forecasts', 'api', 1, X'E8F7369614460EF3DCDBBC1158A9FD115067C332644799E5B0E373B5696CFBE9B0C0010EBE95D0BA59B1705CF3C9000A1701302E5BC3662F80BB741F48C9636D4570D5AB4C66E52BB6B0774A3E05033858968F9A1A5E34F28A4B5D463EC97D2DD0D5437AF98D324D2DEFF2D2018955AF580DBE0356D412D613A5FD2157DCE9B4C32A935C5536D56AC2EA9CB3CB95C50A6C67788C5BBD312AC7ADB982A5C5E2', '', 1, 1, '{"title":"Forecasts","tool_count":1,"warnings":[],"refreshed_at":"2026-12-29T03:51:00.683Z","error":""}', 1798516260683);
INSERT INTO generations VALUES ('run_01a2bfec3f9c707b8955d6f6e89cb1f0', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'batch_01a2bfec3f987f328a4ca31edc0a6c09', 'task_01a2bfec3f997941a6f69da61d10980f', 'forecast', 1, 1, 'settled', 5, 0.0, 0, 1798516260764);
INSERT INTO goose_db_version VALUES (1, 0, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (2, 1, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (3, 2, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (4, 3, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (5, 4, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (6, 5, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (7, 6, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (8, 7, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (9, 8, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (10, 9, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (11, 10, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (12, 11, 1, '2026-12-29 03:51:00');
INSERT INTO goose_db_version VALUES (13, 12, 1, '2026-12-29 03:51:00');
INSERT INTO inbox_clock VALUES (1, 2);
INSERT INTO install VALUES ('first_org', 'org_01a2bfec3f1076498b91f69a99db9b08');
INSERT INTO install VALUES ('served', 'yes');
INSERT INTO install VALUES ('seeded_prompt:weather', 'prj_01a2bfec3f1078a399dc6d81c178558c');
INSERT INTO install_secrets VALUES ('digest_key', X'223671ED5964849C34199905559C5EA216D6004B482822574DB5929EE466CE8654C84501B4AC9B0C0F7418AFC045556E62F35D3C7AFBA00F993CAC5F2C8107149D715C00C7D07B70336C802A3BEC68B6');
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 1, '{"origin":{"document":{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]},"variables":{"city":"Tromsø"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the weather","read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}},"timeout_ms":30000}]},{"max_rounds":5,"tools":[{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"approval":true,"timeout_ms":30000,"endpoint":{"id":"ep_01a2bfec3f4b70daab1fa918f9677b89","name":"forecasts","kind":"http","url":"http://sample.toolroom.internal"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer."}]},{"role":"user","parts":[{"type":"text","text":"Call get_weather, ask_guide and get_forecast for Tromsø"}]}],"status":"queued"}', 1798516260695);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 2, '{"status":"running"}', 1798516260697);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_SVKQHN67WZ6P5RVIZI6AG624C3","name":"get_weather","arguments":"{}"},{"id":"call_PBBQYGB4LBO336YYJLLCS7UVTH","name":"ask_guide","arguments":"{}"},{"id":"call_CXOYWL6HPZ4ZOOSWRXR3AJRDQP","name":"get_forecast","arguments":"{\"location\":\"Tromsø\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:00.698420405Z","latency_ms":0},"calls":[{"id":"call_SVKQHN67WZ6P5RVIZI6AG624C3","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"running"},{"id":"call_PBBQYGB4LBO336YYJLLCS7UVTH","round":1,"name":"ask_guide","arguments":"{}","status":"needs_response"},{"id":"call_CXOYWL6HPZ4ZOOSWRXR3AJRDQP","round":1,"name":"get_forecast","endpoint":"forecasts","read_only":true,"arguments":"{\"location\":\"Tromsø\"}","status":"needs_approval"}],"epoch":2}', 1798516260698);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 4, '{"calls":[{"id":"call_SVKQHN67WZ6P5RVIZI6AG624C3","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"ok","result":"{\"location\":\"Tromsø\",\"celsius\":14,\"sky\":\"clear\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:00.699855812Z"}],"epoch":2}', 1798516260700);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 5, '{"status":"waiting"}', 1798516260700);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798516260702);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615', 2, '{"status":"running"}', 1798516260703);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_2OLUFNIBCYMWFD6PRVFVHXUW5A","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:00.703962599Z","latency_ms":0},"calls":[{"id":"call_2OLUFNIBCYMWFD6PRVFVHXUW5A","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"running"}],"epoch":2}', 1798516260704);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615', 4, '{"calls":[{"id":"call_2OLUFNIBCYMWFD6PRVFVHXUW5A","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:00.704687626Z"}],"epoch":2}', 1798516260704);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:00.705141004Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516260705);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f647943a6e27f20eef0eb1f', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"recording":{"calls":[{"name":"get_weather","arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798516260708);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f647943a6e27f20eef0eb1f', 2, '{"status":"running"}', 1798516260713);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f647943a6e27f20eef0eb1f', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_IUAZQEFIPMKOGIXH4TU4OG6K7E","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:00.714310919Z","latency_ms":0},"calls":[{"id":"call_IUAZQEFIPMKOGIXH4TU4OG6K7E","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","recorded":true}],"epoch":2}', 1798516260714);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f647943a6e27f20eef0eb1f', 4, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:00.714880835Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516260714);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Lima"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Lima?"}]}],"status":"queued"}', 1798516260764);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0', 2, '{"status":"running"}', 1798516260768);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_T4GUN5FZT7FLWD6BOVKPU6A764","name":"get_weather","arguments":"{\"location\":\"Lima\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:00.769362163Z","latency_ms":0},"calls":[{"id":"call_T4GUN5FZT7FLWD6BOVKPU6A764","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"running"}],"epoch":2}', 1798516260769);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0', 4, '{"calls":[{"id":"call_T4GUN5FZT7FLWD6BOVKPU6A764","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"ok","result":"{\"location\":\"Lima\",\"celsius\":26,\"sky\":\"fog\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:00.769980851Z"}],"epoch":2}', 1798516260770);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:00.770539356Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516260770);
INSERT INTO journal VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec403d799a836f3db5c4759181', 'run_01a2bfec40547ba39d152d58b1c959e4', 1, '{"origin":{"document":{"model":"demo/scripted","messages":[{"role":"user","content":"Hello"}]},"variables":{}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[]}]},"model":"demo/scripted","input":[{"role":"user","parts":[{"type":"text","text":"Hello"}]}],"status":"queued"}', 1798516260948);
INSERT INTO open_call_groups VALUES ('prj_01a2bfec3f1078a399dc6d81c178558c', 'needs_response', '', 'ask_guide', '', '', 1);
INSERT INTO open_call_groups VALUES ('prj_01a2bfec3f1078a399dc6d81c178558c', 'needs_approval', 'forecasts', 'get_forecast', '', '', 1);
INSERT INTO open_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 'call_PBBQYGB4LBO336YYJLLCS7UVTH', 1, 'needs_response', '', 'ask_guide', '', '', 1798516260698);
INSERT INTO open_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754', 'call_CXOYWL6HPZ4ZOOSWRXR3AJRDQP', 2, 'needs_approval', 'forecasts', 'get_forecast', '', '', 1798516260698);
INSERT INTO orgs VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'default', 1798516260624);
INSERT INTO people VALUES ('per_01a2bfec3fd072b3be32c388083712ae', 'org_01a2bfec3f1076498b91f69a99db9b08', 'first@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$YnawxHpOW4H8Nfie9dwLfQ$wXSr9Wr2K0+J8CxuKEh8oD4NgwuSoBFYeiGiefviHgU', '[{"role":"reviewer","project":"prj_01a2bfec3f1078a399dc6d81c178558c"}]', 1798516260816);
INSERT INTO people VALUES ('per_01a2bfec400b7a22b883e6990dc9593a', 'org_01a2bfec3f1076498b91f69a99db9b08', 'second@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$av4PsgAvc0jkQTD2s+ddug$gsQTTXm74CDcSKKA4U5fpuwD1ja67CV0sW4B5wnVCNY', '[{"role":"reviewer","project":"prj_01a2bfec3f1078a399dc6d81c178558c"}]', 1798516260875);
INSERT INTO pipeline_versions VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 1, '{"name":"trips","inputs":[{"name":"city"}],"nodes":[{"id":"draft","kind":"subtask","fields":[{"name":"forecast","type":"long_text","source":"llm","prompt":"weather@1","tool_history":true,"editable":true}],"next":"facts"},{"id":"facts","kind":"review","next":"tone","on_fail":"draft"},{"id":"tone","kind":"review"}]}', '{"forecast":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}}}', 1798516260759);
INSERT INTO pipelines VALUES ('pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'trips', 1);
INSERT INTO processes VALUES ('proc_01a2bfec4052739eb67b5534ce01c63e', 1, 1);
INSERT INTO project_tools VALUES ('tool_01a2bfec3f4d74da95ca9b30c738752b', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'ask_guide', '{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}', 1798516260685, 1798516260685);
INSERT INTO projects VALUES ('prj_01a2bfec3f1078a399dc6d81c178558c', 'org_01a2bfec3f1076498b91f69a99db9b08', 'default', 1798516260624);
INSERT INTO projects VALUES ('prj_01a2bfec403d799a836f3db5c4759181', 'org_01a2bfec3f1076498b91f69a99db9b08', 'other', 1798516260925);
INSERT INTO prompt_bindings VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f5075779d155894253f8f0f', 1, 'forecasts');
INSERT INTO prompt_bindings VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f5075779d155894253f8f0f', 2, 'forecasts');
INSERT INTO prompt_labels VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f5075779d155894253f8f0f', 'production', 1);
INSERT INTO prompt_versions VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f35742e919bc69142897556', 1, '{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]}', '{}', 1798516260661);
INSERT INTO prompt_versions VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f5075779d155894253f8f0f', 1, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798516260688);
INSERT INTO prompt_versions VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'prompt_01a2bfec3f5075779d155894253f8f0f', 2, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798516260692);
INSERT INTO prompts VALUES ('prompt_01a2bfec3f35742e919bc69142897556', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 1);
INSERT INTO prompts VALUES ('prompt_01a2bfec3f5075779d155894253f8f0f', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'trip', 2);
INSERT INTO providers VALUES ('prv_01a2bfec3f3474a79d7c80270424695f', 'org_01a2bfec3f1076498b91f69a99db9b08', 'demo', 'demo', '', X'46131B92B540488A157675C65E513660122E99C085852022C644F42C', 'built-in', 1, '{}', 1798516260660, 2);
INSERT INTO providers VALUES ('prv_01a2bfec3f497d4fa74451a5e34a96c8', 'org_01a2bfec3f1076498b91f69a99db9b08', 'local', 'openai-chat', 'http://sample.toolroom.internal', X'76682A4DFF6BE1573E497BF33723EED4DCFE8C968BF5B38EA4B51F7C300EFA770A5AC94BC3A1C405C8936CA0DC816B99', 'api', 1, '{"prices":{"small":{"input":0.25,"output":2}}}', 1798516260681, 1);
INSERT INTO river_job VALUES (8, '{"org_id":"org_01a2bfec3f1076498b91f69a99db9b08","project_id":"prj_01a2bfec403d799a836f3db5c4759181","run_id":"run_01a2bfec40547ba39d152d58b1c959e4","ticket":1}', 0, NULL, NULL, '2026-12-29 03:51:00', NULL, NULL, 'run', 25, X'0C', 1, 'interactive', 'available', '2001-01-01 00:00:00', X'0B', NULL, NULL);
INSERT INTO river_migration VALUES ('main', 1, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 2, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 3, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 4, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 5, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 6, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 7, '2026-12-29 03:51:00');
INSERT INTO river_migration VALUES ('main', 8, '2026-12-29 03:51:00');
INSERT INTO river_queue VALUES ('interactive', '2026-12-29 03:51:00.677', X'0C', NULL, '2026-12-29 03:51:00.677');
INSERT INTO river_queue VALUES ('batch', '2026-12-29 03:51:00.679', X'0C', NULL, '2026-12-29 03:51:00.679');
INSERT INTO runs VALUES ('run_01a2bfec3f577e08a06f1ca3a2940754', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'trip', 1, 'demo/scripted', 'interactive', '{}', 'waiting', '{"stop_reason":"","output":"","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:00.7Z"}', 5, NULL, NULL, 1798516260695, 'operator', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfec3f5e74cd8f0145ad1a76e615', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 1, 'demo/scripted', 'interactive', '{"trip":7}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:00.705Z"}', 5, NULL, NULL, 1798516260702, 'operator', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfec3f647943a6e27f20eef0eb1f', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 1, 'demo/scripted', 'batch', '{"suite_check":"check_01a2bfec3f6370c3b63a15f1f4098b20"}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:00.714Z"}', 4, NULL, NULL, 1798516260708, 'operator', '', '', 'recorded', '', 0, '', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfec3f9c707b8955d6f6e89cb1f0', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 1, 'demo/scripted', 'batch', '{}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:00.77Z"}', 5, NULL, NULL, 1798516260764, '', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'task_01a2bfec3f997941a6f69da61d10980f', 'live', '', 0, 'batch_01a2bfec3f987f328a4ca31edc0a6c09', 0, NULL);
INSERT INTO runs VALUES ('run_01a2bfec40547ba39d152d58b1c959e4', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec403d799a836f3db5c4759181', '', 0, 'demo/scripted', 'interactive', '{}', 'queued', '{"stop_reason":"","output":"","error":"","rounds":0,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:00.948Z"}', 1, NULL, NULL, 1798516260948, '', '', '', 'live', '', 0, '', 0, NULL);
INSERT INTO secrets VALUES ('sec_01a2bfec3f487999b87e6b6ca5ad8d0e', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'WEATHER_KEY', X'C6D47BEE9E57E769212CD299109C46D112465E0D8C7626BCB4641393416CB8826FB30C1A11001E6F3DD2086C4DC65D', '["http://sample.toolroom.internal"]', NULL, 1798516260680);
INSERT INTO sessions VALUES ('a8b094e27cda84b9c9d031add2948b3c44f5cd5e38218844721c20fd2e64f825', 'per_01a2bfec3fd072b3be32c388083712ae', 1801108260868);
INSERT INTO sessions VALUES ('4c7dd39de0740c034e4467b98dd10af6b65cbdc0e54b0cf8526c073889bec0da', 'per_01a2bfec400b7a22b883e6990dc9593a', 1801108260920);
INSERT INTO suite_check_plans VALUES ('check_01a2bfec3f6370c3b63a15f1f4098b20', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', '{"suite":{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]},"prompt":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}},"repeat":1,"tools":"recorded","concurrency":16,"started_by":"operator"}');
INSERT INTO suite_check_tries VALUES ('check_01a2bfec3f6370c3b63a15f1f4098b20', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 1, 1, 'Oslo', 'run_01a2bfec3f647943a6e27f20eef0eb1f', 1, '{"number":1,"run_id":"run_01a2bfec3f647943a6e27f20eef0eb1f","passed":true,"divergences":[],"cost_usd":null,"latency_ms":6}');
INSERT INTO suite_checks VALUES ('check_01a2bfec3f6370c3b63a15f1f4098b20', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 'weather', 1, 'recorded', 'passed', '{"id":"check_01a2bfec3f6370c3b63a15f1f4098b20","status":"passed","suite":"weather","suite_version":1,"prompt":"weather","prompt_version":1,"model":"demo/scripted","tools":"recorded","cases":1,"repeat":1,"pass_rate":1,"judged_tries":1,"passed_cases":1,"failed_cases":0,"started_by":"operator","created_at":"2026-12-29T03:51:00.707Z","finished_at":"2026-12-29T03:51:00.715Z"}');
INSERT INTO suites VALUES ('suite_01a2bfec3f6273b7b28b7c30ffccb900', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'weather', 1, 'weather', 1, 1798516260706, '{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]}');
INSERT INTO tasks VALUES ('task_01a2bfec3f997941a6f69da61d10980f', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'batch_01a2bfec3f987f328a4ca31edc0a6c09', 1, 1, 4, 'in_progress', 'tone', 0, 0, 'passed', '', '{"visit":3,"assignment":"asg_01a2bfec400975b494c1d24c5c8489b9","verdicts":{"facts":true},"review":"passed","origins":{"forecast":{"run_id":"run_01a2bfec3f9c707b8955d6f6e89cb1f0","history":true,"original":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}},"spent":{"runs":1}}', '{"city":"Lima","forecast":"Mild, with some rain."}', '{"guest":"O''Neil"}', 'lima
mild, with some rain.
o''neil
', 1798516260873);
INSERT INTO tasks VALUES ('task_01a2bfec3f9979569ce62bba7d7a022c', 'org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', 'batch_01a2bfec3f987f328a4ca31edc0a6c09', 2, 1, 1, 'pending', '', 1, 0, '', '', '{}', '{"city":"Kyiv"}', '{}', 'kyiv
', 1798516260760);
INSERT INTO tokens VALUES ('tok_01a2bfec403c761e82adbb144d3c510c', 'org_01a2bfec3f1076498b91f69a99db9b08', 'dashboard', 'fc7fffe1d0a0f67926581f0da9a07794b289bfcb4b07f710279378bc43cad3a6', 1798516260924, NULL, 'operator', '[{"role":"viewer","project":"prj_01a2bfec3f1078a399dc6d81c178558c"}]');
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754.000000', '', '', 'get_weather', 'ok', 0, 1798516260699);
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754.000001', '', '', 'ask_guide', 'needs_response', 0, 1798516260700);
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f577e08a06f1ca3a2940754.000002', '', 'forecasts', 'get_forecast', 'needs_approval', 0, 1798516260700);
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f5e74cd8f0145ad1a76e615.000000', '', '', 'get_weather', 'ok', 0, 1798516260704);
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f647943a6e27f20eef0eb1f.000000', '', '', 'get_weather', 'ok', 0, 1798516260714);
INSERT INTO tool_calls VALUES ('org_01a2bfec3f1076498b91f69a99db9b08', 'prj_01a2bfec3f1078a399dc6d81c178558c', 'run_01a2bfec3f9c707b8955d6f6e89cb1f0.000000', 'pipe_01a2bfec3f9772f3a5a97740d79c6ca0', '', 'get_weather', 'ok', 0, 1798516260769);
