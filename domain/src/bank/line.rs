//! One payment of a bank's statement.

use uuid::Uuid;

use crate::{Day, Kopecks, named_enum};

named_enum! {
    pub enum Flow {
        In = "in",
        Out = "out",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Payment {
    pub flow: Flow,
    pub day: Day,
    pub amount: Kopecks,
}

/// Money in, less money out.
pub fn net(payments: impl IntoIterator<Item = Payment>) -> i128 {
    payments.into_iter().map(|it| i128::from(it.amount.0) * if it.flow == Flow::In { 1 } else { -1 }).sum()
}

#[derive(Clone, Debug)]
pub struct Line {
    /// Set once it is saved.
    pub id: Option<Uuid>,
    /// Its row or line, while it is in a file.
    pub number: Option<u64>,
    pub payment: Payment,
    pub purpose: String,
    /// The other party's name and ИНН.
    pub counterparty: String,
    /// Between two of the statement's own accounts.
    pub is_transfer: bool,
    /// Each where the statement gives it: our account, the other party's ИНН, and the payment's own number.
    pub account: Option<String>,
    pub inn: Option<String>,
    pub document: Option<String>,
}
