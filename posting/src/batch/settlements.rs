//! Manual facts, and what they do to the letters that they settle.

use std::{collections::BTreeSet, sync::Arc};

use kernel_store::Result;
use uuid::Uuid;
use wallet_domain::{
    Concerns, Draft, Key, Operation, OperationKind, Origin,
    letter::Status,
    rules::{
        Intent,
        settling::{Extent, NamedLetter, extent},
    },
};

use wallet_events::Message;

use super::Batch;
use crate::letters::{self, Letter};

impl Batch {
    /// With all that it takes to measure its settlement. `None` if there is no such letter.
    pub(crate) async fn named_letter(&mut self, id: i64) -> Result<Option<NamedLetter>> {
        self.load_by_ids(&[id]).await?;
        self.letters.check(&mut self.tx, [id]).await?;
        let Some(letter) = self.letters.get(id) else { return Ok(None) };
        let (status, occurred_at) = (letter.status.clone(), letter.occurred_at);
        let filed_under = letter.key().is_none().then_some(letter.subject);
        Ok(Some(NamedLetter { id, status, filed_under, occurred_at, intents: self.intents(id).await?.to_vec() }))
    }

    pub(crate) fn letter(&self, id: i64) -> Option<&Letter> {
        self.letters.get(id)
    }

    /// Makes an open letter the one that its key's settlement is held against. A copy of only the facts leaves none.
    pub(super) async fn adopt_settlement(&mut self, id: i64, message: &Message) -> Result<()> {
        let Some(letter) = self.letters.get(id) else { return Ok(()) };
        let (subject, intents) = (letter.subject, letters::intents_in(message, letter));
        self.load_keys(intents.iter().flat_map(Intent::keys).collect()).await?;
        self.intents.insert(id, intents.into());
        self.letters.change(id, |status| status.settle(false));
        self.measure_settlements(subject).await
    }

    /// The letter that settled the item's order by hand without the item's id, so that the item may be that money again.
    pub(super) async fn may_be_settled_unnamed(&mut self, item: &Operation, index: Option<i64>) -> Result<Option<i64>> {
        let Some(order) = item.paid_order().filter(|order| self.letters.has_keyless_settlement(*order)) else {
            return Ok(None);
        };
        let covers_it = |letter: &&Letter| letter.key().is_none() && (letter.item.is_none() || letter.item == index);
        let settled = self.letters.about(order).filter(|letter| letter.status.is_held_against_a_settlement());
        for id in settled.filter(covers_it).map(|letter| letter.id).collect::<Vec<_>>() {
            let intents = self.intents(id).await?;
            let is_named = intents.iter().any(|intent| Some(intent.key) == item.key());
            if !is_named && intents.iter().any(|intent| intent.has_made_up_key && self.ledger.is_settled(intent.key)) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// The letter that has this key. The key must have been loaded.
    pub(crate) fn letter_of(&self, key: Key) -> Option<i64> {
        self.letters.of_key(key).map(|letter| letter.id).min()
    }

    async fn intents(&mut self, id: i64) -> Result<Arc<[Intent]>> {
        if let Some(letter) = self.letters.get(id).filter(|_| !self.intents.contains_key(&id)) {
            let intents = letters::intents_of(&mut self.tx, letter).await?;
            self.load_keys(intents.iter().flat_map(Intent::keys).collect()).await?;
            self.intents.insert(id, intents.into());
        }
        Ok(self.intents.get(&id).cloned().unwrap_or_default())
    }

    /// Takes in a fact that a person posts, in the place of a letter if it names one. Returns its position.
    ///
    /// Letters follow once all of the person's facts are in: see [`Self::follow_manual_facts`].
    pub(crate) async fn record_manual(&mut self, draft: Draft, origin: Origin, letter: Option<i64>) -> Result<i64> {
        let Concerns { settles, accrual, .. } = draft.concerns;
        self.load_keys(settles.into_iter().collect()).await?;
        let resplit = accrual.filter(|_| settles.is_some_and(|key| key.kind == OperationKind::Adjustment));
        self.load_splits(resplit.into_iter().collect()).await?;
        letter.map(|id| self.letters.change(id, |status| status.settle(false)));
        self.record(draft, &Arc::new(origin))
    }

    /// Brings the letters of every settled key up to date, and then posts what no longer has to wait.
    pub(crate) async fn follow_manual_facts(&mut self, recorded: &[&Draft]) -> Result<()> {
        let settling = recorded.iter().filter_map(|it| Some((it.concerns.settles?, it.key.kind, it.concerns)));
        let (mut subjects, mut keys) = (BTreeSet::new(), BTreeSet::new());
        for (key, kind, Concerns { letter, payout_order, referral, .. }) in settling {
            // A cancellation is filed under the id of the credit that it takes back.
            let cancellation = referral.map(|_| key.fact_id());
            let is_reversed = kind == OperationKind::Correction;
            subjects.extend([Some(key.source), letter, payout_order].into_iter().flatten().map(|it| (it, is_reversed)));
            subjects.extend([referral, cancellation].into_iter().flatten().map(|it| (it, false)));
            keys.insert(key);
        }
        self.load_keys(keys.iter().copied().collect()).await?;
        self.letters.load(&mut self.tx, subjects.iter().map(|(subject, _)| *subject).collect()).await?;
        for (subject, is_reversed) in subjects {
            // Its dismissal wrote off the rest of a settlement that is no longer the same.
            let in_part = self.letters.about(subject).filter(|it| is_reversed && it.status.is_settled_in_part());
            for id in in_part.map(|letter| letter.id).collect::<Vec<_>>() {
                self.letters.change(id, Status::reopen);
            }
            self.measure_settlements(subject).await?;
        }
        for key in keys {
            self.follow_settled_key(key).await?;
        }
        self.wake().await
    }

    pub(super) async fn measure_settlements(&mut self, subject: Uuid) -> Result<()> {
        self.letters.load(&mut self.tx, vec![subject]).await?;
        let settled = self.letters.about(subject).filter(|letter| letter.status.has_settlement());
        for id in settled.map(|letter| letter.id).collect::<Vec<_>>() {
            let intents = self.intents(id).await?;
            match extent(&self.ledger, &intents) {
                Extent::Unsettled => self.letters.change(id, Status::unsettle),
                Extent::InPart => self.letters.change(id, |status| status.settle(false)),
                Extent::Whole => self.letters.change(id, |status| status.settle(true)),
            };
        }
        Ok(())
    }

    /// Its open letters are judged as if they arrived now: against the settlement, or else as new.
    async fn follow_settled_key(&mut self, key: Key) -> Result<()> {
        for id in self.letters.of_key(key).map(|letter| letter.id).collect::<BTreeSet<_>>() {
            self.letters.change(id, Status::reconsider);
            self.retry(id, key.source).await?;
            let is_invalid = |letter: &Letter| letter.operation.is_none() && !letter.refusal().code.is_disagreement();
            if self.ledger.is_settled(key) && self.letters.get(id).is_some_and(is_invalid) {
                self.letters.change(id, Status::resolve);
            }
        }
        Ok(())
    }
}
