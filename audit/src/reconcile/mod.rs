//! Holds the wallet against an outside record, in both directions, exactly.

mod balances;
mod balances_file;
mod events;
mod register;
mod sums;

use foldhash::{HashMap, HashSet, HashSetExt};
use kernel_sheets::{
    Lang, Words,
    report::{Sink, section},
    row,
};
use kernel_store::Snapshot;
use uuid::Uuid;
use wallet_domain::{Kopecks, letter::State, named_enum};
use wallet_posting::letters::{Letter, LetterFilter, Listing, concerns_of};

pub use self::{
    balances::BalanceCheck,
    balances_file::BalancesFile,
    events::Dump,
    register::{Headings, Register},
};
use crate::{Labels, Money, Result, Worded, vocabulary::russian};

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
    Difference("difference", Words("Differences", "Расхождения"), optional: number) {
        /// A total's row has none.
        id: Option<Uuid> = ("Id", "Идентификатор"),
        words: &'static str = ("Result", "Результат"),
        /// For an id that is repeated, the sum of its rows.
        file_amount: Option<Money> = ("In the file, ₽", "В файле, ₽"),
        wallet_amount: Option<Money> = ("In the wallet, ₽", "В кошельке, ₽"),
        letter_id: Option<i64> = ("Dead letter", "Непроведённое сообщение"),
        note: Option<Worded> = ("Note", "Примечание"),
        number: Option<String> = ("Number", "Номер"),
        result: &'static str,
    }
}

row! {
    Tally("tally", Words("Summary", "Сводка")) {
        matched: i64 = ("Matched", "Совпало"),
        amount_differs: i64 = ("Amount differs", "Сумма отличается"),
        missing_in_wallet: i64 = ("Missing in the wallet", "Нет в кошельке"),
        missing_in_file: i64 = ("Missing in the file", "Нет в файле"),
        repeated_in_file: i64 = ("Repeated in the file", "Повтор в файле"),
        total_differs: i64 = ("Total differs from its rows", "Итог не равен сумме строк"),
    }
}

/// There may be millions of differences, so each becomes a row only as it is written.
pub struct Reconciliation {
    lang: Lang,
    matched: i64,
    listed: Vec<Mismatch>,
    /// What the file lacks.
    unlisted: Vec<(Uuid, Kopecks)>,
    wrong_totals: Vec<Difference>,
    letters: HashMap<Uuid, Letter>,
    labels: Labels,
}

/// How one of the file's ids differs.
struct Mismatch {
    id: Uuid,
    finding: Finding,
    file: Option<Kopecks>,
    wallet: Option<Kopecks>,
    note: Option<Box<str>>,
}

impl Reconciliation {
    fn new(lang: Lang) -> Self {
        let (matched, listed, unlisted, wrong_totals, letters, labels) = Default::default();
        Self { lang, matched, listed, unlisted, wrong_totals, letters, labels }
    }

    /// Tells of each id once, and returns them all.
    fn drop_repeats(&mut self) -> HashSet<Uuid> {
        let mut told = HashSet::with_capacity(self.differences_count());
        self.listed.retain(|mismatch| told.insert(mismatch.id));
        self.unlisted.retain(|(id, _)| told.insert(*id));
        told
    }

    async fn with_numbers(mut self, tx: &mut Snapshot) -> Result<Self> {
        let listed = self.listed.iter().map(|mismatch| mismatch.id);
        let ids: Vec<_> = listed.chain(self.unlisted.iter().map(|(id, _)| *id)).collect();
        self.labels = Labels::of(tx, ids).await?;
        Ok(self)
    }

    pub fn differences_count(&self) -> usize {
        self.listed.len() + self.unlisted.len() + self.wrong_totals.len()
    }

    /// The file's ids in its order, then those that it lacks, then its totals.
    pub fn differences(&self) -> impl Iterator<Item = Difference> {
        let row = |id, finding, amounts, note: Option<&str>| {
            let letter = self.letters.get(&id);
            Difference {
                id: Some(id),
                letter_id: letter.map(|letter| letter.id),
                note: note.map(|note| note.to_owned().into()).or(letter.map(cause)),
                number: self.labels.number(Some(id)),
                ..Difference::new(finding, amounts, self.lang)
            }
        };
        let listed = self.listed.iter().map(move |it| row(it.id, it.finding, [it.file, it.wallet], it.note.as_deref()));
        let unlisted =
            self.unlisted.iter().map(move |&(id, amount)| row(id, Finding::MissingInFile, [None, Some(amount)], None));
        listed.chain(unlisted).chain(self.wrong_totals.iter().cloned())
    }

    fn tally(&self) -> Tally {
        let count = |finding| self.listed.iter().filter(|it| it.finding == finding).count() as i64;
        Tally {
            matched: self.matched,
            amount_differs: count(Finding::AmountDiffers),
            missing_in_wallet: count(Finding::MissingInWallet),
            missing_in_file: self.unlisted.len() as i64,
            repeated_in_file: count(Finding::RepeatedInFile),
            total_differs: self.wrong_totals.len() as i64,
        }
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        if self.differences_count() > 0 {
            let numbered = self.differences().find(|difference| difference.number.is_some());
            sink.begin(Difference::SECTION.fitted_to(numbered.as_slice()))?;
            self.differences().try_for_each(|difference| sink.row(&difference))?;
        }
        section(sink, &[self.tally()])?;
        Ok(sink.finish()?)
    }
}

impl Difference {
    fn new(finding: Finding, file_and_wallet: [Option<Kopecks>; 2], lang: Lang) -> Self {
        let words = lang.say(Tally::SECTION.columns[finding as usize + 1].1);
        let [file_amount, wallet_amount] = file_and_wallet.map(|amount| amount.map(Money));
        let (id, letter_id, note, number) = Default::default();
        Self { id, words, file_amount, wallet_amount, letter_id, note, number, result: finding.name() }
    }
}

pub(crate) fn cause(letter: &Letter) -> Worded {
    let (code, state) = (letter.refusal().code.name(), letter.status.name());
    Worded::new(format!("{code} ({state})"), format!("{} ({})", russian(code), russian(state).to_lowercase()))
}

/// The oldest letter that is open, or else dismissed, for each wanted id that it names.
pub(crate) async fn letters_about(
    tx: &mut Snapshot,
    is_wanted: impl Fn(Uuid) -> bool + Send + Sync,
) -> Result<HashMap<Uuid, Letter>> {
    let (mut found, mut group) = (HashMap::default(), ([0; 32], None));
    for state in [State::Open, State::Dismissed] {
        let mut listing = Listing::new(tx, LetterFilter { state: Some(state), ..LetterFilter::default() }, 0).await?;
        while let Some(page) = listing.next_page(tx).await? {
            for letter in page {
                // The items of one order follow each other, and its message is read once.
                if group.0 != letter.message_hash {
                    let concerns = concerns_of(tx, &letter).await?;
                    group = (letter.message_hash, concerns.receipt.or(concerns.payout_order));
                }
                for id in [letter.source_id, letter.key().map(|key| key.source), group.1]
                    .into_iter()
                    .flatten()
                    .filter(|id| is_wanted(*id))
                {
                    found.entry(id).or_insert_with(|| letter.clone());
                }
            }
        }
    }
    Ok(found)
}
