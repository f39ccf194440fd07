//! Every file in `fixtures/histories` is replayed into a snapshot. To add a case, drop in a file.

use std::path::Path;

use platform_fixtures::{Options, Order};

use crate::support::*;

#[apply(on_both_stores!)]
async fn every_history_replays_as_it_did(app: &App) {
    app.skip_audit();
    let files: Vec<_> =
        Path::new(FIXTURES).join("histories").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let (app, name) = (app.another().await, file.file_name().unwrap().to_str().unwrap());
        app.write(name, std::fs::read(&file).unwrap());
        let shown = app.run(&format!("snapshot {name} --scratch-store '{}'", app.url)).await.stdout;
        app.audit().await;
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::allow_duplicates! { insta::assert_snapshot!(name, shown); }
        });
    }
}

#[apply(on_both_stores!)]
async fn the_simulators_own_totals_hold_in_any_order(app: &App) {
    app.skip_audit();
    for (seed, order) in [(1, Order::AsItHappened), (2, Order::Shuffled), (3, Order::PayoutsFirst)] {
        let (events, totals) = simulated(Options { seed, order, deals: 1_500, agents: 60, duplicates: 5, poison: 1 });
        let app = app.another().await;
        app.ingest(events).await.exits(1);
        app.assert_totals(&totals).await;
    }
}

#[tokio::test]
async fn a_check_says_what_differs_and_the_real_store_is_never_touched() {
    let app = App::on_sqlite();
    app.write("dump.jsonl", lines_of([commission(1, [1, 2, 7]), payout(2, 9)]));
    app.run("snapshot dump.jsonl --out before.txt").await.exits(0);
    app.run("snapshot dump.jsonl --check before.txt").await.exits(0).says("the same as before.txt");
    app.write("dump.jsonl", lines_of([commission(1, [1, 2, 7]), payout(2, 6)]));
    let diff = app.run("snapshot dump.jsonl --check before.txt").await.exits(1).says("\n+PayoutDebit:");
    diff.says(&format!("\n-payouts {} waiting", id(2)));
    app.run("snapshot dump.jsonl --out dump.jsonl").await.exits(2).says("names one of the dumps");
    assert!(!app.path("wallet.db").exists());
    app.given([commission(1, [1, 2, 7])]).await;
    app.run(&format!("snapshot dump.jsonl --scratch-store '{}'", app.url)).await.exits(2).says("not empty");
}

#[tokio::test]
async fn a_seed_always_gives_the_same_history() {
    let app = App::on_sqlite();
    let demo = app.run("simulate --deals 48 --agents 5 --seed 7 --duplicates 4 --poison 2").await.exits(0).stdout;
    assert!(!demo.is_empty() && platform_fixtures::DEMO.starts_with(&demo));
}
