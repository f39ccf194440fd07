//! One transaction's work, done in memory: each operation is decided against all that came before it, so outcomes do
//! not depend on where one batch ends and the next begins.

use std::sync::Arc;

use foldhash::HashSet;
use uuid::Uuid;
use wallet_domain::{
    Account, Awaited, Booked, Decision, Direction, Draft, Fact, Key, Ledger, Operation, Origin, Refusal, Timestamp,
};
use wallet_journal::{self as journal, Chain, Result, StoreError, store::Tx};

use super::{
    Kept, Outcome,
    letter_set::LetterSet,
    queues::{Queues, Waiter},
};
use crate::{
    Delivery, Item,
    letters::{self, Fingerprint, Letter, Retried, State, Wait},
};

pub(crate) struct Desk<'m> {
    pub(crate) tx: Tx,
    pub(crate) ledger: Ledger,
    /// The journal's end when the lock was taken.
    pub(super) chain: Chain,
    pub(super) facts: Vec<Booked>,
    pub(super) letters: LetterSet<'m>,
    pub(super) queues: Queues,
    pub(super) loaded_keys: HashSet<Key>,
    now: Timestamp,
    /// What has happened since waiting letters were last looked at.
    news: Vec<News>,
}

#[derive(Clone, Copy, PartialEq)]
enum News {
    Credited(Account),
    Posted(Wait),
}

impl<'m> Desk<'m> {
    pub(super) async fn open(mut tx: Tx, Kept { mut queues, balances }: Kept) -> Result<Self> {
        let chain = journal::head(&mut tx).await?;
        let is_as_left = queues.refresh(&mut tx).await?;
        let balances = balances.filter(|(head, _)| is_as_left && *head == chain.head);
        let ledger = balances.map(|(_, ledger)| ledger).unwrap_or_default();
        let letters = LetterSet::open(&mut tx).await?;
        let now = journal::now().max(chain.recorded_at);
        let (facts, loaded_keys, news) = Default::default();
        Ok(Self { tx, ledger, chain, facts, letters, queues, loaded_keys, now, news })
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn facts_posted(&self) -> usize {
        self.facts.len()
    }

    fn head_position(&self) -> i64 {
        self.chain.head.position + self.facts.len() as i64
    }

    pub async fn deliver(&mut self, batch: impl Iterator<Item = &'m Delivery>) -> Result<Vec<Outcome>> {
        let items: Vec<_> =
            batch.flat_map(|delivery| delivery.items.iter().map(move |item| (delivery, item))).collect();
        self.prepare(&items).await?;
        let mut outcomes = Vec::with_capacity(items.len());
        for (delivery, item) in items {
            outcomes.push(self.judge(delivery, item, None).await?);
        }
        Ok(outcomes)
    }

    /// Judges again those of the letters that are still in the `expected` state.
    pub async fn retry(&mut self, batch: &'m Retried, expected: State) -> Result<()> {
        // A message that was refused whole may now have items, and then none of them is this letter's own.
        let own_item = |letter: &Letter, delivery: &'m Delivery| {
            let place = letter.item.and_then(|index| usize::try_from(index).ok()).unwrap_or(0);
            delivery.items.get(place).filter(|item| item.index == letter.item)
        };
        let retries = batch.letters.iter().map(|letter| {
            let delivery = &batch.deliveries[&letter.message_hash];
            let own = own_item(letter, delivery);
            (letter.id, delivery, own.is_some(), own.map_or(delivery.items.as_slice(), std::slice::from_ref))
        });
        let retries: Vec<_> = retries.collect();
        let items = retries.iter().flat_map(|(_, delivery, _, items)| items.iter().map(move |item| (*delivery, item)));
        self.prepare(&items.collect::<Vec<_>>()).await?;
        self.letters.load(&mut self.tx, batch.letters.iter().map(|letter| letter.subject).collect()).await?;

        for (id, delivery, is_own, items) in retries {
            let Some(letter) = self.letters.edit(id).filter(|letter| letter.state == expected) else { continue };
            letter.state = State::Open;
            if !letter.can_be_retried() {
                continue;
            }
            // It passed once, so it is a setting that is wrong now. It must not stop a good payout from waiting.
            if letter.operation.is_some()
                && items.iter().all(|item| matches!(item.operation, Operation::Invalid { .. }))
            {
                let subject = letter.subject;
                self.retry_stored(id, subject).await?;
                self.wake().await?;
                continue;
            }
            if !is_own {
                letter.close(State::Resolved);
            }
            for item in items {
                self.judge(delivery, item, is_own.then_some(id)).await?;
            }
        }
        Ok(())
    }

