use anyhow::Result;
use kernel_values::{Cell, Lang, cells};
use wallet_api::views::{LetterGroupView, LetterView, LetterWithMessageView};
use wallet_domain::letter::State;
use wallet_posting::{
    letters::{self, Letter, LetterFilter},
    requests::{self, RequestState},
};

use super::selection::Filters;
use crate::{context::Context, output::Output, table::Table};

pub async fn summary(filter: LetterFilter, context: &mut Context) -> Result<()> {
    let groups = letters::summary(&mut context.begin_read().await?, filter).await?;
    let (out, mut table) = (&mut context.out, Table::new(&["Letters", "Waiting", "Topic", "Code", "Field", "First"]));
    for group in groups {
        if out.json {
            out.json_line(&LetterGroupView::from(&group))?;
        } else {
            let (topic, code) = (group.topic.short_name(), group.code.name());
            table.row(out, cells![group.letters, group.waiting, topic, code, group.field, group.first_id])?;
        }
    }
    Ok(table.finish(out, "No open dead letters.")?)
}

pub async fn list(filters: &Filters, state: State, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let mut table = LetterTable::new();
    let listing = letters::Listing::new(&mut tx, filters.filter(state), 0).await?;
    listing.each(&mut tx, filters.most(), |letter| table.row(&mut context.out, &letter)).await?;
    Ok(table.0.finish(
        &mut context.out,
        &format!("No {state} dead letters{}.", if *filters == Filters::default() { "" } else { " match" }),
    )?)
}

pub struct LetterTable(pub Table);

impl LetterTable {
    pub fn new() -> Self {
        Self(Table::new(&["Id", "State", "Topic", "Code", "Source id", "Reason"]))
    }

    pub fn row(&mut self, out: &mut Output, letter: &Letter) -> Result<()> {
        if out.json {
            return Ok(out.json_line(&LetterView::from(letter))?);
        }
        let (topic, code, reason) = (letter.topic.short_name(), letter.refusal().code.name(), &letter.refusal().reason);
        Ok(self.0.row(out, cells![letter.id, letter.status.name(), topic, code, letter.source_id, reason])?)
    }
}

pub async fn show(id: i64, raw: bool, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let letter = letters::named(&mut tx, &[id]).await?.remove(0);
    let message = letters::message_of(&mut tx, &letter).await?;
    let out = &mut context.out;
    if raw {
        return Ok(out.raw().write_all(message.value.as_deref().unwrap_or_default())?);
    }
    if out.json {
        return Ok(out.json_line(&LetterWithMessageView::new(&letter, &message))?);
    }
    let time = |time| format!("{} Moscow time", Cell::Time(time).shown(Lang::En));
    let holders = letter.holders.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let dismissal = letter.status.dismissal();
    let pending = requests::in_state(&mut tx, RequestState::Pending).await?;
    let request = pending.iter().find(|request| request.letters().contains(&id));
    let facts = [
        ("Letter", Some(format!("{id}, {}", letter.status.name()))),
        ("Code", Some(letter.refusal().code.to_string())),
        ("Reason", Some(letter.refusal().reason.to_string())),
        (
            "Damage",
            (message.hash() != letter.message_hash).then(|| "the message below is not the one that arrived".into()),
        ),
        ("Source id", letter.source_id.map(|id| id.to_string())),
        ("Holders", Some(holders).filter(|holders| !holders.is_empty())),
        ("From", Some(letter.origin.to_string())),
        ("Made", Some(time(letter.made_at))),
        ("Raised", letter.status.raised_at().map(time)),
        ("Request", request.map(|it| format!("{} waits for approval", it.id))),
        ("Dismissed", dismissal.map(|it| format!("{} by {}: {}", time(it.at), it.by.actor, it.by.reason))),
    ];
    for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        out.line(format_args!("{name:10} {value}"))?;
    }
    out.line("")?;
    let text =
        message.value.as_deref().map_or("(a tombstone: the message has no value)".into(), String::from_utf8_lossy);
    Ok(text.lines().try_for_each(|line| out.line(line))?)
}
