//! Reads JSON field by field, with no tree in between.
//!
//! Each field is read by itself, so a fault in one does not hide the others, and a number
//! keeps its digits. serde's own messages quote values, amounts among them, so none is passed on.

use std::{borrow::Cow, fmt, str::FromStr};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use uuid::Uuid;
use wallet_domain::{Code, FieldPath, Refusal, Stated, Timestamp, UnknownName};

use crate::Mapping;

/// Why a field cannot be read. Its `reason` names the field.
pub type Fault = Refusal;

const CURE: &str = "a mapping can say what it stands for";

#[derive(Clone, Copy)]
pub struct Field<'a> {
    raw: Raw<'a>,
    path: FieldPath,
    mapping: Option<&'a Mapping>,
    /// Its reader takes a mapping, so a refusal may suggest one.
    is_mappable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Raw<'a> {
    Absent,
    Json(&'a str),
    /// Given twice, with two values.
    Ambiguous,
}

impl<'a> Field<'a> {
    pub fn root(json: &'a str) -> Self {
        Self { raw: Raw::Json(json), path: FieldPath::default(), mapping: None, is_mappable: false }
    }

    #[must_use]
    pub fn mapped(self, mapping: Option<&'a Mapping>) -> Self {
        Self { mapping, is_mappable: true, ..self }
    }

    /// What a JSON Pointer leads to, as a root of its own.
    pub fn at(self, pointer: &str) -> Stated<Self> {
        let nothing = || self.malformed(format_args!("has nothing at {pointer}, the mapping's envelope"));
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

    pub fn refuse(&self, code: Code, fault: impl fmt::Display) -> Refusal {
        self.path.refuse(code, fault)
    }

    pub fn malformed(&self, fault: impl fmt::Display) -> Refusal {
        self.refuse(Code::Malformed, fault)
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

    pub fn json(&self) -> Stated<&'a str> {
        match self.raw {
            Raw::Absent if let Some(theirs) = self.mapping.and_then(|mapping| mapping.their_name(self.path.name())) => {
                Err(self.malformed(format_args!("is missing; the mapping calls it {theirs}")))
            }
            Raw::Absent if self.is_mappable => {
                Err(self
                    .malformed("is missing; if it has another name, or the message an envelope, a mapping can say so"))
            }
            Raw::Absent | Raw::Json("null") => Err(self.malformed("is missing")),
            Raw::Ambiguous => Err(self.malformed("is given twice, with different values")),
            Raw::Json(json) => Ok(json),
        }
    }

    /// The named fields of an object, in any letter case or in snake case.
    pub fn fields<const N: usize>(&self, names: &'static [&'static str; N]) -> Stated<[Self; N]> {
        let mut found = self.members(*names)?;
        // Their name alone counts. A field of ours beside it may mean something else to them.
        for (raw, ours) in found.iter_mut().zip(names) {
            if let Some(theirs) = self.mapping.and_then(|mapping| mapping.their_name(ours)) {
                [*raw] = self.members([theirs])?;
            }
        }
        Ok(std::array::from_fn(|at| Self { raw: found[at], path: self.path.field(&names[at]), ..*self }))
    }

    fn members<const N: usize>(&self, names: [&str; N]) -> Stated<[Raw<'a>; N]> {
        let mut reader = serde_json::Deserializer::from_str(self.json()?);
        let found = reader.deserialize_map(Members(names)).and_then(|found| reader.end().map(|()| found));
        found.map_err(|error| self.unreadable(&error, "an object"))
    }

    /// The elements of a list, or `None` if there are more than `most`.
    pub fn list(&self, most: usize) -> Stated<Option<Vec<Self>>> {
        let found = serde_json::Deserializer::from_str(self.json()?).deserialize_seq(Elements(most));
        let element = |(at, json)| Self { raw: Raw::Json(json), path: self.path.element(at), ..*self };
        let found = found.map_err(|error| self.unreadable(&error, "a list"))?;
        Ok(found.map(|elements| elements.into_iter().enumerate().map(element).collect()))
    }

