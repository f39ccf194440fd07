//! One record of a dump: `{"topic", "key", "headers", "payload"}`, also as kcat and rpk print it.

use std::{collections::BTreeMap, sync::Arc};

use kernel_values::FieldFault;
use serde::{Deserialize, de::IgnoredAny};
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

use crate::{Header, Mapping, json::Field};

/// Kafka's default limit for a whole message. Headers decide nothing, so larger or unreadable ones are left out.
const HEADERS_BYTES_MAX: usize = 1 << 20;

pub struct Record<Topic> {
    pub topic: Topic,
    pub key: Option<Vec<u8>>,
    pub value: Option<Vec<u8>>,
    pub headers: Vec<Header>,
    /// An extract says how each of its messages is to be read.
    pub mapping: Option<Arc<Mapping>>,
}

impl<Topic> Record<Topic> {
    /// With `bare`, it is a payload of that topic with nothing around it.
    pub fn parse(
        text: &[u8],
        bare: Option<Topic>,
        named: impl Fn(&str) -> Result<Topic, String>,
    ) -> Result<Self, String> {
        bare.map_or_else(|| Self::read(text, named), |topic| Self::bare(text, topic))
    }

    fn bare(payload: &[u8], topic: Topic) -> Result<Self, String> {
        let json = str::from_utf8(payload).map_err(|_| "the line is not UTF-8 text")?;
        serde_json::from_str::<IgnoredAny>(json).map_err(|error| format!("not JSON at column {}", error.column()))?;
        Ok(Self { topic, key: None, value: bytes(Field::root(json)), headers: Vec::new(), mapping: None })
    }

    fn read(record: &[u8], topic_named: impl Fn(&str) -> Result<Topic, String>) -> Result<Self, String> {
        if record.trim_ascii_start().starts_with(b"[") {
            return Err("it is a JSON array, which is read only from a file named *.json".into());
        }
        // kcat prints binary keys, headers and values as they are.
        let (json, is_text) = str::from_utf8(record)
            .map_or_else(|_| (String::from_utf8_lossy(record), false), |json| (json.into(), true));
        let cause = |it: FieldFault| format!("{} {}", it.path.text().unwrap_or("the record".into()), it.fault);
        let [topic, key, headers, payload, value, mapping] =
            Field::root(&json).fields(&["topic", "key", "headers", "payload", "value", "mapping"]).map_err(cause)?;
        if topic.is_absent() {
            return Err("the record names no topic (for bare payloads, give --topic)".into());
        }
        let topic = topic_named(&topic.text().map_err(cause)?)?;
        let payload = [payload, value].into_iter().find(|field| !field.is_absent() || field.is_null());
        let payload = payload.ok_or("the record has no payload")?;
        let (key, value) = if is_text {
            payload.given().map(|payload| payload.json()).transpose().map_err(cause)?;
            (bytes(key), bytes(payload))
        } else {
            let exact: Binary = serde_json::from_slice(record).map_err(|_| "the line is not UTF-8 text")?;
            (exact.key.map(ByteBuf::into_vec), exact.payload.map(ByteBuf::into_vec))
        };
        let kept = |field: Field<'_>| Mapping::kept(field.json().ok()?);
        let mapping = mapping.given().map(|field| kept(field).ok_or("its mapping cannot be read")).transpose()?;
        Ok(Self { topic, key, value, headers: read_headers(headers).unwrap_or_default(), mapping })
    }
}

#[derive(Deserialize)]
struct Binary {
    key: Option<ByteBuf>,
    #[serde(alias = "value")]
    payload: Option<ByteBuf>,
}

/// A string's contents, or any other value as it is written.
fn bytes(field: Field<'_>) -> Option<Vec<u8>> {
    let json = field.json().ok()?;
    let contents = json.starts_with('"').then(|| serde_json::from_str::<ByteBuf>(json).ok()).flatten();
    Some(contents.map_or_else(|| json.into(), ByteBuf::into_vec))
}

/// From `{"name": "value"}`, `["name", "value"]` or `[{"key": "name", "value": "value"}]`.
fn read_headers(headers: Field<'_>) -> Option<Vec<Header>> {
    let json = headers.json().ok().filter(|json| json.len() <= HEADERS_BYTES_MAX)?;
    if json.starts_with('{') {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
        // A whole batch is in memory, and `collect` would leave each message room for four.
        let mut headers = Vec::with_capacity(members.len());
        headers.extend(members.into_iter().map(|(name, value)| (name.into(), bytes(Field::root(value.get())))));
        return Some(headers);
    }
    let list = headers.list(usize::MAX).ok()??;
    let pairs: Option<Vec<_>> = list.iter().map(|element| element.fields(&["key", "value"]).ok()).collect();
    let flat = pairs.map_or(list, |pairs| pairs.concat());
    Some(flat.as_chunks().0.iter().filter_map(|[name, value]| Some((bytes(*name)?, bytes(*value)))).collect())
}
