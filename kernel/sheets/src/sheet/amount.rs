use kernel_values::{BadAmount, Kopecks, Phrase, phrase, text::IS_EMPTY};

/// Reads rubles as a person writes them, such as `1 234,50 ₽` or `1,234.50`. The fault never quotes the amount.
pub fn read_amount(text: &str) -> Result<Kopecks, Phrase> {
    let lower = text.trim().to_lowercase();
    let units = ["₽", "руб.", "руб", "р.", "р", "rub", "rur"];
    let bare = units
        .iter()
        .find_map(|unit| lower.strip_suffix(unit).or_else(|| lower.strip_prefix(unit)))
        .unwrap_or(&lower)
        .trim();
    let negative = bare.strip_prefix(['-', '−']).or_else(|| bare.strip_prefix('(')?.strip_suffix(')'));
    let digits = negative.or_else(|| bare.strip_prefix('+')).unwrap_or(bare).trim_start();
    // A payment order writes `1000-00`, or `1000=` for whole rubles.
    let with_mark = match digits.rsplit_once(['-', '=']) {
        Some((whole, kopecks)) if !whole.contains(['.', ',']) && (kopecks.len() == 2 || digits.ends_with('=')) => {
            format!("{whole},{kopecks:0<2}")
        }
        _ => digits.to_owned(),
    };
    let digits = with_mark.as_str();
    let is_gap = |character: char| character.is_whitespace() || matches!(character, '\'' | '’');
    if digits.is_empty() {
        return Err(IS_EMPTY.into());
    }
    if !digits
        .chars()
        .all(|character| character.is_ascii_digit() || matches!(character, '.' | ',') || is_gap(character))
    {
        let is_exponent = digits.replace(',', ".").parse::<f64>().is_ok() && digits.contains('e');
        return Err(if is_exponent { phrase!("has-exponent-so-its-digits") } else { BadAmount::NotANumber.into() });
    }

    // The last mark is the decimal one, unless it also sets the thousands apart.
    let mark = digits.rfind(['.', ',']).filter(|at| digits.matches(&digits[*at..=*at]).count() == 1);
    let (whole, fraction) = mark.map_or((digits, "0"), |at| (&digits[..at], &digits[at + 1..]));
    let groups: Vec<_> = whole.split(|character: char| !character.is_ascii_digit()).collect();
    let could_lead = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    if groups.len() > 1 && !(could_lead && groups[1..].iter().all(|group| group.len() == 3)) {
        return Err(phrase!("has-its-digits-in-groups"));
    }
    if groups.len() == 1 && could_lead && fraction.len() == 3 {
        return Err(phrase!("is-ambiguous"));
    }
    let kopecks = Kopecks::parse_rubles(&format!("{}.{fraction}", groups.concat()))?;
    Ok(if negative.is_some() { Kopecks(-kopecks.0) } else { kopecks })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_one_amount() {
        for text in [
            "1234.5",
            "1 234,50",
            "1\u{a0}234,50 ₽",
            "1\u{202f}234,5руб.",
            "1,234.50",
            "1.234,50",
            "1'234.500",
            "+1234,5000",
            "1 234-50",
        ] {
            assert_eq!(read_amount(text), Ok(Kopecks(123_450)), "{text}");
        }
        assert_eq!(
            ["1,234,567", "(5,00)", "−5", "0,500"].map(|text| read_amount(text).unwrap().0),
            [123_456_700, -500, -500, 50]
        );
    }

    #[test]
    fn nothing_is_guessed_or_rounded() {
        for (text, fault) in [
            ("1,234", "ambiguous"),
            ("1.000", "ambiguous"),
            ("12 34,50", "groups"),
            ("31.03.2026", "groups"),
            ("1234,505", "fraction"),
            ("1,23E+06", "exponent"),
            ("$5", "not a number"),
            ("5,", "not a number"),
            ("1000-0", "not a number"),
            ("2026-03-31", "not a number"),
        ] {
            assert!(read_amount(text).unwrap_err().to_string().contains(fault), "{text}");
        }
    }
}
