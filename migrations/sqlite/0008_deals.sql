-- The deal that a message names for its accrual or referral.
CREATE TABLE deal_shares (
    deal_id  BLOB NOT NULL,
    share_id BLOB NOT NULL,
    PRIMARY KEY (deal_id, share_id)
) STRICT, WITHOUT ROWID;

-- A report reads the open letters, and the others of its period.
CREATE INDEX dead_letters_by_time ON dead_letters (occurred_at, made_at) WHERE state <> 'open';
