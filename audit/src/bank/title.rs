//! What a table says in the rows above its header.

use kernel_sheets::sheet::read_time;
use kernel_values::{Phrase, phrase};
use wallet_domain::{Day, directory::searchable};

use super::headings::is_ruble;

pub const BALANCE: [&str; 4] = ["остаток", "сальдо", "баланс", "balance"];

/// The two days that they give as the period.
pub fn period(title: &[String]) -> Option<(Day, Day)> {
    let is_about_it = |row: &&String| ["период", "period", " по "].iter().any(|word| row.to_lowercase().contains(word));
    let rows = title.iter().filter(is_about_it).filter(|row| !mentions_a_balance(row));
    let days: Vec<_> = rows.flat_map(|row| days_in(row)).collect();
    if let [from, to] = days[..] { (from <= to).then_some((from, to)) } else { None }
}

pub fn days_in(text: &str) -> Vec<Day> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"./-".contains(it)).filter(|word| !word.is_empty());
    let words: Vec<_> = words.flat_map(|word| word.split(if word.contains('.') { '-' } else { ' ' })).collect();
    let day_at = |at: usize| [1, 3].into_iter().find_map(|count| read_time(&words.get(at..at + count)?.join(" ")).ok());
    (0..words.len()).filter_map(day_at).map(|time| time.day()).collect()
}

/// The first customer's account that they name. A bank's own starts with 30.
pub fn account(title: &[String]) -> Option<String> {
    let in_row = |row: &String| {
        let runs = row.split(|it: char| !it.is_ascii_digit() && !". ".contains(it));
        let whole = runs.flat_map(|run| run.split(' ').chain([run])).map(|run| run.replace(['.', ' '], ""));
        whole.into_iter().find(|digits| digits.len() == 20 && digits.starts_with('4'))
    };
    title.iter().find_map(in_row)
}

pub fn mentions_a_balance(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_apart = |beside: Option<char>| !beside.is_some_and(char::is_alphabetic);
    let mut found = BALANCE.iter().flat_map(|word| text.match_indices(word));
    found.any(|(at, word)| is_apart(text[..at].chars().next_back()) && is_apart(text[at + word.len()..].chars().next()))
}

/// Refuses a row that names another currency than the ruble, or an account abroad.
pub fn require_rubles_in(title: &[String]) -> Result<(), Phrase> {
    let is_foreign = |row: &String| {
        let row = searchable(row);
        let words = || row.split(|it: char| !it.is_alphanumeric() && it != '₽').filter(|word| !word.is_empty());
        let is_iban = |word: &str| {
            word.len() >= 15
                && word.is_ascii()
                && word[..2].bytes().all(|it| it.is_ascii_lowercase())
                && word[2..4].parse::<u8>().is_ok()
                && !word.starts_with("ru")
        };
        let names_a_currency = words().any(|word| ["валюта", "currency"].contains(&word));
        words().any(is_iban) || names_a_currency && !words().any(|word| is_ruble(word) || word.starts_with("рубл"))
    };
    if title.iter().any(is_foreign) { Err(phrase!("it-has-account-that-is-not-in-rubles")) } else { Ok(()) }
}
