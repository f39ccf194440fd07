use std::fmt;

use crate::{Phrase, phrase};

/// Why a field of a message cannot be read. It never quotes an amount.
#[derive(Clone, Debug)]
pub struct FieldFault {
    pub path: FieldPath,
    pub fault: Phrase,
    /// It can be read, but names no value that is known.
    pub is_unknown_name: bool,
}

impl From<FieldFault> for Phrase {
    fn from(FieldFault { path, fault, .. }: FieldFault) -> Self {
        path.at_fault(fault)
    }
}

/// Where in a message a field is. The deepest that is ever read is `Distributions[0].Amount.CurrencySnapshot.Code`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldPath([Option<Step>; 5]);

#[derive(Clone, Copy, Debug)]
enum Step {
    /// A thin reference, since every field that is read carries a path.
    Name(&'static &'static str),
    Index(usize),
}

impl FieldPath {
    #[inline]
    #[must_use]
    pub fn field(self, name: &'static &'static str) -> Self {
        self.then(Step::Name(name))
    }

    #[must_use]
    pub fn element(self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    #[inline]
    fn then(mut self, step: Step) -> Self {
        if let Some(free) = self.0.iter_mut().find(|step| step.is_none()) {
            *free = Some(step);
        }
        self
    }

    /// That of the innermost field.
    pub fn name(&self) -> &'static str {
        self.0
            .iter()
            .rev()
            .flatten()
            .find_map(|step| if let Step::Name(name) = step { Some(**name) } else { None })
            .unwrap_or_default()
    }

    /// `None` for the whole message.
    pub fn text(self) -> Option<String> {
        self.0[0].map(|_| self.to_string())
    }

    /// `fault` continues a sentence that starts with the field's path.
    pub fn at_fault(self, fault: Phrase) -> Phrase {
        match self.text() {
            Some(path) => phrase!("field-at-fault", path, fault),
            None => phrase!("message-at-fault", fault),
        }
    }
}

/// A field at the top of a message.
impl From<&'static &'static str> for FieldPath {
    fn from(name: &'static &'static str) -> Self {
        Self::default().field(name)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().flatten().enumerate().try_for_each(|(depth, step)| match step {
            Step::Name(name) if depth == 0 => f.write_str(name),
            Step::Name(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
