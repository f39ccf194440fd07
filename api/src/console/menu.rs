use kernel_pages::{Link, Menu, PageRequest, with};
use kernel_sheets::Words;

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

/// An address with the period of this page.
pub fn in_period(f: &PageRequest, address: &str) -> String {
    ["from", "to", "knownAt"].iter().fold(address.into(), |it, name| with(&it, name, f.value(name)))
}

pub fn of(f: &PageRequest) -> Menu {
    let is_under = |(page, _): &(&str, Words)| f.path().split('/').nth(2) == page.split('/').nth(1);
    let entry = |(name, pages): &(Words, &[(&str, Words)])| Link {
        address: format!("/console{}", pages[0].0),
        name: f.lang.say(*name),
        is_here: pages.iter().any(is_under),
    };
    let tab = |page @ (path, name): &(&str, Words)| Link {
        address: in_period(f, &format!("/console{path}")),
        name: f.lang.say(*name),
        is_here: is_under(page),
    };
    let open = MENU.iter().map(|(_, pages)| *pages).find(|pages| pages.len() > 1 && pages.iter().any(is_under));
    Menu { entries: MENU.iter().map(entry).collect(), tabs: open.into_iter().flatten().map(tab).collect() }
}
