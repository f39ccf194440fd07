//! From a table's opening and closing balances to the days that each pair is of.

use kernel_values::{Phrase, phrase};
use wallet_domain::{Day, Kopecks, bank::Stretch};

use super::statement::BankStatement;

pub struct Balance {
    /// `None` above the header.
    pub row: Option<u64>,
    /// How many payments stand above it.
    pub place: usize,
    pub day: Option<Day>,
    /// `None` where only its day tells.
    pub is_opening: Option<bool>,
    pub amount: Kopecks,
}

/// One pair is of the whole table, wherever it stands. Several are each of the payments between them.
pub fn stretches(
    balances: &[Balance],
    statement: &BankStatement,
    account: Option<String>,
) -> Result<Vec<Stretch>, Phrase> {
    let first_payment = statement.lines.iter().map(|line| line.payment.day).min();
    let (mut openings, mut closings): (Vec<_>, Vec<_>) =
        balances.iter().partition(|it| it.is_opening.unwrap_or(it.day <= first_payment));
    // A table may give them both above its header and in its rows.
    [&mut openings, &mut closings]
        .into_iter()
        .for_each(|all| all.dedup_by(|it, above| above.row.is_none() && it.amount == above.amount));
    let stretch = |days: Vec<Day>, opening: Option<&Balance>, closing: Option<&Balance>| {
        let (from, to) = (*days.iter().min()?, *days.iter().max()?);
        let line = closing.or(opening).and_then(|it| it.row);
        let [opening, closing] = [opening, closing].map(|it| it.map(|it| it.amount));
        Some(Stretch { account: account.clone(), from, to, opening, closing, line })
    };
    // Nothing checks a balance that stands alone, and one among the payments could as well be a payment.
    let stands_apart = |it: &&Balance| it.row.is_none() || it.place == 0 && !openings.is_empty();
    let is_one_pair = openings.len() == 1 && closings.len() == 1;
    if is_one_pair || openings.len() + closings.len() <= 1 && openings.iter().chain(&closings).all(stands_apart) {
        let days = statement.span().into_iter().flatten().collect();
        return Ok(Vec::from_iter(stretch(days, openings.pop(), closings.pop())));
    }
    if openings.len() != closings.len() {
        return Err(phrase!("balances-do-not-pair", openings = openings.len(), closings = closings.len()));
    }
    let of_pair = |(opening, closing): (&Balance, &Balance)| {
        let between = &statement.lines[opening.place.min(closing.place)..opening.place.max(closing.place)];
        let days: Vec<_> = between.iter().map(|line| line.payment.day).collect();
        stretch(if days.is_empty() { Vec::from_iter(opening.day) } else { days }, Some(opening), Some(closing))
    };
    Ok(openings.into_iter().zip(closings).filter_map(of_pair).collect())
}
