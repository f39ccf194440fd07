use super::Money;
use crate::{Account, Concerns, Direction, Key, Kopecks, Stated, Transaction};

/// What a refused message would have posted under one key, as far as that can be read.
#[derive(Clone, Debug)]
pub struct Intent {
    pub key: Key,
    /// The message gives no id, so the key is made up, and a corrected message will come under another.
    pub has_made_up_key: bool,
    pub concerns: Concerns,
    pub transfers: Vec<Transfer>,
    /// What the message gives as their sum, which may be less.
    pub total: Option<Kopecks>,
    /// The key whose fact it takes back, whatever the message says.
    pub undoes: Option<Key>,
}

/// Each side lists the accounts that it may be: none if the message does not tell, and two if it leaves a choice.
#[derive(Clone, Debug, Default)]
pub struct Transfer {
    pub debit: Vec<Account>,
    pub credit: Vec<Account>,
    pub amount: Option<Kopecks>,
}

impl Intent {
    /// Of a message that tells nothing.
    pub fn unknown(key: Key, has_made_up_key: bool) -> Self {
        Self { key, has_made_up_key, concerns: Concerns::default(), transfers: Vec::new(), total: None, undoes: None }
    }

    /// Those whose facts and settlements bear on it.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        [self.key].into_iter().chain(self.undoes)
    }

    /// Under `key`, or else the made-up one.
    pub(super) fn new(key: Option<Key>, made_up: Key, concerns: Concerns, mut transfers: Vec<Transfer>) -> Self {
        transfers.retain(|transfer| transfer.amount != Some(Kopecks::ZERO));
        Self { concerns, transfers, ..Self::unknown(key.unwrap_or(made_up), key.is_none()) }
    }
}

impl Transfer {
    pub(super) fn new(
        debit: impl IntoIterator<Item = Account>,
        credit: impl IntoIterator<Item = Account>,
        money: &Stated<Money>,
    ) -> Self {
        Self { debit: debit.into_iter().collect(), credit: credit.into_iter().collect(), amount: Money::stated(money) }
    }

    pub(super) fn of(transaction: &Transaction) -> Self {
        let side = |direction: Direction| {
            transaction
                .entries()
                .iter()
                .filter(|entry| entry.direction == direction)
                .map(|entry| entry.account)
                .collect()
        };
        Self { debit: side(Direction::Debit), credit: side(Direction::Credit), amount: Some(transaction.total()) }
    }
}
