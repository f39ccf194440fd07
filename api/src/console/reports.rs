//! The trial balance, the postings and the acts.

use std::cmp::Reverse;

use axum::{extract::Path, response::Response};
use kernel_pages::{Button, Card, Field, Page};
use kernel_sheets::{
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, words};
use uuid::Uuid;
use wallet_audit::{
    Money,
    postings::{Chart, Postings},
    titles,
    trial_balance::{AccountTurnover, TrialBalance},
};
use wallet_domain::{AccountKind, Day};

use super::{
    report::{Work, Writing},
    request::ConsoleRequest,
};
use crate::{error::Result, export::Format, routes::accounts::AccountPath};

row! {
    AgencyAct("agency", words!("agencies")) {
        name: Option<String> = "name",
        inn: Option<String> = "inn",
        holder_id: Option<Uuid> = "holder",
        closing: Money = "owed-at-end-rubles",
        act: Phrase = "act",
        account_id: Uuid,
    }
}

impl ConsoleRequest {
    /// The latest month in which anything happened, unless a period is given.
    pub async fn default_to_last_month(&mut self) -> Result<()> {
        let now = kernel_values::now().day().month_number();
        let months = self.app.read(async |tx| Ok(wallet_projections::months(tx).await?)).await?;
        let latest = months.iter().map(|it| it.month).rfind(|month| *month <= now);
        Day::month(latest.unwrap_or(now)).into_iter().for_each(|days| self.default_period(days));
        Ok(())
    }
}

async fn read(r: &ConsoleRequest, tx: &mut ReadTx) -> Result<TrialBalance> {
    let known = r.known(tx).await?;
    Ok(TrialBalance::read(tx, r.period()?, known, r.input.has("knownAt")).await?)
}

/// By default of the latest month, under the form that chooses another period.
async fn of_period(
    mut r: ConsoleRequest,
    (title, what): (Words, Words),
    form: fn(&ConsoleRequest) -> Card,
    write: impl Writing<()>,
) -> Result<Response> {
    r.default_to_last_month().await?;
    let page = Page::new(title).about(r.period_in_words()).warning(r.known_at_notice()).card(form(&r));
    r.report((what, Work::Heavy), write, |r, cards, _| r.listing(page, cards)).await
}

fn period_form(r: &ConsoleRequest) -> Card {
    Card::filter(r.path(), words!("show"), r.period_fields()).field(Field::text("knownAt", r.input.get("knownAt")))
}

pub async fn trial_balance(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut report = read(r, tx).await?;
        // The platform's accounts and the agencies' are few, and are looked at first.
        report.accounts.sort_by_key(|account| Reverse(account.account_kind.0.parse::<AccountKind>().ok()));
        Ok(report.write(sink)?)
    };
    of_period(r, (AccountTurnover::SECTION.title, titles::TRIAL_BALANCE), period_form, write).await
}

pub async fn postings(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let chart = r.table().ok().map(|(file, options)| Chart::read(&file.bytes, &options)).transpose()?;
        let (known, chart) = (r.known(tx).await?, chart.map(|(chart, _)| chart));
        Ok(Postings::read(tx, r.period()?, known, chart.as_ref()).await?.write(sink)?)
    };
    let form = |r: &ConsoleRequest| {
        let chart = Field::file().called(words!("own-account-codes"));
        Card::new("postings")
            .wide()
            .fields(r.period_fields())
            .field(chart)
            .button(Button::new(words!("show"), r.path()))
    };
    of_period(r, (words!("postings"), titles::POSTINGS), form, write).await
}

pub async fn acts(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut accounts = read(r, tx).await?.accounts;
        accounts.retain(|account| account.account_kind.0 == AccountKind::AgencyCommission.name());
        accounts.sort_by_key(|account| (account.name.is_none(), account.name.clone()));
        let row = |AccountTurnover { name, inn, holder_id, closing, account_id, .. }| AgencyAct {
            name,
            inn,
            holder_id,
            closing,
            act: phrase!("download"),
            account_id,
        };
        Ok(section(sink, &accounts.into_iter().map(row).collect::<Vec<_>>())?)
    };
    of_period(r, (words!("acts-of-reconciliation"), AgencyAct::SECTION.title), period_form, write).await
}

pub async fn act(r: ConsoleRequest, Path(path): Path<AccountPath>) -> Result<Response> {
    let (account, (from, to)) = (path.find(&r.app).await?.account, r.period()?.days());
    let days = from.zip(to).ok_or(phrase!("act-needs-both-ends-of-its-period"))?;
    let make = async move |r: &ConsoleRequest, tx: &mut ReadTx, file: &mut Vec<u8>| {
        let known = r.known(tx).await?;
        Ok(wallet_audit::act::read(tx, account, days, known, r.app.company.clone()).await?.write(file)?)
    };
    r.file(titles::act(account), Format::Xlsx, make).await
}
