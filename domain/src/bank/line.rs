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

impl Line {
    /// With what another statement says of the same payment, if that adds anything.
    pub fn completed_by(&self, other: &Self) -> Option<Self> {
        let pairs = [(&self.account, &other.account), (&self.inn, &other.inn), (&self.document, &other.document)];
        let adds = pairs.iter().any(|(own, theirs)| own.is_none() && theirs.is_some())
            || other.is_transfer && !self.is_transfer;
        let [account, inn, document] = adds.then(|| pairs.map(|(own, theirs)| own.clone().or(theirs.clone())))?;
        let counterparty =
            if self.inn.is_some() || other.counterparty.is_empty() { &self.counterparty } else { &other.counterparty };
        let is_transfer = self.is_transfer || other.is_transfer;
        Some(Self { account, inn, document, counterparty: counterparty.clone(), is_transfer, ..self.clone() })
    }
}
