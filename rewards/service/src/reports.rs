//! The four reports, as workbooks. What is cancelled or taken back is in none of them.

use std::collections::{BTreeMap, HashMap};

use kernel_sheets::{
    report::{Row, Section, Sink, TOTAL, Xlsx},
    row,
};
use kernel_store::{ReadTx, StoreError};
use kernel_values::{Lang, Words, phrase, words};
use rewards_domain::{
    Code, Day, Kopecks, Timestamp,
    accrual::{Accrual, AccrualStatus},
    export::{Export, Language, ROWS_MAX, Report},
    referral::{Referral, ReferralStatus},
    statistics::Summary,
};
use rewards_storage::{Filter, directory, exports, summaries};
use uuid::Uuid;

use crate::statistics;

pub(crate) enum Error {
    /// Trying again would not help.
    Failed(String),
    Store(StoreError),
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<kernel_sheets::Error> for Error {
    fn from(error: kernel_sheets::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

row! {
    DealRow("deals", words!("deals")) {
        agent: Uuid = "agent",
        deal: Uuid = "deal",
        developer: Uuid = "developer",
        completed_at: Timestamp = "completed",
        status: String = "status",
        pool: Kopecks = "pool",
        agency_share: Option<Kopecks> = "agencys-share",
        agent_share: Option<Kopecks> = "agents-share",
        agent_name: Option<String> = "agents-name",
        developer_name: Option<String> = "developers-name",
    }
}

row! {
    AgentRow("agents", words!("pools-by-agent")) {
        agent: String = "agent",
        accruals: i64 = "accruals",
        pending_confirmation: Kopecks = "pending-confirmation",
        confirmed: Kopecks = "confirmed",
        money_received: Kopecks = "money-received",
        paid: Kopecks = "paid",
        name: Option<String> = "agents-name",
    }
}

row! {
    ReferralRow("referrals", words!("referrals")) {
        partner: Uuid = "partner",
        deal: Uuid = "deal",
        completed_at: Timestamp = "completed",
        status: String = "status",
        percent: String = "rate-percent",
        amount: Kopecks = "amount",
        name: Option<String> = "partners-name",
    }
}

row! {
    #[derive(Default)]
    PartnerRow("partners", words!("referrals-by-partner")) {
        partner: String = "partner",
        referrals: i64 = "reports-referrals",
        pending: Kopecks = "pending",
        approved: Kopecks = "approved",
        paid: Kopecks = "paid",
        name: Option<String> = "partners-name",
    }
}

row! {
    PeriodRow("period", words!("period")) {
        from: Day = "deals-completed-from",
        to: Day = "to",
        made_at: Timestamp = "made",
    }
}

type Names = HashMap<Uuid, String>;

fn selection(export: &Export) -> Filter {
    let own = Some(export.company_id).filter(|_| !export.report.is_the_platforms());
    Filter::all().and_if("agency_id", own).completed(Some(export.first_day), Some(export.last_day)).not_cancelled()
}

/// A summary has a row for each person, and so is far within the limit.
pub(crate) async fn require_within_limit(tx: &mut ReadTx, export: &Export) -> crate::Result<()> {
    let rows = match export.report {
        Report::ByEmployeePerDeal => exports::count::<Accrual>(tx, &selection(export)).await?,
        Report::ReferralsByPartner => exports::count::<Referral>(tx, &selection(export)).await?,
        Report::PeriodSummary | Report::ReferralPeriodSummary => 0,
    };
    let reason = phrase!("period-has-more-than-rows", most = ROWS_MAX);
    Ok(Code::InvalidValue.unless(usize::try_from(rows).is_ok_and(|rows| rows <= ROWS_MAX), reason)?)
}

pub(crate) async fn workbook(tx: &mut ReadTx, export: &Export) -> Result<Vec<u8>, Error> {
    require_within_limit(tx, export).await.map_err(|error| match error {
        crate::Error::Refused(refusal) => Error::Failed(refusal.reason.to_string()),
        crate::Error::Store(error) => error.into(),
    })?;
    let (mut file, lang) = (Vec::new(), if export.lang == Language::Ru { Lang::Ru } else { Lang::En });
    let (mut sheet, wanted) = (Xlsx::new(&mut file, lang), selection(export));
    let names = &directory::names_in(tx, export.report.is_the_platforms(), &wanted).await?;
    match export.report {
        Report::ByEmployeePerDeal => {
            sheet.begin(DealRow::SECTION)?;
            let each = |it| Ok::<_, Error>(sheet.row(&deal_row(&it, names, lang))?);
            exports::for_each(tx, &wanted, "agent_id, completed_at, seq", each).await?;
        }
        Report::ReferralsByPartner => {
            sheet.begin(ReferralRow::SECTION)?;
            let each = |it| Ok::<_, Error>(sheet.row(&referral_row(&it, names, lang))?);
            exports::for_each(tx, &wanted, "partner_id, completed_at, seq", each).await?;
        }
        Report::PeriodSummary => whole(&mut sheet, AgentRow::SECTION, &agent_rows(tx, &wanted, names, lang).await?)?,
        Report::ReferralPeriodSummary => {
            whole(&mut sheet, PartnerRow::SECTION, &partner_rows(tx, &wanted, names, lang).await?)?
        }
    }
    sheet.begin(PeriodRow::SECTION)?;
    sheet.row(&PeriodRow { from: export.first_day, to: export.last_day, made_at: kernel_values::now() })?;
    sheet.finish()?;
    drop(sheet);
    Ok(file)
}

fn whole(sheet: &mut impl Sink, section: Section, rows: &[impl Row]) -> kernel_sheets::Result<()> {
    sheet.begin(section)?;
    rows.iter().try_for_each(|row| sheet.row(row))
}

fn deal_row(it: &Accrual, names: &Names, lang: Lang) -> DealRow {
    let status = match it.status {
        AccrualStatus::PendingConfirmation => words!("pending-confirmation"),
        AccrualStatus::Confirmed => words!("confirmed"),
        AccrualStatus::MoneyReceived => words!("money-received"),
        AccrualStatus::Paid => PAID,
        AccrualStatus::Cancelled => CANCELLED,
    };
    let left = it.left();
    DealRow {
        agent: it.parties.agent_id,
        deal: it.parties.deal_id,
        developer: it.parties.developer_id,
        completed_at: it.parties.completed_at,
        status: lang.say(status),
        pool: left.pool(),
        agency_share: it.agent_amount.map(|_| left.rows()[1].1),
        agent_share: it.agent_amount.map(|_| left.agent),
        agent_name: names.get(&it.parties.agent_id).cloned(),
        developer_name: names.get(&it.parties.developer_id).cloned(),
    }
}

const PAID: Words = words!("paid");
const CANCELLED: Words = words!("cancelled");

fn referral_row(it: &Referral, names: &Names, lang: Lang) -> ReferralRow {
    let status = match it.status {
        ReferralStatus::Pending => words!("pending"),
        ReferralStatus::Approved => words!("approved"),
        ReferralStatus::Paid => PAID,
        ReferralStatus::Cancelled => CANCELLED,
    };
    ReferralRow {
        partner: it.basis.partner_id,
        deal: it.basis.deal_id,
        completed_at: it.basis.completed_at,
        status: lang.say(status),
        percent: it.basis.percent.to_string().replace('.', lang.pick(".", ",")),
        amount: it.amount,
        name: names.get(&it.basis.partner_id).cloned(),
    }
}

/// The last is the total.
async fn agent_rows(tx: &mut ReadTx, wanted: &Filter, names: &Names, lang: Lang) -> Result<Vec<AgentRow>, StoreError> {
    let row = |agent: String, accruals, Summary { pending_confirmation, confirmed, money_received, paid }| AgentRow {
        name: agent.parse().ok().and_then(|id| names.get(&id)).cloned(),
        agent,
        accruals,
        pending_confirmation,
        confirmed,
        money_received,
        paid,
    };
    let agents = statistics::pools(tx, wanted).await?;
    let total = row(lang.say(TOTAL), agents.values().map(|it| it.0).sum(), agents.values().map(|it| it.1).sum());
    Ok(agents.into_iter().map(|(id, (count, summary))| row(id.to_string(), count, summary)).chain([total]).collect())
}

/// The last is the total.
async fn partner_rows(
    tx: &mut ReadTx,
    wanted: &Filter,
    names: &Names,
    lang: Lang,
) -> Result<Vec<PartnerRow>, StoreError> {
    let (mut rows, mut total) = (BTreeMap::new(), PartnerRow { partner: lang.say(TOTAL), ..PartnerRow::default() });
    for sum in summaries::of_referrals(tx, wanted).await? {
        let new = || PartnerRow {
            partner: sum.partner_id.to_string(),
            name: names.get(&sum.partner_id).cloned(),
            ..PartnerRow::default()
        };
        for row in [rows.entry(sum.partner_id).or_insert_with(new), &mut total] {
            row.referrals += sum.count;
            match sum.status {
                ReferralStatus::Pending => row.pending.0 += sum.amount.0,
                ReferralStatus::Approved => row.approved.0 += sum.amount.0,
                ReferralStatus::Paid => row.paid.0 += sum.amount.0,
                ReferralStatus::Cancelled => {}
            }
        }
    }
    Ok(rows.into_values().chain([total]).collect())
}
