-- An invitation ends with the token that made it. For those that are open, the
-- audit log knows which that was.

-- +goose Up
ALTER TABLE invitations ADD COLUMN made_by TEXT NOT NULL DEFAULT ''; -- a person or a token

UPDATE invitations SET made_by = COALESCE((
    SELECT min(actor_id) FROM audit_entries WHERE target_id = invitations.id AND action = 'create'
), '');

CREATE INDEX tokens_by_maker ON tokens (made_by);
