-- Run with psql as an administrator, in the services' database and before the first `migrate`. It needs no
-- superuser, only CREATEROLE and the right to create a schema. It is safe to run again.
-- Then give each role a password: \password wallet_worker
\set ON_ERROR_STOP on
BEGIN;

-- wallet_migrator owns the tables: `migrate` and `rebuild`.
-- wallet_worker runs `worker`, `serve` and the other commands that write.
-- wallet_auditor runs `verify` and the reports.
-- wallet_analyst reads the report_ views, and nothing else.
-- Rewards has the first three too. Neither service's roles can reach the other's schema.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['wallet_migrator', 'wallet_worker', 'wallet_auditor', 'wallet_analyst',
                                'rewards_migrator', 'rewards_worker', 'rewards_auditor'] LOOP
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = name) THEN
            EXECUTE format('CREATE ROLE %I LOGIN', name);
        END IF;
        EXECUTE format('ALTER ROLE %I SET search_path = %I', name, split_part(name, '_', 1));
    END LOOP;
END $$;

-- Only a member of a role may give it a schema, or set its default privileges.
GRANT wallet_migrator TO CURRENT_USER;
CREATE SCHEMA IF NOT EXISTS wallet AUTHORIZATION wallet_migrator;
SET LOCAL ROLE wallet_migrator;
GRANT USAGE ON SCHEMA wallet TO wallet_worker, wallet_auditor, wallet_analyst;

-- The migration takes UPDATE and DELETE on the journal back, and lets the analyst read the views.
ALTER DEFAULT PRIVILEGES IN SCHEMA wallet GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO wallet_worker;
ALTER DEFAULT PRIVILEGES IN SCHEMA wallet GRANT SELECT ON TABLES TO wallet_auditor;
DO $$ BEGIN
    IF to_regclass('wallet.report_entries') IS NOT NULL THEN
        GRANT SELECT ON wallet.report_balances, wallet.report_facts, wallet.report_entries TO wallet_analyst;
    END IF;
END $$;

SET LOCAL ROLE NONE;
GRANT rewards_migrator TO CURRENT_USER;
CREATE SCHEMA IF NOT EXISTS rewards AUTHORIZATION rewards_migrator;
SET LOCAL ROLE rewards_migrator;
GRANT USAGE ON SCHEMA rewards TO rewards_worker, rewards_auditor;
-- Triggers refuse what must not be changed or deleted, and only the owner can drop those.
ALTER DEFAULT PRIVILEGES IN SCHEMA rewards GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO rewards_worker;
ALTER DEFAULT PRIVILEGES IN SCHEMA rewards GRANT SELECT ON TABLES TO rewards_auditor;
-- pg_dump reads these too.
ALTER DEFAULT PRIVILEGES IN SCHEMA rewards GRANT SELECT ON SEQUENCES TO rewards_auditor;
GRANT SELECT ON ALL SEQUENCES IN SCHEMA rewards TO rewards_auditor;

COMMIT;
