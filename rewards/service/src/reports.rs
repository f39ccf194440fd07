//! The four reports, as workbooks. What is cancelled or taken back is in none of them.

use std::collections::{BTreeMap, HashMap};

use kernel_sheets::{
    report::{Row, Section, Sink, TOTAL, Xlsx},
    row,
};
use kernel_store::{ReadTx, StoreError};
use kernel_values::{
    Cell, Lang, phrase,
    text::{alphabetical, short},
    words,
};
use rewards_domain::{
    Code, Day, Kopecks, Timestamp,
    accrual::{Accrual, Parties},
    export::{Export, Language, ROWS_MAX, Report},
    referral::{Referral, ReferralStatus},
    statistics::{AgentSums, Summary},
};
use rewards_storage::{Filter, exports, summaries};
use uuid::Uuid;

use crate::names;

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
        agent: String = "agent",
        deal: String = "deal",
        developer: String = "developer",
        completed_at: Timestamp = "completed",
        received_on: Option<Day> = "received-on",
        paid_on: Option<Day> = "paid-on",
        status: String = "status",
        pool: Kopecks = "pool",
        agency_share: Option<Kopecks> = "agencys-share",
        agent_share: Option<Kopecks> = "agents-share",
        agent_id: Uuid = "agents-id",
        deal_id: Uuid = "deals-id",
        developer_id: Uuid = "developers-id",
    }
}

row! {
    AllDeals("total", TOTAL) {
        pool: Kopecks = "pool",
        agency_share: Kopecks = "agencys-share",
        agent_share: Kopecks = "agents-share",
    }
}

row! {
    AgentRow("agents", words!("pools-by-agent")) {
        agent: String = "agent",
        accruals: i64 = "accruals",
        pending_confirmation: Kopecks = "pools-pending",
        confirmed: Kopecks = "pools-confirmed",
        money_received: Kopecks = "pools-received",
        paid: Kopecks = "pools-paid",
        agency_share: Kopecks = "agencys-share",
        agents_pending: Kopecks = "agents-pending",
        agents_confirmed: Kopecks = "agents-confirmed",
        agents_due: Kopecks = "agents-due",
        agents_paid: Kopecks = "agents-paid",
        id: Option<Uuid> = "agents-id",
    }
}

row! {
    ReferralRow("referrals", words!("referrals")) {
        partner: String = "partner",
        deal: String = "deal",
        completed_at: Timestamp = "completed",
        status: String = "status",
        percent: String = "rate-percent",
        amount: Kopecks = "amount",
        partner_id: Uuid = "partners-id",
        deal_id: Uuid = "deals-id",
    }
}

row! {
    AllReferrals("total", TOTAL) {
        amount: Kopecks = "amount",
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
        id: Option<Uuid> = "partners-id",
    }
}

row! {
    PeriodRow("period", words!("period")) {
        from: Day = "from",
        to: Day = "to",
        made_at: Timestamp = "made",
        by: String = "dated-by",
    }
}

/// An id with no name goes by its start, as on a page.
struct Names(HashMap<Uuid, String>);

impl Names {
    async fn of(tx: &mut ReadTx, export: &Export, ids: impl Iterator<Item = Uuid>) -> Result<Self, StoreError> {
        let party = [export.company_id];
        let parties = (!export.report.is_the_platforms()).then_some(&party[..]);
        names::of(tx, &Vec::from_iter(ids), parties, lang(export).into()).await.map(Self)
    }

    fn get(&self, id: Uuid) -> String {
        self.0.get(&id).cloned().unwrap_or_else(|| short(id))
    }
}

fn lang(export: &Export) -> Lang {
    if export.lang == Language::Ru { Lang::Ru } else { Lang::En }
}

fn whose(export: &Export) -> Filter {
    Filter::all().and_if("agency_id", Some(export.company_id).filter(|_| !export.report.is_the_platforms()))
}

fn selection(export: &Export) -> Filter {
    whose(export).dated(export.dates()).not_cancelled()
}

fn sum(amounts: impl Iterator<Item = Kopecks>) -> Kopecks {
    Kopecks(amounts.map(|amount| amount.0).sum())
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
    let (mut file, lang) = (Vec::new(), lang(export));
    let mut sheet = Xlsx::new(&mut file, lang);
    match export.report {
        Report::ByEmployeePerDeal => {
            let rows = deal_rows(tx, export).await?;
            whole(&mut sheet, DealRow::SECTION, &rows)?;
            sheet.row(&AllDeals {
                pool: sum(rows.iter().map(|it| it.pool)),
                agency_share: sum(rows.iter().filter_map(|it| it.agency_share)),
                agent_share: sum(rows.iter().filter_map(|it| it.agent_share)),
            })?;
        }
        Report::ReferralsByPartner => {
            let rows = referral_rows(tx, export).await?;
            whole(&mut sheet, ReferralRow::SECTION, &rows)?;
            sheet.row(&AllReferrals { amount: sum(rows.iter().map(|it| it.amount)) })?;
        }
        Report::PeriodSummary => whole(&mut sheet, AgentRow::SECTION, &agent_rows(tx, export).await?)?,
        Report::ReferralPeriodSummary => whole(&mut sheet, PartnerRow::SECTION, &partner_rows(tx, export).await?)?,
    }
    let by = name(format!("by-{}", export.dated_by), lang);
    let period = PeriodRow { from: export.first_day, to: export.last_day, made_at: kernel_values::now(), by };
    whole(&mut sheet, PeriodRow::SECTION, &[period])?;
    sheet.finish()?;
    drop(sheet);
    Ok(file)
}

