//! The wallet's own words in the log of actions. They are kept as phrases, so that each reader gets their language.

use kernel_store::{Failure, Locked, Result, StoreError};
use kernel_values::{Catalog, Phrase};
use wallet_domain::{Action, ActionKind, Attribution};
use wallet_journal::actions;
use wallet_projections::WalletDb;

/// Adds an action to the log, in the transaction that carries it out.
pub async fn record(tx: &mut Locked, kind: ActionKind, by: &Attribution, detail: Option<String>) -> Result<()> {
    let now = tx.now().await?;
    actions::append(tx, &[Action { detail, ..Action::new(kind, by, now) }]).await
}

pub(crate) fn detail_of(phrase: &Phrase) -> String {
    serde_json::json!([phrase.to_string(), phrase.stored()]).to_string()
}

/// `None` for a detail that is no phrase.
pub fn phrase_in(detail: &str, catalogs: &[&'static Catalog]) -> Option<Phrase> {
    let [english, stored]: [String; 2] = serde_json::from_str(detail).ok()?;
    Some(Phrase::restore(&english, Some(&stored), catalogs))
}

/// Sensitive data that leave the wallet as a file.
pub struct Export {
    pub kind: ActionKind,
    by: Attribution,
    what: Phrase,
}

impl Export {
    pub fn new(actor: &str, what: impl Into<Phrase>) -> Result<Self, Phrase> {
        let what = what.into();
        Ok(Self { kind: ActionKind::Export, by: Attribution::new(actor, &what.to_string())?, what })
    }

    /// A role that cannot write may still make one, and leaves only the line in the log.
    pub async fn record(&self, db: &WalletDb) -> Result<()> {
        let recorded = async {
            let mut tx = db.lock().await?;
            record(&mut tx, self.kind, &self.by, Some(detail_of(&self.what))).await?;
            tx.commit().await
        };
        match recorded.await {
            Ok(()) => self.log(true),
            Err(StoreError::Failed(Failure::Denied, _)) => self.log(false),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn log(&self, is_recorded: bool) {
        let Attribution { actor, reason } = &self.by;
        tracing::info!(target: "wallet::export", actor, what = reason, recorded = is_recorded, "ExportSensitive");
    }
}