    fn unreadable(&self, error: &serde_json::Error, expected: &str) -> Refusal {
        if error.is_data() {
            self.malformed(format_args!("is not {expected}"))
        } else {
            let fault = if error.is_eof() { "is cut short" } else { "is not JSON" };
            self.malformed(format_args!("{fault} (line {}, column {})", error.line(), error.column()))
        }
    }

    pub fn text(&self) -> Stated<Cow<'a, str>> {
        let json = self.json()?;
        unquoted(json).ok_or_else(|| self.malformed("is not a string"))
    }

    /// A string's text, or any other value as it is written.
    pub fn text_or_json(&self) -> Stated<Cow<'a, str>> {
        let json = self.json()?;
        Ok(unquoted(json).unwrap_or(json.into()))
    }

    pub fn guid(&self) -> Stated<Uuid> {
        match Uuid::try_parse(&self.text()?) {
            Ok(id) if id.is_nil() => Err(self.malformed("is the nil Guid")),
            Ok(id) => Ok(id),
            Err(_) => Err(self.malformed("is not a Guid")),
        }
    }

    pub fn time(&self) -> Stated<Timestamp> {
        let text = self.text()?;
        text.parse().or_else(|fault| match self.mapping.and_then(|mapping| mapping.with_offset(&text)) {
            Some(time) => time.parse().map_err(|fault| self.malformed(fault)),
            None if self.is_mappable && format!("{text}Z").parse::<Timestamp>().is_ok() => {
                Err(match self.mapping.is_some_and(Mapping::has_zone) {
                    true => self.malformed("is a time that the clocks of the mapping's time-zone show twice, or never"),
                    false => self.malformed(format_args!("{fault}; a mapping can give its time-zone")),
                })
            }
            None => Err(self.malformed(fault)),
        })
    }

    fn our_value(&self) -> Option<&'a str> {
        self.mapping?.our_value(self.path.name(), &self.text_or_json().ok()?)
    }

    /// Its text, or what the mapping has for that.
    pub fn word(&self) -> Stated<Cow<'a, str>> {
        match self.our_value() {
            Some(ours) => Ok(ours.into()),
            None if self.is_number()? => Err(self.malformed(format_args!("is a number, not a name; {CURE}"))),
            None => self.text(),
        }
    }

    fn is_number(&self) -> Stated<bool> {
        Ok(self.json()?.starts_with(|first: char| first == '-' || first.is_ascii_digit()))
    }

    pub fn choice<T: FromStr<Err = UnknownName>>(&self) -> Stated<T> {
        if self.our_value().is_none() && self.is_number()? {
            return Err(self.refuse(Code::UnknownEnum, format_args!("is a number, not a name; {CURE}")));
        }
        let name = self.word()?;
        name.parse().map_err(|unknown| {
            // Only a word is repeated: anything else might be an amount.
            let is_word = (1..=40).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            self.refuse(
                Code::UnknownEnum,
                format_args!("is {}; {unknown}; {CURE}", if is_word { &name } else { "unknown" }),
            )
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
            let value = Raw::Json(map.next_value_seed(AsWritten)?);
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

/// A value's JSON. It asks for that as `RawValue` does, which would then check all of it a second time.
/// The name is private to serde_json: were it to change, every test of decoding would fail.
#[derive(Clone, Copy)]
struct AsWritten;

impl<'a> DeserializeSeed<'a> for AsWritten {
    type Value = &'a str;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_newtype_struct("$serde_json::private::RawValue", self)
    }
}

impl<'a> Visitor<'a> for AsWritten {
    type Value = &'a str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut only: A) -> Result<Self::Value, A::Error> {
        only.next_key::<IgnoredAny>()?;
        only.next_value()
    }
}

struct Elements(usize);

impl<'a> Visitor<'a> for Elements {
    type Value = Option<Vec<&'a str>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut found = Vec::new();
        while let Some(element) = list.next_element_seed(AsWritten)? {
            if found.len() == self.0 {
                return IgnoredAny.visit_seq(list).map(|_| None);
            }
            found.push(element);
        }
        Ok(Some(found))
    }
}

/// Whether arrays and objects nest deeper than `most`.
pub(crate) fn nests_deeper_than(json: &str, most: usize) -> bool {
    // Nearly every message has too few brackets to need the slower walk.
    if memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(most).is_none() {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == most => return true,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}
