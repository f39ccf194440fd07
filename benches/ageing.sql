-- Takes the accruals and referrals of all but the last weeks through their receipts and payouts, which users would take
-- hours to do. A developer pays once a day, and so does each agency. Times are in microseconds.
SET search_path = rewards;
SET session_replication_role = replica;
SET work_mem = '256MB';

CREATE TEMP TABLE aged AS
SELECT id, developer_id, agency_id, agent_id, amount, (amount - fee) / 2 AS share,
       CASE seq % 20 WHEN 0 THEN 'Confirmed' WHEN 1 THEN 'MoneyReceived' ELSE 'Paid' END AS status,
       (completed_at / 86400000000 + 10 + seq % 11) * 86400000000 AS received_at,
       (completed_at / 86400000000 + 15 + seq % 11) * 86400000000 AS paid_at
FROM accruals
WHERE status = 'PendingConfirmation' AND completed_at < extract(epoch FROM timestamptz '2026-06-10') * 1000000;

UPDATE accruals
SET status = aged.status, version = array_position(ARRAY['Confirmed', 'MoneyReceived', 'Paid'], aged.status) + 1,
    agent_amount = share, created_at = completed_at, confirmed_at = completed_at + 86400000000,
    received_at = CASE WHEN aged.status <> 'Confirmed' THEN aged.received_at END,
    paid_at = CASE WHEN aged.status = 'Paid' THEN aged.paid_at END
FROM aged WHERE accruals.id = aged.id;

INSERT INTO history (entity_id, version, action, actor, at)
SELECT id, version, action, agent_id, paid_at
FROM aged JOIN (VALUES (2, 'Confirmed'), (3, 'MoneyReceived'), (4, 'Paid')) AS steps (version, action)
    ON version <= array_position(ARRAY['Confirmed', 'MoneyReceived', 'Paid'], status) + 1;

INSERT INTO receipts (id, version, created_at, created_by, updated_at, updated_by, number, status, developer_id, amount, received_at)
SELECT md5(developer_id || ' ' || received_at)::uuid, 2, received_at, 'bench', received_at, 'bench',
       'RC-2026-' || (SELECT count(*) FROM receipts) + row_number() OVER (ORDER BY received_at), 'Registered',
       developer_id, sum(amount), received_at
FROM aged WHERE status <> 'Confirmed' GROUP BY developer_id, received_at ORDER BY received_at;

INSERT INTO receipt_items (receipt_id, status, place, accrual_id)
SELECT md5(developer_id || ' ' || received_at)::uuid, 'Registered', row_number() OVER (PARTITION BY developer_id, received_at), id
FROM aged WHERE status <> 'Confirmed';

INSERT INTO receipt_series SELECT 'RC-2026-', count(*) FROM receipts ON CONFLICT (prefix) DO UPDATE SET issued = excluded.issued;

CREATE TEMP TABLE items AS
WITH paid AS (
    UPDATE referrals SET status = 'Paid', paid_at = (completed_at / 86400000000 + 15) * 86400000000
    WHERE status = 'Pending' AND completed_at < extract(epoch FROM timestamptz '2026-06-10') * 1000000
    RETURNING id, partner_id, amount, paid_at
)
SELECT md5(agency_id || ' ' || paid_at)::uuid AS order_id, 'AgencyCommission' AS kind, agency_id AS company_id, paid_at,
       id AS accrual_id, NULL::uuid AS referral_id, agent_id AS recipient_id, share AS amount
FROM aged WHERE status = 'Paid' AND share > 0
UNION ALL
SELECT md5(now() || ' ' || paid_at)::uuid, 'ReferralReward', '00000000-0000-0000-0000-000000000919', paid_at,
       NULL, id, partner_id, amount
FROM paid;

INSERT INTO orders (id, version, created_at, created_by, updated_at, updated_by, number, kind, company_id, status, amount, paid_at)
SELECT order_id, 3, paid_at, 'bench', paid_at, 'bench',
       'PO-2026-' || (SELECT count(*) FROM orders) + row_number() OVER (ORDER BY paid_at), kind, company_id, 'Paid',
       sum(amount), paid_at
FROM items GROUP BY order_id, kind, company_id, paid_at ORDER BY paid_at;

INSERT INTO order_items (id, order_id, status, place, accrual_id, referral_id, recipient_id, amount)
SELECT gen_random_uuid(), order_id, 'Paid', row_number() OVER (PARTITION BY order_id), accrual_id, referral_id, recipient_id, amount
FROM items ORDER BY paid_at, order_id;
