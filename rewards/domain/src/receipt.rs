//! A developer's payment, and the accruals that it covers. Nothing is paid out until its receipt is registered.
//!
//! `Draft` → `Registered` or `Cancelled`.

use kernel_values::{phrase, words};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::ReceiptStatus::{Cancelled, Draft, Registered};
use crate::{
    Change, Code, Day, Kopecks, Meta, Result, Timestamp,
    accrual::AccrualStatus,
    compensation::{self, CompensationStatus},
    deal::Deals,
    given::{self, Number, Time, require},
    not_found,
    refusal::require_status,
};

/// Of a receipt, and of a payout order.
pub const ITEMS_MAX: usize = 10_000;

names! {
    ReceiptStatus { Draft = "Draft", Registered = "Registered", Cancelled = "Cancelled" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    #[serde(flatten)]
    pub meta: Meta,
    /// `RC-YEAR-N`, counted within the Moscow year of `receivedAt` as it was first given.
    pub number: String,
    pub status: ReceiptStatus,
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Uuid,
    pub amount: Kopecks,
    pub received_at: Timestamp,
    pub payment_reference: Option<String>,
    pub accrual_ids: Vec<Uuid>,
    pub compensation_ids: Vec<Uuid>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenReceipt {
    pub developer_company_id: Uuid,
    pub amount: Number,
    pub received_at: Time,
    /// The bank's number of the payment. A developer's may be in only one receipt of a Moscow year.
    pub payment_reference: Option<String>,
    pub accrual_ids: Vec<Uuid>,
    /// Open compensations that the developer has kept out of this payment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compensation_ids: Option<Vec<Uuid>>,
}

impl GivenReceipt {
    pub fn compensations(&self) -> &[Uuid] {
        self.compensation_ids.as_deref().unwrap_or_default()
    }

    /// Its accruals and its compensations.
    pub fn parts(&self) -> impl Iterator<Item = Uuid> {
        self.accrual_ids.iter().chain(self.compensations()).copied()
    }

    /// What the numbers of its year start with.
    pub fn series(&self) -> String {
        format!("RC-{}-", self.received_at.0.day().month_number() / 12)
    }

    /// The first and the last day of its year in Moscow.
    pub fn year(&self) -> Option<(Day, Day)> {
        let january = self.received_at.0.day().month_number() / 12 * 12;
        Some((Day::month(january)?.0, Day::month(january + 11)?.1))
    }

    pub fn reference(&self) -> Option<&str> {
        self.payment_reference.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }

    /// Which of the developer's other receipts of that year has its reference, however that is typed.
    pub fn rival(&self, others: &[(Uuid, String)]) -> Option<Uuid> {
        let own = plain_reference(self.reference()?);
        others.iter().find(|(_, reference)| plain_reference(reference) == own).map(|(id, _)| *id)
    }

    pub fn require_known(&self, deals: &mut Deals) -> Result<()> {
        for id in &self.accrual_ids {
            deals.accrual(*id, |it| it.developer_id == self.developer_company_id)?;
        }
        self.compensations().iter().try_for_each(|id| {
            let is_own = deals.compensation(*id)?.developer_id == self.developer_company_id;
            if is_own { Ok(()) } else { Err(not_found("compensation", id)) }
        })
    }
}

fn plain_reference(typed: &str) -> String {
    typed.chars().filter(|it| *it != '№' && !it.is_whitespace()).skip_while(|it| *it == '0').collect()
}

impl Receipt {
    /// Its accruals and its compensations.
    pub fn parts(&self) -> impl Iterator<Item = Uuid> {
        self.accrual_ids.iter().chain(&self.compensation_ids).copied()
    }

    /// `earlier` receipts are in its series. `rival` is another that has its reference.
    pub fn new(
        id: Uuid,
        given: &GivenReceipt,
        earlier: i64,
        rival: Option<Uuid>,
        deals: &mut Deals,
        change: &mut Change,
    ) -> Result<Self> {
        given.require_known(deals)?;
        Self::draft(
            (change.create(id, None), format!("{}{}", given.series(), earlier + 1)),
            given,
            rival,
            deals,
            change.at,
        )
    }

    pub fn edit(
        &mut self,
        given: &GivenReceipt,
        rival: Option<Uuid>,
        deals: &mut Deals,
        change: &mut Change,
    ) -> Result<()> {
        require_status("receipt", self.status, &[Draft], "edited")?;
        *self = Self::draft((self.meta.clone(), self.number.clone()), given, rival, deals, change.at)?;
        change.record(&mut self.meta, "Edited", None);
        Ok(())
    }

    fn draft(
        (meta, number): (Meta, String),
        given: &GivenReceipt,
        rival: Option<Uuid>,
        deals: &mut Deals,
        now: Timestamp,
    ) -> Result<Self> {
        for id in &given.accrual_ids {
            let accrual = deals.accrual(*id, |_| true)?;
            accrual.require(&[AccrualStatus::Confirmed], "put into a receipt")?;
            if let Some(other) = accrual.receipt_id.filter(|other| *other != meta.id) {
                return Err(Code::Conflict.because(phrase!("accrual-is-in-receipt", id, other)));
            }
        }
        for id in given.compensations() {
            let compensation = deals.compensation(*id)?;
            compensation.require(&[CompensationStatus::Open], "put into a receipt")?;
            compensation.require_no_receipt(Some(meta.id))?;
        }
        if let Some(other) = rival {
            return Err(Code::Conflict.of_field("paymentReference", phrase!("is-that-of-receipt", other)));
        }
        given::list("accrualIds", &given.accrual_ids, ITEMS_MAX)?;
        if !given.compensations().is_empty() {
            given::list("compensationIds", given.compensations(), ITEMS_MAX)?;
        }
        Ok(Self {
            meta,
            number,
            status: Draft,
            developer_id: given.developer_company_id,
            amount: given.amount.kopecks("amount")?,
            received_at: given.received_at.past("receivedAt", now)?,
            payment_reference: given::reference(given.payment_reference.as_deref())?,
            accrual_ids: given.accrual_ids.clone(),
            compensation_ids: given.compensations().into(),
        })
    }

    pub fn register(&mut self, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("receipt", self.status, &[Draft], "registered")?;
        given::list("accrualIds", &self.accrual_ids, ITEMS_MAX)?;
        let mut sum = 0;
        for id in &self.accrual_ids {
            let accrual = deals.accrual(*id, |_| true)?;
            sum += accrual.require(&[AccrualStatus::Confirmed], "received").map(|()| accrual.amount.0)?;
        }
        for id in &self.compensation_ids {
            sum -= deals.compensation(*id)?.taken_back.amount.0;
        }
        let fault = match self.compensation_ids.is_empty() {
            true => words!("is-not-sum-of-accruals"),
            false => words!("is-not-sum-of-accruals-less"),
        };
        require(sum == self.amount.0, "amount", fault)?;
        let numbers = (self.number.as_str().into(), self.payment_reference.as_deref().map(Into::into));
        for id in &self.accrual_ids {
            deals.accrual(*id, |_| true)?.receive(self.meta.id, numbers.clone(), self.received_at, change);
            deals.holding(*id).into_iter().for_each(|deal| deal.release_referrals(change));
        }
        // After the credits, so that they cover what is taken back.
        for id in &self.compensation_ids {
            compensation::offset(*id, self.meta.id, self.received_at, deals, change)?;
        }
        self.move_to(Registered, change)
    }

    pub fn cancel(&mut self, change: &mut Change) -> Result<()> {
        require_status("receipt", self.status, &[Draft], "cancelled")?;
        self.move_to(Cancelled, change)
    }

    /// A cancelled accrual or compensation leaves a draft, whose amount stays.
    pub fn let_go(&mut self, id: Uuid, change: &mut Change) {
        let lists =
            [(&mut self.accrual_ids, "AccrualCancelled"), (&mut self.compensation_ids, "CompensationCancelled")];
        for (ids, action) in lists.into_iter().filter(|(ids, _)| self.status == Draft && ids.contains(&id)) {
            ids.retain(|other| *other != id);
            change.record(&mut self.meta, action, Some(id.to_string()));
        }
    }

    fn move_to(&mut self, status: ReceiptStatus, change: &mut Change) -> Result<()> {
        self.status = status;
        change.record(&mut self.meta, status.name(), None);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{examples::*, referral::ReferralStatus};

    #[test]
    fn a_reference_is_one_however_it_is_typed() {
        for (typed, is_taken) in [("120", true), (" № 00120", true), ("1\u{a0}20", true), ("1200", false), ("", false)]
        {
            let body = json!({"developerCompanyId": DEVELOPER, "amount": "1", "receivedAt": NOW, "accrualIds": [], "paymentReference": typed});
            assert_eq!(given::<GivenReceipt>(body).rival(&[(id(1), "№120".into())]).is_some(), is_taken, "{typed}");
        }
    }

    #[test]
    fn only_the_exact_sum_at_a_real_time_opens_the_gate() {
        for (amount, at, expected) in [
            ("300000", "2026-03-17T23:59:59+03:00", Ok("RC-2026-8")),
            ("300000", "2025-12-31T20:59:59Z", Ok("RC-2025-8")),
            ("300000", "2026-03-18T00:00:00+03:00", Err("receivedAt is later than tomorrow")),
            ("300000", "1999-12-31T00:00:00Z", Err("receivedAt is before the year 2000")),
            ("299999.99", NOW, Err("amount is not the sum of the accruals")),
        ] {
            let (deal, change) = (confirmed(), &mut change());
            let body = json!({"developerCompanyId": DEVELOPER, "amount": amount, "receivedAt": at, "accrualIds": [deal.accruals[0].meta.id]});
            let deals = &mut Deals::from_iter([deal]);
            let registered = Receipt::new(id(1), &given(body), 7, None, deals, change)
                .and_then(|mut it| it.register(deals, change).map(|()| it));
            assert_eq!(
                registered.as_ref().map(|it| &*it.number).map_err(|it| it.reason.to_string()),
                expected.map_err(str::to_owned)
            );
            let deal = &deals.by_id[&DEAL];
            assert_eq!(
                [deal.accruals[0].has_money(), deal.referrals[0].status == ReferralStatus::Approved],
                [expected.is_ok(); 2]
            );
        }
    }
}
