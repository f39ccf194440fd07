//! Requests and the threshold. Both live in the log of actions, so whatever guards and copies that covers them too.

use std::collections::BTreeSet;

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, StoreError};
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Attribution, Day, Timestamp, named_enum,
    rules::{
        adjustment::Adjustment,
        approval::{Instruction, Reversed, Threshold},
    },
};
use wallet_journal::actions::{self, Logged};

use super::shapes::{self, Planned};
use crate::step::{StepError, Why};

named_enum! {
    pub enum RequestState {
        Pending = "pending",
        Approved = "approved",
        Declined = "declined",
        Withdrawn = "withdrawn",
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// That of its action in the log.
    pub number: i64,
    pub id: Uuid,
    pub at: Timestamp,
    pub by: Attribution,
    pub instruction: Instruction,
    /// What its author saw. Format 2 did not keep that.
    pub(super) plan: Option<Planned>,
    pub decision: Option<Action>,
}

impl Request {
    pub fn state(&self) -> RequestState {
        match &self.decision {
            None => RequestState::Pending,
            Some(decision) if decision.kind == ActionKind::Approval => RequestState::Approved,
            Some(decision) if decision.kind == ActionKind::Withdraw => RequestState::Withdrawn,
            Some(_) => RequestState::Declined,
        }
    }

    /// Its adjustments, if that is what it asks for.
    pub fn adjustments(&self) -> &[Adjustment] {
        if let Instruction::Adjust(adjustments) = &self.instruction { adjustments } else { &[] }
    }

    /// Those that it would settle, or whose settlement it would undo.
    pub fn letters(&self) -> BTreeSet<i64> {
        if let Instruction::Reverse { what: Reversed::Settlement(id), .. } = self.instruction {
            return [id].into();
        }
        self.adjustments().iter().filter_map(|adjustment| adjustment.settles).collect()
    }

    /// The earliest day that it must be booked on.
    pub(crate) fn first_day(&self) -> Option<Day> {
        let given = if let Instruction::Reverse { occurred_at, .. } = self.instruction { occurred_at } else { None };
        let given = self.adjustments().iter().filter_map(|adjustment| adjustment.occurred_at).chain(given);
        self.plan.map_or(given.min().map(Timestamp::day), |plan| plan.first_day)
    }

    fn new(Logged { number, action, .. }: Logged, decision: Option<Action>) -> Result<Self, StoreError> {
        let instruction = action.detail.as_deref().and_then(|text| shapes::decode(text, action.by()));
        let (id, (instruction, plan)) = action.about.zip(instruction).ok_or_else(|| unreadable(number))?;
        Ok(Self { number, id, at: action.at, by: action.by(), instruction, plan, decision })
    }
}

fn unreadable(number: i64) -> StoreError {
    StoreError::Unreadable(format!("an action, {number}, that cannot be read"))
}

pub async fn threshold(tx: &mut ReadTx) -> Result<Threshold, StoreError> {
    let Some(set) = actions::of_kinds(tx, &[ActionKind::RequireApprovals]).await?.pop() else {
        return Ok(Threshold(None));
    };
    actions::check_link(tx, &set).await?;
    set.action.detail.as_deref().and_then(shapes::decode_threshold).ok_or_else(|| unreadable(set.number))
}

/// Oldest first.
pub async fn in_state(tx: &mut ReadTx, state: RequestState) -> Result<Vec<Request>, StoreError> {
    let kind = match state {
        RequestState::Pending => None,
        RequestState::Approved => Some(ActionKind::Approval),
        RequestState::Declined => Some(ActionKind::Decline),
        RequestState::Withdrawn => Some(ActionKind::Withdraw),
    };
    let decisions = match kind {
        Some(kind) => actions::of_kinds(tx, &[kind]).await?,
        None => Vec::new(),
    };
    let mut decisions: HashMap<_, _> = decisions.into_iter().map(|it| (it.action.about, it.action)).collect();
    let with_decision = |logged: Logged| {
        let decision = decisions.remove(&logged.action.about);
        Request::new(logged, decision)
    };
    actions::requests(tx, kind).await?.into_iter().map(with_decision).collect()
}

async fn find(tx: &mut ReadTx, id: Uuid) -> Result<Option<Request>, StoreError> {
    let mut about = actions::about(tx, [id]).await?.into_iter();
    let Some(logged) = about.next().filter(|first| first.action.kind == ActionKind::Request) else { return Ok(None) };
    actions::check_link(tx, &logged).await?;
    Request::new(logged, about.next().map(|decision| decision.action)).map(Some)
}

pub async fn named(tx: &mut ReadTx, id: Uuid) -> Result<Request, StepError> {
    find(tx, id).await?.ok_or_else(|| Why::NotFound.because(phrase!("there-is-no-request", id)))
}

/// The id follows from what is asked and by whom, so asking again finds the request that is still pending.
pub(super) async fn ask(
    tx: &mut Locked,
    instruction: &Instruction,
    plan: Planned,
    now: Timestamp,
) -> Result<Request, StoreError> {
    let by = instruction.by().expect("nothing needs no approval");
    let asked = shapes::encode(instruction, Planned { first_day: None, ..plan });
    let mut id = [&by.actor, &by.reason, &asked].iter().fold(Uuid::nil(), |id, it| Uuid::new_v5(&id, it.as_bytes()));
    loop {
        match find(tx, id).await? {
            Some(request) if request.decision.is_none() => return Ok(request),
            Some(_) => id = Uuid::new_v5(&id, b"again"),
            None => {
                let (about, detail) = (Some(id), Some(shapes::encode(instruction, plan)));
                actions::append(tx, &[Action { about, detail, ..Action::new(ActionKind::Request, by, now) }]).await?;
            }
        }
    }
}
