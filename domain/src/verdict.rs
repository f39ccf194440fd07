//! What becomes of an operation that arrives, given the ledger and what people have done with its earlier letters.

use kernel_values::phrase;

use crate::{
    Awaited, Code, Decision, Draft, Ledger, Operation, Refusal,
    letter::{State, Status},
    rules,
};

/// What the store and the letters say of an operation. For nearly all, that is nothing.
#[derive(Debug, Default)]
pub struct Precedents<'a> {
    /// The store has just refused the rows of its message.
    pub not_stored: Option<&'a Refusal>,
    /// The letters that stand for it.
    pub letters: Vec<Precedent<'a>>,
    /// Its key is settled, and some letter of that key or of its order is held against the settlement.
    pub has_settled_letter: bool,
    /// It is a whole payout order, and another message of that order was settled whole.
    pub is_settled_order: bool,
    /// The letter that settled its order without this item's id, so that the item may be that money again.
    pub settled_unnamed_by: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Precedent<'a> {
    pub id: i64,
    pub status: &'a Status,
    pub likeness: Likeness,
}

/// How a letter stands for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It has the same bytes, and is about the same place in them.
    Bytes,
    /// It is about all of the message that the operation is an item of.
    WholeMessage,
    /// It would post the same, from the same place in its message or from another.
    Meaning { is_same_item: bool },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Post(Draft),
    Duplicate,
    /// Its key is settled, and no letter is held against that. Only a letter can tell whether the settlement is complete.
    TakeUpSettlement,
    Ignore,
    /// A dismissed letter stands for it.
    Suppressed {
        letter: i64,
    },
    Refuse(Refusal, Option<Awaited>),
}

pub fn judge(ledger: &Ledger, operation: &Operation, precedents: &Precedents<'_>) -> Verdict {
    let is_settled = operation.key().is_some_and(|key| ledger.is_settled(key));
    match (decide(ledger, operation, precedents), precedents.closed_by_a_person(is_settled)) {
        (Decision::Duplicate, None) if is_settled && !precedents.has_settled_letter => Verdict::TakeUpSettlement,
        (Decision::Duplicate, _) => Verdict::Duplicate,
        (Decision::Ignore, _) => Verdict::Ignore,
        (_, Some(verdict)) => verdict,
        (Decision::Post(draft), None) => Verdict::Post(draft),
        (Decision::Refuse(refusal), None) => Verdict::Refuse(refusal, None),
        (Decision::Wait(refusal, awaited), None) => Verdict::Refuse(refusal, Some(awaited)),
    }
}

/// What the rules answer, unless they would post something that a precedent forbids.
pub fn decide(ledger: &Ledger, operation: &Operation, precedents: &Precedents<'_>) -> Decision {
    let decision = rules::decide(ledger, operation);
    let objection = if matches!(decision, Decision::Post(_)) { precedents.objection() } else { None };
    objection.map_or(decision, Decision::Refuse)
}

impl Precedents<'_> {
    fn closed_by_a_person(&self, is_settled: bool) -> Option<Verdict> {
        // Of an order that was settled whole, the items that no adjustment stands for post as usual.
        let takes_its_place = |letter: &Precedent<'_>| {
            let is_its_own = matches!(letter.likeness, Likeness::Bytes | Likeness::Meaning { is_same_item: true });
            letter.status.has_settlement() && (is_settled || is_its_own)
        };
        if self.is_settled_order || self.letters.iter().any(takes_its_place) {
            return Some(Verdict::Duplicate);
        }
        let is_open = |it: &Precedent<'_>| matches!(it.likeness, Likeness::Meaning { .. }) && it.status.is_open();
        let dismissed = self.letters.iter().find(|letter| letter.status.state() == State::Dismissed)?;
        (!self.letters.iter().any(is_open)).then_some(Verdict::Suppressed { letter: dismissed.id })
    }

    /// To posting what the rules allow.
    fn objection(&self) -> Option<Refusal> {
        let settled_unnamed = |id: i64| Code::DuplicateConflict.because(phrase!("settled-unnamed", id));
        self.not_stored.cloned().or(self.settled_unnamed_by.map(settled_unnamed))
    }
}

