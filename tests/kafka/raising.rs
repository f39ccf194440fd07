use std::time::Duration;

use platform_fixtures::events::{COMMISSIONS, PAYOUTS};
use rdkafka::producer::Producer;

use crate::support::*;

#[apply(on_kafka!)]
async fn a_backlog_longer_than_the_grace_raises_only_what_is_truly_uncovered(app: &App, kafka: &Kafka) {
    let (events, mut totals) = history(400);
    kafka.produce(events.into_iter().chain([payout(1, 5)])).await;
    totals.poison = 1;
    // The commissions are held back, as if their backlog were long.
    kafka.run(app, "replay --from-start").await.exits(0);
    app.sql(&format!("UPDATE offsets SET fault = 'held back' WHERE topic = '{}'", kafka.name(COMMISSIONS))).await;
    let worker = kafka.worker(app, "--wait-grace 1").await;
    eventually("payouts wait", async || app.letters().await.len() > 100).await;
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert_eq!(worker.metric("wallet_dead_letters_total").await, 0);

    kafka.run(app, "replay --from-start --topic commissions").await.exits(0);
    kafka.assert_totals(app, &totals).await;
    eventually("it is copied", async || !kafka.read(&format!("{PAYOUTS}.dlq")).is_empty()).await;
    assert_eq!(worker.metric("wallet_debit_uncovered_total").await, 1);
    assert_eq!(
        worker.logged("dead-letter").iter().map(|it| text(&it["source_id"])).collect::<Vec<_>>(),
        [id(1).to_string()]
    );
    app.run("status").await.exits(1).says("1 (1 raised, 1 waiting)");
}

#[apply(on_kafka!)]
async fn a_credit_behind_an_open_transaction_is_waited_for(app: &App, kafka: &Kafka) {
    let slow = kafka.producer(&[("transactional.id", &kafka.prefix)]);
    slow.init_transactions(PATIENCE).unwrap();
    slow.begin_transaction().unwrap();
    kafka.produce_with(&slow, [commission(1, [0, 0, 5])]).await;
    kafka.produce([payout(2, 5)]).await;
    let worker = kafka.worker(app, "--wait-grace 1").await;
    eventually("the payout waits", async || !worker.logged("failed").is_empty()).await;
    tokio::time::sleep(Duration::from_secs(4)).await;
    slow.commit_transaction(PATIENCE).unwrap();
    kafka.until_caught_up(app).await;
    assert!(app.letters().await.is_empty());
}

#[apply(on_kafka!)]
async fn a_waiting_letter_is_not_raised_within_its_grace(app: &App, kafka: &Kafka) {
    let worker = kafka.worker(app, "--wait-grace 3600").await;
    kafka.produce([payout(1, 5)]).await;
    kafka.until_caught_up(app).await;
    tokio::time::sleep(Duration::from_secs(2)).await;
    kafka.produce([payout(2, 0)]).await;
    eventually("the other is raised", async || !worker.logged("dead-letter").is_empty()).await;
    assert!(app.letter(1).await["raisedAt"].is_null());
}

#[apply(on_kafka!)]
async fn letters_from_a_file_are_raised_once_and_their_message_copied_once(app: &App, kafka: &Kafka) {
    app.ingest([order(9, &[(1, AGENT, 5), (2, AGENT, 0)]).moved("Paid", NOON)]).await.exits(1);
    let workers = [kafka.worker(app, "--wait-grace 1").await, kafka.worker(app, "--wait-grace 1").await];
    eventually("they are copied", async || app.number("SELECT count(copied_at) FROM dead_letters").await == 2).await;
    assert_eq!(workers.iter().map(|worker| worker.logged("dead-letter").len()).sum::<usize>(), 2);
    let copies = kafka.read(&format!("{PAYOUTS}.dlq"));
    let headers: Vec<_> =
        copies.iter().flat_map(|it| ["WalletCodes", "WalletLetterIds"].map(|name| header(it, name).unwrap())).collect();
    assert_eq!(headers, ["WALLET_BALANCE_NEGATIVE_FORBIDDEN,WALLET_INVALID_AMOUNT", "1,2"]);
}

#[apply(on_kafka!)]
async fn a_letter_that_posts_after_it_was_raised_stays_open(app: &App, kafka: &Kafka) {
    let worker = kafka.worker(app, "--wait-grace 0").await;
    kafka.produce([payout(2, 5)]).await;
    eventually("it is raised", async || !worker.logged("dead-letter").is_empty()).await;
    kafka.produce([commission(1, [0, 0, 7])]).await;
    kafka.until_caught_up(app).await;
    assert!(app.balances().await.contains("AGENT 2.00"));
    assert_eq!(app.list("dlq list --issues").await[0]["postedLate"], true);
    app.run("dlq dismiss 1 --reason 'the credit was its own' --actor finance").await.exits(0);
    app.run("status").await.exits(0);
}
