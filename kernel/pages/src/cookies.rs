//! A site's cookies.

use axum::{
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};

pub const SESSION: &str = "session";
pub const SIGN_IN_STATE: &str = "sign_in";
pub const LANGUAGE: &str = "lang";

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
        let sent = lines.flat_map(|line| line.split(';')).map(|pair| pair.trim().into()).collect();
        Self { service, root, sent, is_secure, changes: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let start = format!("{}_{name}=", self.service);
        self.sent.iter().find_map(|pair| pair.strip_prefix(&start)).filter(|value| !value.is_empty())
    }

    /// An empty value removes it. Only the language outlives the browser.
    pub fn set(&mut self, name: &str, value: &str) {
        let Self { service, root, .. } = *self;
        let life = match name {
            _ if value.is_empty() => "; Max-Age=0",
            LANGUAGE => "; Max-Age=31536000",
            _ => "",
        };
        let secure = if self.is_secure { "; Secure" } else { "" };
        self.changes.push(format!("{service}_{name}={value}{life}; Path={root}; HttpOnly; SameSite=Lax{secure}"));
    }

    pub fn add_to(self, mut response: Response) -> Response {
        let changes = self.changes.into_iter().filter_map(|line| HeaderValue::try_from(line).ok());
        changes.for_each(|line| _ = response.headers_mut().append(header::SET_COOKIE, line));
        response
    }
}
