//! Closing and reopening periods.

use kernel_values::{phrase, words};
use wallet_domain::{Action, ActionKind, Attribution, Day};
use wallet_journal::{self as journal, actions};

use crate::{
    Writer,
    log_of_actions::detail_of,
    periods::{Close, StoredClose, last_close, plan_close},
    record,
    step::{Mode, Result, Why},
};

impl Writer {
    /// The caller has verified the books as they were when it was planned.
    pub async fn close_period(&mut self, verified: &Close, accepts_open_letters: bool, mode: Mode) -> Result<Close> {
        let (mut tx, by) = (self.db().lock().await?, verified.action.by());
        let plan = plan_close(&mut tx, verified.to, &by, accepts_open_letters).await?;
        let plan = Close { bank: verified.bank, ..plan };
        if !mode.commits(&plan)? {
            return Ok(plan);
        }
        let position = journal::head(&mut tx).await?.head.position;
        let stored = StoredClose {
            to: plan.to.to_string(),
            position,
            open_letters: plan.open_letters,
            verified_to: verified.position,
            bank: plan.bank.map(Into::into),
        };
        record(&mut tx, ActionKind::Close, &by, serde_json::to_string(&stored).ok()).await?;
        let close = last_close(&mut tx).await?.expect("it has just been recorded");
        Ok(tx.commit().await.map(|()| close)?)
    }

    /// Undoes the last close. With `expected`, only if it is the close to that day.
    pub async fn reopen_period(&mut self, by: &Attribution, expected: Option<Day>, mode: Mode) -> Result<Close> {
        let mut tx = self.db().lock().await?;
        let close @ Close { to, .. } =
            last_close(&mut tx).await?.ok_or_else(|| Why::Conflict.because(words!("no-period-is-closed")))?;
        if expected.is_some_and(|day| day != to) {
            return Err(Why::Conflict.because(phrase!("last-close-is-one-to", to)));
        }
        if !mode.commits(&close)? {
            return Ok(close);
        }
        let detail = Some(detail_of(&phrase!("reopened-to", to)));
        let reopening = Action { detail, ..Action::new(ActionKind::ReopenPeriod, by, tx.now().await?) };
        actions::append(&mut tx, std::slice::from_ref(&reopening)).await?;
        Ok(tx.commit().await.map(|()| Close { reopening: Some(reopening), ..close })?)
    }
}
