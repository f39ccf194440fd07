//! Closing a period, with what still stands in its way, and reopening it.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_pages::input::empty;
use kernel_sheets::{
    Lang, Words,
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use wallet_audit::{Date, Term, Time, closing, seal::Seal};
use wallet_domain::{ActionKind, Day, Timestamp, rules::approval::Instruction};
use wallet_posting::{
    approvals::{self, Request, RequestState},
    letters,
    periods::{self, Close},
    status::Status,
};

use super::{
    confirmation::Confirmation,
    report::Work,
    request::ConsoleRequest,
    table::{Table, Tables},
    wording::day_in_words,
};
use crate::{Permission, error::Result, extract::by};

row! {
    Listed("close", Words("Closes", "Закрытия")) {
        from: Option<Date> = ("From", "С"),
        to: Date = ("To", "По"),
        state: Term = ("State", "Состояние"),
        at: Time = ("Closed (Moscow)", "Закрыт (МСК)"),
        actor: String = ("By", "Автор"),
        reason: String = ("Reason", "Основание"),
        open_letters: i64 = ("Open letters", "Непроведённых"),
        approver: Option<String> = ("Reopened by", "Кем открыт"),
    }
}

#[derive(Template)]
#[template(path = "periods.html")]
struct Page {
    f: ConsoleRequest,
    checklist: Option<Checklist>,
    tables: Tables,
}

struct Checklist {
    closed: Option<Day>,
    to: Day,
    /// Why the close cannot move to that day.
    bad_day: Option<String>,
    open_letters: i64,
    requests: usize,
    /// Messages that workers have yet to read.
    unread: i64,
}

impl Page {
    fn day(&self, day: &Day) -> String {
        day_in_words(*day, self.f.lang)
    }
}

pub async fn show(f: ConsoleRequest) -> Result<Response> {
    let input = f.input.clone();
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let row = |Close { from, to, open_letters, action, reopening, .. }| Listed {
            from: from.map(Date),
            to: Date(to),
            state: Term(if reopening.is_some() { "reopened" } else { "closed" }),
            at: Time(action.at),
            actor: action.actor,
            reason: action.reason,
            open_letters,
            approver: reopening.map(|it| it.actor),
        };
        section(sink, &periods::closes(tx).await?.into_iter().rev().map(row).collect::<Vec<_>>())?;
        Checklist::read(tx, input.parse("day", "last day").unwrap_or_default()).await
    };
    f.report(("closes", Work::Light), write, |f, tables, checklist| Page { f, checklist, tables }).await
}

impl Checklist {
    /// By default, for the first month that is open.
    async fn read(tx: &mut ReadTx, to: Option<Day>) -> Result<Self> {
        let (closed, now) = (periods::closed(tx).await?, tx.now().await?);
        let first_month = wallet_projections::months(tx).await?.first().map(|it| it.month);
        let month = closed.0.map(|last| last.next().month_number()).or(first_month).and_then(Day::month);
        let to = to.or(month.map(|(_, last)| last)).unwrap_or(now.day().days_back(1));
        Ok(Self {
            closed: closed.0,
            to,
            bad_day: closed.may_move_to(to, now).err(),
            open_letters: letters::open_before(tx, to.end()).await?.0,
            requests: approvals::requests(tx, RequestState::Pending).await?.len(),
            unread: Status::read(tx).await?.readings.partitions.values().filter_map(|reading| reading.lag()).sum(),
        })
    }
}

async fn requests_dated_by(tx: &mut ReadTx, day: Day) -> Result<usize> {
    let is_by = |time: Option<Timestamp>| time.is_some_and(|time| time < day.end());
    let is_dated_by = |request: &&Request| match &request.instruction {
        Instruction::Adjust(rows) => rows.iter().any(|row| is_by(row.occurred_at)),
        Instruction::Reverse { occurred_at, .. } => is_by(*occurred_at),
        Instruction::SetThreshold { .. } => false,
    };
    Ok(approvals::requests(tx, RequestState::Pending).await?.iter().filter(is_dated_by).count())
}

fn last_day(f: &ConsoleRequest) -> Result<Day> {
    Ok(f.input.parse("day", "last day")?.ok_or_else(|| empty("last day"))?)
}

