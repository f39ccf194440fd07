use kurrentdb::{DeleteStreamOptions, TombstoneStreamOptions};

use super::*;

#[apply(on_both_stores!)]
async fn ingest_mirrors_a_history_larger_than_any_append(app: &App) {
    let (mirror, (events, _)) = (Mirror::new().await, history(1_500));
    app.given(events[..10].to_vec()).await;
    mirror.ingest(app, events).await.exits(0).says(", 0 facts behind");
    mirror.assert_holds(app).await;
    let events = mirror.events().await.unwrap();
    assert!(events.iter().map(|event| event.data.len()).sum::<usize>() > 2 << 20);
    let hash = text(&events[0].as_json::<Value>().unwrap()["hash"]);
    assert!(events[0].is_json && events[0].id.simple().to_string().starts_with(&hash[..12]));
}

#[apply(on_both_stores!)]
async fn lost_replies_and_rival_writers_double_nothing(app: &App) {
    let mirror = Mirror::new().await;
    for number in 1..=2 {
        mirror.proxy.lose_reply_to("sourceId");
        mirror.ingest(app, commissions(number..=number)).await.exits(0);
    }
    assert_eq!(mirror.proxy.lost_replies(), 2);
    let rival = |first| mirror.ingest(app, commissions(first..=first + 700));
    for run in futures_util::future::join_all([10, 1_000, 2_000].map(rival)).await {
        run.exits(0);
    }
    mirror.assert_holds(app).await;
}

