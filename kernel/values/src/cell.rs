//! Values and messages keep their types until they are shown, so that each reader gets them in their own terms.

use std::{borrow::Cow, collections::HashMap, fmt, sync::Arc};

use uuid::Uuid;

use crate::{Audience, Catalog, Day, Door, Kopecks, Timestamp, Words, text::short};

/// One value in a table, or in a [`Phrase`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Empty,
    /// Shown as it is.
    Text(String),
    Phrase(Phrase),
    /// A kind, a state or a code. A page, and any Russian text, has its name.
    Term(&'static Catalog, String),
    /// A page has its name, or else its start.
    Id(Uuid),
    Count(i64),
    /// Written with a point.
    Decimal(String),
    Money(Kopecks),
    /// Shown as Moscow time.
    Time(Timestamp),
    Day(Day),
}

/// A message to a person: an id in some crate's words, with its arguments. It is displayed as a program reads it.
#[derive(Clone, Debug, Eq)]
pub struct Phrase(pub(crate) Arc<Parts>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Parts {
    pub catalog: &'static Catalog,
    pub id: Cow<'static, str>,
    /// In the order of their names.
    pub args: Vec<(Cow<'static, str>, Cell)>,
}

/// The [`Phrase`] with this id in the calling crate's files, as in `phrase!("no-letter", id)`. It does not compile
/// unless they have the id, with just these arguments.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "each crate has its own words")]
macro_rules! phrase {
    (@value $name:ident) => { $crate::Cell::from($name) };
    (@value $name:ident $value:expr) => { $crate::Cell::from($value) };
    ($id:tt $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Phrase::from($crate::fl!(crate::WORDS, $id $(, $name = $crate::phrase!(@value $name $($value)?))*))
    };
}

/// A row of [`Cell`]s.
#[macro_export]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::Cell::from($value)),*] };
}

macro_rules! cell_from {
    ($($source:ty => $convert:expr;)+) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )+};
}

cell_from! {
    String => Self::Text;
    &str => |text: &str| Self::Text(text.into());
    Phrase => Self::Phrase;
    Words => |words: Words| Self::Phrase(words.into());
    Uuid => Self::Id;
    i64 => Self::Count;
    u64 => |count: u64| Self::Count(count.try_into().unwrap_or(i64::MAX));
    u32 => |count: u32| Self::Count(count.into());
    u16 => |count: u16| Self::Count(count.into());
    usize => |count| Self::from(count as u64);
    Kopecks => Self::Money;
    Timestamp => Self::Time;
    Day => Self::Day;
}

impl<T: Clone + Into<Cell>> From<&T> for Cell {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Money(_))
    }

    /// For reading by eye: thousands are set apart by spaces.
    pub fn shown<'a>(&self, to: impl Into<Audience<'a>>) -> String {
        let to = to.into();
        let (lang, is_page) = (to.lang, to.door == Door::Page);
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Phrase(phrase) => phrase.shown(to),
            Self::Term(_, identifier) if lang.pick(!is_page, false) => identifier.clone(),
            Self::Term(catalog, identifier) => catalog.name(identifier, lang).unwrap_or_else(|| identifier.clone()),
            Self::Id(id) if is_page => to.names.and_then(|names| names.get(id)).cloned().unwrap_or_else(|| short(*id)),
            Self::Id(id) => id.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Decimal(digits) => digits.replace('.', lang.pick(".", ",")),
            Self::Money(money) => {
                let mut text = money.to_string().replace('.', lang.pick(".", ","));
                let first_digit = usize::from(money.0 < 0);
                (first_digit + 1..text.len().saturating_sub(5)).rev().step_by(3).for_each(|at| text.insert(at, ' '));
                if is_page { format!("{text} ₽").replace(' ', "\u{a0}") } else { text }
            }
            Self::Time(time) => time.in_moscow().format(lang.pick("%F %T", "%d.%m.%Y %T")).to_string(),
            Self::Day(day) => day.date().format(lang.pick("%F", "%d.%m.%Y")).to_string(),
        }
    }

    /// An actor, who is a user's id or some name.
    pub fn person(actor: &str) -> Self {
        actor.parse().ok().filter(|id: &Uuid| id.to_string() == actor).map_or(actor.into(), Self::Id)
    }

    /// Those that a page would show by name.
    pub fn ids(&self) -> Vec<Uuid> {
        match self {
            Self::Id(id) => vec![*id],
            Self::Phrase(phrase) => phrase.0.args.iter().flat_map(|(_, value)| value.ids()).collect(),
            Self::Empty | Self::Text(_) | Self::Term(..) | Self::Count(_) | Self::Decimal(_) => Vec::new(),
            Self::Money(_) | Self::Time(_) | Self::Day(_) => Vec::new(),
        }
    }

    /// Those that are not empty, with commas between them.
    pub fn list(values: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        fn joined(values: &[Cell]) -> Cell {
            // By halves, so that a long list nests only a few levels deep.
            match values.split_at(values.len() / 2) {
                ([], only) => only.first().cloned().unwrap_or_default(),
                (first, next) => phrase!("list", first = joined(first), next = joined(next)).into(),
            }
        }
        joined(&Vec::from_iter(values.into_iter().map(Into::into).filter(|value| *value != Self::Empty)))
    }
}