    pub async fn edit_letters(&mut self, ids: &[i64], mut edit: impl FnMut(&mut Letter)) -> Result<()> {
        let subjects = letters::by_ids(&mut self.tx, ids).await?.iter().map(|letter| letter.subject).collect();
        self.letters.load(&mut self.tx, subjects).await?;
        for id in ids {
            self.letters.edit(*id).map(&mut edit);
        }
        Ok(())
    }

    async fn prepare(&mut self, items: &[(&Delivery, &Item)]) -> Result<()> {
        let live = || items.iter().filter(|(_, item)| item.operation != Operation::Ignore);
        let subjects = live().flat_map(|(delivery, item)| [Some(subject(delivery, item)), delivery.id]);
        self.letters.load(&mut self.tx, subjects.flatten().collect()).await?;
        let operations: Vec<_> = live().map(|(_, item)| &item.operation).collect();
        self.load(&operations).await?;
        self.load_waiters(&operations).await
    }

    async fn judge(&mut self, delivery: &'m Delivery, item: &Item, retried: Option<i64>) -> Result<Outcome> {
        if matches!(item.operation, Operation::Reverse { .. }) {
            // Its accounts are its source's, which may have been posted only just now.
            self.load(&[&item.operation]).await?;
        }
        let dismissed = self.dismissed_for(delivery, item);
        let outcome = match (dismissed, self.ledger.decide(&item.operation)) {
            (_, Decision::Duplicate) => Outcome::Duplicate,
            (_, Decision::Ignore) => Outcome::Ignored,
            (Some(letter), _) => Outcome::Suppressed { letter },
            (None, Decision::Post(draft)) => {
                Outcome::Posted { position: self.post(draft, &delivery.message.origin).await? }
            }
            (None, Decision::Refuse(refusal)) => self.refuse(delivery, item, refusal, None, retried),
            (None, Decision::Wait(refusal, awaited)) => self.refuse(delivery, item, refusal, Some(awaited), retried),
        };
        if let Some(id) = retried.filter(|id| !matches!(outcome, Outcome::Refused { letter, .. } if letter == *id))
            && !matches!(outcome, Outcome::Suppressed { .. })
            && let Some(letter) = self.letters.edit(id).filter(|letter| letter.can_be_retried())
        {
            letter.close(State::Resolved);
        }
        Ok(outcome)
    }

    /// A letter may stand for an operation by its meaning, by its bytes, or by those of its whole message.
    fn dismissed_for(&self, delivery: &Delivery, item: &Item) -> Option<i64> {
        let subjects = [Some(subject(delivery, item)), delivery.id];
        if !subjects.into_iter().flatten().any(|subject| self.letters.any_about(subject)) {
            return None;
        }
        let by_meaning = Fingerprint::of_meaning(&item.operation).and_then(|print| self.letters.find(print));
        if by_meaning.is_some_and(Letter::is_open) {
            return None;
        }
        let by_bytes =
            [item.index, None].map(|index| self.letters.find(Fingerprint::of_bytes(&delivery.message, index)));
        by_bytes
            .into_iter()
            .chain([by_meaning])
            .flatten()
            .find(|letter| letter.state == State::Dismissed)
            .map(|letter| letter.id)
    }

