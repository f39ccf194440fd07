//! Closing a period, with what still stands in its way, and reopening it.

use axum::{
    http::header,
    response::{IntoResponse, Response},
    routing::MethodRouter,
};
use kernel_http::problem::Problem;
use kernel_pages::{Button, Card, Field, Page, Value};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Day, Phrase, Words, phrase, text, words};
use wallet_audit::{Date, Term, Time};
use wallet_operations::{ClosePeriod, ReopenPeriod, bank_proof};
use wallet_posting::{
    letters,
    periods::{self, BankProof, Close},
    status::Status,
};

use super::{
    report::Work,
    request::ConsoleRequest,
    steps::step,
    wording::{day_in_words, reason},
};
use crate::{app::App, error::Result};

const PERIODS: &str = "/console/periods";

row! {
    Listed("close", words!("closes")) {
        from: Option<Date> = "from",
        to: Date = "to",
        state: Term = "state",
        at: Time = "closed-moscow",
        actor: String = "by",
        reason: String = "reason",
        open_letters: i64 = "open-letters",
        note: Phrase = "bank-proof",
        approver: Option<String> = "reopened-by",
        /// The number of the close in the log of actions.
        seal: i64 = "seal",
    }
}

pub async fn show(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let row = |Close { from, to, open_letters, bank, action, logged, reopening, .. }| Listed {
            from: from.map(Date),
            to: Date(to),
            state: Term(if reopening.is_some() { "reopened" } else { "closed" }),
            at: Time(action.at),
            actor: action.actor,
            reason: action.reason,
            open_letters,
            note: BankProof::in_words(bank),
            approver: reopening.map(|it| it.actor),
            seal: logged.position,
        };
        section(sink, &periods::closes(tx).await?.into_iter().rev().map(row).collect::<Vec<_>>())?;
        Ok((periods::closed(tx).await?.0, checklist(r, tx).await?))
    };
    let page = |r: &ConsoleRequest, cards, found: Option<(Option<Day>, [Card; 2])>| {
        let (closed, checklist) = found.unzip();
        let page = Page::new(words!("closing-period")).cards(checklist.into_iter().flatten()).cards(cards);
        let Some(closed) = closed.flatten() else { return page.about(words!("no-period-is-closed")) };
        let reopening = Card::new("reopen")
            .wide()
            .fields([Field::hidden("day", closed), Field::reason()])
            .button(Button::danger(words!("reopen-last-period-button"), "/console/periods/reopen"));
        page.about(phrase!("closed-to-day", day = day_in_words(closed)))
            .link(Button::link(words!("download-seal"), "/console/periods/seal".into()))
            .card(r.may::<ReopenPeriod>().then_some(reopening))
    };
    r.report((Listed::SECTION.title, Work::Heavy), write, page).await
}

/// By default, for the first month that is open.
async fn checklist(r: &ConsoleRequest, tx: &mut ReadTx) -> Result<[Card; 2]> {
    let (closed, now) = (periods::closed(tx).await?, tx.now().await?);
    let first_month = wallet_projections::months(tx).await?.first().map(|it| it.month);
    let month = closed.0.map(|last| last.next().month_number()).or(first_month).and_then(Day::month);
    let asked = r.value("day").parse().ok().filter(|_| r.value("form") != "reopen");
    let to = asked.or(month.map(|(_, last)| last)).unwrap_or(now.day().days_back(1));
    let bad_day = closed.may_move_to(to, now).err();
    let open_letters = letters::open_before(tx, to.end()).await?.0;
    let requests = periods::requests_by(tx, to).await?.len();
    let from = closed.0.map(Day::next);
    let bank = if bad_day.is_none() { bank_proof(tx, from, to).await? } else { None };
    let statements = format!("/console/statements?from={}&to={to}", Cell::from(from));
    let unread: i64 = Status::read(tx).await?.readings.partitions.values().filter_map(|reading| reading.lag()).sum();

    let (good, bad) = (
        |words: Words| Value::marked(words, "good"),
        |words: Phrase, page| Value::marked(Value::link(words, page), "bad"),
    );
    let mut card = Card::titled("close", phrase!("before-closing", day = day_in_words(to))).wide();
    card.checks = vec![
        bad_day.clone().map_or(good(words!("period-has-ended")), |fault| Value::marked(fault, "bad")),
        match open_letters {
            0 => good(words!("it-has-no-open-dead")),
            count => bad(phrase!("letters-of-period", count), "/console/letters"),
        },
        match requests {
            0 => good(words!("no-requests-of-period")),
            count => bad(phrase!("requests-of-period", count), "/console/approvals"),
        },
        match bank.map(|it| it.unexplained) {
            None => Value::marked(Value::link(words!("save-banks-statement"), "/console/bank"), "warning"),
            Some(0) => Value::marked(BankProof::in_words(bank), "good"),
            Some(count) => Value::marked(Value::link(phrase!("unexplained-lines", count), statements), "bad"),
        },
        words!("books-are-verified-as-period").into(),
    ];
    let unread = (unread > 0).then(|| phrase!("unread-messages", unread));
    card.checks.extend(unread.map(|words| Value::marked(words, "warning")));
    if r.may::<ClosePeriod>() && bad_day.is_none() {
        card = card
            .fields([Field::hidden("day", to), Field::reason()])
            .field((open_letters > 0).then(|| Field::tick("acceptOpenLetters", "on", false)))
            .field(bank.filter(|it| it.unexplained > 0).map(|_| Field::tick("acceptUnexplainedLines", "on", false)))
            .button(Button::new(words!("close-period-button"), "/console/periods/close"));
    }
    Ok([
        card,
        Card::filter(
            PERIODS,
            words!("check"),
            [Field::day("day", Some(to)).required().called(words!("another-last-day"))],
        ),
    ])
}

