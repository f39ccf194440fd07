//! How a page words things for its reader.

use std::ops::Range;

use kernel_sheets::{Cell, Lang, Words, sheet::Reading};
use uuid::Uuid;
use wallet_audit::{Worded, in_russian, vocabulary};
use wallet_domain::{Account, AccountKind, Code, Day, Kopecks, Origin, Refusal};

use super::frame::Frame;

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

/// Each entry of the menu, with the pages that are its tabs.
const MENU: [(Words, &[(&str, Words)]); 10] = [
    (Words("Overview", "Обзор"), &[("", Words("", ""))]),
    (Words("Accounts", "Счета"), &[("/accounts", Words("", ""))]),
    (
        Words("Reports", "Отчёты"),
        &[
            ("/trial-balance", Words("Trial balance", "Ведомость")),
            ("/postings", Words("Postings", "Сводные проводки")),
            ("/acts", Words("Acts", "Акты сверки")),
            ("/months", Words("By month", "По месяцам")),
        ],
    ),
    (
        Words("Reconcile", "Сверка"),
        &[("/bank", Words("With the bank", "С банком")), ("/reconcile", Words("With a register", "С реестром"))],
    ),
    (Words("Dead letters", "Непроведённые"), &[("/letters", Words("", ""))]),
    (Words("Adjustments", "Корректировки"), &[("/adjustments/new", Words("", ""))]),
    (Words("Approvals", "Подтверждения"), &[("/approvals", Words("", ""))]),
    (Words("Closing", "Закрытие"), &[("/periods", Words("", ""))]),
    (Words("Names", "Справочник"), &[("/directory", Words("", ""))]),
    (Words("Actions", "Действия"), &[("/actions", Words("", ""))]),
];

pub struct Link {
    pub address: String,
    pub name: &'static str,
    pub is_here: bool,
}

/// One of the wallet's messages, as a sentence in each language.
pub fn sentence(message: &str) -> Worded {
    let english = FLAGS.iter().fold(message.to_owned(), |text, (flag, field)| text.replace(flag, field));
    let russian = in_russian(message).unwrap_or_else(|| "данные неверны или записаны с ошибкой".into());
    let [english, russian] = [english, russian].map(|text| {
        let mut characters = text.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect::<String>()
    });
    Worded::new(english, russian)
}

/// Every Guid in a text, with its place.
pub fn guids(text: &str) -> impl Iterator<Item = (Range<usize>, Uuid)> {
    let places = text.match_indices('-').filter_map(|(dash, _)| Some(dash.checked_sub(8)?..dash + 28));
    places.filter_map(|place| Some((place.clone(), Uuid::try_parse(text.get(place)?).ok()?)))
}

/// No line breaks inside an amount.
pub fn unbroken(text: &str) -> String {
    let is_inside = |at: usize| {
        text[..at].ends_with(|it: char| it.is_ascii_digit())
            && text[at + 1..].starts_with(|it: char| it.is_ascii_digit() || it == '₽')
    };
    text.char_indices()
        .map(|(at, character)| if character == ' ' && is_inside(at) { '\u{a0}' } else { character })
        .collect()
}

pub fn short(id: Uuid) -> String {
    format!("{:.8}", id.to_string())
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

impl Frame {
    pub fn t(&self, english: &'static str, russian: &'static str) -> &'static str {
        self.lang.say(Words(english, russian))
    }

    /// The plain name of a kind, a state or a code.
    pub fn name<'a>(&self, identifier: &'a str) -> &'a str {
        vocabulary::name(identifier).map_or(identifier, |words| self.lang.say(words))
    }

    pub fn show<T: Clone + Into<Cell>>(&self, value: &T) -> String {
        value.clone().into().shown(self.lang)
    }

    pub fn money(&self, amount: &Kopecks) -> String {
        unbroken(&format!("{} ₽", self.show(amount)))
    }

    /// Its name or number, or else its start.
    pub fn id(&self, id: &Uuid) -> String {
        self.label(id).unwrap_or(short(*id))
    }

    pub fn label(&self, id: &Uuid) -> Option<String> {
        self.labels.name(Some(*id)).or(self.labels.number(Some(*id)))
    }

    pub fn person(&self, actor: &str) -> String {
        actor.parse().map_or(actor.into(), |id| self.id(&id))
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
        id.map(|id| self.label(&id).map_or(id.to_string(), |name| format!("{name} ({id})"))).unwrap_or_default()
    }

    /// A text of the wallet's own, with names in place of its ids and kinds.
    pub fn plain(&self, text: &str) -> String {
        let mut plain = AccountKind::ALL.iter().fold(text.to_owned(), |text, kind| {
            let name = self.name(kind.name());
            text.replace(&format!("{kind}: "), &format!("{name}: "))
                .replace(&format!("{kind}:"), &format!("{name}: "))
                .replace(kind.name(), name)
        });
        let mut end = plain.len();
        for (place, id) in guids(&plain).collect::<Vec<_>>().into_iter().rev() {
            if place.end <= end {
                // A number that follows its id in brackets would stand twice.
                let (name, after) = (self.id(&id), &plain[place.end..]);
                let repeated = Some(format!(" ({name})")).filter(|it| after.starts_with(it)).map_or(0, |it| it.len());
                end = place.start;
                plain.replace_range(place.start..place.end + repeated, &name);
            }
        }
        unbroken(&plain)
    }

    pub fn say(&self, words: &Worded) -> String {
        self.plain(words.say(self.lang))
    }

    /// One of the wallet's messages.
    pub fn message(&self, message: impl ToString) -> String {
        self.say(&sentence(&message.to_string()))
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

    fn is_under(&self, page: &str) -> bool {
        self.path().split('/').nth(2) == page.split('/').nth(1)
    }

    pub fn menu(&self) -> impl Iterator<Item = Link> {
        MENU.iter().map(|(name, pages)| Link {
            address: format!("/console{}", pages[0].0),
            name: self.lang.say(*name),
            is_here: pages.iter().any(|(page, _)| self.is_under(page)),
        })
    }

    pub fn tabs(&self) -> Vec<Link> {
        let pages = MENU
            .iter()
            .map(|(_, pages)| *pages)
            .find(|pages| pages.len() > 1 && pages.iter().any(|(page, _)| self.is_under(page)));
        let tab = |(page, name): &(&str, Words)| Link {
            address: self.in_period(&format!("/console{page}")),
            name: self.lang.say(*name),
            is_here: self.is_under(page),
        };
        pages.into_iter().flatten().map(tab).collect()
    }

    pub fn remedy(&self, code: &Code) -> &'static str {
        self.lang.say(super::letters::remedy(*code))
    }
}
