use kernel_http::tokens::Caller;
use kernel_pages::{Input, Link, Menu, with};
use kernel_values::{Words, words};

/// An entry's name and its page, with the pages that are its tabs.
type Entry = (Words, &'static str, &'static [(Words, &'static str)]);

const MENU: [Entry; 10] = [
    (words!("overview"), "", &[]),
    (words!("accounts"), "/accounts", &[]),
    (
        words!("reports"),
        "/trial-balance",
        &[
            (words!("trial-balance"), "/trial-balance"),
            (words!("postings"), "/postings"),
            (words!("acts"), "/acts"),
            (words!("by-month"), "/months"),
        ],
    ),
    (
        words!("reconcile"),
        "/bank",
        &[
            (words!("with-bank"), "/bank"),
            (words!("saved-statements"), "/statements"),
            (words!("with-register"), "/reconcile"),
        ],
    ),
    (words!("menu-dead-letters"), "/letters", &[]),
    (words!("adjustments"), "/adjustments/new", &[]),
    (words!("approvals"), "/approvals", &[]),
    (words!("closing"), "/periods", &[]),
    (words!("names"), "/directory", &[]),
    (words!("actions"), "/actions", &[]),
];

/// An address with the period of a page.
pub fn in_period(input: &Input, address: &str) -> String {
    ["from", "to", "knownAt"]
        .iter()
        .fold(address.into(), |it, name| with(&it, name, input.get(name).unwrap_or_default()))
}

pub fn of(_: &Caller, path: &str, input: &Input) -> Menu {
    let is_under = |page: &str| path.split('/').nth(2) == page.split('/').nth(1);
    let is_open = |(_, page, tabs): &Entry| is_under(page) || tabs.iter().any(|(_, tab)| is_under(tab));
    let entry = |it @ (name, page, _): &Entry| Link {
        address: format!("/console{page}"),
        name: name.into(),
        is_here: is_open(it),
    };
    let tab = |(name, page): &(Words, &str)| Link {
        address: in_period(input, &format!("/console{page}")),
        name: name.into(),
        is_here: is_under(page),
    };
    let tabs = MENU.iter().filter(|entry| is_open(entry)).flat_map(|(_, _, tabs)| *tabs);
    Menu { entries: MENU.iter().map(entry).collect(), tabs: tabs.map(tab).collect() }
}
