//! Reports read only part of the journal. They must say what all of it gives, in whatever order it came.

use std::collections::BTreeMap;

use platform_fixtures::{Options, Order};
use serde_json::Value;
use wallet_domain::{Day, Fact, Timestamp};
use wallet_journal::Scan;

use super::*;

type Belongs<'a> = &'a dyn Fn(&Fact) -> bool;

async fn all_facts(app: &App) -> Vec<Fact> {
    let (mut tx, mut scan, mut all) = (app.db().await.begin_read().await.unwrap(), Scan::up_to(None), Vec::new());
    while let Some(page) = scan.next_page(&mut tx).await.unwrap() {
        all.extend(page.into_iter().map(|record| record.fact));
    }
    all
}

/// Kopecks by account id.
fn sums<'a>(facts: impl Iterator<Item = &'a Fact>) -> BTreeMap<String, i64> {
    let mut sums = BTreeMap::new();
    for entry in facts.flat_map(|fact| fact.transaction.entries()) {
        *sums.entry(entry.account.id().to_string()).or_default() += entry.change().0;
    }
    sums
}

fn shown(rows: &[Value], field: &str) -> BTreeMap<String, i64> {
    rows.iter()
        .filter(|it| it["accountId"].is_string())
        .map(|it| (text(&it["accountId"]), kopecks(&it[field])))
        .collect()
}

