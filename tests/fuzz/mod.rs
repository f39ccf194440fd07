//! The readers of what comes from outside, on random input: no panic, no hang, and no amount but the one written.
//!
//! `WALLET_FUZZ_CASES` sets the cases for each test, and `WALLET_SEED` repeats them.

mod files;
mod messages;
mod mutation;
mod registers;

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use bigdecimal::{BigDecimal, ToPrimitive};
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

use self::mutation::mutated;
use crate::support::*;

/// `case` says whether its input was accepted. Both answers must occur, or the inputs test too little.
fn fuzz(mut case: impl FnMut(&mut StdRng) -> bool + Send + 'static) {
    let ((_, mut random), cases) = (seeded(), setting("WALLET_FUZZ_CASES").unwrap_or(3_000));
    let (done, results) = mpsc::channel();
    std::thread::spawn(move || (0..cases).try_for_each(|_| done.send(case(&mut random))));
    let mut accepted = 0;
    for number in 0..cases {
        match results.recv_timeout(Duration::from_secs(60)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(RecvTimeoutError::Timeout) => panic!("case {number} hangs"),
            Err(RecvTimeoutError::Disconnected) => panic!("case {number} failed"),
        }
    }
    println!("{accepted} of {cases} accepted");
    assert!((1..cases).contains(&accepted));
}

/// A second opinion on what a decimal number of rubles is in kopecks, if it is a whole number of them.
fn exact_kopecks(rubles: &str) -> Option<i64> {
    let kopecks = rubles.parse::<BigDecimal>().ok()?.normalized();
    // Larger powers are no amount, and slow to write out.
    let kopecks = (kopecks.fractional_digit_count().abs() < 1_000).then(|| kopecks * BigDecimal::from(100))?;
    kopecks.is_integer().then(|| kopecks.to_i64())?
}

/// Mostly zeros, so that long runs are often still whole kopecks.
fn digits(random: &mut StdRng, most: usize) -> String {
    let (length, nonzero) = (random.random_range(1..=most), random.random_range(0..=most.min(15)));
    (0..length).map(|place| if place < nonzero { random.random_range('0'..='9') } else { '0' }).collect()
}
