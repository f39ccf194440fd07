-- What settled compensations have taken back, and why no order may take the share.
ALTER TABLE accruals ADD COLUMN taken_back_amount INTEGER NOT NULL DEFAULT 0 CHECK (taken_back_amount BETWEEN 0 AND amount);
ALTER TABLE accruals ADD COLUMN taken_back_fee INTEGER NOT NULL DEFAULT 0 CHECK (taken_back_fee BETWEEN 0 AND fee);
ALTER TABLE accruals ADD COLUMN taken_back_agent INTEGER NOT NULL DEFAULT 0 CHECK (taken_back_agent BETWEEN 0 AND agent_amount);
ALTER TABLE accruals ADD COLUMN hold TEXT;
ALTER TABLE accruals ADD COLUMN is_released INTEGER NOT NULL DEFAULT 0 CHECK (is_released IN (0, 1));
ALTER TABLE accruals ADD COLUMN resplits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accruals ADD COLUMN replaces_id BLOB REFERENCES accruals (id);
DROP INDEX one_accrual_per_deal;
CREATE UNIQUE INDEX one_accrual_per_deal
    ON accruals (deal_id, (CASE WHEN rule_id IS NULL OR replaces_id IS NOT NULL THEN seq ELSE 0 END));
CREATE INDEX accruals_held ON accruals (seq) WHERE hold IS NOT NULL;

ALTER TABLE referrals ADD COLUMN taken_back_amount INTEGER NOT NULL DEFAULT 0 CHECK (taken_back_amount IN (0, amount));
ALTER TABLE referrals ADD COLUMN hold TEXT;
CREATE INDEX referrals_held ON referrals (seq) WHERE hold IS NOT NULL;

-- One that was added by hand after its deal's cancellation was meant to stand.
UPDATE accruals SET is_released = 1
WHERE deal_cancelled = 1 AND NOT EXISTS (SELECT 1 FROM history WHERE entity_id = accruals.id AND action = 'DealCancelled');
UPDATE accruals SET hold = 'DealCancelled' WHERE deal_cancelled = 1 AND is_released = 0;
UPDATE referrals SET hold = 'DealCancelled' WHERE deal_cancelled = 1 AND status = 'Approved';

CREATE TABLE compensations (
    id                 BLOB    NOT NULL UNIQUE,
    seq                INTEGER PRIMARY KEY,
    version            INTEGER NOT NULL,
    created_at         INTEGER NOT NULL,
    created_by         TEXT    NOT NULL,
    updated_at         INTEGER NOT NULL,
    updated_by         TEXT    NOT NULL,
    deal_id            BLOB    NOT NULL REFERENCES deals (id),
    developer_id       BLOB    NOT NULL,
    -- An accrual, with its agency and agent; or a referral, with its partner.
    share_id           BLOB    NOT NULL,
    agency_id          BLOB,
    recipient_id       BLOB    NOT NULL,
    status             TEXT    NOT NULL CHECK (status IN ('Open', 'Settled', 'Cancelled', 'Reversed')),
    taken_back_amount  INTEGER NOT NULL CHECK (taken_back_amount > 0),
    taken_back_fee     INTEGER NOT NULL CHECK (taken_back_fee >= 0),
    taken_back_agent   INTEGER NOT NULL CHECK (taken_back_agent BETWEEN 0 AND taken_back_amount - taken_back_fee),
    owed_again         INTEGER NOT NULL CHECK (owed_again IN (0, 1)),
    reason             TEXT    NOT NULL,
    wallet_id          BLOB    UNIQUE CHECK ((wallet_id IS NULL) = (status IN ('Open', 'Cancelled'))),
    method             TEXT    CHECK (method IN ('Refund', 'Offset', 'Void')),
    settled_at         INTEGER,
    payment_reference  TEXT,
    deal_was_cancelled INTEGER
) STRICT;
CREATE INDEX compensations_by_share ON compensations (share_id);
CREATE INDEX compensations_by_status ON compensations (status, seq);
CREATE INDEX compensations_by_agency ON compensations (agency_id, seq);
CREATE INDEX compensations_by_recipient ON compensations (recipient_id, seq);

CREATE TABLE receipt_compensations (
    receipt_id      BLOB    NOT NULL,
    status          TEXT    NOT NULL,
    place           INTEGER NOT NULL,
    compensation_id BLOB    NOT NULL REFERENCES compensations (id),
    PRIMARY KEY (receipt_id, place),
    FOREIGN KEY (receipt_id, status) REFERENCES receipts (id, status) ON UPDATE CASCADE
) STRICT;
CREATE UNIQUE INDEX one_receipt_per_compensation ON receipt_compensations (compensation_id) WHERE status <> 'Cancelled';

