//! Reads JSON field by field, with no tree in between.
//!
//! Each field is read by itself, so a fault in one does not hide the others, and a number
//! keeps its digits. serde's own messages quote values, amounts among them, so none is passed on.

use std::{borrow::Cow, fmt, marker::PhantomData, str::FromStr};

use kernel_values::{BadTime, FieldFault, FieldPath, Phrase, Timestamp, UnknownName, Words, phrase, words};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{error::Category, value::RawValue};
use uuid::Uuid;

use crate::Mapping;

const IS_A_NUMBER: Words = words!("is-number-not-name");

/// `E` is its reader's own type of error.
pub struct Field<'a, E = FieldFault> {
    raw: Raw<'a>,
    path: FieldPath,
    mapping: Option<&'a Mapping>,
    /// Its reader takes a mapping, so a refusal may suggest one.
    is_mappable: bool,
    error: PhantomData<fn() -> E>,
}

impl<E> Clone for Field<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Field<'_, E> {}

#[derive(Clone, Copy, PartialEq)]
enum Raw<'a> {
    Absent,
    Json(&'a str),
    /// Given twice, with two values.
    Ambiguous,
}

impl<'a, E: From<FieldFault>> Field<'a, E> {
    pub fn root(json: &'a str) -> Self {
        Self { raw: Raw::Json(json), path: FieldPath::default(), mapping: None, is_mappable: false, error: PhantomData }
    }

    #[must_use]
    pub fn mapped(self, mapping: Option<&'a Mapping>) -> Self {
        Self { mapping, is_mappable: true, ..self }
    }

    /// What a JSON Pointer leads to, as a root of its own.
    pub fn at(self, pointer: &str) -> Result<Self, E> {
        let nothing = || self.malformed(phrase!("has-nothing-at-mappings-envelope", pointer));
        pointer.split('/').skip(1).try_fold(self, |outer, step| {
            let name = step.replace("~1", "/").replace("~0", "~");
            let raw = match name
                .parse::<usize>()
                .ok()
                .filter(|_| outer.json().is_ok_and(|json| json.trim_start().starts_with('[')))
            {
                Some(index) => {
                    outer.list(usize::MAX)?.and_then(|list| list.get(index).map(|it| it.raw)).unwrap_or(Raw::Absent)
                }
                None => outer.members([&name])?[0],
            };
            let inner = Self { raw, ..outer };
            inner.given().ok_or_else(nothing)
        })
    }

    pub fn path(&self) -> FieldPath {
        self.path
    }

    pub fn malformed(&self, fault: impl Into<Phrase>) -> E {
        FieldFault { path: self.path, fault: fault.into(), is_unknown_name: false }.into()
    }

    /// A null counts as absent.
    pub fn is_absent(&self) -> bool {
        matches!(self.raw, Raw::Absent | Raw::Json("null"))
    }

    pub fn given(self) -> Option<Self> {
        (!self.is_absent()).then_some(self)
    }

    pub fn is_null(&self) -> bool {
        self.raw == Raw::Json("null")
    }

