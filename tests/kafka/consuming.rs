use platform_fixtures::{
    Options,
    events::{COMMISSIONS, TOPICS},
};
use rdkafka::{
    Message, Offset,
    consumer::{BaseConsumer, Consumer},
    producer::{FutureRecord, Producer},
};
use tokio::process::Command;

use crate::support::*;

#[apply(on_kafka!)]
async fn workers_join_leave_and_die_and_nothing_is_lost_or_doubled(app: &App, kafka: &Kafka) {
    let (events, totals) = simulated(Options { deals: 2_000, duplicates: 5, ..Options::default() });
    let mut parts = events.chunks(events.len().div_ceil(4)).map(Vec::from);
    let (mut first, mut second) = (kafka.worker(app, "").await, kafka.worker(app, "").await);
    kafka.produce(parts.next().unwrap()).await;
    eventually("both read", async || [&first, &second].iter().all(|it| !it.logged("reading").is_empty())).await;
    let third = kafka.worker(app, "").await;
    kafka.produce(parts.next().unwrap()).await;
    kafka.until_caught_up(app).await;
    if first.logged("publishing").is_empty() {
        std::mem::swap(&mut first, &mut second);
    }

    // Held up at the entries, a writer has appended its facts and moved its offsets, but committed nothing.
    let mut gate = app.db().await.store.begin().await.unwrap();
    gate.run("SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE entries IN SHARE MODE").await.unwrap();
    [&second, &third].iter().for_each(|worker| worker.signal("STOP"));
    kafka.produce(parts.next().unwrap()).await;
    eventually("one is in mid-batch", async || app.waiting_for_locks().await > 0).await;
    first.signal("KILL");
    [&second, &third].iter().for_each(|worker| worker.signal("CONT"));
    gate.rollback().await.unwrap();

    kafka.produce(parts.next().unwrap()).await;
    second.stop().await;
    kafka.assert_totals(app, &totals).await;
    assert!(!third.logged("publishing").is_empty());
}

