//! What a query asks of a list or a summary.

use std::fmt::Debug;

use axum::{extract::Query, http::Uri};
use kernel_http::problem::{Problem, Result};
use kernel_values::phrase;
use rewards_domain::{
    DatedBy, Dates,
    accrual::AccrualStatus,
    compensation::CompensationStatus,
    export::ExportStatus,
    given::Date,
    order::{OrderStatus, PayoutStatus},
    policy::PolicyStatus,
    receipt::ReceiptStatus,
    referral::ReferralStatus,
    rule::RuleStatus,
    terms::SettingStatus,
};
use rewards_storage::Filter;
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;
use uuid::Uuid;

pub trait Selection: DeserializeOwned + IntoParams + Debug + 'static {
    fn narrow(&self, filter: Filter) -> Result<Filter>;
}

pub fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T> {
    Query::try_from_uri(uri)
        .map(|Query(query)| query)
        .map_err(|fault| Problem::unreadable(fault.status(), fault.body_text()))
}

fn dates(by: Option<DatedBy>, from: Option<Date>, to: Option<Date>) -> Result<Dates> {
    let (first, last) = (from.map(|it| it.0), to.map(|it| it.0));
    if first.zip(last).is_some_and(|(first, last)| first > last) {
        return Err(Problem::bad_request(phrase!("to-is-before-from")));
    }
    Ok(Dates::new(by, first, last))
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Words that the deal must all fit: its type, rooms, area, price or day, the start of its id, or a name or a number
    /// in the directory.
    pub q: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Period {
    /// The first day, in Moscow.
    #[param(inline)]
    from: Option<Date>,
    /// The last day.
    #[param(inline)]
    to: Option<Date>,
    /// Which of an accrual's days those are. By default, its deal's.
    #[param(inline)]
    by: Option<DatedBy>,
}

impl Period {
    pub fn dates(self) -> Result<Dates> {
        dates(self.by, self.from, self.to)
    }
}

macro_rules! selections {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* } |$filter:ident| $narrow:expr;)+) => {$(
        #[derive(Debug, Deserialize, IntoParams)]
        #[serde(rename_all = "camelCase")]
        #[into_params(parameter_in = Query)]
        pub struct $name { $($(#[$meta])* #[param(inline)] pub $field: Option<$type>,)* }

        impl Selection for $name {
            fn narrow(&self, $filter: Filter) -> Result<Filter> {
                let Self { $($field),* } = *self;
                $narrow
            }
        }
    )+};
}

selections! {
    Rules { status: RuleStatus, } |filter| Ok(filter.named("status", status.map(RuleStatus::name)));
    Policies { status: PolicyStatus, } |filter| Ok(filter.named("status", status.map(PolicyStatus::name)));
    Orders { status: OrderStatus, } |filter| Ok(filter.named("status", status.map(OrderStatus::name)));
    Payouts { status: PayoutStatus, } |filter| Ok(filter.named("status", status.map(PayoutStatus::name)));
    Returns { order_id: Uuid, } |filter| Ok(filter.and_if("order_id", order_id));
    Exports { status: ExportStatus, } |filter| Ok(filter.named("status", status.map(ExportStatus::name)));

    AllTerms { status: SettingStatus, agency_company_id: Uuid, } |filter| {
        Ok(filter.named("status", status.map(SettingStatus::name)).and_if("agency_id", agency_company_id))
    };

    Rates { status: SettingStatus, partner_user_id: Uuid, } |filter| {
        Ok(filter.named("status", status.map(SettingStatus::name)).and_if("partner_id", partner_user_id))
    };

    Receipts { status: ReceiptStatus, developer_company_id: Uuid, } |filter| {
        Ok(filter.named("status", status.map(ReceiptStatus::name)).and_if("developer_id", developer_company_id))
    };

    AgencyOrders { status: OrderStatus, agency_company_id: Uuid, } |filter| {
        Ok(filter.named("status", status.map(OrderStatus::name)).and_if("company_id", agency_company_id))
    };

    Compensations { status: CompensationStatus, deal_id: Uuid, accrual_id: Uuid, developer_company_id: Uuid, } |filter| {
        let filter = filter.named("status", status.map(CompensationStatus::name)).and_if("deal_id", deal_id);
        Ok(filter.and_if("share_id", accrual_id).and_if("developer_id", developer_company_id))
    };

    Days {
        /// The first day in Moscow on which the deals were completed.
        from: Date,
        /// The last day.
        to: Date,
    } |filter| Ok(filter.dated(dates(None, from, to)?));

    Accruals {
        status: AccrualStatus,
        deal_id: Uuid,
        developer_company_id: Uuid,
        agent_user_id: Uuid,
        /// The terms that have priced it.
        terms_id: Uuid,
        /// Which of its days `from` and `to` are. By default, its deal's.
        by: DatedBy,
        /// Whether a payout order could take it.
        payable: bool,
        /// Whether it waits for a decision of PIN's.
        held: bool,
        from: Date,
        to: Date,
    } |filter| {
        let filter = filter.named("status", status.map(AccrualStatus::name)).and_if("deal_id", deal_id);
        let filter = filter.and_if("developer_id", developer_company_id).and_if("agent_id", agent_user_id);
        let filter = filter.and_if("terms_id", terms_id);
        let filter = held.into_iter().fold(filter, Filter::held);
        Ok(payable.into_iter().fold(filter, Filter::payable_accruals).dated(dates(by, from, to)?))
    };

    Referrals {
        status: ReferralStatus,
        deal_id: Uuid,
        partner_user_id: Uuid,
        /// The rate that has priced it.
        rate_id: Uuid,
        /// Whether a payout order could take it.
        payable: bool,
        /// Whether it waits for a decision of PIN's.
        held: bool,
        from: Date,
        to: Date,
    } |filter| {
        let filter = filter.named("status", status.map(ReferralStatus::name)).and_if("deal_id", deal_id);
        let filter = filter.and_if("partner_id", partner_user_id).and_if("rate_id", rate_id);
        let filter = held.into_iter().fold(filter, Filter::held);
        Ok(payable.into_iter().fold(filter, Filter::payable_referrals).dated(dates(None, from, to)?))
    };
}
