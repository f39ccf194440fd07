-- Amounts are rubles. Multiplying a numeric by 0.01 is exact.
CREATE OR REPLACE VIEW report_balances AS
SELECT account_id, account_kind, holder_id, balance * 0.01 AS balance FROM balances;

CREATE OR REPLACE VIEW report_facts AS
SELECT position,
       CASE kind WHEN 1 THEN 'CommissionCredit' WHEN 2 THEN 'PayoutDebit' WHEN 3 THEN 'ReferralCredit'
                 WHEN 4 THEN 'Correction' WHEN 5 THEN 'Adjustment' WHEN 6 THEN 'Compensation'
                 WHEN 7 THEN 'CompensationReversal' WHEN 8 THEN 'PayoutReturn' WHEN 9 THEN 'DebtIncurred'
                 WHEN 10 THEN 'DebtRepaid' END AS kind,
       source_id,
       timestamptz 'epoch' + CAST(occurred_at || ' microseconds' AS interval) AS occurred_at,
       timestamptz 'epoch' + CAST(recorded_at || ' microseconds' AS interval) AS recorded_at,
       timestamptz 'epoch' + CAST(coalesce(booked_at, occurred_at) || ' microseconds' AS interval) AS booked_at,
       amount * 0.01 AS amount, agency_id, receipt_id, payout_order_id, purpose, actor, reason
FROM facts JOIN journal USING (position);

-- Each branch has its own joins, so that a condition on any column reaches that column's index.
CREATE OR REPLACE VIEW report_entries AS
SELECT position, account_id, account_kind, holder_id,
       CASE WHEN change < 0 THEN 'Debit' ELSE 'Credit' END AS direction,
       change * 0.01 AS amount, balance_after * 0.01 AS balance,
       kind, source_id, occurred_at, recorded_at, booked_at,
       agency_id, receipt_id, payout_order_id, purpose, actor, reason
FROM (SELECT account_id, account_kind, holder_id, entries.amount AS change, balance_after, fact.*
      FROM entries JOIN balances USING (account_id) JOIN report_facts fact USING (position)
      UNION ALL
      SELECT account_id, account_kind, holder_id, settlement_change, settlement_after, fact.*
      FROM balances, facts JOIN report_facts fact USING (position)
      WHERE account_kind = 'PlatformSettlement' AND settlement_change IS NOT NULL
      UNION ALL
      SELECT account_id, account_kind, holder_id, revenue_change, revenue_after, fact.*
      FROM balances, facts JOIN report_facts fact USING (position)
      WHERE account_kind = 'PlatformRevenue' AND revenue_change IS NOT NULL) entries;

DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'wallet_analyst') THEN
        GRANT SELECT ON report_balances, report_facts, report_entries TO wallet_analyst;
    END IF;
END $$;
