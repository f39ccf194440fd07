//! A small file for the auditor to keep. A chain shows that a journal agrees with itself; a seal, that it is the same
//! journal as before.

use std::collections::BTreeMap;

use kernel_store::{ReadTx, StoreError};
use kernel_values::{BadTime, Phrase, Timestamp, phrase, words};
use serde::{Deserialize, Serialize};
use wallet_domain::{ActionKind, Day, Kopecks};
use wallet_journal::{self as journal, Head, actions};
use wallet_posting::{Export, periods::Close};

use crate::{
    Error, Period, Result,
    error::add,
    trial_balance::{LateFact, TrialBalance},
};

const VERSION: u32 = 2;

/// A released shape is never edited: add a version, and keep reading the old one.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seal {
    wallet_seal: u32,
    from: Option<String>,
    to: String,
    sealed_at: String,
    pub position: i64,
    pub hash: String,
    totals: Totals,
    /// Version 1 has none.
    actions: Option<LastAction>,
}

#[derive(Debug, Serialize, Deserialize)]
struct LastAction {
    number: i64,
    hash: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    facts: i64,
    debits: String,
    credits: String,
    /// By account kind.
    closing: BTreeMap<String, String>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SealCheck {
    /// How the journal differs from the one that was sealed.
    pub fault: Option<String>,
    /// Recorded after the seal, but dated on or before its last day.
    pub late_facts: Vec<LateFact>,
}

impl Seal {
    pub async fn make(tx: &mut ReadTx, from: Option<Day>, to: Day) -> Result<Self> {
        let (head, now) = (journal::stated_head(tx).await?.position, tx.now().await?);
        if to.start().is_far_ahead_of(now) {
            return Err(Error::Input(phrase!("is-more-than-year-ahead", to)));
        }
        let last_action = actions::stated_head(tx).await?;
        Self::at(tx, (from, to), (head, last_action), now).await
    }

    /// The same whenever it is made: of the journal and the log of actions as they ended with the close.
    pub async fn of_close(tx: &mut ReadTx, close: &Close) -> Result<Self> {
        Self::at(tx, (close.from, close.to), (close.position, close.logged), close.action.at).await
    }

    async fn at(
        tx: &mut ReadTx,
        (from, to): (Option<Day>, Day),
        (position, last_action): (i64, Head),
        time: Timestamp,
    ) -> Result<Self> {
        let report = TrialBalance::replay(tx, Period::new(from, Some(to))?, position).await?;
        Ok(Self {
            wallet_seal: VERSION,
            from: from.map(|day| day.to_string()),
            to: to.to_string(),
            sealed_at: time.to_string(),
            position,
            totals: Totals::of(&report)?,
            hash: report.basis.hash,
            actions: Some(LastAction { number: last_action.position, hash: last_action.hash.to_string() }),
        })
    }

    /// For the log of actions.
    pub fn export(&self, actor: &str) -> Result<Export> {
        let what = phrase!("seal-to", to = self.to.parse::<Day>().ok(), position = self.position, hash = &self.hash);
        let mut export = Export::new(actor, what).map_err(Error::Input)?;
        export.kind = ActionKind::Seal;
        Ok(export)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| Error::Input(phrase!("it-is-not-seal-line", line = error.line()));
        let seal: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(unreadable)?;
        if !(1..=VERSION).contains(&seal.wallet_seal) {
            return Err(Error::Input(phrase!("its-format-is-newer-than-this-program")));
        }
        if seal.wallet_seal > 1 && seal.actions.is_none() {
            return Err(Error::Input(phrase!("it-is-not-whole-seal")));
        }
        seal.period().map(|_| seal)
    }

    fn period(&self) -> Result<Period> {
        let day = |text: &String| {
            text.parse().map_err(|fault: BadTime| Error::Input(Phrase::from(fault).of(words!("day-in-it"))))
        };
        Period::new(self.from.as_ref().map(day).transpose()?, Some(day(&self.to)?))
    }

    pub async fn check(&self, tx: &mut ReadTx) -> Result<SealCheck> {
        let (position, head) = (self.position, journal::stated_head(tx).await?.position);
        let broken = |fault: String| Ok(SealCheck { fault: Some(fault), ..SealCheck::default() });
        if head < position {
            return broken(format!(
                "the journal was cut short: it ends at position {head}, but was sealed at {position}"
            ));
        }
        match TrialBalance::replay(tx, self.period()?, position).await {
            Err(Error::Store(StoreError::Damaged(damage))) => broken(damage.to_string()),
            Err(error) => Err(error),
            Ok(report) if report.basis.hash != self.hash => {
                broken(format!("the journal was rewritten: position {position} no longer has the sealed hash"))
            }
            Ok(report) if Totals::of(&report)? != self.totals => {
                broken("the seal's totals are not those of its facts".into())
            }
            Ok(report) => Ok(SealCheck { fault: self.actions_fault(tx).await?, late_facts: report.late_facts }),
        }
    }

    async fn actions_fault(&self, tx: &mut ReadTx) -> Result<Option<String>> {
        let Some(LastAction { number, hash }) = &self.actions else { return Ok(None) };
        let fault =
            actions::check_up_to(tx, Head { position: *number, hash: hash.parse().unwrap_or_default() }).await?;
        Ok(fault.map(|fault| format!("the facts are as they were sealed, but the log of actions is not: {fault}")))
    }
}

impl Totals {
    fn of(report: &TrialBalance) -> Result<Self> {
        let mut closing = BTreeMap::<_, Kopecks>::new();
        for account in &report.accounts {
            add(closing.entry(account.account_kind.0).or_default(), account.closing.0)?;
        }
        Ok(Self {
            facts: report.by_kind.iter().map(|kind| kind.facts).sum(),
            debits: report.total.debits.0.to_string(),
            credits: report.total.credits.0.to_string(),
            closing: closing.into_iter().map(|(kind, sum)| (kind.into(), sum.to_string())).collect(),
        })
    }
}
