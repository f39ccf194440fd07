-- What a deal's completion said, and why it has no standing commission.
ALTER TABLE deals ADD COLUMN developer_id uuid;
ALTER TABLE deals ADD COLUMN agency_id uuid;
ALTER TABLE deals ADD COLUMN agent_id uuid;
ALTER TABLE deals ADD COLUMN investor_id uuid;
ALTER TABLE deals ADD COLUMN completed_at bigint;
ALTER TABLE deals ADD COLUMN property_type text;
ALTER TABLE deals ADD COLUMN layout_id uuid;
ALTER TABLE deals ADD COLUMN layout_group_id uuid;
ALTER TABLE deals ADD COLUMN rooms bigint;
ALTER TABLE deals ADD COLUMN area text;
ALTER TABLE deals ADD COLUMN base_price bigint;
ALTER TABLE deals ADD COLUMN final_price bigint;
ALTER TABLE deals ADD COLUMN unpriced text;

-- Less was kept until now. The nil investor marks such a deal, and its next delivery fills in the rest.
UPDATE deals
SET developer_id = kept.developer_id, agency_id = kept.agency_id, agent_id = kept.agent_id, completed_at = kept.completed_at,
    investor_id = '00000000-0000-0000-0000-000000000000', property_type = kept.property_type, area = '0', base_price = price, final_price = price
FROM (SELECT deal_id, developer_id, agency_id, agent_id, completed_at, '' AS property_type, basis_amount AS price
      FROM accruals WHERE rule_id IS NOT NULL AND replaces_id IS NULL
      UNION ALL
      SELECT deal_id, developer_id, agency_id, agent_id, completed_at, property_type, final_price FROM unpriced_deals
      WHERE NOT EXISTS (SELECT 1 FROM accruals WHERE deal_id = unpriced_deals.deal_id AND rule_id IS NOT NULL)) AS kept
WHERE deals.id = kept.deal_id;
UPDATE deals
SET unpriced = CASE WHEN EXISTS (SELECT 1 FROM accruals WHERE deal_id = deals.id AND developer_id = deals.developer_id)
                    THEN 'AccrualRejected' ELSE 'NoRule' END
WHERE agent_id IS NOT NULL AND cancelled_at IS NULL
  AND NOT EXISTS (SELECT 1 FROM accruals WHERE deal_id = deals.id AND developer_id = deals.developer_id
                  AND status <> 'Cancelled' AND amount > taken_back_amount);
DROP TABLE unpriced_deals;
CREATE INDEX deals_by_investor ON deals (investor_id) WHERE investor_id IS NOT NULL;
CREATE INDEX unpriced_deals_by_developer ON deals (developer_id, completed_at, id) WHERE unpriced IS NOT NULL;
CREATE INDEX unpriced_deals_by_completion ON deals (completed_at, id) WHERE unpriced IS NOT NULL;

-- A referral that is priced again, or goes to another partner, is not the first of its deal.
DROP INDEX one_first_referral_per_deal;
CREATE UNIQUE INDEX one_standing_referral_per_deal ON referrals (deal_id) WHERE status <> 'Cancelled' AND taken_back_amount = 0;

-- A payment's number starts again each year, and is typed in several ways, so no index can tell two apart.
DROP INDEX one_receipt_per_payment;
CREATE INDEX receipts_by_developer ON receipts (developer_id, received_at);

-- A letter with a `part` stands for a contradiction in its deal, and keeps the message that brought that to light.
ALTER TABLE letters ADD COLUMN deal_id uuid;
ALTER TABLE letters ADD COLUMN part text;
ALTER TABLE letters ADD COLUMN mapping text;
CREATE INDEX letters_by_deal ON letters (deal_id) WHERE deal_id IS NOT NULL;

ALTER TABLE terms ADD COLUMN status text NOT NULL DEFAULT 'Active' CHECK (status IN ('Active', 'Withdrawn'));

-- A rate may be zero.
ALTER TABLE referral_rates ADD COLUMN status text NOT NULL DEFAULT 'Active' CHECK (status IN ('Active', 'Withdrawn'));
ALTER TABLE referral_rates DROP CONSTRAINT referral_rates_percent_ppm_check, ADD CHECK (percent_ppm BETWEEN 0 AND 1000000);

-- A bond's closing may come first, with nothing but its id.
ALTER TABLE bonds ALTER partner_id DROP NOT NULL, ALTER investor_id DROP NOT NULL, ALTER created_at DROP NOT NULL;
