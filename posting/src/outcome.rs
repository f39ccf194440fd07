use std::sync::Arc;

use wallet_domain::{Booked, Code};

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
    pub facts: Arc<[Booked]>,
    /// One for each item delivered, in order.
    pub outcomes: Vec<Outcome>,
    pub closed_letters: Vec<i64>,
}

impl Posted {
    pub(crate) fn append(&mut self, later: Self) {
        let both = || self.facts.iter().chain(&*later.facts).cloned().collect();
        self.facts = if self.facts.is_empty() { Arc::clone(&later.facts) } else { both() };
        self.outcomes.extend(later.outcomes);
        self.closed_letters.extend(later.closed_letters);
    }
}