#[apply(on_both_stores!)]
async fn reports_agree_with_the_whole_journal(like: &App) {
    like.run("migrate").await.exits(0);
    for order in [Order::AsItHappened, Order::Shuffled, Order::PayoutsFirst] {
        let (app, (events, _)) =
            (like.another().await, simulated(Options { deals: 1_200, agents: 300, order, ..Options::default() }));
        let (early, late) = events.split_at(events.len() / 4);
        app.run_with_input("ingest -", &lines_of(early.to_vec())).await;
        // What then comes for March is booked in April.
        app.run("period close --to 31.03.2026 --reason Done --accept-open-letters").await.exits(0);
        app.run_with_input("ingest -", &lines_of(late.to_vec())).await.exits(0);
        let facts = all_facts(&app).await;
        assert!(facts.len() > 2_048 && facts.iter().any(|fact| fact.booked_on.is_some()));

        for (from, to, known) in [
            ("2026-01-14", "2026-02-03", 9_999),
            ("2026-04-01", "2026-04-30", 9_999),
            ("2026-03-02", "2026-05-20", 1_500),
        ] {
            let [start, end] = [from.parse::<Day>().unwrap().start(), to.parse::<Day>().unwrap().end()];
            let known = known.min(facts.len() as i64);
            let up_to = |time: Timestamp| facts.iter().filter(move |it| it.position <= known && it.booked_at() < time);
            let period = format!("--from {from} --to {to} --known-at {known}");
            let report = app.list(&format!("trial-balance {period}")).await;
            assert_eq!(shown(&report, "closing"), sums(up_to(end)), "{order:?} {period}");
            let opening = |all: BTreeMap<String, i64>| Vec::from_iter(all.into_iter().filter(|it| it.1 != 0));
            assert_eq!(opening(shown(&report, "opening")), opening(sums(up_to(start))), "{order:?} {period}");

            let own: Vec<_> = up_to(end).filter(|it| it.booked_at() >= start).collect();
            let postings = app.list(&format!("postings {period}")).await;
            let total = postings.iter().find(|it| it["row"] == "total").unwrap();
            assert_eq!(kopecks(&total["amount"]), own.iter().map(|it| it.transaction.total().0).sum::<i64>());
            let statement = app.list(&format!("statement PlatformSettlement {period}")).await;
            let balance = |row| kopecks(&statement.iter().find(|it| it["row"] == row).unwrap()["balance"]);
            let settled = |time| {
                up_to(time)
                    .map(|it| it.transaction.change_of(wallet_domain::Account::PlatformSettlement).0)
                    .sum::<i64>()
            };
            assert_eq!([balance("opening"), balance("total")], [settled(start), settled(end)]);

            let noon: Timestamp = format!("{to}T12:00:00+03:00").parse().unwrap();
            let as_of = app.list(&format!("balances --as-of {noon} --known-at {known}")).await;
            assert_eq!(
                shown(&as_of, "balance"),
                sums(facts.iter().filter(|it| it.position <= known && it.occurred_at < noon))
            );
        }

        // A receipt's commissions are followed by their re-splits, and a referral by its cancellation.
        let resplit = facts.iter().find(|it| it.resplit_of().is_some()).unwrap();
        let receipt = facts.iter().find(|it| Some(it.key.source) == resplit.concerns.accrual).unwrap().concerns.receipt;
        let accruals: Vec<_> =
            facts.iter().filter(|it| it.concerns.receipt == receipt).map(|it| it.concerns.accrual).collect();
        let cancelled = facts.iter().rfind(|it| it.key.kind == wallet_domain::OperationKind::Correction).unwrap();
        let order = facts.iter().find_map(|it| it.concerns.payout_order);
        let cases: [(_, Belongs<'_>); 4] = [
            (receipt, &|it| accruals.contains(&it.concerns.accrual)),
            (order, &|it| it.concerns.payout_order == order),
            (cancelled.concerns.referral, &|it| it.concerns.referral == cancelled.concerns.referral),
            (Some(cancelled.key.source), &|it| it.concerns.referral == cancelled.concerns.referral),
        ];
        for (id, belongs) in cases {
            let told = app.list(&format!("explain {}", id.unwrap())).await;
            let told: Vec<_> =
                told.iter().filter(|it| it["row"] == "fact").map(|it| it["position"].as_i64().unwrap()).collect();
            assert_eq!(told, Vec::from_iter(facts.iter().filter(|it| belongs(it)).map(|it| it.position)));
        }
        app.run("verify").await.exits(0);
    }
}

#[apply(on_both_stores!)]
async fn a_close_verifies_what_came_after_the_last_one(app: &App) {
    let (events, close) = (history(1_000).0, "period close --reason Done --to");
    let (early, late) = events.split_at(events.len() * 2 / 3);
    app.given(early.to_vec()).await;
    app.run(&format!("{close} 31.01.2026")).await.exits(0);
    app.given(late.to_vec()).await;
    for (table, column, rows) in [
        ("entries", "amount", "position = 1900"),
        ("facts", "amount", "position = 1900"),
        ("facts", "settlement_after", "position BETWEEN 1900 AND 1910"),
        ("receipts_and_orders", "position", "position IN (SELECT max(position) FROM receipts_and_orders)"),
        ("days", "last_position", "block = 1"),
        ("balances", "balance", "account_kind = 'PlatformRevenue'"),
        ("balances", "entry_total", "account_kind = 'PlatformRevenue'"),
    ] {
        app.sql(&format!("UPDATE {table} SET {column} = {column} + 1 WHERE {rows}")).await;
        app.run(&format!("{close} 28.02.2026")).await.exits(2).says("do not verify");
        app.sql(&format!("UPDATE {table} SET {column} = {column} - 1 WHERE {rows}")).await;
    }
    // This is left to `verify`, and to a report that it would put wrong.
    app.sql("UPDATE entries SET balance_after = balance_after + 1 WHERE position < 500").await;
    app.run(&format!("{close} 28.02.2026 --seal february.seal")).await.exits(2).says("do not verify");
    app.run(&format!("{close} 28.02.2026")).await.exits(0);
    app.run("verify").await.exits(1);
    app.run("trial-balance --from 01.02.2026").await.exits(2).says("do not add up to zero");
    app.sql("DELETE FROM days WHERE block = 0").await;
    app.run(&format!("postings {MARCH}")).await.exits(2).says("does not count the journal's facts");
    app.run("rebuild").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_span_does_not_give_the_unchecked_fact_before_it(app: &App) {
    app.given([1, 2, 3, 4, 5].map(|number| commission(number, [10, 20, 70]))).await;
    let mut tx = app.db().await.begin_read().await.unwrap();
    let page = Scan::over(vec![(3, 3)]).next_page(&mut tx).await.unwrap().unwrap();
    assert_eq!(Vec::from_iter(page.iter().map(|record| record.fact.position)), [3, 4]);
}

#[apply(on_both_stores!)]
async fn a_balance_under_another_holder_stops_reports_and_closes(app: &App) {
    let close = "period close --reason Done --to";
    app.given(history(1_000).0).await;
    app.run(&format!("{close} 31.01.2026")).await.exits(0);
    app.given([commission(1, [10, 20, 70])]).await;
    app.sql(
        "UPDATE balances SET holder_id = account_id
         WHERE account_id = (SELECT account_id FROM entries WHERE amount = 7000 ORDER BY position DESC LIMIT 1)",
    )
    .await;
    app.run(&format!("{close} 28.02.2026")).await.exits(2).says("do not verify");
    app.run("trial-balance --from 01.01.2027").await.exits(2).says("no sound balance row");
    app.run("rebuild").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_close_verifies_a_letter_that_came_late_for_a_closed_month(app: &App) {
    app.given([commission(1, [1, 2, 7])]).await;
    app.run("period close --reason Done --to 31.03.2026").await.exits(0);
    app.ingest([edited(commission(2, [1, 2, 7]), "RUB", "USD")]).await.exits(1);
    app.sql("UPDATE dead_letters SET state = 'resolved'").await;
    app.run("period close --reason Done --to 30.04.2026").await.exits(2).says("do not verify");
    app.skip_audit();
}

#[tokio::test(flavor = "multi_thread")]
async fn the_daily_comparison_allows_for_old_adjustments_and_lists_only_new_ones() {
    let app = App::on_sqlite();
    let adjust = |number| {
        format!(
            "adjust --id {} --debit PlatformSettlement --credit PlatformRevenue --amount 1 --reason r --actor me",
            id(number)
        )
    };
    Run::from(app.command_under("exec faketime -f -9d", &adjust(1)).output().await.unwrap()).exits(0);
    app.run(&adjust(2)).await.exits(0);
    let rows = app.run_with_input("reconcile --balances - --wait 0 --json", b"").await.exits(0).lines();
    assert_eq!(
        (rows.len(), &rows[0]["sourceId"], &rows[1]["earlierAdjustments"]),
        (2, &id(2).to_string().into(), &1.into())
    );
}
