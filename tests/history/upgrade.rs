//! This test binary plays a later version of the program, and the real binary the one that is being replaced.

use kernel_messages::dump::Input;
use kernel_store::values;
use tokio::io::AsyncWriteExt;
use wallet_domain::Booked;
use wallet_ingest::file::{self, Format};
use wallet_posting::Writer;
use wallet_projections::{Column, Emit, Merge, PROJECTIONS, Projection, WalletDb};

use crate::support::*;

/// `entries`, with one more column.
fn later_projections() -> &'static [Projection] {
    fn fold(Booked { fact, lines }: &Booked, emit: Emit<'_>) {
        for line in lines.iter().filter(|line| line.entry.account.holder().is_some()) {
            let (change, kind) = (line.entry.change(), fact.key.kind.name());
            let booked_at = fact.booked_on.map(|day| day.start());
            emit(&values![
                line.account_id,
                fact.position,
                change,
                line.balance_after,
                fact.occurred_at,
                booked_at,
                kind
            ]);
        }
    }
    let mut all = PROJECTIONS.to_vec();
    let entries = all.iter_mut().find(|projection| projection.name == "entries").unwrap();
    let columns = [entries.columns, &[Column::text("kind", Merge::Fixed)]].concat().leak();
    *entries = Projection { version: entries.version + 1, columns, fold, ..*entries };
    all.leak()
}

#[apply(on_both_stores!)]
async fn a_projection_changes_under_load_and_the_old_program_stops(app: &App) {
    app.skip_audit();
    let (events, totals) = history(6_000);
    app.given(events[..2_000].to_vec()).await;
    let later = WalletDb { projections: later_projections(), ..app.db().await };
    assert!(later.lock().await.is_err_and(|error| error.to_string().contains("run `wallet migrate`")));

    let mut old = app.command("ingest -").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut input = old.stdin.take().unwrap();
    let load = async {
        // It goes on, with repeats if need be, until the old program stops reading.
        for part in events[2_000..].chunks(20).cycle() {
            if input.write_all(&lines_of(part.to_vec())).await.is_err() {
                break;
            }
            tokio::time::sleep(std::time::Duration::from_millis(15)).await;
        }
    };
    let migration = async {
        let head = async || app.number("SELECT head_position FROM ledger").await;
        let at_start = head().await;
        eventually("the old program posts", async || head().await > at_start).await;
        wallet_projections::migrate(&later, &|_, _| {}).await.unwrap().1.unwrap()
    };
    let ((), rebuilt) = tokio::join!(load, migration);
    assert_eq!(rebuilt.projections, ["entries"]);
    Run::from(old.wait_with_output().await.unwrap())
        .exits(2)
        .says("projection `entries` (version 4) is newer than this program");
    for command in ["balances", "rebuild", "migrate"] {
        app.run(command).await.exits(2).says("newer than this program");
    }

    let rest = Input { name: "rest".into(), bytes: Box::new(std::io::Cursor::new(lines_of(events))) };
    file::ingest(&mut Writer::new(later.clone()), [Ok(rest)].into_iter(), Format::default(), drop).await.unwrap();
    let all: Vec<_> = later.projections.iter().collect();
    let found = wallet_projections::verify(&mut later.begin_read().await.unwrap(), &all, &|_, _| {}).await.unwrap();
    assert!(found.is_clean() && found.head.position.unsigned_abs() == totals.facts, "{found:?}");
    assert!(app.number("SELECT count(*) FROM entries WHERE kind = 'PayoutDebit'").await > 1_000);
}

#[apply(on_both_stores!)]
async fn only_migrate_upgrades_a_store(app: &App) {
    app.given([commission(1, [1, 2, 7])]).await;
    app.sql("DROP TABLE settlements; DELETE FROM projections WHERE name = 'settlements'").await;
    app.ingest([commission(2, [1, 2, 7])]).await.exits(2).says("run `wallet migrate`");
    assert_eq!(app.list("migrate").await[0]["rebuilt"], serde_json::json!(["settlements"]));
}

#[apply(on_kafka!)]
async fn a_running_worker_stops_when_the_schema_becomes_newer(app: &App, kafka: &Kafka) {
    let mut worker = kafka.worker(app, "").await;
    worker.until_ready().await;
    app.sql("UPDATE ledger SET schema_version = schema_version + 1").await;
    assert_eq!(worker.exit_code().await, Some(2));
    assert!(worker.log().contains("newer than this program"));
    app.skip_audit();
}
