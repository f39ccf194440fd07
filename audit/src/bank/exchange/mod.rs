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
use kernel_values::phrase;
use wallet_domain::{
    Day, Kopecks,
    bank::{Flow, Line, Payment, Stretch},
};

use self::sections::{Contents, Document, Section, at_line, contents, text};
use super::statement::{BankStatement, WrongTotal, require_rubles};
use crate::{Error, Result, error::add};

pub(super) use self::sections::is_exchange;

/// As the payer, and as the payee.
const FLOWS: [Flow; 2] = [Flow::Out, Flow::In];

pub(super) fn read(file: &[u8], encoding: Option<&'static Encoding>) -> Result<BankStatement> {
    let Contents { own_accounts, mut days, totals, documents } = contents(&text(file, encoding)?)?;
    own_accounts.iter().try_for_each(|account| require_rubles(account)).map_err(Error::Input)?;
    let (mut lines, mut seen_twice) = (Vec::new(), HashSet::default());
    let mut turnover = HashMap::<_, BTreeMap<Day, Kopecks>>::default();
    let only_account = own_accounts.iter().next().filter(|_| own_accounts.len() == 1);
    for Document { line, amount, purpose, number, day, days, accounts, names, inns } in documents {
        let is_own = accounts.each_ref().map(|account| account.as_ref().is_some_and(|it| own_accounts.contains(it)));
        let is_dated = days.map(|day| day.is_some());
        // Some banks give a payment that came in only the day on which it left the payer.
        let sides = if is_own[0] != is_own[1] || is_dated[0] == is_dated[1] { is_own } else { is_dated };
        if sides == [false; 2] {
            return Err(at_line(line, phrase!("neither-its-dates-nor-its-accounts")));
        }
        // A transfer that gives both its sides at once may still be listed under each account.
        let identity = (number.clone(), day, amount, accounts.clone());
        if sides == [true; 2] && (seen_twice.remove(&identity) || !seen_twice.insert(identity)) {
            continue;
        }
        for side in (0..2).filter(|side| sides[*side]) {
            let day =
                days[side].or(days[1 - side]).or(day).ok_or_else(|| at_line(line, phrase!("document-has-no-date")))?;
            let account = only_account.or(accounts[side].as_ref()).cloned();
            account.as_deref().map(require_rubles).transpose().map_err(|fault| at_line(line, fault))?;
            add(turnover.entry((account.clone(), FLOWS[side])).or_default().entry(day).or_default(), amount)?;
            lines.push(Line {
                id: None,
                number: Some(line),
                payment: Payment { flow: FLOWS[side], day, amount },
                purpose: purpose.clone(),
                counterparty: names[1 - side].clone(),
                is_transfer: is_own == [true; 2] && accounts[0] != accounts[1],
                account,
                inn: inns[1 - side].clone(),
                document: number.clone(),
            });
        }
    }
    let all_days = || days.iter().copied().chain(lines.iter().map(|line| line.payment.day));
    let (whole, mut wrong_totals, mut stretches) = (all_days().min().zip(all_days().max()), Vec::new(), Vec::new());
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
        let (opening, closing) = (section.amount("НачальныйОстаток")?, section.amount("КонечныйОстаток")?);
        if let Some((from, to)) = from.or(whole.unzip().0).zip(to.or(from).or(whole.unzip().1)) {
            stretches.push(Stretch { account, from, to: to.max(from), opening, closing, line: Some(section.line) });
        }
    }
    let days = days.iter().min().copied().zip(days.iter().max().copied());
    Ok(BankStatement { lines, days, stretches, wrong_totals, ..BankStatement::default() })
}

/// Holds an account's section against what its documents took out and brought in.
fn check(section: &Section, day: Option<Day>, sums: [Kopecks; 2]) -> Result<Vec<WrongTotal>> {
    let mut wrong = Vec::new();
    for ((key, flow), due) in ["ВсегоСписано", "ВсегоПоступило"].into_iter().zip(FLOWS).zip(sums)
    {
        if let Some(stated) = section.amount(key)?.filter(|stated| *stated != due) {
            let note = phrase!("turnover-differs", key, due);
            wrong.push(WrongTotal { line: Some(section.line), flow, day, stated, note });
        }
    }
    Ok(wrong)
}
