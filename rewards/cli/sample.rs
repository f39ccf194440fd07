//! Plays the simulated market's users.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use kernel_store::Database;
use platform_fixtures::deals::Setting;
use rewards_domain::{
    Timestamp,
    accrual::{Accrual, AccrualStatus, Confirmation},
    compensation::{Compensation, GivenCompensation, Refund},
    given::Time,
    order::{GivenItems, Order, OrderKind, Payment},
    payout_return::{GivenReturn, PayoutReturn},
    policy::Policy,
    receipt::{GivenReceipt, Receipt},
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use rewards_service::{
    Author, New, Service, Target, Work, accruals, compensations, orders, receipts,
    settings::{policies, rules, scoped},
};
use rewards_storage::{self as storage, Entity, Filter};
use serde::de::DeserializeOwned;
use uuid::{Uuid, uuid};

pub const PLATFORM_ID: Uuid = uuid!("00000000-0000-4000-8000-000000000001");

type Done<T> = rewards_service::Result<T>;

pub struct Users<'a>(pub &'a Service);

fn author() -> Author {
    Author { actor: "Simulator".into(), traceparent: None }
}

impl Users<'_> {
    async fn make<T: Entity>(&self, company: Uuid, make: impl AsyncFn(&mut Work<'_>, New) -> Done<()>) -> Result<T> {
        Ok(self.0.create(&author(), company, None, make).await?.0)
    }

    async fn act<T: Entity>(&self, on: &T, act: impl AsyncFn(&mut Work<'_>, &Target) -> Done<Uuid>) -> Result<T> {
        Ok(self.0.change(&author(), async |work| act(work, &Target::any(on.meta().id)).await).await?)
    }

    async fn set<T: Entity, B: DeserializeOwned>(
        &self,
        it: &Setting,
        make: impl AsyncFn(&mut Work<'_>, New, &B) -> Done<()>,
    ) -> Result<T> {
        let given = serde_json::from_str(&it.body)?;
        self.make(it.company.unwrap_or(PLATFORM_ID), async |work, new| make(work, new, &given).await).await
    }

    pub async fn all<T: Entity>(&self, filter: Filter) -> Result<Vec<T>> {
        let mut found: Vec<T> = storage::all(&mut self.0.db.begin_read().await?, &filter).await?;
        found.sort_by_key(|it| (it.meta().created_at, it.meta().id));
        Ok(found)
    }

    /// Only in a store that has no settings of its own: these would price real deals.
    pub async fn set_up(&self, settings: &[Setting]) -> Result<()> {
        let is_empty = self.all::<Rule>(Filter::all()).await?.is_empty()
            && self.all::<Terms>(Filter::all()).await?.is_empty()
            && self.all::<ReferralRate>(Filter::all()).await?.is_empty();
        ensure!(is_empty, "the store already has rules, terms or rates; made-up ones go only into an empty store");
        for it in settings {
            match it.collection {
                "developer/rules" => _ = self.act::<Rule>(&self.set(it, rules::create).await?, rules::activate).await?,
                "agency/policies" => {
                    _ = self.act::<Policy>(&self.set(it, policies::create).await?, policies::activate).await?
                }
                "platform/terms" => _ = self.set::<Terms, _>(it, scoped::create_terms).await?,
                "platform/referral-rates" => _ = self.set::<ReferralRate, _>(it, scoped::create_rate).await?,
                other => bail!("the simulator has a setting for {other}"),
            }
        }
        Ok(())
    }

    async fn accruals(&self, status: AccrualStatus, completed_before: Timestamp) -> Result<Vec<Accrual>> {
        let mut found: Vec<Accrual> = self.all(Filter::all().named("status", Some(status.name()))).await?;
        found.retain(|it| it.parties.completed_at < completed_before);
        Ok(found)
    }

    /// Each of these takes the deals that were completed before a time.
    pub async fn confirm(&self, before: Timestamp) -> Result<usize> {
        let pending = self.accruals(AccrualStatus::PendingConfirmation, before).await?;
        for accrual in &pending {
            self.act(accrual, async |work, target| accruals::confirm(work, target, &Confirmation::default()).await)
                .await?;
        }
        Ok(pending.len())
    }

    pub async fn receive(&self, before: Timestamp) -> Result<Vec<Receipt>> {
        let mut registered = Vec::new();
        for (developer, own) in
            grouped(self.accruals(AccrualStatus::Confirmed, before).await?, |it| it.parties.developer_id)
        {
            let given = GivenReceipt {
                developer_company_id: developer,
                amount: rewards_domain::Kopecks(own.iter().map(|it| it.amount.0).sum()).into(),
                received_at: Time(kernel_values::now()),
                payment_reference: None,
                accrual_ids: own.iter().map(|it| it.meta.id).collect(),
                compensation_ids: None,
            };
            let draft: Receipt =
                self.make(PLATFORM_ID, async |work, new| receipts::create(work, new, &given).await).await?;
            registered.push(self.act(&draft, receipts::register).await?);
        }
        Ok(registered)
    }

    pub async fn pay_agents(&self, before: Timestamp) -> Result<Vec<Order>> {
        let (mut due, mut paid) = (self.all::<Accrual>(Filter::all().payable_accruals(true)).await?, Vec::new());
        due.retain(|it| it.parties.completed_at < before);
        for (agency, own) in grouped(due, |it| it.parties.agency_id) {
            let given = GivenItems { accrual_ids: own.iter().map(|it| it.meta.id).collect() };
            let draft: Order = self
                .make(agency, async |work, new| orders::create(work, new, OrderKind::AgencyCommission, &given).await)
                .await?;
            let (order, payment) = (
                self.act(&draft, orders::approve).await?,
                Payment { paid_at: Time(kernel_values::now()), payment_reference: None },
            );
            paid.push(self.act(&order, async |work, target| orders::mark_paid(work, target, &payment).await).await?);
        }
        Ok(paid)
    }

    /// A sale falls through after its agent has been paid, and PIN pays the developer back.
    pub async fn refund(&self, accrual_id: Uuid) -> Result<Compensation> {
        let reason = Some("Покупатель расторг договор".into());
        let given = GivenCompensation { accrual_id: Some(accrual_id), reason, ..GivenCompensation::default() };
        let open: Compensation =
            self.make(PLATFORM_ID, async |work, new| compensations::create(work, new, &given).await).await?;
        let refund = Refund { paid_at: Time(kernel_values::now()), payment_reference: None };
        self.act(&open, async |work, target| compensations::refund(work, target, &refund).await).await
    }

    /// The bank sends an item's payment back.
    pub async fn bounce(&self, order_id: Uuid, item_id: Uuid) -> Result<PayoutReturn> {
        let given = GivenReturn {
            order_id,
            item_ids: Some(vec![item_id]),
            returned_at: Some(Time(kernel_values::now())),
            reason: Some("Счёт получателя закрыт".into()),
        };
        self.make(PLATFORM_ID, async |work, new| orders::record_return(work, new, &given).await).await
    }
}

fn grouped(accruals: Vec<Accrual>, party: fn(&Accrual) -> Uuid) -> BTreeMap<Uuid, Vec<Accrual>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    accruals.into_iter().for_each(|it| groups.entry(party(&it)).or_default().push(it));
    groups
}
