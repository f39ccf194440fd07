use std::io::{BufRead, BufReader, Read};

use foldhash::HashSet;
use kernel_store::{Locked, StoreError, Tx};
use sha2::{Digest, Sha256};
use wallet_journal::{self as journal, Head, Record};
use wallet_projections::WalletDb;

use super::{
    Imported, TransferError, actions,
    error::Result,
    line::{Line, VERSION},
    refill::Refill,
    state::{Table, Values},
};
use crate::letters::{self, table, upgrade};

/// Room for the largest message that a letter can keep, in hex.
const LINE_BYTES_MAX: u64 = 256 << 20;
/// Of a table's rows, held in memory before they are written.
const STEP_BYTES: usize = 8 << 20;

/// What to take from a copy, besides its facts.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub state: bool,
    pub actions: bool,
}

/// Brings an empty or older store up to a copy. Its state, if wanted, takes the place of the store's.
pub async fn import(db: &WalletDb, copy: impl Read, wanted: Wanted) -> Result<Imported> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(copy);
    let mut lines = Lines { text: BufReader::new(text), number: 0, line: Vec::new() };
    let (version, has_state) = match lines.next()? {
        Some(Line::WalletJournal { version: version @ 1..=VERSION, with_state }) => (version, with_state),
        Some(Line::WalletJournal { .. }) => return Err(lines.bad("names a format that is newer than this program")),
        _ => return Err(lines.bad("is not the start of a `wallet journal export`")),
    };
    let mut refill = Refill::begin(db).await?;
    let mut line = lines.next()?;
    while let Some(Line::Fact(fact)) = line {
        refill.add(Record::try_from(*fact).map_err(TransferError::Broken)?).await?;
        line = lines.next()?;
    }
    refill.finish().await?;
    let (mut copied_actions, mut last_action) = (Vec::new(), Head::default());
    while let Some(Line::Action(action)) = line {
        let action = action.read().ok_or_else(|| lines.bad("holds an action that cannot be read"))?;
        last_action = journal::actions::extended(last_action, &action);
        copied_actions.extend(wanted.actions.then_some(action));
        line = lines.next()?;
    }

    let with_state = has_state && wanted.state && !refill.is_ahead();
    let tables = Table::all(&mut refill.tx).await?;
    let own_letters = if with_state { clear_state(&mut refill.tx, &tables).await? } else { HashSet::default() };
    let (mut hasher, mut step) = (Sha256::new(), Step::default());
    while let Some(Line::Row { table, values }) = line {
        hasher.update(lines.line.trim_ascii());
        let table =
            tables.iter().find(|known| known.name == table).ok_or_else(|| lines.bad("names an unknown table"))?;
        if with_state {
            step.add(&mut refill.tx, table, values, lines.line.len())
                .await
                .map_err(|error| lines.unstorable(&error))?;
        }
        line = lines.next()?;
    }
    let Some(Line::End { position, hash, state_hash, actions_hash }) = line else {
        return Err(lines.bad("is not the copy's last line, which was expected: the copy is cut short or out of order"));
    };
    let hash = hash.parse().map_err(|_| lines.bad("holds no hash"))?;
    refill.copy.check_end(Head { position, hash }).map_err(TransferError::Broken)?;
    if hex::encode(hasher.finalize()) != state_hash {
        return Err(lines.bad("shows that a letter, offset or cursor above it was changed"));
    }
    if wanted.actions && actions_hash.unwrap_or(Head::default().hash.to_string()) != last_action.hash.to_string() {
        return Err(lines.bad("shows that an action above it was changed"));
    }
    if lines.next()?.is_some() {
        return Err(lines.bad("comes after the copy's end"));
    }
    step.write(&mut refill.tx).await.map_err(|error| lines.unstorable(&error))?;
    if let Some((id, ..)) = own_letters.difference(&table::marks(&mut refill.tx).await?).min() {
        return Err(TransferError::Diverged(format!(
            "the copy lacks its letter {id}, or that letter's dismissal (see --facts-only)"
        )));
    }
    let adds_facts = refill.adds_facts();
    actions::merge(&mut refill.tx, copied_actions, with_state, adds_facts).await?;
    if with_state {
        let last_letter = letters::last_id(&mut refill.tx).await?;
        table::note_last_made(&mut refill.tx, last_letter).await?;
    }
    if with_state && (version == 1 || !wanted.actions) {
        upgrade::all(&mut refill.tx).await?;
    }
    Ok(Imported { with_state, ..refill.commit().await? })
}

async fn clear_state(tx: &mut Locked, tables: &[Table]) -> Result<HashSet<table::Mark>, StoreError> {
    let had = table::marks(tx).await?;
    for table in tables {
        tx.run(&format!("DELETE FROM {}", table.name)).await?;
    }
    journal::renew_stamp(tx).await?;
    Ok(had)
}

/// Rows of one table, held to be written together.
#[derive(Default)]
struct Step<'t> {
    table: Option<&'t Table>,
    rows: Vec<Values>,
    bytes: usize,
}

impl<'t> Step<'t> {
    async fn add(&mut self, tx: &mut Tx, table: &'t Table, row: Values, bytes: usize) -> Result<(), StoreError> {
        if self.bytes > STEP_BYTES || self.table.is_some_and(|held| held.name != table.name) {
            self.write(tx).await?;
        }
        self.rows.push(row);
        (self.table, self.bytes) = (Some(table), self.bytes + bytes);
        Ok(())
    }

    async fn write(&mut self, tx: &mut Tx) -> Result<(), StoreError> {
        let Self { table: Some(table), rows, .. } = std::mem::take(self) else { return Ok(()) };
        table.insert(tx, &rows).await
    }
}

struct Lines<R> {
    text: R,
    number: u64,
    line: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Result<Option<Line>> {
        loop {
            self.line.clear();
            self.number += 1;
            if self.text.by_ref().take(LINE_BYTES_MAX).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            if !self.line.trim_ascii().is_empty() {
                // serde's own message would quote the value, which may be an amount.
                let unreadable = |error: serde_json::Error| {
                    self.bad(format!("is not a line of a `wallet journal export` (column {})", error.column()))
                };
                return serde_json::from_slice(&self.line).map_err(unreadable);
            }
        }
    }

    fn unstorable(&self, error: &StoreError) -> TransferError {
        self.bad(format!("follows a row that cannot be stored, and may have been changed ({error})"))
    }

    fn bad(&self, fault: impl Into<String>) -> TransferError {
        TransferError::BadLine { line: self.number, fault: fault.into() }
    }
}