pub fn closing() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let (to, reason) = (r.needed("day", text::parsed)?, r.value("reason").into());
        let [accepts_open_letters, accepts_unexplained_lines] =
            ["acceptOpenLetters", "acceptUnexplainedLines"].map(|name| r.input.has(name));
        Ok((
            ClosePeriod { to, reason, accepts_open_letters, accepts_unexplained_lines, verifies_all: false },
            Reading::default(),
        ))
    };
    let question = |r: &ConsoleRequest, Close { to, open_letters, bank, .. }: &Close| {
        let card = Card::new("about")
            .wide()
            .note(phrase!("will-be-closed", day = day_in_words(*to)))
            .note(words!("figures-will-not-change"))
            .note(reason(r.input.get("reason")));
        let stay_open = phrase!("letters-stay-open", open_letters);
        let page = Page::new(words!("close-period-question")).warning((*open_letters > 0).then_some(stay_open)).notice(
            if bank.is_some_and(|it| it.unexplained == 0) { "good" } else { "warning" },
            Some(BankProof::in_words(*bank)),
        );
        Ok((page.card(card), Some(words!("close-it"))))
    };
    let outcome =
        |r: &ConsoleRequest, close: &Close| r.tell(PERIODS, phrase!("is-closed", day = day_in_words(close.to)));
    step(read, question, outcome)
}

pub fn reopening() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        Ok((
            ReopenPeriod { to: Some(r.needed("day", text::parsed)?), reason: r.value("reason").into() },
            Reading::default(),
        ))
    };
    let question = |r: &ConsoleRequest, close: &Close| {
        let card = Card::new("about")
            .wide()
            .note(phrase!("undoes-close", day = day_in_words(close.to)))
            .note(words!("figures-may-change"))
            .note(reason(r.input.get("reason")));
        Ok((Page::new(words!("reopen-period-question")).card(card), Some(words!("reopen-it"))))
    };
    step(read, question, |r, _| r.tell(PERIODS, words!("period-is-open-again")))
}

/// Of the close with this number in the log of actions, or else of the last that stands.
pub async fn seal(r: ConsoleRequest) -> Result<Response> {
    let number: Option<i64> = r.optional("close", text::whole)?;
    let is_meant =
        move |close: &Close| number.map_or(close.reopening.is_none(), |number| close.logged.position == number);
    let close = r.app.read(async move |tx| Ok(periods::closes(tx).await?.into_iter().rfind(is_meant))).await?;
    let close = close.ok_or_else(|| Problem::not_found(words!("periods-no-period-is-closed")))?;
    let disposition = format!("attachment; filename=\"{}.seal\"", close.to);
    Ok(([(header::CONTENT_DISPOSITION, disposition)], axum::Json(r.app.seal(close, r.user()).await?)).into_response())
}
