-- Run once as an administrator, in the wallet's database and before the first `wallet migrate`.
-- Then give each role a password: \password wallet_worker
CREATE ROLE wallet_migrator LOGIN; -- owns the tables: `migrate` and `rebuild`
CREATE ROLE wallet_worker LOGIN;   -- `worker`, `serve` and the other commands that write
CREATE ROLE wallet_auditor LOGIN;  -- `verify` and the reports

CREATE SCHEMA wallet AUTHORIZATION wallet_migrator;
GRANT USAGE ON SCHEMA wallet TO wallet_worker, wallet_auditor;
ALTER ROLE wallet_migrator SET search_path = wallet;
ALTER ROLE wallet_worker SET search_path = wallet;
ALTER ROLE wallet_auditor SET search_path = wallet;

-- The migration takes UPDATE and DELETE on the journal back.
ALTER DEFAULT PRIVILEGES FOR ROLE wallet_migrator IN SCHEMA wallet
    GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO wallet_worker;
ALTER DEFAULT PRIVILEGES FOR ROLE wallet_migrator IN SCHEMA wallet
    GRANT SELECT ON TABLES TO wallet_auditor;
