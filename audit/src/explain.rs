//! What came of an id, whatever it is the id of. It scans the journal, so that no append pays for an index.

use foldhash::{HashMap, HashSet};
use kernel_sheets::{
    Cell, Lang, Words,
    report::{Sink, section},
    row,
};
use kernel_store::Snapshot;
use uuid::Uuid;
use wallet_domain::{Account, Concerns, Entry, Fact, Key, OperationKind, Origin, letter};
use wallet_journal::Scan;
use wallet_posting::{
    Reader,
    letters::{self, Letter, LetterFilter, Listing},
};

use crate::{Money, Result, Time};

row! {
    HeldAccount("account", Words("Accounts", "Счета")) {
        account: String = ("Account", "Счёт"),
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
        account_id: Uuid,
    }
}

row! {
    ToldFact("fact", Words("Facts", "Проводки")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        words: String = ("What happened", "Что произошло"),
        origin: String = ("Came from", "Источник"),
        id: Uuid,
        kind: &'static str,
        source_id: Uuid,
        amount: Money,
    }
}

row! {
    ToldLetter("letter", Words("Dead letters", "Непроведённые сообщения")) {
        id: i64 = ("Letter", "Номер"),
        state: &'static str = ("State", "Состояние"),
        code: &'static str = ("Code", "Код"),
        words: String = ("What happened", "Что произошло"),
        origin: String = ("Came from", "Источник"),
        source_id: Option<Uuid>,
    }
}

/// Says whether anything came of the id.
pub async fn explain(tx: &mut Snapshot, id: Uuid, lang: Lang, sink: &mut dyn Sink) -> Result<bool> {
    let accounts = accounts(tx, id).await?;
    let held = accounts.iter().map(|it| HeldAccount {
        account: it.account.to_string(),
        balance: Money(it.balance),
        account_id: it.id,
    });
    section(sink, &held.collect::<Vec<_>>())?;

    let own_account = accounts.iter().find(|found| found.id == id).map(|found| found.account);
    let mut trail = Trail { id, own_account, keys: HashSet::default() };
    let (mut scan, mut has_facts) = (Scan::up_to(None), false);
    while let Some(page) = scan.next_page(tx).await? {
        for fact in page.iter().map(|record| &record.fact).filter(|fact| trail.follows(fact)) {
            if !std::mem::replace(&mut has_facts, true) {
                sink.begin(ToldFact::SECTION)?;
            }
            sink.row(&ToldFact::new(fact, lang))?;
        }
    }
    let letters = trail.letters(tx).await?;
    section(sink, &letters.iter().map(|letter| ToldLetter::new(letter, lang)).collect::<Vec<_>>())?;
    Ok(has_facts || !accounts.is_empty() || !letters.is_empty())
}

/// The account with this id, or the accounts of this holder.
pub async fn accounts(tx: &mut Snapshot, id: Uuid) -> Result<Vec<wallet_projections::AccountBalance>> {
    let held = [Account::Agent(id), Account::Referral(id), Account::Agency(id)].map(Account::id);
    let mut found = wallet_projections::balances_of(tx, held.into_iter().chain([id])).await?;
    found.sort_unstable_by_key(|found| found.account);
    Ok(found)
}

struct Trail {
    id: Uuid,
    own_account: Option<Account>,
    /// Of the facts found so far and of their possible corrections. An amendment always comes after its source.
    keys: HashSet<Key>,
}

impl Trail {
    fn follows(&mut self, fact: &Fact) -> bool {
        let is_named = self.names(fact.key, &fact.concerns, fact.transaction.entries())
            || self.is_message_of(&fact.origin)
            || self.is_derived_from(fact);
        let found = is_named || self.amends(fact.key, &fact.concerns);
        if found {
            self.keys.extend([fact.key, fact.key.correction()]);
        }
        found
    }

    /// The id of the fact or of one of its entries. Each takes a hash to work out.
    fn is_derived_from(&self, fact: &Fact) -> bool {
        if self.id.get_version_num() != 5 || self.own_account.is_some() {
            return false;
        }
        let (fact_id, entries) = (fact.id(), fact.transaction.entries());
        fact_id == self.id || entries.iter().any(|entry| Fact::entry_id(fact_id, entry.account.id()) == self.id)
    }

    fn is_message_of(&self, origin: &Origin) -> bool {
        origin.envelope().and_then(|envelope| envelope.message_id.as_ref()?.parse().ok()) == Some(self.id)
    }

