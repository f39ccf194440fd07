//! The bank's turnover, less what is set aside, against the wallet's cash turnover.

use foldhash::HashMap;
use kernel_values::{Words, words};
use wallet_domain::{
    Kopecks,
    bank::{BankLine, Line, Matching, Payment, Verdict},
};

use super::{cash::CashBook, rows::ProofRow, telling::Subject};
use crate::{Money, Period, Result, error::add};

/// Money in, and money out.
type Turnover = [Kopecks; 2];

fn turnover(payments: impl IntoIterator<Item = Payment>) -> Result<Turnover> {
    let mut sums = Turnover::default();
    payments.into_iter().try_for_each(|payment| add(&mut sums[payment.flow as usize], payment.amount))?;
    Ok(sums)
}

fn plus(mut sums: Turnover, more: Turnover, sign: i64) -> Result<Turnover> {
    sums.iter_mut().zip(more).try_for_each(|(sum, more)| add(sum, Kopecks(sign * more.0)))?;
    Ok(sums)
}

pub(super) fn rows(
    period: Period,
    (lines, subjects): (&[Line], &[Subject]),
    book: &CashBook,
    (compared, matching): (&[BankLine], &Matching<'_>),
) -> Result<Vec<ProofRow>> {
    let is_inside = |payment: &Payment| period.contains(payment.day.start());
    let bank = turnover(lines.iter().map(|line| line.payment).filter(is_inside))?;
    let of = |line: fn(&Subject) -> Option<usize>| {
        turnover(subjects.iter().filter_map(line).map(|at| lines[at].payment).filter(is_inside))
    };
    let set_aside = of(|it| if let Subject::SetAside(at, _) = it { Some(*at) } else { None })?;
    let decided = of(|it| if let Subject::MatchedByHand(at, _) = it { Some(*at) } else { None })?;
    let decided_cash = book.cash.iter().filter(|cash| cash.is_decided).map(|cash| cash.payment);
    let by_hand = plus(decided, turnover(decided_cash.filter(is_inside))?, -1)?;
    let wholes = book.cash.iter().filter(|cash| cash.order.is_none());
    let wallet = turnover(wholes.map(|cash| cash.payment).filter(is_inside))?;
    // What is matched across an end of the period: by how much its lines inside exceed its cash inside.
    let mut excess = HashMap::<_, Kopecks>::default();
    let matched = |line: usize| Some(&matching.findings[line]).filter(|finding| finding.verdict == Verdict::Matched);
    let group = |line: usize| matching.taken_by[*matched(line)?.cash.first()?];
    let theirs = compared.iter().enumerate().map(|(at, line)| (group(at), line.payment, 1));
    let ours = book.cash.iter().zip(&matching.taken_by).map(|(cash, line)| (line.and_then(group), cash.payment, -1));
    for (group, payment, sign) in theirs.chain(ours).filter(|(group, payment, _)| group.is_some() && is_inside(payment))
    {
        add(excess.entry((group, payment.flow)).or_default(), Kopecks(sign * payment.amount.0))?;
    }
    let [mut only_bank, mut only_wallet] = [Turnover::default(); 2];
    for ((_, flow), excess) in excess {
        add(
            &mut (if excess.0 > 0 { &mut only_bank } else { &mut only_wallet })[flow as usize],
            Kopecks(excess.0.abs()),
        )?;
    }
    let comparable = [set_aside, by_hand, only_bank]
        .into_iter()
        .try_fold(plus(bank, only_wallet, 1)?, |sum, less| plus(sum, less, -1))?;
    let rows = [
        ("bank", words!("banks-turnover"), bank, true),
        ("set-aside", words!("less-set-aside"), set_aside, true),
        ("by-hand", words!("less-matched-by-hand"), by_hand, false),
        ("other-period-in-wallet", words!("less-in-wallet-in-another"), only_bank, false),
        ("other-period-at-bank", words!("plus-at-bank-in-another"), only_wallet, false),
        ("comparable", words!("left-to-compare"), comparable, true),
        ("wallet", words!("wallets-cash-turnover"), wallet, true),
        ("difference", words!("difference"), plus(comparable, wallet, -1)?, true),
        ("referrals", words!("no-cash-not-compared"), book.referrals, false),
        ("other-adjustments", words!("not-compared"), book.other_adjustments, false),
    ];
    let shown = rows.into_iter().filter(|(.., sums, is_always_shown)| *is_always_shown || *sums != Turnover::default());
    let row = |(line, words, [money_in, money_out], _): (_, Words, Turnover, _)| ProofRow {
        words: words.into(),
        money_in: Money(money_in),
        money_out: Money(money_out),
        line,
    };
    Ok(shown.map(row).collect())
}
