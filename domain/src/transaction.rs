use kernel_values::words;

use crate::{Account, Amount, BadAmount, Code, Kopecks, Refusal, named_enum};

named_enum! {
    pub enum Direction {
        Debit = "Debit",
        Credit = "Credit",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub account: Account,
    pub direction: Direction,
    pub amount: Amount,
}

impl Entry {
    /// The entry that changes `account` by `change`: a credit above zero, a debit below.
    pub fn changing(account: Account, change: Kopecks) -> Result<Self, BadAmount> {
        let direction = if change < Kopecks::ZERO { Direction::Debit } else { Direction::Credit };
        Ok(Self { account, direction, amount: Amount::new(Kopecks(change.0.saturating_abs()))? })
    }

    pub fn change(self) -> Kopecks {
        match self.direction {
            Direction::Credit => self.amount.kopecks(),
            Direction::Debit => Kopecks(-self.amount.kopecks().0),
        }
    }
}

/// Entries on distinct accounts whose debits equal their credits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transaction(Vec<Entry>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadTransaction {
    Unbalanced,
    RepeatedAccount,
}

impl From<BadTransaction> for Refusal {
    fn from(fault: BadTransaction) -> Self {
        Code::Malformed.because(match fault {
            BadTransaction::Unbalanced => words!("its-debits-and-credits-differ"),
            BadTransaction::RepeatedAccount => words!("it-names-one-account-twice"),
        })
    }
}

impl Transaction {
    pub fn new(entries: Vec<Entry>) -> Result<Self, BadTransaction> {
        let net: i128 = entries.iter().map(|entry| i128::from(entry.change().0)).sum();
        if net != 0 || entries.is_empty() {
            return Err(BadTransaction::Unbalanced);
        }
        let repeats = |(index, entry): (usize, &Entry)| entries[..index].iter().any(|e| e.account == entry.account);
        if entries.iter().enumerate().any(repeats) { Err(BadTransaction::RepeatedAccount) } else { Ok(Self(entries)) }
    }

    pub fn transfer(debit: Account, credit: Account, amount: Amount) -> Result<Self, BadTransaction> {
        Self::new(vec![
            Entry { account: debit, direction: Direction::Debit, amount },
            Entry { account: credit, direction: Direction::Credit, amount },
        ])
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// The sum of the credits, which is also the sum of the debits.
    pub fn total(&self) -> Kopecks {
        Kopecks(self.0.iter().map(|entry| entry.change().0.max(0)).sum())
    }

    pub fn change_of(&self, account: Account) -> Kopecks {
        self.0.iter().find(|entry| entry.account == account).map_or(Kopecks::ZERO, |entry| entry.change())
    }

    pub fn mirrored(&self) -> Self {
        let opposite = |direction| if direction == Direction::Debit { Direction::Credit } else { Direction::Debit };
        Self(self.0.iter().rev().map(|entry| Entry { direction: opposite(entry.direction), ..*entry }).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_balanced_transaction_on_distinct_accounts_exists() {
        let entry = |account, change| Entry::changing(account, Kopecks(change)).unwrap();
        let new = |entries: &[Entry]| Transaction::new(entries.to_vec()).map(|transaction| transaction.total());
        assert_eq!(new(&[entry(Account::PlatformSettlement, -5), entry(Account::PlatformRevenue, 5)]), Ok(Kopecks(5)));
        assert_eq!(
            new(&[entry(Account::PlatformSettlement, -5), entry(Account::PlatformRevenue, 4)]),
            Err(BadTransaction::Unbalanced)
        );
        assert_eq!(new(&[]), Err(BadTransaction::Unbalanced));
        assert_eq!(
            new(&[entry(Account::PlatformRevenue, -5), entry(Account::PlatformRevenue, 5)]),
            Err(BadTransaction::RepeatedAccount)
        );
    }
}