    fn refuse(
        &mut self,
        delivery: &'m Delivery,
        item: &Item,
        refusal: Refusal,
        awaited: Option<Awaited>,
        retried: Option<i64>,
    ) -> Outcome {
        let (message, code) = (&delivery.message, refusal.code);
        let meaning = Fingerprint::of_meaning(&item.operation);
        let fingerprint = meaning.unwrap_or_else(|| Fingerprint::of_bytes(message, item.index));
        let same = self.letters.find(fingerprint);
        let id = match same.map(|letter| (letter.id, letter.is_open())) {
            Some((id, true)) => id,
            closed => {
                // A retried letter that now fails another check keeps its number, but is a new refusal.
                let id = closed.map(|(id, _)| id).or(retried).unwrap_or_else(|| self.letters.next_id());
                let key = item.operation.key();
                let mut holders = item.holders.clone();
                holders.sort_unstable();
                holders.dedup();
                let letter = Letter {
                    id,
                    topic: message.topic,
                    source_id: item.source_id,
                    holders,
                    item: item.index,
                    origin: Arc::clone(&message.origin),
                    made_at: self.now,
                    occurred_at: delivery.occurred_at(item),
                    refusal: refusal.clone(),
                    state: State::Open,
                    posted_late: false,
                    raised_at: None,
                    dismissal: self.letters.get(id).and_then(|old| old.dismissal.clone()),
                    subject: subject(delivery, item),
                    key_kind: key.map(|key| key.kind),
                    fingerprint,
                    message_hash: message.hash(),
                    operation: meaning.and(key).map(|_| Box::new(item.operation.clone())),
                    made_after: self.head_position(),
                    wait: None,
                    copied_at: None,
                };
                self.letters.put(letter, message);
                id
            }
        };
        self.restate(id, refusal, awaited);
        Outcome::Refused { letter: id, code }
    }

    /// Brings an open letter's cause up to date.
    fn restate(&mut self, id: i64, refusal: Refusal, awaited: Option<Awaited>) {
        let wait = awaited.map(Wait::from);
        let is_news = |letter: &Letter| letter.can_be_retried() && (letter.wait != wait || letter.refusal != refusal);
        if self.letters.get(id).is_some_and(is_news)
            && let Some(letter) = self.letters.edit(id)
        {
            (letter.refusal, letter.wait) = (refusal, wait);
            if let Some(Wait { on, amount }) = wait {
                self.queues.insert(on, Waiter { letter: id, amount, subject: letter.subject });
            }
        }
    }

