//! A backlog joins the open batch, and what is posted does not depend on that.

use std::io::Cursor;

use kernel_kafka::Intake;
use kernel_messages::dump::Input;
use platform_fixtures::{Options, Order, Simulation};
use wallet_domain::OperationKind;
use wallet_ingest::{file::Format, pipeline::Pipeline};
use wallet_posting::{Delivery, Outcome, Writer};

use crate::support::*;

/// Of the messages, which are queued behind the first ones.
const BACKLOG_PERCENT: usize = 70;

/// Payouts come first, so letters are made in one part and woken in another.
fn history() -> Vec<Delivery> {
    let options = Options { deals: 1_200, order: Order::PayoutsFirst, duplicates: 5, poison: 5, ..Options::default() };
    let mut lines = Vec::new();
    Simulation::new(options).for_each(|event| event.write_line(&mut lines).unwrap());
    let input = Input { name: "history".into(), bytes: Box::new(Cursor::new(lines)) };
    let mut deliveries = Vec::new();
    Format::default().read(input, |delivery| delivery.map(|it| deliveries.push(it)).is_ok()).unwrap();
    deliveries
}

#[derive(Default)]
struct Run {
    commits: usize,
    outages: usize,
    outcomes: Vec<Outcome>,
    facts: Vec<String>,
}

/// In two parts. With `is_queued`, the second waits in the intake while the first is posted.
async fn post_history(app: &App, sql: &str, is_queued: bool) -> Run {
    let mut writer = Writer::new(app.db().await);
    app.sql(sql).await;
    let mut first = history();
    let mut second = first.split_off(first.len() * (100 - BACKLOG_PERCENT) / 100);
    let intake = Intake::new(usize::MAX, 1);
    if is_queued {
        second.drain(..).for_each(|delivery| intake.push(delivery.weight(), delivery));
    }
    intake.close();
    let mut pipeline = Pipeline::new(&mut writer, &intake);
    let mut run = Run::default();
    let mut next = Some(first);
    while let Some(mut inputs) = next {
        let posted = pipeline.post(&mut inputs, |committed| {
            run.commits += 1;
            run.outcomes.extend(&committed.posted.outcomes);
            run.facts.extend(committed.posted.facts.iter().map(|it| format!("{:?} {}", it.draft(), it.origin)));
        });
        next = match posted.await {
            Ok(()) => intake.take().await.or_else(|| Some(std::mem::take(&mut second)).filter(|it| !it.is_empty())),
            Err(error) => {
                assert!(error.is_outage() && run.outages == 0, "{error}");
                run.outages += 1;
                Some(inputs)
            }
        };
    }
    app.run("verify").await.exits(0);
    run
}

fn assert_same(one: &Run, other: &Run) {
    assert!(one.outcomes.contains(&Outcome::Duplicate) && one.facts.len() > 1_200);
    assert!(one.outcomes == other.outcomes && one.facts == other.facts);
}

#[apply(on_both_stores!)]
async fn a_backlog_shares_one_commit_and_posts_as_it_would_alone(app: &App) {
    let alone = post_history(app, "SELECT 1", false).await;
    let joined = post_history(&app.another().await, "SELECT 1", true).await;
    assert_same(&alone, &joined);
    assert_eq!([alone.commits, joined.commits], [2, 1]);
}

#[tokio::test]
async fn no_backlog_joins_while_a_rebuild_runs() {
    assert_eq!(post_history(&App::on_sqlite(), "CREATE TABLE days_shadow (day INTEGER)", true).await.commits, 2);
}

#[tokio::test]
async fn a_row_that_the_store_refuses_loses_nothing_else_of_its_batch() {
    let history = history();
    let mut drafts = history.iter().rev().flat_map(|it| &it.items).filter_map(|item| item.operation.draft());
    let last = drafts.find(|draft| draft.key.kind == OperationKind::CommissionCredit).unwrap().key.source.simple();
    let refuse = &format!(
        "CREATE TRIGGER unlucky BEFORE INSERT ON journal WHEN NEW.source_id = x'{last}'
                  BEGIN SELECT RAISE(ABORT, 'unlucky'); END"
    );
    let alone = post_history(&App::on_sqlite(), refuse, false).await;
    assert!(alone.commits > 2, "a batch was halved");
    assert_same(&alone, &post_history(&App::on_sqlite(), refuse, true).await);
}

/// A sequence is not rolled back, so the connection ends only once.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_connection_that_ends_loses_no_part_of_its_batch() {
    let end_once = "CREATE SEQUENCE tries;
        CREATE FUNCTION end_once() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM pg_terminate_backend(pg_backend_pid()) WHERE nextval('tries') = 1; RETURN NEW; END $$;
        CREATE TRIGGER unlucky BEFORE INSERT ON balances FOR EACH ROW EXECUTE FUNCTION end_once()";
    let cut = post_history(&App::on_postgres().await, end_once, true).await;
    assert_eq!([cut.outages, cut.commits], [1, 1]);
    assert_same(&cut, &post_history(&App::on_sqlite(), "SELECT 1", false).await);
}
