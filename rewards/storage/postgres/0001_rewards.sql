-- Amounts are kopecks. Times are microseconds since 1970. A column that ends in _ppm holds parts per million: 1% is 10000.
-- An entity's `seq` orders its lists.

CREATE TABLE service (
    schema_version bigint NOT NULL,
    -- Signs the addresses of exports.
    signing_key    bytea
);
INSERT INTO service VALUES (0, NULL);

CREATE TABLE rules (
    id             uuid   PRIMARY KEY,
    seq            bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version        bigint NOT NULL,
    created_at     bigint NOT NULL,
    created_by     text   NOT NULL,
    updated_at     bigint NOT NULL,
    updated_by     text   NOT NULL,
    developer_id   uuid   NOT NULL,
    status         text   NOT NULL CHECK (status IN ('Draft', 'Active', 'Inactive', 'Archived')),
    name           text   NOT NULL,
    basis          text   NOT NULL CHECK (basis IN ('BasePrice', 'FinalPrice')),
    percent_ppm    bigint NOT NULL CHECK (percent_ppm BETWEEN 1 AND 1000000),
    priority       bigint NOT NULL,
    effective_from bigint NOT NULL,
    effective_to   bigint CHECK (effective_to > effective_from),
    -- JSON, as the API shows it.
    conditions     text   NOT NULL
);
CREATE UNIQUE INDEX one_active_rule_per_priority ON rules (developer_id, priority) WHERE status = 'Active';
CREATE INDEX rules_by_developer ON rules (developer_id, seq);

CREATE TABLE policies (
    id               uuid   PRIMARY KEY,
    seq              bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version          bigint NOT NULL,
    created_at       bigint NOT NULL,
    created_by       text   NOT NULL,
    updated_at       bigint NOT NULL,
    updated_by       text   NOT NULL,
    agency_id        uuid   NOT NULL,
    status           text   NOT NULL CHECK (status IN ('Draft', 'Active', 'Archived')),
    name             text   NOT NULL,
    retention_ppm    bigint CHECK (retention_ppm BETWEEN 0 AND 1000000),
    retention_amount bigint CHECK (retention_amount >= 0),
    CHECK ((retention_ppm IS NULL) <> (retention_amount IS NULL))
);
CREATE UNIQUE INDEX one_active_policy_per_agency ON policies (agency_id) WHERE status = 'Active';
CREATE INDEX policies_by_agency ON policies (agency_id, seq);

CREATE TABLE policy_overrides (
    policy_id        uuid   NOT NULL REFERENCES policies (id),
    place            bigint NOT NULL,
    agent_id         uuid   NOT NULL,
    retention_ppm    bigint CHECK (retention_ppm BETWEEN 0 AND 1000000),
    retention_amount bigint CHECK (retention_amount >= 0),
    CHECK ((retention_ppm IS NULL) <> (retention_amount IS NULL)),
    PRIMARY KEY (policy_id, agent_id)
);

CREATE TABLE terms (
    id             uuid   PRIMARY KEY,
    seq            bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version        bigint NOT NULL,
    created_at     bigint NOT NULL,
    created_by     text   NOT NULL,
    updated_at     bigint NOT NULL,
    updated_by     text   NOT NULL,
    agency_id      uuid,
    points_ppm     bigint NOT NULL CHECK (points_ppm BETWEEN 2500 AND 15000),
    effective_from bigint NOT NULL,
    effective_to   bigint CHECK (effective_to > effective_from)
);
CREATE INDEX terms_by_agency ON terms (agency_id);

CREATE TABLE referral_rates (
    id             uuid   PRIMARY KEY,
    seq            bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version        bigint NOT NULL,
    created_at     bigint NOT NULL,
    created_by     text   NOT NULL,
    updated_at     bigint NOT NULL,
    updated_by     text   NOT NULL,
    partner_id     uuid,
    developer_id   uuid,
    percent_ppm    bigint NOT NULL CHECK (percent_ppm BETWEEN 1 AND 1000000),
    effective_from bigint NOT NULL,
    effective_to   bigint CHECK (effective_to > effective_from)
);
CREATE INDEX referral_rates_by_partner ON referral_rates (partner_id);

