use axum::response::Response;
use kernel_pages::{Button, Card, Chart, Page, Value, month_name};
use kernel_sheets::{
    report::{Sink, TOTAL, section},
    row,
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, phrase, words};
use wallet_audit::{Money, verification::Verified};
use wallet_domain::{AccountKind, Day, Kopecks, letter, term};
use wallet_posting::{
    letters::{self, Group, LetterFilter},
    periods,
    requests::{self, RequestState},
    status::Status,
};
use wallet_projections::{KindTotal, MonthTotal, months, totals_by_kind};

use super::{report::Work, request::ConsoleRequest, wording::letter_link};
use crate::{error::Result, routes::journal, views::StatusView};

/// What agents, partners and agencies are owed.
const EARNED: [AccountKind; 3] =
    [AccountKind::AgentCommission, AccountKind::ReferralCommission, AccountKind::AgencyCommission];
const FAULTS_SHOWN_MAX: usize = 20;

row! {
    Month("month", words!("credits-and-payments-by-month")) {
        month: Phrase = "month",
        credited: Money = "credited-rubles",
        paid: Money = "paid-out-rubles",
    }
}

row! {
    AllMonths("total", TOTAL) {
        credited: Money = "credited-rubles",
        paid: Money = "paid-out-rubles",
    }
}

/// Credited, and paid.
fn sums(months: &[MonthTotal]) -> [Kopecks; 2] {
    let sum =
        |of: fn(&MonthTotal) -> Kopecks| Kopecks(months.iter().map(|month| of(month).0).fold(0, i64::saturating_add));
    [sum(|month| month.credited), sum(|month| month.paid)]
}

pub async fn show(r: ConsoleRequest) -> Result<Response> {
    page(r, Vec::new()).await
}

pub async fn verify(r: ConsoleRequest) -> Result<Response> {
    let time = kernel_values::now();
    let verified = journal::verify(&r.app).await?;
    if !verified.is_clean() {
        let wrong = phrase!("books-are-wrong", time);
        return page(r, [wrong.into()].into_iter().chain(faults(&verified)).collect()).await;
    }
    let (facts, accounts) = (verified.books.head.position, verified.books.accounts);
    Ok(r.tell("/console", phrase!("books-are-right", time, facts, accounts)))
}

fn faults(Verified { books, actions_fault, wrong_letters }: &Verified) -> Vec<Value> {
    let damage = books.damage.iter().map(|it| phrase!("journal-is-damaged", position = it.position));
    let balances = books
        .wrong_balances
        .iter()
        .take(FAULTS_SHOWN_MAX)
        .map(|it| phrase!("wrong-balance", id = it.id.to_string(), stored = it.stored, expected = it.expected));
    let rows = (!books.wrong_rows.is_empty()).then(|| phrase!("computed-tables-differ-from-journal"));
    let actions = actions_fault.as_ref().map(|_| phrase!("log-of-actions-has-been"));
    let letter = |id| Value { cell: phrase!("letter-is-changed", id).into(), ..letter_link(id) };
    let letters = wrong_letters.iter().take(FAULTS_SHOWN_MAX).map(|wrong| letter(wrong.id));
    damage.chain(balances).chain(rows).chain(actions).map(Value::from).chain(letters).collect()
}

async fn page(r: ConsoleRequest, faults: Vec<Value>) -> Result<Response> {
    let page = r.app.read(async move |tx| {
        let mut page = Page::new(words!("what-platform-owes-and-has-earned"));
        page.action = Some(Button::new(words!("verify-books"), "/console"));
        page.tiles = tiles(&totals_by_kind(tx).await?);
        let status = Status::read(tx).await?;
        Ok(page.card(chart(&months(tx).await?)).card(to_deal_with(tx, &status).await?).card(flow(&status)))
    });
    let page = faults.into_iter().fold(page.await?, |page, fault| page.notice("bad", Some(fault)));
    r.draw(page).await
}

