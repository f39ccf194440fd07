//! Brings the letters in line with what has become of messages and deals.

use std::collections::{HashMap, HashSet};

use kernel_store::{ReadTx, Result, Tx};
use rewards_domain::{
    Code, Refusal,
    deal::{Contradiction, Deals, Part, Unpriced},
    incoming::Incoming,
};
use rewards_messages::{Delivery, Message};
use rewards_storage::letters::{
    self, Letter,
    LetterStatus::{Dismissed, Open, Resolved},
    Refused,
};
use uuid::Uuid;

use crate::prices::Prices;

/// An open letter that a batch has left.
#[derive(Debug)]
pub struct Left {
    pub letter: Letter,
    pub is_new: bool,
}

/// The letters that a batch's messages had before it.
pub(crate) struct OfBatch {
    hashes: Vec<Vec<u8>>,
    before: HashMap<Vec<u8>, Letter>,
}

fn refused(hash: Vec<u8>, message: &Message, refusal: &Refusal, deal_id: Option<Uuid>, part: Option<Part>) -> Refused {
    let (message, refusal) = (message.clone(), refusal.clone());
    Refused { hash, message, refusal, refused_at: kernel_values::now(), status: Open, deal_id, part }
}

async fn open(tx: &mut Tx, new: Vec<Refused>) -> Result<Vec<Left>> {
    letters::save(tx, &new).await?;
    let hashes: Vec<_> = new.into_iter().map(|it| it.hash).collect();
    let mut written = letters::of_messages(tx, &hashes).await?;
    let left = |hash| Some(Left { letter: written.remove(hash)?, is_new: true });
    Ok(hashes.iter().filter_map(left).collect())
}

impl OfBatch {
    pub async fn read(tx: &mut ReadTx, batch: &[&Delivery]) -> Result<Self> {
        let hashes: Vec<_> = batch.iter().map(|it| it.message.hash()).collect();
        Ok(Self { before: letters::of_messages(tx, &hashes).await?, hashes })
    }

    pub fn is_dismissed(&self, at: usize) -> bool {
        self.before.get(&self.hashes[at]).is_some_and(|letter| letter.status == Dismissed)
    }

    pub async fn follow(
        self,
        tx: &mut Tx,
        batch: &[&Delivery],
        refusals: &[Option<Refusal>],
        actor: &str,
    ) -> Result<Vec<Left>> {
        // A repeated message takes its place from its first copy and its outcome from its last, wherever a batch ends.
        let mut last: HashMap<_, _> = self.hashes.iter().enumerate().map(|(at, hash)| (hash, at)).collect();
        let (mut left, mut new, mut resolved) = (Vec::new(), Vec::new(), Vec::new());
        for (hash, at) in self.hashes.iter().filter_map(|hash| last.remove_entry(hash)) {
            let deal_id = batch[at].incoming.as_ref().ok().and_then(Incoming::deal_id);
            match (self.before.get(hash), &refusals[at]) {
                (Some(Letter { status: Dismissed, .. }), _) => {}
                (Some(Letter { status: Open, id, .. }), None) => resolved.push(*id),
                (Some(old), Some(refusal)) if (old.status, &old.refusal, old.deal_id) == (Open, refusal, deal_id) => {
                    left.push(Left { letter: old.clone(), is_new: false });
                }
                (_, Some(refusal)) => new.push(refused(hash.clone(), &batch[at].message, refusal, deal_id, None)),
                (_, None) => {}
            }
        }
        letters::set_status(tx, &resolved, Resolved, actor, None).await?;
        left.extend(open(tx, new).await?);
        Ok(left)
    }
}

fn is_unpriced_by(letter: &Letter, deals: &Deals) -> bool {
    let deal = letter.deal_id.and_then(|id| deals.by_id.get(&id));
    letter.refusal.code == Code::RetentionExceedsRule
        && deal.is_some_and(|it| it.unpriced == Some(Unpriced::RuleTooLow))
}

pub(crate) async fn dismissed_deals(tx: &mut ReadTx, deals: &Deals) -> Result<HashSet<Uuid>> {
    let refused = deals.by_id.values().filter(|deal| deal.unpriced == Some(Unpriced::RuleTooLow));
    let found = letters::of_deals(tx, refused.map(|deal| deal.id)).await?;
    Ok(found
        .iter()
        .filter(|it| it.status == Dismissed && is_unpriced_by(it, deals))
        .filter_map(|it| it.deal_id)
        .collect())
}

/// Resolves the letters whose cause has left these deals, and gives each contradiction that is `found` one letter.
pub(crate) async fn follow_deals(
    tx: &mut Tx,
    deals: &Deals,
    prices: &Prices,
    found: Vec<(&Message, Contradiction)>,
    actor: &str,
) -> Result<Vec<Left>> {
    let before = letters::of_deals(tx, deals.by_id.keys().copied()).await?;
    let is_contradicted = |letter: &Letter| {
        let deal = letter.deal_id.and_then(|id| deals.by_id.get(&id));
        deal.is_some_and(|deal| prices.contradictions(deal).iter().any(|it| it.refusal == letter.refusal))
    };
    let has_lapsed = |letter: &&Letter| match letter.part {
        Some(_) => !is_contradicted(letter),
        None => letter.refusal.code == Code::RetentionExceedsRule && !is_unpriced_by(letter, deals),
    };
    let lapsed: Vec<_> = before.iter().filter(|it| it.status == Open).filter(has_lapsed).map(|it| it.id).collect();
    letters::set_status(tx, &lapsed, Resolved, actor, None).await?;

    let by_reason: HashMap<_, _> = before.iter().map(|letter| (letter.refusal.reason.to_string(), letter)).collect();
    let (mut left, mut new) = (Vec::new(), Vec::new());
    for (message, Contradiction { deal_id, part, refusal }) in found {
        match by_reason.get(&refusal.reason.to_string()).copied() {
            Some(Letter { status: Dismissed, .. }) => {}
            Some(old @ Letter { status: Open, .. }) => left.push(Left { letter: old.clone(), is_new: false }),
            Some(Letter { status: Resolved, .. }) | None => {
                new.push(refused(refusal.reason.to_string().into(), message, &refusal, Some(deal_id), Some(part)));
            }
        }
    }
    left.extend(open(tx, new).await?);
    Ok(left)
}
