//! The dead letters that may explain a difference.

use foldhash::HashMap;
use kernel_store::ReadTx;
use kernel_values::{Phrase, phrase};
use uuid::Uuid;
use wallet_domain::{letter::State, term};
use wallet_posting::letters::{Letter, Listing, concerns_of};

use crate::{Period, Result};

/// A dismissed letter is looked for this far from the period: 92 days.
const NEAR_MICROS: i64 = 92 * 86_400 * 1_000_000;

pub(crate) fn cause(letter: &Letter) -> Phrase {
    let (code, state) = (letter.refusal().code.name(), letter.status.name());
    phrase!("letter-cause", code = term(code), state = term(state))
}

/// The oldest letter that is open, or else dismissed, for each wanted id that it names.
pub(crate) async fn letters_about(
    tx: &mut ReadTx,
    period: Period,
    is_wanted: impl Fn(Uuid) -> bool + Send + Sync,
) -> Result<HashMap<Uuid, Letter>> {
    let mut found = HashMap::default();
    let keep = |id, letter: &Letter| {
        if is_wanted(id) {
            found.entry(id).or_insert_with(|| letter.clone());
        }
        Ok(())
    };
    each_letter(tx, period, keep).await.map(|()| found)
}

/// Each id that a letter names, with that letter: the open ones from the oldest, and then the dismissed.
pub(super) async fn each_letter(
    tx: &mut ReadTx,
    period: Period,
    mut each: impl FnMut(Uuid, &Letter) -> Result<()> + Send,
) -> Result<()> {
    let (start, end) = period.micros();
    let mut group = ([0; 32], None);
    for state in [State::Open, State::Dismissed] {
        let mut listing =
            Listing::of_times(tx, state, (start.saturating_sub(NEAR_MICROS), end.saturating_add(NEAR_MICROS))).await?;
        while let Some(page) = listing.next_page(tx).await? {
            for letter in page {
                // The items of one order follow each other, and its message is read once.
                if group.0 != letter.message_hash {
                    let concerns = concerns_of(tx, &letter).await?;
                    group = (letter.message_hash, concerns.receipt.or(concerns.payout_order));
                }
                let ids = [letter.source_id, letter.key().map(|key| key.source), group.1];
                ids.into_iter().flatten().try_for_each(|id| each(id, &letter))?;
            }
        }
    }
    Ok(())
}
