//! Who may move money by hand, and when it takes two people.

use kernel_values::{Cell, Phrase, phrase};
use uuid::Uuid;

use super::adjustment::Adjustment;
use crate::{Attribution, Direction, Draft, Kopecks, Timestamp};

/// What a person asks for. Above the threshold it is kept as a request, until a second person decides it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// All of them, in their order, or none.
    Adjust(Vec<Adjustment>),
    Reverse {
        what: Reversed,
        by: Attribution,
        occurred_at: Option<Timestamp>,
    },
    SetThreshold {
        threshold: Threshold,
        by: Attribution,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reversed {
    /// By its id.
    Adjustment(Uuid),
    /// Every adjustment that settles the letter with this number.
    Settlement(i64),
}

/// The most that one person may move alone. `None`, the default, is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threshold(pub Option<Kopecks>);

impl Threshold {
    /// A batch counts as a whole, so that one large adjustment cannot pass as many small rows.
    pub fn is_passed_by(self, amounts: impl IntoIterator<Item = Kopecks>) -> bool {
        let total: i128 = amounts.into_iter().map(|amount| i128::from(amount.0)).sum();
        self.0.is_some_and(|limit| total > limit.0.into())
    }

    pub fn is_loosened_by(self, new: Self) -> bool {
        self.0.is_some_and(|limit| new.0.is_none_or(|new| new > limit))
    }
}

impl Instruction {
    /// Who gives it, with its first reason. `None` if there is nothing in it.
    pub fn by(&self) -> Option<&Attribution> {
        match self {
            Self::Adjust(adjustments) => adjustments.first().map(|first| &*first.by),
            Self::Reverse { by, .. } | Self::SetThreshold { by, .. } => Some(by),
        }
    }

    /// What is asked for, with amounts as `money` writes them.
    pub fn words(&self, money: fn(Kopecks) -> Cell) -> Phrase {
        match self {
            Instruction::Adjust(all) => {
                let total = money(Kopecks(all.iter().map(|it| it.amount.kopecks().0).fold(0, i64::saturating_add)));
                match &all[..] {
                    [only] => phrase!("asks-to-move", total, debit = only.debit, credit = only.credit),
                    _ => phrase!("asks-to-post", count = all.len(), total),
                }
            }
            Instruction::Reverse { what: Reversed::Adjustment(id), .. } => phrase!("asks-to-reverse", id),
            Instruction::Reverse { what: Reversed::Settlement(id), .. } => phrase!("asks-to-unsettle", id),
            Instruction::SetThreshold { threshold: Threshold(Some(above)), .. } => {
                phrase!("asks-to-raise", above = money(*above))
            }
            Instruction::SetThreshold { .. } => phrase!("asks-to-turn-off"),
        }
    }
}

/// One Guid has many spellings.
pub fn is_same_person(one: &str, other: &str) -> bool {
    one == other || Uuid::try_parse(one).is_ok_and(|id| Uuid::try_parse(other) == Ok(id))
}

pub fn credits(draft: &Draft, person: &str) -> bool {
    let mut credited = draft.transaction.entries().iter().filter(|entry| entry.direction == Direction::Credit);
    Uuid::try_parse(person).is_ok_and(|id| credited.any(|entry| entry.account.holder() == Some(id)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_more_than_the_threshold_takes_two_people_and_so_does_raising_it() {
        let [off, zero, low, high] = [None, Some(0), Some(100), Some(101)].map(|it| Threshold(it.map(Kopecks)));
        let amounts = [60, 41].map(Kopecks);
        assert_eq!([off, zero, low, high].map(|it| it.is_passed_by(amounts)), [false, true, true, false]);
        assert_eq!([off, zero, low, high].map(|new| low.is_loosened_by(new)), [true, false, false, true]);
        assert!(!off.is_loosened_by(off) && !off.is_loosened_by(high) && !zero.is_passed_by([]));
    }

    #[test]
    fn a_person_is_the_same_however_their_guid_is_spelled() {
        let id = Uuid::from_u128(0xabc);
        assert!(is_same_person(&id.to_string(), &format!("{:X}", id.braced())) && is_same_person("a", "a"));
        assert!(!is_same_person("a", "b") && !is_same_person(&id.to_string(), "b"));
    }
}
