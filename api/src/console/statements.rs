//! The saved statements against the wallet, and what a person decides about their lines.

use axum::{response::Response, routing::MethodRouter};
use kernel_pages::{Button, Card, Field, Page};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, Words, phrase, text, words};
use wallet_audit::{
    Date, Money, Term,
    bank::{BankRow, BankStatement, DecisionRow, Picked, Terms},
    titles,
};
use wallet_domain::{Day, bank::Decision};
use wallet_operations::{AboutLines, DecideLines, ForgetStatements, Ruled, SaveStatement, UndoDecisions};
use wallet_posting::bank::{
    decisions,
    statements::{self, Saved},
};

use super::{
    bank_file,
    report::Work,
    request::ConsoleRequest,
    steps::step,
    table::{PICK, Tables},
    wording::{day_in_words, reason},
};
use crate::{app::App, error::Result};

const STATEMENTS: &str = "/console/statements";
const DECIDING: &str = "/console/statements/decide";

row! {
    PickedRow("picked", words!("payments")) {
        side: Phrase = "side",
        date: Date = "day",
        direction: Term = "direction",
        amount: Money = "amount-rubles",
        purpose: Option<String> = "purpose-of-payment",
    }
}

impl From<Picked> for PickedRow {
    fn from((payment, purpose): Picked) -> Self {
        let side = if purpose.is_some() { phrase!("at-the-bank") } else { phrase!("in-the-wallet") };
        Self {
            side,
            date: Date(payment.day),
            direction: Term(payment.flow.name()),
            amount: Money(payment.amount),
            purpose,
        }
    }
}

/// By default, of the last month that has a statement.
pub async fn show(mut r: ConsoleRequest) -> Result<Response> {
    let last = r.app.read(async |tx| Ok(statements::stretches(tx).await?.iter().map(|it| it.to).max())).await?;
    last.and_then(|day| Day::month(day.month_number())).into_iter().for_each(|days| r.default_period(days));
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let standing = decisions::standing(tx).await?.into_iter().rev();
        let rows: Vec<_> = standing.map(DecisionRow::from).collect();
        let Some(statement) = BankStatement::saved(tx, r.period()?).await? else {
            return Ok(section(sink, &rows).map(|()| None)?);
        };
        let result = statement.compare(tx, &Terms::of(r.period()?)).await?;
        result.write_differences_first(sink)?;
        section(sink, &rows)?;
        Ok(Some(result.differences))
    };
    let page = |r: &ConsoleRequest, cards: Vec<Card>, differences: Option<Option<usize>>| {
        let page = Page::new(words!("saved-statements"))
            .about(r.period_in_words())
            .link(Button::link(words!("add-statement"), "/console/bank".into()))
            .card(Card::filter(STATEMENTS, words!("show"), r.period_fields()));
        let page = match differences {
            Some(None) => page.notice("", Some(words!("none-is-saved"))),
            Some(Some(0)) => page.notice("good", Some(words!("all-is-accounted-for"))),
            Some(Some(count)) => page.notice("bad", Some(phrase!("differences-found", count))),
            None => page,
        };
        if !r.may::<DecideLines>() {
            return page.cards(cards);
        }
        let cards = cards.into_iter().map(|card| with_buttons(r, card, differences.flatten().unwrap_or_default()));
        page.cards(cards).card(rule_form(r)).card(differences.flatten().map(|_| forgetting_form(r)))
    };
    r.report((titles::BANK, Work::Heavy), write, page).await
}

fn with_buttons(r: &ConsoleRequest, card: Card, differences: usize) -> Card {
    let button = |name, action| Button::link(name, r.in_period(DECIDING)).sending("action", action);
    let card = Card { waits_for_a_click: true, ..card };
    if card.id == BankRow::SECTION.key && differences > 0 {
        card.note(words!("tick-lines-help"))
            .field(Field::reason())
            .button(button(words!("match-button"), "match"))
            .button(button(words!("set-aside-button"), "set-aside"))
    } else if card.id == DecisionRow::SECTION.key {
        let undo = Button::danger(words!("undo-button"), r.in_period("/console/statements/undo"));
        card.field(Field::reason()).button(undo)
    } else {
        card
    }
}

