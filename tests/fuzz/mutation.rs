use super::*;

const TOKENS: &[&str] = &[
    "\"",
    "\\",
    "\\u0030",
    "\\ud800",
    "{",
    "}",
    "[",
    "]",
    ":",
    ",",
    ";",
    ".",
    "-",
    "+",
    "0",
    "9",
    "e",
    "E-",
    "e400",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "\u{feff}",
    "\u{a0}",
    "я",
    "İ",
    "₽",
    "null",
    "true",
    "\"Value\":1,",
    "<",
    ">",
    "&",
    "A",
    "ZZZZZZZZ",
    "4294967296",
    "99999999999999999999999",
];

/// The input after a few edits of the sorts that break parsers.
pub fn mutated(input: &[u8], random: &mut StdRng) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for _ in 0..random.random_range(1..=3) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + random.random_range(0..12));
        let token = TOKENS.choose(random).unwrap().as_bytes();
        let (range, new) = match random.random_range(0..12) {
            0..5 => (start..start, token.to_vec()),
            5..7 => (start..end, token.to_vec()),
            7 => (start..end, Vec::new()),
            8 => (start..end, (start..end).map(|_| random.random()).collect()),
            9 => (start..start, bytes[random.random_range(0..=start)..start].to_vec()),
            10 => (start..start, token.repeat(random.random_range(2..400))),
            _ => (start..bytes.len(), Vec::new()),
        };
        bytes.splice(range, new);
    }
    bytes
}
