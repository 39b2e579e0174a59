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
    updated_at bigint NOT NULL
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
INSERT INTO assignments VALUES ('asg_01a2bfcb87597d04aad0815a34e6f29d', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 'task_01a2bfcb86f970eca7809a07a624e4c0', 'facts', 'review', false, 'submitted', 'per_01a2bfcb87a97d5db1875510075ca067', 1798517716759, '{"fields":{"forecast":"Mild, with some rain."},"pass":true}', '{"values":{"city":"Lima","forecast":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"},"origins":{"forecast":{"run_id":"run_01a2bfcb87107a26a63a5f58b32fa0dc","history":true}}}', 'Reviewer', true, 1798514116795);
INSERT INTO assignments VALUES ('asg_01a2bfcb88ba719bacc1747aa7404b9b', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 'task_01a2bfcb86f970eca7809a07a624e4c0', 'tone', 'review', false, 'open', 'per_01a2bfcb88d170969c8546bef1f970a1', 1798517716988, '{"reason":"Half read."}', '{}', 'Reviewer', NULL, 1798514116988);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb837a7e72acb2e64119e22415', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'secret', 'sec_01a2bfcb8369711d9b7cb5aa60429b81', 'WEATHER_KEY', 'prj_01a2bfcb812073e98db6634ba2980b98', 'default', '{}', 1798514115450);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb83927da4a94a7c9be142420b', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'provider', 'prv_01a2bfcb83857449bebd33283757f3de', 'local', '', '', '{}', 1798514115474);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb83c57dd492b5057b63f1a0be', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'endpoint', 'ep_01a2bfcb839c74ad888610e5dd54c024', 'forecasts', '', '', '{}', 1798514115525);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb878d7ebd8ae8f60f37b70999', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfcb8782781ebb5556a1e6285333', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514116493);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb887c756a96ff88dd3c91b3bd', 'org_01a2bfcb81197081a11876682a9211ed', 'per_01a2bfcb87a97d5db1875510075ca067', 'first@example.com', 'accept', 'invitation', 'inv_01a2bfcb8782781ebb5556a1e6285333', 'first@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514116732);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb88cc720597553c51f7a349a8', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'invitation', 'inv_01a2bfcb88c876d7b7e5d6152a46687e', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514116812);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb894577e19cc97ef4a6b9417c', 'org_01a2bfcb81197081a11876682a9211ed', 'per_01a2bfcb88d170969c8546bef1f970a1', 'second@example.com', 'accept', 'invitation', 'inv_01a2bfcb88c876d7b7e5d6152a46687e', 'second@example.com', '', '', '{"roles":[{"role":"reviewer","project":"default"}]}', 1798514116933);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb89917b0d9591ab7eedd12322', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'token', 'tok_01a2bfcb8980758ab02ae696635aca04', 'dashboard', '', '', '{"roles":[{"role":"viewer","project":"default"}]}', 1798514117009);
INSERT INTO audit_entries VALUES ('aud_01a2bfcb89a87ac486da7032dd999853', 'org_01a2bfcb81197081a11876682a9211ed', 'operator', 'TOOLROOM_ADMIN_TOKEN', 'create', 'project', 'prj_01a2bfcb89997e1ab4614ed6998d2fa6', 'other', '', '', '{}', 1798514117032);
INSERT INTO batches VALUES ('batch_01a2bfcb86e773e5bcee803eaab1ae11', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', false, '{"settings":{"name":"","try":1,"budget_usd":0,"budget_tokens":0,"concurrency":64,"max_failures":10},"counts":{"pending":1,"in_progress":1,"finished":0,"failed":0,"cancelled":0,"quarantined":0},"spent":{"runs":1},"costed":1,"streak":0,"since":"2026-12-29T03:15:16.353Z","ended_before":0,"updated_at":"2026-12-29T03:15:16.795Z"}', '["guest"]', NULL, '14300304af5fbec13475b88923feec073d1d160db749145035cb46c5360cd01e', 1798514116327, '');
INSERT INTO endpoint_specs VALUES ('spec:ep_01a2bfcb839c74ad888610e5dd54c024', 'org_01a2bfcb81197081a11876682a9211ed', 'ep_01a2bfcb839c74ad888610e5dd54c024', '\x3ee648192f3cb2bfbf7b569cc9c7740e4699620f8afac86388339234c1372ec8b7059a2280e8948cc42ae0af8178440ee4b2a589a52cfe3f1abf0156cb6eca80761679077a7480468840bcc13ce682efa59a6780af7aa534b6163fc4dec4359bd2868c33034846de530259e2e9a5da43b5e03b95d7a0bd2d14513c98d82c2cebc4de7072b4ad0cdeeb77290d3a07b1b357bb4a2f8d6bf346d5639f48347adef6fa4dd97c74da9df035cc4d56cfddddbd6bbb99dc9237681bb37028e96b7fe71e59467d8233c57aef5c23f02506b534f1f8a2c1d0989c5b89efbe85e2ee05deeef828c807a305c58e9114a9e85645a33e00');
INSERT INTO endpoint_tools VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'ep_01a2bfcb839c74ad888610e5dd54c024', 'get_forecast', 1, '{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"annotations":{"method":"GET","path":"/weather"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}');
INSERT INTO endpoints VALUES ('ep_01a2bfcb839c74ad888610e5dd54c024', 'org_01a2bfcb81197081a11876682a9211ed', 'forecasts', 'api', true, '\xdfb64c9a503804c47fba94c2049338bfb6a14b2dbde984e66e02ee07c1163c374c287a2fc0ed7327a0106b5122ec46c59ccce105ba403c7c68c41cfa6e4297445371c9d24fd5c9df2350597d9efec25c80a10144710ab51e66ea745c7e773c84e7736f4ad6874a7d58c9177aaac1621cb8330062954677f34e3e82519c09cef94318d78e05d404af0c9854cee1a92400951be1b08014187194abdf521add87', '', 1, true, '{"title":"Forecasts","tool_count":1,"warnings":[],"refreshed_at":"2026-12-29T03:15:15.512Z","error":""}', 1798514115484);
INSERT INTO endpoints VALUES ('ep_01a2bfcb82a67442a04073129e2f876d', 'org_01a2bfcb81197081a11876682a9211ed', 'Platform Tools', 'built-in', true, '\x97c5f2b89ed30425c12e04d239171703ab0ddbd1384d5286c943cf1e1af39483ef509698bd276683936def2cff0924f8eef5cfe9b8fda7affc5ab417a1ba38ee7b638ef44220d4396a76b5ecc029ae05c759c1aada57179f3481f9d38ce62d9bb52076ce28f2ee762978fa1457b59717f232a704a97045a49d23', '', 1, false, '{"title":"","tool_count":0,"warnings":[],"error":"the sandbox stage failed: no-python-in-this-test cannot be used: exec: \"no-python-in-this-test\": executable file not found in $PATH; install Python 3.8 or later, name one with --python, or use E2B, with a key on Platform Tools or in E2B_API_KEY"}', 1798514115238);
INSERT INTO generations VALUES ('run_01a2bfcb87107a26a63a5f58b32fa0dc', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 'batch_01a2bfcb86e773e5bcee803eaab1ae11', 'task_01a2bfcb86f970eca7809a07a624e4c0', 'forecast', 1, 1, 'settled', 5, 0, 0, 1798514116377);
INSERT INTO goose_db_version VALUES (1, 0, true, '2026-12-29 03:15:13.812267');
INSERT INTO goose_db_version VALUES (2, 1, true, '2026-12-29 03:15:13.866573');
INSERT INTO goose_db_version VALUES (3, 2, true, '2026-12-29 03:15:14.1385');
INSERT INTO goose_db_version VALUES (4, 3, true, '2026-12-29 03:15:14.282978');
INSERT INTO goose_db_version VALUES (5, 4, true, '2026-12-29 03:15:14.372948');
INSERT INTO goose_db_version VALUES (6, 5, true, '2026-12-29 03:15:14.523862');
INSERT INTO goose_db_version VALUES (7, 6, true, '2026-12-29 03:15:14.577229');
INSERT INTO goose_db_version VALUES (8, 7, true, '2026-12-29 03:15:14.583719');
INSERT INTO goose_db_version VALUES (9, 8, true, '2026-12-29 03:15:14.59636');
INSERT INTO goose_db_version VALUES (10, 9, true, '2026-12-29 03:15:14.654754');
INSERT INTO goose_db_version VALUES (11, 10, true, '2026-12-29 03:15:14.716264');
INSERT INTO goose_db_version VALUES (12, 11, true, '2026-12-29 03:15:14.767425');
INSERT INTO inbox_clock VALUES (1, 2);
INSERT INTO install VALUES ('first_org', 'org_01a2bfcb81197081a11876682a9211ed');
INSERT INTO install VALUES ('served', 'yes');
INSERT INTO install VALUES ('seeded_prompt:weather', 'prj_01a2bfcb812073e98db6634ba2980b98');
INSERT INTO install_secrets VALUES ('digest_key', '\x9329ef61c2af4b4d09aa60ec68d2bdf3ae7d8142ef7048a7eca9b13b9709a2dda5429b96cdcf2bedf97f31a4c8887ea44347c8661bf46594794c07113629e114e788098862de40e9f5bc7202b0f5103f');
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 1, '{"origin":{"document":{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]},"variables":{"city":"Tromsø"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the weather","read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}},"timeout_ms":30000}]},{"max_rounds":5,"tools":[{"name":"get_forecast","description":"GET /weather","parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"],"additionalProperties":false},"read_only":true,"approval":true,"timeout_ms":30000,"endpoint":{"id":"ep_01a2bfcb839c74ad888610e5dd54c024","name":"forecasts","kind":"http","url":"http://sample.toolroom.internal"},"route":{"method":"GET","path":"/weather","parameters":[{"argument":"location","in":"query","name":"location","style":"form","explode":true}],"supplied":["Authorization"]}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer."}]},{"role":"user","parts":[{"type":"text","text":"Call get_weather, ask_guide and get_forecast for Tromsø"}]}],"status":"queued"}', 1798514115772);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 2, '{"status":"running"}', 1798514115802);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_ABGHLQB2KOXURNW6CGOGEYGDGY","name":"get_weather","arguments":"{}"},{"id":"call_OFRL3YQNON6XJZRO4HHIBB2SOI","name":"ask_guide","arguments":"{}"},{"id":"call_UKZMYFOWCJTN7NWTAHT4AX3K62","name":"get_forecast","arguments":"{\"location\":\"Tromsø\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:15.814236794Z","latency_ms":2},"calls":[{"id":"call_ABGHLQB2KOXURNW6CGOGEYGDGY","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"running"},{"id":"call_OFRL3YQNON6XJZRO4HHIBB2SOI","round":1,"name":"ask_guide","arguments":"{}","status":"needs_response"},{"id":"call_UKZMYFOWCJTN7NWTAHT4AX3K62","round":1,"name":"get_forecast","endpoint":"forecasts","read_only":true,"arguments":"{\"location\":\"Tromsø\"}","status":"needs_approval"}],"epoch":2}', 1798514115816);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 4, '{"calls":[{"id":"call_ABGHLQB2KOXURNW6CGOGEYGDGY","round":1,"name":"get_weather","read_only":true,"arguments":"{}","status":"ok","result":"{\"location\":\"Tromsø\",\"celsius\":14,\"sky\":\"clear\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:15.850271763Z","latency_ms":4}],"epoch":2}', 1798514115855);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 5, '{"status":"waiting"}', 1798514115871);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798514115887);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5', 2, '{"status":"running"}', 1798514115901);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_XHTCYNWMNPLMEXVU4Q44F3VNU3","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:15.908119193Z","latency_ms":1},"calls":[{"id":"call_XHTCYNWMNPLMEXVU4Q44F3VNU3","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"running"}],"epoch":2}', 1798514115910);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5', 4, '{"calls":[{"id":"call_XHTCYNWMNPLMEXVU4Q44F3VNU3","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:15.919196946Z","latency_ms":1}],"epoch":2}', 1798514115921);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:15.924850977Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798514115925);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb85c77d2ca5979c410aec8492', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Oslo"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"recording":{"calls":[{"name":"get_weather","arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Oslo?"}]}],"status":"queued"}', 1798514116039);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb85c77d2ca5979c410aec8492', 2, '{"status":"running"}', 1798514116145);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb85c77d2ca5979c410aec8492', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_RZVOB4WUV4TY3THF4ZSYKODPWF","name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:16.151316916Z","latency_ms":1},"calls":[{"id":"call_RZVOB4WUV4TY3THF4ZSYKODPWF","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Oslo\"}","status":"ok","result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}","recorded":true}],"epoch":2}', 1798514116153);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb85c77d2ca5979c410aec8492', 4, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:16.181234213Z","latency_ms":3},"calls":[],"status":"completed","epoch":2}', 1798514116185);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc', 1, '{"origin":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"variables":{"city":"Lima"}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]},"read_only":true,"timeout_ms":30000,"target":{"method":"GET","url":"http://sample.toolroom.internal/weather"}}]}]},"model":"demo/scripted","input":[{"role":"system","parts":[{"type":"text","text":"Answer briefly. Use the tools for facts."}]},{"role":"user","parts":[{"type":"text","text":"What is the weather in Lima?"}]}],"status":"queued"}', 1798514116368);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc', 2, '{"status":"running"}', 1798514116396);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc', 3, '{"turn":{"message":{"role":"assistant","tool_calls":[{"id":"call_CDJQL6AKJBBQN6SNON34DMWY5D","name":"get_weather","arguments":"{\"location\":\"Lima\"}"}]},"attempts":1,"started_at":"2026-12-29T03:15:16.40427521Z","latency_ms":4},"calls":[{"id":"call_CDJQL6AKJBBQN6SNON34DMWY5D","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"running"}],"epoch":2}', 1798514116408);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc', 4, '{"calls":[{"id":"call_CDJQL6AKJBBQN6SNON34DMWY5D","round":1,"name":"get_weather","read_only":true,"arguments":"{\"location\":\"Lima\"}","status":"ok","result":"{\"location\":\"Lima\",\"celsius\":26,\"sky\":\"fog\",\"source\":\"made-up sample data\"}","attempts":1,"started_at":"2026-12-29T03:15:16.413160574Z"}],"epoch":2}', 1798514116414);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc', 5, '{"turn":{"message":{"role":"assistant","parts":[{"type":"text","text":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}]},"stop":"answer","attempts":1,"started_at":"2026-12-29T03:15:16.417218862Z","latency_ms":0},"calls":[],"status":"completed","epoch":2}', 1798514116417);
INSERT INTO journal VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb89997e1ab4614ed6998d2fa6', 'run_01a2bfcb8b657041b5b9dcf317837f5b', 1, '{"origin":{"document":{"model":"demo/scripted","messages":[{"role":"user","content":"Hello"}]},"variables":{}},"plan":{"settings":{"stream":true},"tool_choice":{"mode":"auto"},"bindings":[{"max_rounds":5,"tools":[]}]},"model":"demo/scripted","input":[{"role":"user","parts":[{"type":"text","text":"Hello"}]}],"status":"queued"}', 1798514117477);
INSERT INTO open_call_groups VALUES ('prj_01a2bfcb812073e98db6634ba2980b98', 'needs_response', '', 'ask_guide', '', '', 1);
INSERT INTO open_call_groups VALUES ('prj_01a2bfcb812073e98db6634ba2980b98', 'needs_approval', 'forecasts', 'get_forecast', '', '', 1);
INSERT INTO open_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 'call_OFRL3YQNON6XJZRO4HHIBB2SOI', 1, 'needs_response', '', 'ask_guide', '', '', 1798514115816);
INSERT INTO open_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc', 'call_UKZMYFOWCJTN7NWTAHT4AX3K62', 2, 'needs_approval', 'forecasts', 'get_forecast', '', '', 1798514115816);
INSERT INTO orgs VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'default', 1798514114847);
INSERT INTO people VALUES ('per_01a2bfcb87a97d5db1875510075ca067', 'org_01a2bfcb81197081a11876682a9211ed', 'first@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$75tbS3PfSrZOzrNbfMy3Aw$tUCnm7pbsvxe+Jq+ThhbvOO+L9COjWG7orH1Bo3AQdU', '[{"role":"reviewer","project":"prj_01a2bfcb812073e98db6634ba2980b98"}]', 1798514116521);
INSERT INTO people VALUES ('per_01a2bfcb88d170969c8546bef1f970a1', 'org_01a2bfcb81197081a11876682a9211ed', 'second@example.com', 'Reviewer', '$argon2id$v=19$m=19456,t=2,p=1$4TqZDWFYrWN8qbSRFwt7CA$YegH/aBLMeALPofAW8+CUR9rQ0pnilHtFCoWsfft2X8', '[{"role":"reviewer","project":"prj_01a2bfcb812073e98db6634ba2980b98"}]', 1798514116817);
INSERT INTO pipeline_versions VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 1, '{"name":"trips","inputs":[{"name":"city"}],"nodes":[{"id":"draft","kind":"subtask","fields":[{"name":"forecast","type":"long_text","source":"llm","prompt":"weather@1","tool_history":true,"editable":true}],"next":"facts"},{"id":"facts","kind":"review","next":"tone","on_fail":"draft"},{"id":"tone","kind":"review"}]}', '{"forecast":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}}}', 1798514116294);
INSERT INTO pipelines VALUES ('pipe_01a2bfcb86c9701983833278ce700cff', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'trips', 1);
INSERT INTO project_tools VALUES ('tool_01a2bfcb83d277849ee0ae5afeab03fe', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'ask_guide', '{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}', 1798514115538, 1798514115538);
INSERT INTO projects VALUES ('prj_01a2bfcb812073e98db6634ba2980b98', 'org_01a2bfcb81197081a11876682a9211ed', 'default', 1798514114848);
INSERT INTO projects VALUES ('prj_01a2bfcb89997e1ab4614ed6998d2fa6', 'org_01a2bfcb81197081a11876682a9211ed', 'other', 1798514117017);
INSERT INTO prompt_bindings VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb83ed7648ae74ff4b575150bb', 1, 'forecasts');
INSERT INTO prompt_bindings VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb83ed7648ae74ff4b575150bb', 2, 'forecasts');
INSERT INTO prompt_labels VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb83ed7648ae74ff4b575150bb', 'production', 1);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb829977618dc0a14ef6a75d5f', 1, '{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]}', '{}', 1798514115220);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb83ed7648ae74ff4b575150bb', 1, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798514115561);
INSERT INTO prompt_versions VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'prompt_01a2bfcb83ed7648ae74ff4b575150bb', 2, '{"name":"trip","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly."},{"role":"user","content":"Call get_weather, ask_guide and get_forecast for {{city}}"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the weather"}},"request":{"method":"get","url":"http://sample.toolroom.internal/weather","headers":{"Authorization":"Bearer {{secrets.WEATHER_KEY}}"},"query":{"location":"Tromsø"}}},{"link":"ask_guide"}],"bindings":[{"endpoints":[{"endpoint":"forecasts","tools":"all","approval":"all"}]}]}', '{"ask_guide":{"type":"function","definition":{"schema":{"name":"ask_guide","description":"A tool","parameters":{"type":"object","properties":{"n":{"type":"number"}}}}}}}', 1798514115701);
INSERT INTO prompts VALUES ('prompt_01a2bfcb829977618dc0a14ef6a75d5f', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 1);
INSERT INTO prompts VALUES ('prompt_01a2bfcb83ed7648ae74ff4b575150bb', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'trip', 2);
INSERT INTO providers VALUES ('prv_01a2bfcb83857449bebd33283757f3de', 'org_01a2bfcb81197081a11876682a9211ed', 'local', 'openai-chat', 'http://sample.toolroom.internal', '\xeb8e6766e69851e4c2c3ee5a55535b705c3724199514a51359bd596e51fed7f70ab406bc8c1e43c5864d0e0b977f638a', 'api', true, '{"prices":{"small":{"input":0.25,"output":2}}}', 1798514115461, 1);
INSERT INTO providers VALUES ('prv_01a2bfcb827f78ad973fcec8c252ebc5', 'org_01a2bfcb81197081a11876682a9211ed', 'demo', 'demo', '', '\x65709f91d269c574376e1b622714defb36ab9069c55bc984ff298f1d', 'built-in', true, '{}', 1798514115199, 2);
INSERT INTO river_job VALUES (1, 'completed', 1, 25, '2026-12-29 03:15:15.794522+00', '2026-12-29 03:15:15.774051+00', '2026-12-29 03:15:15.87915+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb84bc7749abbb69c762974adc", "ticket": 1, "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_job VALUES (2, 'completed', 1, 25, '2026-12-29 03:15:15.899063+00', '2026-12-29 03:15:15.887922+00', '2026-12-29 03:15:15.936517+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb852f765ca52c58f5021d5ee5", "ticket": 1, "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_job VALUES (3, 'completed', 1, 25, '2026-12-29 03:15:15.987253+00', '2026-12-29 03:15:15.973019+00', '2026-12-29 03:15:16.240067+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "check_id": "check_01a2bfcb85847e8ca1a7f95377e0e25b", "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'suite_check', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (4, 'completed', 1, 25, '2026-12-29 03:15:16.132043+00', '2026-12-29 03:15:16.045684+00', '2026-12-29 03:15:16.202715+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb85c77d2ca5979c410aec8492", "ticket": 1, "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'run', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (5, 'completed', 1, 25, '2026-12-29 03:15:16.359482+00', '2026-12-29 03:15:16.353386+00', '2026-12-29 03:15:16.398987+00', '2001-01-01 00:00:00+00', 1, '{"batch_id": "batch_01a2bfcb86e773e5bcee803eaab1ae11", "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'batch', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (6, 'completed', 1, 25, '2026-12-29 03:15:16.386425+00', '2026-12-29 03:15:16.370206+00', '2026-12-29 03:15:16.422601+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb87107a26a63a5f58b32fa0dc", "ticket": 1, "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'run', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (7, 'completed', 1, 25, '2026-12-29 03:15:16.422955+00', '2026-12-29 03:15:16.418027+00', '2026-12-29 03:15:16.471603+00', '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb87107a26a63a5f58b32fa0dc", "project_id": "prj_01a2bfcb812073e98db6634ba2980b98"}', '{proc_01a2bfcb812577b0838284d03086cad7}', NULL, 'run_rested', '{}', 'batch', '{}', NULL, NULL);
INSERT INTO river_job VALUES (8, 'available', 0, 25, NULL, '2026-12-29 03:15:17.489269+00', NULL, '2001-01-01 00:00:00+00', 1, '{"org_id": "org_01a2bfcb81197081a11876682a9211ed", "run_id": "run_01a2bfcb8b657041b5b9dcf317837f5b", "ticket": 1, "project_id": "prj_01a2bfcb89997e1ab4614ed6998d2fa6"}', NULL, NULL, 'run', '{}', 'interactive', '{}', NULL, NULL);
INSERT INTO river_migration VALUES ('main', 1, '2026-12-29 03:15:14.920974+00');
INSERT INTO river_migration VALUES ('main', 2, '2026-12-29 03:15:14.938498+00');
INSERT INTO river_migration VALUES ('main', 3, '2026-12-29 03:15:15.013531+00');
INSERT INTO river_migration VALUES ('main', 4, '2026-12-29 03:15:15.020711+00');
INSERT INTO river_migration VALUES ('main', 5, '2026-12-29 03:15:15.043947+00');
INSERT INTO river_migration VALUES ('main', 6, '2026-12-29 03:15:15.115415+00');
INSERT INTO river_migration VALUES ('main', 7, '2026-12-29 03:15:15.132376+00');
INSERT INTO river_migration VALUES ('main', 8, '2026-12-29 03:15:15.174634+00');
INSERT INTO river_queue VALUES ('interactive', '2026-12-29 03:15:15.409105+00', '{}', NULL, '2026-12-29 03:15:15.409105+00');
INSERT INTO river_queue VALUES ('batch', '2026-12-29 03:15:15.416202+00', '{}', NULL, '2026-12-29 03:15:15.416202+00');
INSERT INTO runs VALUES ('run_01a2bfcb84bc7749abbb69c762974adc', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'trip', 1, 'demo/scripted', 'interactive', '{}', 'waiting', '{"stop_reason":"","output":"","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:15.871Z"}', 5, NULL, NULL, 1798514115772, 'operator', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb852f765ca52c58f5021d5ee5', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 1, 'demo/scripted', 'interactive', '{"trip":7}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:15.925Z"}', 5, NULL, NULL, 1798514115887, 'operator', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb85c77d2ca5979c410aec8492', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 1, 'demo/scripted', 'batch', '{"suite_check":"check_01a2bfcb85847e8ca1a7f95377e0e25b"}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Oslo, celsius: 1, sky: light rain, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:16.185Z"}', 4, NULL, NULL, 1798514116039, 'operator', '', '', 'recorded', '', 0, '', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb87107a26a63a5f58b32fa0dc', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 1, 'demo/scripted', 'batch', '{}', 'completed', '{"stop_reason":"answer","output":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)","error":"","rounds":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:16.417Z"}', 5, NULL, NULL, 1798514116368, '', 'pipe_01a2bfcb86c9701983833278ce700cff', 'task_01a2bfcb86f970eca7809a07a624e4c0', 'live', '', 0, 'batch_01a2bfcb86e773e5bcee803eaab1ae11', false, NULL);
INSERT INTO runs VALUES ('run_01a2bfcb8b657041b5b9dcf317837f5b', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb89997e1ab4614ed6998d2fa6', '', 0, 'demo/scripted', 'interactive', '{}', 'queued', '{"stop_reason":"","output":"","error":"","rounds":0,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0,"reasoning_tokens":0},"cost_usd":null,"updated_at":"2026-12-29T03:15:17.477Z"}', 1, NULL, NULL, 1798514117477, '', '', '', 'live', '', 0, '', false, NULL);
INSERT INTO secrets VALUES ('sec_01a2bfcb8369711d9b7cb5aa60429b81', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'WEATHER_KEY', '\x10b23a7b6dbc8e0b3c47107f15d7c1e514188dcb45e5783c59e18b44ff3c2d1d84eac6b64c14bab6171397d90a4102', '["http://sample.toolroom.internal"]', NULL, 1798514115433);
INSERT INTO sessions VALUES ('c7fdfac299e75a3258ce29ccc9c574c7ed7ad34670551786a11f464e9828e15a', 'per_01a2bfcb87a97d5db1875510075ca067', 1801106116729);
INSERT INTO sessions VALUES ('5880561d6cb77eeda0db82b7ddce77b9a2f953812a704a0997753581183940db', 'per_01a2bfcb88d170969c8546bef1f970a1', 1801106116930);
INSERT INTO suite_check_plans VALUES ('check_01a2bfcb85847e8ca1a7f95377e0e25b', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', '{"suite":{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]},"prompt":{"document":{"name":"weather","description":"Answers with an HTTP tool, served by the sample backend inside Toolroom.","model":"demo/scripted","messages":[{"role":"system","content":"Answer briefly. Use the tools for facts."},{"role":"user","content":"What is the weather in {{city}}?"}],"tools":[{"type":"function","definition":{"schema":{"name":"get_weather","description":"Get the current weather in a city","parameters":{"type":"object","properties":{"location":{"type":"string","description":"The city, such as Oslo"}},"required":["location"]}}},"request":{"type":"http","method":"get","url":"http://sample.toolroom.internal/weather"}}]},"version":1,"linked":{}},"repeat":1,"tools":"recorded","concurrency":16,"started_by":"operator"}');
INSERT INTO suite_check_tries VALUES ('check_01a2bfcb85847e8ca1a7f95377e0e25b', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 1, 1, 'Oslo', 'run_01a2bfcb85c77d2ca5979c410aec8492', true, '{"number":1,"run_id":"run_01a2bfcb85c77d2ca5979c410aec8492","passed":true,"divergences":[],"cost_usd":null,"latency_ms":146}');
INSERT INTO suite_checks VALUES ('check_01a2bfcb85847e8ca1a7f95377e0e25b', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 'weather', 1, 'recorded', 'passed', '{"id":"check_01a2bfcb85847e8ca1a7f95377e0e25b","status":"passed","suite":"weather","suite_version":1,"prompt":"weather","prompt_version":1,"model":"demo/scripted","tools":"recorded","cases":1,"repeat":1,"pass_rate":1,"judged_tries":1,"passed_cases":1,"failed_cases":0,"started_by":"operator","created_at":"2026-12-29T03:15:15.972Z","finished_at":"2026-12-29T03:15:16.235Z"}');
INSERT INTO suites VALUES ('suite_01a2bfcb85757c0595eef5018caf901c', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'weather', 1, 'weather', 1, 1798514115954, '{"name":"weather","prompt":"weather","cases":[{"name":"Oslo","variables":{"city":"Oslo"},"recording":[{"tool":"get_weather","arguments":{"location":"Oslo"},"result":"{\"location\":\"Oslo\",\"celsius\":1,\"sky\":\"light rain\",\"source\":\"made-up sample data\"}"}],"expect":{"calls":[{"tool":"get_weather","arguments":{"location":"Oslo"}}],"rounds":1}}]}');
INSERT INTO tasks VALUES ('task_01a2bfcb86f9711e8449d15c9aaba920', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 'batch_01a2bfcb86e773e5bcee803eaab1ae11', 2, 1, 1, 'pending', '', true, 0, '', '', '{}', '{"city":"Kyiv"}', '{}', 'kyiv
', 1798514116327);
INSERT INTO tasks VALUES ('task_01a2bfcb86f970eca7809a07a624e4c0', 'org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'pipe_01a2bfcb86c9701983833278ce700cff', 'batch_01a2bfcb86e773e5bcee803eaab1ae11', 1, 1, 4, 'in_progress', 'tone', false, 0, 'passed', '', '{"visit":3,"assignment":"asg_01a2bfcb88ba719bacc1747aa7404b9b","verdicts":{"facts":true},"review":"passed","origins":{"forecast":{"run_id":"run_01a2bfcb87107a26a63a5f58b32fa0dc","history":true,"original":"get_weather returned location: Lima, celsius: 26, sky: fog, source: made-up sample data. (This is a scripted demo, not an LLM.)"}},"spent":{"runs":1}}', '{"city":"Lima","forecast":"Mild, with some rain."}', '{"guest":"O''Neil"}', 'lima
mild, with some rain.
o''neil
', 1798514116794);
INSERT INTO tokens VALUES ('tok_01a2bfcb8980758ab02ae696635aca04', 'org_01a2bfcb81197081a11876682a9211ed', 'dashboard', 'c56b1e06b0425119bda78f5f9c60c645e38b1c747e78fcdf86f8f3574088e48c', 1798514116993, NULL, 'operator', '[{"role":"viewer","project":"prj_01a2bfcb812073e98db6634ba2980b98"}]');
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc.000000', '', '', 'get_weather', 'ok', 4, 1798514115850);
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc.000001', '', '', 'ask_guide', 'needs_response', 0, 1798514115871);
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb84bc7749abbb69c762974adc.000002', '', 'forecasts', 'get_forecast', 'needs_approval', 0, 1798514115871);
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb852f765ca52c58f5021d5ee5.000000', '', '', 'get_weather', 'ok', 1, 1798514115919);
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb85c77d2ca5979c410aec8492.000000', '', '', 'get_weather', 'ok', 0, 1798514116185);
INSERT INTO tool_calls VALUES ('org_01a2bfcb81197081a11876682a9211ed', 'prj_01a2bfcb812073e98db6634ba2980b98', 'run_01a2bfcb87107a26a63a5f58b32fa0dc.000000', 'pipe_01a2bfcb86c9701983833278ce700cff', '', 'get_weather', 'ok', 0, 1798514116413);
SELECT pg_catalog.setval('goose_db_version_id_seq', 12, true);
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