#[cfg(test)]
mod tests {
    use kernel_values::Phrase;

    use super::*;
    use crate::{Attribution, Timestamp, letter::Dismissal, rules::examples::*};

    const SAME: Likeness = Likeness::Meaning { is_same_item: true };

    fn told(ledger: &Ledger, event: impl Into<rules::Event>, precedents: &Precedents<'_>) -> String {
        match judge(ledger, &event.into().items(rules::Currency::default())[0].operation, precedents) {
            Verdict::Post(_) => "posts".into(),
            Verdict::Refuse(refusal, awaited) => format!("{}{}", refusal.code, awaited.map_or("", |_| ", waits")),
            other @ (Verdict::Duplicate | Verdict::TakeUpSettlement | Verdict::Ignore | Verdict::Suppressed { .. }) => {
                format!("{other:?}")
            }
        }
    }

    #[test]
    fn what_people_did_with_a_letter_holds_for_what_comes_again() {
        let open = Status::new(Code::Malformed.because(Phrase::verbatim("")));
        let (mut dismissed, mut settled) = (open.clone(), open.clone());
        dismissed.dismiss(&Dismissal { at: Timestamp::EPOCH, by: Attribution::new("a", "b").unwrap() });
        settled.settle(true);
        let table: [(&[(&Status, Likeness)], &str); 8] = [
            (&[], "posts"),
            (&[(&open, SAME)], "posts"),
            (&[(&dismissed, SAME)], "Suppressed { letter: 7 }"),
            (&[(&dismissed, Likeness::WholeMessage)], "Suppressed { letter: 7 }"),
            (&[(&dismissed, Likeness::Bytes), (&open, SAME)], "posts"),
            (&[(&settled, Likeness::Bytes)], "Duplicate"),
            (&[(&settled, Likeness::WholeMessage)], "posts"),
            (&[(&settled, Likeness::Meaning { is_same_item: false })], "posts"),
        ];
        for (letters, expected) in table {
            let letters = letters.iter().map(|&(status, likeness)| Precedent { id: 7, status, likeness }).collect();
            let precedents = Precedents { letters, ..Precedents::default() };
            assert_eq!(told(&Ledger::default(), deal(6, [1, 2, 3]), &precedents), expected);
        }
    }

    #[test]
    fn only_what_would_post_meets_an_objection() {
        let refusal = Code::NotStored.because(Phrase::verbatim(""));
        let not_stored = Precedents { not_stored: Some(&refusal), ..Precedents::default() };
        let unnamed = Precedents { settled_unnamed_by: Some(7), ..Precedents::default() };
        let (empty, funded) = (Ledger::default(), after([deal(1000, [100, 300, 600])]));
        assert_eq!(told(&empty, deal(1000, [100, 300, 600]), &not_stored), "WALLET_STORE_REFUSED");
        assert_eq!(told(&funded, deal(1000, [100, 300, 600]), &not_stored), "Duplicate");
        assert_eq!(told(&funded, order(&[600]), &unnamed), "WALLET_DUPLICATE_CONFLICT");
        assert_eq!(told(&empty, order(&[600]), &unnamed), "WALLET_BALANCE_NEGATIVE_FORBIDDEN, waits");
    }

    #[test]
    fn a_settlement_with_no_letter_is_taken_up() {
        let (mut ledger, refused) = (Ledger::default(), || deal(7, [0, 0, 6]));
        let share = adjustment(crate::Account::PlatformSettlement, crate::Account::Agent(AGENT), 6);
        settle(&mut ledger, &letter_of(refused()), &share).unwrap();
        assert_eq!(told(&ledger, refused(), &Precedents::default()), "TakeUpSettlement");
        assert_eq!(
            told(&ledger, refused(), &Precedents { has_settled_letter: true, ..Precedents::default() }),
            "Duplicate"
        );
    }
}
