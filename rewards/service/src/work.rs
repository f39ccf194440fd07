//! One transaction: a change, with its audit rows, its events and what it adds to the statistics and the totals.

use std::collections::{BTreeMap, HashMap};

use kernel_store::{Failure, ReadTx, StoreError, Tx};
use kernel_values::phrase;
use metrics::{counter, describe_counter};
use rewards_domain::{
    Change, Code, Event, Notice, Refusal, deal::Deal, given, net, not_found, receipt::Receipt, statistics::Statistics,
    totals::Totals,
};
use rewards_messages::traceparent_or_new;
use rewards_storage::{
    self as storage, Db, Entity, Filter,
    audit::{self, Claim},
    deals::Held,
    outbox, statistics, totals, wallet,
};
use uuid::Uuid;

/// Of a transaction that another has overtaken.
const ATTEMPTS_MAX: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<kernel_sheets::Error> for Error {
    fn from(error: kernel_sheets::Error) -> Self {
        Self::Refused(Code::InvalidValue.because(match error {
            kernel_sheets::Error::Input(fault) => fault,
            kernel_sheets::Error::Io(error) => kernel_values::Phrase::verbatim(error),
        }))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Service {
    pub db: Db,
    /// The ruble's id in the platform's catalogue.
    pub currency_id: Uuid,
}

#[derive(Clone, Debug)]
pub struct Author {
    pub actor: String,
    pub traceparent: Option<String>,
}

/// What is about to be made, and the company that makes it.
#[derive(Clone, Copy, Debug)]
pub struct New {
    pub id: Uuid,
    pub company_id: Uuid,
    /// The caller has chosen the id, so a request that is sent again is known by it.
    pub has_own_id: bool,
}

/// What is to be changed. It does not exist unless it is `among` the caller's own.
#[derive(Clone, Debug)]
pub struct Target {
    pub id: Uuid,
    pub among: Filter,
    pub expected_version: Option<i64>,
}

pub struct Work<'t> {
    pub(crate) tx: &'t mut Tx,
    pub(crate) change: Change,
    pub(crate) currency_id: Uuid,
    /// By agent.
    statistics: BTreeMap<Uuid, Statistics>,
    totals: Totals,
}

pub enum Once<T> {
    Done(T),
    /// The same request has been carried out.
    Repeat,
    /// Another one has, under the same id.
    Taken,
}

async fn until_not_overtaken<T>(attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    for _ in 1..ATTEMPTS_MAX {
        match attempt().await {
            Err(Error::Store(StoreError::Failed(Failure::LockTimeout, _))) => {}
            result => return result,
        }
    }
    attempt().await
}

impl Service {
    /// `act` gives the id of the entity to answer with.
    pub async fn change<T: Entity>(&self, by: &Author, act: impl AsyncFn(&mut Work<'_>) -> Result<Uuid>) -> Result<T> {
        self.commit(by, act, async |tx, id| Target::any(id).read(tx).await).await
    }

    /// For a change that has no entity to answer with.
    pub async fn carry_out<T>(&self, by: &Author, act: impl AsyncFn(&mut Work<'_>) -> Result<T>) -> Result<T> {
        self.commit(by, act, async |_, done| Ok(done)).await
    }

    async fn commit<T, A>(
        &self,
        by: &Author,
        act: impl AsyncFn(&mut Work<'_>) -> Result<T>,
        answer: impl AsyncFn(&mut ReadTx, T) -> Result<A>,
    ) -> Result<A> {
        until_not_overtaken(async || {
            let mut tx = self.db.begin().await?;
            let mut work = Work::begin(&mut tx, by, self.currency_id).await?;
            let done = act(&mut work).await?;
            work.require_as_lost().await?;
            let notices = work.finish().await?;
            let answer = answer(&mut tx, done).await?;
            tx.commit().await?;
            announce(&notices);
            Ok(answer)
        })
        .await
    }

    /// Carries out a request at most once under its id. A trial says what it would do, and is rolled back.
    pub async fn once<T>(
        &self,
        by: &Author,
        (id, fingerprint): (Uuid, &[u8]),
        is_trial: bool,
        act: impl AsyncFn(&mut Work<'_>) -> Result<T>,
    ) -> Result<Once<T>> {
        until_not_overtaken(async || {
            let mut tx = self.db.begin().await?;
            match audit::claim(&mut tx, given::own_id(id)?, fingerprint).await? {
                Claim::New => {}
                Claim::Repeat => return Ok(Once::Repeat),
                Claim::Taken => return Ok(Once::Taken),
            }
            let mut work = Work::begin(&mut tx, by, self.currency_id).await?;
            let done = act(&mut work).await?;
            work.require_as_lost().await?;
            if is_trial {
                tx.rollback().await?;
            } else {
                let notices = work.finish().await?;
                tx.commit().await?;
                announce(&notices);
            }
            Ok(Once::Done(done))
        })
        .await
    }

    /// Also says whether it is new. Under an id of the caller's own, a request with the same fingerprint is a repeat.
    pub async fn create<T: Entity>(
        &self,
        by: &Author,
        company_id: Uuid,
        own_id: Option<(Uuid, &[u8])>,
        make: impl AsyncFn(&mut Work<'_>, New) -> Result<()>,
    ) -> Result<(T, bool)> {
        let (id, is_new) = (own_id.map_or_else(Uuid::new_v4, |(id, _)| id), std::cell::Cell::new(true));
        let act = async |work: &mut Work<'_>| {
            let claim = match own_id {
                Some((id, fingerprint)) => audit::claim(work.tx, given::own_id(id)?, fingerprint).await?,
                None => Claim::New,
            };
            is_new.set(matches!(claim, Claim::New));
            match claim {
                Claim::New => make(work, New { id, company_id, has_own_id: own_id.is_some() }).await.map(|()| id),
                Claim::Repeat => Ok(id),
                Claim::Taken => Err(Code::Conflict.because(phrase!("id-is-that-of-something", id)).into()),
            }
        };
        Ok((self.change(by, act).await?, is_new.get()))
    }
}

impl Target {
    pub fn any(id: Uuid) -> Self {
        Self { id, among: Filter::all(), expected_version: None }
    }

    pub async fn read<T: Entity>(&self, tx: &mut ReadTx) -> Result<T> {
        self.found(storage::find(tx, &self.among, self.id).await?)
    }

    /// Its version is not yet checked, because all that is not found is refused first.
    pub(crate) async fn lock<T: Entity>(&self, tx: &mut Tx) -> Result<T> {
        self.found(storage::find_to_change(tx, &self.among, self.id).await?)
    }

    fn found<T: Entity>(&self, entity: Option<T>) -> Result<T> {
        Ok(entity.ok_or_else(|| not_found(T::NOUN, self.id))?)
    }

    pub(crate) fn require_version(&self, entity: &impl Entity) -> Result<(), Refusal> {
        entity.meta().require_version(self.expected_version)
    }
}

impl<'t> Work<'t> {
    pub(crate) async fn begin(tx: &'t mut Tx, by: &Author, currency_id: Uuid) -> Result<Self, StoreError> {
        let traceparent = traceparent_or_new(by.traceparent.as_deref());
        Ok(Self {
            change: Change::new(by.actor.replace('\0', "\u{fffd}"), tx.now().await?, traceparent),
            statistics: BTreeMap::new(),
            totals: Totals::default(),
            currency_id,
            tx,
        })
    }

    /// It sees what has been done so far.
    pub fn reading(&mut self) -> &mut ReadTx {
        self.tx
    }

    /// Those of what has been done so far.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.change.events.iter().map(|(event, _)| event)
    }

    /// For an entity that is changed by itself.
    pub(crate) async fn edit<T: Entity>(
        &mut self,
        target: &Target,
        edit: impl AsyncFnOnce(&mut T, &mut Self) -> Result<()>,
    ) -> Result<Uuid> {
        let before: T = target.lock(self.tx).await?;
        target.require_version(&before)?;
        let mut entity = before.clone();
        edit(&mut entity, self).await?;
        storage::save(self.tx, &entity, Some(&before)).await?;
        Ok(target.id)
    }

    pub(crate) async fn insert(&mut self, entity: &impl Entity) -> Result<()> {
        Ok(storage::save(self.tx, entity, None).await?)
    }

    /// Also takes what has been cancelled out of its draft receipt.
    pub(crate) async fn save_deals(&mut self, held: &mut Held) -> Result<(), StoreError> {
        held.deals.by_id.values_mut().for_each(Deal::follow_commission);
        let made = self.change.history.iter().enumerate().filter(|(_, step)| step.version == 1);
        held.save(self.tx, &made.map(|(at, step)| (step.entity_id, at)).collect::<HashMap<_, _>>()).await?;
        for (agent_id, change) in held.changes_of_statistics() {
            *self.statistics.entry(agent_id).or_default() += change;
        }
        self.totals.merge(held.changes_of_totals(), 1);
        let mut leaving = held.cancelled_in_receipts();
        leaving.sort_unstable();
        for of_one in leaving.chunk_by(|one, other| one.0 == other.0) {
            let Some(before) = storage::find_to_change::<Receipt>(self.tx, &Filter::all(), of_one[0].0).await? else {
                continue;
            };
            let mut receipt = before.clone();
            of_one.iter().for_each(|(_, id)| receipt.let_go(*id, &mut self.change));
            storage::save(self.tx, &receipt, Some(&before)).await?;
        }
        Ok(())
    }

    async fn require_as_lost(&mut self) -> Result<()> {
        if self.events().all(|event| event.wallet_keys().is_empty()) {
            return Ok(());
        }
        let lost = wallet::lost_steps(self.tx).await?;
        Ok(net::require_as_lost(self.events(), &lost)?)
    }

    /// Returns what is to be announced after the commit.
    pub(crate) async fn finish(self) -> Result<Vec<(Notice, Uuid)>, StoreError> {
        audit::append(self.tx, &self.change).await?;
        outbox::append(self.tx, &self.change, self.currency_id).await?;
        statistics::add(self.tx, &self.statistics).await?;
        totals::add(self.tx, &self.totals).await?;
        Ok(self.change.notices)
    }
}

/// Each one's counter, and its warning.
fn told(notice: Notice) -> (&'static str, &'static str) {
    match notice {
        Notice::NoRule => ("rewards_accrual_no_rule_total", "no rule fits the deal, so it has no commission"),
        Notice::NoTerms => ("rewards_platform_terms_missing_total", "no platform terms hold, so the fee is zero"),
        Notice::CancelledAfterMoney => {
            ("rewards_cancellation_after_money_total", "the deal was cancelled after its money had come")
        }
    }
}

/// Starts each counter at zero: Prometheus cannot see the rise that brings a series into being.
pub fn describe_notices() {
    for (name, warning) in [Notice::NoRule, Notice::NoTerms, Notice::CancelledAfterMoney].map(told) {
        describe_counter!(name, format!("How often {warning}"));
        counter!(name).increment(0);
    }
}

pub(crate) fn announce(notices: &[(Notice, Uuid)]) {
    for &(notice, deal_id) in notices {
        let (name, warning) = told(notice);
        tracing::warn!(%deal_id, "{warning}");
        counter!(name).increment(1);
    }
}
