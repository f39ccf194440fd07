//! Payouts that come before their credits wait as letters, which must cost the same for each however many there are.

use platform_fixtures::{Options, Order, Simulation};
use tempfile::NamedTempFile;

use crate::{
    figures::Figures,
    measure::{saved, timed, timed_ingest},
    support::{AGENT, App, NOON, commission, order, payout},
};

pub async fn run(like: &App, commissions: u32, figures: &mut Figures) {
    let mixed = async |deals: u32, order| {
        let mut history = Simulation::new(Options { deals: deals.into(), agents: 2_000, order, ..Options::default() });
        let ingest = timed_ingest(&like.another().await, &saved(history.by_ref())).await;
        assert_eq!(ingest.run.json()["posted"], history.totals().facts);
        ingest.seconds
    };
    let deals = commissions / 2;
    let (in_order, payouts_first) = (mixed(deals, Order::AsItHappened).await, mixed(deals, Order::PayoutsFirst).await);
    figures.note("payouts first / in order", in_order / payouts_first);
    figures.note(
        "payouts first, time for 4 times the history",
        payouts_first / mixed(deals / 4, Order::PayoutsFirst).await,
    );

    let on_one_account = async |letters: u128| {
        let (payouts, credits) =
            ((1..=letters).map(|it| payout(it, 30)), (1..=letters).map(|it| commission(it, [1, 2, 30])));
        let ingest = timed_ingest(&like.another().await, &saved(payouts.chain(credits))).await;
        assert_eq!(ingest.run.json()["posted"], serde_json::json!(2 * letters));
        ingest.seconds
    };
    let (few, many) = (on_one_account(12_500).await, on_one_account(50_000).await);
    figures.note("50,000 letters on one account, seconds", many);
    figures.note("50,000 letters on one account, time / that of 12,500", many / few);
}

/// Half of the order's items wait for money, and half are refused for their amount.
pub fn large_order(items: u128) -> NamedTempFile {
    let items = Vec::from_iter((1..=items).map(|it| (it, AGENT, if it % 2 == 0 { 30 } else { -1 })));
    saved([order(0xf_0000, &items).moved("Paid", NOON)].into_iter())
}

pub async fn letters(like: &App, figures: &mut Figures) {
    let seconds = async |count: u128| {
        let app = like.another().await;
        timed_ingest(&app, &large_order(count)).await;
        let replay = timed(&app, "dlq replay --all").await;
        let dismiss = timed(&app, "dlq dismiss --all --include-waiting --reason Mistake").await;
        assert_eq!(dismiss.run.json()["letters"], serde_json::json!(count));
        [replay, dismiss]
    };
    let (few, many) = (seconds(7_500).await, seconds(30_000).await);
    for (name, (few, many)) in ["replay", "dismiss"].into_iter().zip(few.into_iter().zip(many)) {
        figures.note(format!("{name} of an order's 30,000 letters, time / that of 7,500"), many.seconds / few.seconds);
    }
}