    fn names(&self, key: Key, concerns: &Concerns, entries: &[Entry]) -> bool {
        let Concerns {
            agency,
            agent,
            accrual,
            referral,
            receipt,
            payout_order,
            settles,
            currency: _,
            letter: _,
            accepts_difference: _,
        } = *concerns;
        let ids =
            [Some(key.source), agency, agent, accrual, referral, receipt, payout_order, settles.map(|key| key.source)];
        let is_its_account =
            |entry: &Entry| entry.account.holder() == Some(self.id) || Some(entry.account) == self.own_account;
        ids.contains(&Some(self.id)) || entries.iter().any(is_its_account)
    }

    fn amends(&self, key: Key, concerns: &Concerns) -> bool {
        let commission = concerns.accrual.map(|accrual| Key::new(OperationKind::CommissionCredit, accrual));
        !self.keys.is_empty() && [Some(key), commission].iter().flatten().any(|key| self.keys.contains(key))
    }

    async fn letters(&self, tx: &mut Snapshot) -> Result<Vec<Letter>> {
        let mut listing = Listing::new(tx, LetterFilter::default(), 0).await?;
        let (mut found, mut mentions) = (Vec::new(), HashMap::default());
        while let Some(page) = listing.next_page(tx).await? {
            for letter in page {
                let is_found = match letter.draft() {
                    _ if letter.source_id == Some(self.id) || letter.holders.contains(&self.id) => true,
                    _ if self.is_message_of(&letter.origin) => true,
                    _ if letter.key().is_some_and(|key| self.keys.contains(&key)) => true,
                    Some(draft) => {
                        self.names(draft.key, &draft.concerns, draft.transaction.entries())
                            || self.amends(draft.key, &draft.concerns)
                    }
                    None => match mentions.get(&letter.message_hash) {
                        Some(mentioned) => *mentioned,
                        None => *mentions.entry(letter.message_hash).or_insert(self.is_in_message(tx, &letter).await?),
                    },
                };
                found.extend(is_found.then_some(letter));
            }
        }
        Ok(found)
    }

    /// A message too broken to give an operation can still hold the id. Another item's id says nothing of this item.
    async fn is_in_message(&self, tx: &mut Snapshot, letter: &Letter) -> Result<bool> {
        let message = letters::message_of(tx, letter).await?;
        let text = String::from_utf8_lossy(message.value.as_deref().unwrap_or_default()).to_ascii_lowercase();
        Ok(text.contains(&self.id.to_string())
            && (letter.item.is_none() || Reader::default().read(message).id == Some(self.id)))
    }
}

impl ToldFact {
    fn new(fact: &Fact, lang: Lang) -> Self {
        let (source, concerns, is_manual) = (fact.key.source, &fact.concerns, fact.is_manual());
        let of = |words, id: Option<Uuid>| id.map(|id| format!(" {} {id}", lang.say(words))).unwrap_or_default();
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
        let movement = |entry: &Entry| {
            let way = if entry.change().0 < 0 {
                lang.pick("from", "со счёта")
            } else {
                lang.pick("to", "на счёт")
            };
            format!("{} ₽ {way} {}", Cell::Money(entry.amount.kopecks()).shown(lang), entry.account)
        };
        let movements: Vec<_> = fact.transaction.entries().iter().map(movement).collect();
        Self {
            position: fact.position,
            occurred_at: Time(fact.occurred_at),
            words: format!("{what}: {}.", movements.join("; ")),
            origin: origin(&fact.origin, lang),
            id: fact.id(),
            kind: fact.key.kind.name(),
            source_id: source,
            amount: Money(fact.transaction.total()),
        }
    }
}

impl ToldLetter {
    fn new(letter: &Letter, lang: Lang) -> Self {
        let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == letter::State::Dismissed);
        let dismissed = dismissal
            .map(|it| format!(" {} {}: {}", lang.pick("Dismissed by", "Отклонил(а)"), it.by.actor, it.by.reason));
        Self {
            id: letter.id,
            state: letter.status.name(),
            code: letter.refusal().code.name(),
            words: format!(
                "{}: {}.{}",
                lang.pick("Refused", "Не проведено"),
                letter.refusal().reason,
                dismissed.unwrap_or_default()
            ),
            origin: origin(&letter.origin, lang),
            source_id: letter.source_id,
        }
    }
}

fn origin(origin: &Origin, lang: Lang) -> String {
    match origin {
        Origin::Manual { actor, reason, approver } if lang == Lang::Ru => {
            let approval = approver.as_ref().map(|approver| format!(", подтверждено {approver}")).unwrap_or_default();
            format!("{actor}, вручную{approval}: {reason}")
        }
        Origin::Manual { .. } | Origin::Message(_) => origin.to_string(),
    }
}
