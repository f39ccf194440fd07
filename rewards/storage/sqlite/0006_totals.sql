-- Sums over all deals. The program fills them once the schema is up to date. A month is its year times 12, plus its
-- place from 0; one that has not come yet is 0.
CREATE TABLE pool_totals (
    agency_id       BLOB NOT NULL,
    agent_id        BLOB NOT NULL,
    status          TEXT NOT NULL,
    completed_month INTEGER NOT NULL,
    received_month  INTEGER NOT NULL,
    paid_month      INTEGER NOT NULL,
    accruals        INTEGER NOT NULL,
    pools           INTEGER NOT NULL,
    shares          INTEGER NOT NULL,
    PRIMARY KEY (agency_id, agent_id, status, completed_month, received_month, paid_month)
) STRICT, WITHOUT ROWID;
CREATE INDEX pool_totals_by_agent ON pool_totals (agent_id);

-- The amount is owed at the end of each day from since_day, and before until_day. One below zero was paid in advance.
CREATE TABLE receivable_totals (
    until_day     TEXT NOT NULL,
    developer_id  BLOB NOT NULL,
    since_day     TEXT NOT NULL,
    confirmed_day TEXT NOT NULL,
    accruals      INTEGER NOT NULL,
    amount        INTEGER NOT NULL,
    PRIMARY KEY (until_day, developer_id, since_day, confirmed_day)
) STRICT, WITHOUT ROWID;

CREATE TABLE charge_totals (
    developer_id BLOB NOT NULL,
    month        INTEGER NOT NULL,
    charged      INTEGER NOT NULL,
    received     INTEGER NOT NULL,
    PRIMARY KEY (developer_id, month)
) STRICT, WITHOUT ROWID;

CREATE TABLE property_type_totals (
    developer_id  BLOB NOT NULL,
    property_type TEXT NOT NULL,
    deals         INTEGER NOT NULL,
    PRIMARY KEY (developer_id, property_type)
) STRICT, WITHOUT ROWID;

-- For the days that a period has beyond its whole months.
CREATE INDEX accruals_by_completion ON accruals (agency_id, completed_at);
CREATE INDEX accruals_by_receipt ON accruals (agency_id, received_at) WHERE received_at IS NOT NULL;
CREATE INDEX accruals_by_payment ON accruals (agency_id, paid_at) WHERE paid_at IS NOT NULL;
ALTER TABLE exports ADD COLUMN dated_by TEXT NOT NULL DEFAULT 'Completed';

-- What people find a deal by.
ALTER TABLE deals ADD COLUMN property_id BLOB;
CREATE INDEX deals_by_property ON deals (property_id) WHERE property_id IS NOT NULL;
CREATE INDEX deals_by_price ON deals (final_price) WHERE final_price IS NOT NULL;
CREATE INDEX accruals_by_day ON accruals (completed_at);
CREATE INDEX unpriced_deals_by_agent ON deals (agent_id) WHERE unpriced IS NOT NULL;
CREATE INDEX deals_by_rooms ON deals (rooms) WHERE rooms IS NOT NULL;
CREATE INDEX deals_by_area ON deals (CAST(area AS numeric));
ALTER TABLE directory ADD COLUMN number TEXT NOT NULL DEFAULT '';
ALTER TABLE directory ADD COLUMN inn TEXT NOT NULL DEFAULT '';
CREATE INDEX directory_by_name ON directory (searchable);
CREATE INDEX directory_by_kind ON directory (kind) WHERE kind IS NOT NULL;

-- An entry's number and name, from each of their words on.
CREATE TABLE directory_words (
    id    BLOB NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (id, words)
) STRICT, WITHOUT ROWID;
CREATE INDEX directory_by_words ON directory_words (words, id);

-- Rules whose periods do not overlap may have one priority, which no index can tell.
DROP INDEX one_active_rule_per_priority;

-- Files that are made as they are asked for: a register, an act, the receivables.
CREATE TABLE file_downloads (
    kind       TEXT NOT NULL,
    subject_id BLOB NOT NULL,
    actor      TEXT NOT NULL,
    at         INTEGER NOT NULL
) STRICT;
CREATE TRIGGER file_downloads_refuse_update BEFORE UPDATE ON file_downloads
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER file_downloads_refuse_delete BEFORE DELETE ON file_downloads
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;

-- What waits for a person, which the alerts count.
CREATE INDEX deals_without_rule ON deals (completed_at) WHERE unpriced = 'NoRule';
CREATE INDEX accruals_without_terms ON accruals (seq)
    WHERE terms_id IS NULL AND replaces_id IS NULL AND received_at IS NULL AND status <> 'Cancelled';

-- A share's story tells of its payments that came back.
CREATE INDEX returned_items_by_share ON order_items (coalesce(accrual_id, referral_id)) WHERE return_id IS NOT NULL;
