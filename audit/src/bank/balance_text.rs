//! Reading a text such as `Входящий остаток на 01.03.2026: 1 000,00 руб.`

use kernel_sheets::sheet::{read_amount, read_time};
use wallet_domain::{Day, Kopecks, directory::searchable};

use super::title::BALANCE;

const OPENING: &str = "входящий входящее начальный начальное начало opening";
const CLOSING: &str = "исходящий исходящее конечный конечное конец closing";
const OTHER: &str = "на за по в дня периода счете счета счету г года р руб рублей рублях rub rur п а at as of on";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Said {
    pub is_opening: Option<bool>,
    pub day: Option<Day>,
    pub amount: Option<Kopecks>,
}

/// One, or an opening and a closing one. `None` if the text says anything else.
pub fn balances_in(text: &str) -> Option<Vec<Said>> {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|it: char| it.is_whitespace() || ":;()₽".contains(it)).filter(|it| !it.is_empty()).collect();
    let (mut all, mut at, mut is_balance) = (vec![(Said::default(), Vec::new())], 0, false);
    while let Some(word) = words.get(at) {
        let day =
            [3, 1].into_iter().find_map(|count| Some((read_time(&words.get(at..at + count)?.join(" ")).ok()?, count)));
        let figure = word.trim_end_matches(|it: char| !it.is_ascii_digit());
        let name = searchable(word[figure.len()..].trim_matches(|it: char| !it.is_alphabetic()));
        let is_in = |all: &str| all.split(' ').any(|it| it == name);
        let side = (is_in(OPENING) || is_in(CLOSING)).then(|| is_in(OPENING));
        if (side.is_some() || BALANCE.contains(&&*name)) && !all.last()?.1.is_empty() {
            all.push(Default::default());
        }
        let (said, figures) = all.last_mut()?;
        at += day.map_or(1, |(_, count)| count);
        is_balance |= BALANCE.contains(&&*name);
        said.is_opening = said.is_opening.or(side);
        match day {
            Some((time, _)) => said.day = Some(time.day()),
            None if !name.is_empty() && side.is_none() && !is_in(OTHER) && !BALANCE.contains(&&*name) => return None,
            // Twenty digits are an account.
            None => figures.extend(Some(figure).filter(|it| !it.is_empty() && it.len() != 20)),
        }
    }
    let read = |(said, figures): (Said, Vec<&str>)| {
        // A debit and a credit may stand side by side, one of them zero.
        let sums = figures
            .split_inclusive(|figure| figure.contains([',', '.']))
            .map(|parts| read_amount(&parts.join(" ")).ok());
        let sums: Vec<_> = sums.collect::<Option<_>>()?;
        let mut nonzero = sums.iter().filter(|sum| sum.0 != 0);
        let amount = nonzero.next().or(sums.first()).copied();
        nonzero.next().is_none().then_some(Said { amount, ..said })
    };
    all.into_iter().map(read).collect::<Option<_>>().filter(|_| is_balance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_balance_is_read_only_from_a_text_that_says_no_more() {
        for (text, expected) in [
            ("Входящий остаток", "Some(true) None"),
            ("Исходящий остаток на 31 марта 2026 г.: 1 000,50руб.", "Some(false) Some(100050)"),
            ("Исходящий остаток 0,00 506 000,00 (П)", "Some(false) Some(50600000)"),
            ("Входящий остаток: 0,00 Баланс на конец периода: -5 рублей", "Some(true) Some(0), Some(false) Some(-500)"),
            ("Остаток на 31.03.2026: 7,00", "None Some(700)"),
            ("Остаток оплаты по договору 7", ""),
            ("Исходящий 7,00", ""),
        ] {
            let shown = |it: &Said| format!("{:?} {:?}", it.is_opening, it.amount.map(|it| it.0));
            assert_eq!(Vec::from_iter(balances_in(text).iter().flatten().map(shown)).join(", "), expected, "{text}");
        }
    }
}