    /// Posts a draft that the ledger allowed, then every waiting letter that fits after it. Returns its position.
    pub async fn post(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<i64> {
        let settles = draft.concerns.settles;
        // Before the fact is taken in, or the store's older word on the key would overrule it.
        self.load_keys(settles.into_iter().collect()).await?;
        let position = self.record(draft, origin)?;
        if let Some(settled) = settles {
            self.follow_settlement(settled).await?;
        }
        self.wake().await?;
        Ok(position)
    }

    fn record(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<i64> {
        let (key, position) = (draft.key, self.head_position() + 1);
        let booked = self.ledger.record(Fact::new(draft, Arc::clone(origin), position, self.now));
        let booked = booked.map_err(|overflow| StoreError::Unreadable(overflow.to_string()))?;
        if !self.queues.is_idle() {
            let credits = booked.lines.iter().map(|line| line.entry).filter(|e| e.direction == Direction::Credit);
            self.news.extend(credits.map(|entry| News::Credited(entry.account)));
            self.news.extend(self.queues.source_wait(key).map(News::Posted));
        }
        self.facts.push(booked);
        self.judge_as_duplicates(key);
        Ok(position)
    }

    fn judge_as_duplicates(&mut self, key: Key) {
        let open = self.letters.of_key(key).filter(|letter| letter.can_be_retried());
        let decide = |letter: &Letter| letter.operation.as_deref().map(|operation| self.ledger.decide(operation));
        for (id, decision) in open.map(|letter| (letter.id, decide(letter))).collect::<Vec<_>>() {
            if let Some(Decision::Refuse(conflict)) = decision {
                self.restate(id, conflict, None);
            } else if !self.letters.get(id).is_some_and(|letter| letter.is_waiting() && letter.raised_at.is_some()) {
                self.letters.resolve(id);
            } else if let Some(letter) = self.letters.edit(id) {
                letter.posted_late = true;
                letter.close(State::Open);
            }
        }
    }

    /// Manual adjustments close the letters of the key that they settle. Reversing the last opens them again.
    async fn follow_settlement(&mut self, key: Key) -> Result<()> {
        let (from, to) =
            if self.ledger.is_settled(key) { (State::Open, State::Settled) } else { (State::Settled, State::Open) };
        let mut ids: Vec<_> = self.letters.of_key(key).filter(|l| l.state == from).map(|letter| letter.id).collect();
        ids.sort_unstable();
        for id in &ids {
            self.letters.edit(*id).into_iter().for_each(|letter| letter.close(to));
        }
        for id in ids {
            self.retry_stored(id, key.source).await?;
        }
        Ok(())
    }

    /// Retries waiting letters, oldest first, until none fits.
    async fn wake(&mut self) -> Result<()> {
        while !self.news.is_empty() {
            let mut oldest: Option<(Uuid, Waiter)> = None;
            for news in std::mem::take(&mut self.news) {
                let limit = match news {
                    News::Credited(account) if account.may_be_negative() => continue,
                    News::Credited(account) => self.funds(account),
                    News::Posted(source) => source,
                };
                self.queues.load(&mut self.tx, [limit]).await?;
                let Some(waiter) = self.queues.oldest_covered(limit) else { continue };
                if !self.news.contains(&news) {
                    self.news.push(news);
                }
                oldest = oldest.filter(|(_, older)| older.letter < waiter.letter).or(Some((limit.on, waiter)));
            }
            if let Some((on, waiter)) = oldest {
                self.queues.remove(on, waiter.letter);
                self.letters.load(&mut self.tx, vec![waiter.subject]).await?;
                let wait = Some(Wait { on, amount: waiter.amount });
                if self.letters.get(waiter.letter).is_some_and(|letter| letter.wait == wait) {
                    self.retry_stored(waiter.letter, waiter.subject).await?;
                }
            }
        }
        Ok(())
    }

    /// Retries a letter by the operation that it keeps, if it keeps one.
    async fn retry_stored(&mut self, id: i64, subject: Uuid) -> Result<()> {
        self.load_letters(vec![(id, subject)]).await?;
        let Some(letter) = self.letters.get(id).filter(|letter| letter.can_be_retried()) else { return Ok(()) };
        let origin = Arc::clone(&letter.origin);
        match letter.operation.as_deref().map(|operation| self.ledger.decide(operation)) {
            Some(Decision::Post(draft)) => _ = self.record(draft, &origin)?,
            Some(Decision::Refuse(refusal)) => self.restate(id, refusal, None),
            Some(Decision::Wait(refusal, awaited)) => self.restate(id, refusal, Some(awaited)),
            Some(Decision::Duplicate | Decision::Ignore) => self.letters.resolve(id),
            None => {}
        }
        Ok(())
    }

    pub(super) async fn wake_overlooked(&mut self) -> Result<()> {
        let covered = "SELECT id, subject FROM dead_letters CROSS JOIN balances
                       WHERE waits_for IS NOT NULL AND account_id = waits_for
                           AND waits_amount <= balance AND waits_amount <= entry_total
                       ORDER BY id";
        for (id, subject) in self.tx.fetch(covered, &[], |row| Ok((row.get(0)?, row.get(1)?))).await? {
            self.retry_stored(id, subject).await?;
            self.wake().await?;
        }
        Ok(())
    }
}

/// What a letter about this item would be filed under.
fn subject(delivery: &Delivery, item: &Item) -> Uuid {
    let id = item.operation.key().map(|key| key.source).or(item.source_id);
    id.unwrap_or_else(|| Fingerprint::of_bytes(&delivery.message, item.index).0)
}