-- Whoever changes an accrual or a referral first locks its deal's row.
CREATE TABLE deals (
    id           uuid   PRIMARY KEY,
    cancelled_at bigint
);

CREATE TABLE accruals (
    id               uuid   PRIMARY KEY,
    seq              bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version          bigint NOT NULL,
    created_at       bigint NOT NULL,
    created_by       text   NOT NULL,
    updated_at       bigint NOT NULL,
    updated_by       text   NOT NULL,
    deal_id          uuid   NOT NULL REFERENCES deals (id),
    developer_id     uuid   NOT NULL,
    agency_id        uuid   NOT NULL,
    agent_id         uuid   NOT NULL,
    completed_at     bigint NOT NULL,
    status           text   NOT NULL
        CHECK (status IN ('PendingConfirmation', 'Confirmed', 'MoneyReceived', 'Paid', 'Cancelled')),
    -- The gross. The agency's share is what the fee and the agent's share leave of it.
    amount           bigint NOT NULL CHECK (amount > fee),
    -- The rule, the terms and the policy as they were when they were applied. A manual accrual has a reason and no rule.
    rule_id          uuid,
    rule_name        text,
    rule_basis       text,
    rule_percent_ppm bigint,
    rule_priority    bigint,
    basis_amount     bigint NOT NULL CHECK (basis_amount >= 0),
    terms_id         uuid,
    points_ppm       bigint NOT NULL,
    fee              bigint NOT NULL CHECK (fee >= 0),
    reason           text   CHECK ((reason IS NULL) <> (rule_id IS NULL)),
    policy_id        uuid,
    retention_ppm    bigint,
    retention_amount bigint,
    agent_amount     bigint CHECK (agent_amount BETWEEN 0 AND amount - fee),
    confirmed_at     bigint,
    received_at      bigint,
    paid_at          bigint,
    cancel_reason    text   CHECK ((cancel_reason IS NULL) <> (status = 'Cancelled')),
    deal_cancelled   bigint NOT NULL CHECK (deal_cancelled IN (0, 1))
);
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
    id             uuid   PRIMARY KEY,
    seq            bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version        bigint NOT NULL,
    created_at     bigint NOT NULL,
    created_by     text   NOT NULL,
    updated_at     bigint NOT NULL,
    updated_by     text   NOT NULL,
    deal_id        uuid   NOT NULL REFERENCES deals (id),
    developer_id   uuid   NOT NULL,
    partner_id     uuid   NOT NULL,
    bond_id        uuid   NOT NULL,
    has_agent      bigint NOT NULL CHECK (has_agent IN (0, 1)),
    completed_at   bigint NOT NULL,
    rate_id        uuid   NOT NULL,
    percent_ppm    bigint NOT NULL,
    basis_amount   bigint NOT NULL,
    status         text   NOT NULL CHECK (status IN ('Pending', 'Approved', 'Paid', 'Cancelled')),
    amount         bigint NOT NULL CHECK (amount > 0),
    paid_at        bigint,
    cancel_reason  text   CHECK ((cancel_reason IS NULL) <> (status = 'Cancelled')),
    deal_cancelled bigint NOT NULL CHECK (deal_cancelled IN (0, 1)),
    replaces_id    uuid   REFERENCES referrals (id)
);
CREATE UNIQUE INDEX one_first_referral_per_deal ON referrals (deal_id) WHERE replaces_id IS NULL;
CREATE UNIQUE INDEX one_successor_per_referral ON referrals (replaces_id) WHERE replaces_id IS NOT NULL;
CREATE INDEX referrals_by_deal ON referrals (deal_id);
CREATE INDEX referrals_by_status ON referrals (status, seq);
CREATE INDEX referrals_by_partner ON referrals (partner_id, seq);
CREATE INDEX referrals_by_completion ON referrals (completed_at);