fn rule_form(r: &ConsoleRequest) -> Card {
    Card::titled("rule", words!("rule-title"))
        .fields([Field::empty("rule").required(), Field::reason()])
        .button(Button::link(words!("keep-rule-button"), r.in_period(DECIDING)))
}

fn forgetting_form(r: &ConsoleRequest) -> Card {
    Card::titled("forget", words!("wrong-file-title"))
        .fields(r.period_fields().map(Field::required))
        .field(Field::reason())
        .button(Button::danger(words!("forget-button"), "/console/statements/forget"))
}

/// The values of the ticks. Each starts with its row's own id.
fn ticked(r: &ConsoleRequest) -> impl Iterator<Item = &str> {
    r.input.fields.iter().filter(|(name, _)| name.starts_with(PICK)).map(|(_, value)| value.as_str())
}

fn asking(title: Words, note: impl Into<Cell>, r: &ConsoleRequest) -> Page {
    Page::new(title).card(Card::new("about").wide().note(note.into()).note(reason(r.input.get("reason"))))
}

pub fn saving() -> MethodRouter<App> {
    fn counts(&Saved { from, to, lines, known, .. }: &Saved) -> Phrase {
        phrase!("statement-counts", from = day_in_words(from), to = day_in_words(to), lines, known)
    }
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let statement = bank_file::read(r)?;
        let reading = statement.reading.clone();
        Ok((SaveStatement { statement, period: r.period()? }, reading))
    };
    let question = |r: &ConsoleRequest, saved @ Saved { absent, .. }: &Saved| {
        let lacks = (*absent > 0).then(|| phrase!("statement-lacks-saved", absent));
        Ok((asking(words!("save-statement-question"), counts(saved), r).warning(lacks), Some(words!("save-it"))))
    };
    let outcome = |r: &ConsoleRequest, saved: &Saved| {
        r.tell(
            &format!("{STATEMENTS}?from={}&to={}", saved.from, saved.to),
            phrase!("statement-is-saved", counts = counts(saved)),
        )
    };
    step(read, question, outcome)
}

pub fn deciding() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let what = match r.value("action") {
            "match" => AboutLines::Match(ticked(r).flat_map(|ids| ids.split(' ')).map(Into::into).collect()),
            "set-aside" => {
                AboutLines::SetAside(ticked(r).filter_map(|ids| ids.split(' ').next()).map(Into::into).collect())
            }
            _ => AboutLines::Rule(r.value("rule").into()),
        };
        Ok((DecideLines { what, reason: r.value("reason").into() }, Reading::default()))
    };
    let question = |r: &ConsoleRequest, Ruled { ruling, picked, .. }: &Ruled| {
        let mut tables = Tables::new(r);
        section(&mut tables, &Vec::from_iter(picked.iter().cloned().map(PickedRow::from)))?;
        let effect = phrase!("will-be-recorded", ruling = decisions::in_words(ruling));
        let page = asking(words!("record-decision-question"), effect, r);
        Ok((page.cards(tables.cards()), Some(words!("record-it"))))
    };
    step(read, question, |r, _| r.tell(&r.in_period(STATEMENTS), words!("decision-is-recorded")))
}

pub fn undoing() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let ids = ticked(r).map(text::guid).collect::<Result<_, _>>()?;
        Ok((UndoDecisions { ids, reason: r.value("reason").into() }, Reading::default()))
    };
    let question = |r: &ConsoleRequest, undone: &Vec<Decision>| {
        let all = Cell::list(undone.iter().map(|it| decisions::in_words(&it.ruling).at(&it.by.reason)));
        Ok((asking(words!("undo-decisions-question"), all, r), Some(words!("undo-them"))))
    };
    step(read, question, |r, undone| {
        r.tell(&r.in_period(STATEMENTS), phrase!("decisions-undone", count = undone.len()))
    })
}

pub fn forgetting() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let days = [r.needed("from", text::parsed)?, r.needed("to", text::parsed)?];
        Ok((ForgetStatements { days, reason: r.value("reason").into() }, Reading::default()))
    };
    let question = |r: &ConsoleRequest, Saved { lines, .. }: &Saved| {
        let effect = phrase!("will-be-deleted", lines);
        let page = asking(words!("forget-question"), effect, r).about(r.period_in_words());
        Ok((page, Some(words!("delete-them"))))
    };
    step(read, question, |r, it| r.tell(STATEMENTS, phrase!("payments-deleted", lines = it.lines)))
}
