//! What a reconciliation finds. There may be millions of differences, so they are kept in scratch tables.

use kernel_sheets::{
    report::{Row as _, Sink, section},
    row,
};
use kernel_store::{ReadTx, Row, Scratch, StoreError, values};
use kernel_values::{Phrase, words};
use uuid::Uuid;
use wallet_domain::{Kopecks, named_enum};
use wallet_posting::{directory, letters::Letter};

use super::letters::cause;
use crate::{Money, Result};

/// Whose labels are in memory at once.
const PART_IDS: i64 = 20_000;
/// Rows are told of in the order in which they were added.
const TABLES: &str = "
    CREATE TABLE differences (id UNIQUE, finding, in_file, in_wallet, note, letter, phrase, number);
    CREATE TABLE unlisted (id, sort, amount)";
const SELECT: &str = "SELECT id, finding, in_file, in_wallet, note, letter, phrase, number FROM differences";

named_enum! {
    pub enum Finding {
        AmountDiffers = "amount-differs",
        MissingInWallet = "missing-in-wallet",
        MissingInFile = "missing-in-file",
        RepeatedInFile = "repeated-in-file",
        TotalDiffers = "total-differs",
    }
}

row! {
    Difference("difference", words!("differences"), optional: number) {
        /// A total's row has none.
        id: Option<Uuid> = "id",
        words: Phrase = "result",
        /// For an id that is repeated, the sum of its rows.
        file_amount: Option<Money> = "in-file-rubles",
        wallet_amount: Option<Money> = "in-wallet-rubles",
        letter_id: Option<i64> = "dead-letter",
        note: Option<Phrase> = "note",
        number: Option<String> = "number",
        result: &'static str,
    }
}

row! {
    Tally("tally", words!("summary")) {
        matched: i64 = "matched",
        amount_differs: i64 = "amount-differs",
        missing_in_wallet: i64 = "missing-in-wallet",
        missing_in_file: i64 = "missing-in-file",
        repeated_in_file: i64 = "repeated-in-file",
        total_differs: i64 = "total-differs-from-its-rows",
    }
}

pub struct Reconciliation {
    pub(super) matched: i64,
    /// For each finding.
    counts: [u64; Finding::ALL.len()],
    tables: Scratch,
}

/// How one of the file's ids, or else one of its totals, differs.
pub(super) struct Mismatch {
    pub id: Option<Uuid>,
    pub finding: Finding,
    pub file: Option<Kopecks>,
    pub wallet: Option<Kopecks>,
    pub note: Option<Phrase>,
}

