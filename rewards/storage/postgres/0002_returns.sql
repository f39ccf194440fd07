-- What settled compensations have taken back, and why no order may take the share.
ALTER TABLE accruals ADD COLUMN taken_back_amount bigint NOT NULL DEFAULT 0 CHECK (taken_back_amount BETWEEN 0 AND amount);
ALTER TABLE accruals ADD COLUMN taken_back_fee bigint NOT NULL DEFAULT 0 CHECK (taken_back_fee BETWEEN 0 AND fee);
ALTER TABLE accruals ADD COLUMN taken_back_agent bigint NOT NULL DEFAULT 0 CHECK (taken_back_agent BETWEEN 0 AND agent_amount);
ALTER TABLE accruals ADD COLUMN hold text;
ALTER TABLE accruals ADD COLUMN is_released bigint NOT NULL DEFAULT 0 CHECK (is_released IN (0, 1));
ALTER TABLE accruals ADD COLUMN resplits bigint NOT NULL DEFAULT 0;
ALTER TABLE accruals ADD COLUMN replaces_id uuid REFERENCES accruals (id);
DROP INDEX one_accrual_per_deal;
CREATE UNIQUE INDEX one_accrual_per_deal
    ON accruals (deal_id, (CASE WHEN rule_id IS NULL OR replaces_id IS NOT NULL THEN seq ELSE 0 END));
CREATE INDEX accruals_held ON accruals (seq) WHERE hold IS NOT NULL;

ALTER TABLE referrals ADD COLUMN taken_back_amount bigint NOT NULL DEFAULT 0 CHECK (taken_back_amount IN (0, amount));
ALTER TABLE referrals ADD COLUMN hold text;
CREATE INDEX referrals_held ON referrals (seq) WHERE hold IS NOT NULL;

-- One that was added by hand after its deal's cancellation was meant to stand.
UPDATE accruals SET is_released = 1
WHERE deal_cancelled = 1 AND NOT EXISTS (SELECT 1 FROM history WHERE entity_id = accruals.id AND action = 'DealCancelled');
UPDATE accruals SET hold = 'DealCancelled' WHERE deal_cancelled = 1 AND is_released = 0;
UPDATE referrals SET hold = 'DealCancelled' WHERE deal_cancelled = 1 AND status = 'Approved';

CREATE TABLE compensations (
    id                 uuid   PRIMARY KEY,
    seq                bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version            bigint NOT NULL,
    created_at         bigint NOT NULL,
    created_by         text   NOT NULL,
    updated_at         bigint NOT NULL,
    updated_by         text   NOT NULL,
    deal_id            uuid   NOT NULL REFERENCES deals (id),
    developer_id       uuid   NOT NULL,
    -- An accrual, with its agency and agent; or a referral, with its partner.
    share_id           uuid   NOT NULL,
    agency_id          uuid,
    recipient_id       uuid   NOT NULL,
    status             text   NOT NULL CHECK (status IN ('Open', 'Settled', 'Cancelled', 'Reversed')),
    taken_back_amount  bigint NOT NULL CHECK (taken_back_amount > 0),
    taken_back_fee     bigint NOT NULL CHECK (taken_back_fee >= 0),
    taken_back_agent   bigint NOT NULL CHECK (taken_back_agent BETWEEN 0 AND taken_back_amount - taken_back_fee),
    owed_again         bigint NOT NULL CHECK (owed_again IN (0, 1)),
    reason             text   NOT NULL,
    wallet_id          uuid   UNIQUE CHECK ((wallet_id IS NULL) = (status IN ('Open', 'Cancelled'))),
    method             text   CHECK (method IN ('Refund', 'Offset', 'Void')),
    settled_at         bigint,
    payment_reference  text,
    deal_was_cancelled bigint
);
CREATE INDEX compensations_by_share ON compensations (share_id);
CREATE INDEX compensations_by_status ON compensations (status, seq);
CREATE INDEX compensations_by_agency ON compensations (agency_id, seq);
CREATE INDEX compensations_by_recipient ON compensations (recipient_id, seq);

CREATE TABLE receipt_compensations (
    receipt_id      uuid   NOT NULL,
    status          text   NOT NULL,
    place           bigint NOT NULL,
    compensation_id uuid   NOT NULL REFERENCES compensations (id),
    PRIMARY KEY (receipt_id, place),
    FOREIGN KEY (receipt_id, status) REFERENCES receipts (id, status) ON UPDATE CASCADE
);
CREATE UNIQUE INDEX one_receipt_per_compensation ON receipt_compensations (compensation_id) WHERE status <> 'Cancelled';

