//! Any order, duplication and batching of a sound history ends in the same books.

use std::collections::BTreeSet;

use platform_fixtures::{
    Options,
    events::{COMMISSIONS, Event},
};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::SliceRandom};
use wallet_posting::{Outcome, Writer};

use crate::support::*;

/// Two writers take turns at random, so that neither can rely on what it remembers.
async fn post_in_batches(app: &App, events: &[Event], batch_max: usize, random: &mut StdRng) -> Vec<Outcome> {
    let db = app.db().await;
    let mut writers = [Writer::new(db.clone()), Writer::new(db)];
    let (mut rest, mut outcomes) = (events, Vec::new());
    while !rest.is_empty() {
        let (batch, later) = rest.split_at(random.random_range(1..=batch_max.min(rest.len())));
        let batch: Vec<_> = batch.iter().map(delivery).collect();
        outcomes.extend(post_batch(&mut writers[random.random_range(0..2)], &batch).await.outcomes);
        rest = later;
    }
    outcomes
}

async fn ids(app: &App) -> BTreeSet<String> {
    let facts = app.list("journal").await;
    let entries = facts.iter().flat_map(|fact| fact["entries"].as_array().unwrap());
    let entries = entries.map(|entry| format!("{} {} {}", entry["id"], entry["accountId"], entry["amount"]));
    facts.iter().map(|fact| text(&fact["id"])).chain(entries).collect()
}

#[apply(on_both_stores!)]
async fn any_delivery_gives_the_same_balances_and_ids(app: &App) {
    let (events, totals) = history(150);
    app.given(events.clone()).await;
    let expected = ids(app).await;
    for seed in 0..6 {
        println!("seed {seed}");
        let random = &mut StdRng::seed_from_u64(seed);
        let copies = |event: &Event| vec![event.clone(); random.random_range(1..=3)];
        let mut delivered: Vec<_> = events.iter().flat_map(copies).collect();
        delivered.shuffle(random);
        let other = app.another().await;
        post_in_batches(&other, &delivered, [8, 60, 1_000][usize::try_from(seed).unwrap() % 3], random).await;
        other.assert_totals(&totals).await;
        assert_eq!(ids(&other).await, expected);
    }
}

#[apply(on_both_stores!)]
async fn outcomes_do_not_depend_on_batching(app: &App) {
    let random = &mut StdRng::seed_from_u64(7);
    // Unsound on purpose: with credits left out, which letter gets the money depends on the order.
    let (mut events, _) = simulated(Options { deals: 200, agents: 2, duplicates: 20, poison: 5, ..Options::default() });
    events.retain(|event| event.topic != COMMISSIONS || random.random());
    events.shuffle(random);
    let result = async |app: &App, outcomes| (outcomes, app.facts().await, app.letters().await);
    let one_by_one = result(app, post_in_batches(app, &events, 1, random).await).await;
    assert!(one_by_one.2.iter().any(|letter| letter.contains("NEGATIVE")));
    for batch_max in [20, 10_000] {
        let other = app.another().await;
        assert_eq!(result(&other, post_in_batches(&other, &events, batch_max, random).await).await, one_by_one);
    }
}

#[apply(on_both_stores!)]
async fn racing_writers_of_one_history_post_each_fact_once(app: &App) {
    let (events, totals) = history(300);
    let (a, b, c) =
        tokio::join!(app.ingest(events.clone()), app.ingest(events.clone()), app.ingest(events.into_iter().rev()));
    assert_eq!([a, b, c].iter().map(|run| run.json()["posted"].as_u64().unwrap()).sum::<u64>(), totals.facts);
    app.assert_totals(&totals).await;
}
