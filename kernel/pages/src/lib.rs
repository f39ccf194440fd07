//! The kit that both sites are made of: the look, signing in, the languages, pages with their cards, tables and fields,
//! and forms that are kept as drafts.
//!
//! A handler describes a [`Page`], and the templates here draw it, with no script and nothing from elsewhere.

mod address;
mod card;
mod chart;
mod cookies;
mod drafts;
mod field;
mod gate;
mod input;
mod page;
mod request;
mod router;
mod sessions;
mod signing_in;
mod site;
mod step;
mod storing;
mod table;
mod upload;
mod value;

pub use address::{attachment, encoded, with};
pub use card::{Button, Card};
pub use chart::{Chart, month_name};
pub use drafts::{Draft, Drafts, Notice};
pub use field::Field;
pub use input::{File, Input};
pub use page::Page;
pub use request::PageRequest;
pub use signing_in::CALLBACK;
pub use site::{Link, Menu, Site};
pub use step::asking_first;
pub use table::{Row, Table};
pub use value::Value;

kernel_values::catalog!();
