//! Saved bank statements: their payments, each once, and the days that they cover.

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Row, Rows, StoreError, Tx, values};
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution, Day, Kopecks,
    bank::{Line, Payment, Stretch, find_among},
};

use crate::{
    Writer,
    log_of_actions::detail_of,
    periods, record,
    step::{Mode, Plan, Result, Why, digest_of},
};

const COLUMNS: &str = "line_id, day, flow, amount, purpose, counterparty, is_transfer, account, inn, document";

/// What saving or deleting does to the lines of some days.
#[derive(Clone, Copy, Debug)]
pub struct Saved {
    pub from: Day,
    pub to: Day,
    /// Added, or deleted.
    pub lines: usize,
    /// Of the statement's, those that were saved before.
    pub known: usize,
    /// Lines that were saved for its days and account, and that it lacks.
    pub absent: usize,
}

/// What a file gives to be saved.
pub struct Statement {
    pub days: [Day; 2],
    pub lines: Vec<Line>,
    pub not_carried_out: Vec<Line>,
    /// Those of its days that it gives balances for.
    pub stretches: Vec<Stretch>,
}

impl Plan for Saved {
    fn digest(&self) -> Uuid {
        digest_of(self)
    }
}

fn line(row: Row) -> Result<Line, StoreError> {
    Ok(Line {
        id: row.get(0)?,
        number: None,
        payment: Payment { day: row.named(1)?, flow: row.named(2)?, amount: row.kopecks(3)? },
        purpose: row.get(4)?,
        counterparty: row.get(5)?,
        is_transfer: row.get::<i64>(6)? != 0,
        account: row.get(7)?,
        inn: row.get(8)?,
        document: row.get(9)?,
    })
}

pub async fn count(tx: &mut ReadTx, days: [Day; 2]) -> Result<usize, StoreError> {
    let [from, to] = days.map(|day| day.to_string());
    let sql = "SELECT count(*) FROM bank_lines WHERE day >= $1 AND day <= $2";
    Ok(tx.fetch_one(sql, &values![&*from, &*to]).await?.get::<i64>(0)?.try_into().unwrap_or_default())
}

/// In an order that is the same in every store.
pub async fn lines(tx: &mut ReadTx, days: [Day; 2]) -> Result<Vec<Line>, StoreError> {
    let [from, to] = days.map(|day| day.to_string());
    let sql = format!("SELECT {COLUMNS} FROM bank_lines WHERE day >= $1 AND day <= $2");
    let mut found = tx.fetch(&sql, &values![&*from, &*to], line).await?;
    found.sort_unstable_by_key(|line| (line.payment.day, line.id));
    Ok(found)
}

