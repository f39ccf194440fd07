//! A sum in words, as a Russian document gives it after the figures.

use kernel_values::Kopecks;

const ONES: [&str; 20] = [
    "",
    "один",
    "два",
    "три",
    "четыре",
    "пять",
    "шесть",
    "семь",
    "восемь",
    "девять",
    "десять",
    "одиннадцать",
    "двенадцать",
    "тринадцать",
    "четырнадцать",
    "пятнадцать",
    "шестнадцать",
    "семнадцать",
    "восемнадцать",
    "девятнадцать",
];
const TENS: [&str; 10] =
    ["", "", "двадцать", "тридцать", "сорок", "пятьдесят", "шестьдесят", "семьдесят", "восемьдесят", "девяносто"];
const HUNDREDS: [&str; 10] =
    ["", "сто", "двести", "триста", "четыреста", "пятьсот", "шестьсот", "семьсот", "восемьсот", "девятьсот"];
/// Each as it stands after one, two and five.
const GROUPS: [[&str; 3]; 6] = [
    ["рубль", "рубля", "рублей"],
    ["тысяча", "тысячи", "тысяч"],
    ["миллион", "миллиона", "миллионов"],
    ["миллиард", "миллиарда", "миллиардов"],
    ["триллион", "триллиона", "триллионов"],
    ["квадриллион", "квадриллиона", "квадриллионов"],
];

fn after(count: usize, [one, two, five]: [&str; 3]) -> &str {
    match (count % 100, count % 10) {
        (11..=14, _) => five,
        (_, 1) => one,
        (_, 2..=4) => two,
        _ => five,
    }
}

/// Without its sign, as in `Одна тысяча два рубля 05 копеек`.
pub fn rubles_in_words(sum: Kopecks) -> String {
    let (rubles, mut words) = (sum.0.unsigned_abs() / 100, Vec::new());
    words.extend((rubles == 0).then_some("ноль"));
    for (power, names) in (0..6).zip(GROUPS).rev() {
        let group = (rubles / 1000_u64.pow(power) % 1000) as usize;
        let (tens, ones) = if group % 100 < 20 { (0, group % 100) } else { (group % 100 / 10, group % 10) };
        let ones = match (power, ones) {
            (1, 1) => "одна",
            (1, 2) => "две",
            _ => ONES[ones],
        };
        if group > 0 || power == 0 {
            words.extend([HUNDREDS[group / 100], TENS[tens], ones, after(group, names)]);
        }
    }
    words.retain(|word| !word.is_empty());
    let (words, kopecks) = (words.join(" "), (sum.0.unsigned_abs() % 100) as usize);
    let (first, rest) = words.split_at(words.ceil_char_boundary(1));
    format!("{}{rest} {kopecks:02} {}", first.to_uppercase(), after(kopecks, ["копейка", "копейки", "копеек"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_agree_in_gender_and_number() {
        for (kopecks, words) in [
            (0, "Ноль рублей 00 копеек"),
            (101, "Один рубль 01 копейка"),
            (-1_112, "Одиннадцать рублей 12 копеек"),
            (100_222, "Одна тысяча два рубля 22 копейки"),
            (2_200_000, "Двадцать две тысячи рублей 00 копеек"),
            (65_371_466, "Шестьсот пятьдесят три тысячи семьсот четырнадцать рублей 66 копеек"),
            (100_200_004_100, "Один миллиард два миллиона сорок один рубль 00 копеек"),
        ] {
            assert_eq!(rubles_in_words(Kopecks(kopecks)), words);
        }
    }
}