pub async fn confirm_close(f: ConsoleRequest) -> Result<Response> {
    f.require_draft()?;
    let (by, to, accepts) = (f.by(Permission::Close, "")?, last_day(&f)?, f.input.has("acceptOpenLetters"));
    let (open, stranded) = f
        .app
        .read(async move |tx| Ok((periods::check(tx, to, accepts).await?, requests_dated_by(tx, to).await?)))
        .await?;
    let lines = vec![
        format!(
            "{} {}",
            f.t(
                "The books will be verified, and closed up to and including",
                "Учёт будет проверен и закрыт включительно по"
            ),
            day_in_words(to, f.lang)
        ),
        f.t(
            "That period’s figures will then not change. Whatever comes late is booked on the first open day.",
            "После этого цифры периода не изменятся. Всё, что придёт позже, будет учтено первым открытым днём.",
        )
        .into(),
        format!("{} {}", f.t("Reason:", "Основание:"), by.reason),
    ];
    let warnings = (open > 0).then(|| {
        format!(
            "{} {open}.",
            f.t(
                "Letters that stay open, and are not in its figures:",
                "Останется непроведённых сообщений, которых нет в его цифрах:"
            )
        )
    });
    let stranded = (stranded > 0).then(|| {
        let words = f.t(
            "Requests dated in it, which could no longer be approved:",
            "Запросов с датой в этом периоде, которые уже нельзя будет подтвердить:",
        );
        format!("{words} {stranded}.")
    });
    let (title, button) = (f.t("Close the period?", "Закрыть период?"), Some(f.t("Close it", "Закрыть")));
    Confirmation {
        title,
        lines,
        warnings: warnings.into_iter().chain(stranded).collect(),
        button,
        ..Confirmation::default()
    }
    .show(f)
    .await
}

pub async fn close(f: ConsoleRequest) -> Result<Response> {
    let (by, to, accepts) = (f.by(Permission::Close, "")?, last_day(&f)?, f.input.has("acceptOpenLetters"));
    let extent = closing::Extent::SinceLastClose;
    let verified_to =
        f.app.read_heavy(async move |tx| Ok(closing::check(tx, to, accepts, extent, &|_, _| {}).await?)).await?;
    f.app.write(async move |writer| Ok(writer.close_period((to, verified_to), &by, accepts).await?)).await?;
    let [english, russian] = Lang::ALL.map(|lang| day_in_words(to, lang));
    Ok(f.tell(
        "/console/periods",
        format!("Verified, and closed to {english}. Download the seal for the auditor."),
        format!("Проверено и закрыто по {russian} Скачайте печать для аудитора."),
    ))
}

pub async fn confirm_reopening(f: ConsoleRequest) -> Result<Response> {
    f.require_draft()?;
    let (by, to) = (f.by(Permission::Close, "")?, closed_day(&f)?);
    let lines = vec![
        format!("{} {}", f.t("This undoes the close to", "Будет отменено закрытие по"), day_in_words(to, f.lang)),
        f.t(
            "Its figures may then change, although its reports may have been sent.",
            "Цифры периода смогут измениться, хотя отчёты за него, возможно, уже отправлены.",
        )
        .into(),
        format!("{} {}", f.t("Reason:", "Основание:"), by.reason),
    ];
    let (title, button) = (f.t("Reopen the period?", "Открыть период?"), Some(f.t("Reopen it", "Открыть")));
    Confirmation { title, lines, button, ..Confirmation::default() }.show(f).await
}

fn closed_day(f: &ConsoleRequest) -> Result<Day> {
    Ok(f.input.parse("closed", "last day")?.ok_or_else(|| empty("last day"))?)
}

pub async fn reopen(f: ConsoleRequest) -> Result<Response> {
    let (by, to) = (f.by(Permission::Close, "")?, closed_day(&f)?);
    f.app.write(async move |writer| Ok(writer.reopen_period(&by, Some(to)).await?)).await?;
    Ok(f.tell("/console/periods", "The period is open again.", "Период снова открыт."))
}

/// Of the last close.
pub async fn seal(f: ConsoleRequest) -> Result<Response> {
    let made = f.app.read_heavy(async |tx| {
        let close = periods::last_close(tx).await?.ok_or_else(|| Problem::not_found("no period is closed"))?;
        Ok((close.to, Seal::make(tx, close.from, close.to).await?))
    });
    let (to, seal) = made.await?;
    let by = by(f.require(Permission::Audit)?, &seal.in_words())?;
    f.app.write(async move |writer| Ok(writer.record_export(ActionKind::Seal, &by).await?)).await?;
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{to}.seal\""))], axum::Json(seal))
        .into_response())
}