fn name(identifier: impl AsRef<str>, lang: Lang) -> String {
    rewards_domain::WORDS.name(identifier.as_ref(), lang).unwrap_or_default()
}

fn whole(sheet: &mut impl Sink, section: Section, rows: &[impl Row]) -> kernel_sheets::Result<()> {
    sheet.begin(section)?;
    rows.iter().try_for_each(|row| sheet.row(row))
}

async fn deal_rows(tx: &mut ReadTx, export: &Export) -> Result<Vec<DealRow>, StoreError> {
    let row = |it: Accrual| {
        let (left, Parties { agent_id, deal_id, developer_id, completed_at, .. }) = (it.left(), it.parties);
        let [agent, deal, developer] = Default::default();
        DealRow {
            agent,
            deal,
            developer,
            completed_at,
            received_on: it.received_at.map(Timestamp::day),
            paid_on: it.paid_at.map(Timestamp::day),
            status: name(it.status, lang(export)),
            pool: left.pool(),
            agency_share: it.agent_amount.map(|_| left.rows()[1].1),
            agent_share: it.agent_amount.map(|_| left.agent),
            agent_id,
            deal_id,
            developer_id,
        }
    };
    let mut rows = exports::rows(tx, &selection(export), row).await?;
    let names = Names::of(tx, export, rows.iter().flat_map(|it| [it.agent_id, it.deal_id, it.developer_id])).await?;
    for it in &mut rows {
        [it.agent, it.deal, it.developer] = [it.agent_id, it.deal_id, it.developer_id].map(|id| names.get(id));
    }
    rows.sort_by_cached_key(|it| (alphabetical(&it.agent), it.agent_id));
    Ok(rows)
}

async fn referral_rows(tx: &mut ReadTx, export: &Export) -> Result<Vec<ReferralRow>, StoreError> {
    let row = |it: Referral| ReferralRow {
        partner: String::new(),
        deal: String::new(),
        completed_at: it.basis.completed_at,
        status: name(it.status, lang(export)),
        percent: Cell::Decimal(it.basis.percent.to_string()).shown(lang(export)),
        amount: it.amount,
        partner_id: it.basis.partner_id,
        deal_id: it.basis.deal_id,
    };
    let mut rows = exports::rows(tx, &selection(export), row).await?;
    let names = Names::of(tx, export, rows.iter().flat_map(|it| [it.partner_id, it.deal_id])).await?;
    rows.iter_mut().for_each(|it| (it.partner, it.deal) = (names.get(it.partner_id), names.get(it.deal_id)));
    rows.sort_by_cached_key(|it| (alphabetical(&it.partner), it.partner_id));
    Ok(rows)
}

/// The last is the total.
async fn agent_rows(tx: &mut ReadTx, export: &Export) -> Result<Vec<AgentRow>, StoreError> {
    let row = |agent, id, it: &AgentSums| {
        let Summary { pending_confirmation, confirmed, money_received, paid } = it.pools;
        let [agents_pending, agents_confirmed, agents_due, agents_paid] = it.shares.figures();
        let (accruals, agency_share) = (it.accruals, it.agencys_share());
        AgentRow {
            agent,
            accruals,
            pending_confirmation,
            confirmed,
            money_received,
            paid,
            agency_share,
            agents_pending,
            agents_confirmed,
            agents_due,
            agents_paid,
            id,
        }
    };
    let agents = crate::summaries::by_agent(tx, &whose(export), export.dates()).await?;
    let names = Names::of(tx, export, agents.keys().copied()).await?;
    let mut rows: Vec<_> = agents.iter().map(|(id, sums)| row(names.get(*id), Some(*id), sums)).collect();
    rows.sort_by_cached_key(|it| alphabetical(&it.agent));
    rows.push(row(lang(export).say(TOTAL), None, &agents.values().sum()));
    Ok(rows)
}

/// The last is the total.
async fn partner_rows(tx: &mut ReadTx, export: &Export) -> Result<Vec<PartnerRow>, StoreError> {
    let sums = summaries::of_referrals(tx, &selection(export)).await?;
    let names = Names::of(tx, export, sums.iter().map(|sum| sum.partner_id)).await?;
    let (mut rows, mut total) =
        (BTreeMap::new(), PartnerRow { partner: lang(export).say(TOTAL), ..PartnerRow::default() });
    for sum in sums {
        let (id, partner) = (sum.partner_id, names.get(sum.partner_id));
        let own = rows.entry((alphabetical(&partner), id)).or_insert(PartnerRow {
            partner,
            id: Some(id),
            ..PartnerRow::default()
        });
        for row in [own, &mut total] {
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
