use std::sync::Arc;

use wallet_domain::{Code, Fact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Posted {
        position: i64,
    },
    Duplicate,
    Ignored,
    Refused {
        letter: i64,
        code: Code,
    },
    /// A dismissed letter stands for it.
    Suppressed {
        letter: i64,
    },
}

/// What posting did.
#[derive(Debug, Default)]
pub struct Posted {
    /// With those that waiting letters became.
    pub facts: Vec<Arc<Fact>>,
    /// One for each item delivered, in order.
    pub outcomes: Vec<Outcome>,
    pub closed_letters: Vec<i64>,
}
