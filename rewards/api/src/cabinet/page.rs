//! What a page is made of.

use askama::Template;
use axum::response::Response;
use kernel_pages::{guids, short};
use kernel_sheets::{Lang, Words};
use kernel_store::ReadTx;
use rewards_domain::{
    Meta, Timestamp, accrual::Accrual, compensation::Compensation, receipt::Receipt, referral::Referral, rule::Rule,
};
use rewards_storage::{self as storage, directory};
use uuid::Uuid;

use super::{
    cell::Cell,
    demo::NEW_DEAL,
    field::{Field, Kind},
    request::CabinetRequest,
};
use crate::error::Result;

#[derive(Default)]
pub struct Page {
    pub title: Cell,
    pub status: Option<Cell>,
    pub links: Vec<Button>,
    pub warnings: Vec<Cell>,
    pub tiles: Vec<(Cell, Cell)>,
    /// How far it has come: each stage, with its time once it is reached.
    pub stages: Vec<(Words, Option<Timestamp>)>,
    pub cards: Vec<Card>,
}

/// It is a form if it has a button.
#[derive(Default)]
pub struct Card {
    pub id: &'static str,
    pub title: Cell,
    pub notes: Vec<Cell>,
    pub facts: Vec<(Words, Cell)>,
    pub fields: Vec<Field>,
    pub table: Option<Table>,
    /// Enter presses the first.
    pub buttons: Vec<Button>,
    pub links: Vec<Button>,
    pub is_wide: bool,
    /// Its fields go into the address.
    pub is_filter: bool,
    is_confirmation: bool,
}

pub struct Table {
    pub headings: Vec<Words>,
    pub rows: Vec<Vec<Cell>>,
    pub total: Option<Vec<Cell>>,
}

pub struct Button {
    pub name: Words,
    pub address: String,
    pub class: &'static str,
    /// For one that ticks `all` or `none`.
    pub ticks: Option<&'static str>,
}

impl Button {
    pub fn new(name: Words, address: String) -> Self {
        Self { class: "primary", ..Self::link(name, address) }
    }

    pub fn danger(name: Words, address: String) -> Self {
        Self { class: "danger", ..Self::link(name, address) }
    }

    pub fn link(name: Words, address: String) -> Self {
        Self { name, address, class: "", ticks: None }
    }
}

impl Table {
    pub fn new(headings: impl Into<Vec<Words>>, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { headings: headings.into(), rows: rows.into_iter().collect(), total: None }
    }

    pub fn total(self, row: Vec<Cell>) -> Self {
        Self { total: Some(row), ..self }
    }

    fn is_number(&self, column: &usize) -> bool {
        self.rows.iter().any(|row| row.get(*column).is_some_and(|cell| cell.class() == "number"))
    }

    fn all_rows(&self) -> impl Iterator<Item = (&Vec<Cell>, bool)> {
        self.rows.iter().map(|row| (row, false)).chain(self.total.iter().map(|row| (row, true)))
    }
}

impl Card {
    pub fn new(id: &'static str) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn titled(id: &'static str, title: impl Into<Cell>) -> Self {
        Self { title: title.into(), ..Self::new(id) }
    }

    /// A form that acts on the entity as the page shows it.
    pub fn action(id: &'static str, title: Words, meta: &Meta) -> Self {
        Self::titled(id, title).field(Field::version(meta))
    }

    /// It sends nothing but its address.
    pub fn confirming(button: Button, back: Button) -> Self {
        Self { is_confirmation: true, is_wide: true, ..Self::new("confirmation").button(button).link(back) }
    }

    pub fn note(mut self, note: impl Into<Cell>) -> Self {
        self.notes.extend(Some(note.into()).filter(|note| !note.is_empty()));
        self
    }

    /// An empty one is left out.
    pub fn fact(mut self, name: Words, value: impl Into<Cell>) -> Self {
        self.facts.extend(Some((name, value.into())).filter(|(_, value)| !value.is_empty()));
        self
    }

    pub fn field(mut self, field: impl Into<Option<Field>>) -> Self {
        self.fields.extend(field.into());
        self
    }

    pub fn table(self, table: Table) -> Self {
        Self { table: Some(table), ..self.wide() }
    }

    pub fn button(mut self, button: Button) -> Self {
        self.buttons.push(button);
        self
    }

    pub fn link(mut self, link: impl Into<Option<Button>>) -> Self {
        self.links.extend(link.into());
        self
    }

