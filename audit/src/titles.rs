//! What reports are called, in the log of exports and in the names of their files.

use kernel_values::{Cell, Phrase, Words, phrase, words};
use wallet_domain::Account;

pub const TRIAL_BALANCE: Words = words!("title-trial-balance");
pub const POSTINGS: Words = words!("title-postings");
pub const EVERY_AGENCY: Words = words!("every-agency");
pub const BANK: Words = words!("title-bank");
pub const DIRECTORY: Words = words!("title-directory");

pub fn statement(account: Account) -> Phrase {
    phrase!("title-statement", account)
}

pub fn act(whose: impl Into<Cell>) -> Phrase {
    phrase!("title-act", whose = whose.into())
}