fn tiles(kinds: &[KindTotal]) -> Vec<[Value; 3]> {
    let owed = Kopecks(kinds.iter().filter(|it| EARNED.contains(&it.kind)).map(|it| it.balance.0).sum());
    let in_all = Value::marked(Value::link(words!("owed-in-all"), "/console/accounts"), "main");
    let is_shown = |it: &&KindTotal| {
        let is_always_shown = EARNED.contains(&it.kind) || it.kind == AccountKind::PlatformRevenue;
        is_always_shown || it.accounts > 0 && it.kind != AccountKind::PlatformSettlement
    };
    let tile = |KindTotal { kind, balance, accounts }: &KindTotal| {
        [
            Value::link(term(kind), format!("/console/accounts?kind={kind}")),
            balance.into(),
            phrase!("accounts-count", accounts).into(),
        ]
    };
    let first = [in_all, owed.into(), words!("to-agents-partners-and-agencies").into()];
    [first].into_iter().chain(kinds.iter().filter(is_shown).map(tile)).collect()
}

fn figure(value: impl Into<Value>) -> Value {
    Value::marked(value, "figure")
}

fn chart(all: &[MonthTotal]) -> Card {
    let link = |month: Option<i64>| match month.and_then(Day::month) {
        Some((from, to)) => Some(format!("/console/trial-balance?from={from}&to={to}")),
        None => Some("/console/months".into()),
    };
    let months = all.iter().map(|it| (it.month, [it.credited, it.paid]));
    let chart = Chart::new([words!("credited"), words!("paid-out")], months, link);
    let [credited, paid] = sums(all);
    let card = Card::titled("chart", Value::link(Month::SECTION.title, "/console/months"))
        .fact(words!("credited-less-cancellations"), figure(credited))
        .fact(words!("paid-out-by-hand-too"), figure(paid))
        .fact(words!("left-what-is-owed-and-revenue"), figure(Kopecks(credited.0.saturating_sub(paid.0))));
    Card { chart: Some(chart), is_tall: true, ..card }
}

async fn to_deal_with(tx: &mut ReadTx, status: &Status) -> Result<Card> {
    let filter = LetterFilter { state: Some(letter::State::Open), issues_only: true, ..LetterFilter::default() };
    let (issues, counts) = (letters::summary(tx, filter).await?, StatusView::from(status));
    let issue = |card: Card, Group { code, letters, .. }: &Group| {
        card.fact(
            Value::link(term(code), format!("/console/letters/list?issues=true&code={code}")),
            Value::marked(letters, "badge bad"),
        )
    };
    let pending = requests::in_state(tx, RequestState::Pending).await?.len();
    let closed = periods::closed(tx).await?.0.map_or("—".into(), Cell::from);
    Ok(issues
        .iter()
        .fold(Card::titled("attention", words!("to-deal-with")), issue)
        .fact(words!("reconciliation-issues"), Value::marked(issues.is_empty().then_some("0"), "badge good"))
        .fact(Value::link(words!("all-open-dead-letters"), "/console/letters"), figure(counts.open_letters))
        .fact(words!("of-them-waiting-for-credit"), figure(counts.waiting_letters))
        .fact(Value::link(words!("requests-to-approve"), "/console/approvals"), figure(pending))
        .fact(Value::link(words!("books-are-closed-to"), "/console/periods"), figure(closed)))
}

fn flow(Status { head, readings, unpublished, .. }: &Status) -> Card {
    let lag = match readings.partitions.values().filter_map(|reading| reading.lag()).reduce(|sum, lag| sum + lag) {
        _ if readings.ends_are_stale() => Value::marked(words!("no-worker-is-reporting"), "badge bad"),
        Some(lag) => figure(lag),
        None => Value::marked(words!("no-worker-has-run"), "badge"),
    };
    let stopped = Some(readings.stopped()).filter(|count| *count > 0);
    Card::titled("flow", words!("flow-of-events"))
        .fact(words!("facts-in-journal"), figure(head.position))
        .fact(words!("lag-in-unread-messages"), lag)
        .fact(words!("stopped-partitions"), Value::marked(stopped, "badge bad"))
        .fact(words!("unpublished-notifications"), figure(unpublished))
}

pub async fn by_month(r: ConsoleRequest) -> Result<Response> {
    let write = async |_: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let months = months(tx).await?;
        let row =
            |it: &MonthTotal| Month { month: month_name(it.month), credited: Money(it.credited), paid: Money(it.paid) };
        section(sink, &months.iter().rev().map(row).collect::<Vec<_>>())?;
        let [credited, paid] = sums(&months).map(Money);
        Ok(months.first().map(|_| sink.row(&AllMonths { credited, paid })).transpose()?)
    };
    r.report((Month::SECTION.title, Work::Light), write, |r, cards, _| {
        r.listing(Page::new(Month::SECTION.title), cards)
    })
    .await
}
