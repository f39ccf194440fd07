//! Letters that a corrected message has overtaken.
//!
//! One with a key resolves itself when the key is posted. One without stays open, and only its id ties it to the fact.

use foldhash::{HashMap, HashSet};
use wallet_domain::{Fact, OperationKind};
use wallet_journal::{self as journal, PAGE_FACTS, Result, store::Tx};

use super::{
    Letter,
    table::{COLUMNS, letter},
};
use crate::Topic;

pub(super) async fn letter_ids(tx: &mut Tx) -> Result<HashSet<i64>> {
    let sql = format!("SELECT {COLUMNS} FROM dead_letters WHERE key_kind IS NULL AND source_id IS NOT NULL");
    let mut candidates: HashMap<_, Vec<Letter>> = HashMap::default();
    for letter in tx.fetch(&sql, &[], letter).await? {
        if !letter.refusal.code.is_disagreement() {
            candidates.entry((letter.topic, letter.source_id)).or_default().push(letter);
        }
    }
    let mut accepted = HashSet::default();
    let mut after = candidates.values().flatten().map(|letter| letter.made_after).min();
    while let Some(position) = after.take() {
        for record in journal::read(tx, position, PAGE_FACTS).await? {
            let fact = record?.fact;
            let letters = candidates.get(&message_id(&fact)).into_iter().flatten();
            // An item that was refused is not made good by the rest of its own order.
            let overtaken = letters.filter(|letter| letter.made_after < fact.position && letter.origin != fact.origin);
            accepted.extend(overtaken.map(|letter| letter.id));
            after = Some(fact.position);
        }
    }
    Ok(accepted)
}

fn message_id(fact: &Fact) -> (Topic, Option<uuid::Uuid>) {
    match fact.key.kind {
        OperationKind::CommissionCredit => (Topic::Commissions, fact.concerns.accrual),
        OperationKind::PayoutDebit => (Topic::Payouts, fact.concerns.payout_order),
        OperationKind::ReferralCredit | OperationKind::Correction => (Topic::Referrals, fact.concerns.referral),
        OperationKind::Adjustment => (Topic::Adjustments, Some(fact.key.source)),
    }
}
