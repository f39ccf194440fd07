//! What a statement's lines name: by the directory's numbers, by the documents of payments made by hand, or by Guid.

use std::collections::BTreeSet;

use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{Line, Numbers, possible_numbers, spellings},
};
use wallet_journal::Scan;
use wallet_posting::directory;
use wallet_projections::manual_facts;

use crate::Result;

/// Looked up at a time, since a long statement's purposes hold millions of words that may be numbers.
const PART_NUMBERS: usize = 20_000;

/// A payment's document is looked for this far from the statement's days.
const DOCUMENT_DAYS: u64 = 92;

/// For each line.
pub(super) async fn ids(tx: &mut ReadTx, lines: &[Line], [first, last]: [Day; 2]) -> Result<Vec<Box<[Uuid]>>> {
    let mut numbers = from_directory(tx, lines).await?;
    let by_hand = manual_facts(tx, first.days_back(DOCUMENT_DAYS), last.days_on(DOCUMENT_DAYS)).await?;
    let mut scan = Scan::over(by_hand.into_iter().map(|(position, _)| (position, position)).collect());
    while let Some(page) = scan.next_page(tx).await? {
        page.iter()
            .filter_map(|it| Some((it.fact.origin.document()?, it.fact.key.source)))
            .for_each(|(number, id)| numbers.add(number, id));
    }
    Ok(lines.iter().map(|line| Box::from_iter(numbers.found_in(&line.purpose))).collect())
}

/// The directory has the number of every receipt there has been, so only those that the lines may have are read.
async fn from_directory(tx: &mut ReadTx, lines: &[Line]) -> Result<Numbers> {
    let (lengths, mut numbers, mut wanted) =
        (directory::number_lengths(tx).await?, Numbers::default(), BTreeSet::new());
    for line in lines {
        for text in spellings(&line.purpose) {
            for number in possible_numbers(&text, &lengths) {
                if !numbers.has(number) {
                    wanted.insert(number.to_owned());
                }
                if wanted.len() == PART_NUMBERS {
                    look_up(tx, std::mem::take(&mut wanted), &mut numbers).await?;
                }
            }
        }
    }
    look_up(tx, wanted, &mut numbers).await.map(|()| numbers)
}

async fn look_up(tx: &mut ReadTx, wanted: BTreeSet<String>, numbers: &mut Numbers) -> Result<()> {
    directory::numbered(tx, &wanted).await?.iter().for_each(|(id, number)| numbers.add(number, *id));
    Ok(())
}
