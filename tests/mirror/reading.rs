use super::*;

#[apply(on_both_stores!)]
async fn the_stream_refills_an_empty_or_older_store(app: &App) {
    let (mirror, (events, totals)) = (Mirror::new().await, history(1_200));
    let (empty, older) = (app.another().await, app.another().await);
    mirror.run(&empty, "journal import").await.exits(2).says("does not exist; nothing was imported");
    mirror.ingest(app, events[..100].to_vec()).await.exits(0);
    mirror.run(&older, "journal import").await.exits(0).says("no dead letters, actions");
    mirror.ingest(app, events).await.exits(0);
    mirror.run(&older, "status").await.exits(1).says("`wallet journal import` refills the store");
    for store in [empty, older] {
        mirror.run(&store, "journal import").await.exits(0);
        assert_eq!(store.list("verify").await, app.list("verify").await);
        assert_eq!(store.number("SELECT position FROM mirrors").await.unsigned_abs(), totals.facts);
        store.assert_totals(&totals).await;
        mirror.assert_holds(&store).await;
    }
}

#[apply(on_both_stores!)]
async fn a_store_that_went_another_way_is_not_refilled(app: &App) {
    let mirror = Mirror::new().await;
    mirror.ingest(&app.another().await, commissions(1..=3)).await.exits(0);
    app.given(commissions(7..=7)).await;
    mirror.run(app, "status").await.exits(1).says("diverged from the journal at position 1");
    mirror.run(app, "journal import").await.exits(2).says("another fact at position 1; nothing was imported");
    assert_eq!(app.list("journal").await.len(), 1);
    app.run("journal import").await.exits(2).says("name a file to import, or give --event-store");
}

#[tokio::test(flavor = "multi_thread")]
async fn one_changed_event_in_the_middle_is_found_and_not_imported() {
    let (original, app) = (Mirror::new().await, App::on_sqlite());
    original.ingest(&app, commissions(1..=3)).await.exits(0);
    let changes: [fn(&mut Value, &mut String, &mut Uuid); 4] = [
        |fact, _, _| fact["occurredAt"] = json!("2020-01-01T00:00:00Z"),
        |fact, _, _| fact["entries"][1]["amount"] = json!("31.00"),
        |_, kind, _| *kind = "PayoutDebit".into(),
        |_, _, id| *id = Uuid::new_v4(),
    ];
    for change in changes {
        let (forged, empty) = (Mirror::new().await, App::on_sqlite());
        let copy = |event: RecordedEvent| {
            let (mut fact, mut kind, mut id) = (event.as_json().unwrap(), event.event_type, event.id);
            if event.revision == 1 {
                change(&mut fact, &mut kind, &mut id);
            }
            EventData::json(kind, &fact).unwrap().id(id)
        };
        let events = original.events().await.unwrap().into_iter().map(copy).collect();
        forged.append(StreamState::NoStream, events).await.unwrap();
        forged.run(&app, "verify").await.exits(1).says("diverged from the journal at position 2");
        forged.run(&empty, "journal import").await.exits(2).says("position 2").says("nothing was imported");
        assert!(empty.list("journal").await.is_empty());
        forged.run(&empty, "journal import --up-to 1").await.exits(0).says("Imported 1 fact");
    }
    Mirror::new().await.run(&app, "verify").await.exits(1).says("does not exist");
}

#[apply(on_kafka!)]
async fn nothing_is_posted_while_the_mirror_is_ahead(app: &App, kafka: &Kafka) {
    let (mirror, lost) = (Mirror::new().await, App::on_sqlite());
    mirror.ingest(&lost, commissions(1..=1)).await.exits(0);
    mirror.run(app, "journal import").await.exits(0);
    mirror.ingest(&lost, commissions(2..=3)).await.exits(0);

    kafka.produce(commissions(4..=4)).await;
    let worker = kafka.worker(app, &mirror.flags()).await;
    worker.until_not_ready("the journal ends at position 1, and its mirror at 3").await;
    app.ingest(commissions(5..=5)).await.exits(2).says("nothing is posted until `wallet journal import`");
    mirror.run(app, "journal import").await.exits(0).says("Imported 2 facts");
    eventually("the worker goes on", async || mirror.length().await == 4).await;
    mirror.assert_holds(app).await;
}
