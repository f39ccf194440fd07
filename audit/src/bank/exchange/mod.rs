//! The 1CClientBankExchange text format, in which Russian banks give statements to accounting programs.
//!
//! A line is `Key=Value`, or opens or closes a section. The header lists the accounts. A `СекцияРасчСчет` gives one
//! account's totals for some days, and a `СекцияДокумент` one payment.

mod sections;

use std::{
    collections::BTreeMap,
    ops::Bound::{Included, Unbounded},
};

use encoding_rs::Encoding;
use foldhash::{HashMap, HashSet};
use kernel_values::{Words, phrase, words};
use wallet_domain::{
    Day, Kopecks,
    bank::{Flow, Payment},
};

use self::sections::{Contents, Document, Section, at_line, contents, text};
use super::statement::{BankStatement, Line, WrongTotal};
use crate::{Error, Result, error::add};

pub(super) use self::sections::is_exchange;

/// As the payer, and as the payee.
const FLOWS: [Flow; 2] = [Flow::Out, Flow::In];

pub(super) fn read(file: &[u8], encoding: Option<&'static Encoding>) -> Result<BankStatement> {
    let Contents { own_accounts, mut days, totals, documents } = contents(&text(file, encoding)?)?;
    // An account's sixth to eighth digits are its currency: dollars, euros or yuan.
    if own_accounts
        .iter()
        .any(|account| account.len() == 20 && matches!(account.get(5..8), Some("840" | "978" | "156")))
    {
        return Err(Error::Input(phrase!("it-has-account-that-is-not-in-rubles")));
    }
    let (mut lines, mut seen_twice) = (Vec::new(), HashSet::default());
    let mut turnover = HashMap::<_, BTreeMap<Day, Kopecks>>::default();
    let only_account = own_accounts.iter().next().filter(|_| own_accounts.len() == 1);
    for Document { line, amount, purpose, number, day, days, accounts, names } in documents {
        let is_own = accounts.each_ref().map(|account| account.as_ref().is_some_and(|it| own_accounts.contains(it)));
        let is_dated = days.map(|day| day.is_some());
        let sides = if is_dated[0] == is_dated[1] { is_own } else { is_dated };
        if sides == [false; 2] {
            return Err(at_line(line, phrase!("neither-its-dates-nor-its-accounts")));
        }
        // A transfer that gives both its sides at once may still be listed under each account.
        let identity = (number, day, amount, accounts.clone());
        if sides == [true; 2] && (seen_twice.remove(&identity) || !seen_twice.insert(identity)) {
            continue;
        }
        for side in (0..2).filter(|side| sides[*side]) {
            let day = days[side].or(day).ok_or_else(|| at_line(line, phrase!("document-has-no-date")))?;
            let account = only_account.or(accounts[side].as_ref()).cloned();
            add(turnover.entry((account, FLOWS[side])).or_default().entry(day).or_default(), amount)?;
            let (payment, counterparty) = (Payment { flow: FLOWS[side], day, amount }, names[1 - side].clone());
            let is_transfer = is_own == [true; 2] && accounts[0] != accounts[1];
            lines.push(Line { number: line, payment, purpose: purpose.clone(), counterparty, is_transfer });
        }
    }
    let mut wrong_totals = Vec::new();
    for section in &totals {
        let (from, to) = (section.day("ДатаНачала")?, section.day("ДатаКонца")?);
        days.extend(from.into_iter().chain(to));
        let account = section.get(&["РасчСчет"]).map(String::from).or(only_account.cloned());
        let sum = |flow| {
            let ends = (from.map_or(Unbounded, Included), to.or(from).max(from).map_or(Unbounded, Included));
            let by_day = turnover.get(&(account.clone(), flow)).into_iter().flat_map(|by_day| by_day.range(ends));
            by_day.fold(Kopecks::ZERO, |sum, (_, amount)| Kopecks(sum.0.saturating_add(amount.0)))
        };
        wrong_totals.extend(check(section, to.or(from), FLOWS.map(sum))?);
    }
    let days = days.iter().min().copied().zip(days.iter().max().copied());
    Ok(BankStatement { lines, days, wrong_totals, ..BankStatement::default() })
}

/// Holds an account's section against what its documents took out and brought in.
fn check(section: &Section, day: Option<Day>, [spent, received]: [Kopecks; 2]) -> Result<Vec<WrongTotal>> {
    let (stated_out, stated_in) = (section.amount("ВсегоСписано")?, section.amount("ВсегоПоступило")?);
    let change = stated_in.unwrap_or(received).0.saturating_sub(stated_out.unwrap_or(spent).0);
    let closing = section.amount("НачальныйОстаток")?.map(|opening| Kopecks(opening.0.saturating_add(change)));
    let by_documents = words!("its-documents-add-up-to");
    let checks = [
        ("ВсегоСписано", Flow::Out, stated_out, Some(spent), by_documents),
        ("ВсегоПоступило", Flow::In, stated_in, Some(received), by_documents),
        (
            "КонечныйОстаток",
            Flow::In,
            section.amount("КонечныйОстаток")?,
            closing,
            words!("its-opening-and-turnover-give"),
        ),
    ];
    let wrong = |(key, flow, stated, due, basis): (&str, _, Option<Kopecks>, Option<Kopecks>, Words)| {
        let (stated, due) = stated.zip(due).filter(|(stated, due)| stated != due)?;
        let note = phrase!("section-differs", key, basis, due);
        Some(WrongTotal { line: section.line, flow, day, stated, note })
    };
    Ok(checks.into_iter().filter_map(wrong).collect())
}
