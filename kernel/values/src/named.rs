//! Enums whose variants have a fixed spelling outside the program.

use crate::{Phrase, phrase};

/// A text that names no variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Phrase::from(self.clone()))]
pub struct UnknownName {
    pub expected: &'static [&'static str],
}

impl From<UnknownName> for Phrase {
    fn from(UnknownName { expected }: UnknownName) -> Self {
        phrase!("expected-one-of", names = expected.join(", "))
    }
}

/// Declares an enum with `ALL`, `name`, `Display` and a `FromStr` that ignores letter case.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$variant),+];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::std::convert::AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.name()
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> ::std::result::Result<Self, Self::Err> {
                let found = Self::ALL.into_iter().find(|variant| variant.name().eq_ignore_ascii_case(text));
                found.ok_or($crate::UnknownName { expected: &[$($text),+] })
            }
        }
    };
}
