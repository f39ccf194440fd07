-- SQLite has no exact decimals, so amounts stay kopecks. Ids are Guids as text, and times are RFC 3339 in UTC.
-- SQLite has no functions of a schema's own either, so the program spells out the two in capitals.
CREATE VIEW IF NOT EXISTS report_balances AS
SELECT GUID(account_id), account_kind, GUID(holder_id), balance AS balance_kopecks FROM balances;

CREATE VIEW IF NOT EXISTS report_facts AS
SELECT position,
       CASE kind WHEN 1 THEN 'CommissionCredit' WHEN 2 THEN 'PayoutDebit' WHEN 3 THEN 'ReferralCredit'
                 WHEN 4 THEN 'Correction' WHEN 5 THEN 'Adjustment' WHEN 6 THEN 'Compensation'
                 WHEN 7 THEN 'CompensationReversal' WHEN 8 THEN 'PayoutReturn' WHEN 9 THEN 'DebtIncurred'
                 WHEN 10 THEN 'DebtRepaid' END AS kind,
       GUID(source_id), TIME(occurred_at), TIME(recorded_at), TIME(booked_at), amount AS amount_kopecks,
       GUID(agency_id), GUID(receipt_id), GUID(payout_order_id), purpose, actor, reason
FROM (SELECT position, occurred_at, recorded_at, coalesce(booked_at, occurred_at) AS booked_at, amount, agency_id,
             receipt_id, payout_order_id, purpose, actor, reason FROM facts)
JOIN journal USING (position);

CREATE VIEW IF NOT EXISTS report_entries AS
SELECT position, GUID(account_id), account_kind, GUID(holder_id),
       CASE WHEN amount < 0 THEN 'Debit' ELSE 'Credit' END AS direction,
       amount AS amount_kopecks, balance_after AS balance_kopecks,
       kind, source_id, fact.occurred_at, recorded_at, fact.booked_at,
       agency_id, receipt_id, payout_order_id, purpose, actor, reason
FROM (SELECT account_id, account_kind, holder_id, position, amount, balance_after
      FROM entries JOIN balances USING (account_id)
      UNION ALL
      SELECT account_id, account_kind, holder_id, position, settlement_change, settlement_after
      FROM balances JOIN facts ON account_kind = 'PlatformSettlement' AND settlement_change IS NOT NULL
      UNION ALL
      SELECT account_id, account_kind, holder_id, position, revenue_change, revenue_after
      FROM balances JOIN facts ON account_kind = 'PlatformRevenue' AND revenue_change IS NOT NULL) entries
JOIN report_facts fact USING (position);
