//! Dates as people and banks write them in tables.

use kernel_values::{BadTime, Timestamp};

/// How each month's name may start, in any case of the word.
const MONTHS: [&str; 12] = [
    "янв jan",
    "фев feb",
    "мар mar",
    "апр apr",
    "мая май may",
    "июн jun",
    "июл jul",
    "авг aug",
    "сен sep",
    "окт oct",
    "ноя nov",
    "дек dec",
];

/// In Moscow, unless it has an offset. `03/05/2026` is refused, since it is another day in America.
pub fn read_time(text: &str) -> Result<Timestamp, BadTime> {
    Timestamp::parse_typed(text).or_else(|_| Timestamp::parse_typed(&respelled(text)))
}

fn respelled(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|it: char| it.is_whitespace() || it == ',');
    let words = words.map(|word| word.trim_end_matches('.').trim_end_matches("года").trim_end_matches('г'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let month = |name: &str| (1..).zip(MONTHS).find(|(_, all)| all.split(' ').any(|start| name.starts_with(start)));
    let (date, rest) = match words[..] {
        [day, name, year, ref rest @ ..] if let Some((month, _)) = month(name) => {
            (format!("{day}.{month}.{year}"), rest)
        }
        [date, ref rest @ ..] => (date.into(), rest),
        [] => return text,
    };
    let (date, time) = date.split_once('t').unwrap_or((&date, ""));
    let date = match date.split(['.', '/']).collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 => format!("{year}-{month}-{day}"),
        [day, month, year] if year.len() == 2 && !date.contains('/') => format!("{day}.{month}.20{year}"),
        _ => date.into(),
    };
    let time = [time, &rest.join(" ")].concat();
    let time = time.split_once('.').filter(|(_, fraction)| fraction.parse::<u64>().is_ok()).map_or(&*time, |it| it.0);
    format!("{date} {time}").trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_however_it_is_written_unless_it_could_be_two() {
        let read = |text| read_time(text).ok().map(|time| time.in_moscow().format("%F %R").to_string());
        for text in [
            "05.03.26",
            "2026/03/05",
            "5 марта 2026",
            "05.03.2026 г.",
            "05.03.2026г",
            "5 Mar. 2026",
            "5 марта 2026 года",
        ] {
            assert_eq!(read(text).as_deref(), Some("2026-03-05 00:00"), "{text}");
        }
        for text in [
            "05.03.26 10:15",
            "2026-03-05T10:15:30",
            "2026-03-05T10:15:30.5",
            "2026-03-05T07:15:00Z",
            "5 марта 2026 г., 10:15",
        ] {
            assert_eq!(read(text).as_deref(), Some("2026-03-05 10:15"), "{text}");
        }
        for text in ["03/05/2026", "03/05/26", "31 февраля 2026", "05.03", "5 чего-то 2026", "05.03.2026 завтра", ""]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
