//! What becomes of each operation that arrives: a fact, a dead letter, or nothing.

use std::sync::Arc;

use kernel_store::Result;
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution, Awaited, Code, Decision, Item, Operation, Refusal,
    letter::{State, Status},
    rules,
};

use wallet_events::Topic;

use super::Batch;
use crate::{
    Delivery, Outcome, directory,
    letters::{Fingerprint, Letter},
};

impl<'m> Batch<'m> {
    pub async fn deliver(&mut self, deliveries: &[&'m Delivery]) -> Result<Vec<Outcome>> {
        let items = deliveries.iter().flat_map(|delivery| delivery.items.iter().map(move |item| (*delivery, item)));
        let items: Vec<_> = items.collect();
        self.prepare(&items).await?;
        let numbers = deliveries.iter().filter_map(|delivery| delivery.receipt_number.as_ref());
        directory::offer_numbers(&mut self.tx, numbers.filter(|_| self.not_stored.is_none())).await?;
        let mut outcomes = Vec::with_capacity(items.len());
        for (delivery, item) in items {
            outcomes.push(self.judge(delivery, item, None).await?);
        }
        Ok(outcomes)
    }

    pub(super) async fn prepare(&mut self, items: &[(&Delivery, &Item)]) -> Result<()> {
        let live = || items.iter().filter(|(_, item)| item.operation != Operation::Ignore);
        let has_letters = self.letters.any_stored();
        let unread = live().filter(|_| has_letters).flat_map(|(delivery, item)| subjects_if_unread(delivery, item));
        let subjects = live().flat_map(|(delivery, item)| [Some(subject(delivery, item)), delivery.id]);
        self.letters.load(&mut self.tx, subjects.flatten().chain(unread).collect()).await?;
        let operations: Vec<_> = live().map(|(_, item)| &item.operation).collect();
        self.load(&operations).await?;
        self.load_waiters(&operations).await
    }

    /// `replayed` is the item's own letter, where a person has asked for it to be read again.
    pub(super) async fn judge(
        &mut self,
        delivery: &'m Delivery,
        item: &Item,
        replayed: Option<i64>,
    ) -> Result<Outcome> {
        if matches!(item.operation, Operation::Reverse { .. }) {
            // Its accounts are its source's, which may have been posted only just now.
            self.load(&[&item.operation]).await?;
        }
        let mut decision = rules::decide(&self.ledger, &item.operation);
        if let (Some(refusal), Decision::Post(_)) = (&self.not_stored, &decision) {
            decision = Decision::Refuse(refusal.clone());
        }
        if let (Some(order), Some(_), Decision::Post(_)) = (delivery.id, item.index, &decision)
            && self.letters.has_keyless_settlement(order)
            && let Some(id) = self.may_be_settled_unnamed(order, item).await?
        {
            let reason = format!("letter {id} settled this order by hand without the item's id");
            decision = Decision::Refuse(Code::DuplicateConflict.because(reason));
        }
        self.letters.mend(subject(delivery, item), &delivery.message);
        let is_stray = decision == Decision::Duplicate && self.is_settled_with_no_letter(delivery, item);
        let outcome = match (self.closed_by_a_person(delivery, item), decision) {
            (None, _) if is_stray => self.take_up_settlement(delivery, item, replayed).await?,
            (_, Decision::Duplicate) => Outcome::Duplicate,
            (_, Decision::Ignore) => Outcome::Ignored,
            (Some(outcome), _) => outcome,
            (None, Decision::Post(draft)) => {
                Outcome::Posted { position: self.post(draft, &item.operation, &delivery.message.origin).await? }
            }
            (None, Decision::Refuse(refusal)) => self.refuse(delivery, item, refusal, None, replayed),
            (None, Decision::Wait(refusal, awaited)) => self.refuse(delivery, item, refusal, Some(awaited), replayed),
        };
        if let Some(id) = replayed.filter(|id| !matches!(outcome, Outcome::Refused { letter, .. } if letter == *id))
            && !matches!(outcome, Outcome::Suppressed { .. })
        {
            self.letters.change(id, Status::resolve);
        }
        // The same bytes were refused under other settings, and have now been read further.
        let is_outdated = |it: &&Letter| it.key().is_none() || it.mapping != delivery.message.mapping_text();
        for print in subjects_if_unread(delivery, item).filter(|_| delivery.message.mapping.is_some()) {
            let earlier =
                self.letters.find(Fingerprint(print)).filter(|it| it.status.can_be_retried()).filter(is_outdated);
            if let Some(id) = earlier.map(|it| it.id)
                && !matches!(outcome, Outcome::Refused { letter, .. } | Outcome::Suppressed { letter } if letter == id)
            {
                self.letters.change(id, Status::resolve);
                self.actions.extend(
                    self.letters.get(id).map(|it| it.action(ActionKind::Replay, &read_by_a_mapping(), self.now)),
                );
            }
        }
        Ok(outcome)
    }

    fn is_settled_with_no_letter(&self, delivery: &Delivery, item: &Item) -> bool {
        let mut letters =
            [Some(subject(delivery, item)), delivery.id].into_iter().flatten().flat_map(|it| self.letters.about(it));
        item.operation.key().is_some_and(|key| self.ledger.is_settled(key))
            && !letters.any(|letter| letter.status.has_settlement() || letter.status.is_settled_in_part())
    }

    /// It is a duplicate, but only a letter can tell whether the settlement is complete.
    async fn take_up_settlement(
        &mut self,
        delivery: &'m Delivery,
        item: &Item,
        replayed: Option<i64>,
    ) -> Result<Outcome> {
        let made = match (&item.operation, replayed) {
            (Operation::Invalid { refusal, .. }, _) => self.refuse(delivery, item, refusal.clone(), None, replayed),
            _ => Outcome::Duplicate,
        };
        let Some(id) = (if let Outcome::Refused { letter, .. } = made { Some(letter) } else { replayed }) else {
            return Ok(made);
        };
        self.adopt_settlement(id, &delivery.message).await?;
        Ok(if self.letters.get(id).is_some_and(|letter| letter.status.is_open()) { made } else { Outcome::Duplicate })
    }

    /// What comes of an operation whose letter is dismissed or settled. A letter may stand for it by its meaning, by
    /// its bytes, or by those of its whole message.
    fn closed_by_a_person(&self, delivery: &Delivery, item: &Item) -> Option<Outcome> {
        let subjects = [Some(subject(delivery, item)), delivery.id].into_iter().flatten();
        if !subjects.chain(subjects_if_unread(delivery, item)).any(|subject| self.letters.any_about(subject)) {
            return None;
        }
        let by_meaning = self.find_by_meaning(item);
        let by_bytes =
            [item.index, None].map(|index| self.letters.find(Fingerprint::of_bytes(&delivery.message, index)));
        let standing_for_it = || by_bytes.into_iter().chain([by_meaning]).flatten();
        // Of an order that was settled whole, the items that no adjustment stands for post as usual.
        let is_settled = item.operation.key().is_some_and(|key| self.ledger.is_settled(key));
        if standing_for_it().any(|letter| letter.status.has_settlement() && (is_settled || letter.item == item.index)) {
            return Some(Outcome::Duplicate);
        }
        let is_whole_order = delivery.message.topic == Topic::Payouts && item.index.is_none();
        if is_whole_order
            && self.letters.about(subject(delivery, item)).any(|it| it.item.is_none() && it.status.has_settlement())
        {
            return Some(Outcome::Duplicate);
        }
        let dismissed = standing_for_it().find(|letter| letter.status.state() == State::Dismissed);
        let is_open = by_meaning.is_some_and(|letter| letter.status.is_open());
        dismissed.filter(|_| !is_open).map(|letter| Outcome::Suppressed { letter: letter.id })
    }

    fn find_by_meaning(&self, item: &Item) -> Option<&Letter> {
        Fingerprint::of_meanings(&item.operation).find_map(|print| self.letters.find(print))
    }

    fn refuse(
        &mut self,
        delivery: &'m Delivery,
        item: &Item,
        refusal: Refusal,
        awaited: Option<Awaited>,
        replayed: Option<i64>,
    ) -> Outcome {
        let (message, code) = (&delivery.message, refusal.code);
        let meaning = Fingerprint::of_meaning(&item.operation);
        let fingerprint = meaning.unwrap_or_else(|| Fingerprint::of_bytes(message, item.index));
        let known = self.letters.find(fingerprint).or_else(|| self.find_by_meaning(item));
        // A letter that is damaged, or whose message now reads otherwise, is written afresh.
        let is_read_anew = |it: &Letter| {
            meaning.is_none()
                && it.status.can_be_retried()
                && (it.mapping != message.mapping_text() || it.subject != subject(delivery, item))
        };
        let id = match known.map(|it| (it.id, it.status.is_open() && !it.status.is_damaged() && !is_read_anew(it))) {
            Some((id, true)) => id,
            closed => {
                // A replayed letter that now fails another check keeps its number, but is a new refusal.
                let id = closed.map(|(id, _)| id).or(replayed).unwrap_or_else(|| self.letters.next_id());
                let key = item.operation.key();
                let mut holders = item.holders.clone();
                holders.sort_unstable();
                holders.dedup();
                let letter = Letter {
                    id,
                    status: match self.letters.get(id) {
                        Some(old) => old.status.renewed(refusal.clone()),
                        None => Status::new(refusal.clone()),
                    },
                    topic: message.topic,
                    source_id: item.source_id,
                    holders,
                    item: item.index,
                    origin: Arc::clone(&message.origin),
                    made_at: self.now,
                    made_after: self.head_position(),
                    occurred_at: delivery.occurred_at,
                    message_hash: message.hash(),
                    subject: subject(delivery, item),
                    key_kind: key.map(|key| key.kind),
                    fingerprint,
                    operation: meaning.and(key).map(|_| Box::new(item.operation.clone())),
                    mapping: message.mapping_text(),
                    unreadable: None,
                };
                self.letters.put(letter, message);
                id
            }
        };
        self.refuse_again(id, refusal, awaited);
        Outcome::Refused { letter: id, code }
    }
}

fn read_by_a_mapping() -> Attribution {
    Attribution { actor: "wallet".into(), reason: "its message came again, and was read by a mapping".into() }
}

/// What the letters of the message, and of its item, are known by if other settings could not read them.
fn subjects_if_unread(delivery: &Delivery, item: &Item) -> impl Iterator<Item = Uuid> {
    let is_mapped = delivery.message.mapping.is_some();
    let whole = (is_mapped || matches!(item.operation, Operation::Invalid { .. })).then_some(None);
    let own = item.index.filter(|_| is_mapped).map(Some);
    whole.into_iter().chain(own).map(|index| Fingerprint::of_bytes(&delivery.message, index).0)
}

/// What a letter about this item would be filed under.
fn subject(delivery: &Delivery, item: &Item) -> Uuid {
    let id = item.operation.key().map(|key| key.source).or(item.source_id);
    id.unwrap_or_else(|| Fingerprint::of_bytes(&delivery.message, item.index).0)
}
