-- +goose Up
ALTER TABLE tokens ADD COLUMN own_limits TEXT NOT NULL DEFAULT '{}'; -- as they were set on this token
ALTER TABLE tokens ADD COLUMN limits TEXT NOT NULL DEFAULT '{}';     -- those, within its maker's

-- A budget outlives its token, as runs and batches that the token has started may too.
CREATE TABLE budgets (
    holder_id   TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL REFERENCES orgs (id),
    holder_kind TEXT NOT NULL,
    holder_name TEXT NOT NULL,
    nano_usd    BIGINT NOT NULL,
    per         TEXT NOT NULL
);

-- What was spent under a budget on each day. It stays when the budget is removed, so that
-- setting that again does not forget it.
CREATE TABLE budget_spending (
    holder_id TEXT NOT NULL,
    day       BIGINT NOT NULL, -- its first moment, in UTC
    org_id    TEXT NOT NULL REFERENCES orgs (id),
    nano_usd  BIGINT NOT NULL,
    PRIMARY KEY (holder_id, day)
);