impl Catalog {
    pub fn term(&'static self, identifier: impl AsRef<str>) -> Cell {
        Cell::Term(self, identifier.as_ref().into())
    }

    /// What [`phrase!`] calls.
    pub fn get_args_concrete(&'static self, id: &'static str, args: HashMap<&'static str, Cell>) -> Phrase {
        let mut args: Vec<_> = args.into_iter().map(|(name, value)| (Cow::from(name), value)).collect();
        args.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        Phrase(Arc::new(Parts { catalog: self, id: id.into(), args }))
    }
}

impl From<Words> for Phrase {
    fn from(Words { catalog, id }: Words) -> Self {
        Self(Arc::new(Parts { catalog, id: id.into(), args: Vec::new() }))
    }
}

impl Phrase {
    /// Text that is in no catalog, such as a library's error. It is the same in every language.
    pub fn verbatim(text: impl ToString) -> Self {
        phrase!("verbatim", text = text.to_string())
    }

    pub fn is_verbatim(&self) -> bool {
        self.0.id == "verbatim"
    }

    /// With the place that it is about, such as a row.
    #[must_use]
    pub fn at(self, place: impl Into<Cell>) -> Self {
        phrase!("at-place", place = place.into(), fault = self)
    }

    /// With what it is said of, where it is a predicate such as "is empty".
    #[must_use]
    pub fn of(self, subject: impl Into<Cell>) -> Self {
        phrase!("of-subject", subject = subject.into(), fault = self)
    }

    pub fn shown<'a>(&self, to: impl Into<Audience<'a>>) -> String {
        let (to, Parts { catalog, id, args }) = (to.into(), &*self.0);
        let args = args.iter().map(|(name, value)| (&**name, value.shown(to))).collect();
        catalog.say(id, &args, to).unwrap_or_else(|| id.to_string())
    }
}

/// By their English, since a store may hold no more of one.
impl PartialEq for Phrase {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.to_string() == other.to_string()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown(Door::Api))
    }
}

impl std::error::Error for Phrase {}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown(Door::Api))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lang;

    #[test]
    fn thousands_are_set_apart() {
        let shown =
            [5, 99_999, -99_999, 100_000, -12_345_678_901].map(|money| Cell::Money(Kopecks(money)).shown(Lang::En));
        assert_eq!(shown, ["0.05", "999.99", "-999.99", "1 000.00", "-123 456 789.01"]);
    }

    #[test]
    fn each_reader_gets_a_phrase_in_their_own_terms() {
        let phrase = Phrase::from(crate::BadAmount::Zero).of(Cell::list(cells![Uuid::max(), Kopecks(100_000)]));
        let names = HashMap::from([(Uuid::max(), "Север".into())]);
        let page = Audience { lang: Lang::Ru, door: Door::Page, names: Some(&names) };
        assert_eq!(phrase.to_string(), format!("{}, 1 000.00 is zero", Uuid::max()));
        assert_eq!(phrase.shown(page), "Север, 1\u{a0}000,00\u{a0}₽: ноль");
    }
}