CREATE TABLE payout_returns (
    id                 uuid   PRIMARY KEY,
    seq                bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version            bigint NOT NULL,
    created_at         bigint NOT NULL,
    created_by         text   NOT NULL,
    updated_at         bigint NOT NULL,
    updated_by         text   NOT NULL,
    order_id           uuid   NOT NULL REFERENCES orders (id),
    amount             bigint NOT NULL CHECK (amount >= 0),
    returned_at        bigint,
    reason             text   NOT NULL
);
CREATE INDEX payout_returns_by_order ON payout_returns (order_id, seq);

-- The `amount` of an order and of an item is the whole of the shares. The bank pays that, less what is withheld.
ALTER TABLE order_items ADD COLUMN withheld bigint NOT NULL DEFAULT 0 CHECK (withheld BETWEEN 0 AND amount);
ALTER TABLE order_items ADD COLUMN return_id uuid REFERENCES payout_returns (id);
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
    id uuid   PRIMARY KEY
);

-- The keys under which the wallet posts the events that have been written.
CREATE TABLE wallet_keys (
    event_source_id uuid   NOT NULL,
    event_kind      text   NOT NULL,
    PRIMARY KEY (event_source_id, event_kind)
);
INSERT INTO wallet_keys
SELECT id, 'CommissionCredit' FROM accruals WHERE received_at IS NOT NULL
UNION ALL SELECT id, 'PayoutDebit' FROM order_items WHERE status = 'Paid'
UNION ALL SELECT id, 'ReferralCredit' FROM referrals JOIN history ON entity_id = id WHERE action = 'Approved'
UNION ALL SELECT id, 'Correction' FROM referrals JOIN history ON entity_id = id WHERE action = 'Approved' AND status = 'Cancelled'
UNION ALL SELECT CAST(CAST(payload AS json) ->> 'AdjustmentId' AS uuid), 'Adjustment' FROM outbox
          WHERE topic = 'pin.rewards.commission-distribution-adjusted.v1';

-- What the wallet has posted by hand, or under a key that was not among those when it was heard of.
CREATE TABLE wallet_entries (
    id              uuid   PRIMARY KEY,
    holder_kind     text   NOT NULL,
    holder_id       uuid   NOT NULL,
    change          bigint NOT NULL,
    occurred_at     bigint NOT NULL,
    event_source_id uuid,
    event_kind      text,
    share_id        uuid,
    purpose         text  
);
CREATE INDEX wallet_entries_by_holder ON wallet_entries (holder_id);
CREATE INDEX wallet_entries_of_events ON wallet_entries (event_source_id) WHERE event_kind IS NOT NULL;

-- A deal counts once, however many accruals it has.
UPDATE agent_statistics SET deals_completed = counted.completed, deals_cancelled = counted.cancelled
FROM (SELECT agent_id, sum(stands) AS completed, sum(1 - stands) AS cancelled
      FROM (SELECT agent_id, max(CASE WHEN status = 'Cancelled' THEN 0 ELSE 1 END) AS stands FROM accruals
            GROUP BY agent_id, deal_id, developer_id) AS deals
      GROUP BY agent_id) AS counted
WHERE agent_statistics.agent_id = counted.agent_id;

CREATE TRIGGER registered_items_are_final BEFORE UPDATE OR DELETE ON receipt_compensations
    FOR EACH ROW WHEN (OLD.status = 'Registered') EXECUTE FUNCTION refuse('a registered receipt cannot be changed');
CREATE TRIGGER registered_items_are_all BEFORE INSERT ON receipt_compensations
    FOR EACH ROW WHEN (NEW.status = 'Registered') EXECUTE FUNCTION refuse('a registered receipt cannot be changed');
CREATE TRIGGER items_are_kept BEFORE TRUNCATE ON receipt_compensations EXECUTE FUNCTION refuse('nothing is deleted');
CREATE TRIGGER rows_are_kept BEFORE DELETE OR TRUNCATE ON compensations EXECUTE FUNCTION refuse('nothing is deleted');
CREATE TRIGGER rows_are_final BEFORE UPDATE OR DELETE OR TRUNCATE ON payout_returns
    EXECUTE FUNCTION refuse('an audit row cannot be changed');
