use std::collections::BTreeMap;

use kernel_store::{ReadTx, Result, Row, Rows, values};
use uuid::Uuid;
use wallet_domain::{Account, Booked, Kopecks, OperationKind};

use crate::{Column, Emit, Merge, Projection};

/// An agent has one account across agencies. This keeps each agency's part of it apart.
pub const AGENCY_AGENTS: Projection = Projection {
    name: "agency_agents",
    version: 1,
    columns: &[
        Column::uuid("agent_id", Merge::Key),
        // The nil Guid stands for debits that name no agency.
        Column::uuid("agency_id", Merge::Key),
        Column::int("earned", Merge::Sum),
        Column::int("paid", Merge::Sum),
        Column::int("first_credit_at", Merge::Least).nullable(),
    ],
    check: None,
    second_key: Some("agency_id, agent_id"),
    fold,
};

fn fold(Booked { fact, lines }: &Booked, emit: Emit<'_>) {
    let kind = fact.counts_as().kind;
    if kind.is_debt_transfer() {
        return;
    }
    let is_payout = matches!(kind, OperationKind::PayoutDebit | OperationKind::PayoutReturn);
    let undoes = (fact.key.kind == OperationKind::Correction) != (kind == OperationKind::PayoutReturn);
    for entry in lines.iter().map(|line| line.entry) {
        let (Account::Agent(agent), change) = (entry.account, entry.change().0) else { continue };
        let is_or_undoes_a_debit = (change < 0) != undoes;
        match fact.concerns.agency {
            Some(agency) if is_payout => emit(&values![agent, agency, 0, -change, None::<i64>]),
            Some(agency) => emit(&values![agent, agency, change, 0, (change > 0).then_some(fact.occurred_at)]),
            None if is_or_undoes_a_debit => emit(&values![agent, Uuid::nil(), 0, -change, None::<i64>]),
            None => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentPart {
    pub agent: Uuid,
    pub earned: Kopecks,
    pub paid: Kopecks,
    /// Debits that name no agency could have been another's.
    pub is_estimated: bool,
}

/// Each of these agents with each agency that they have earned through.
pub async fn agencies_of(tx: &mut ReadTx, agents: impl IntoIterator<Item = Uuid>) -> Result<Vec<(Uuid, Uuid)>> {
    let sql = "SELECT agent_id, agency_id FROM given CROSS JOIN agency_agents WHERE agent_id = wanted";
    tx.fetch_by_ids(agents, sql, |row| Ok((row.get(0)?, row.get(1)?))).await
}

/// The agency's part of up to `limit` agents' accounts, in the order of their ids.
pub async fn agent_parts(tx: &mut ReadTx, agency: Uuid, after: Uuid, limit: i64) -> Result<Vec<AgentPart>> {
    let page = "SELECT agent_id FROM agency_agents WHERE agency_id = $1 AND agent_id > $2 ORDER BY agent_id LIMIT $3";
    let agents = tx.fetch(page, &values![agency, after, limit], |row| Ok(values![row.get::<Uuid>(0)?])).await?;
    let sql =
        "SELECT id, first_credit_at, agency_id, earned, paid FROM given CROSS JOIN agency_agents WHERE agent_id = id";
    let read = |row: Row| {
        let share = Share { first_credit_at: row.get(1)?, agency: row.get(2)?, earned: row.get(3)?, paid: row.get(4)? };
        Ok((row.get(0)?, share))
    };
    let mut shares: BTreeMap<Uuid, Vec<Share>> = BTreeMap::new();
    for (agent, share) in tx.fetch_given(&Rows::of("id", agents), sql, read).await? {
        shares.entry(agent).or_default().push(share);
    }
    Ok(shares.into_iter().filter_map(|(agent, shares)| part(agent, agency, shares)).collect())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Share {
    first_credit_at: Option<i64>,
    agency: Uuid,
    earned: i64,
    paid: i64,
}

/// Debits that name no agency count against the agent's agencies in the order of their first credits.
fn part(agent: Uuid, agency: Uuid, mut shares: Vec<Share>) -> Option<AgentPart> {
    shares.sort_unstable();
    let unnamed: i64 = shares.extract_if(.., |share| share.agency.is_nil()).map(|share| share.paid).sum();
    let left = |share: &Share| (share.earned - share.paid).max(0);
    let at = shares.iter().position(|share| share.agency == agency)?;
    let (own, earlier): (_, i64) = (&shares[at], shares[..at].iter().map(left).sum());
    let has_choice = unnamed > 0 && shares.iter().filter(|share| left(share) > 0).count() > 1;
    let paid = Kopecks(own.paid + (unnamed - earlier).clamp(0, left(own)));
    Some(AgentPart { agent, earned: Kopecks(own.earned), paid, is_estimated: has_choice && left(own) > 0 })
}
