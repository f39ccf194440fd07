//! Each holder's sums, from which their net follows.

use std::collections::{BTreeMap, BTreeSet};

use kernel_store::{ReadTx, Result, Rows, Tx};
use rewards_domain::net::{Holder, HolderKind, Nets, Sums};
use uuid::Uuid;

use crate::{
    columns::{self, from_row, keyed},
    wallet,
};

const HAS_MONEY: &str = "status IN ('MoneyReceived', 'Paid')";

/// Rows of a table that add to their holders' sums.
struct Part {
    table: &'static str,
    holder: &'static str,
    condition: String,
    /// In the order of the fields of [`Sums`].
    sums: [String; 5],
}

fn parts(kind: HolderKind) -> Vec<Part> {
    let zero = || "0".to_owned();
    let when = |status: &str, value: &str| format!("CASE WHEN status = '{status}' THEN {value} ELSE 0 END");
    let by_hand = Part {
        table: "wallet_entries",
        holder: "holder_id",
        condition: format!("holder_kind = '{kind}' AND event_kind IS NULL"),
        sums: [zero(), zero(), zero(), zero(), "change".into()],
    };
    let (table, holder, has_money, due, left, item) = match kind {
        HolderKind::Agent => {
            ("accruals", "agent_id", HAS_MONEY, "MoneyReceived", "agent_amount - taken_back_agent", "accrual_id")
        }
        HolderKind::Partner => (
            "referrals",
            "partner_id",
            "status IN ('Approved', 'Paid')",
            "Approved",
            "amount - taken_back_amount",
            "referral_id",
        ),
        HolderKind::Agency => {
            let left = "amount - fee - agent_amount - (taken_back_amount - taken_back_fee - taken_back_agent)";
            let sums = [left.into(), zero(), zero(), zero(), zero()];
            return vec![Part { table: "accruals", holder: "agency_id", condition: HAS_MONEY.into(), sums }, by_hand];
        }
    };
    let shares = Part {
        table,
        holder,
        condition: has_money.into(),
        sums: [left.into(), when(due, left), zero(), zero(), zero()],
    };
    let (cash, its_share) = ("amount - withheld", format!("-(SELECT {left} FROM {table} WHERE id = {item})"));
    let items = Part {
        table: "order_items",
        holder: "recipient_id",
        condition: format!("{item} IS NOT NULL AND status IN ('PendingPayment', 'Paid') AND return_id IS NULL"),
        sums: [zero(), when("PendingPayment", &its_share), when("Paid", cash), when("PendingPayment", cash), zero()],
    };
    vec![shares, items, by_hand]
}

/// The same for a reader. A transaction does not see its own changes in the totals, and so cannot decide by them.
fn committed_parts(kind: HolderKind) -> Vec<Part> {
    let mut parts = parts(kind);
    if kind == HolderKind::Agency {
        (parts[0].table, parts[0].sums[0]) = ("pool_totals", "pools - shares".into());
    }
    parts
}

/// Of these holders, or else of all. It is one statement, so that it sees a change whole or not at all.
async fn sums(
    tx: &mut ReadTx,
    kind: HolderKind,
    parts: Vec<Part>,
    ids: Option<&Rows<'_>>,
) -> Result<Vec<(Holder, Sums)>> {
    let select = |Part { table, holder, condition, sums: [a, b, c, d, e] }| {
        let rows = if ids.is_some() {
            format!("given CROSS JOIN {table} WHERE {holder} = wanted AND")
        } else {
            format!("{table} WHERE")
        };
        format!("SELECT {holder} AS id, {a} AS a, {b} AS b, {c} AS c, {d} AS d, {e} AS e FROM {rows} {condition}")
    };
    let all: Vec<_> = parts.into_iter().map(select).collect();
    let totals = ["a", "b", "c", "d", "e"].map(|name| format!("CAST(sum({name}) AS bigint)")).join(", ");
    let sql = format!("SELECT '{kind}', id, {totals} FROM ({}) AS parts GROUP BY id", all.join(" UNION ALL "));
    match ids {
        Some(ids) => tx.fetch_given(ids, &sql, keyed).await,
        None => tx.fetch(&sql, &[], keyed).await,
    }
}

pub async fn of(tx: &mut ReadTx, holders: impl IntoIterator<Item = Holder>) -> Result<Nets> {
    let (holders, mut found) = (BTreeSet::from_iter(holders), BTreeMap::new());
    for kind in HolderKind::ALL {
        let ids = columns::ids(holders.iter().filter(|it| it.kind == kind).map(|it| it.id));
        found.extend(sums(tx, kind, parts(kind), Some(&ids)).await?);
    }
    Ok(Nets::new(found, wallet::lost_steps(tx).await?))
}

pub async fn committed(tx: &mut ReadTx, Holder { kind, id }: Holder) -> Result<Nets> {
    let found = sums(tx, kind, committed_parts(kind), Some(&columns::ids([id]))).await?;
    Ok(Nets::new(found.into_iter().collect(), wallet::lost_steps(tx).await?))
}

pub async fn all(tx: &mut ReadTx) -> Result<Nets> {
    let mut found = BTreeMap::new();
    for kind in HolderKind::ALL {
        found.extend(sums(tx, kind, parts(kind), None).await?);
    }
    Ok(Nets::new(found, wallet::lost_steps(tx).await?))
}

/// Of the holders whose net can be other than their unpaid shares.
pub async fn of_the_affected(tx: &mut ReadTx) -> Result<Nets> {
    let sql = "SELECT holder_kind, holder_id FROM wallet_entries
               UNION SELECT 'AgencyCommission', agency_id FROM compensations WHERE agency_id IS NOT NULL
               UNION SELECT CASE WHEN agency_id IS NULL THEN 'ReferralCommission' ELSE 'AgentCommission' END, recipient_id
                     FROM compensations";
    let holders: Vec<Holder> = tx.fetch(sql, &[], from_row).await?;
    of(tx, holders).await
}

/// Nobody else decides by their nets until this transaction ends.
pub async fn hold(tx: &mut Tx, holders: impl IntoIterator<Item = Holder>) -> Result<()> {
    let ids = columns::ids(holders.into_iter().map(|holder| holder.id));
    tx.upsert("holders", &Rows::of("id", ids.iter()), "ON CONFLICT (id) DO NOTHING").await?;
    let sql = format!("SELECT id FROM given CROSS JOIN holders WHERE id = wanted {}", tx.for_update());
    tx.fetch_given(&ids, &sql, from_row::<Uuid>).await.map(drop)
}
