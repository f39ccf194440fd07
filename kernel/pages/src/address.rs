use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub fn encoded(text: impl ToString) -> String {
    utf8_percent_encode(&text.to_string(), NON_ALPHANUMERIC).to_string()
}

/// The `Content-Disposition` of a file that is called by these words, in any language.
pub fn attachment(title: &str, extension: &str) -> String {
    let words = title.split(|it: char| !it.is_alphanumeric() && !".-".contains(it)).filter(|word| !word.is_empty());
    let name = format!("{:.150}.{extension}", Vec::from_iter(words).join(" "));
    format!("attachment; filename*=UTF-8''{}", encoded(name))
}

/// The address with another value for one parameter, or with none if that is empty.
pub fn with(address: &str, name: &str, value: impl ToString) -> String {
    let ((path, query), value) = (address.split_once('?').unwrap_or((address, "")), encoded(value).replace("%2D", "-"));
    let new = format!("{name}={value}");
    let kept = query.split('&').filter(|part| !part.is_empty() && part.split('=').next() != Some(name));
    let parts: Vec<_> = kept.chain(Some(new.as_str()).filter(|_| !value.is_empty())).collect();
    if parts.is_empty() { path.into() } else { format!("{path}?{}", parts.join("&")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_set_replaced_or_removed() {
        for (address, value, expected) in
            [("/a", "x&y", "/a?b=x%26y"), ("/a?b=1&bb=2", "3", "/a?bb=2&b=3"), ("/a?b=1", "", "/a")]
        {
            assert_eq!(with(address, "b", value), expected);
        }
    }
}