pub async fn by_ids(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, Line>, StoreError> {
    let sql = format!("SELECT {COLUMNS} FROM given CROSS JOIN bank_lines WHERE line_id = wanted");
    Ok(tx.fetch_by_ids(ids, &sql, line).await?.into_iter().filter_map(|line| Some((line.id?, line))).collect())
}

/// All of them. There are at most a few for each day.
pub async fn stretches(tx: &mut ReadTx) -> Result<Vec<Stretch>, StoreError> {
    let read = |row: Row| {
        let [opening, closing] = [row.get::<Option<i64>>(3)?, row.get(4)?].map(|balance| balance.map(Kopecks));
        Ok(Stretch { account: row.get(0)?, from: row.named(1)?, to: row.named(2)?, opening, closing, line: None })
    };
    tx.fetch("SELECT account, first_day, last_day, opening, closing FROM bank_days ORDER BY first_day", &[], read).await
}

async fn replace_stretches(tx: &mut Tx, all: &[Stretch]) -> Result<(), StoreError> {
    let days: Vec<_> = all.iter().map(|it| [it.from, it.to].map(|day| day.to_string())).collect();
    let rows = all.iter().zip(&days).map(|(it, [from, to])| {
        values![it.account.as_deref(), &**from, &**to, it.opening.map(|it| it.0), it.closing.map(|it| it.0)]
    });
    tx.run("DELETE FROM bank_days").await?;
    tx.insert("bank_days", &Rows::of("account, first_day, last_day, opening, closing", rows)).await
}

/// Ids follow from what the lines say, so a statement that is deleted and saved again keeps its decisions.
fn with_ids(new: Vec<&Line>, saved: &[Line]) -> Vec<Line> {
    let taken: HashSet<_> = saved.iter().filter_map(|line| line.id).collect();
    let mut counts = HashMap::<_, u64>::default();
    let identified = |line: &Line| {
        let Line { payment: Payment { flow, day, amount }, purpose, account, inn, document, .. } = line;
        let said = serde_json::json!([flow.name(), day.to_string(), amount.0, purpose, account, inn, document]);
        let alike = Uuid::new_v5(&Uuid::nil(), said.to_string().as_bytes());
        let count = counts.entry(alike).or_default();
        let mut ids =
            (*count..).inspect(|place| *count = place + 1).map(|place| Uuid::new_v5(&alike, &place.to_be_bytes()));
        Line { id: ids.find(|id| !taken.contains(id)), ..line.clone() }
    };
    new.into_iter().map(identified).collect()
}

async fn write(tx: &mut Tx, lines: &[Line]) -> Result<(), StoreError> {
    let days: Vec<_> = lines.iter().map(|line| line.payment.day.to_string()).collect();
    let rows = lines.iter().zip(&days).map(|(line, day)| {
        let Line { id, payment: Payment { flow, amount, .. }, purpose, counterparty, is_transfer, .. } = line;
        let [account, inn, document] = [&line.account, &line.inn, &line.document].map(Option::as_deref);
        values![
            *id,
            &**day,
            flow.name(),
            amount.0,
            &**purpose,
            &**counterparty,
            i64::from(*is_transfer),
            account,
            inn,
            document
        ]
    });
    let complete =
        "ON CONFLICT (line_id) DO UPDATE SET counterparty = excluded.counterparty, is_transfer = excluded.is_transfer,
                        account = excluded.account, inn = excluded.inn, document = excluded.document";
    tx.upsert("bank_lines", &Rows::of(COLUMNS, rows), complete).await
}

/// No later close would look at a payment that is added to a period whose proof is on record.
async fn require_unproven(tx: &mut ReadTx, new: &[&Line]) -> Result<()> {
    let standing = periods::closes(tx).await?.into_iter().filter(|close| close.reopening.is_none());
    for days in standing.filter_map(|close| Some(close.bank?.from..=close.to)) {
        if let Some(day) = new.iter().map(|line| line.payment.day).find(|day| days.contains(day)) {
            return Err(Why::Conflict.because(phrase!("new-payment-in-proven-period", day)));
        }
    }
    Ok(())
}

impl Writer {
    /// Adds the lines that are new, and completes those that it says more about.
    pub async fn save_statement(&mut self, given: &Statement, by: &Attribution, mode: Mode) -> Result<Saved> {
        let (mut tx, [from, to]) = (self.db().lock().await?, given.days);
        let saved = lines(&mut tx, given.days).await?;
        let found = find_among(&given.lines, &saved);
        let new: Vec<_> = given.lines.iter().zip(&found).filter(|(_, at)| at.is_none()).map(|(line, _)| line).collect();
        require_unproven(&mut tx, &new).await?;

        let known: HashSet<_> = found.iter().flatten().collect();
        let accounts: HashSet<_> = given.lines.iter().chain(&given.not_carried_out).map(|line| &line.account).collect();
        let is_absent = |(at, line): &(usize, &Line)| {
            !known.contains(at)
                && (line.account.is_none() || accounts.contains(&line.account) || accounts.contains(&None))
        };
        let absent: Vec<_> = saved.iter().enumerate().filter(is_absent).map(|(_, line)| line.clone()).collect();
        if let Some(day) =
            find_among(&given.not_carried_out, &absent).into_iter().flatten().map(|at| absent[at].payment.day).min()
        {
            return Err(Why::Conflict.because(phrase!("saved-payment-was-not-carried-out", day)));
        }
        let plan = Saved { from, to, lines: new.len(), known: known.len(), absent: absent.len() };
        if !mode.commits(&plan)? {
            return Ok(plan);
        }
        let mut written = with_ids(new, &saved);
        written.extend(given.lines.iter().zip(&found).filter_map(|(line, at)| saved[(*at)?].completed_by(line)));
        // In this order, each page of the index is visited once.
        written.sort_unstable_by_key(|line| line.id);
        write(&mut tx, &written).await?;
        // One that adds nothing and lacks something is the older, and its balances are out of date.
        let balances = given.stretches.iter().filter(|_| plan.lines > 0 || plan.absent == 0).cloned();
        let covered: Vec<_> =
            balances.chain([Stretch { account: None, from, to, opening: None, closing: None, line: None }]).collect();
        let before = stretches(&mut tx).await?;
        replace_stretches(&mut tx, &Stretch::superseding(before, &covered)).await?;
        let detail = detail_of(&phrase!("statement-saved", from, to, lines = plan.lines));
        record(&mut tx, ActionKind::BankSave, by, Some(detail)).await?;
        Ok(tx.commit().await.map(|()| plan)?)
    }

    /// For a file that was saved by mistake. What a close has recorded stays.
    pub async fn forget_statements(&mut self, [from, to]: [Day; 2], by: &Attribution, mode: Mode) -> Result<Saved> {
        let mut tx = self.db().lock().await?;
        if let Some(last) = periods::closed(&mut tx).await?.0.filter(|last| from <= *last) {
            return Err(Why::Conflict.because(phrase!("statements-of-closed-period", last)));
        }
        let plan = Saved { from, to, lines: count(&mut tx, [from, to]).await?, known: 0, absent: 0 };
        if !mode.commits(&plan)? {
            return Ok(plan);
        }
        let [first, last] = [from, to].map(|day| day.to_string());
        tx.execute("DELETE FROM bank_lines WHERE day >= $1 AND day <= $2", &values![&*first, &*last]).await?;
        let left: Vec<_> = stretches(&mut tx).await?.iter().flat_map(|it| it.without([from, to])).collect();
        replace_stretches(&mut tx, &left).await?;
        let detail = detail_of(&phrase!("statements-deleted", from, to, lines = plan.lines));
        record(&mut tx, ActionKind::BankForget, by, Some(detail)).await?;
        Ok(tx.commit().await.map(|()| plan)?)
    }
}
