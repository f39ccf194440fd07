//! One fact, with all that it concerns.

use std::sync::Arc;

use axum::{extract::Path, response::Response};
use kernel_pages::{Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Kopecks, Phrase, Timestamp, phrase, words};
use uuid::Uuid;
use wallet_audit::{
    Period,
    statement::{Scope, Statement},
};
use wallet_domain::{Direction, Fact, Key, Line, OperationKind, Origin, rules::approval::Reversed, term};
use wallet_journal::facts_by_key;
use wallet_posting::letters;
use wallet_projections::Listed;

use super::{
    adjustments,
    request::ConsoleRequest,
    wording::{fact_link, letter_link, search_link},
};
use crate::{error::Result, routes::journal};

/// What the fact itself does not say.
struct Around {
    /// After each line, in the order of dates.
    in_statement: Vec<Kopecks>,
    reversal: Option<Fact>,
    /// The position of the fact that it reverses.
    original: Option<i64>,
    letter: Option<i64>,
}

impl Around {
    async fn read(tx: &mut ReadTx, fact: &Fact) -> Result<Self> {
        let mut in_statement = Vec::new();
        for entry in fact.transaction.entries() {
            let scope = Scope { account: entry.account, period: Period::new(None, None)?, known: i64::MAX };
            in_statement.push(Statement::open(tx, scope, Some((fact.booked_at(), fact.position)), 0).await?.balance);
        }
        let reversal = facts_by_key(tx, &[fact.key.correction()]).await?.pop();
        let original = if fact.key.kind == OperationKind::Correction { reversed_by(tx, fact).await? } else { None };
        let letter = letters::settled_by(tx, fact).await?.map(|letter| letter.id);
        Ok(Self { in_statement, reversal, original, letter })
    }
}

/// A reversal names its original only by a hash, so that is sought among the few facts that it could be.
async fn reversed_by(tx: &mut ReadTx, reversal: &Fact) -> Result<Option<i64>> {
    let by_hand = wallet_projections::manual_facts(tx, Timestamp::EPOCH.day(), reversal.occurred_at.day()).await?;
    let alike = by_hand.into_iter().filter(|(_, amount)| *amount == reversal.transaction.total());
    let alike =
        wallet_journal::records_at(tx, alike.map(|(position, _)| position)).await?.into_iter().map(|it| it.fact);
    let credit = Vec::from_iter(reversal.concerns.referral.map(|id| Key::new(OperationKind::ReferralCredit, id)));
    let original = alike.chain(facts_by_key(tx, &credit).await?).find(|it| it.key.correction() == reversal.key);
    Ok(original.map(|fact| fact.position))
}

pub async fn show(r: ConsoleRequest, Path(position): Path<i64>) -> Result<Response> {
    let Listed { booked, hash } = journal::find(&r.app, position).await?;
    let fact = Arc::clone(&booked.fact);
    let around = r.app.read(async move |tx| Around::read(tx, &fact).await).await?;
    let fact = &booked.fact;
    let reversed = around.reversal.as_ref().map(|it| {
        let actor = if let Origin::Manual { actor, .. } = &*it.origin { Cell::person(actor) } else { Cell::Empty };
        let when = Cell::list([it.occurred_at.day().into(), actor]);
        let words = phrase!("fact-is-reversed", position = it.position, when);
        Value { cell: words.into(), ..fact_link(it.position) }
    });
    let can_be_reversed = fact.key.kind == OperationKind::Adjustment && fact.is_manual() && around.reversal.is_none();
    let reversed_as = around.letter.map_or(Reversed::Adjustment(fact.key.source), Reversed::Settlement);
    let page = Page::new(term(fact.operation()))
        .about(phrase!("fact-number", position))
        .warning(reversed)
        .tile(words!("amount"), fact.transaction.total())
        .card(entries(&booked.lines, &around.in_statement))
        .card(concerns(fact, &around))
        .card(origin(fact).fact(words!("hash"), Value::code(hash)))
        .card(adjustments::reversal_form(&r, reversed_as).filter(|_| can_be_reversed));
    r.draw(page).await
}

fn entries(lines: &[Line], in_statement: &[Kopecks]) -> Card {
    let is_out_of_order = lines.iter().zip(in_statement).any(|(line, balance)| line.balance_after != *balance);
    let mut headings = vec![words!("account"), words!("debit"), words!("credit"), words!("balance-in-statement")];
    headings.extend(is_out_of_order.then_some(words!("balance-when-it-was-recorded")));
    let row = |(Line { entry, balance_after, .. }, balance): (&Line, &Kopecks)| {
        let [debit, credit] =
            [Direction::Debit, Direction::Credit].map(|side| (entry.direction == side).then(|| entry.amount.kopecks()));
        row![
            Value::link(entry.account, format!("/console/accounts/{}", entry.account)),
            debit,
            credit,
            balance,
            balance_after
        ]
    };
    let note = words!("facts-out-of-order");
    Card::new("entries")
        .note(is_out_of_order.then_some(note))
        .table(Table::new(headings, lines.iter().zip(in_statement).map(row)))
}

fn concerns(fact: &Fact, around: &Around) -> Card {
    let (Key { source, .. }, concerns) = (fact.key, &fact.concerns);
    let whole = |id: Uuid| Value { cell: id.to_string().into(), badge: Some("code"), ..search_link(id) };
    let ids = [
        (words!("source-id"), Some(whole(source))),
        (words!("fact-id"), Some(whole(fact.id()))),
        (words!("it-reverses"), around.original.map(fact_link)),
        (words!("dead-letter"), around.letter.map(letter_link)),
        (words!("commission"), concerns.accrual.filter(|id| *id != source).map(whole)),
        (words!("referral"), concerns.referral.filter(|id| *id != source).map(whole)),
        (words!("receipt"), concerns.receipt.map(search_link)),
        (words!("payout-order"), concerns.payout_order.map(search_link)),
        (words!("agency"), concerns.agency.map(search_link)),
        (words!("agent"), concerns.agent.map(search_link)),
        (words!("in-place-of"), concerns.settles.map(|key| whole(key.source))),
    ];
    let card = Card::titled("concerns", words!("it-concerns"));
    ids.into_iter().fold(card, |card, (name, value)| card.fact(name, value.unwrap_or_default()))
}

fn origin(fact: &Fact) -> Card {
    let card = Card::titled("origin", words!("origin"))
        .fact(words!("occurred-moscow"), fact.occurred_at)
        .fact(words!("booked-on-its-own-period"), fact.booked_on)
        .fact(words!("recorded-moscow"), fact.recorded_at);
    match &*fact.origin {
        Origin::Message(envelope) => card
            .fact(words!("came-from"), Value::marked(Phrase::from(&*fact.origin), "code"))
            .fact(words!("message-id"), Value::marked(&envelope.message_id, "code"))
            .fact(words!("trace"), Value::marked(&envelope.traceparent, "code")),
        Origin::Manual { actor, reason, approver, document } => card
            .fact(words!("by"), Cell::person(actor))
            .fact(words!("approved-by"), approver.as_deref().map(Cell::person))
            .fact(words!("reason"), reason)
            .fact(words!("document"), document),
    }
}
