//! Adjustments made by hand. One that is refused is an error to its caller, never a dead letter.

use std::sync::Arc;

use uuid::Uuid;
use wallet_domain::{
    Account, Amount, Code, Concerns, Decision, Draft, Fact, Key, Operation, OperationKind, Origin, Refusal, Timestamp,
    Transaction,
};
use wallet_journal::{self as journal, StoreError};

use crate::{
    Writer,
    letters::{self, Attribution},
    wire::Reader,
    writer::Desk,
};

#[derive(Clone, Debug)]
pub struct Adjustment {
    pub id: Uuid,
    pub debit: Account,
    pub credit: Account,
    pub amount: Amount,
    pub by: Attribution,
    /// The default is now.
    pub occurred_at: Option<Timestamp>,
    pub agency: Option<Uuid>,
    /// The open letter whose place it takes, alone or with others that are posted together with it.
    pub settles: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Adjusted {
    pub key: Key,
    pub position: i64,
    /// `false` if it had been posted before.
    pub is_new: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ManualError {
    /// With the adjustment's place among those given.
    #[error("{1}")]
    Refused(usize, Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

type Result<T> = std::result::Result<T, ManualError>;

impl Writer {
    /// Posts all of them, in their order, or none. Also returns how many waiting letters they let through.
    pub async fn adjust(
        &mut self,
        adjustments: &[Adjustment],
        reader: Reader,
        dry_run: bool,
    ) -> Result<(Vec<Adjusted>, usize)> {
        let mut desk = self.open_desk().await?;
        let head = journal::stated_head(&mut desk.tx).await?.position;
        let last = journal::fact_at(&mut desk.tx, head).await?;
        let currency = reader.currency_id.or(last.and_then(|record| record.fact.concerns.currency));
        let mut operations = Vec::new();
        for (index, adjustment) in adjustments.iter().enumerate() {
            let draft = adjustment.draft(&mut desk, currency).await?;
            operations.push(Operation::Post(draft.map_err(|refusal| ManualError::Refused(index, refusal))?));
        }
        desk.load(&operations.iter().collect::<Vec<_>>()).await?;

        let mut adjusted = Vec::new();
        for (index, (adjustment, operation)) in adjustments.iter().zip(&operations).enumerate() {
            let Some(draft) = operation.draft() else { continue };
            adjusted.push(
                adjustment.post(&mut desk, draft).await?.map_err(|refusal| ManualError::Refused(index, refusal))?,
            );
        }
        let woken = desk.facts_posted() - adjusted.iter().filter(|it| it.is_new).count();
        if !dry_run {
            self.commit(desk).await?;
        }
        Ok((adjusted, woken))
    }

    /// Undoes a manual adjustment, once. A time earlier on the adjustment's own day means the adjustment's time.
    pub async fn reverse(&mut self, id: Uuid, by: &Attribution, occurred_at: Option<Timestamp>) -> Result<Adjusted> {
        let refused = |refusal| ManualError::Refused(0, refusal);
        let mut desk = self.open_desk().await?;
        let (original, key) =
            (Key::new(OperationKind::Adjustment, id), Key::new(OperationKind::Adjustment, id).correction());
        desk.load_keys(vec![original, key]).await?;
        let Some(posted) = desk.ledger.fact(original).filter(|fact| fact.origin.envelope().is_none()) else {
            return Err(refused(Code::SourceNotPosted.because(format!("no manual adjustment has the id {id}"))));
        };
        if let Some(reversal) = desk.ledger.fact(key) {
            return Ok(Adjusted { key, position: reversal.position, is_new: false });
        }
        if occurred_at.is_some_and(|time| time.day() < posted.occurred_at.day()) {
            let reason = format!("a reversal cannot be dated before its adjustment, of {}", posted.occurred_at.day());
            return Err(refused(Code::Malformed.because(reason)));
        }
        let operation =
            Operation::Reverse { original, occurred_at: occurred_at.unwrap_or(desk.now()).max(posted.occurred_at) };
        desk.load(&[&operation]).await?;
        let adjusted = post(&mut desk, &operation, by).await?.map_err(refused)?;
        self.commit(desk).await?;
        Ok(adjusted)
    }
}

type Checked<T> = journal::Result<std::result::Result<T, Refusal>>;

impl Adjustment {
    async fn draft(&self, desk: &mut Desk<'_>, currency: Option<Uuid>) -> Checked<Draft> {
        let wrong = |reason: String| Ok(Err(Code::Malformed.because(reason)));
        let key = Key::new(OperationKind::Adjustment, self.id);
        let Ok(transaction) = Transaction::transfer(self.debit, self.credit, self.amount) else {
            return wrong("it debits and credits the same account".into());
        };
        if self.id.is_nil() || self.agency.is_some_and(|agency| agency.is_nil()) {
            return wrong("it has the nil Guid for an id".into());
        }
        if self.occurred_at.is_some_and(|time| !time.is_plausible()) {
            return wrong("its date is not in the years 2000 to 9999".into());
        }
        let mut concerns = Concerns::default();
        if let Some(id) = self.settles {
            let Some(letter) = letters::by_ids(&mut desk.tx, &[id]).await?.pop() else {
                return wrong(format!("there is no dead letter {id}"));
            };
            let Some(settled) = letter.key().filter(|settled| *settled != key) else {
                return wrong(format!(
                    "letter {id} has no key of its own to settle; adjust without it, then dismiss it"
                ));
            };
            desk.load_keys(vec![settled, key]).await?;
            if !letter.can_be_retried() && desk.ledger.fact(key).is_none() {
                let remedy = if letter.is_open() {
                    "its key is posted; adjust without it, then dismiss it"
                } else {
                    "it is closed"
                };
                return wrong(format!("letter {id} cannot be settled: {remedy}"));
            }
            concerns = Concerns { settles: Some(settled), ..letters::concerns_of(&mut desk.tx, &letter).await? };
            let opposes = |draft: &Draft| {
                transaction
                    .entries()
                    .iter()
                    .any(|it| draft.transaction.change_of(it.account).0.signum() == -it.change().0.signum())
            };
            if letter.draft().is_some_and(opposes) {
                tracing::warn!("this moves money the other way than letter {id} would, and that letter will not post");
            }
        }
        let concerns =
            Concerns { currency: concerns.currency.or(currency), agency: self.agency.or(concerns.agency), ..concerns };
        Ok(Ok(Draft { key, occurred_at: self.occurred_at.unwrap_or(desk.now()), transaction, concerns }))
    }

    async fn post(&self, desk: &mut Desk<'_>, draft: &Draft) -> Checked<Adjusted> {
        let conflict = |reason: String| Ok(Err(Code::DuplicateConflict.because(reason)));
        match (desk.ledger.fact(draft.key), draft.concerns.settles.filter(|key| desk.ledger.fact(*key).is_some())) {
            (Some(fact), _) if self.is_the_same_as(draft, fact) => {
                Ok(Ok(Adjusted { key: fact.key, position: fact.position, is_new: false }))
            }
            (Some(fact), _) => {
                conflict(format!("the id {} is posted at position {} with other content", self.id, fact.position))
            }
            (None, Some(settled)) => conflict(format!("{settled} is already posted")),
            (None, None) => post(desk, &Operation::Post(draft.clone()), &self.by).await,
        }
    }

    fn is_the_same_as(&self, draft: &Draft, fact: &Fact) -> bool {
        (&draft.transaction, draft.concerns.agency, draft.concerns.settles)
            == (&fact.transaction, fact.concerns.agency, fact.concerns.settles)
            && self.occurred_at.is_none_or(|time| time == fact.occurred_at)
            && *fact.origin == origin(&self.by)
    }
}

fn origin(Attribution { actor, reason }: &Attribution) -> Origin {
    Origin::Manual { actor: actor.clone(), reason: reason.clone() }
}

async fn post(desk: &mut Desk<'_>, operation: &Operation, by: &Attribution) -> Checked<Adjusted> {
    Ok(match desk.ledger.decide(operation) {
        Decision::Post(draft) => {
            Ok(Adjusted { key: draft.key, position: desk.post(draft, &Arc::new(origin(by))).await?, is_new: true })
        }
        Decision::Refuse(refusal) | Decision::Wait(refusal, _) => Err(refusal),
        Decision::Duplicate | Decision::Ignore => {
            Err(Code::DuplicateConflict.because("its id is that of a settled letter"))
        }
    })
}
