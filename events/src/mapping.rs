//! How a producer's messages differ from the contract. Only what a mapping says is translated: nothing is guessed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use chrono::{NaiveDateTime, TimeZone};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use wallet_domain::rules::{Recipient, payout, referral};

use crate::{Topic, TopicNames, decode::is_field};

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

/// One for each topic, in the order of [`Topic::ALL`].
#[derive(Debug)]
pub struct Mappings([Arc<Mapping>; Topic::ALL.len()]);

impl Mappings {
    pub fn parse(toml: &str) -> Result<Self, String> {
        let file: Written = toml::from_str(toml.trim_start_matches('\u{feff}')).map_err(|fault| fault.to_string())?;
        let mut all = Topic::ALL.map(|_| Written::default().under(&file));
        file.check(None)?;
        for (name, own) in &file.topics {
            let topic = TopicNames::default().parse(name)? as usize;
            own.check(Some(Topic::ALL[topic])).map_err(|fault| format!("topics.{name}: {fault}"))?;
            if !own.topics.is_empty() {
                return Err(format!("topics.{name} has topics of its own"));
            }
            all[topic] = all[topic].clone().under(own);
        }
        Ok(Self(all.map(|written| Arc::new(Mapping::new(written)))))
    }

    pub fn of(&self, topic: Topic) -> &Arc<Mapping> {
        &self.0[topic as usize]
    }
}

/// The values that a field may have, if it is an enum.
fn choices(topic: Option<Topic>, field: &str) -> Vec<&'static str> {
    let (referrals, orders) =
        (referral::Status::ALL.map(referral::Status::name), payout::Status::ALL.map(payout::Status::name));
    match plain(field).as_str() {
        "recipienttype" => Recipient::ALL.map(Recipient::name).into(),
        "kind" => payout::Kind::ALL.map(payout::Kind::name).into(),
        "tostatus" if topic == Some(Topic::Payouts) => orders.into(),
        "tostatus" if topic.is_none() => referrals.into_iter().chain(orders).collect(),
        "tostatus" | "status" | "fromstatus" => referrals.into(),
        "code" => vec!["RUB"],
        _ => Vec::new(),
    }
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

    fn check(&self, topic: Option<Topic>) -> Result<(), String> {
        if self.envelope.as_ref().is_some_and(|pointer| !pointer.is_empty() && !pointer.starts_with('/')) {
            return Err("envelope is not a JSON Pointer, such as \"/message\"".into());
        }
        if let Some(zone) = self.time_zone.as_ref().filter(|zone| zone.parse::<Tz>().is_err()) {
            return Err(format!("time-zone {zone:?} is not the name of one, such as \"Europe/Moscow\""));
        }
        let there = if topic.is_some() { " in this topic" } else { "" };
        if let Some(ours) = self.names.keys().find(|ours| !is_field(topic, &plain(ours))) {
            return Err(format!("names: the wallet reads no field {ours}{there}; our name stands on the left"));
        }
        if let Some((ours, _)) = self.names.iter().find(|(_, theirs)| theirs.trim().is_empty()) {
            return Err(format!("names: their name for {ours} is empty"));
        }
        once_each("names", self.names.keys(), plain)?;
        once_each("values", self.values.keys(), plain)?;
        for (field, values) in &self.values {
            once_each(&format!("values.{field}"), values.keys(), str::to_lowercase)?;
            let choices = if is_field(topic, &plain(field)) { choices(topic, field) } else { Vec::new() };
            let is_ours = |value: &&String| choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
            match values.values().find(|value| !is_ours(value)) {
                _ if choices.is_empty() => {
                    return Err(format!("values.{field}: that is no enum of the wallet's{there}"));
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
