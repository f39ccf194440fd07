//! Holds the wallet against an outside record, in both directions, exactly.

mod balances;
mod balances_file;
mod differences;
mod events;
mod letters;
mod register;
mod sums;

pub(crate) use self::letters::{cause, letters_about};
pub use self::{
    balances::BalanceCheck,
    balances_file::BalancesFile,
    differences::Reconciliation,
    events::Dump,
    register::{Headings, Register},
};
