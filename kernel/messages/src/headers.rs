/// A header's value is copied into every fact of its message, so a longer one is cut there.
const KEPT_HEADER_BYTES_MAX: usize = 256;

/// A name and a value, neither of which need be text.
pub type Header = (Vec<u8>, Option<Vec<u8>>);

/// MassTransit has its own header, in the same form unless the producer uses .NET's older ids.
pub fn traceparent(headers: &[Header]) -> Option<String> {
    kept_text(headers, "traceparent")
        .or_else(|| kept_text(headers, "MT-Activity-Id").filter(|id| id.starts_with("00-")))
}

pub fn kept_text(headers: &[Header], name: &str) -> Option<String> {
    let value = header(headers, name)?;
    Some(String::from_utf8_lossy(&value[..value.len().min(KEPT_HEADER_BYTES_MAX)]).into_owned())
}

pub fn header<'a>(headers: &'a [Header], wanted: &str) -> Option<&'a [u8]> {
    headers.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted.as_bytes()))?.1.as_deref()
}
