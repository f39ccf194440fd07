//! What a page is made of.

use askama::Template;
use axum::response::Response;
use kernel_values::{Cell, Timestamp, Words, words};
use uuid::Uuid;

use crate::{
    card::{Button, Card},
    drafts::Notice,
    field::Kind,
    request::PageRequest,
    site::Link,
    table::has_long_word,
    value::Value,
};

#[derive(Default)]
pub struct Page {
    pub title: Value,
    pub status: Option<Value>,
    /// Under the title.
    pub about: Vec<Value>,
    pub links: Vec<Button>,
    /// A button beside the links that posts to its address.
    pub action: Option<Button>,
    /// The page's own views, such as its lists by state.
    pub views: Vec<Link>,
    /// The badge of each is its tone.
    pub notices: Vec<Value>,
    /// Each has a name, a figure and perhaps a note.
    pub tiles: Vec<[Value; 3]>,
    /// How far it has come: each stage, with its time once it is reached.
    pub stages: Vec<(Words, Option<Timestamp>)>,
    pub cards: Vec<Card>,
    /// What the site has drawn to stand under the menu.
    pub banner: String,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Drawn<'a> {
    r: &'a PageRequest,
    page: Page,
    once: Uuid,
}

impl Page {
    pub fn new(title: impl Into<Value>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn status(self, status: Value) -> Self {
        Self { status: Some(status), ..self }
    }

    pub fn about(mut self, line: impl Into<Value>) -> Self {
        self.about.extend(Some(line.into()).filter(|line| !line.is_empty()));
        self
    }

    pub fn link(mut self, link: impl Into<Option<Button>>) -> Self {
        self.links.extend(link.into());
        self
    }

    /// `tone` is `good`, `warning`, `bad` or none.
    pub fn notice(mut self, tone: &'static str, notice: Option<impl Into<Value>>) -> Self {
        self.notices.extend(notice.map(|notice| Value::marked(notice, tone)));
        self
    }

    pub fn warning(self, warning: Option<impl Into<Value>>) -> Self {
        self.notice("warning", warning)
    }

    pub fn tile(mut self, name: impl Into<Value>, figure: impl Into<Value>) -> Self {
        self.tiles.push([name.into(), figure.into(), Value::default()]);
        self
    }

    pub fn card(self, card: impl Into<Option<Card>>) -> Self {
        self.cards(card.into())
    }

    pub fn cards(mut self, cards: impl IntoIterator<Item = Card>) -> Self {
        self.cards.extend(cards);
        self
    }

    /// All that it says.
    pub fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        let own = self.tiles.iter_mut().flatten().chain(&mut self.notices).chain(&mut self.about);
        self.cards.iter_mut().flat_map(Card::values).chain(own).chain([&mut self.title])
    }

    /// Those that it shows by their names, with its reader's and those of the notice above it.
    pub fn ids(&mut self, r: &PageRequest) -> Vec<Uuid> {
        let mut ids: Vec<_> = self.values().flat_map(|value| value.ids()).collect();
        ids.extend(self.cards.iter().flat_map(|card| &card.fields).flat_map(|field| field.ids()));
        ids.extend(r.notice.iter().flat_map(|notice| Cell::from(&notice.words).ids()));
        ids.extend(r.mentions.iter().flat_map(Value::ids));
        ids.extend(r.user().parse::<Uuid>());
        ids
    }

    pub fn render(mut self, r: &PageRequest) -> Response {
        self.cards.iter_mut().flat_map(|card| &mut card.table).for_each(|table| table.sort(|cell| r.show(cell)));
        r.render(Drawn { r, page: self, once: r.once.unwrap_or_else(Uuid::new_v4) })
    }

    /// A page with nothing else to show.
    pub(crate) fn of_notice(mut r: PageRequest, notice: Notice) -> Response {
        let title = match notice.status.as_u16() {
            200 => words!("done"),
            403 => words!("you-may-not-do-this"),
            404 => words!("not-found"),
            429 | 503 => words!("try-again-in-moment"),
            _ => words!("that-was-not-done"),
        };
        r.notice = Some(notice);
        Self::new(title).link(Button::link(words!("to-first-page"), r.site.root.into())).render(&r)
    }
}
