//! Counting what came of the files.

use roaring::RoaringTreemap;
use wallet_posting::{Delivery, Outcome};

use crate::pipeline::Committed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub messages: u64,
    /// Facts appended, with those that earlier waiting letters became.
    pub posted: u64,
    pub duplicates: u64,
    pub ignored: u64,
    /// Operations that a dismissed letter stands for.
    pub dismissed: u64,
    /// The letters of these files' operations that are open at the end.
    pub open_letters: i64,
    pub skipped_lines: u64,
}

#[derive(Default)]
pub(super) struct Tally {
    pub summary: Summary,
    /// Those that are open.
    pub letters: RoaringTreemap,
}

impl Tally {
    pub fn add(&mut self, Committed { inputs, posted, .. }: &Committed<Delivery>) {
        self.summary.messages += inputs.len() as u64;
        self.summary.posted += posted.facts.len() as u64;
        for outcome in &posted.outcomes {
            match outcome {
                Outcome::Posted { .. } => {}
                Outcome::Duplicate => self.summary.duplicates += 1,
                Outcome::Ignored => self.summary.ignored += 1,
                Outcome::Suppressed { .. } => self.summary.dismissed += 1,
                Outcome::Refused { letter, .. } => _ = self.letters.insert(letter.cast_unsigned()),
            }
        }
        posted.closed_letters.iter().for_each(|letter| _ = self.letters.remove(letter.cast_unsigned()));
    }
}
