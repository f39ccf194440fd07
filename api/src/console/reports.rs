//! The trial balance, the postings and the acts.

use std::cmp::Reverse;

use askama::Template;
use axum::{extract::Path, response::Response};
use kernel_http::problem::Problem;
use kernel_pages::input::Input;
use kernel_sheets::{
    Words,
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{
    KnownAt, Money, Worded,
    act::Act,
    postings::{Chart, Postings},
    trial_balance::{AccountTurnover, TrialBalance},
};
use wallet_domain::{AccountKind, Day};

use super::{
    report::Work,
    request::{self, ConsoleRequest},
    table::{Table, Tables},
};
use crate::{
    error::Result,
    export::Format,
    routes::accounts::{self, AccountPath},
};

row! {
    AgencyAct("agency", Words("Agencies", "Агентства")) {
        name: Option<String> = ("Name", "Наименование"),
        inn: Option<String> = ("INN", "ИНН"),
        holder_id: Option<Uuid> = ("Holder", "Владелец"),
        closing: Money = ("Owed at the end, ₽", "Долг на конец, ₽"),
        act: Worded = ("Act", "Акт"),
        account_id: Uuid,
    }
}

/// What stands above a page's tables.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    None,
    Period,
    PeriodAndChart,
}

#[derive(Template)]
#[template(path = "report.html")]
pub struct Report {
    f: ConsoleRequest,
    title: Words,
    form: Form,
    tables: Tables,
}

impl Report {
    pub fn titled<T>(title: Words) -> impl FnOnce(ConsoleRequest, Tables, T) -> Self {
        Self::with(title, Form::None)
    }

    fn with<T>(title: Words, form: Form) -> impl FnOnce(ConsoleRequest, Tables, T) -> Self {
        move |f, tables, _| Self { f, title, form, tables }
    }
}

impl ConsoleRequest {
    /// The latest month in which anything happened, unless a period is given.
    pub async fn default_to_last_month(&mut self) -> Result<()> {
        let now = kernel_values::now().day().month_number();
        let months = self.app.read(async |tx| Ok(wallet_projections::months(tx).await?)).await?;
        let latest = months.iter().map(|it| it.month).rfind(|month| *month <= now);
        Day::month(latest.unwrap_or(now)).into_iter().for_each(|days| self.input.default_period(days));
        Ok(())
    }
}

pub async fn known(tx: &mut ReadTx, input: &Input) -> Result<i64> {
    Ok(KnownAt::position(input.parse("knownAt", "known at")?, tx).await?)
}

async fn read(tx: &mut ReadTx, input: &Input) -> Result<TrialBalance> {
    let known = known(tx, input).await?;
    Ok(TrialBalance::read(tx, request::period(input)?, known, input.has("knownAt")).await?)
}

pub async fn trial_balance(mut f: ConsoleRequest) -> Result<Response> {
    f.default_to_last_month().await?;
    let input = f.input.clone();
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut report = read(tx, &input).await?;
        // The platform's accounts and the agencies' are few, and are looked at first.
        report.accounts.sort_by_key(|account| Reverse(account.account_kind.0.parse::<AccountKind>().ok()));
        Ok(report.write(sink)?)
    };
    f.report(("trial balance", Work::Heavy), write, Report::with(AccountTurnover::SECTION.title, Form::Period)).await
}

pub async fn postings(mut f: ConsoleRequest) -> Result<Response> {
    f.default_to_last_month().await?;
    let input = f.input.clone();
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let chart = input.table().ok().map(|(file, options)| Chart::read(&file.bytes, &options)).transpose()?;
        let known = known(tx, &input).await?;
        Ok(Postings::read(tx, request::period(&input)?, known, chart.as_ref().map(|(chart, _)| chart))
            .await?
            .write(sink)?)
    };
    f.report(
        ("postings", Work::Heavy),
        write,
        Report::with(Words("Postings", "Сводные проводки"), Form::PeriodAndChart),
    )
    .await
}

pub async fn acts(mut f: ConsoleRequest) -> Result<Response> {
    f.default_to_last_month().await?;
    let input = f.input.clone();
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut accounts = read(tx, &input).await?.accounts;
        accounts.retain(|account| account.account_kind.0 == AccountKind::AgencyCommission.name());
        accounts.sort_by_key(|account| (account.name.is_none(), account.name.clone()));
        let row = |AccountTurnover { name, inn, holder_id, closing, account_id, .. }| AgencyAct {
            name,
            inn,
            holder_id,
            closing,
            act: Worded::new("Download", "Скачать"),
            account_id,
        };
        Ok(section(sink, &accounts.into_iter().map(row).collect::<Vec<_>>())?)
    };
    f.report(
        ("agencies", Work::Heavy),
        write,
        Report::with(Words("Acts of reconciliation", "Акты сверки"), Form::Period),
    )
    .await
}

pub async fn act(mut f: ConsoleRequest, Path(path): Path<AccountPath>) -> Result<Response> {
    let (account, company, input) =
        (accounts::find(&f.app, path.name()?).await?.account, f.app.company.clone(), f.input.clone());
    let (from, to) = request::period(&input)?.days();
    let days = from.zip(to).ok_or_else(|| Problem::bad_request("an act needs both ends of its period"))?;
    let file = f.app.read_heavy(async move |tx| {
        let (known, mut file) = (known(tx, &input).await?, Vec::new());
        Act::read(tx, account, days, known, company).await?.write(&mut file)?;
        Ok(file)
    });
    let file = file.await?;
    f.learn(account.holder()).await?;
    f.file(&format!("act of {account}"), Format::Xlsx, file).await
}
