-- The quotas and prices that are the config file's. The rest of a provider's were
-- set by people, and outlast a restart.

-- +goose Up
ALTER TABLE providers ADD COLUMN declared_terms TEXT NOT NULL DEFAULT '{}';

UPDATE providers SET declared_terms = terms WHERE source = 'config';
