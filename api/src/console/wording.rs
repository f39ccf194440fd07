//! How a page words things for its reader.

use kernel_sheets::{Lang, sheet::Reading};
use uuid::Uuid;
use wallet_audit::{Worded, in_russian, vocabulary};
use wallet_domain::{Account, AccountKind, Code, Day, Origin, Refusal};

use super::request::ConsoleRequest;

const MONTHS: [&str; 2] = [
    "January February March April May June July August September October November December",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
];
const RUSSIAN_MONTHS_ALONE: &str = "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь";

/// What a message says of the command line, and what stands for that here.
const FLAGS: [(&str, &str); 7] = [
    (" with --sheet", " under Sheet"),
    ("try --encoding windows-1251", "choose another encoding"),
    ("`wallet verify` says", "the overview's Verify says"),
    (", or use the command line", ""),
    ("`from` and `to`, at most a year apart", "a period of at most a year"),
    ("; a holder's account is named KIND:HOLDER", ""),
    ("Failed to deserialize query string: ", ""),
];

/// One of the wallet's messages, as a sentence in each language.
pub fn sentence(message: &str) -> Worded {
    let english = FLAGS.iter().fold(message.to_owned(), |text, (flag, field)| text.replace(flag, field));
    kernel_pages::sentence(english, in_russian(message))
}

fn name(identifier: &str, lang: Lang) -> &str {
    vocabulary::name(identifier).map_or(identifier, |words| lang.say(words))
}

pub fn in_plain_terms(text: &str, lang: Lang) -> String {
    AccountKind::ALL.iter().fold(text.to_owned(), |text, kind| {
        let name = name(kind.name(), lang);
        text.replace(&format!("{kind}: "), &format!("{name}: "))
            .replace(&format!("{kind}:"), &format!("{name}: "))
            .replace(kind.name(), name)
    })
}

pub fn month_name(number: i64) -> Worded {
    let [english, russian] =
        [MONTHS[0], RUSSIAN_MONTHS_ALONE].map(|names| format!("{} {}", nth(names, number), number / 12));
    Worded::new(english, russian)
}

fn nth(names: &str, month: i64) -> &str {
    (0..).zip(names.split(' ')).find(|(number, _)| *number == month % 12).map_or("", |(_, name)| name)
}

pub fn day_in_words(day: Day, lang: Lang) -> String {
    let (month, names) = (day.month_number(), lang.pick(MONTHS[0], MONTHS[1]));
    format!("{} {} {}{}", day.date().format("%-d"), nth(names, month), month / 12, lang.pick("", " г."))
}

impl ConsoleRequest {
    /// The plain name of a kind, a state or a code.
    pub fn name<'a>(&self, identifier: &'a str) -> &'a str {
        name(identifier, self.lang)
    }

    pub fn account(&self, account: &Account) -> String {
        let kind = self.name(account.kind().name());
        account.holder().map_or(kind.into(), |holder| format!("{kind}: {}", self.id(&holder)))
    }

    /// For a field of a form: a person can read it, and it means only one account.
    pub fn account_in_full(&self, account: &Option<Account>) -> String {
        let kind = account.map_or("", |account| self.name(account.kind().name()));
        let holder = account.and_then(Account::holder);
        holder.map_or(kind.into(), |_| format!("{kind}: {}", self.holder_in_full(&holder)))
    }

    pub fn holder_in_full(&self, id: &Option<Uuid>) -> String {
        id.map(|id| self.names.get(&id).map_or(id.to_string(), |name| format!("{name} ({id})"))).unwrap_or_default()
    }

    pub fn cause(&self, refusal: &Refusal) -> String {
        self.say(&vocabulary::reason(refusal))
    }

    pub fn origin(&self, origin: &Origin) -> String {
        wallet_audit::explain::origin(origin, self.lang)
    }

    /// A date field follows the browser's language, so `03/04` could be read two ways.
    pub fn period_in_words(&self) -> String {
        let [from, to] =
            ["from", "to"].map(|name| self.value(name).parse().ok().map(|day| day_in_words(day, self.lang)));
        match (from, to) {
            (Some(from), Some(to)) => format!("{} {from} {} {to}", self.t("From", "С"), self.t("to", "по")),
            (Some(from), None) => format!("{} {from}", self.t("From", "С")),
            (None, Some(to)) => format!("{} {to}", self.t("Up to", "По")),
            (None, None) => self.t("All time", "За всё время").into(),
        }
    }

    /// What a person should know of how their file was read.
    pub fn of_reading(&self, Reading { sheet, hidden_rows, passed_over, .. }: &Reading) -> Vec<String> {
        let rows = |rows: &[u64]| {
            let first: Vec<_> = rows.iter().take(20).map(ToString::to_string).collect();
            rows.first().map(|_| first.join(", ") + if rows.len() > first.len() { "…" } else { "" })
        };
        let notes = [
            (self.t("The sheet that was read:", "Прочитан лист:"), sheet.clone()),
            (self.t("Hidden rows were read too:", "Прочитаны и скрытые строки:"), rows(hidden_rows)),
            (
                self.t("Rows that move no money were passed over:", "Пропущены строки без движения денег:"),
                rows(passed_over),
            ),
        ];
        notes.into_iter().filter_map(|(words, what)| Some(format!("{words} {}", what?))).collect()
    }

    pub fn in_period(&self, address: &str) -> String {
        super::menu::in_period(self, address)
    }

    pub fn remedy(&self, code: &Code) -> &'static str {
        self.lang.say(super::letters::remedy(*code))
    }
}
