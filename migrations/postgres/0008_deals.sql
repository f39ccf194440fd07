-- The deal that a message names for its accrual or referral.
CREATE TABLE deal_shares (
    deal_id  uuid NOT NULL,
    share_id uuid NOT NULL,
    PRIMARY KEY (deal_id, share_id)
);
