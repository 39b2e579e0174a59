-- +goose Up
-- A guessed secret was captured from a tool where nothing but its look said that
-- it is a key, or where an earlier release showed it. An owner may make it plain.
ALTER TABLE secrets ADD COLUMN guessed BOOLEAN NOT NULL DEFAULT FALSE;

-- The report holds a failure of the server itself, which a call that works ends.
ALTER TABLE endpoints ADD COLUMN server_failing BOOLEAN NOT NULL DEFAULT FALSE;

-- The whole base URL. That in base_url has gaps for its keys. It is empty until the upgrade has sealed it.
ALTER TABLE providers ADD COLUMN sealed_url BYTEA NOT NULL DEFAULT '';