impl Reconciliation {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { matched: 0, counts: Default::default(), tables: Scratch::new(TABLES)? })
    }

    /// Each id is told of once. A referral's approval and its cancellation have one id, and a contradiction in either
    /// is the one to tell of.
    pub(super) fn add(&mut self, Mismatch { id, finding, file, wallet, note }: Mismatch) -> Result<()> {
        if finding == Finding::RepeatedInFile {
            let sql = "DELETE FROM differences WHERE id = $1 AND finding <> $2 RETURNING finding";
            for lesser in self.tables.fetch(sql, &values![id, finding.name()], |row| row.named::<Finding>(0))? {
                self.counts[lesser as usize] -= 1;
            }
        }
        let sql = "INSERT OR IGNORE INTO differences (id, finding, in_file, in_wallet, note, phrase)
                   VALUES ($1, $2, $3, $4, $5, $6)";
        let (note, phrase) = note.map(|note| (note.to_string(), note.stored())).unzip();
        self.counts[finding as usize] +=
            self.tables.execute(sql, &values![id, finding.name(), file, wallet, note.as_deref(), phrase.as_deref()])?;
        Ok(())
    }

    /// Notes an amount that the file lacks, for [`Self::add_unlisted`]. Those of one id and `sort` add up;
    /// the number means nothing else.
    pub(super) fn note_unlisted(&mut self, id: Uuid, sort: i64, amount: Kopecks) -> Result<()> {
        self.tables.execute("INSERT INTO unlisted VALUES ($1, $2, $3)", &values![id, sort, amount])?;
        Ok(())
    }

    pub(super) fn add_unlisted(&mut self) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO differences (id, finding, in_wallet)
                   SELECT id, $1, sum(amount) FROM unlisted GROUP BY id, sort HAVING sum(amount) <> 0 ORDER BY min(rowid)";
        self.counts[Finding::MissingInFile as usize] +=
            self.tables.execute(sql, &values![Finding::MissingInFile.name()])?;
        Ok(())
    }

    /// Puts the letter beside the id's difference, if there is one and it has no letter yet.
    pub(super) fn name_letter(&mut self, id: Uuid, letter: &Letter) -> Result<()> {
        let sql = "UPDATE differences SET letter = $2, note = coalesce(note, $3), phrase = coalesce(phrase, $4)
                   WHERE id = $1 AND letter IS NULL";
        let cause = cause(letter);
        self.tables.execute(sql, &values![id, letter.id, cause.to_string().as_str(), cause.stored().as_str()])?;
        Ok(())
    }

    pub(super) async fn with_numbers(self, tx: &mut ReadTx) -> Result<Self> {
        let mut after = Uuid::nil();
        loop {
            let sql = "SELECT id FROM differences WHERE id > $1 ORDER BY id LIMIT $2";
            let ids: Vec<Uuid> = self.tables.fetch(sql, &values![after, PART_IDS], |row| row.get(0))?;
            let Some(&last) = ids.last() else { return Ok(self) };
            for (id, label) in directory::labels_of(tx, ids).await? {
                let sql = "UPDATE differences SET number = $2 WHERE id = $1";
                self.tables.execute(sql, &values![id, label.number.as_deref()])?;
            }
            after = last;
        }
    }

    pub fn differences_count(&self) -> usize {
        usize::try_from(self.counts.iter().sum::<u64>()).unwrap_or(usize::MAX)
    }

    /// The file's ids in its order, then those that it lacks, then its totals.
    pub fn each_difference<E: From<StoreError>>(
        &self,
        mut each: impl FnMut(Difference) -> Result<(), E>,
    ) -> Result<(), E> {
        self.tables.for_each(&format!("{SELECT} ORDER BY rowid"), &[], |row| each(self.difference(row)?))
    }

    fn difference(&self, row: Row) -> Result<Difference, StoreError> {
        let finding: Finding = row.named(1)?;
        let money = |column| row.get::<Option<i64>>(column).map(|amount| amount.map(Kopecks).map(Money));
        let (note, phrase) = (row.get::<Option<&str>>(4)?, row.get(6)?);
        Ok(Difference {
            id: row.get(0)?,
            words: Tally::SECTION.columns[finding as usize + 1].1.into(),
            file_amount: money(2)?,
            wallet_amount: money(3)?,
            letter_id: row.get(5)?,
            note: note.map(|note| Phrase::restore(note, phrase, &[&crate::WORDS, &wallet_domain::WORDS])),
            number: row.get(7)?,
            result: finding.name(),
        })
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        if self.differences_count() > 0 {
            let sql = format!("{SELECT} WHERE number IS NOT NULL LIMIT 1");
            let numbered = self.tables.fetch(&sql, &[], |row| Ok(self.difference(row)?.cells()))?;
            sink.begin(Difference::SECTION.fitted_to(numbered))?;
            self.each_difference(|difference| Ok::<_, crate::Error>(sink.row(&difference)?))?;
        }
        let count = |finding: Finding| self.counts[finding as usize].cast_signed();
        let tally = Tally {
            matched: self.matched,
            amount_differs: count(Finding::AmountDiffers),
            missing_in_wallet: count(Finding::MissingInWallet),
            missing_in_file: count(Finding::MissingInFile),
            repeated_in_file: count(Finding::RepeatedInFile),
            total_differs: count(Finding::TotalDiffers),
        };
        section(sink, &[tally])?;
        Ok(sink.finish()?)
    }
}
