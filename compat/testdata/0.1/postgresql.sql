CREATE TYPE river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION river_job_state_in_bitmask(bitmask bit, state river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE TABLE assignments (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    node text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    self_review boolean NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    holder text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    answer text NOT NULL COLLATE pg_catalog."C",
    seen text NOT NULL COLLATE pg_catalog."C",
    holder_name text NOT NULL COLLATE pg_catalog."C",
    first_pass boolean,
    updated_at bigint NOT NULL,
    new_reviewer boolean DEFAULT false NOT NULL
);
CREATE TABLE audit_entries (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    actor_id text NOT NULL COLLATE pg_catalog."C",
    actor_name text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    target_kind text NOT NULL COLLATE pg_catalog."C",
    target_id text NOT NULL COLLATE pg_catalog."C",
    target_name text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    project_name text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE awaited_logins (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE batches (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    hidden boolean NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    columns text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    request_digest text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    importer text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE endpoint_held_tools (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    discovery bytea NOT NULL
);
CREATE TABLE endpoint_logins (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    login bytea NOT NULL
);
CREATE TABLE endpoint_sign_ins (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    pending bytea NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE endpoint_specs (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    spec bytea NOT NULL
);
CREATE TABLE endpoint_tools (
    org_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    tool text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE endpoints (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    active boolean NOT NULL,
    definition bytea NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    discovered boolean NOT NULL,
    report text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE generations (
    run_id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    field text NOT NULL COLLATE pg_catalog."C",
    visit integer NOT NULL,
    version integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    cost_usd double precision NOT NULL,
    tokens bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE inbox_clock (
    id integer NOT NULL,
    openings bigint NOT NULL
);
CREATE TABLE install (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE install_secrets (
    id text NOT NULL COLLATE pg_catalog."C",
    value bytea NOT NULL
);
CREATE TABLE invitations (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    person_id text COLLATE pg_catalog."C",
    email text NOT NULL COLLATE pg_catalog."C",
    roles text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE journal (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    entry text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE open_call_groups (
    project_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    calls bigint NOT NULL
);
CREATE TABLE open_calls (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    call_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    opened_at bigint NOT NULL
);
CREATE TABLE orgs (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE people (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    email text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    password_hash text NOT NULL COLLATE pg_catalog."C",
    roles text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE pipeline_versions (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    document text NOT NULL COLLATE pg_catalog."C",
    prompts text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE pipelines (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    latest_version integer NOT NULL
);
CREATE TABLE processes (
    id text NOT NULL COLLATE pg_catalog."C",
    beats bigint NOT NULL,
    taking boolean NOT NULL
);
CREATE TABLE project_tools (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE projects (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE prompt_bindings (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    prompt_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    endpoint text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE prompt_labels (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    prompt_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL
);
CREATE TABLE prompt_versions (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    prompt_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    document text NOT NULL COLLATE pg_catalog."C",
    linked_tools text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE prompts (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    latest_version integer NOT NULL
);
CREATE TABLE providers (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    base_url text NOT NULL COLLATE pg_catalog."C",
    api_key bytea NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    active boolean NOT NULL,
    terms text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revision bigint DEFAULT 1 NOT NULL
);
CREATE TABLE quota_places (
    id text NOT NULL COLLATE pg_catalog."C",
    quota text NOT NULL COLLATE pg_catalog."C",
    place bigint NOT NULL,
    process_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE quotas (
    name text NOT NULL COLLATE pg_catalog."C",
    last_place bigint NOT NULL,
    next_start bigint NOT NULL
);
CREATE TABLE river_job (
    id bigint NOT NULL,
    state river_job_state DEFAULT 'available'::river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::river_job_state, 'completed'::river_job_state, 'discarded'::river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::river_job_state, 'completed'::river_job_state, 'discarded'::river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE river_job_id_seq OWNED BY river_job.id;
CREATE UNLOGGED TABLE river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE river_notification_id_seq OWNED BY river_notification.id;
CREATE TABLE river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE runs (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    prompt_name text NOT NULL COLLATE pg_catalog."C",
    prompt_version integer NOT NULL,
    model text NOT NULL COLLATE pg_catalog."C",
    priority text NOT NULL COLLATE pg_catalog."C",
    metadata text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL COLLATE pg_catalog."C",
    last_seq bigint NOT NULL,
    idempotency_key text COLLATE pg_catalog."C",
    request_digest text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    started_by text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    task_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    tools text DEFAULT 'live'::text NOT NULL COLLATE pg_catalog."C",
    forked_from text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    kept_rounds integer DEFAULT 0 NOT NULL,
    batch_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    served boolean DEFAULT false NOT NULL,
    answer_digest text COLLATE pg_catalog."C"
);
CREATE TABLE secrets (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    value bytea NOT NULL,
    origins text NOT NULL COLLATE pg_catalog."C",
    digest text COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE sessions (
    hash text NOT NULL COLLATE pg_catalog."C",
    person_id text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL
);
CREATE TABLE suite_check_plans (
    check_id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    plan text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE suite_check_tries (
    check_id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    number integer NOT NULL,
    case_name text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    passed boolean,
    verdict text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE suite_checks (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    suite_name text NOT NULL COLLATE pg_catalog."C",
    prompt_name text NOT NULL COLLATE pg_catalog."C",
    prompt_version integer NOT NULL,
    tools text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    summary text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE suites (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    prompt_name text NOT NULL COLLATE pg_catalog."C",
    cases integer NOT NULL,
    updated_at bigint NOT NULL,
    document text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE tasks (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    version integer NOT NULL,
    revision bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    node text NOT NULL COLLATE pg_catalog."C",
    due boolean NOT NULL,
    flags integer NOT NULL,
    review text NOT NULL COLLATE pg_catalog."C",
    error text NOT NULL COLLATE pg_catalog."C",
    progress text NOT NULL COLLATE pg_catalog."C",
    fields text NOT NULL COLLATE pg_catalog."C",
    extra text NOT NULL COLLATE pg_catalog."C",
    words text NOT NULL COLLATE pg_catalog."C",
    updated_at bigint NOT NULL
);
CREATE TABLE tokens (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    person_id text COLLATE pg_catalog."C",
    made_by text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    roles text DEFAULT '[{"role":"admin"}]'::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE tool_calls (
    org_id text NOT NULL COLLATE pg_catalog."C",
    project_id text NOT NULL COLLATE pg_catalog."C",
    place text NOT NULL COLLATE pg_catalog."C",
    pipeline_id text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    latency_ms bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE tool_changes (
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    source_id text NOT NULL COLLATE pg_catalog."C",
    source_name text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    decided_by text NOT NULL COLLATE pg_catalog."C",
    decided_at bigint,
    created_at bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    names text NOT NULL COLLATE pg_catalog."C",
    tools text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY river_job ALTER COLUMN id SET DEFAULT nextval('river_job_id_seq'::regclass);
ALTER TABLE ONLY river_notification ALTER COLUMN id SET DEFAULT nextval('river_notification_id_seq'::regclass);
INSERT INTO assignments VALUES ('asg_01a2bfec41f87c199e4a01f860181d9b', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'task_01a2bfec41e27ec9814204a10ff7289e', 'facts', 'review', false, 'submitted', 'per_01a2bfec42207757a19b9dcbcf3426dc', 1798519861442, '{"fields":{"forecast":"Mild, with some rain."},"pass":true}', '{"values":{"city":"Lima","forecast":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"},"origins":{"forecast":{"run_id":"run_01a2bfec41ed7a7082256a67cd2a3e5d","history":true}}}', 'Reviewer', true, 1798516261449, false);
INSERT INTO assignments VALUES ('asg_01a2bfec424975a4ae63ccf84769edd4', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'task_01a2bfec41e27ec9814204a10ff7289e', 'tone', 'review', false, 'open', 'per_01a2bfec424e756892759b33ec998919', 1798519861486, '{"reason":"Half read."}', '{}', 'Reviewer', NULL, 1798516261486, false);
INSERT INTO audit_entries VALUES ('aud_01a2bfec41787bc3b37a2fbc410e1d21', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'secret', 'sec_01a2bfec417675e8931999438da5aedb', 'WEATHER_KEY', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'default', '{}', 1798516261240);
INSERT INTO audit_entries VALUES ('aud_01a2bfec417b790882f039e11c034bd2', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'provider', 'prv_01a2bfec417a76e5ba295d37eb63b269', 'local', '', '', '{}', 1798516261243);
INSERT INTO audit_entries VALUES ('aud_01a2bfec41807ea9af8494b64ce12c18', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'endpoint', 'ep_01a2bfec417c741f8806532035877b51', 'forecasts', '', '', '{}', 1798516261248);
INSERT INTO audit_entries VALUES ('aud_01a2bfec421e755491154d435752c2d9', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfec421c7090ab6e3da8ecce6b7c', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516261406);
INSERT INTO audit_entries VALUES ('aud_01a2bfec423d7beeb3174b0b2c69aeb4', 'org_01a2bfec4111754da4b9b09bf076724d', 'per_01a2bfec42207757a19b9dcbcf3426dc', 'first@example.com', 'accept', 'invitation', 'inv_01a2bfec421c7090ab6e3da8ecce6b7c', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516261437);
INSERT INTO audit_entries VALUES ('aud_01a2bfec424d738a90f3dc9fe7fd8886', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfec424c70e48f7ab23f2d80c31e', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516261453);
INSERT INTO audit_entries VALUES ('aud_01a2bfec42667a1b922d56b1b709f76a', 'org_01a2bfec4111754da4b9b09bf076724d', 'per_01a2bfec424e756892759b33ec998919', 'second@example.com', 'accept', 'invitation', 'inv_01a2bfec424c70e48f7ab23f2d80c31e', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798516261478);
INSERT INTO audit_entries VALUES ('aud_01a2bfec42727046a91de3317b13568b', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'token', 'tok_01a2bfec427072748ae4f955f2cd0406', 'dashboard', '', '', '{"roles":[{"role":"viewer","project":"default"}]}', 1798516261490);
INSERT INTO audit_entries VALUES ('aud_01a2bfec427374a7bb7d8e66168c1e99', 'org_01a2bfec4111754da4b9b09bf076724d', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'project', 'prj_01a2bfec42727a71a06501364ff7817d', 'other', '', '', '{}', 1798516261491);
INSERT INTO batches VALUES ('batch_01a2bfec41e17d6e88bcf94dac40e002', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', false, '{"settings":{"name":"","try":1,"budget_usd":0,"budget_tokens":0,"concurrency":64,"max_failures":10},"counts":{"pending":1,"in_progress":1,"finished":0,"failed":0,"cancelled":0,"quarantined":0},"spent":{"runs":1},"costed":1,"streak":0,"since":"2026-12-29T03:51:01.348Z","ended_before":0,"updated_at":"2026-12-29T03:51:01.449Z"}', '["guest"]', NULL, '14300304af5fbec13475b88923feec073d1d160db749145035cb46c5360cd01e', 1798516261345, '');
INSERT INTO endpoint_specs VALUES ('spec:ep_01a2bfec417c741f8806532035877b51', 'org_01a2bfec4111754da4b9b09bf076724d', 'ep_01a2bfec417c741f8806532035877b51', '\xb4a359778312b3e608383517259809278d67ad2d929f4bfcf932e9a144b398147e5719cf607d1be40971686713443461a8723390d1904c019e31cdbf7f134a5a138f8561d5290e0230828f173c5eb9cb3d0e28ddf90d9c064487d376f377429e9d0c17366f199df28d89b9fa5a6d584c889f6ac025bd1cc2106b092b06bc8b72d42eaddec25da22fed870921ec6f474ed31fe12b2710bae9de5381066dcbd33a0d0c34a992dc7642e28e8f47b4bf9ceba562379ed99373d9975fa691347120ed10e813329172b6b9943bfae3437a22c969e4786371413e17db12c14414210ae8ac1fbb1a0b444c92f7aa655c04ee87d4be');
INSERT INTO endpoint_tools VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'ep_01a2bfec417c741f8806532035877b51', 'get_forecast', 1, '{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"annotations":{"method":"GET","path":"/weather"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}');
INSERT INTO endpoints VALUES ('ep_01a2bfec417c741f8806532035877b51', 'org_01a2bfec4111754da4b9b09bf076724d', 'forecasts', 'api', true, '\x5645d282e8f0c78fce515d832ecfc97b8b993c31d975594d58cd7f533ce166a22923221ce56dfde9076318a32254453f75435eec528a1ab913a7420c0eafc4c94b69e79de38ff5b87c7756005ea749ac4e12da5e8a031ce0e7f3b87d68ba8a3c73399b6ae8557436b6213f9ab9a3cd0549c831d091f1116c82d9461d985cc164922bd67e25d941bb04fe98b880339c69c49f83b49bd541ef4e2934e1e160fb', '', 1, true, '{"title":"Forecasts","tool_count":1,"warnings":[],"refreshed_at":"2026-12-29T03:51:01.247Z","error":""}', 1798516261244);
INSERT INTO endpoints VALUES ('ep_01a2bfec41517a2fa101ce5e3ab26264', 'org_01a2bfec4111754da4b9b09bf076724d', 'Platform Tools', 'built-in', true, '\xc8ef14ccc908a51af02b323611c8cf61b1f872d90dfc476e73c0f4fbb1c678bd50401ca2c68f5d8e042c62e03de6558ebfc8fcdd790869f5befd4817d3f9f24922ae6fe47bdf7a49c30ccfb389f9d6bf0f9896506a534798c327d3cb2e50ae22e127e75942d0a2ea13a47dca635914fb26c94777796fba7fb41f', '', 1, false, '{"title":"","tool_count":0,"warnings":[],"error":"the sandbox stage failed: no-python-in-this-test cannot be used: exec: \"no-python-in-this-test\": executable file not found in $PATH; install Python 3.8 or later, name one with --python, or use E2B, with a key on Platform Tools or in E2B_API_KEY"}', 1798516261201);
INSERT INTO generations VALUES ('run_01a2bfec41ed7a7082256a67cd2a3e5d', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'batch_01a2bfec41e17d6e88bcf94dac40e002', 'task_01a2bfec41e27ec9814204a10ff7289e', 'forecast', 1, 1, 'settled', 5, 0, 0, 1798516261358);
INSERT INTO goose_db_version VALUES (1, 0, true, '2026-12-29 03:51:00.998184');
INSERT INTO goose_db_version VALUES (2, 1, true, '2026-12-29 03:51:01.002788');
INSERT INTO goose_db_version VALUES (3, 2, true, '2026-12-29 03:51:01.035316');
INSERT INTO goose_db_version VALUES (4, 3, true, '2026-12-29 03:51:01.052372');
INSERT INTO goose_db_version VALUES (5, 4, true, '2026-12-29 03:51:01.064312');
INSERT INTO goose_db_version VALUES (6, 5, true, '2026-12-29 03:51:01.093207');
INSERT INTO goose_db_version VALUES (7, 6, true, '2026-12-29 03:51:01.099157');
INSERT INTO goose_db_version VALUES (8, 7, true, '2026-12-29 03:51:01.10158');
INSERT INTO goose_db_version VALUES (9, 8, true, '2026-12-29 03:51:01.104051');
INSERT INTO goose_db_version VALUES (10, 9, true, '2026-12-29 03:51:01.113291');
INSERT INTO goose_db_version VALUES (11, 10, true, '2026-12-29 03:51:01.122379');
INSERT INTO goose_db_version VALUES (12, 11, true, '2026-12-29 03:51:01.127494');
INSERT INTO goose_db_version VALUES (13, 12, true, '2026-12-29 03:51:01.128895');
INSERT INTO inbox_clock VALUES (1, 2);
INSERT INTO install VALUES ('first_org', 'org_01a2bfec4111754da4b9b09bf076724d');
INSERT INTO install VALUES ('served', 'yes');
INSERT INTO install VALUES ('seeded_prompt:weather', 'prj_01a2bfec4112739b9ffa46b3756c29a2');
INSERT INTO install_secrets VALUES ('digest_key', '\xc1e1bf0dd56b3b813a3badd64a04bdb9d00ae472a5490f0b62679b188126906e9e91518a79f3630e5b27253d24326ec27c4f9f8de40bb89b2eef96ed3e0fcedd3b9f733cd1fd2c805a6e22bc75323fec');
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 1, '{"origin":{"document":{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]},"variables":{"city":"Tromsø"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the weather","read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}},"timeout_ms":30000}]},{"max_rounds":5,"tools":[{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"approval":true,"timeout_ms":30000,"endpoint":{"id":"ep_01a2bfec417c741f8806532035877b51","name":"forecasts","kind":"http","url":"http://sample.toolroom.internal"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer."}]},{"role":"user","parts":[{"type":"text","text":"Call get_weather, ask_guide and get_forecast for Tromsø"}]}],"status":"queued"}', 1798516261260);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 2, '{"status":"running"}', 1798516261265);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_3DNJPFCINIZ3CLBKG2R5UPVOB4","name":"get_weather","arguments":"{}"},{"id":"call_D6NSZ23CIJO344L3GTA7X56PVF","name":"ask_guide","arguments":"{}"},{"id":"call_QZDPXRHKEWY5G3TKKILW5PPFRX","name":"get_forecast","arguments":"{\"location\":\"Tromsø\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:01.266348645Z","latency_ms":1},"calls":[{"id":"call_3DNJPFCINIZ3CLBKG2R5UPVOB4","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"running"},{"id":"call_D6NSZ23CIJO344L3GTA7X56PVF","round":1,"name":"ask_guide","arguments":"{}","status":"needs_response"},{"id":"call_QZDPXRHKEWY5G3TKKILW5PPFRX","round":1,"name":"get_forecast","endpoint":"forecasts","read_only":true,"arguments":"{\"location\":\"Tromsø\"}","status":"needs_approval"}],"epoch":2}', 1798516261267);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 4, '{"calls":[{"id":"call_3DNJPFCINIZ3CLBKG2R5UPVOB4","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"ok","result":"{\"location\":\"Tromsø\",\"celsius\":14,\"sky\":\"clear\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:01.270749413Z"}],"epoch":2}', 1798516261271);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 5, '{"status":"waiting"}', 1798516261273);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798516261276);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5', 2, '{"status":"running"}', 1798516261278);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_IW555XM6F5NQE4JDDZL45BKXXW","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:01.279035743Z","latency_ms":0},"calls":[{"id":"call_IW555XM6F5NQE4JDDZL45BKXXW","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"running"}],"epoch":2}', 1798516261279);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5', 4, '{"calls":[{"id":"call_IW555XM6F5NQE4JDDZL45BKXXW","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:01.28097893Z"}],"epoch":2}', 1798516261281);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:01.281738782Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516261281);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ab725597f955044a512491', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"recording":{"calls":[{"name":"get_weather","arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798516261291);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ab725597f955044a512491', 2, '{"status":"running"}', 1798516261295);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ab725597f955044a512491', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_VJMHRFMZRVHIA5MPIE3TY7SYYW","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:01.296690429Z","latency_ms":0},"calls":[{"id":"call_VJMHRFMZRVHIA5MPIE3TY7SYYW","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","recorded":true}],"epoch":2}', 1798516261297);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ab725597f955044a512491', 4, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:01.297953202Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516261298);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Lima"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Lima?"}]}],"status":"queued"}', 1798516261357);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d', 2, '{"status":"running"}', 1798516261361);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_UCDAFNPR3P3ZUR2WSBDBH75YCE","name":"get_weather","arguments":"{\"location\":\"Lima\"}"}]},"attempts":1,"started_at":"2026-12-29T03:51:01.362473931Z","latency_ms":0},"calls":[{"id":"call_UCDAFNPR3P3ZUR2WSBDBH75YCE","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"running"}],"epoch":2}', 1798516261363);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d', 4, '{"calls":[{"id":"call_UCDAFNPR3P3ZUR2WSBDBH75YCE","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"ok","result":"{\"location\":\"Lima\",\"celsius\":26,\"sky\":\"fog\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:51:01.363627541Z"}],"epoch":2}', 1798516261363);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:51:01.364327661Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798516261364);
INSERT INTO journal VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec42727a71a06501364ff7817d', 'run_01a2bfec42c17a4eaaa8f91902fda33d', 1, '{"origin":{"document":{"model":"demo/scripted","messages":[{"role":"user","content":"Hello"}]},"variables":{}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[]}]},"model":"demo/scripted","input":[{"role":"user","parts":[{"type":"text","text":"Hello"}]}],"status":"queued"}', 1798516261569);
INSERT INTO open_call_groups VALUES ('prj_01a2bfec4112739b9ffa46b3756c29a2', 'needs_response', '', 'ask_guide', '', '', 1);
INSERT INTO open_call_groups VALUES ('prj_01a2bfec4112739b9ffa46b3756c29a2', 'needs_approval', 'forecasts', 'get_forecast', '', '', 1);
INSERT INTO open_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 'call_D6NSZ23CIJO344L3GTA7X56PVF', 1, 'needs_response', '', 'ask_guide', '', '', 1798516261267);
INSERT INTO open_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f', 'call_QZDPXRHKEWY5G3TKKILW5PPFRX', 2, 'needs_approval', 'forecasts', 'get_forecast', '', '', 1798516261267);
INSERT INTO orgs VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'default', 1798516261137);
INSERT INTO people VALUES ('per_01a2bfec42207757a19b9dcbcf3426dc', 'org_01a2bfec4111754da4b9b09bf076724d', 'first@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$L8ER9F59LV7aA6ue32Xvvw$zGezATSeta+EwhaxiJHmRxW5dvk44MdcIcSSvzYtnjI', '[{"role":"reviewer","project":"prj_01a2bfec4112739b9ffa46b3756c29a2"}]', 1798516261408);
INSERT INTO people VALUES ('per_01a2bfec424e756892759b33ec998919', 'org_01a2bfec4111754da4b9b09bf076724d', 'second@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$4D/DCAiWtihU62Wgl7peGg$rZY+IFuGq2VOy8eOeDmDInQAFHdNw4mPGKF5RtVSgxE', '[{"role":"reviewer","project":"prj_01a2bfec4112739b9ffa46b3756c29a2"}]', 1798516261454);
INSERT INTO pipeline_versions VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 1, '{"name":"trips","inputs":[{"name":"city"}],"nodes":[{"id":"draft","kind":"subtask","fields":[{"name":"forecast","type":"long_text","source":"llm","prompt":"weather@1","tool_history":true,"editable":true}],"next":"facts"},{"id":"facts","kind":"review","next":"tone","on_fail":"draft"},{"id":"tone","kind":"review"}]}', '{"forecast":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}}}', 1798516261342);
INSERT INTO pipelines VALUES ('pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'trips', 1);
INSERT INTO project_tools VALUES ('tool_01a2bfec4182746d983dae236bf4b472', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'ask_guide', '{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}', 1798516261250, 1798516261250);
INSERT INTO projects VALUES ('prj_01a2bfec4112739b9ffa46b3756c29a2', 'org_01a2bfec4111754da4b9b09bf076724d', 'default', 1798516261138);
INSERT INTO projects VALUES ('prj_01a2bfec42727a71a06501364ff7817d', 'org_01a2bfec4111754da4b9b09bf076724d', 'other', 1798516261490);
INSERT INTO prompt_bindings VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec41847ceeab8be01f22e9b439', 1, 'forecasts');
INSERT INTO prompt_bindings VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec41847ceeab8be01f22e9b439', 2, 'forecasts');
INSERT INTO prompt_labels VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec41847ceeab8be01f22e9b439', 'production', 1);
INSERT INTO prompt_versions VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec414f7313a2a9a7892de2a2ea', 1, '{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]}', '{}', 1798516261198);
INSERT INTO prompt_versions VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec41847ceeab8be01f22e9b439', 1, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798516261252);
INSERT INTO prompt_versions VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'prompt_01a2bfec41847ceeab8be01f22e9b439', 2, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798516261255);
INSERT INTO prompts VALUES ('prompt_01a2bfec414f7313a2a9a7892de2a2ea', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 1);
INSERT INTO prompts VALUES ('prompt_01a2bfec41847ceeab8be01f22e9b439', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'trip', 2);
INSERT INTO providers VALUES ('prv_01a2bfec417a76e5ba295d37eb63b269', 'org_01a2bfec4111754da4b9b09bf076724d', 'local', 'openai-chat', 'http://sample.toolroom.internal', '\x7d39b0da88453820173f5ae552a8799e868e0faf880f0ce597fcd33a7658e3e0c4fbf58b19763dc7666c17e36535d12e', 'api', true, '{"prices":{"small":{"input":0.25,"output":2}}}', 1798516261242, 1);
INSERT INTO providers VALUES ('prv_01a2bfec414c7a76a7113dc3c7957b35', 'org_01a2bfec4111754da4b9b09bf076724d', 'demo', 'demo', '', '\xe648cce5d708af60343d6cfd63df193f8f2d9ebc0488c6789344d534', 'built-in', true, '{}', 1798516261196, 2);
INSERT INTO river_job VALUES (1, 'completed', 1, 25, '2026-12-29 03:51:01.263827+00', '2026-12-29 03:51:01.26057+00', '2026-12-29 03:51:01.27488+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec418c715c821398f2e96f361f", "ticket": 1, "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_job VALUES (2, 'completed', 1, 25, '2026-12-29 03:51:01.27751+00', '2026-12-29 03:51:01.276361+00', '2026-12-29 03:51:01.283631+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec419c72d894c6b3ae16080de5", "ticket": 1, "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_job VALUES (3, 'completed', 1, 25, '2026-12-29 03:51:01.289388+00', '2026-12-29 03:51:01.287287+00', '2026-12-29 03:51:01.300856+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "check_id": "check_01a2bfec41a7739090703180addf5737", "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'suite_check', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (4, 'completed', 1, 25, '2026-12-29 03:51:01.29516+00', '2026-12-29 03:51:01.291306+00', '2026-12-29 03:51:01.298815+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec41ab725597f955044a512491", "ticket": 1, "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'run', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (5, 'completed', 1, 25, '2026-12-29 03:51:01.349653+00', '2026-12-29 03:51:01.348541+00', '2026-12-29 03:51:01.361467+00', '2001-01-01 00:00:00+00', 1, '{"batch_id": "batch_01a2bfec41e17d6e88bcf94dac40e002", "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'batch', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (6, 'completed', 1, 25, '2026-12-29 03:51:01.360827+00', '2026-12-29 03:51:01.358172+00', '2026-12-29 03:51:01.365558+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec41ed7a7082256a67cd2a3e5d", "ticket": 1, "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'run', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (7, 'completed', 1, 25, '2026-12-29 03:51:01.366742+00', '2026-12-29 03:51:01.364517+00', '2026-12-29 03:51:01.370839+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec41ed7a7082256a67cd2a3e5d", "project_id": "prj_01a2bfec4112739b9ffa46b3756c29a2"}', '{proc_01a2bfec4113743dadcc2b6bdc3fe012}', NULL, 'run_rested', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (8, 'available', 0, 25, NULL, '2026-12-29 03:51:01.570558+00', NULL, '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfec4111754da4b9b09bf076724d", "run_id": "run_01a2bfec42c17a4eaaa8f91902fda33d", "ticket": 1, "project_id": "prj_01a2bfec42727a71a06501364ff7817d"}', NULL, NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_migration VALUES ('main', 1, '2026-12-29 03:51:01.154967+00');
INSERT INTO river_migration VALUES ('main', 2, '2026-12-29 03:51:01.158172+00');
INSERT INTO river_migration VALUES ('main', 3, '2026-12-29 03:51:01.168371+00');
INSERT INTO river_migration VALUES ('main', 4, '2026-12-29 03:51:01.169995+00');
INSERT INTO river_migration VALUES ('main', 5, '2026-12-29 03:51:01.173781+00');
INSERT INTO river_migration VALUES ('main', 6, '2026-12-29 03:51:01.183648+00');
INSERT INTO river_migration VALUES ('main', 7, '2026-12-29 03:51:01.185778+00');
INSERT INTO river_migration VALUES ('main', 8, '2026-12-29 03:51:01.191629+00');
INSERT INTO river_queue VALUES ('batch', '2026-12-29 03:51:01.235026+00', '{}', NULL, '2026-12-29 03:51:01.235026+00');
INSERT INTO river_queue VALUES ('interactive', '2026-12-29 03:51:01.236578+00', '{}', NULL, '2026-12-29 03:51:01.236578+00');
INSERT INTO runs VALUES ('run_01a2bfec418c715c821398f2e96f361f', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'trip', 1, 'demo/scripted', 'interactive', '{}', 'waiting', '{"stop_reason":"","output":"","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:01.273Z"}', 5, NULL, NULL, 1798516261260, 'operator', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfec419c72d894c6b3ae16080de5', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 1, 'demo/scripted', 'interactive', '{"trip":7}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:01.281Z"}', 5, NULL, NULL, 1798516261276, 'operator', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfec41ab725597f955044a512491', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 1, 'demo/scripted', 'batch', '{"suite_check":"check_01a2bfec41a7739090703180addf5737"}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:01.298Z"}', 4, NULL, NULL, 1798516261291, 'operator', '', '', 'recorded', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfec41ed7a7082256a67cd2a3e5d', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 1, 'demo/scripted', 'batch', '{}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:01.364Z"}', 5, NULL, NULL, 1798516261357, '', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'task_01a2bfec41e27ec9814204a10ff7289e', 'live', '', 0, 'batch_01a2bfec41e17d6e88bcf94dac40e002', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfec42c17a4eaaa8f91902fda33d', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec42727a71a06501364ff7817d', '', 0, 'demo/scripted', 'interactive', '{}', 'queued', '{"stop_reason":"","output":"","error":"","rounds":0,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:51:01.569Z"}', 1, NULL, NULL, 1798516261569, '', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO secrets VALUES ('sec_01a2bfec417675e8931999438da5aedb', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'WEATHER_KEY', '\x32deb041fe210b10743fd85c65f88763c2568ca21d52b0c5aeec3a54dddfa445d9b41cb4be22a824293d61d36f1594', '["http://sample.toolroom.internal"]', NULL, 1798516261238);
INSERT INTO sessions VALUES ('8ef1ac909ada1aae128a1f34dc25db9afac7bb550892acf3e6631003d44cd5f8', 'per_01a2bfec42207757a19b9dcbcf3426dc', 1801108261435);
INSERT INTO sessions VALUES ('0e6e680888a0e702ea5b0ff1540346d2ca4bccc8d8696eba852335437585cdea', 'per_01a2bfec424e756892759b33ec998919', 1801108261477);
INSERT INTO suite_check_plans VALUES ('check_01a2bfec41a7739090703180addf5737', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', '{"suite":{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]},"prompt":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}},"repeat":1,"tools":"recorded","concurrency":16,"started_by":"operator"}');
INSERT INTO suite_check_tries VALUES ('check_01a2bfec41a7739090703180addf5737', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 1, 1, 'Oslo', 'run_01a2bfec41ab725597f955044a512491', true, '{"number":1,"run_id":"run_01a2bfec41ab725597f955044a512491","passed":true,"divergences":[],"cost_usd":null,"latency_ms":7}');
INSERT INTO suite_checks VALUES ('check_01a2bfec41a7739090703180addf5737', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 'weather', 1, 'recorded', 'passed', '{"id":"check_01a2bfec41a7739090703180addf5737","status":"passed","suite":"weather","suite_version":1,"prompt":"weather","prompt_version":1,"model":"demo/scripted","tools":"recorded","cases":1,"repeat":1,"pass_rate":1,"judged_tries":1,"passed_cases":1,"failed_cases":0,"started_by":"operator","created_at":"2026-12-29T03:51:01.287Z","finished_at":"2026-12-29T03:51:01.3Z"}');
INSERT INTO suites VALUES ('suite_01a2bfec41a574fcab00a98baf2abc8d', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'weather', 1, 'weather', 1, 1798516261285, '{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]}');
INSERT INTO tasks VALUES ('task_01a2bfec41e27eeaa64020fed9b1c779', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'batch_01a2bfec41e17d6e88bcf94dac40e002', 2, 1, 1, 'pending', '', true, 0, '', '', '{}', '{"city":"Kyiv"}', '{}', 'kyiv
', 1798516261345);
INSERT INTO tasks VALUES ('task_01a2bfec41e27ec9814204a10ff7289e', 'org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', 'batch_01a2bfec41e17d6e88bcf94dac40e002', 1, 1, 4, 'in_progress', 'tone', false, 0, 'passed', '', '{"visit":3,"assignment":"asg_01a2bfec424975a4ae63ccf84769edd4","verdicts":{"facts":true},"review":"passed","origins":{"forecast":{"run_id":"run_01a2bfec41ed7a7082256a67cd2a3e5d","history":true,"original":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}},"spent":{"runs":1}}', '{"city":"Lima","forecast":"Mild, with some rain."}', '{"guest":"O''Neil"}', 'lima
mild, with some rain.
o''neil
', 1798516261449);
INSERT INTO tokens VALUES ('tok_01a2bfec427072748ae4f955f2cd0406', 'org_01a2bfec4111754da4b9b09bf076724d', 'dashboard', '81e7f366e84eee2a36f98d6bf7b6c81b027382b42a9118a24b72135710712ff7', 1798516261488, NULL, 'operator', '[{"role":"viewer","project":"prj_01a2bfec4112739b9ffa46b3756c29a2"}]');
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f.000000', '', '', 'get_weather', 'ok', 0, 1798516261270);
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f.000001', '', '', 'ask_guide', 'needs_response', 0, 1798516261273);
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec418c715c821398f2e96f361f.000002', '', 'forecasts', 'get_forecast', 'needs_approval', 0, 1798516261273);
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec419c72d894c6b3ae16080de5.000000', '', '', 'get_weather', 'ok', 0, 1798516261280);
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ab725597f955044a512491.000000', '', '', 'get_weather', 'ok', 0, 1798516261298);
INSERT INTO tool_calls VALUES ('org_01a2bfec4111754da4b9b09bf076724d', 'prj_01a2bfec4112739b9ffa46b3756c29a2', 'run_01a2bfec41ed7a7082256a67cd2a3e5d.000000', 'pipe_01a2bfec41de767bbfe0a66e83cd7daa', '', 'get_weather', 'ok', 0, 1798516261363);
SELECT pg_catalog.setval('goose_db_version_id_seq', 13, true);
SELECT pg_catalog.setval('river_job_id_seq', 8, true);
SELECT pg_catalog.setval('river_notification_id_seq', 1, false);
ALTER TABLE ONLY assignments
    ADD CONSTRAINT assignments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY awaited_logins
    ADD CONSTRAINT awaited_logins_pkey PRIMARY KEY (endpoint_id, run_id);
ALTER TABLE ONLY batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY endpoint_held_tools
    ADD CONSTRAINT endpoint_held_tools_endpoint_id_key UNIQUE (endpoint_id);
ALTER TABLE ONLY endpoint_held_tools
    ADD CONSTRAINT endpoint_held_tools_pkey PRIMARY KEY (id);
ALTER TABLE ONLY endpoint_logins
    ADD CONSTRAINT endpoint_logins_endpoint_id_key UNIQUE (endpoint_id);
ALTER TABLE ONLY endpoint_logins
    ADD CONSTRAINT endpoint_logins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY endpoint_sign_ins
    ADD CONSTRAINT endpoint_sign_ins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY endpoint_specs
    ADD CONSTRAINT endpoint_specs_endpoint_id_key UNIQUE (endpoint_id);
ALTER TABLE ONLY endpoint_specs
    ADD CONSTRAINT endpoint_specs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY endpoint_tools
    ADD CONSTRAINT endpoint_tools_pkey PRIMARY KEY (endpoint_id, name);
ALTER TABLE ONLY endpoints
    ADD CONSTRAINT endpoints_org_id_name_key UNIQUE (org_id, name);
ALTER TABLE ONLY endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);
ALTER TABLE ONLY generations
    ADD CONSTRAINT generations_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY generations
    ADD CONSTRAINT generations_task_id_field_visit_key UNIQUE (task_id, field, visit);
ALTER TABLE ONLY goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY inbox_clock
    ADD CONSTRAINT inbox_clock_pkey PRIMARY KEY (id);
ALTER TABLE ONLY install
    ADD CONSTRAINT install_pkey PRIMARY KEY (name);
ALTER TABLE ONLY install_secrets
    ADD CONSTRAINT install_secrets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY invitations
    ADD CONSTRAINT invitations_hash_key UNIQUE (hash);
ALTER TABLE ONLY invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY open_call_groups
    ADD CONSTRAINT open_call_groups_pkey PRIMARY KEY (project_id, status, endpoint, name, pipeline_id, batch_id);
ALTER TABLE ONLY open_calls
    ADD CONSTRAINT open_calls_pkey PRIMARY KEY (run_id, call_id);
ALTER TABLE ONLY orgs
    ADD CONSTRAINT orgs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY people
    ADD CONSTRAINT people_email_key UNIQUE (email);
ALTER TABLE ONLY people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pipeline_versions
    ADD CONSTRAINT pipeline_versions_pkey PRIMARY KEY (pipeline_id, version);
ALTER TABLE ONLY pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pipelines
    ADD CONSTRAINT pipelines_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY project_tools
    ADD CONSTRAINT project_tools_pkey PRIMARY KEY (id);
ALTER TABLE ONLY project_tools
    ADD CONSTRAINT project_tools_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_org_id_name_key UNIQUE (org_id, name);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY prompt_bindings
    ADD CONSTRAINT prompt_bindings_pkey PRIMARY KEY (prompt_id, version, endpoint);
ALTER TABLE ONLY prompt_labels
    ADD CONSTRAINT prompt_labels_pkey PRIMARY KEY (prompt_id, name);
ALTER TABLE ONLY prompt_versions
    ADD CONSTRAINT prompt_versions_pkey PRIMARY KEY (prompt_id, version);
ALTER TABLE ONLY prompts
    ADD CONSTRAINT prompts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY prompts
    ADD CONSTRAINT prompts_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY providers
    ADD CONSTRAINT providers_org_id_name_key UNIQUE (org_id, name);
ALTER TABLE ONLY providers
    ADD CONSTRAINT providers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY quota_places
    ADD CONSTRAINT quota_places_pkey PRIMARY KEY (id);
ALTER TABLE ONLY quotas
    ADD CONSTRAINT quotas_pkey PRIMARY KEY (name);
ALTER TABLE ONLY river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_project_id_digest_key UNIQUE (project_id, digest);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY suite_check_plans
    ADD CONSTRAINT suite_check_plans_pkey PRIMARY KEY (check_id);
ALTER TABLE ONLY suite_check_tries
    ADD CONSTRAINT suite_check_tries_pkey PRIMARY KEY (check_id, "position", number);
ALTER TABLE ONLY suite_checks
    ADD CONSTRAINT suite_checks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY suites
    ADD CONSTRAINT suites_pkey PRIMARY KEY (id);
ALTER TABLE ONLY suites
    ADD CONSTRAINT suites_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tool_calls
    ADD CONSTRAINT tool_calls_pkey PRIMARY KEY (project_id, place);
ALTER TABLE ONLY tool_changes
    ADD CONSTRAINT tool_changes_pkey PRIMARY KEY (id);
CREATE INDEX assignments_by_holder ON assignments USING btree (project_id, holder, status, id) WHERE (holder <> ''::text);
CREATE INDEX assignments_by_task ON assignments USING btree (task_id, id);
CREATE INDEX assignments_first_reviews ON assignments USING btree (pipeline_id, updated_at) WHERE (first_pass IS NOT NULL);
CREATE INDEX assignments_open ON assignments USING btree (project_id, kind, id) WHERE (status = 'open'::text);
CREATE INDEX assignments_open_by_pipeline ON assignments USING btree (pipeline_id, kind, id) WHERE (status = 'open'::text);
CREATE INDEX audit_entries_by_org ON audit_entries USING btree (org_id, id);
CREATE INDEX awaited_logins_by_run ON awaited_logins USING btree (run_id);
CREATE UNIQUE INDEX batches_by_idempotency_key ON batches USING btree (pipeline_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batches_by_pipeline ON batches USING btree (pipeline_id, id);
CREATE INDEX batches_hidden ON batches USING btree (id) WHERE hidden;
CREATE INDEX endpoint_tools_in_order ON endpoint_tools USING btree (endpoint_id, "position");
CREATE INDEX generations_by_pipeline ON generations USING btree (pipeline_id, run_id);
CREATE INDEX generations_unsettled ON generations USING btree (batch_id, state) WHERE (state <> 'settled'::text);
CREATE INDEX open_calls_by_batch ON open_calls USING btree (project_id, batch_id, number);
CREATE INDEX open_calls_by_endpoint ON open_calls USING btree (project_id, endpoint, number);
CREATE INDEX open_calls_by_name ON open_calls USING btree (project_id, name, number);
CREATE INDEX open_calls_by_pipeline ON open_calls USING btree (project_id, pipeline_id, number);
CREATE INDEX open_calls_by_status ON open_calls USING btree (project_id, status, number);
CREATE INDEX open_calls_in_order ON open_calls USING btree (project_id, number);
CREATE INDEX prompt_bindings_by_endpoint ON prompt_bindings USING btree (org_id, endpoint);
CREATE INDEX quota_places_in_order ON quota_places USING btree (quota, place);
CREATE INDEX river_job_args_index ON river_job USING gin (args);
CREATE INDEX river_job_kind ON river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification USING btree (topic, id);
CREATE INDEX runs_by_answer ON runs USING btree (answer_digest) WHERE (answer_digest IS NOT NULL);
CREATE UNIQUE INDEX runs_by_idempotency_key ON runs USING btree (project_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX runs_by_model ON runs USING btree (project_id, model, id);
CREATE INDEX runs_by_origin ON runs USING btree (project_id, forked_from, id) WHERE (forked_from <> ''::text);
CREATE INDEX runs_by_project ON runs USING btree (project_id, id);
CREATE INDEX runs_by_prompt ON runs USING btree (project_id, prompt_name, id);
CREATE INDEX runs_by_starter ON runs USING btree (project_id, started_by, id);
CREATE INDEX runs_by_status ON runs USING btree (project_id, status, id);
CREATE INDEX runs_recorded ON runs USING btree (project_id, id) WHERE (tools <> 'live'::text);
CREATE INDEX runs_without_task ON runs USING btree (created_at) WHERE (task_id = ''::text);
CREATE INDEX sessions_by_person ON sessions USING btree (person_id);
CREATE INDEX suite_checks_by_suite ON suite_checks USING btree (project_id, suite_name, id);
CREATE INDEX tasks_by_batch ON tasks USING btree (batch_id, id);
CREATE INDEX tasks_by_node ON tasks USING btree (pipeline_id, node, id) WHERE (node <> ''::text);
CREATE INDEX tasks_by_pipeline ON tasks USING btree (pipeline_id, id);
CREATE INDEX tasks_by_status ON tasks USING btree (pipeline_id, status, id);
CREATE INDEX tasks_due ON tasks USING btree (batch_id, id) WHERE due;
CREATE INDEX tasks_flagged ON tasks USING btree (pipeline_id, id) WHERE (flags <> 0);
CREATE INDEX tool_calls_by_endpoint ON tool_calls USING btree (project_id, endpoint, place) WHERE (endpoint <> ''::text);
CREATE INDEX tool_calls_by_name ON tool_calls USING btree (project_id, name, place);
CREATE INDEX tool_calls_by_pipeline ON tool_calls USING btree (project_id, pipeline_id, place) WHERE (pipeline_id <> ''::text);
CREATE INDEX tool_calls_by_status ON tool_calls USING btree (project_id, status, place) WHERE (status <> 'ok'::text);
CREATE INDEX tool_changes_by_source ON tool_changes USING btree (source_id, id);
ALTER TABLE ONLY assignments
    ADD CONSTRAINT assignments_task_id_fkey FOREIGN KEY (task_id) REFERENCES tasks(id) ON DELETE CASCADE;
ALTER TABLE ONLY audit_entries
    ADD CONSTRAINT audit_entries_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY awaited_logins
    ADD CONSTRAINT awaited_logins_run_id_fkey FOREIGN KEY (run_id) REFERENCES runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY batches
    ADD CONSTRAINT batches_pipeline_id_fkey FOREIGN KEY (pipeline_id) REFERENCES pipelines(id);
ALTER TABLE ONLY endpoint_held_tools
    ADD CONSTRAINT endpoint_held_tools_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY endpoint_logins
    ADD CONSTRAINT endpoint_logins_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY endpoint_sign_ins
    ADD CONSTRAINT endpoint_sign_ins_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY endpoint_specs
    ADD CONSTRAINT endpoint_specs_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY endpoint_tools
    ADD CONSTRAINT endpoint_tools_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY endpoints
    ADD CONSTRAINT endpoints_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY generations
    ADD CONSTRAINT generations_task_id_fkey FOREIGN KEY (task_id) REFERENCES tasks(id) ON DELETE CASCADE;
ALTER TABLE ONLY invitations
    ADD CONSTRAINT invitations_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY invitations
    ADD CONSTRAINT invitations_person_id_fkey FOREIGN KEY (person_id) REFERENCES people(id) ON DELETE CASCADE;
ALTER TABLE ONLY journal
    ADD CONSTRAINT journal_run_id_fkey FOREIGN KEY (run_id) REFERENCES runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY open_calls
    ADD CONSTRAINT open_calls_run_id_fkey FOREIGN KEY (run_id) REFERENCES runs(id);
ALTER TABLE ONLY people
    ADD CONSTRAINT people_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY pipeline_versions
    ADD CONSTRAINT pipeline_versions_pipeline_id_fkey FOREIGN KEY (pipeline_id) REFERENCES pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY pipelines
    ADD CONSTRAINT pipelines_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY pipelines
    ADD CONSTRAINT pipelines_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY project_tools
    ADD CONSTRAINT project_tools_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY project_tools
    ADD CONSTRAINT project_tools_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY prompt_bindings
    ADD CONSTRAINT prompt_bindings_prompt_id_version_fkey FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions(prompt_id, version) ON DELETE CASCADE;
ALTER TABLE ONLY prompt_labels
    ADD CONSTRAINT prompt_labels_prompt_id_version_fkey FOREIGN KEY (prompt_id, version) REFERENCES prompt_versions(prompt_id, version) ON DELETE CASCADE;
ALTER TABLE ONLY prompt_versions
    ADD CONSTRAINT prompt_versions_prompt_id_fkey FOREIGN KEY (prompt_id) REFERENCES prompts(id) ON DELETE CASCADE;
ALTER TABLE ONLY prompts
    ADD CONSTRAINT prompts_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY prompts
    ADD CONSTRAINT prompts_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY providers
    ADD CONSTRAINT providers_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_person_id_fkey FOREIGN KEY (person_id) REFERENCES people(id) ON DELETE CASCADE;
ALTER TABLE ONLY suite_check_plans
    ADD CONSTRAINT suite_check_plans_check_id_fkey FOREIGN KEY (check_id) REFERENCES suite_checks(id) ON DELETE CASCADE;
ALTER TABLE ONLY suite_check_tries
    ADD CONSTRAINT suite_check_tries_check_id_fkey FOREIGN KEY (check_id) REFERENCES suite_checks(id) ON DELETE CASCADE;
ALTER TABLE ONLY suite_checks
    ADD CONSTRAINT suite_checks_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY suites
    ADD CONSTRAINT suites_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY suites
    ADD CONSTRAINT suites_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY tasks
    ADD CONSTRAINT tasks_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES batches(id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_person_id_fkey FOREIGN KEY (person_id) REFERENCES people(id) ON DELETE CASCADE;
ALTER TABLE ONLY tool_changes
    ADD CONSTRAINT tool_changes_org_id_fkey FOREIGN KEY (org_id) REFERENCES orgs(id);
