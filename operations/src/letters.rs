//! Replaying, dismissing and reopening dead letters.

use kernel_store::{ReadTx, StoreError};
use uuid::Uuid;
use wallet_domain::{Permission, letter::State, named_enum};
use wallet_posting::{
    letters::{self, Letter, LetterFilter, Listing},
    step::{Plan, Result, digest_of},
};

use crate::step::{Request, Step};

/// As many as one step of the console takes.
const SHOWN_MAX: usize = 20_000;

named_enum! {
    pub enum LetterAction {
        Replay = "replay",
        Dismiss = "dismiss",
        Reopen = "reopen",
    }
}

pub struct HandleLetters {
    pub action: LetterAction,
    pub chosen: ChosenLetters,
    /// Only a dismissal needs one.
    pub reason: Option<String>,
}

pub enum ChosenLetters {
    Named(Vec<i64>),
    Matching {
        filter: LetterFilter,
        /// The oldest are taken.
        most: usize,
        /// The newest that the person could have seen.
        last: i64,
        /// A waiting letter is usually a good payout, so a dismissal spares it unless asked.
        waiting_too: bool,
    },
}

#[derive(Debug, Default)]
pub struct Handled {
    /// The letters that it acts on, oldest first.
    pub taken: Vec<i64>,
    /// The first of them, as they are now. Only a plan has these.
    pub shown: Vec<Letter>,
    /// Those that were named, but are in a state that it does not apply to.
    pub passed_over: Vec<(i64, State)>,
    /// How many waiting letters a dismissal leaves alone.
    pub spared: usize,
    /// How many of those taken are open afterwards. A plan does not tell.
    pub open: i64,
}

impl Plan for Handled {
    fn digest(&self) -> Uuid {
        digest_of(&self.taken)
    }
}

impl LetterAction {
    pub fn applies_to(self) -> State {
        if self == Self::Reopen { State::Dismissed } else { State::Open }
    }

    fn participle(self) -> &'static str {
        match self {
            Self::Replay => "replayed",
            Self::Dismiss => "dismissed",
            Self::Reopen => "reopened",
        }
    }
}

impl HandleLetters {
    fn takes_waiting(&self) -> bool {
        self.action != LetterAction::Dismiss
            || !matches!(self.chosen, ChosenLetters::Matching { waiting_too: false, .. })
    }

    async fn plan(&self, tx: &mut ReadTx) -> Result<Handled> {
        let (mut plan, state) = (Handled::default(), self.action.applies_to());
        let mut sort = |letter: &Letter| match (letter.status.state(), letter.status.is_waiting()) {
            (other, _) if other != state => plan.passed_over.push((letter.id, other)),
            (_, true) if !self.takes_waiting() => plan.spared += 1,
            (_, _) => plan.taken.push(letter.id),
        };
        match &self.chosen {
            ChosenLetters::Named(ids) => letters::named(tx, ids).await?.iter().for_each(sort),
            ChosenLetters::Matching { filter, most, last, .. } => {
                let listing = Listing::new(tx, LetterFilter { state: Some(state), ..filter.clone() }, 0).await?;
                let seen = |letter: Letter| {
                    Some(&letter).filter(|it| it.id <= *last).into_iter().for_each(&mut sort);
                    Ok::<_, StoreError>(())
                };
                listing.each(tx, *most, seen).await?;
            }
        }
        Ok(plan)
    }
}

impl Request for HandleLetters {
    const PERMISSIONS: &[Permission] = &[Permission::ManageLetters];
    const PLANS_BY_READING: bool = true;
    type Plan = Handled;

    /// It takes many transactions, each of which leaves alone a letter that has changed since the plan.
    async fn run(self, step: Step<'_>) -> Result<Handled> {
        let done = self.action.participle();
        let default = if self.action == LetterAction::Dismiss { "" } else { done };
        let by = step.person.because(self.reason.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(default))?;
        let mut plan = self.plan(&mut step.begin_read().await?).await?;
        if !step.mode.commits(&plan)? {
            plan.shown =
                letters::by_ids(&mut step.begin_read().await?, &plan.taken[..plan.taken.len().min(SHOWN_MAX)]).await?;
            return Ok(plan);
        }
        match self.action {
            LetterAction::Dismiss => step.writer.dismiss(&plan.taken, &by, self.takes_waiting()).await?,
            LetterAction::Replay | LetterAction::Reopen => {
                step.writer.replay(&plan.taken, self.action.applies_to(), step.reader, &by).await?
            }
        }
        tracing::info!(actor = by.actor, count = plan.taken.len(), first = plan.taken.first(), "letters-{done}");
        plan.open = letters::count_open(&mut step.begin_read().await?, plan.taken.iter().copied()).await?;
        Ok(plan)
    }
}
