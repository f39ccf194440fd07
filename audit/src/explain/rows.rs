//! Facts and letters in words.

use kernel_sheets::{Cell, Lang, Words, row};
use uuid::Uuid;
use wallet_domain::{Account, Entry, Fact, OperationKind, Origin, letter};
use wallet_posting::letters::Letter;

use crate::{
    Date, Labels, Money, Term, Time, Worded, in_russian,
    vocabulary::{self, russian},
};

row! {
    HeldAccount("account", Words("Accounts", "Счета")) {
        account: Worded = ("Account", "Счёт"),
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
        account_id: Uuid,
    }
}

row! {
    ExplainedFact("fact", Words("Facts", "Проводки")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        words: Worded = ("What happened", "Что произошло"),
        origin: String = ("Came from", "Источник"),
        booked_on: Option<Date>,
        purpose: Option<Term>,
        id: Uuid,
        kind: &'static str,
        source_id: Uuid,
        amount: Money,
    }
}

row! {
    ExplainedLetter("letter", Words("Dead letters", "Непроведённые сообщения")) {
        id: i64 = ("Letter", "Номер"),
        state: Term = ("State", "Состояние"),
        code: Term = ("Code", "Код"),
        words: Worded = ("What happened", "Что произошло"),
        origin: String = ("Came from", "Источник"),
        source_id: Option<Uuid>,
    }
}

impl ExplainedFact {
    pub fn new(fact: &Fact, labels: &Labels, lang: Lang) -> Self {
        let (source, concerns, is_manual) = (fact.key.source, &fact.concerns, fact.is_manual());
        let of = |words, id: Option<Uuid>| id.map(|id| format!(" {} {id}", lang.say(words))).unwrap_or_default();
        let kind = vocabulary::name(fact.key.kind.name()).map_or("", |words| lang.say(words));
        let what = match fact.key.kind {
            OperationKind::CommissionCredit => {
                format!(
                    "{} {source}{}",
                    lang.pick("Commission", "Комиссия"),
                    of(Words("in receipt", "в поступлении"), concerns.receipt)
                )
            }
            OperationKind::PayoutDebit => {
                format!(
                    "{} {source}{}",
                    lang.pick("Payout", "Выплата"),
                    of(Words("in order", "по поручению"), concerns.payout_order)
                )
            }
            OperationKind::Compensation | OperationKind::CompensationReversal => {
                let commission = of(Words("of commission", "комиссии"), concerns.accrual);
                let referral = of(Words("of referral", "вознаграждения"), concerns.referral);
                let receipt = of(Words("in receipt", "в поступлении"), concerns.receipt);
                format!("{kind} {source}{commission}{referral}{receipt}")
            }
            OperationKind::PayoutReturn => {
                format!("{kind} {source}{}", of(Words("in order", "по поручению"), concerns.payout_order))
            }
            OperationKind::DebtIncurred | OperationKind::DebtRepaid => kind.into(),
            OperationKind::ReferralCredit => {
                format!("{} {source}", lang.pick("Referral reward", "Реферальное вознаграждение"))
            }
            OperationKind::Correction if is_manual => {
                lang.pick("Reversal of a manual adjustment", "Сторно ручной корректировки").into()
            }
            OperationKind::Correction => {
                lang.pick("Cancellation", "Отмена").to_owned()
                    + &of(Words("of referral", "вознаграждения"), concerns.referral)
            }
            OperationKind::Adjustment if is_manual => {
                let settled = of(Words("in place of", "вместо"), concerns.settles.map(|key| key.source));
                format!("{} {source}{settled}", lang.pick("Manual adjustment", "Ручная корректировка"))
            }
            OperationKind::Adjustment => {
                format!(
                    "{} {source}{}",
                    lang.pick("New split", "Перераспределение"),
                    of(Words("of commission", "комиссии"), concerns.accrual)
                )
            }
        };
        let movement = |entry: &Entry, account: &str| {
            let way = if entry.change().0 < 0 {
                lang.pick("from", "со счёта")
            } else {
                lang.pick("to", "на счёт")
            };
            format!("{} ₽ {way} {}", Cell::Money(entry.amount.kopecks()).shown(lang), account)
        };
        let movements = |name: &dyn Fn(Account) -> String| {
            let each = fact.transaction.entries().iter().map(|entry| movement(entry, &name(entry.account)));
            each.collect::<Vec<_>>().join("; ")
        };
        let purpose = concerns.purpose.map(|it| lang.pick(it.name(), russian(it.name())).to_owned());
        let booked =
            fact.booked_on.map(|day| format!("{} {}", lang.pick("booked on", "учтено"), Cell::Day(day).shown(lang)));
        let remarks: Vec<_> = [purpose, labels.document(fact), booked].into_iter().flatten().collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
        let shown = format!("{what}{remarks}: {}.", movements(&|account| labels.account(account).say(lang).into()));
        Self {
            position: fact.position,
            occurred_at: Time(fact.occurred_at),
            words: Worded::from(shown).with_json(format!("{what}: {}.", movements(&|account| account.to_string()))),
            booked_on: fact.booked_on.map(Date),
            purpose: concerns.purpose.map(|purpose| Term(purpose.name())),
            origin: origin(&fact.origin, lang),
            id: fact.id(),
            kind: fact.key.kind.name(),
            source_id: source,
            amount: Money(fact.transaction.total()),
        }
    }
}

impl ExplainedLetter {
    pub fn new(letter: &Letter, lang: Lang) -> Self {
        let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == letter::State::Dismissed);
        let dismissed = dismissal
            .map(|it| format!(" {} {}: {}", lang.pick("Dismissed by", "Отклонил(а)"), it.by.actor, it.by.reason));
        let (code, reason) = (letter.refusal().code, vocabulary::reason(letter.refusal()));
        let words = |cause: &str| {
            format!("{}: {cause}.{}", lang.pick("Refused", "Не проведено"), dismissed.as_deref().unwrap_or_default())
        };

        Self {
            id: letter.id,
            state: Term(letter.status.name()),
            code: Term(code.name()),
            words: Worded::new(words(reason.say(Lang::En)), words(reason.say(Lang::Ru))),
            origin: origin(&letter.origin, lang),
            source_id: letter.source_id,
        }
    }
}

pub fn origin(origin: &Origin, lang: Lang) -> String {
    match origin {
        Origin::Manual { actor, reason, approver, .. } if lang == Lang::Ru => {
            let approval = approver.as_ref().map(|approver| format!(", подтверждено {approver}")).unwrap_or_default();
            format!("{actor}, вручную{approval}: {reason}")
        }
        Origin::Message(message) if lang == Lang::Ru => {
            let place = message.place.to_string();
            format!("{}, {}", message.topic, in_russian(&place).unwrap_or(place))
        }
        Origin::Manual { .. } | Origin::Message(_) => origin.to_string(),
    }
}
