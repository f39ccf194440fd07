//! Once every share is paid, money goes back under faults, and then rewards is restored from a backup.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{fault::Fault, people::Clerk, services::Services};
use crate::support::*;

const LATER: &str = "2026-07-20T12:00:00+03:00";
const FINE: i64 = 100;

type Nets = BTreeMap<(String, Option<Uuid>), i64>;

pub async fn run(services: &mut Services, paying: &Arc<HashSet<Uuid>>, random: &mut StdRng) {
    let mut nets = services.rewards().balances().await;
    let mut finance = Clerk::new(services, paying, random.random());
    let paid = finance.list("accruals?status=Paid").await;
    let (faults, rounds) = (Fault::all_for(&services.rig), if services.rig.machines.is_some() { 1 } else { 4 });
    // One deal of each agent is refunded, and the payment for another comes back.
    let mut by_agent = BTreeMap::<_, Vec<_>>::new();
    paid.iter().for_each(|it| by_agent.entry(guid(&text(&it["agentUserId"]))).or_default().push(it));
    let mut agents: Vec<_> = by_agent.into_iter().collect();
    agents.sort_by_key(|(_, own)| std::cmp::Reverse(own.len()));
    for (agent, own) in agents.iter().take(rounds) {
        let fault = *faults.choose_weighted(random, |fault| fault.weight()).unwrap();
        let steps = async {
            let (refunded, bounced) = (own[0], own[own.len() - 1]);
            bounce(&mut finance, bounced).await;
            refund(&mut finance, refunded).await;
            add(&mut nets, "AgentCommission", Some(*agent), share_of(bounced));
            for row in refunded["distributions"].as_array().unwrap() {
                let (kind, holder) = match row["recipientType"].as_str().unwrap() {
                    "Agent" => ("AgentCommission", Some(*agent)),
                    "Agency" => ("AgencyCommission", Some(guid(&text(&refunded["agencyCompanyId"])))),
                    _ => ("PlatformRevenue", None),
                };
                add(&mut nets, kind, holder, -kopecks(&row["amount"]));
            }
        };
        tokio::join!(steps, fault.strike(services, random));
    }
    until_exact(services, &nets).await;

    for (agent, _) in agents.iter().take(rounds) {
        if nets.get(&("AgentCommission".into(), Some(*agent))).is_some_and(|net| *net >= FINE) {
            let money =
                format!("--debit AgentCommission:{agent} --credit PlatformSettlement --amount {}", rubles(FINE));
            services.rig.app.run(&format!("adjust --id {agent} {money} --reason campaign")).await.exits(0);
            add(&mut nets, "AgentCommission", Some(*agent), -FINE);
            let heard = format!("SELECT count(*) FROM wallet_entries WHERE change = -{FINE} AND event_kind IS NULL");
            let made = services.rig.app.number("SELECT count(*) FROM manual_facts").await;
            eventually("rewards has heard of it", async || services.rewards().number(&heard).await == made).await;
        }
    }
    // No order passes the net, so a debt stays, and whatever is above zero is paid exactly.
    for (agent, _) in agents.iter().take(rounds) {
        let net = nets.get(&("AgentCommission".into(), Some(*agent))).copied().unwrap_or(0);
        add(&mut nets, "AgentCommission", Some(*agent), -net.max(0));
    }
    // The machines' own backups are their standbys.
    let is_restored = services.rig.machines.is_none();
    if is_restored {
        services.rewards().back_up().await;
    }
    pay_all(services, paying, random).await;
    until_exact(services, &nets).await;
    if is_restored {
        let payouts = "SELECT count(*) FROM journal WHERE kind = 2";
        let posted = services.rig.app.number(payouts).await;
        services.restore().await;
        let lost = posted - services.rewards().number("SELECT count(*) FROM order_items WHERE status = 'Paid'").await;
        let heard = "SELECT count(*) FROM wallet_entries WHERE event_kind = 'PayoutDebit'";
        eventually("rewards has heard what it lost", async || services.rewards().number(heard).await == lost).await;
        pay_all(services, paying, random).await;
        until_exact(services, &nets).await;
        assert_eq!(services.rig.app.number(payouts).await, posted, "a share was paid twice");
    }
    let rewards = services.rewards();
    assert_eq!(rewards.run("status --json").await.json()["lostSteps"], json!([]));
    rewards.compare().await.exits(0);
    rewards.run("verify").await.exits(0);
    rewards.app.run("verify").await.exits(0);
}

fn share_of(accrual: &Value) -> i64 {
    kopecks(&accrual["distributions"][2]["amount"])
}

/// The other side is always the settlement account.
fn add(nets: &mut Nets, kind: &str, holder: Option<Uuid>, change: i64) {
    *nets.entry((kind.into(), holder)).or_default() += change;
    *nets.entry(("PlatformSettlement".into(), None)).or_default() -= change;
    nets.retain(|_, net| *net != 0);
}

async fn refund(finance: &mut Clerk, accrual: &Value) {
    let body = json!({"accrualId": accrual["id"], "reason": "Terminated"});
    let compensation = finance.create(PIN, "platform/compensations", body).await.unwrap();
    finance.post(PIN, &format!("{compensation}/refund"), json!({"paidAt": LATER})).await;
}

async fn bounce(finance: &mut Clerk, accrual: &Value) {
    let order = guid(&text(&accrual["payoutOrderId"]));
    let item = Uuid::new_v5(&order, guid(&text(&accrual["id"])).as_bytes());
    let body = json!({"orderId": order, "itemIds": [item], "returnedAt": LATER, "reason": "A closed account"});
    finance.create(PIN, "platform/payout-returns", body).await.unwrap();
}

async fn pay_all(services: &Services, paying: &Arc<HashSet<Uuid>>, random: &mut StdRng) {
    let clerks = [0, 1].map(|_| tokio::spawn(Clerk::new(services, paying, random.random()).work()));
    let unpaid = "SELECT count(*) FROM accruals WHERE status = 'MoneyReceived' AND agent_amount > taken_back_agent";
    eventually("all shares are paid", async || services.rewards().number(unpaid).await == 0).await;
    clerks.iter().for_each(tokio::task::JoinHandle::abort);
}

async fn until_exact(services: &Services, nets: &Nets) {
    let app = &services.rig.app;
    eventually("every net is exact", async || balances_in(&app.list("balances").await) == *nets).await;
    assert!(app.letters().await.is_empty());
}
