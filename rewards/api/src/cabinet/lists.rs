//! What lists share: their filter, their pages, and their ticks.

use kernel_pages::{Button, Card, Field};
use kernel_store::ReadTx;
use kernel_values::{Words, text, words};
use rewards_domain::{
    DatedBy, Dates, Meta,
    search::{self, Term},
    term,
};
use rewards_service::Result;
use rewards_storage::{self as storage, Entity, Filter};
use uuid::Uuid;

use super::{
    request::CabinetRequest,
    typed,
    wording::{TOTAL, one_of, version},
};

pub const PAGE_ROWS: u8 = 50;
pub const ANY: Words = words!("any");
/// It starts the name of a row's tick, whose value is the version that was shown.
pub const PICK: &str = "pick-";

/// One page, newest first, with the link to the next.
pub async fn page<T: Entity>(r: &CabinetRequest, tx: &mut ReadTx, filter: &Filter) -> Result<(Vec<T>, Option<Button>)> {
    let (found, _) = storage::list(tx, filter, r.optional("before", text::whole)?, i64::from(PAGE_ROWS) + 1).await?;
    Ok(cut(r, found, "before"))
}

/// Takes one row more than a page, each with its place in the list.
pub fn cut<T>(r: &CabinetRequest, mut found: Vec<(i64, T)>, parameter: &str) -> (Vec<T>, Option<Button>) {
    let has_more = found.len() > PAGE_ROWS.into();
    found.truncate(PAGE_ROWS.into());
    let next =
        |(place, _): &(i64, T)| Button::link(words!("next-page"), kernel_pages::with(&r.afresh(), parameter, place));
    let link = found.last().filter(|_| has_more).map(next);
    (found.into_iter().map(|(_, it)| it).collect(), link)
}

pub fn by_status<T: AsRef<str>>(r: &CabinetRequest, all: impl IntoIterator<Item = T>) -> Field {
    one_of("status", r.input.get("status"), all).or(ANY)
}

pub fn by_party(r: &CabinetRequest, name: &str, ids: Vec<Uuid>) -> Field {
    Field::party(name, r.input.get(name), ids).or(ANY)
}

pub fn by_text(r: &CabinetRequest) -> Field {
    Field::text("find", r.input.get("find"))
}

pub fn terms(r: &CabinetRequest) -> Result<Vec<Term>> {
    Ok(search::terms(r.value("find"))?)
}

pub fn dated_by(r: &CabinetRequest) -> Field {
    Field::choice("by", r.input.get("by"), DatedBy::ALL.map(|by| (by.name().into(), term(format!("by-{by}")))))
}

/// Of a page that has [`dated_by`].
pub fn dates(r: &CabinetRequest) -> Result<Dates> {
    Ok(Dates { by: r.optional("by", typed::choice)?.unwrap_or(DatedBy::Completed), ..days_of_deals(r)? })
}

pub fn days_of_deals(r: &CabinetRequest) -> Result<Dates> {
    Ok(Dates::new(None, r.optional("from", typed::day)?, r.optional("to", typed::day)?))
}

/// The label of a list's total, which is only of the rows that it shows.
pub fn total(r: &CabinetRequest, next: &Option<Button>) -> Words {
    if next.is_some() || r.input.has("before") { words!("on-this-page") } else { TOTAL }
}

/// The same, where only what has been paid is added up.
pub fn total_paid(r: &CabinetRequest, next: &Option<Button>) -> Words {
    if total(r, next) == TOTAL { words!("paid-in-all") } else { words!("paid-on-this-page") }
}

/// The form of a list's days, after other fields.
pub fn filter(r: &CabinetRequest, fields: Vec<Field>) -> Card {
    let [from, to] = ["from", "to"].map(|name| r.value(name).parse().ok());
    let is_backwards = from.zip(to).is_some_and(|(from, to)| from > to);
    Card::filter(&r.section(), words!("show"), fields)
        .note(is_backwards.then_some(words!("last-day-is-before-first")))
        .field(Field::day("from", from))
        .field(Field::day("to", to))
}

pub fn pick(meta: &Meta, deal_id: Uuid, is_ticked: bool) -> Field {
    Field::row_tick(format!("{PICK}{}", meta.id), meta.version, is_ticked).called(deal_id)
}

/// The ids of the rows that are ticked, none of which has changed since it was shown.
pub async fn picked<T: Entity>(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    let ids = r.ticked(PICK);
    for it in storage::some::<T>(tx, &ids).await? {
        it.meta().require_version(Some(r.needed(&format!("{PICK}{}", it.meta().id), text::whole)?))?;
    }
    Ok(ids)
}

/// The form of a draft: the step that makes a new one, or saves the one of the address.
pub fn draft_form(r: &CabinetRequest, edited: Option<&Meta>) -> Card {
    let (edited, save) = (edited.filter(|_| r.id.is_some()), words!("save-draft"));
    Card::new("draft")
        .wide()
        .field(edited.map(version))
        .button(Button::new(save, r.to(edited.map_or("create", |_| "save"))))
}
