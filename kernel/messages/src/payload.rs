use std::borrow::Cow;

use kernel_values::{FieldFault, phrase};

use crate::{Mapping, json::Field};

const MESSAGE_BYTES_MAX: usize = 16 << 20;
/// Twice what .NET will write by default.
const NESTING_MAX: usize = 128;

/// The JSON that has a message's fields, out of any framing and envelope.
pub fn json_of<'a>(value: Option<&'a [u8]>, mapping: Option<&Mapping>) -> Result<Cow<'a, str>, FieldFault> {
    let malformed = |fault| Field::root("").malformed(fault);
    let value = value.ok_or_else(|| malformed(phrase!("is-tombstone")))?;
    if value.len() > MESSAGE_BYTES_MAX {
        return Err(malformed(phrase!("is-larger-than-16-mib")));
    }
    let value = mapping.map_or(value, |mapping| mapping.unframed(value));
    if let [0, _, _, _, _, b'{', ..] = value {
        return Err(malformed(phrase!("has-five-bytes-before-its-json")));
    }
    let text = str::from_utf8(value).map_err(|_| malformed(phrase!("is-not-utf-8-text")))?;
    // .NET's stream writers begin with a byte-order mark unless told not to.
    let json = text.trim_start_matches('\u{feff}');
    let payload = match mapping.and_then(Mapping::envelope) {
        Some(pointer) if !nests_deeper_than(json, NESTING_MAX) => <Field>::root(json).at(pointer)?.text_or_json()?,
        Some(_) | None => json.into(),
    };
    if nests_deeper_than(&payload, NESTING_MAX) {
        return Err(malformed(phrase!("nests-deeper-than-levels", most = NESTING_MAX)));
    }
    Ok(payload)
}

/// Whether arrays and objects nest deeper than `most`.
fn nests_deeper_than(json: &str, most: usize) -> bool {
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
