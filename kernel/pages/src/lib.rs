//! What every site of pages shares: the look, signing in, the languages, and forms that are kept as drafts.
//!
//! Pages are rendered on the server, with no script and nothing from elsewhere. A site's templates extend `base.html`.

mod address;
mod cookies;
mod drafts;
mod gate;
pub mod input;
mod request;
mod session;
mod site;
mod text;

pub use address::{encoded, with};
pub use drafts::{Draft, Drafts};
pub use request::{Notice, PageRequest};
pub use session::CALLBACK;
pub use site::{Link, Menu, Site};
pub use text::{guids, has_long_word, sentence, short, unbroken};
