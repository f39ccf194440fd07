//! A site's cookies. A browser drops one of over 4 KB without a word, so a longer value takes several.

use axum::{
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use kernel_http::tokens::Granted;

pub const TOKEN: &str = "token";
pub const REFRESH_TOKEN: &str = "refresh";
pub const SIGN_IN_STATE: &str = "sign_in";
pub const LANGUAGE: &str = "lang";

/// With its name and attributes, a cookie of this many stays under 4 KB.
const PART_BYTES: usize = 3_800;
const PARTS_MAX: usize = 8;
pub const VALUE_BYTES_MAX: usize = PART_BYTES * PARTS_MAX;

/// Those of a request, and the changes to answer with.
#[derive(Clone)]
pub struct Cookies {
    service: &'static str,
    root: &'static str,
    sent: Vec<String>,
    is_secure: bool,
    changes: Vec<String>,
}

impl Cookies {
    pub fn of(headers: &HeaderMap, (service, root): (&'static str, &'static str), is_secure: bool) -> Self {
        let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
        Self {
            service,
            root,
            sent: lines.flat_map(|line| line.split(';')).map(|pair| pair.trim().into()).collect(),
            is_secure,
            changes: Vec::new(),
        }
    }

    fn part_name(&self, name: &str, part: usize) -> String {
        if part == 0 { format!("{}_{name}", self.service) } else { format!("{}_{name}_{part}", self.service) }
    }

    fn part(&self, name: &str, part: usize) -> Option<&str> {
        self.sent.iter().find_map(|pair| pair.strip_prefix(&self.part_name(name, part))?.strip_prefix('='))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        Some((0..PARTS_MAX).map_while(|part| self.part(name, part)).collect::<String>())
            .filter(|value| !value.is_empty())
    }

    /// An empty value removes it. Only the language outlives the browser.
    pub fn set(&mut self, name: &str, value: &str) {
        let mut parts = value.as_bytes().chunks(PART_BYTES).map(String::from_utf8_lossy);
        for part in 0..PARTS_MAX {
            let (text, life) = match parts.next() {
                Some(text) => (text, if name == LANGUAGE { "; Max-Age=31536000" } else { "" }),
                None if self.part(name, part).is_some() => ("".into(), "; Max-Age=0"),
                None => continue,
            };
            let (name, root, secure) =
                (self.part_name(name, part), self.root, if self.is_secure { "; Secure" } else { "" });
            self.changes.push(format!("{name}={text}{life}; Path={root}; HttpOnly; SameSite=Lax{secure}"));
        }
    }

    pub fn set_tokens(&mut self, granted: &Granted) {
        self.set(TOKEN, &granted.access_token);
        self.set(REFRESH_TOKEN, granted.refresh_token.as_deref().unwrap_or_default());
    }

    /// Changes that the response has already are later, and stay the last.
    pub fn add_to(self, mut response: Response) -> Response {
        let later: Vec<_> = response.headers().get_all(header::SET_COOKIE).into_iter().cloned().collect();
        response.headers_mut().remove(header::SET_COOKIE);
        let changes = self.changes.into_iter().filter_map(|line| HeaderValue::try_from(line).ok());
        changes.chain(later).for_each(|line| _ = response.headers_mut().append(header::SET_COOKIE, line));
        response
    }
}