CREATE TABLE receipts (
    id                uuid   PRIMARY KEY,
    seq               bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version           bigint NOT NULL,
    created_at        bigint NOT NULL,
    created_by        text   NOT NULL,
    updated_at        bigint NOT NULL,
    updated_by        text   NOT NULL,
    number            text   NOT NULL UNIQUE,
    status            text   NOT NULL CHECK (status IN ('Draft', 'Registered', 'Cancelled')),
    developer_id      uuid   NOT NULL,
    amount            bigint NOT NULL CHECK (amount >= 0),
    received_at       bigint NOT NULL,
    payment_reference text,
    UNIQUE (id, status)
);
CREATE UNIQUE INDEX one_receipt_per_payment ON receipts (developer_id, payment_reference) WHERE status <> 'Cancelled';
CREATE INDEX receipts_by_status ON receipts (status, seq);

-- How many receipts each year has had.
CREATE TABLE receipt_series (
    prefix text   PRIMARY KEY,
    issued bigint NOT NULL
);

-- An item follows its receipt's status, so that an index can keep an accrual out of a second one. So do those of orders.
CREATE TABLE receipt_items (
    receipt_id uuid   NOT NULL,
    status     text   NOT NULL,
    place      bigint NOT NULL,
    accrual_id uuid   NOT NULL REFERENCES accruals (id),
    PRIMARY KEY (receipt_id, place),
    FOREIGN KEY (receipt_id, status) REFERENCES receipts (id, status) ON UPDATE CASCADE
);
CREATE UNIQUE INDEX one_receipt_per_accrual ON receipt_items (accrual_id) WHERE status <> 'Cancelled';

CREATE TABLE orders (
    id         uuid   PRIMARY KEY,
    seq        bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version    bigint NOT NULL,
    created_at bigint NOT NULL,
    created_by text   NOT NULL,
    updated_at bigint NOT NULL,
    updated_by text   NOT NULL,
    kind       text   NOT NULL CHECK (kind IN ('AgencyCommission', 'ReferralReward')),
    company_id uuid   NOT NULL,
    status     text   NOT NULL CHECK (status IN ('Draft', 'PendingPayment', 'Paid', 'Rejected', 'Cancelled')),
    amount     bigint NOT NULL CHECK (amount > 0),
    paid_at    bigint CHECK ((paid_at IS NULL) <> (status = 'Paid')),
    reason     text,
    UNIQUE (id, status)
);
CREATE INDEX orders_by_company ON orders (company_id, kind, seq);

CREATE TABLE order_items (
    id           uuid   PRIMARY KEY,
    seq          bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    order_id     uuid   NOT NULL,
    status       text   NOT NULL,
    place        bigint NOT NULL,
    accrual_id   uuid   REFERENCES accruals (id),
    referral_id  uuid   REFERENCES referrals (id),
    recipient_id uuid   NOT NULL,
    amount       bigint NOT NULL CHECK (amount > 0),
    CHECK ((accrual_id IS NULL) <> (referral_id IS NULL)),
    UNIQUE (order_id, place),
    FOREIGN KEY (order_id, status) REFERENCES orders (id, status) ON UPDATE CASCADE
);
CREATE UNIQUE INDEX one_order_per_accrual ON order_items (accrual_id) WHERE status IN ('Draft', 'PendingPayment', 'Paid');
CREATE UNIQUE INDEX one_order_per_referral ON order_items (referral_id) WHERE status IN ('Draft', 'PendingPayment', 'Paid');
CREATE INDEX order_items_by_recipient ON order_items (recipient_id, seq);

