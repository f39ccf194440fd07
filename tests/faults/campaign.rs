use std::{collections::BTreeMap, time::Duration};

use platform_fixtures::{Options, Order};
use rand::{Rng, seq::IndexedRandom};

use super::{fault::Fault, finance, rig::Rig};
use crate::support::*;

const DEALS_PER_ROUND: u64 = 20;
/// A fault that misses, as when its victim has already ended, does not count and takes another round.
const ROUNDS_PER_FAULT: u64 = 2;

pub async fn run(mut rig: Rig) {
    let (seed, mut random) = seeded();
    let wanted = setting("WALLET_FAULTS").unwrap_or(if rig.machines.is_some() { 4 } else { 12 });
    let rounds = wanted * ROUNDS_PER_FAULT + 20;
    let order = *[Order::AsItHappened, Order::Shuffled].choose(&mut random).unwrap();
    let options = Options { seed, deals: rounds * DEALS_PER_ROUND, agents: 40, order, duplicates: 5, poison: 1 };
    let (events, mut totals) = simulated(options);
    let mut slices = events.chunks(events.len() / usize::try_from(rounds).unwrap());

    let faults = Fault::all_for(&rig);
    let mut struck = BTreeMap::<Fault, u64>::new();
    let mut round = 0;
    loop {
        let untried = faults.iter().find(|fault| !struck.contains_key(fault));
        if untried.is_none() && struck.values().sum::<u64>() >= wanted {
            break;
        }
        let fault = *untried.unwrap_or(faults.choose_weighted(&mut random, |fault| fault.weight()).unwrap());
        let slice = slices.next().unwrap_or_else(|| panic!("too many faults missed: {struck:?}"));
        // Spread over powers of two, so that it suits any machine and build.
        let longest = 2_000 << random.random_range(0..6);
        let delay = Duration::from_micros(random.random_range(0..longest));
        let finance = finance::start(&rig, round, (fault == Fault::KillIngest).then_some(delay * 4), &mut totals).await;
        if fault.strike(&mut rig, slice, delay, &mut random).await {
            *struck.entry(fault).or_default() += 1;
        }
        finance.await.unwrap();
        rig.until_consumed().await;
        round += 1;
    }

    rig.finish(rig.ingest("exec", slices.flatten().cloned().collect())).await;
    rig.kafka.assert_totals(&rig.app, &totals).await;
    assert_eq!(rig.app.list("actions").await.len() as u64, round, "each dismissal is on record once");
    println!("{} facts are exact after {} faults: {struck:?}", totals.facts, struck.values().sum::<u64>());
}
