//! One dead letter: what is wrong, what has been posted from it, and the forms that deal with it.

use askama::Template;
use axum::{extract::Path, response::Response};
use kernel_sheets::{
    Words,
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{Labels, Money, Time, Worded};
use wallet_domain::{
    Account, Code, Fact, Key, Kopecks, OperationKind, Origin, Purpose, letter::State, rules::Transfer,
};
use wallet_journal::facts_by_key;
use wallet_posting::letters::{self, Letter};

use super::{
    adjustment_form::{AdjustmentForm, FormRow, ROWS_MAX, row_id},
    report::Work,
    request::ConsoleRequest,
    table::{Table, Tables},
};
use crate::{error::Result, routes::letters as api};

const SHOWN_MESSAGE_BYTES_MAX: usize = 100_000;

row! {
    Posted("manual", Words("Posted by hand from this letter", "Проведено вручную по этому сообщению")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        debit: Worded = ("Debit", "Дебет"),
        credit: Worded = ("Credit", "Кредит"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        actor: String = ("By", "Автор"),
        reason: String = ("Reason", "Основание"),
        note: Option<Worded> = ("Note", "Примечание"),
        reversed_at: Option<i64> = ("Reversed at", "Сторно"),
    }
}

#[derive(Template)]
#[template(path = "letter.html")]
struct Page {
    f: ConsoleRequest,
    letter: Letter,
    message: Option<String>,
    is_cut: bool,
    tables: Tables,
    by_hand: Option<ByHand>,
}

struct ByHand {
    has_facts: bool,
    /// An adjustment of the settlement that stands, by which all of it can be undone.
    settling: Option<Uuid>,
    form: AdjustmentForm,
}

impl Page {
    fn has_facts(&self) -> bool {
        self.by_hand.as_ref().is_some_and(|by_hand| by_hand.has_facts)
    }
}

pub async fn show(mut f: ConsoleRequest, Path(id): Path<i64>) -> Result<Response> {
    let (letter, message) = api::find(&f.app, id).await?;
    let copy = letter.clone();
    let progress = f.app.read(async move |tx| Ok(letters::progress_of(tx, &copy).await?)).await?;
    let (concerns, dismisser) =
        (progress.intents[0].concerns, letter.status.dismissal().and_then(|it| it.by.actor.parse().ok()));
    let named = [concerns.agency, concerns.receipt, concerns.payout_order, dismisser].into_iter().flatten();
    f.learn(letter.holders.iter().copied().take(ROWS_MAX.into()).chain(named).collect::<Vec<_>>()).await?;

    let is_disagreement = letter.refusal().code.is_disagreement();
    let can_be_settled = letter.status.can_be_retried() || letter.status.has_settlement();
    let mut form = AdjustmentForm {
        id: Uuid::nil(),
        rows: Vec::new(),
        day: letter.occurred_at.map(|time| time.day()),
        agency: concerns.agency,
        letter: Some(id),
        settles: can_be_settled && f.may(crate::Permission::ManageLetters),
    };
    let subject = letter.subject;
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut facts = progress.adjustments;
        form.id = add_posted_from(tx, (subject, id), &mut facts).await?;
        let closed = wallet_posting::periods::closed(tx).await?;
        form.day = form.day.map(|day| closed.booking_day(day.start()).unwrap_or(day));
        let reversals = facts_by_key(tx, &facts.iter().map(|fact| fact.key.correction()).collect::<Vec<_>>()).await?;
        let reversed_at =
            |fact: &Fact| reversals.iter().find(|it| it.key == fact.key.correction()).map(|it| it.position);
        section(sink, &facts.iter().filter_map(|fact| posted(fact, reversed_at(fact))).collect::<Vec<_>>())?;
        let standing: Vec<_> = facts.iter().filter(|fact| reversed_at(fact).is_none()).collect();
        // What a conflict needs is the difference, and no message says what that is.
        form.rows = rows_left(if is_disagreement { &[] } else { &progress.remaining }, &standing);
        let settling = standing.iter().rfind(|fact| fact.concerns.settles.is_some()).map(|fact| fact.key.source);
        Ok(ByHand { has_facts: !standing.is_empty(), settling, form })
    };
    let is_cut = message.value.as_ref().is_some_and(|value| value.len() > SHOWN_MESSAGE_BYTES_MAX);
    let message =
        message.value.map(|value| String::from_utf8_lossy(&value[..value.len().min(SHOWN_MESSAGE_BYTES_MAX)]).into());
    f.report(("manual adjustments", Work::Light), write, |f, tables, by_hand| Page {
        f,
        letter,
        message,
        is_cut,
        tables,
        by_hand,
    })
    .await
}

/// What the message has left, less what was posted from its page without taking its place.
fn rows_left(remaining: &[Transfer], standing: &[&Fact]) -> Vec<FormRow> {
    let only = |side: &[Account]| if let [account] = side { Some(*account) } else { None };
    let row = |it: &Transfer| FormRow { debit: only(&it.debit), credit: only(&it.credit), amount: it.amount };
    let mut rows: Vec<_> = remaining.iter().map(row).collect();
    for fact in standing.iter().filter(|fact| fact.concerns.settles.is_none()) {
        let [debit, credit] = fact.transaction.entries() else { continue };
        let fits = |row: &&mut FormRow| {
            row.amount != Some(Kopecks::ZERO)
                && row.debit.is_none_or(|it| it == debit.account)
                && row.credit.is_none_or(|it| it == credit.account)
        };
        if let Some(FormRow { amount, .. }) = rows.iter_mut().find(fits) {
            *amount = amount.map(|left| Kopecks((left.0 - debit.amount.kopecks().0).max(0)));
        }
    }
    rows.retain(|row| row.amount != Some(Kopecks::ZERO));
    rows.resize_with(rows.len().clamp(1, ROWS_MAX.into()), FormRow::default);
    rows
}

/// A letter's forms take their ids in turn. So what they posted can be found again even if it settles nothing, and two
/// people with the same form open cannot both post. Returns the first id that is free.
async fn add_posted_from(tx: &mut ReadTx, (subject, letter): (Uuid, i64), facts: &mut Vec<Fact>) -> Result<Uuid> {
    let mut id = Uuid::new_v5(&subject, format!("the forms of letter {letter}").as_bytes());
    loop {
        let keys: Vec<_> = (0..ROWS_MAX).map(|row| Key::new(OperationKind::Adjustment, row_id(id, row))).collect();
        let posted = facts_by_key(tx, &keys).await?;
        if posted.is_empty() {
            facts.sort_unstable_by_key(|fact| fact.position);
            facts.dedup_by_key(|fact| fact.position);
            return Ok(id);
        }
        facts.extend(posted);
        id = Uuid::new_v5(&id, b"next");
    }
}

fn posted(fact: &Fact, reversed_at: Option<i64>) -> Option<Posted> {
    let (Origin::Manual { actor, reason, .. }, [debit, credit]) =
        (Origin::clone(&fact.origin), fact.transaction.entries())
    else {
        return None;
    };
    let [debit, credit] = [debit, credit].map(|entry| Labels::default().account(entry.account));
    let note = fact.concerns.settles.is_none().then(|| Worded::new("not in the letter's place", "не вместо сообщения"));
    Some(Posted {
        position: fact.position,
        occurred_at: Time(fact.occurred_at),
        debit,
        credit,
        amount: Money(fact.transaction.total()),
        actor,
        reason,
        note,
        reversed_at,
    })
}
