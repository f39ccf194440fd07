//! What is doubtful about a manual fact that the rules allow. A warning refuses nothing.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use kernel_values::{Phrase, phrase};
use uuid::Uuid;

use crate::{Account, Amount, Day, Direction, Draft, Entry, Key, OperationKind, Timestamp, Transaction, named_enum};

named_enum! {
    pub enum Doubt {
        NewAccount = "new-account",
        NegativeInThePast = "negative-in-the-past",
        OpenLetter = "open-letter",
        Future = "future",
        NoKey = "no-key",
Reversed = "reversed",
        Repeat = "repeat",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub doubt: Doubt,
    /// It is logged, so it holds no amount.
    pub words: Phrase,
    pub account: Option<Account>,
    pub day: Option<Day>,
    pub letter: Option<i64>,
}

/// What surrounds a batch of manual facts, once it is posted.
#[derive(Debug, Default)]
pub struct Circumstances {
    /// Those that had no entry before it, and that no settled letter names.
    pub new_accounts: HashSet<Account>,
    /// The days on which an account's balance changes and ends below zero.
    pub negative_days: HashMap<Account, BTreeSet<Day>>,
    /// Each holder's oldest open letter that the batch does not settle.
    pub open_letters: HashMap<Uuid, i64>,
    /// The letters that are settled under made-up keys, by the adjustment's id.
    pub letters_with_no_key: HashMap<Uuid, i64>,
    /// Other adjustments that stand, or wait for approval.
    pub others: HashMap<Likeness, Other>,
}

/// What two adjustments share if one may be the other entered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Likeness {
    pub debit: Account,
    pub credit: Account,
    pub amount: Amount,
    pub day: Day,
}

#[derive(Clone, Copy, Debug)]
pub enum Other {
    Posted { position: i64 },
    Requested { request: Uuid },
}

impl Likeness {
    pub fn of(key: Key, transaction: &Transaction, occurred_at: Timestamp) -> Option<Self> {
        let [debit, credit] = transaction.entries() else { return None };
        let (debit, credit, amount, day) = (debit.account, credit.account, debit.amount, occurred_at.day());
        (key.kind == OperationKind::Adjustment).then_some(Self { debit, credit, amount, day })
    }
}

/// From the change of a balance on each day.
pub fn negative_days(changes: &BTreeMap<Day, i64>) -> BTreeSet<Day> {
    let mut balance = 0;
    let mut ends_negative = |change: i64| {
        balance += i128::from(change);
        balance < 0
    };
    changes.iter().filter(|(_, change)| ends_negative(**change)).map(|(day, _)| *day).collect()
}

impl Warning {
    /// Of an adjustment that is given again.
    pub fn reversed() -> Self {
        let words = phrase!("it-was-posted-before-and-has-since");
        Self { doubt: Doubt::Reversed, words, account: None, day: None, letter: None }
    }
}

impl Circumstances {
    /// Only the first fact on a new account is warned of it.
    pub fn warnings(&mut self, draft: &Draft, now: Timestamp) -> Vec<Warning> {
        let warning = |doubt, words| Warning { doubt, words, account: None, day: None, letter: None };
        let (day, mut found) = (draft.occurred_at.day(), Vec::new());
        for &Entry { account, direction, .. } in draft.transaction.entries() {
            let on_account = |doubt, words| Warning { account: Some(account), ..warning(doubt, words) };
            if account.holder().is_some() && self.new_accounts.remove(&account) {
                found.push(on_account(Doubt::NewAccount, phrase!("it-opens-account", account)));
            }
            let negative = self.negative_days.get(&account).and_then(|days| days.range(day..).next());
            if let Some(&day) = negative.filter(|_| direction == Direction::Debit) {
                let words = phrase!("ends-below-zero-counted-by-days", account, day);
                found.push(Warning { day: Some(day), ..on_account(Doubt::NegativeInThePast, words) });
            }
            if let Some(&id) = account.holder().and_then(|holder| self.open_letters.get(&holder)) {
                let words = phrase!("holder-of-has-open-letter", account, id);
                found.push(Warning { letter: Some(id), ..on_account(Doubt::OpenLetter, words) });
            }
        }
        if day.days_back(1) > now.day() {
            found.push(Warning { day: Some(day), ..warning(Doubt::Future, phrase!("it-is-dated-in-future", day)) });
        }
        if let Some(other) =
            Likeness::of(draft.key, &draft.transaction, draft.occurred_at).and_then(|it| self.others.get(&it))
        {
            let words = match other {
                Other::Posted { position } => {
                    phrase!("adjustment-at-position-has-same", position)
                }
                Other::Requested { request } => {
                    phrase!("request-which-waits-for-approval", request)
                }
            };
            found.push(warning(Doubt::Repeat, words));
        }
        if let Some(&id) = self.letters_with_no_key.get(&draft.key.source) {
            let words = phrase!("letter-gives-no-id-for-this-money", id);
            found.push(Warning { letter: Some(id), ..warning(Doubt::NoKey, words) });
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Account::{Agent, PlatformRevenue, PlatformSettlement, Referral},
        Concerns,
        rules::examples::*,
    };

    #[test]
    fn what_is_warned_of() {
        let day = |text: &str| format!("{text}.2026").parse::<Day>().unwrap();
        let changes = [("01.02", -7), ("10.02", 2), ("01.03", 5)].map(|(on, change)| (day(on), change));
        let fee = Likeness {
            debit: PlatformRevenue,
            credit: PlatformSettlement,
            amount: "1".parse().unwrap(),
            day: day("05.03"),
        };
        let mut around = Circumstances {
            new_accounts: [Referral(DEAL), PlatformRevenue].into_iter().collect(),
            negative_days: [(Agent(AGENT), negative_days(&changes.into()))].into_iter().collect(),
            open_letters: [(AGENCY, 3)].into_iter().collect(),
            others: [(fee, Other::Posted { position: 9 })].into_iter().collect(),
            ..Circumstances::default()
        };
        for (debit, credit, on, expected) in [
            (PlatformSettlement, PlatformRevenue, "17.03", ""),
            (PlatformSettlement, PlatformRevenue, "18.03", "future"),
            (PlatformSettlement, Referral(DEAL), "16.03", "new-account"),
            (PlatformSettlement, Referral(DEAL), "16.03", ""),
            (Agent(AGENT), Agent(AGENCY), "10.02", "negative-in-the-past, open-letter"),
            (Agent(AGENT), PlatformSettlement, "11.02", ""),
            (PlatformSettlement, Agent(AGENT), "01.02", ""),
            (PlatformRevenue, PlatformSettlement, "05.03", "repeat"),
            (PlatformRevenue, PlatformSettlement, "06.03", ""),
            (PlatformSettlement, PlatformRevenue, "05.03", ""),
        ] {
            let draft = Draft {
                key: Key::new(OperationKind::Adjustment, DEAL),
                occurred_at: day(on).start(),
                transaction: Transaction::transfer(debit, credit, "1".parse().unwrap()).unwrap(),
                concerns: Concerns::default(),
            };
            let doubts: Vec<_> = around.warnings(&draft, noon()).iter().map(|it| it.doubt.name()).collect();
            assert_eq!(doubts.join(", "), expected);
        }
    }
}
