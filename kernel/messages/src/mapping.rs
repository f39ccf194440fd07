//! How a producer's messages differ from the contract. Only what a mapping says is translated: nothing is guessed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use chrono::{NaiveDateTime, TimeZone};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

/// The part of a mapping file that holds for one topic, or for all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
struct Written {
    framing: Option<Framing>,
    /// A JSON Pointer to the payload.
    envelope: Option<String>,
    time_zone: Option<String>,
    /// Ours, and theirs.
    names: BTreeMap<String, String>,
    /// By our field: theirs, and ours.
    values: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(skip_serializing)]
    topics: BTreeMap<String, Written>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Framing {
    None,
    SchemaRegistry,
}

/// That of one topic.
#[derive(Debug, PartialEq, Eq)]
pub struct Mapping {
    written: Written,
    zone: Option<Tz>,
    /// A dead letter keeps this, so that its message can be read the same way whatever the settings become.
    pub text: Arc<str>,
}

/// The topics of a service, as far as a mapping may speak of them.
pub trait Mapped: Copy + PartialEq + 'static {
    /// As a sentence names it.
    const SERVICE: &str;

    fn all() -> impl Iterator<Item = Self>;
    fn named(name: &str) -> Result<Self, String>;
    /// Those that are read, at any depth, with spaces between.
    fn fields(self) -> &'static str;
    /// The values that a field may have: `None` if it is no enum, and none if any name will do.
    fn choices(self, plain_field: &str) -> Option<Vec<&'static str>>;
}

/// One for each topic.
#[derive(Debug)]
pub struct Mappings<T>(Vec<(T, Arc<Mapping>)>);

impl<T: Mapped> Mappings<T> {
    /// They are kept for as long as the program runs.
    pub fn read(path: &str) -> Result<&'static Self, String> {
        let text = std::fs::read_to_string(path).map_err(|cause| format!("cannot read it: {cause}"))?;
        Ok(Box::leak(Box::new(Self::parse(&text)?)))
    }

    fn parse(toml: &str) -> Result<Self, String> {
        let file: Written = toml::from_str(toml.trim_start_matches('\u{feff}')).map_err(|fault| fault.to_string())?;
        let mut all: Vec<_> = T::all().map(|topic| (topic, Written::default().under(&file))).collect();
        file.check::<T>(None)?;
        for (name, own) in &file.topics {
            let topic = T::named(name)?;
            own.check(Some(topic)).map_err(|fault| format!("topics.{name}: {fault}"))?;
            if !own.topics.is_empty() {
                return Err(format!("topics.{name} has topics of its own"));
            }
            all.iter_mut().filter(|it| it.0 == topic).for_each(|(_, written)| *written = written.clone().under(own));
        }
        Ok(Self(all.into_iter().map(|(topic, written)| (topic, Arc::new(Mapping::new(written)))).collect()))
    }

    pub fn of(&self, topic: T) -> Option<Arc<Mapping>> {
        self.0.iter().find(|it| it.0 == topic).map(|(_, mapping)| Arc::clone(mapping))
    }
}

/// This one, or else all, if they have the field.
fn topics_with<T: Mapped>(topic: Option<T>, field: &str) -> impl Iterator<Item = T> {
    let has_it = |it: &T| it.fields().split_whitespace().any(|own| own.eq_ignore_ascii_case(&plain(field)));
    T::all().filter(move |it| topic.is_none_or(|topic| topic == *it)).filter(has_it)
}

/// Letter case does not tell keys apart, so of two such the last would win unseen.
fn once_each<'a>(
    table: &str,
    mut keys: impl Iterator<Item = &'a String>,
    folded: fn(&str) -> String,
) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    keys.find(|key| !seen.insert(folded(key))).map_or(Ok(()), |key| Err(format!("{table}: {key} is there twice")))
}

fn plain(field: &str) -> String {
    field.to_lowercase().replace('_', "")
}

impl Written {
    /// With what `over` says in place of its own.
    fn under(mut self, over: &Self) -> Self {
        self.framing = over.framing.or(self.framing);
        self.envelope = over.envelope.clone().or(self.envelope);
        self.time_zone = over.time_zone.clone().or(self.time_zone);
        self.names.extend(over.names.iter().map(|(ours, theirs)| (plain(ours), theirs.clone())));
        for (field, values) in &over.values {
            let values = values.iter().map(|(theirs, ours)| (theirs.to_lowercase(), ours.clone()));
            self.values.entry(plain(field)).or_default().extend(values);
        }
        self
    }

