use askama::Template;
use axum::response::Response;
use kernel_sheets::{
    Words,
    report::{Sink, TOTAL, section},
    row,
};
use kernel_store::ReadTx;
use wallet_audit::{Money, Worded, verification::Verified};
use wallet_domain::{AccountKind, Closed, Day, Kopecks, letter};
use wallet_posting::{
    approvals::{self, RequestState},
    letters::{self, Group, LetterFilter},
    periods,
    status::Status,
};
use wallet_projections::{KindTotal, MonthTotal, months, totals_by_kind};

use super::{
    report::Work,
    reports::Report,
    request::{ConsoleRequest, render},
    wording::month_name,
};
use crate::{error::Result, routes::journal, views::StatusView};

/// What agents, partners and agencies are owed.
const EARNED: [AccountKind; 3] =
    [AccountKind::AgentCommission, AccountKind::ReferralCommission, AccountKind::AgencyCommission];
const CHARTED_MONTHS: usize = 12;

row! {
    Month("month", Words("Credits and payments by month", "Начисления и выплаты по месяцам")) {
        month: Worded = ("Month", "Месяц"),
        credited: Money = ("Credited, ₽", "Начислено, ₽"),
        paid: Money = ("Paid out, ₽", "Выплачено, ₽"),
    }
}

row! {
    AllMonths("total", TOTAL) {
        credited: Money = ("Credited, ₽", "Начислено, ₽"),
        paid: Money = ("Paid out, ₽", "Выплачено, ₽"),
    }
}

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    f: ConsoleRequest,
    /// Without `PlatformSettlement`.
    kinds: Vec<KindTotal>,
    /// Newest first.
    months: Vec<MonthTotal>,
    closed: Closed,
    requests: usize,
    status: Status,
    counts: StatusView,
    issues: Vec<Group>,
    verification: Option<Verified>,
}

/// An amount, and its length in percent.
type Bar = (Kopecks, i128);

/// Credited, and paid.
fn sums(months: &[MonthTotal]) -> [Kopecks; 2] {
    let sum =
        |of: fn(&MonthTotal) -> Kopecks| Kopecks(months.iter().map(|month| of(month).0).fold(0, i64::saturating_add));
    [sum(|month| month.credited), sum(|month| month.paid)]
}

impl Overview {
    /// `None` if no worker has ever reported.
    fn lag(&self) -> Option<i64> {
        self.status.readings.partitions.values().filter_map(|reading| reading.lag()).reduce(|sum, lag| sum + lag)
    }

    fn stopped(&self) -> usize {
        self.status.readings.stopped()
    }

    fn owed(&self) -> Kopecks {
        Kopecks(self.kinds.iter().filter(|it| EARNED.contains(&it.kind)).map(|it| it.balance.0).sum())
    }

    fn totals(&self) -> [Kopecks; 3] {
        let [credited, paid] = sums(&self.months);
        [credited, paid, Kopecks(credited.0.saturating_sub(paid.0))]
    }

    /// Each month's name and address, with what was credited and what was paid.
    fn chart(&self) -> Vec<(String, String, [Bar; 2])> {
        let (shown, earlier) = self.months.split_at(self.months.len().min(CHARTED_MONTHS));
        let most = shown.iter().map(|month| month.credited.max(month.paid).0).max().unwrap_or(0).max(1);
        let bar = |amount: Kopecks| (amount, i128::from(amount.0.max(0)) * 100 / i128::from(most));
        let month = |it: &MonthTotal| {
            let days = Day::month(it.month).map(|(from, to)| format!("?from={from}&to={to}")).unwrap_or_default();
            (
                self.f.say(&month_name(it.month)),
                format!("/console/trial-balance{days}"),
                [it.credited, it.paid].map(bar),
            )
        };
        let rest = (self.f.t("Earlier", "Ранее").into(), "/console/months".into(), sums(earlier).map(|sum| (sum, 0)));
        shown.iter().map(month).chain(earlier.first().map(|_| rest)).collect()
    }
}

pub async fn show(f: ConsoleRequest) -> Result<Response> {
    page(f, None).await
}

pub async fn verify(f: ConsoleRequest) -> Result<Response> {
    let verified = journal::verify(&f.app).await?;
    if !verified.is_clean() {
        return page(f, Some(verified)).await;
    }
    let (facts, accounts) = (verified.books.head.position, verified.books.accounts);
    Ok(f.tell(
        "/console",
        format!("Verified: the hash chain is whole, and every balance equals its credits less its debits. Facts: {facts}. Accounts: {accounts}."),
        format!("Проверено: цепочка хешей цела, каждый остаток равен кредиту за вычетом дебета. Проводок: {facts}. Счетов: {accounts}."),
    ))
}

async fn page(f: ConsoleRequest, verification: Option<Verified>) -> Result<Response> {
    let app = f.app.clone();
    app.read(async move |tx| {
        let (mut kinds, mut months) = (totals_by_kind(tx).await?, months(tx).await?);
        kinds.retain(|it| EARNED.contains(&it.kind) || it.kind == AccountKind::PlatformRevenue || it.accounts > 0);
        kinds.retain(|it| it.kind != AccountKind::PlatformSettlement);
        months.reverse();
        let filter = LetterFilter { state: Some(letter::State::Open), issues_only: true, ..LetterFilter::default() };
        let (issues, status) = (letters::summary(tx, filter).await?, Status::read(tx).await?);
        let (closed, requests) =
            (periods::closed(tx).await?, approvals::requests(tx, RequestState::Pending).await?.len());
        Ok(render(
            f.status(),
            Overview { f, kinds, months, closed, requests, counts: (&status).into(), status, issues, verification },
        ))
    })
    .await
}

pub async fn by_month(f: ConsoleRequest) -> Result<Response> {
    let write = async |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let months = months(tx).await?;
        let row =
            |it: &MonthTotal| Month { month: month_name(it.month), credited: Money(it.credited), paid: Money(it.paid) };
        section(sink, &months.iter().rev().map(row).collect::<Vec<_>>())?;
        let [credited, paid] = sums(&months).map(Money);
        Ok(months.first().map(|_| sink.row(&AllMonths { credited, paid })).transpose()?)
    };
    f.report(("months", Work::Light), write, Report::titled(Month::SECTION.title)).await
}
