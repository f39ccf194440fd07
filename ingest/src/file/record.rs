//! One record of a dump: `{"topic", "key", "headers", "payload"}`, also as kcat and rpk print it.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, de::IgnoredAny};
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;
use wallet_domain::{Place, Refusal};
use wallet_events::{Header, MANUAL_TOPIC, Mapping, Message, json::Field};

use super::Format;

/// Kafka's default limit for a whole message. Headers decide nothing, so larger or unreadable ones are left out.
const HEADERS_BYTES_MAX: usize = 1 << 20;

pub(super) fn message(record: &[u8], format: &Format, place: Place) -> Result<Message, String> {
    let named = |topic| (topic, Arc::clone(format.names.of(topic)));
    if record.trim_ascii_start().starts_with(b"[") && format.topic.is_none() {
        return Err("it is a JSON array, which is read only from a file named *.json".into());
    }
    if let Some(topic) = format.topic {
        let json = str::from_utf8(record).map_err(|_| "the line is not UTF-8 text")?;
        serde_json::from_str::<IgnoredAny>(json).map_err(|error| format!("not JSON at column {}", error.column()))?;
        return Ok(Message::new(named(topic), place, None, bytes(Field::root(json)), Vec::new()));
    }

    // kcat prints binary keys, headers and values as they are.
    let (json, is_text) =
        str::from_utf8(record).map_or_else(|_| (String::from_utf8_lossy(record), false), |json| (json.into(), true));
    let cause = |refusal: Refusal| refusal.reason.replace("the message", "the record").replace("line 1, ", "");
    let [topic, key, headers, payload, value, mapping] =
        Field::root(&json).fields(&["topic", "key", "headers", "payload", "value", "mapping"]).map_err(cause)?;
    if topic.is_absent() {
        return Err("the record names no topic (for bare payloads, give --topic)".into());
    }
    let name = topic.text().map_err(cause)?;
    if name == MANUAL_TOPIC {
        return Err("it is an extract's manual fact, which only `wallet snapshot` replays".into());
    }
    let topic = format
        .names
        .find(&name)
        .ok_or_else(|| format!("{:.250} is not one of the four topics", format!("{name:?}")))?;
    let payload = [payload, value].into_iter().find(|field| !field.is_absent() || field.is_null());
    let payload = payload.ok_or("the record has no payload")?;
    let (key, value) = if is_text {
        payload.given().map(|payload| payload.json()).transpose().map_err(cause)?;
        (bytes(key), bytes(payload))
    } else {
        let exact: Binary = serde_json::from_slice(record).map_err(|_| "the line is not UTF-8 text")?;
        (exact.key.map(ByteBuf::into_vec), exact.payload.map(ByteBuf::into_vec))
    };
    let mut message = Message::new(named(topic), place, key, value, read_headers(headers).unwrap_or_default());
    if let Some(mapping) = mapping.given() {
        message.mapping = Some(Mapping::kept(mapping.json().map_err(cause)?).ok_or("its mapping cannot be read")?);
    }
    Ok(message)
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
        return Some(members.into_iter().map(|(name, value)| (name.into(), bytes(Field::root(value.get())))).collect());
    }
    let list = headers.list(usize::MAX).ok()??;
    let pairs: Option<Vec<_>> = list.iter().map(|element| element.fields(&["key", "value"]).ok()).collect();
    let flat = pairs.map_or(list, |pairs| pairs.concat());
    Some(flat.as_chunks().0.iter().filter_map(|[name, value]| Some((bytes(*name)?, bytes(*value)))).collect())
}
