//! What people have decided about a bank's lines. The log of actions is all that keeps it.

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, StoreError};
use kernel_values::{Phrase, phrase};
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Attribution,
    bank::{Decision, Ruling},
    directory::searchable,
};
use wallet_journal::actions::{self, Logged};

use crate::{
    Writer, record,
    step::{Mode, Plan, Result, Why, digest_of},
};

/// The detail of a decision, or of its undoing. A released variant is never edited: add another.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Stored {
    Match { id: Uuid, lines: Vec<Uuid>, cash: Vec<String> },
    SetAside { id: Uuid, lines: Vec<Uuid> },
    Rule { id: Uuid, text: String },
    Undo { id: Uuid },
}

impl Stored {
    fn detail(id: Uuid, ruling: Option<Ruling>) -> Option<String> {
        let stored = match ruling {
            Some(Ruling::Match(lines, cash)) => {
                Self::Match { id, lines, cash: cash.iter().map(ToString::to_string).collect() }
            }
            Some(Ruling::SetAside(lines)) => Self::SetAside { id, lines },
            Some(Ruling::Rule(text)) => Self::Rule { id, text },
            None => Self::Undo { id },
        };
        serde_json::to_string(&stored).ok()
    }

    /// An undoing has no ruling.
    fn read(action: &Action) -> Option<(Uuid, Option<Ruling>)> {
        Some(match serde_json::from_str(action.detail.as_deref()?).ok()? {
            Self::Match { id, lines, cash } => {
                (id, Some(Ruling::Match(lines, cash.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?)))
            }
            Self::SetAside { id, lines } => (id, Some(Ruling::SetAside(lines))),
            Self::Rule { id, text } => (id, Some(Ruling::Rule(text))),
            Self::Undo { id } => (id, None),
        })
    }
}

pub fn in_words(ruling: &Ruling) -> Phrase {
    match ruling {
        Ruling::Match(lines, cash) => phrase!("ruling-match", lines = lines.len(), cash = cash.len()),
        Ruling::SetAside(lines) => phrase!("ruling-set-aside", lines = lines.len()),
        Ruling::Rule(text) => phrase!("ruling-rule", text),
    }
}

/// What an action has decided or undone.
pub fn outcome_of(action: &Action) -> Option<Phrase> {
    let (id, ruling) = Stored::read(action)?;
    let decision = phrase!("decision-called", id);
    Some(ruling.map_or(decision.clone(), |ruling| in_words(&ruling).at(decision)))
}

/// Those that are not undone, oldest first.
pub async fn standing(tx: &mut ReadTx) -> Result<Vec<Decision>, StoreError> {
    let (mut all, mut undone) = (Vec::new(), HashSet::default());
    for Logged { number, action, .. } in
        actions::of_kinds(tx, &[ActionKind::BankDecision, ActionKind::BankUndo]).await?
    {
        let unreadable = || StoreError::Unreadable(format!("an action, {number}, that cannot be read"));
        match Stored::read(&action).ok_or_else(unreadable)? {
            (id, Some(ruling)) => all.push(Decision { id, ruling, by: action.by(), at: action.at }),
            (id, None) => _ = undone.insert(id),
        }
    }
    all.retain(|decision| !undone.contains(&decision.id));
    Ok(all)
}

/// What no two decisions may share.
fn subjects(ruling: &Ruling) -> impl Iterator<Item = String> {
    let lines = ruling.lines().iter().map(Uuid::to_string);
    lines.chain(ruling.cash().iter().map(ToString::to_string)).chain(ruling.text().map(searchable))
}

pub fn already_decided(id: Uuid) -> Phrase {
    phrase!("already-in-decision", id)
}

impl Writer {
    /// Gives the decision's id.
    pub async fn decide_on_bank(&mut self, ruling: &Ruling, by: &Attribution, commits: bool) -> Result<Uuid> {
        let (mut tx, id) = (self.db().lock().await?, Uuid::new_v4());
        let own: HashSet<_> = subjects(ruling).collect();
        if let Some(rival) = standing(&mut tx).await?.iter().find(|it| subjects(&it.ruling).any(|it| own.contains(&it)))
        {
            return Err(Why::Conflict.because(already_decided(rival.id)));
        }
        if commits {
            record(&mut tx, ActionKind::BankDecision, by, Stored::detail(id, Some(ruling.clone()))).await?;
            tx.commit().await?;
        }
        Ok(id)
    }

    pub async fn undo_on_bank(&mut self, ids: &[Uuid], by: &Attribution, mode: Mode) -> Result<Vec<Decision>> {
        let mut tx = self.db().lock().await?;
        let mut all: HashMap<_, _> = standing(&mut tx).await?.into_iter().map(|it| (it.id, it)).collect();
        let unknown = |id| Why::NotFound.because(phrase!("no-such-decision", id));
        let undone = ids.iter().map(|id| all.remove(id).ok_or_else(|| unknown(*id))).collect::<Result<Vec<_>>>()?;
        if mode.commits(&undone)? {
            for id in ids {
                record(&mut tx, ActionKind::BankUndo, by, Stored::detail(*id, None)).await?;
            }
            tx.commit().await?;
        }
        Ok(undone)
    }
}

impl Plan for Vec<Decision> {
    fn digest(&self) -> Uuid {
        digest_of(Vec::from_iter(self.iter().map(|decision| decision.id)))
    }
}