    pub fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// Adds the buttons that tick all rows, and none.
    pub fn with_ticks(self, r: &CabinetRequest) -> Self {
        let button = |name, which| Button { ticks: Some(which), ..Button::link(name, r.afresh()) };
        self.button(button(Words("Tick all", "Отметить все"), "all"))
            .button(button(Words("Untick all", "Снять отметки"), "none"))
    }

    fn has_body(&self) -> bool {
        !(self.title.is_empty() && self.notes.is_empty() && self.facts.is_empty() && self.fields.is_empty())
    }

    fn cells(&mut self) -> impl Iterator<Item = &mut Cell> {
        let rows = self.table.iter_mut().flat_map(|table| table.rows.iter_mut().chain(&mut table.total));
        rows.flatten()
            .chain(&mut self.notes)
            .chain(self.facts.iter_mut().map(|(_, value)| value))
            .chain([&mut self.title])
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Drawn<'a> {
    f: &'a CabinetRequest,
    page: Page,
    once: String,
}

impl Page {
    pub fn new(title: impl Into<Cell>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn in_status(self, status: impl AsRef<str>) -> Self {
        Self { status: Some(Cell::status(status)), ..self }
    }

    pub fn link(mut self, link: impl Into<Option<Button>>) -> Self {
        self.links.extend(link.into());
        self
    }

    pub fn warning(mut self, warning: Option<impl Into<Cell>>) -> Self {
        self.warnings.extend(warning.map(Into::into));
        self
    }

    pub fn tile(mut self, name: impl Into<Cell>, value: impl Into<Cell>) -> Self {
        self.tiles.push((name.into(), value.into()));
        self
    }

    pub fn card(mut self, card: impl Into<Option<Card>>) -> Self {
        self.cards.extend(card.into());
        self
    }

    /// Of all that it says.
    pub fn digest(&mut self) -> String {
        let cells = self.cards.iter_mut().flat_map(Card::cells).chain(&mut self.warnings);
        let said: Vec<_> = cells.map(|cell| cell.text(Lang::En)).collect();
        Uuid::new_v5(&Uuid::nil(), said.join("\n").as_bytes()).to_string()
    }

    pub async fn draw(mut self, mut r: CabinetRequest, tx: &mut ReadTx) -> Result<Response> {
        self.links.retain(|link| r.may_use(&link.address));
        self.cards.retain(|card| card.buttons.first().is_none_or(|first| r.may_use(&first.address)));
        let mut ids: Vec<_> = r.user().parse().into_iter().collect();
        for card in &mut self.cards {
            card.links.retain(|link| r.may_use(&link.address));
            card.fields.iter().for_each(|field| field.add_ids_to(&mut ids));
        }
        let own = self.tiles.iter_mut().map(|(_, value)| value).chain(&mut self.warnings).chain([&mut self.title]);
        for cell in self.cards.iter_mut().flat_map(Card::cells).chain(own) {
            cell.link.take_if(|address| !r.may_use(address));
            cell.add_ids_to(&mut ids);
        }
        let told: Vec<_> = r.notice.iter().flat_map(|it| guids(it.words.say(Lang::En))).map(|(_, id)| id).collect();
        r.f.names = directory::names(tx, ids.into_iter().chain(told.clone())).await?;
        if !told.is_empty() {
            name_entities(&mut r, tx, &told).await?;
        }
        let once = r.input.text("once").filter(|_| r.path().ends_with("/new")).unwrap_or(Uuid::new_v4().to_string());
        Ok(r.render(Drawn { f: &r, page: self, once }))
    }
}

/// A refusal has their ids, and a person knows them by their deals, numbers and names.
async fn name_entities(r: &mut CabinetRequest, tx: &mut ReadTx, ids: &[Uuid]) -> Result<()> {
    let accruals = storage::some::<Accrual>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.parties.deal_id));
    let referrals = storage::some::<Referral>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.basis.deal_id));
    let compensations = storage::some::<Compensation>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.deal_id));
    let deals: Vec<_> = accruals.chain(referrals).chain(compensations).collect();
    let named = directory::names(tx, deals.iter().map(|(_, deal)| *deal)).await?;
    let names = &mut r.f.names;
    names.extend(deals.into_iter().map(|(id, deal)| (id, named.get(&deal).cloned().unwrap_or(short(deal)))));
    names.extend(storage::some::<Receipt>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.number)));
    names.extend(storage::some::<Rule>(tx, ids).await?.into_iter().map(|it| (it.meta.id, format!("«{}»", it.name))));
    Ok(())
}
