//! What a person has decided about a bank's lines.

use std::{fmt, str::FromStr};

use uuid::Uuid;

use super::line::Flow;
use crate::{Attribution, Day, Timestamp};

/// A receipt, order, item or adjustment may have money each way, and in several months. This names one such sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CashId {
    pub id: Uuid,
    pub flow: Flow,
    /// As [`Day::month_number`] counts it.
    pub month: i64,
}

impl fmt::Display for CashId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}-{:02}", self.id, self.flow, self.month / 12, self.month % 12 + 1)
    }
}

impl FromStr for CashId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [id, flow, month] = text.split(':').collect::<Vec<_>>()[..] else { return Err(()) };
        let month = format!("{month}-01").parse::<Day>().map_err(drop)?.month_number();
        Ok(Self { id: id.parse().map_err(drop)?, flow: flow.parse().map_err(drop)?, month })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// Saved lines and cash that come to the same. One side may be empty, if the other cancels out.
    Match(Vec<Uuid>, Vec<CashId>),
    SetAside(Vec<Uuid>),
    /// Sets aside every line whose purpose or counterparty has this text.
    Rule(String),
}

impl Ruling {
    pub fn lines(&self) -> &[Uuid] {
        match self {
            Self::Match(lines, _) | Self::SetAside(lines) => lines,
            Self::Rule(_) => &[],
        }
    }

    pub fn cash(&self) -> &[CashId] {
        if let Self::Match(_, cash) = self { cash } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Rule(text) = self { Some(text) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub id: Uuid,
    pub ruling: Ruling,
    pub by: Attribution,
    pub at: Timestamp,
}
