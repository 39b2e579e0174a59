-- +goose Up
-- Whom a run acts for: a member, or an application's user, or neither.
ALTER TABLE runs ADD COLUMN member_id TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN on_behalf_of TEXT NOT NULL DEFAULT '';

-- One person's login or key for an endpoint: a member's, or that of an application's user
-- in a project. Its id is a digest of the endpoint and the person.
CREATE TABLE person_logins (
    id           TEXT PRIMARY KEY,
    org_id       TEXT NOT NULL,
    endpoint_id  TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    member_id    TEXT REFERENCES people (id) ON DELETE CASCADE,
    project_id   TEXT REFERENCES projects (id) ON DELETE CASCADE,
    on_behalf_of TEXT NOT NULL,
    serial       TEXT NOT NULL, -- another each time that the person connects
    login        BYTEA NOT NULL,
    connected_at BIGINT NOT NULL
);
CREATE INDEX person_logins_by_endpoint ON person_logins (endpoint_id, id);
CREATE INDEX person_logins_by_member ON person_logins (member_id);
CREATE INDEX person_logins_by_project ON person_logins (project_id);

-- These are set in a person's own sign-in. login_id is the id that their login will have.
ALTER TABLE endpoint_sign_ins ADD COLUMN login_id TEXT NOT NULL DEFAULT '';
ALTER TABLE endpoint_sign_ins ADD COLUMN member_id TEXT REFERENCES people (id) ON DELETE CASCADE;
ALTER TABLE endpoint_sign_ins ADD COLUMN project_id TEXT REFERENCES projects (id) ON DELETE CASCADE;

-- The login links that have been used, until they would have expired anyway.
CREATE TABLE spent_login_links (
    id          TEXT PRIMARY KEY,
    endpoint_id TEXT NOT NULL REFERENCES endpoints (id) ON DELETE CASCADE,
    expires_at  BIGINT NOT NULL
);