#[apply(on_both_stores!)]
async fn an_outage_delays_only_the_mirror(app: &App) {
    let mirror = Mirror::new().await;
    mirror.ingest(app, commissions(1..=2)).await.exits(0);
    mirror.proxy.set_down(true);
    mirror
        .ingest(app, commissions(3..=5))
        .await
        .exits(1)
        .says("3 facts posted")
        .says("3 facts behind: the event store at");
    let status = mirror.run(app, "status --json").await.exits(1).json();
    assert_eq!([&status["position"], &status["eventStore"]["lag"]], [5, 3]);
    mirror.run(app, "verify").await.exits(1).says("Verified 5 facts").says("cannot connect");
    mirror.proxy.set_down(false);
    mirror.run(app, "verify").await.exits(0).says("the same 2 facts; the last 3 are not mirrored yet");
    mirror.ingest(app, []).await.exits(0);
    mirror.assert_holds(app).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unsound_stream_is_named_and_never_written_to() {
    for (harm, words) in [
        ("soft delete", "was deleted"),
        ("tombstone", "was deleted"),
        ("$tb", "is truncated: its metadata sets $tb"),
        ("$maxCount", "is truncated: its metadata sets $maxCount"),
        ("$maxAge", "is truncated: its metadata sets $maxAge"),
        ("foreign event", "diverged from the journal at position 4: the event is not a wallet's fact"),
        ("another wallet", "diverged from the journal at position 3: it holds another fact"),
        ("lost tail", "it once reached position 9, and now ends at 3"),
    ] {
        let (mirror, mut app) = (Mirror::new().await, App::on_sqlite());
        let (client, stream) = (&mirror.client, mirror.stream.as_str());
        mirror.ingest(&app, commissions(1..=3)).await.exits(0);
        match harm {
            "soft delete" => _ = client.delete_stream(stream, &DeleteStreamOptions::default()).await.unwrap(),
            "tombstone" => _ = client.tombstone_stream(stream, &TombstoneStreamOptions::default()).await.unwrap(),
            "foreign event" => {
                mirror.append(StreamState::Any, vec![EventData::json("Note", &1).unwrap()]).await.unwrap();
            }
            "another wallet" => {
                app = App::on_sqlite();
                app.given(commissions(11..=13)).await;
            }
            "lost tail" => app.sql("UPDATE mirrors SET position = 9").await,
            setting => mirror.set_metadata(json!({setting: 2})).await,
        }
        let before = mirror.length().await;
        mirror.ingest(&app, commissions(4..=9)).await.exits(1).says("6 facts posted").says(words);
        mirror.run(&app, "status").await.exits(1).says(words);
        mirror.run(&app, "verify").await.exits(1).says("does not bear the journal out");
        assert!(mirror.length().await <= before, "{harm}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_journal_is_not_mirrored() {
    let (mirror, app) = (Mirror::new().await, App::on_sqlite());
    app.given(commissions(1..=3)).await;
    app.drop_journal_guards().await;
    app.sql("UPDATE journal SET hash = zeroblob(32) WHERE position = 2").await;
    mirror.ingest(&app, []).await.exits(1).says("the journal is damaged at position 2");
    assert_eq!(mirror.length().await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn wrong_settings_are_refused_before_anything_is_posted() {
    let (mirror, app) = (Mirror::new().await, App::on_sqlite());
    for url in ["http://127.0.0.1:1", "kurrentdb://admin:hunter2@127.0.0.1:1?tls=perhaps", "hunter2"] {
        let run = app.run(&format!("ingest - --event-store '{url}'")).await.exits(2).says("setting is wrong");
        assert!(!run.stderr.contains("hunter2") && !app.path("wallet.db").exists());
    }
    app.write("cut.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n");
    for file in ["cut.pem", "absent.pem"] {
        app.run(&format!("ingest - --event-store 'kurrentdb://127.0.0.1:1?tlsCaFile={file}'"))
            .await
            .exits(2)
            .says(file);
    }
    mirror.run(&app, "demo").await.exits(0);
    assert_eq!(mirror.length().await, 0);
    let older_scheme = mirror.flags().replace("kurrentdb://", "esdb://").replace('?', "?defaultDeadline=-1&");
    app.run_with_input(&format!("{older_scheme} ingest -"), &lines_of(commissions(1..=1))).await.exits(0);
    mirror.assert_holds(&app).await;
}

#[apply(on_kafka!)]
async fn workers_keep_it_current_through_an_outage_and_a_crash(app: &App, kafka: &Kafka) {
    let (mirror, (events, totals)) = (Mirror::new().await, history(300));
    let flags = mirror.flags();
    let (first, second) = (kafka.worker(app, &flags).await, kafka.worker(app, &flags).await);
    let (early, late) = events.split_at(events.len() / 2);
    kafka.produce(early.to_vec()).await;
    eventually("mirroring starts", async || mirror.length().await > 0).await;
    kafka.until_caught_up(app).await;

    mirror.proxy.set_down(true);
    kafka.produce(late.to_vec()).await;
    kafka.assert_totals(app, &totals).await;
    eventually("the lag shows", async || second.metric("wallet_mirror_lag").await > 0).await;
    second.until_ready().await;
    mirror.proxy.set_down(false);
    drop(first);
    eventually("it has caught up", async || second.metric("wallet_mirror_lag").await == 0).await;
    mirror.assert_holds(app).await;

    assert_eq!(second.metric("wallet_mirror_stopped").await, 0);
    mirror.set_metadata(json!({"$tb": 5})).await;
    eventually("it alerts", async || second.metric("wallet_mirror_stopped").await == 1).await;
    mirror.set_metadata(json!({})).await;
    eventually("it resumes", async || second.metric("wallet_mirror_stopped").await == 0).await;
}

#[apply(on_kafka!)]
async fn a_rehearsal_mirrors_nothing(app: &App, kafka: &Kafka) {
    let mirror = Mirror::new().await;
    kafka.produce(commissions(1..=1)).await;
    let mut worker = kafka.worker(app, &format!("--no-publish {}", mirror.flags())).await;
    eventually("it posts", async || !worker.logged("posted").is_empty()).await;
    // Longer than a mirror takes to notice a fact.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    worker.stop().await;
    assert_eq!(mirror.length().await, 0);
}
