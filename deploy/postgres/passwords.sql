-- For psql 15 or later, after roles.sql. The passwords come from the environment.
\getenv migrator WALLET_MIGRATOR_PASSWORD
\getenv worker WALLET_WORKER_PASSWORD
\getenv auditor WALLET_AUDITOR_PASSWORD
ALTER ROLE wallet_migrator PASSWORD :'migrator';
ALTER ROLE wallet_worker PASSWORD :'worker';
ALTER ROLE wallet_auditor PASSWORD :'auditor';
\getenv migrator REWARDS_MIGRATOR_PASSWORD
\getenv worker REWARDS_WORKER_PASSWORD
ALTER ROLE rewards_migrator PASSWORD :'migrator';
ALTER ROLE rewards_worker PASSWORD :'worker';
