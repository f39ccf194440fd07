-- The deal that a message names for its accrual or referral.
CREATE TABLE deal_shares (
    deal_id  BLOB NOT NULL,
    share_id BLOB NOT NULL,
    PRIMARY KEY (deal_id, share_id)
) STRICT, WITHOUT ROWID;
