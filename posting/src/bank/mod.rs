//! What is kept for holding the wallet against the bank. None of it moves money.

pub mod decisions;
pub mod particulars;
pub mod statements;
