//! Holds the wallet against an outside record, in both directions, exactly.

mod balances;
mod balances_file;
mod events;
mod register;
mod sums;

use foldhash::HashMap;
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

#[derive(Debug, Default)]
pub struct Reconciliation {
    pub matched: i64,
    /// The file's ids in its order, then those that it lacks.
    pub differences: Vec<Difference>,
}

impl Reconciliation {
    async fn with_numbers(mut self, tx: &mut Snapshot) -> Result<Self> {
        let labels = Labels::of(tx, self.differences.iter().filter_map(|difference| difference.id)).await?;
        self.differences.iter_mut().for_each(|difference| difference.number = labels.number(difference.id));
        Ok(self)
    }

    pub fn tally(&self) -> Tally {
        let count = |finding: Finding| self.differences.iter().filter(|it| it.result == finding.name()).count() as i64;
        let [amount_differs, missing_in_wallet, missing_in_file, repeated_in_file, total_differs] =
            Finding::ALL.map(count);
        Tally {
            matched: self.matched,
            amount_differs,
            missing_in_wallet,
            missing_in_file,
            repeated_in_file,
            total_differs,
        }
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        section(sink, &self.differences)?;
        section(sink, &[self.tally()])?;
        Ok(sink.finish()?)
    }
}

impl Difference {
    fn new(id: Uuid, finding: Finding, file: Option<Kopecks>, wallet: Option<Kopecks>, lang: Lang) -> Self {
        let words = lang.say(Tally::SECTION.columns[finding as usize + 1].1);
        let (file_amount, wallet_amount) = (file.map(Money), wallet.map(Money));
        Self {
            id: Some(id),
            words,
            file_amount,
            wallet_amount,
            letter_id: None,
            note: None,
            number: None,
            result: finding.name(),
        }
    }

    fn with_letter(self, letter: Option<&Letter>) -> Self {
        Self { letter_id: letter.map(|letter| letter.id), note: self.note.or(letter.map(cause)), ..self }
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