    fn check<T: Mapped>(&self, topic: Option<T>) -> Result<(), String> {
        if self.envelope.as_ref().is_some_and(|pointer| !pointer.is_empty() && !pointer.starts_with('/')) {
            return Err("envelope is not a JSON Pointer, such as \"/message\"".into());
        }
        if let Some(zone) = self.time_zone.as_ref().filter(|zone| zone.parse::<Tz>().is_err()) {
            return Err(format!("time-zone {zone:?} is not the name of one, such as \"Europe/Moscow\""));
        }
        let service = T::SERVICE;
        let there = if topic.is_some() { " in this topic" } else { "" };
        if let Some(ours) = self.names.keys().find(|ours| topics_with(topic, ours).next().is_none()) {
            return Err(format!("names: {service} reads no field {ours}{there}; our name stands on the left"));
        }
        if let Some((ours, _)) = self.names.iter().find(|(_, theirs)| theirs.trim().is_empty()) {
            return Err(format!("names: their name for {ours} is empty"));
        }
        once_each("names", self.names.keys(), plain)?;
        once_each("values", self.values.keys(), plain)?;
        for (field, values) in &self.values {
            once_each(&format!("values.{field}"), values.keys(), str::to_lowercase)?;
            let lists: Vec<_> = topics_with(topic, field).filter_map(|it| it.choices(&plain(field))).collect();
            let mut choices = lists.concat();
            let mut seen = BTreeSet::new();
            choices.retain(|choice| seen.insert(*choice));
            let is_ours =
                |value: &&String| choices.is_empty() || choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
            match values.values().find(|value| !is_ours(value)) {
                _ if lists.is_empty() => {
                    return Err(format!("values.{field}: that is no enum that {service} reads{there}"));
                }
                Some(value) => return Err(format!("values.{field}: {value:?} is none of {}", choices.join(", "))),
                None => {}
            }
        }
        Ok(())
    }
}

impl Mapping {
    /// The text of the mapping that says so.
    pub const CONTRACT: &str = "{}";

    fn new(written: Written) -> Self {
        let text = serde_json::to_string(&written).expect("a mapping is plain data").into();
        Self { zone: written.time_zone.as_ref().and_then(|zone| zone.parse().ok()), written, text }
    }

    /// From its `text`.
    pub fn kept(text: &str) -> Option<Arc<Self>> {
        serde_json::from_str(text).ok().map(|written| Arc::new(Self { text: text.into(), ..Self::new(written) }))
    }

    /// The message is known to be in the contract's form, so no other mapping may be applied to it.
    pub fn is_contract(&self) -> bool {
        &*self.text == Self::CONTRACT
    }

    /// Schema Registry puts a zero and a schema's id of four bytes first. No JSON starts with a zero.
    pub(crate) fn unframed<'a>(&self, value: &'a [u8]) -> &'a [u8] {
        match (self.written.framing, value) {
            (Some(Framing::SchemaRegistry), [0, _, _, _, _, json @ ..]) => json,
            _ => value,
        }
    }

    pub(crate) fn envelope(&self) -> Option<&str> {
        self.written.envelope.as_deref().filter(|pointer| !pointer.is_empty())
    }

    pub(crate) fn their_name(&self, ours: &str) -> Option<&str> {
        find(&self.written.names, ours).map(String::as_str)
    }

    pub(crate) fn our_value(&self, field: &str, theirs: &str) -> Option<&str> {
        find(&self.written.values, field)?.get(&theirs.to_lowercase()).map(String::as_str)
    }

    pub(crate) fn has_zone(&self) -> bool {
        self.zone.is_some()
    }

    /// A time with no offset, with that of the zone. `None` also where the zone's clocks show it twice, or never.
    pub(crate) fn with_offset(&self, time: &str) -> Option<String> {
        let local = NaiveDateTime::parse_from_str(&time.replacen(' ', "T", 1), "%Y-%m-%dT%H:%M:%S%.f").ok()?;
        Some(format!("{time}{}", self.zone?.from_local_datetime(&local).single()?.format("%:z")))
    }
}

fn find<'a, T>(by_field: &'a BTreeMap<String, T>, ours: &str) -> Option<&'a T> {
    by_field.iter().find(|(field, _)| field.eq_ignore_ascii_case(ours)).map(|(_, found)| found)
}
