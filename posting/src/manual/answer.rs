use uuid::Uuid;
use wallet_domain::{Day, Draft, Timestamp, rules::warnings::Warning};

use super::requests::Request;
use crate::{
    letters::Letter,
    step::{Plan, digest_of},
};

#[derive(Clone, Debug)]
pub struct Adjusted {
    pub draft: Draft,
    pub position: i64,
    /// `false` if it had been posted before.
    pub is_new: bool,
    pub warnings: Vec<Warning>,
}

/// What an instruction did, or would do if it were carried out now.
#[derive(Debug, Default)]
pub struct Answer {
    pub adjusted: Vec<Adjusted>,
    /// The letters that its adjustments name, as it leaves them.
    pub settled: Vec<Letter>,
    /// How many waiting letters it lets through.
    pub woken: usize,
    /// It is above the threshold, so nothing was done.
    pub needs_approval: bool,
    /// What asks for that approval. A plan makes none.
    pub request: Option<Request>,
}

impl Answer {
    pub fn new_facts(&self) -> impl Iterator<Item = &Draft> {
        self.adjusted.iter().filter(|it| it.is_new).map(|it| &it.draft)
    }

    pub(super) fn first_day(&self) -> Option<Day> {
        self.new_facts().map(|draft| draft.occurred_at.day()).min()
    }

    /// Of the money that it moves. A request keeps this, so what is hashed must never change.
    ///
    /// A time that is only that of asking is left out, or asking again would make a second request.
    pub(super) fn digest_of_facts(&self, asked_at: Timestamp) -> Uuid {
        self.new_facts().fold(Uuid::nil(), |digest, Draft { key, occurred_at, transaction, concerns }| {
            let time = if *occurred_at == asked_at { 0 } else { occurred_at.micros() };
            let settles = concerns.settles.map(|key| key.fact_id()).unwrap_or_default();
            let entries = transaction.entries().iter().map(|entry| format!(" {} {}", entry.account, entry.change()));
            Uuid::new_v5(&digest, format!("{key} {time} {settles}{}", entries.collect::<String>()).as_bytes())
        })
    }
}

impl Plan for Answer {
    fn digest(&self) -> Uuid {
        let seen = |digest, Adjusted { draft, is_new, warnings, .. }: &Adjusted| {
            let doubts: Vec<_> = warnings.iter().map(|warning| warning.doubt).collect();
            digest_of((digest, draft.key, &draft.transaction, draft.occurred_at.day(), is_new, doubts))
        };
        let letters: Vec<_> = self.settled.iter().map(|letter| (letter.id, letter.status.name())).collect();
        self.adjusted.iter().fold(digest_of((letters, self.needs_approval)), seen)
    }
}
