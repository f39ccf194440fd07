//! A crate keeps all that it says to people in two Fluent files, `words/en` and `words/ru`, and names it by id.

use std::{collections::HashMap, fmt, sync::OnceLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use uuid::Uuid;

crate::named_enum! {
    #[derive(Default)]
    pub enum Lang {
        #[default]
        En = "en",
        Ru = "ru",
    }
}

crate::named_enum! {
    /// Where a text is read. An attribute of this name, such as `.page`, words it otherwise there.
    #[derive(Default)]
    pub enum Door {
        /// Also logs, stores and files.
        #[default]
        Api = "api",
        Command = "command",
        Page = "page",
    }
}

/// Whom a text is for. The default is a program.
#[derive(Clone, Copy, Default)]
pub struct Audience<'a> {
    pub lang: Lang,
    pub door: Door,
    /// What a page calls the ids on it.
    pub names: Option<&'a HashMap<Uuid, String>>,
}

impl From<Lang> for Audience<'_> {
    fn from(lang: Lang) -> Self {
        Self { lang, ..Self::default() }
    }
}

impl From<Door> for Audience<'_> {
    fn from(door: Door) -> Self {
        Self { door, ..Self::default() }
    }
}

/// The words of one crate.
pub struct Catalog {
    pub(crate) name: &'static str,
    /// In the order of [`Lang::ALL`].
    files: [&'static str; 2],
    bundles: [OnceLock<FluentBundle<FluentResource>>; 2],
}

/// A text with no arguments, such as a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    pub(crate) catalog: &'static Catalog,
    pub(crate) id: &'static str,
}

/// Declares `WORDS`, at the root of a crate.
#[macro_export]
macro_rules! catalog {
    () => {
        pub static WORDS: $crate::Catalog = $crate::Catalog::new(
            env!("CARGO_PKG_NAME"),
            [
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/words/en/", env!("CARGO_PKG_NAME"), ".ftl")),
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/words/ru/", env!("CARGO_PKG_NAME"), ".ftl")),
            ],
        );
    };
}

/// The [`Words`] with this id in the calling crate's files. An id that they lack does not compile.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "each crate has its own words")]
macro_rules! words {
    ($id:tt) => {
        $crate::fl!(crate::WORDS, $id)
    };
}

impl Catalog {
    pub const fn new(name: &'static str, files: [&'static str; 2]) -> Self {
        Self { name, files, bundles: [const { OnceLock::new() }; 2] }
    }

    /// What [`words!`] calls.
    pub const fn get(&'static self, id: &'static str) -> Words {
        Words { catalog: self, id }
    }

    fn bundle(&self, lang: Lang) -> &FluentBundle<FluentResource> {
        self.bundles[lang as usize].get_or_init(|| {
            let file = FluentResource::try_new(self.files[lang as usize].into()).expect("a test reads every file");
            let mut bundle = FluentBundle::new_concurrent(lang.name().parse().into_iter().collect());
            // Marks of direction would end up in logs and spreadsheets.
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(file);
            bundle
        })
    }

    pub(crate) fn say(&self, id: &str, args: &FluentArgs<'_>, to: Audience<'_>) -> Option<String> {
        let bundle = self.bundle(to.lang);
        let message = bundle.get_message(id)?;
        let pattern = message.get_attribute(to.door.name()).map(|own| own.value()).or(message.value())?;
        Some(bundle.format_pattern(pattern, Some(args), &mut Vec::new()).into_owned())
    }

    /// The plain name of an identifier such as a kind or a state. Its id is the identifier after `term-`.
    pub fn name(&self, identifier: &str, lang: Lang) -> Option<String> {
        let id = format!("term-{}", identifier.replace([' ', '.'], "-").replace(',', ""));
        self.say(&id, &FluentArgs::new(), lang.into())
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Catalog {}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Lang {
    /// For what is no text, such as a decimal mark.
    pub fn pick<T>(self, english: T, russian: T) -> T {
        if self == Self::En { english } else { russian }
    }

    pub fn say(self, Words { catalog, id }: Words) -> String {
        catalog.say(id, &FluentArgs::new(), self.into()).unwrap_or_else(|| id.into())
    }
}
