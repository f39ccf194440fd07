//! Closing and reopening periods. Both are actions, so the log of actions is all that says what is closed.

use kernel_store::{ReadTx, StoreError};
use wallet_domain::{Action, ActionKind, Attribution, Closed, Day};
use wallet_journal::{self as journal, actions};

use crate::{Writer, letters, record};

#[derive(Clone, Debug)]
pub struct Close {
    /// The day after the close before it.
    pub from: Option<Day>,
    pub to: Day,
    /// The journal's head, and how many open letters were accepted.
    pub position: i64,
    pub open_letters: i64,
    /// Short of the head if facts were posted while it verified.
    pub verified_to: i64,
    pub action: Action,
    pub reopening: Option<Action>,
}

#[derive(Debug, thiserror::Error)]
pub enum PeriodError {
    #[error("{0}")]
    Refused(String),
    #[error(
        "the period has open dead letters ({count}, the oldest of them letter {first}); deal with them, or accept open letters"
    )]
    OpenLetters { count: i64, first: i64 },
    #[error("the books do not verify, so nothing is closed; `wallet verify` says what is wrong")]
    Unverified,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Every close, oldest first, with those that were reopened.
pub async fn closes(tx: &mut ReadTx) -> Result<Vec<Close>, StoreError> {
    let mut closes: Vec<Close> = Vec::new();
    for logged in actions::of_kinds(tx, &[ActionKind::Close, ActionKind::ReopenPeriod]).await? {
        let unreadable = || StoreError::Unreadable(format!("an action, {}, that cannot be read", logged.number));
        let last = closes.iter_mut().rfind(|close| close.reopening.is_none());
        if logged.action.kind == ActionKind::ReopenPeriod {
            last.into_iter().for_each(|close| close.reopening = Some(logged.action.clone()));
            continue;
        }
        let (to, [position, open_letters, verified_to]) =
            logged.action.detail.as_deref().and_then(decode).ok_or_else(unreadable)?;
        let from = last.map(|close| close.to.next());
        closes.push(Close { from, to, position, open_letters, verified_to, action: logged.action, reopening: None });
    }
    Ok(closes)
}

/// It is stored, so its words must never change.
fn encode(to: Day, [position, open_letters, verified_to]: [i64; 3]) -> String {
    let gap = if verified_to < position { format!(", verified to {verified_to}") } else { String::new() };
    format!("to {to}, position {position}, open letters {open_letters}{gap}")
}

fn decode(detail: &str) -> Option<(Day, [i64; 3])> {
    let (to, rest) = detail.strip_prefix("to ")?.split_once(", position ")?;
    let (position, rest) = rest.split_once(", open letters ")?;
    let (open_letters, verified_to) = rest.split_once(", verified to ").unwrap_or((rest, position));
    Some((to.parse().ok()?, [position.parse().ok()?, open_letters.parse().ok()?, verified_to.parse().ok()?]))
}

/// The latest close that stands.
pub async fn last_close(tx: &mut ReadTx) -> Result<Option<Close>, StoreError> {
    Ok(closes(tx).await?.into_iter().rfind(|close| close.reopening.is_none()))
}

pub async fn closed(tx: &mut ReadTx) -> Result<Closed, StoreError> {
    Ok(Closed(last_close(tx).await?.map(|close| close.to)))
}

/// Whether the books may be closed to this day, apart from being verified. Returns how many open letters that leaves.
pub async fn check(tx: &mut ReadTx, to: Day, accepts_open_letters: bool) -> Result<i64, PeriodError> {
    closed(tx).await?.may_move_to(to, tx.now().await?).map_err(PeriodError::Refused)?;
    match letters::open_before(tx, to.end()).await? {
        (count, Some(first)) if !accepts_open_letters => Err(PeriodError::OpenLetters { count, first }),
        (count, _) => Ok(count),
    }
}

impl Writer {
    /// The caller has verified the books, up to a position.
    pub async fn close_period(
        &mut self,
        (to, verified_to): (Day, i64),
        by: &Attribution,
        accepts_open_letters: bool,
    ) -> Result<Close, PeriodError> {
        let mut tx = self.db().lock().await?;
        let open_letters = check(&mut tx, to, accepts_open_letters).await?;
        let position = journal::head(&mut tx).await?.head.position;
        record(&mut tx, ActionKind::Close, by, Some(encode(to, [position, open_letters, verified_to]))).await?;
        let close = last_close(&mut tx).await?.expect("it has just been recorded");
        Ok(tx.commit().await.map(|()| close)?)
    }

    /// Undoes the last close. With `expected`, only if it is the close to that day.
    pub async fn reopen_period(&mut self, by: &Attribution, expected: Option<Day>) -> Result<Close, PeriodError> {
        let mut tx = self.db().lock().await?;
        let close = last_close(&mut tx).await?.ok_or_else(|| PeriodError::Refused("no period is closed".into()))?;
        if expected.is_some_and(|day| day != close.to) {
            return Err(PeriodError::Refused(format!("the last close is the one to {}", close.to)));
        }
        let reopening = Action {
            detail: Some(format!("to {}", close.to)),
            ..Action::new(ActionKind::ReopenPeriod, by, tx.now().await?)
        };
        actions::append(&mut tx, std::slice::from_ref(&reopening)).await?;
        Ok(tx.commit().await.map(|()| Close { reopening: Some(reopening), ..close })?)
    }
}
