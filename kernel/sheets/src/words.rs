use kernel_values::named_enum;

named_enum! {
    #[derive(Default)]
    pub enum Lang {
        #[default]
        En = "en",
        Ru = "ru",
    }
}

/// The same thing in English and in Russian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(pub &'static str, pub &'static str);

impl Lang {
    pub fn pick<T>(self, english: T, russian: T) -> T {
        if self == Self::En { english } else { russian }
    }

    pub fn say(self, Words(english, russian): Words) -> &'static str {
        self.pick(english, russian)
    }
}
