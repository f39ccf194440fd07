//! What becomes of each operation that arrives: a fact, a dead letter, or nothing.

use std::sync::Arc;

use kernel_store::Result;
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution, Awaited, Item, Operation, Refusal,
    letter::Status,
    verdict::{self, Likeness, Precedent, Precedents, Verdict},
};
use wallet_events::Topic;

use super::Batch;
use crate::{
    Delivery, Outcome, bank, deals, directory,
    letters::{Fingerprint, Letter},
};

impl Batch {
    /// Decides one part of the batch.
    pub async fn deliver(&mut self, deliveries: &[&Delivery]) -> Result<()> {
        self.weight += deliveries.iter().map(|it| it.weight()).sum::<usize>();
        let items = deliveries.iter().flat_map(|delivery| delivery.items.iter().map(move |item| (*delivery, item)));
        let items: Vec<_> = items.collect();
        self.prepare(&items).await?;
        let said = deliveries.iter().filter_map(|it| it.particulars.as_ref()).filter(|_| self.not_stored.is_none());
        directory::offer_numbers(&mut self.tx, said.clone().filter_map(|(id, it)| Some((id, it.number.as_ref()?))))
            .await?;
        bank::particulars::offer(&mut self.tx, said).await?;
        let shares = deliveries.iter().filter_map(|it| it.deal.zip(it.id)).filter(|_| self.not_stored.is_none());
        deals::offer(&mut self.tx, shares).await?;
        // Only now, so that the server is still writing the part before while this one is decided.
        self.append_facts().await?;
        for (delivery, item) in items {
            let outcome = self.judge(delivery, item, None).await?;
            self.outcomes.push(outcome);
        }
        Ok(())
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
    pub(super) async fn judge(&mut self, delivery: &Delivery, item: &Item, replayed: Option<i64>) -> Result<Outcome> {
        if matches!(item.operation, Operation::Reverse { .. }) {
            // Its accounts are its source's, which may have been posted only just now.
            self.load(&[&item.operation]).await?;
        }
        let settled_unnamed_by = self.may_be_settled_unnamed(&item.operation, item.index).await?;
        self.letters.mend(subject(delivery, item), &delivery.message);

        let precedents = Precedents { settled_unnamed_by, ..self.precedents(delivery, item) };
        let outcome = match verdict::judge(&self.ledger, &item.operation, &precedents) {
            Verdict::Post(draft) => {
                Outcome::Posted { position: self.post(draft, &item.operation, &delivery.message.origin).await? }
            }
            Verdict::Duplicate => Outcome::Duplicate,
            Verdict::TakeUpSettlement => self.take_up_settlement(delivery, item, replayed).await?,
            Verdict::Ignore => Outcome::Ignored,
            Verdict::Suppressed { letter } => Outcome::Suppressed { letter },
            Verdict::Refuse(refusal, awaited) => self.refuse(delivery, item, refusal, awaited, replayed),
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

    async fn take_up_settlement(&mut self, delivery: &Delivery, item: &Item, replayed: Option<i64>) -> Result<Outcome> {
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

    fn precedents(&self, delivery: &Delivery, item: &Item) -> Precedents<'_> {
        let none = Precedents { not_stored: self.not_stored.as_ref(), ..Precedents::default() };
        let subjects = || [Some(subject(delivery, item)), delivery.id].into_iter().flatten();
        if !subjects().chain(subjects_if_unread(delivery, item)).any(|subject| self.letters.any_about(subject)) {
            return none;
        }
        let likeness =
            |letter: &Letter| if letter.item == item.index { Likeness::Bytes } else { Likeness::WholeMessage };
        let by_bytes =
            [item.index, None].map(|index| self.letters.find(Fingerprint::of_bytes(&delivery.message, index)));
        let by_bytes = by_bytes.into_iter().flatten().map(|letter| (letter, likeness(letter)));
        let by_meaning =
            self.find_by_meaning(item).map(|it| (it, Likeness::Meaning { is_same_item: it.item == item.index }));
        let letters =
            by_bytes.chain(by_meaning).map(|(it, likeness)| Precedent { id: it.id, status: &it.status, likeness });

        let is_held = |it: &Letter| it.status.is_held_against_a_settlement();
        let is_settled = item.operation.key().is_some_and(|key| self.ledger.is_settled(key));
        let is_whole_order = delivery.message.topic == Topic::Payouts && item.index.is_none();
        let is_settled_whole = |it: &Letter| it.item.is_none() && it.status.has_settlement();
        Precedents {
            letters: letters.collect(),
            has_settled_letter: is_settled && subjects().flat_map(|it| self.letters.about(it)).any(is_held),
            is_settled_order: is_whole_order && self.letters.about(subject(delivery, item)).any(is_settled_whole),
            ..none
        }
    }

    fn find_by_meaning(&self, item: &Item) -> Option<&Letter> {
        Fingerprint::of_meanings(&item.operation).find_map(|print| self.letters.find(print))
    }

    fn refuse(
        &mut self,
        delivery: &Delivery,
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
