//! What a table says in the rows above its header.

use kernel_sheets::sheet::{read_amount, read_time};
use wallet_domain::{Day, Kopecks};

/// The two days that they give as the period.
pub fn period(title: &[String]) -> Option<(Day, Day)> {
    let is_about_it = |row: &&String| ["период", "period", " по "].iter().any(|word| row.to_lowercase().contains(word));
    let rows = title.iter().filter(is_about_it).filter(|row| super::headings::is_opening_balance(row).is_none());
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

/// The sum that ends a text such as `Входящий остаток на 01.03.2026: 1 000,00 руб.`
pub fn last_amount(text: &str) -> Option<Kopecks> {
    let words = text.split(|it: char| it.is_whitespace() || it == ':').filter(|word| !word.is_empty());
    let figures = words.filter(|word| !word.contains(char::is_alphabetic) && read_time(word).is_err());
    read_amount(&Vec::from_iter(figures).join(" ")).ok()
}
