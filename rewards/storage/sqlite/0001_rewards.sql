-- The file of the same name for PostgreSQL says what each table is for.

CREATE TABLE service (
    schema_version INTEGER NOT NULL,
    signing_key    BLOB
) STRICT;
INSERT INTO service VALUES (0, NULL);

CREATE TABLE rules (
    id             BLOB    NOT NULL UNIQUE,
    seq            INTEGER PRIMARY KEY,
    version        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    created_by     TEXT    NOT NULL,
    updated_at     INTEGER NOT NULL,
    updated_by     TEXT    NOT NULL,
    developer_id   BLOB    NOT NULL,
    status         TEXT    NOT NULL CHECK (status IN ('Draft', 'Active', 'Inactive', 'Archived')),
    name           TEXT    NOT NULL,
    basis          TEXT    NOT NULL CHECK (basis IN ('BasePrice', 'FinalPrice')),
    percent_ppm    INTEGER NOT NULL CHECK (percent_ppm BETWEEN 1 AND 1000000),
    priority       INTEGER NOT NULL,
    effective_from INTEGER NOT NULL,
    effective_to   INTEGER CHECK (effective_to > effective_from),
    conditions     TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_active_rule_per_priority ON rules (developer_id, priority) WHERE status = 'Active';
CREATE INDEX rules_by_developer ON rules (developer_id, seq);

CREATE TABLE policies (
    id               BLOB    NOT NULL UNIQUE,
    seq              INTEGER PRIMARY KEY,
    version          INTEGER NOT NULL,
    created_at       INTEGER NOT NULL,
    created_by       TEXT    NOT NULL,
    updated_at       INTEGER NOT NULL,
    updated_by       TEXT    NOT NULL,
    agency_id        BLOB    NOT NULL,
    status           TEXT    NOT NULL CHECK (status IN ('Draft', 'Active', 'Archived')),
    name             TEXT    NOT NULL,
    retention_ppm    INTEGER CHECK (retention_ppm BETWEEN 0 AND 1000000),
    retention_amount INTEGER CHECK (retention_amount >= 0),
    CHECK ((retention_ppm IS NULL) <> (retention_amount IS NULL))
) STRICT;
CREATE UNIQUE INDEX one_active_policy_per_agency ON policies (agency_id) WHERE status = 'Active';
CREATE INDEX policies_by_agency ON policies (agency_id, seq);

CREATE TABLE policy_overrides (
    policy_id        BLOB    NOT NULL REFERENCES policies (id),
    place            INTEGER NOT NULL,
    agent_id         BLOB    NOT NULL,
    retention_ppm    INTEGER CHECK (retention_ppm BETWEEN 0 AND 1000000),
    retention_amount INTEGER CHECK (retention_amount >= 0),
    CHECK ((retention_ppm IS NULL) <> (retention_amount IS NULL)),
    PRIMARY KEY (policy_id, agent_id)
) STRICT;

CREATE TABLE terms (
    id             BLOB    NOT NULL UNIQUE,
    seq            INTEGER PRIMARY KEY,
    version        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    created_by     TEXT    NOT NULL,
    updated_at     INTEGER NOT NULL,
    updated_by     TEXT    NOT NULL,
    agency_id      BLOB,
    points_ppm     INTEGER NOT NULL CHECK (points_ppm BETWEEN 2500 AND 15000),
    effective_from INTEGER NOT NULL,
    effective_to   INTEGER CHECK (effective_to > effective_from)
) STRICT;
CREATE INDEX terms_by_agency ON terms (agency_id);

CREATE TABLE referral_rates (
    id             BLOB    NOT NULL UNIQUE,
    seq            INTEGER PRIMARY KEY,
    version        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    created_by     TEXT    NOT NULL,
    updated_at     INTEGER NOT NULL,
    updated_by     TEXT    NOT NULL,
    partner_id     BLOB,
    developer_id   BLOB,
    percent_ppm    INTEGER NOT NULL CHECK (percent_ppm BETWEEN 1 AND 1000000),
    effective_from INTEGER NOT NULL,
    effective_to   INTEGER CHECK (effective_to > effective_from)
) STRICT;
CREATE INDEX referral_rates_by_partner ON referral_rates (partner_id);

CREATE TABLE deals (
    id           BLOB    PRIMARY KEY,
    cancelled_at INTEGER
) STRICT;

CREATE TABLE accruals (
    id               BLOB    NOT NULL UNIQUE,
    seq              INTEGER PRIMARY KEY,
    version          INTEGER NOT NULL,
    created_at       INTEGER NOT NULL,
    created_by       TEXT    NOT NULL,
    updated_at       INTEGER NOT NULL,
    updated_by       TEXT    NOT NULL,
    deal_id          BLOB    NOT NULL REFERENCES deals (id),
    developer_id     BLOB    NOT NULL,
    agency_id        BLOB    NOT NULL,
    agent_id         BLOB    NOT NULL,
    completed_at     INTEGER NOT NULL,
    status           TEXT    NOT NULL
        CHECK (status IN ('PendingConfirmation', 'Confirmed', 'MoneyReceived', 'Paid', 'Cancelled')),
    amount           INTEGER NOT NULL CHECK (amount > fee),
    rule_id          BLOB,
    rule_name        TEXT,
    rule_basis       TEXT,
    rule_percent_ppm INTEGER,
    rule_priority    INTEGER,
    basis_amount     INTEGER NOT NULL CHECK (basis_amount >= 0),
    terms_id         BLOB,
    points_ppm       INTEGER NOT NULL,
    fee              INTEGER NOT NULL CHECK (fee >= 0),
    reason           TEXT    CHECK ((reason IS NULL) <> (rule_id IS NULL)),
    policy_id        BLOB,
    retention_ppm    INTEGER,
    retention_amount INTEGER,
    agent_amount     INTEGER CHECK (agent_amount BETWEEN 0 AND amount - fee),
    confirmed_at     INTEGER,
    received_at      INTEGER,
    paid_at          INTEGER,
    cancel_reason    TEXT    CHECK ((cancel_reason IS NULL) <> (status = 'Cancelled')),
    deal_cancelled   INTEGER NOT NULL CHECK (deal_cancelled IN (0, 1))
) STRICT;
-- Only one from a rule. It also finds a deal's manual ones, which saves every change a second index of random keys.
CREATE UNIQUE INDEX one_accrual_per_deal ON accruals (deal_id, (CASE WHEN rule_id IS NULL THEN seq ELSE 0 END));
CREATE INDEX accruals_by_status ON accruals (status, seq);
CREATE INDEX accruals_by_developer ON accruals (developer_id, seq);
CREATE INDEX accruals_by_developer_and_status ON accruals (developer_id, status, seq);
CREATE INDEX accruals_by_agency ON accruals (agency_id, seq);
CREATE INDEX accruals_by_agency_and_status ON accruals (agency_id, status, seq);
CREATE INDEX accruals_by_agent ON accruals (agent_id, seq);
CREATE INDEX accruals_awaiting_receipt ON accruals (confirmed_at) WHERE status = 'Confirmed';

CREATE TABLE referrals (
    id             BLOB    NOT NULL UNIQUE,
    seq            INTEGER PRIMARY KEY,
    version        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    created_by     TEXT    NOT NULL,
    updated_at     INTEGER NOT NULL,
    updated_by     TEXT    NOT NULL,
    deal_id        BLOB    NOT NULL REFERENCES deals (id),
    developer_id   BLOB    NOT NULL,
    partner_id     BLOB    NOT NULL,
    bond_id        BLOB    NOT NULL,
    has_agent      INTEGER NOT NULL CHECK (has_agent IN (0, 1)),
    completed_at   INTEGER NOT NULL,
    rate_id        BLOB    NOT NULL,
    percent_ppm    INTEGER NOT NULL,
    basis_amount   INTEGER NOT NULL,
    status         TEXT    NOT NULL CHECK (status IN ('Pending', 'Approved', 'Paid', 'Cancelled')),
    amount         INTEGER NOT NULL CHECK (amount > 0),
    paid_at        INTEGER,
    cancel_reason  TEXT    CHECK ((cancel_reason IS NULL) <> (status = 'Cancelled')),
    deal_cancelled INTEGER NOT NULL CHECK (deal_cancelled IN (0, 1)),
    replaces_id    BLOB    REFERENCES referrals (id)
) STRICT;
CREATE UNIQUE INDEX one_first_referral_per_deal ON referrals (deal_id) WHERE replaces_id IS NULL;
CREATE UNIQUE INDEX one_successor_per_referral ON referrals (replaces_id) WHERE replaces_id IS NOT NULL;
CREATE INDEX referrals_by_deal ON referrals (deal_id);
CREATE INDEX referrals_by_status ON referrals (status, seq);
CREATE INDEX referrals_by_partner ON referrals (partner_id, seq);
CREATE INDEX referrals_by_completion ON referrals (completed_at);

CREATE TABLE receipts (
    id                BLOB    NOT NULL UNIQUE,
    seq               INTEGER PRIMARY KEY,
    version           INTEGER NOT NULL,
    created_at        INTEGER NOT NULL,
    created_by        TEXT    NOT NULL,
    updated_at        INTEGER NOT NULL,
    updated_by        TEXT    NOT NULL,
    number            TEXT    NOT NULL UNIQUE,
    status            TEXT    NOT NULL CHECK (status IN ('Draft', 'Registered', 'Cancelled')),
    developer_id      BLOB    NOT NULL,
    amount            INTEGER NOT NULL CHECK (amount >= 0),
    received_at       INTEGER NOT NULL,
    payment_reference TEXT,
    UNIQUE (id, status)
) STRICT;
CREATE UNIQUE INDEX one_receipt_per_payment ON receipts (developer_id, payment_reference) WHERE status <> 'Cancelled';
CREATE INDEX receipts_by_status ON receipts (status, seq);

CREATE TABLE receipt_series (
    prefix TEXT    PRIMARY KEY,
    issued INTEGER NOT NULL
) STRICT;

CREATE TABLE receipt_items (
    receipt_id BLOB    NOT NULL,
    status     TEXT    NOT NULL,
    place      INTEGER NOT NULL,
    accrual_id BLOB    NOT NULL REFERENCES accruals (id),
    PRIMARY KEY (receipt_id, place),
    FOREIGN KEY (receipt_id, status) REFERENCES receipts (id, status) ON UPDATE CASCADE
) STRICT;
CREATE UNIQUE INDEX one_receipt_per_accrual ON receipt_items (accrual_id) WHERE status <> 'Cancelled';

CREATE TABLE orders (
    id         BLOB    NOT NULL UNIQUE,
    seq        INTEGER PRIMARY KEY,
    version    INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    created_by TEXT    NOT NULL,
    updated_at INTEGER NOT NULL,
    updated_by TEXT    NOT NULL,
    kind       TEXT    NOT NULL CHECK (kind IN ('AgencyCommission', 'ReferralReward')),
    company_id BLOB    NOT NULL,
    status     TEXT    NOT NULL CHECK (status IN ('Draft', 'PendingPayment', 'Paid', 'Rejected', 'Cancelled')),
    amount     INTEGER NOT NULL CHECK (amount > 0),
    paid_at    INTEGER CHECK ((paid_at IS NULL) <> (status = 'Paid')),
    reason     TEXT,
    UNIQUE (id, status)
) STRICT;
CREATE INDEX orders_by_company ON orders (company_id, kind, seq);

CREATE TABLE order_items (
    id           BLOB    NOT NULL UNIQUE,
    seq          INTEGER PRIMARY KEY,
    order_id     BLOB    NOT NULL,
    status       TEXT    NOT NULL,
    place        INTEGER NOT NULL,
    accrual_id   BLOB    REFERENCES accruals (id),
    referral_id  BLOB    REFERENCES referrals (id),
    recipient_id BLOB    NOT NULL,
    amount       INTEGER NOT NULL CHECK (amount > 0),
    CHECK ((accrual_id IS NULL) <> (referral_id IS NULL)),
    UNIQUE (order_id, place),
    FOREIGN KEY (order_id, status) REFERENCES orders (id, status) ON UPDATE CASCADE
) STRICT;
CREATE UNIQUE INDEX one_order_per_accrual ON order_items (accrual_id) WHERE status IN ('Draft', 'PendingPayment', 'Paid');
CREATE UNIQUE INDEX one_order_per_referral ON order_items (referral_id) WHERE status IN ('Draft', 'PendingPayment', 'Paid');
CREATE INDEX order_items_by_recipient ON order_items (recipient_id, seq);

CREATE TABLE exports (
    id         BLOB    NOT NULL UNIQUE,
    seq        INTEGER PRIMARY KEY,
    version    INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    created_by TEXT    NOT NULL,
    updated_at INTEGER NOT NULL,
    updated_by TEXT    NOT NULL,
    company_id BLOB    NOT NULL,
    report     TEXT    NOT NULL,
    first_day  TEXT    NOT NULL,
    last_day   TEXT    NOT NULL,
    lang       TEXT    NOT NULL,
    status     TEXT    NOT NULL CHECK (status IN ('Pending', 'Ready', 'Failed')),
    failure    TEXT,
    kept_until INTEGER
) STRICT;
CREATE INDEX exports_by_company ON exports (company_id, seq);
CREATE INDEX exports_by_status ON exports (status, seq);

CREATE TABLE export_files (
    export_id BLOB PRIMARY KEY REFERENCES exports (id),
    content   BLOB NOT NULL
) STRICT;

CREATE TABLE downloads (
    export_id BLOB    NOT NULL REFERENCES exports (id),
    action    TEXT    NOT NULL DEFAULT 'ExportSensitive',
    actor     TEXT    NOT NULL,
    at        INTEGER NOT NULL
) STRICT;

CREATE TABLE history (
    entity_id BLOB    NOT NULL,
    version   INTEGER NOT NULL,
    action    TEXT    NOT NULL,
    actor     TEXT    NOT NULL,
    at        INTEGER NOT NULL,
    reason    TEXT,
    PRIMARY KEY (entity_id, version)
) STRICT;

CREATE TABLE adjustments (
    entity_id     BLOB    NOT NULL,
    version       INTEGER NOT NULL,
    kind          TEXT    NOT NULL,
    amount_before INTEGER NOT NULL,
    amount_after  INTEGER NOT NULL,
    reason        TEXT    NOT NULL CHECK (reason <> ''),
    actor         TEXT    NOT NULL,
    at            INTEGER NOT NULL,
    agent_id      BLOB,
    agent_change  INTEGER NOT NULL,
    PRIMARY KEY (entity_id, version)
) STRICT;

CREATE TABLE creations (
    id          BLOB PRIMARY KEY,
    fingerprint BLOB NOT NULL
) STRICT;

CREATE TABLE outbox (
    id          INTEGER PRIMARY KEY,
    position    INTEGER,
    topic       TEXT    NOT NULL,
    key         BLOB    NOT NULL,
    message_id  BLOB    NOT NULL,
    traceparent TEXT    NOT NULL,
    payload     TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX outbox_by_position ON outbox (position) WHERE position IS NOT NULL;
CREATE INDEX outbox_by_key ON outbox (key);
CREATE INDEX outbox_without_position ON outbox (id) WHERE position IS NULL;

CREATE TABLE agent_statistics (
    agent_id        BLOB    PRIMARY KEY,
    deals_completed INTEGER NOT NULL,
    deals_cancelled INTEGER NOT NULL,
    accrued         INTEGER NOT NULL,
    paid            INTEGER NOT NULL
) STRICT;

CREATE TABLE bonds (
    id          BLOB    PRIMARY KEY,
    partner_id  BLOB    NOT NULL,
    investor_id BLOB    NOT NULL,
    created_at  INTEGER NOT NULL,
    closed_at   INTEGER
) STRICT;
CREATE INDEX bonds_by_investor ON bonds (investor_id);

CREATE TABLE fixations (
    id          BLOB    PRIMARY KEY,
    agent_id    BLOB    NOT NULL,
    approved_at INTEGER NOT NULL
) STRICT;
CREATE INDEX fixations_by_agent ON fixations (agent_id);

CREATE TABLE memberships (
    agent_id   BLOB    PRIMARY KEY,
    changed_at INTEGER NOT NULL,
    agency_id  BLOB
) STRICT;
CREATE INDEX memberships_by_agency ON memberships (agency_id);

CREATE TABLE layouts (
    kind         TEXT NOT NULL CHECK (kind IN ('Layout', 'LayoutGroup')),
    id           BLOB NOT NULL,
    developer_id BLOB NOT NULL,
    PRIMARY KEY (id, kind)
) STRICT;

-- Completed deals that no rule fitted. One stays here after it has got its accrual.
CREATE TABLE unpriced_deals (
    deal_id       BLOB    PRIMARY KEY,
    developer_id  BLOB    NOT NULL,
    agency_id     BLOB    NOT NULL,
    agent_id      BLOB    NOT NULL,
    completed_at  INTEGER NOT NULL,
    property_type TEXT    NOT NULL,
    final_price   INTEGER NOT NULL
) STRICT;
CREATE INDEX unpriced_deals_by_developer ON unpriced_deals (developer_id, completed_at);
CREATE INDEX unpriced_deals_by_completion ON unpriced_deals (completed_at);

CREATE TABLE directory (
    id         BLOB    PRIMARY KEY,
    name       TEXT    NOT NULL,
    searchable TEXT    NOT NULL,
    kind       TEXT    CHECK (kind IN ('Developer', 'Agency', 'Partner'))
) STRICT;

CREATE TABLE letters (
    id           INTEGER PRIMARY KEY,
    hash         BLOB    NOT NULL UNIQUE,
    topic        TEXT    NOT NULL,
    place        TEXT    NOT NULL,
    key          BLOB,
    value        BLOB,
    traceparent  TEXT,
    code         TEXT    NOT NULL,
    reason       TEXT    NOT NULL,
    refused_at   INTEGER NOT NULL,
    status       TEXT    NOT NULL CHECK (status IN ('Open', 'Resolved', 'Dismissed')),
    closed_at    INTEGER,
    closed_by    TEXT,
    close_reason TEXT
) STRICT;
CREATE INDEX letters_by_status ON letters (status, id);

CREATE TABLE rewinds (
    places TEXT    NOT NULL,
    actor  TEXT    NOT NULL,
    at     INTEGER NOT NULL,
    reason TEXT    NOT NULL
) STRICT;

CREATE TABLE offsets (
    topic       TEXT    NOT NULL,
    partition   INTEGER NOT NULL,
    next_offset INTEGER NOT NULL,
    epoch       INTEGER NOT NULL,
    last_offset INTEGER,
    last_hash   BLOB,
    fault       TEXT,
    PRIMARY KEY (topic, partition)
) STRICT;

CREATE TABLE partition_ends (
    topic        TEXT    NOT NULL,
    partition    INTEGER NOT NULL,
    end_offset   INTEGER NOT NULL,
    seen_at      INTEGER NOT NULL,
    is_compacted INTEGER NOT NULL,
    PRIMARY KEY (topic, partition)
) STRICT;

CREATE TABLE publisher (
    position      INTEGER NOT NULL,
    lease_holder  BLOB,
    lease_renewal INTEGER NOT NULL
) STRICT;
INSERT INTO publisher VALUES (0, NULL, 0);

CREATE TRIGGER receipts_refuse_update BEFORE UPDATE ON receipts WHEN OLD.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER receipt_items_refuse_update BEFORE UPDATE ON receipt_items WHEN OLD.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER receipt_items_refuse_delete BEFORE DELETE ON receipt_items WHEN OLD.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;
CREATE TRIGGER receipt_items_refuse_insert BEFORE INSERT ON receipt_items WHEN NEW.status = 'Registered'
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;

CREATE TRIGGER history_refuse_update BEFORE UPDATE ON history
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER history_refuse_delete BEFORE DELETE ON history
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER adjustments_refuse_update BEFORE UPDATE ON adjustments
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER adjustments_refuse_delete BEFORE DELETE ON adjustments
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER downloads_refuse_update BEFORE UPDATE ON downloads
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER downloads_refuse_delete BEFORE DELETE ON downloads
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER rewinds_refuse_update BEFORE UPDATE ON rewinds
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER rewinds_refuse_delete BEFORE DELETE ON rewinds
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;

-- INSERT OR REPLACE deletes rows without firing the triggers above.
CREATE TRIGGER history_refuse_replace BEFORE INSERT ON history
WHEN EXISTS (SELECT 1 FROM history WHERE entity_id = NEW.entity_id AND version = NEW.version)
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER adjustments_refuse_replace BEFORE INSERT ON adjustments
WHEN EXISTS (SELECT 1 FROM adjustments WHERE entity_id = NEW.entity_id AND version = NEW.version)
BEGIN SELECT RAISE(ABORT, 'an audit row cannot be changed'); END;
CREATE TRIGGER receipts_refuse_replace BEFORE INSERT ON receipts
WHEN EXISTS (SELECT 1 FROM receipts WHERE id = NEW.id AND status = 'Registered')
BEGIN SELECT RAISE(ABORT, 'a registered receipt cannot be changed'); END;

CREATE TRIGGER rules_refuse_delete BEFORE DELETE ON rules
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER policies_refuse_delete BEFORE DELETE ON policies
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER terms_refuse_delete BEFORE DELETE ON terms
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER referral_rates_refuse_delete BEFORE DELETE ON referral_rates
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER accruals_refuse_delete BEFORE DELETE ON accruals
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER referrals_refuse_delete BEFORE DELETE ON referrals
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER receipts_refuse_delete BEFORE DELETE ON receipts
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER orders_refuse_delete BEFORE DELETE ON orders
BEGIN SELECT RAISE(ABORT, 'nothing is deleted'); END;
CREATE TRIGGER outbox_refuses_update BEFORE UPDATE OF topic, key, payload ON outbox
BEGIN SELECT RAISE(ABORT, 'an event cannot be changed'); END;
CREATE TRIGGER outbox_refuses_delete BEFORE DELETE ON outbox
BEGIN SELECT RAISE(ABORT, 'an event cannot be changed'); END;