CREATE TABLE exports (
    id         uuid   PRIMARY KEY,
    seq        bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    version    bigint NOT NULL,
    created_at bigint NOT NULL,
    created_by text   NOT NULL,
    updated_at bigint NOT NULL,
    updated_by text   NOT NULL,
    company_id uuid   NOT NULL,
    report     text   NOT NULL,
    first_day  text   NOT NULL,
    last_day   text   NOT NULL,
    lang       text   NOT NULL,
    status     text   NOT NULL CHECK (status IN ('Pending', 'Ready', 'Failed')),
    failure    text,
    kept_until bigint
);
CREATE INDEX exports_by_company ON exports (company_id, seq);
CREATE INDEX exports_by_status ON exports (status, seq);

CREATE TABLE export_files (
    export_id uuid  PRIMARY KEY REFERENCES exports (id),
    content   bytea NOT NULL
);

CREATE TABLE downloads (
    export_id uuid   NOT NULL REFERENCES exports (id),
    action    text   NOT NULL DEFAULT 'ExportSensitive',
    actor     text   NOT NULL,
    at        bigint NOT NULL
);

-- One row for each version of each entity.
CREATE TABLE history (
    entity_id uuid   NOT NULL,
    version   bigint NOT NULL,
    action    text   NOT NULL,
    actor     text   NOT NULL,
    at        bigint NOT NULL,
    reason    text,
    PRIMARY KEY (entity_id, version)
);

CREATE TABLE adjustments (
    entity_id     uuid   NOT NULL,
    version       bigint NOT NULL,
    kind          text   NOT NULL,
    amount_before bigint NOT NULL,
    amount_after  bigint NOT NULL,
    reason        text   NOT NULL CHECK (reason <> ''),
    actor         text   NOT NULL,
    at            bigint NOT NULL,
    -- What it did to the share of a confirmed accrual's agent.
    agent_id      uuid,
    agent_change  bigint NOT NULL,
    PRIMARY KEY (entity_id, version)
);

-- What was asked for under an id of the caller's own, so that a repeat is told from another request.
CREATE TABLE creations (
    id          uuid  PRIMARY KEY,
    fingerprint bytea NOT NULL
);

-- Transactions commit in any order, so an event gets its position only after its commit.
CREATE TABLE outbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    position    bigint,
    topic       text   NOT NULL,
    key         uuid   NOT NULL,
    message_id  uuid   NOT NULL,
    traceparent text   NOT NULL,
    payload     text   NOT NULL
);
CREATE UNIQUE INDEX outbox_by_position ON outbox (position) WHERE position IS NOT NULL;
CREATE INDEX outbox_by_key ON outbox (key);
CREATE INDEX outbox_without_position ON outbox (id) WHERE position IS NULL;

CREATE TABLE agent_statistics (
    agent_id        uuid   PRIMARY KEY,
    deals_completed bigint NOT NULL,
    deals_cancelled bigint NOT NULL,
    accrued         bigint NOT NULL,
    paid            bigint NOT NULL
);

CREATE TABLE bonds (
    id          uuid   PRIMARY KEY,
    partner_id  uuid   NOT NULL,
    investor_id uuid   NOT NULL,
    created_at  bigint NOT NULL,
    closed_at   bigint
);
CREATE INDEX bonds_by_investor ON bonds (investor_id);

CREATE TABLE fixations (
    id          uuid   PRIMARY KEY,
    agent_id    uuid   NOT NULL,
    approved_at bigint NOT NULL
);
CREATE INDEX fixations_by_agent ON fixations (agent_id);

CREATE TABLE memberships (
    agent_id   uuid   PRIMARY KEY,
    changed_at bigint NOT NULL,
    agency_id  uuid
);
CREATE INDEX memberships_by_agency ON memberships (agency_id);

CREATE TABLE layouts (
    kind         text NOT NULL CHECK (kind IN ('Layout', 'LayoutGroup')),
    id           uuid NOT NULL,
    developer_id uuid NOT NULL,
    PRIMARY KEY (id, kind)
);