    pub fn json(&self) -> Result<&'a str, E> {
        match self.raw {
            Raw::Absent if let Some(theirs) = self.mapping.and_then(|mapping| mapping.their_name(self.path.name())) => {
                Err(self.malformed(phrase!("is-missing", theirs)))
            }
            Raw::Absent if self.is_mappable => Err(self.malformed(phrase!("is-missing-if"))),
            Raw::Absent | Raw::Json("null") => Err(self.malformed(phrase!("json-is-missing"))),
            Raw::Ambiguous => Err(self.malformed(phrase!("is-given-twice-with-different"))),
            Raw::Json(json) => Ok(json),
        }
    }

    /// The named fields of an object, in any letter case or in snake case.
    pub fn fields<const N: usize>(&self, names: &'static [&'static str; N]) -> Result<[Self; N], E> {
        let mut found = self.members(*names)?;
        // Their name alone counts. A field of ours beside it may mean something else to them.
        for (raw, ours) in found.iter_mut().zip(names) {
            if let Some(theirs) = self.mapping.and_then(|mapping| mapping.their_name(ours)) {
                [*raw] = self.members([theirs])?;
            }
        }
        Ok(std::array::from_fn(|at| Self { raw: found[at], path: self.path.field(&names[at]), ..*self }))
    }

    fn members<const N: usize>(&self, names: [&str; N]) -> Result<[Raw<'a>; N], E> {
        let mut reader = serde_json::Deserializer::from_str(self.json()?);
        let found = reader.deserialize_map(Members(names)).and_then(|found| reader.end().map(|()| found));
        found.map_err(|error| self.unreadable(&error, words!("is-not-object")))
    }

    /// The elements of a list, or `None` if there are more than `most`.
    pub fn list(&self, most: usize) -> Result<Option<Vec<Self>>, E> {
        let found = serde_json::Deserializer::from_str(self.json()?).deserialize_seq(Elements(most));
        let element = |(at, json)| Self { raw: Raw::Json(json), path: self.path.element(at), ..*self };
        let found = found.map_err(|error| self.unreadable(&error, words!("is-not-list")))?;
        Ok(found.map(|elements| elements.into_iter().enumerate().map(element).collect()))
    }

    fn unreadable(&self, error: &serde_json::Error, of_another_type: Words) -> E {
        let (line, column) = (error.line(), error.column());
        let place = match line {
            1 => phrase!("at-column", column),
            _ => phrase!("at-line-and-column", line, column),
        };
        self.malformed(match error.classify() {
            Category::Data => of_another_type.into(),
            Category::Eof => phrase!("is-cut-short", place),
            Category::Syntax | Category::Io => phrase!("is-not-json", place),
        })
    }

    pub fn text(&self) -> Result<Cow<'a, str>, E> {
        let json = self.json()?;
        unquoted(json).ok_or_else(|| self.malformed(phrase!("is-not-string")))
    }

    /// A string's text, or any other value as it is written.
    pub fn text_or_json(&self) -> Result<Cow<'a, str>, E> {
        let json = self.json()?;
        Ok(unquoted(json).unwrap_or(json.into()))
    }

    pub fn guid(&self) -> Result<Uuid, E> {
        match Uuid::try_parse(&self.text()?) {
            Ok(id) if id.is_nil() => Err(self.malformed(phrase!("is-nil-guid"))),
            Ok(id) => Ok(id),
            Err(_) => Err(self.malformed(phrase!("is-not-guid"))),
        }
    }

    pub fn time(&self) -> Result<Timestamp, E> {
        let text = self.text()?;
        text.parse().or_else(|fault: BadTime| match self.mapping.and_then(|mapping| mapping.with_offset(&text)) {
            Some(time) => time.parse().map_err(|fault: BadTime| self.malformed(fault)),
            None if self.is_mappable && format!("{text}Z").parse::<Timestamp>().is_ok() => {
                Err(match self.mapping.is_some_and(Mapping::has_zone) {
                    true => self.malformed(phrase!("is-time-that-clocks-of-mappings")),
                    false => self.malformed(phrase!("has-no-offset")),
                })
            }
            None => Err(self.malformed(fault)),
        })
    }

    fn our_value(&self) -> Option<&'a str> {
        self.mapping?.our_value(self.path.name(), &self.text_or_json().ok()?)
    }

    /// Its text, or what the mapping has for that.
    pub fn word(&self) -> Result<Cow<'a, str>, E> {
        match self.our_value() {
            Some(ours) => Ok(ours.into()),
            None if self.is_number()? => Err(self.malformed(IS_A_NUMBER)),
            None => self.text(),
        }
    }

    fn is_number(&self) -> Result<bool, E> {
        Ok(self.json()?.starts_with(|first: char| first == '-' || first.is_ascii_digit()))
    }

    pub fn choice<T: FromStr<Err = UnknownName>>(&self) -> Result<T, E> {
        let unknown = |fault| E::from(FieldFault { path: self.path, fault, is_unknown_name: true });
        if self.our_value().is_none() && self.is_number()? {
            return Err(unknown(IS_A_NUMBER.into()));
        }
        let name = self.word()?;
        name.parse().map_err(|expected: UnknownName| {
            // Only a word is repeated: anything else might be an amount.
            let is_word = (1..=40).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            let name = if is_word { &name } else { "unknown" };
            unknown(phrase!("unknown-name", name, expected = Phrase::from(expected)))
        })
    }
}

fn unquoted(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { serde_json::from_str(json).map(Cow::Owned).ok() } else { Some(inside.into()) }
}

struct Members<'n, const N: usize>([&'n str; N]);

impl<'a, const N: usize> Visitor<'a> for Members<'_, N> {
    type Value = [Raw<'a>; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut found = [Raw::Absent; N];
        while let Some(place) = map.next_key_seed(PlaceAmong(&self.0))? {
            let Some(place) = place else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = Raw::Json(map.next_value::<&RawValue>()?.get());
            found[place] = match found[place] {
                Raw::Absent | Raw::Json("null") => value,
                earlier if earlier == value || value == Raw::Json("null") => earlier,
                Raw::Json(_) | Raw::Ambiguous => Raw::Ambiguous,
            };
        }
        Ok(found)
    }
}

struct PlaceAmong<'n>(&'n [&'n str]);

impl<'a> DeserializeSeed<'a> for PlaceAmong<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_str(self)
    }
}

impl Visitor<'_> for PlaceAmong<'_> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        let in_snake_case = || self.0.iter().position(|wanted| is_snake_case_of(name, wanted));
        Ok(self
            .0
            .iter()
            .position(|wanted| wanted.eq_ignore_ascii_case(name))
            .or_else(|| name.contains('_').then(in_snake_case)?))
    }
}

/// `tenant_id` is that of `TenantId`, and `_id` is not that of `Id`.
fn is_snake_case_of(name: &str, wanted: &str) -> bool {
    let parted = wanted
        .bytes()
        .enumerate()
        .flat_map(|(at, byte)| (at > 0 && byte.is_ascii_uppercase()).then_some(b'_').into_iter().chain([byte]));
    parted.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
}

struct Elements(usize);

impl<'a> Visitor<'a> for Elements {
    type Value = Option<Vec<&'a str>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut found = Vec::new();
        while let Some(element) = list.next_element::<&RawValue>()? {
            if found.len() == self.0 {
                return IgnoredAny.visit_seq(list).map(|_| None);
            }
            found.push(element.get());
        }
        Ok(Some(found))
    }
}
