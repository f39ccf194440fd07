//! The wallet's rules: what each operation posts ([`rules`]), what becomes of one that is refused ([`letter`]), and how
//! facts fold into balances.
//!
//! Nothing here does I/O, reads a clock or knows a wire or stored format, so one input always gives one result.

mod account;
mod action;
mod balances;
pub mod bank;
mod dependencies;
pub mod directory;
mod fact;
mod ledger;
pub mod letter;
mod operation;
mod origin;
mod overdrafts;
mod periods;
mod person;
mod purpose;
mod refusal;
pub mod rules;
mod settlement;
mod transaction;
pub mod verdict;

pub use account::{Account, AccountKind};
pub use action::{Action, ActionKind};
pub use balances::{BalanceOverflow, Balances, Booked, Line};
pub use dependencies::Dependencies;
pub use fact::{Concerns, Draft, Fact, Key, OperationKind};
pub use kernel_values::{Amount, BadAmount, BadTime, Day, FieldPath, Kopecks, Timestamp, UnknownName, named_enum};
pub use ledger::{Decision, Ledger};
pub use operation::{Awaited, Claim, Item, Operation};
pub use origin::{Attribution, Envelope, Origin, Place};
pub use overdrafts::{Overdraft, Overdrafts};
pub use periods::Closed;
pub use person::{Permission, Person};
pub use purpose::Purpose;
pub use refusal::{Code, Refusal, Stated};
pub use settlement::Settlement;
pub use transaction::{BadTransaction, Direction, Entry, Transaction};

kernel_values::catalog!();

/// The UUIDv5 namespace of account and fact ids. Changing it would rename everything ever published.
const ID_NAMESPACE: uuid::Uuid = uuid::uuid!("6f1d4c0e-8a53-4b7e-9c21-5d0b7e3a9f48");

/// The identifier of a kind, a state or a code, which people see by its name.
pub fn term(identifier: impl AsRef<str>) -> kernel_values::Cell {
    WORDS.term(identifier)
}