-- Completed deals that no rule fitted. One stays here after it has got its accrual.
CREATE TABLE unpriced_deals (
    deal_id       uuid   PRIMARY KEY,
    developer_id  uuid   NOT NULL,
    agency_id     uuid   NOT NULL,
    agent_id      uuid   NOT NULL,
    completed_at  bigint NOT NULL,
    property_type text   NOT NULL,
    final_price   bigint NOT NULL
);
CREATE INDEX unpriced_deals_by_developer ON unpriced_deals (developer_id, completed_at);
CREATE INDEX unpriced_deals_by_completion ON unpriced_deals (completed_at);

CREATE TABLE directory (
    id         uuid   PRIMARY KEY,
    name       text   NOT NULL,
    searchable text   NOT NULL,
    kind       text   CHECK (kind IN ('Developer', 'Agency', 'Partner'))
);

CREATE TABLE letters (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash         bytea  NOT NULL UNIQUE,
    topic        text   NOT NULL,
    place        text   NOT NULL,
    key          bytea,
    value        bytea,
    traceparent  text,
    code         text   NOT NULL,
    reason       text   NOT NULL,
    refused_at   bigint NOT NULL,
    status       text   NOT NULL CHECK (status IN ('Open', 'Resolved', 'Dismissed')),
    closed_at    bigint,
    closed_by    text,
    close_reason text
);
CREATE INDEX letters_by_status ON letters (status, id);

-- What operators did to where the topics are read from.
CREATE TABLE rewinds (
    places text   NOT NULL,
    actor  text   NOT NULL,
    at     bigint NOT NULL,
    reason text   NOT NULL
);

CREATE TABLE offsets (
    topic       text   NOT NULL,
    partition   bigint NOT NULL,
    next_offset bigint NOT NULL,
    epoch       bigint NOT NULL,
    last_offset bigint,
    last_hash   bytea,
    fault       text,
    PRIMARY KEY (topic, partition)
);

CREATE TABLE partition_ends (
    topic        text   NOT NULL,
    partition    bigint NOT NULL,
    end_offset   bigint NOT NULL,
    seen_at      bigint NOT NULL,
    is_compacted bigint NOT NULL,
    PRIMARY KEY (topic, partition)
);

CREATE TABLE publisher (
    position      bigint NOT NULL,
    lease_holder  uuid,
    lease_renewal bigint NOT NULL
);
INSERT INTO publisher VALUES (0, NULL, 0);

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0];
END $$;

CREATE TRIGGER registered_receipt_is_final BEFORE UPDATE ON receipts
    FOR EACH ROW WHEN (OLD.status = 'Registered') EXECUTE FUNCTION refuse('a registered receipt cannot be changed');
CREATE TRIGGER registered_items_are_final BEFORE UPDATE OR DELETE ON receipt_items
    FOR EACH ROW WHEN (OLD.status = 'Registered') EXECUTE FUNCTION refuse('a registered receipt cannot be changed');
CREATE TRIGGER registered_items_are_all BEFORE INSERT ON receipt_items
    FOR EACH ROW WHEN (NEW.status = 'Registered') EXECUTE FUNCTION refuse('a registered receipt cannot be changed');
CREATE TRIGGER events_are_final BEFORE UPDATE OF topic, key, payload OR DELETE ON outbox
    EXECUTE FUNCTION refuse('an event cannot be changed');
CREATE TRIGGER items_are_kept BEFORE TRUNCATE ON receipt_items EXECUTE FUNCTION refuse('nothing is deleted');

DO $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['history', 'adjustments', 'downloads', 'rewinds'] LOOP
        EXECUTE format('CREATE TRIGGER rows_are_final BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                        EXECUTE FUNCTION refuse(''an audit row cannot be changed'')', name);
    END LOOP;
    FOREACH name IN ARRAY ARRAY['rules', 'policies', 'terms', 'referral_rates', 'accruals', 'referrals', 'receipts', 'orders'] LOOP
        EXECUTE format('CREATE TRIGGER rows_are_kept BEFORE DELETE OR TRUNCATE ON %I
                        EXECUTE FUNCTION refuse(''nothing is deleted'')', name);
    END LOOP;
END $$;