#[apply(on_kafka!)]
async fn poison_between_good_messages_becomes_letters_and_copies(app: &App, kafka: &Kafka) {
    let (producer, topic) = (kafka.producer(&[]), kafka.name(COMMISSIONS));
    let large = format!(r#"{{"Padding": "{}"}}"#, "x".repeat(5 << 20));
    let poison: [Option<&[u8]>; 4] =
        [Some(b"\xff\xfe\0\x01"), None, Some(br#"{"Id": "\u0000"}"#), Some(large.as_bytes())];
    for (number, value) in (1..).zip(poison) {
        let good = commission(number, [0, 0, 1]).payload;
        for payload in [value, Some(good.as_bytes())] {
            let record = FutureRecord { payload, ..FutureRecord::to(&topic).partition(0).key(b"\xffkey") };
            producer.send(record, PATIENCE).await.unwrap();
        }
    }
    // No Rust client can name a header so.
    let binary_header = r#"printf %s "$2" | kcat -P -b "$0" -t "$1" -p 0 -H "$(printf '\377=\376')" -H MessageId=m-5"#;
    let arguments = ["-c", binary_header, &kafka.brokers, &topic, &commission(5, [0, 0, 1]).payload];
    assert!(Command::new("sh").args(arguments).status().await.unwrap().success());

    let _worker = kafka.worker(app, "").await;
    let dlq = format!("{COMMISSIONS}.dlq");
    eventually("they are copied", async || kafka.read(&dlq).len() == 4).await;
    kafka.until_caught_up(app).await;
    assert!(app.balances().await.contains("AGENT 5.00"));
    assert_eq!(app.list("journal").await[4]["origin"]["messageId"], "m-5");
    let copies = kafka.read(&dlq);
    for (copy, original) in copies.iter().zip(&poison[..3]) {
        assert_eq!((copy.key(), copy.payload()), (Some(b"\xffkey".as_slice()), *original));
    }
    assert_eq!(header(&copies[1], "WalletOrigin").unwrap(), format!("{topic}, partition 0 offset 2"));
    assert_eq!(copies[3].payload().unwrap(), br#"{"LetterId":4}"#);
    assert!(app.run("dlq show 4 --raw").await.stdout == large);
}

#[apply(on_kafka!)]
async fn every_codec_is_read_and_aborted_messages_are_not(app: &App, kafka: &Kafka) {
    for (number, codec) in (1..).zip(["gzip", "snappy", "lz4", "zstd"]) {
        kafka.produce_with(&kafka.producer(&[("compression.codec", codec)]), [commission(number, [0, 0, 1])]).await;
    }
    let producer = kafka.producer(&[("transactional.id", &kafka.prefix)]);
    producer.init_transactions(PATIENCE).unwrap();
    for (number, commits) in [(5, true), (6, false)] {
        producer.begin_transaction().unwrap();
        kafka.produce_with(&producer, [commission(number, [0, 0, if commits { 10 } else { 500 }])]).await;
        if commits { producer.commit_transaction(PATIENCE) } else { producer.abort_transaction(PATIENCE) }.unwrap();
    }
    let _worker = kafka.worker(app, "").await;
    kafka.until_caught_up(app).await;
    assert!(app.balances().await.contains("AGENT 14.00"));
}

#[apply(on_kafka!)]
async fn a_kcat_dump_of_simulated_topics_gives_the_same_balances(app: &App, kafka: &Kafka) {
    kafka.run(app, "simulate --to-kafka --deals 200 --agents 12").await.exits(0);
    let totals = history(200).1;
    let _worker = kafka.worker(app, "").await;
    kafka.assert_totals(app, &totals).await;

    let from_file = App::on_sqlite();
    let mut dump = Vec::new();
    for topic in TOPICS {
        let kcat = Command::new("kcat").args(["-CJeq", "-b", &kafka.brokers, "-t", &kafka.name(topic)]).output().await;
        dump.extend(kcat.unwrap().stdout);
    }
    from_file.write("dump.jsonl", dump);
    kafka.run(&from_file, "ingest dump.jsonl").await.exits(0);
    from_file.assert_totals(&totals).await;
}

#[apply(on_kafka!)]
async fn a_rehearsal_touches_nothing_and_a_backfill_floods_nobody(app: &App, kafka: &Kafka) {
    let april = accrual(2, [0, 0, 2]).received(RECEIPT, "2026-04-01T00:00:00+03:00");
    kafka.produce([commission(1, [0, 0, 1]), april, edited(commission(3, [0, 0, 1]), "RUB", "USD")]).await;
    let committed = || {
        let group = format!("{}pin-wallet-rewards-money-received", kafka.prefix);
        let consumer: BaseConsumer = kafka.config().set("group.id", group).create().unwrap();
        let offsets = consumer.committed_offsets(kafka.partitions(COMMISSIONS, Offset::Invalid), PATIENCE).unwrap();
        offsets.elements().iter().map(|it| it.offset().to_raw().unwrap().max(0)).sum::<i64>()
    };
    let scratch = App::on_sqlite();
    let mut rehearsal = kafka.worker(&scratch, "--no-publish").await;
    eventually("it is rehearsed", async || {
        rehearsal.logged("posted").len() + rehearsal.logged("dead-letter").len() == 3
    })
    .await;
    rehearsal.stop().await;
    assert_eq!((kafka.notifications().len(), kafka.read(&format!("{COMMISSIONS}.dlq")).len(), committed()), (0, 0, 0));

    let _worker = kafka.worker(app, "--notify-from 01.04.2026").await;
    kafka.until_caught_up(app).await;
    assert_eq!(kafka.notifications().iter().map(|it| text(&it["SourceId"])).collect::<Vec<_>>(), [id(2).to_string()]);
    eventually("the group shows no lag", async || committed() == 3).await;
}
