//! Requests and the threshold. Both live in the log of actions, so whatever guards and copies that covers them too.

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, StoreError};
use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Attribution, Timestamp, named_enum,
    rules::approval::{Instruction, Threshold, is_same_person},
};
use wallet_journal::actions::{self, Logged};

use super::{Answer, Authority, ManualError, Result, facts, shapes};
use crate::{Reader, Writer};

named_enum! {
    pub enum RequestState {
        Pending = "pending",
        Approved = "approved",
        Declined = "declined",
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
    pub decision: Option<Action>,
}

impl Request {
    pub fn state(&self) -> RequestState {
        match &self.decision {
            None => RequestState::Pending,
            Some(decision) if decision.kind == ActionKind::Approval => RequestState::Approved,
            Some(_) => RequestState::Declined,
        }
    }

    fn new(Logged { number, action, .. }: Logged, decision: Option<Action>) -> Result<Self, StoreError> {
        let instruction = action.detail.as_deref().and_then(|text| shapes::decode(text, action.by()));
        let (id, instruction) = action.about.zip(instruction).ok_or_else(|| unreadable(number))?;
        Ok(Self { number, id, at: action.at, by: action.by(), instruction, decision })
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
pub async fn requests(tx: &mut ReadTx, state: RequestState) -> Result<Vec<Request>, StoreError> {
    let decisions = actions::of_kinds(tx, &[ActionKind::Approval, ActionKind::Decline]).await?;
    let mut decisions: HashMap<_, _> = decisions.into_iter().map(|it| (it.action.about, it.action)).collect();
    let mut found = Vec::new();
    for logged in actions::of_kinds(tx, &[ActionKind::Request]).await? {
        let decision = decisions.remove(&logged.action.about);
        if decision.is_none() == (state == RequestState::Pending) {
            found.extend(Some(Request::new(logged, decision)?).filter(|request| request.state() == state));
        }
    }
    Ok(found)
}

pub async fn find(tx: &mut ReadTx, id: Uuid) -> Result<Option<Request>, StoreError> {
    let mut about = actions::about(tx, [id]).await?.into_iter();
    let Some(logged) = about.next().filter(|first| first.action.kind == ActionKind::Request) else { return Ok(None) };
    actions::check_link(tx, &logged).await?;
    Request::new(logged, about.next().map(|decision| decision.action)).map(Some)
}

/// The id follows from what is asked and by whom, so asking again finds the request that is still pending.
pub(super) async fn request(tx: &mut Locked, instruction: &Instruction) -> Result<Request, StoreError> {
    let (detail, by) = (shapes::encode(instruction), instruction.by().expect("nothing needs no approval"));
    let mut id = [&by.actor, &by.reason, &detail].iter().fold(Uuid::nil(), |id, it| Uuid::new_v5(&id, it.as_bytes()));
    loop {
        match find(tx, id).await? {
            Some(request) if request.decision.is_none() => return Ok(request),
            Some(_) => id = Uuid::new_v5(&id, b"again"),
            None => {
                let action = Action::new(ActionKind::Request, by, tx.now().await?);
                actions::append(tx, &[Action { about: Some(id), detail: Some(detail.clone()), ..action }]).await?;
            }
        }
    }
}

impl Writer {
    /// The request, and what approving it would do now or why that would be refused.
    pub async fn preview(&mut self, id: Uuid, reader: Reader) -> Result<(Request, Result<Answer, String>)> {
        let request = find(&mut self.db().begin_read().await?, id).await?.ok_or(ManualError::NoRequest(id))?;
        let preview = match request.decision {
            Some(_) => Ok(Answer::default()),
            None => match self.instruct(request.instruction.clone(), Authority::OPERATOR, reader, true).await {
                Err(error @ ManualError::Store(_)) => return Err(error),
                answer => answer.map_err(|refusal| refusal.to_string()),
            },
        };
        Ok((request, preview))
    }

    /// Carries the request out, judged by the books as they are now. If that is refused, it stays pending.
    pub async fn approve(&mut self, id: Uuid, by: &Attribution, reader: Reader) -> Result<(Request, Answer)> {
        self.decide(id, ActionKind::Approval, by, reader).await
    }

    pub async fn decline(&mut self, id: Uuid, by: &Attribution) -> Result<Request> {
        Ok(self.decide(id, ActionKind::Decline, by, Reader::default()).await?.0)
    }

    /// The same decision again changes nothing.
    async fn decide(
        &mut self,
        id: Uuid,
        kind: ActionKind,
        by: &Attribution,
        reader: Reader,
    ) -> Result<(Request, Answer)> {
        let mut batch = self.begin().await?;
        let request = find(&mut batch.tx, id).await?.ok_or(ManualError::NoRequest(id))?;
        if is_same_person(&request.by.actor, &by.actor) {
            return Err(ManualError::Forbidden(0, "nobody approves or declines their own request".into()));
        }
        match &request.decision {
            Some(earlier) if earlier.kind == kind => return Ok((request, Answer::default())),
            Some(_) => return Err(ManualError::Decided(request.state())),
            None => {}
        }
        let decision = Action { about: Some(id), ..Action::new(kind, by, batch.now) };
        batch.actions.push(decision.clone());
        let mut answer = Answer::default();
        if kind == ActionKind::Approval {
            // The first person's permissions were checked when they asked.
            let people = (Authority { is_proven: true, manages_letters: true }, Some(by.actor.as_str()));
            answer = facts::carry_out(&mut batch, self.db(), request.instruction.clone(), people, reader).await?;
        }
        self.commit_answer(batch, &answer).await?;
        Ok((Request { decision: Some(decision), ..request }, answer))
    }
}