CREATE TABLE payout_returns (
    id                 BLOB    NOT NULL UNIQUE,
    seq                INTEGER PRIMARY KEY,
    version            INTEGER NOT NULL,
    created_at         INTEGER NOT NULL,
    created_by         TEXT    NOT NULL,
    updated_at         INTEGER NOT NULL,
    updated_by         TEXT    NOT NULL,
    order_id           BLOB    NOT NULL REFERENCES orders (id),
    amount             INTEGER NOT NULL CHECK (amount >= 0),
    returned_at        INTEGER,
    reason             TEXT    NOT NULL
) STRICT;
CREATE INDEX payout_returns_by_order ON payout_returns (order_id, seq);

-- The `amount` of an order and of an item is the whole of the shares. The bank pays that, less what is withheld.
ALTER TABLE order_items ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0 CHECK (withheld BETWEEN 0 AND amount);
ALTER TABLE order_items ADD COLUMN return_id BLOB REFERENCES payout_returns (id);
DROP INDEX one_order_per_accrual;
DROP INDEX one_order_per_referral;
CREATE UNIQUE INDEX one_order_per_accrual ON order_items (accrual_id)
    WHERE status IN ('Draft', 'PendingPayment', 'Paid') AND return_id IS NULL;
CREATE UNIQUE INDEX one_order_per_referral ON order_items (referral_id)
    WHERE status IN ('Draft', 'PendingPayment', 'Paid') AND return_id IS NULL;
CREATE INDEX order_items_by_return ON order_items (return_id) WHERE return_id IS NOT NULL;
CREATE INDEX orders_by_kind ON orders (kind, seq);

-- Whoever decides by a holder's net first locks their row.
CREATE TABLE holders (
    id BLOB    PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The keys under which the wallet posts the events that have been written.
CREATE TABLE wallet_keys (
    event_source_id BLOB    NOT NULL,
    event_kind      TEXT    NOT NULL,
    PRIMARY KEY (event_source_id, event_kind)
) STRICT, WITHOUT ROWID;
INSERT INTO wallet_keys
SELECT id, 'CommissionCredit' FROM accruals WHERE received_at IS NOT NULL
UNION ALL SELECT id, 'PayoutDebit' FROM order_items WHERE status = 'Paid'
UNION ALL SELECT id, 'ReferralCredit' FROM referrals JOIN history ON entity_id = id WHERE action = 'Approved'
UNION ALL SELECT id, 'Correction' FROM referrals JOIN history ON entity_id = id WHERE action = 'Approved' AND status = 'Cancelled'
UNION ALL SELECT unhex(payload ->> 'AdjustmentId', '-'), 'Adjustment' FROM outbox
          WHERE topic = 'pin.rewards.commission-distribution-adjusted.v1';

-- What the wallet has posted by hand, or under a key that was not among those when it was heard of.
CREATE TABLE wallet_entries (
    id              BLOB    PRIMARY KEY,
    holder_kind     TEXT    NOT NULL,
    holder_id       BLOB    NOT NULL,
    change          INTEGER NOT NULL,
    occurred_at     INTEGER NOT NULL,
    event_source_id BLOB,
    event_kind      TEXT,
    share_id        BLOB,
    purpose         TEXT   
) STRICT, WITHOUT ROWID;
CREATE INDEX wallet_entries_by_holder ON wallet_entries (holder_id);
CREATE INDEX wallet_entries_of_events ON wallet_entries (event_source_id) WHERE event_kind IS NOT NULL;

-- A deal counts once, however many accruals it has.
UPDATE agent_statistics SET deals_completed = counted.completed, deals_cancelled = counted.cancelled
FROM (SELECT agent_id, sum(stands) AS completed, sum(1 - stands) AS cancelled
      FROM (SELECT agent_id, max(CASE WHEN status = 'Cancelled' THEN 0 ELSE 1 END) AS stands FROM accruals
            GROUP BY agent_id, deal_id, developer_id) AS deals
      GROUP BY agent_id) AS counted
WHERE agent_statistics.agent_id = counted.agent_id;

CREATE TRIGGER receipt_compensations_refuse_update BEFORE UPDATE ON receipt_compensations WHEN OLD.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER receipt_compensations_refuse_delete BEFORE DELETE ON receipt_compensations WHEN OLD.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER receipt_compensations_refuse_insert BEFORE INSERT ON receipt_compensations WHEN NEW.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER compensations_refuse_delete BEFORE DELETE ON compensations
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER payout_returns_refuse_update BEFORE UPDATE ON payout_returns
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER payout_returns_refuse_delete BEFORE DELETE ON payout_returns
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
