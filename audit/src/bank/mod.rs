//! Holds the wallet's cash against a bank's statement, line by line and then in total.

mod balance_text;
mod by_hand;
mod cash;
mod compare;
mod comparison;
mod exchange;
mod headings;
mod named;
mod proof;
mod rows;
mod saved;
mod stated_balances;
mod statement;
mod table;
mod telling;
mod title;

use kernel_sheets::sheet;

use crate::Result;

pub use self::{
    compare::Terms,
    comparison::{BankReconciliation, Comparison},
    rows::*,
    saved::{Picked, ruling},
    statement::BankStatement,
    table::BankHeadings,
};

impl BankStatement {
    pub fn read(file: &[u8], options: &sheet::Options, headings: &BankHeadings) -> Result<Self> {
        if file.len() <= sheet::FILE_BYTES_MAX && exchange::is_exchange(file) {
            exchange::read(file, options.encoding)
        } else {
            Ok(table::read(file, options, headings)?)
        }
    }
}
