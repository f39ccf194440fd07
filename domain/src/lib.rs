//! The wallet's rules: money, accounts, facts, what to do with an operation, and how facts fold into balances.
//!
//! Nothing here does I/O, reads a clock or knows a wire or stored format, so a replay always reaches the same result.

mod account;
mod balances;
mod fact;
mod ledger;
mod money;
mod named;
mod operation;
mod origin;
mod refusal;
mod time;
mod transaction;

pub use account::{Account, AccountKind, BadAccount};
pub use balances::{BalanceOverflow, Balances, Booked, Line};
pub use fact::{Concerns, Draft, Fact, Key, OperationKind};
pub use ledger::{Decision, Ledger};
pub use money::{Amount, BadAmount, Kopecks};
pub use named::UnknownName;
pub use operation::{Awaited, Claim, Operation};
pub use origin::{Envelope, Origin, Place};
pub use refusal::{Code, Refusal};
pub use time::{BadTime, Day, Timestamp};
pub use transaction::{BadTransaction, Direction, Entry, Transaction};

/// The UUIDv5 namespace of account and fact ids. Changing it would rename everything ever published.
const ID_NAMESPACE: uuid::Uuid = uuid::uuid!("6f1d4c0e-8a53-4b7e-9c21-5d0b7e3a9f48");
