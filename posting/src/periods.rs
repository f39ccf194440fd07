//! A close and a reopening are both actions, so the log of actions is all that says what is closed.

use kernel_store::{ReadTx, StoreError};
use kernel_values::{Phrase, phrase};
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wallet_domain::{Action, ActionKind, Attribution, Closed, Day, Kopecks};
use wallet_journal::{
    self as journal, Head,
    actions::{self, Logged},
};

use crate::{
    letters,
    manual::requests::{self, RequestState},
    step::{Plan, Result, Why, digest_of},
};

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
    /// `None` if it was not held against the bank.
    pub bank: Option<BankProof>,
    pub action: Action,
    /// Where the log of actions ended with it.
    pub logged: Head,
    pub reopening: Option<Action>,
}

/// What came of holding a period against the saved statements.
#[derive(Clone, Copy, Debug)]
pub struct BankProof {
    /// The first day that was compared.
    pub from: Day,
    pub unexplained: usize,
    /// Each side's money in, and money out.
    pub bank: [Kopecks; 2],
    pub wallet: [Kopecks; 2],
}

impl BankProof {
    pub fn in_words(proof: Option<Self>) -> Phrase {
        match proof {
            None => phrase!("not-held-against-bank"),
            Some(Self { from, unexplained: 0, .. }) => phrase!("agrees-with-bank", from),
            Some(Self { from, unexplained, .. }) => phrase!("differs-from-bank", from, unexplained),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredProof {
    from: String,
    unexplained: usize,
    /// In kopecks.
    bank: [i64; 2],
    wallet: [i64; 2],
}

impl From<BankProof> for StoredProof {
    fn from(BankProof { from, unexplained, bank, wallet }: BankProof) -> Self {
        Self { from: from.to_string(), unexplained, bank: bank.map(|it| it.0), wallet: wallet.map(|it| it.0) }
    }
}

impl StoredProof {
    fn read(self) -> Option<BankProof> {
        let Self { from, unexplained, bank, wallet } = self;
        Some(BankProof { from: from.parse().ok()?, unexplained, bank: bank.map(Kopecks), wallet: wallet.map(Kopecks) })
    }
}

/// As the log of actions keeps it. A released field is never edited.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredClose {
    pub to: String,
    pub position: i64,
    pub open_letters: i64,
    pub verified_to: i64,
    pub bank: Option<StoredProof>,
}

impl StoredClose {
    fn of(action: &Action) -> Option<Self> {
        let detail = action.detail.as_deref()?;
        serde_json::from_str(detail).ok().or_else(|| Self::of_format_2(detail))
    }

    fn of_format_2(detail: &str) -> Option<Self> {
        let (to, rest) = detail.strip_prefix("to ")?.split_once(", position ")?;
        let (position, rest) = rest.split_once(", open letters ")?;
        let (open_letters, verified_to) = rest.split_once(", verified to ").unwrap_or((rest, position));
        let [position, open_letters, verified_to] = [position, open_letters, verified_to].map(|it| it.parse().ok());
        Some(Self {
            to: to.into(),
            position: position?,
            open_letters: open_letters?,
            verified_to: verified_to?,
            bank: None,
        })
    }
}

impl Plan for Close {
    fn digest(&self) -> Uuid {
        digest_of((self.from, self.to, self.open_letters, self.bank))
    }
}

/// What an action has closed.
pub fn outcome_of(action: &Action) -> Option<Phrase> {
    let StoredClose { to, position, open_letters, verified_to, bank } = StoredClose::of(action)?;
    let close = phrase!("close-outcome", to = to.parse::<Day>().ok()?, position, open_letters);
    let close = if verified_to < position { phrase!("close-verified-to", close, verified_to) } else { close };
    let Some(proof) = bank.and_then(StoredProof::read) else { return Some(close) };
    Some(phrase!("close-with-proof", close, proof = BankProof::in_words(Some(proof))))
}

/// Every close, oldest first, with those that were reopened.
pub async fn closes(tx: &mut ReadTx) -> Result<Vec<Close>, StoreError> {
    let mut closes: Vec<Close> = Vec::new();
    for Logged { number, action, hash } in actions::of_kinds(tx, &[ActionKind::Close, ActionKind::ReopenPeriod]).await?
    {
        let unreadable = || StoreError::Unreadable(format!("an action, {number}, that cannot be read"));
        let last = closes.iter_mut().rfind(|close| close.reopening.is_none());
        if action.kind == ActionKind::ReopenPeriod {
            last.into_iter().for_each(|close| close.reopening = Some(action.clone()));
            continue;
        }
        let StoredClose { to, position, open_letters, verified_to, bank } =
            StoredClose::of(&action).ok_or_else(unreadable)?;
        let (from, to) = (last.map(|close| close.to.next()), to.parse().map_err(|_| unreadable())?);
        let logged = Head { position: number, hash };
        closes.push(Close {
            from,
            to,
            position,
            open_letters,
            verified_to,
            bank: bank.and_then(StoredProof::read),
            action,
            logged,
            reopening: None,
        });
    }
    Ok(closes)
}

/// The latest close that stands.
pub async fn last_close(tx: &mut ReadTx) -> Result<Option<Close>, StoreError> {
    Ok(closes(tx).await?.into_iter().rfind(|close| close.reopening.is_none()))
}

pub async fn closed(tx: &mut ReadTx) -> Result<Closed, StoreError> {
    Ok(Closed(last_close(tx).await?.map(|close| close.to)))
}

/// The pending requests that could not be approved after a close to this day.
pub async fn requests_by(tx: &mut ReadTx, to: Day) -> Result<Vec<Uuid>, StoreError> {
    let pending = requests::in_state(tx, RequestState::Pending).await?;
    Ok(pending.iter().filter(|it| it.first_day().is_some_and(|day| day <= to)).map(|it| it.id).collect())
}

/// The close that would be made now, if the books were verified.
pub async fn plan_close(tx: &mut ReadTx, to: Day, by: &Attribution, accepts_open_letters: bool) -> Result<Close> {
    let (closed, now) = (closed(tx).await?, tx.now().await?);
    closed.may_move_to(to, now).map_err(|fault| Why::Conflict.because(fault))?;
    if let ids @ [first, ..] = &requests_by(tx, to).await?[..] {
        let reason = phrase!("period-has-requests", count = ids.len(), first);
        return Err(Why::Conflict.with_code("WALLET_PENDING_REQUESTS", reason));
    }
    let (open_letters, oldest) = letters::open_before(tx, to.end()).await?;
    if let Some(first) = oldest.filter(|_| !accepts_open_letters) {
        let reason = phrase!("period-has-letters", open_letters, first);
        return Err(Why::Conflict.with_code("WALLET_OPEN_LETTERS", reason));
    }
    let (from, position) = (closed.0.map(Day::next), journal::stated_head(tx).await?.position);
    let (action, logged) = (Action::new(ActionKind::Close, by, now), Head::default());
    Ok(Close { from, to, position, open_letters, verified_to: position, bank: None, action, logged, reopening: None })
}
