//! Messages in Russian. They are looked up by their English text, because that is what a store keeps.

/// No message of a program is longer, and matching is not linear.
const MESSAGE_BYTES_MAX: usize = 2_000;
const NESTING_MAX: u8 = 5;

/// Lines of `English → translation`. In the English, `{}` is any value, `{w}` one word that stays as it is, and `{+}`
/// another message. The translation refers to them as `{1}`, `{2}` and so on. A line that starts with `#` is a comment.
pub struct Catalogue {
    entries: Vec<Entry>,
    /// Translates a value, such as a date.
    value: fn(&str) -> String,
}

struct Entry {
    start: &'static str,
    /// Each hole's mark, and the text after it.
    holes: Vec<(&'static str, &'static str)>,
    translation: &'static str,
}

impl Catalogue {
    /// It also knows the kernel's own messages.
    pub fn new(lines: &'static str, value: fn(&str) -> String) -> Self {
        let entry = |line: &'static str| {
            let (english, translation) = line.split_once(" → ").expect("a line has both languages");
            let mut parts = english.split('{');
            let start = parts.next().unwrap_or_default();
            Entry {
                start,
                holes: parts.map(|part| part.split_once('}').expect("a hole is closed")).collect(),
                translation,
            }
        };
        let all = lines.lines().chain(include_str!("russian.txt").lines());
        let mut entries: Vec<_> = all.filter(|line| !line.is_empty() && !line.starts_with('#')).map(entry).collect();
        let fixed_bytes =
            |entry: &Entry| entry.start.len() + entry.holes.iter().map(|(_, text)| text.len()).sum::<usize>();
        entries.sort_by_key(|entry| std::cmp::Reverse(fixed_bytes(entry)));
        Self { entries, value }
    }

    /// `None` unless all of it is known.
    pub fn translate(&self, message: &str) -> Option<String> {
        self.message(message, 0)
    }

    fn message(&self, text: &str, depth: u8) -> Option<String> {
        if depth > NESTING_MAX || text.len() > MESSAGE_BYTES_MAX {
            return None;
        }
        self.entries.iter().find_map(|entry| {
            let filled = self.fill(&entry.holes, text.strip_prefix(entry.start)?, depth)?;
            let mut parts = entry.translation.split('{');
            let start = parts.next().map(String::from);
            parts.try_fold(start?, |done, part| {
                let (number, rest) = part.split_once('}')?;
                Some(done + filled.get(number.parse::<usize>().ok()? - 1)? + rest)
            })
        })
    }

    fn fill(&self, holes: &[(&str, &str)], text: &str, depth: u8) -> Option<Vec<String>> {
        let [(mark, after), later @ ..] = holes else { return text.is_empty().then(Vec::new) };
        let end = if later.is_empty() { text.strip_suffix(after)?.len() } else { text.find(after)? };
        let (held, rest) = (&text[..end], self.fill(later, &text[end + after.len()..], depth)?);
        let first = match *mark {
            "+" => self.message(held, depth + 1)?,
            "w" => Some(held).filter(|word| !word.contains(' '))?.into(),
            _ => (self.value)(held),
        };
        Some([first].into_iter().chain(rest).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_translated_whole_or_not_at_all() {
        let lines = "# Rows\nrow {}: {+} → строка {1}: {2}\n{w} {+} → {1}: {2}\nis empty → пусто\n{} follows {} → {2}, затем {1}";
        let catalogue = Catalogue::new(lines, str::to_uppercase);
        for (message, expected) in [
            ("row 7: Id is empty", Some("строка 7: Id: пусто")),
            ("b follows {1}", Some("{1}, затем B")),
            ("row 7: Id is strange", None),
        ] {
            assert_eq!(catalogue.translate(message).as_deref(), expected);
        }
    }
}
