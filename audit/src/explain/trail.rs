//! Which facts and letters have to do with an id.

use foldhash::{HashMap, HashSet};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Account, Concerns, Entry, Fact, Key, OperationKind, Origin};
use wallet_journal::{Scan, Span};
use wallet_posting::letters::{self, Letter, LetterFilter, Listing};
use wallet_projections::{positions_of, spans_of_ids, with_tied_facts};

use crate::Result;

pub(super) struct Trail {
    id: Uuid,
    /// That id, and if it is a deal's, those of its accruals and referrals.
    ids: Vec<Uuid>,
    own_account: Option<Account>,
    /// Of the facts found so far and of their possible corrections. An amendment always comes after its source.
    keys: HashSet<Key>,
}

/// No index leads from a share to its payouts, but they are among the later entries of the person who earned it.
async fn later_of_its_earner(tx: &mut ReadTx, credit: &Fact) -> Result<Vec<Span>> {
    let mut accounts = credit.transaction.entries().iter().map(|entry| entry.account);
    let Some(earner) = accounts.find(|account| matches!(account, Account::Agent(_) | Account::Referral(_))) else {
        return Ok(Vec::new());
    };
    let positions = positions_of(tx, earner, credit.position, i64::MAX).await?;
    Ok(positions.into_iter().map(|position| (position, position)).collect())
}

impl Trail {
    pub fn new(id: Uuid, shares: &[Uuid], own_account: Option<Account>) -> Self {
        Self { id, ids: [&[id], shares].concat(), own_account, keys: HashSet::default() }
    }

    /// Of every fact that it may follow. No index has the ids of messages, facts and entries, so for an id that is not
    /// known as anything else, that is the whole journal.
    pub async fn scan(&self, tx: &mut ReadTx) -> Result<Scan> {
        let with_cancellation = |id: &Uuid| [*id, Key::new(OperationKind::ReferralCredit, *id).fact_id()];
        let ids = Vec::from_iter(self.ids.iter().flat_map(with_cancellation));
        let mut spans = spans_of_ids(tx, ids).await?;
        let (mut scan, mut amended) = (Scan::over(spans.clone()), Vec::new());
        while let Some(page) = scan.next_page(tx).await? {
            let named = page.iter().map(|it| &it.fact).filter(|fact| self.is_operation_of(fact));
            for fact in named {
                amended.extend([fact.key.source, fact.id()]);
                if self.has(Some(fact.key.source)) {
                    spans.extend(later_of_its_earner(tx, fact).await?);
                }
            }
        }
        let refused = LetterFilter { source: Some(self.id), ..LetterFilter::default() };
        if amended.is_empty() && Listing::new(tx, refused, 0).await?.next_page(tx).await?.unwrap_or_default().is_empty()
        {
            return Ok(Scan::up_to(None));
        }
        spans.extend(spans_of_ids(tx, amended).await?);
        Ok(Scan::over(with_tied_facts(tx, spans).await?))
    }

    fn has(&self, id: Option<Uuid>) -> bool {
        id.is_some_and(|id| self.ids.contains(&id))
    }

    /// A correction's source is the id of another fact.
    fn is_operation_of(&self, Fact { key, concerns: it, .. }: &Fact) -> bool {
        let sources = [Some(*key), it.settles].map(|key| key.filter(|key| key.kind != OperationKind::Correction));
        let mut ids = sources.map(|key| Some(key?.source)).into_iter().chain([
            it.accrual,
            it.referral,
            it.receipt,
            it.payout_order,
        ]);
        ids.any(|id| self.has(id))
    }

    pub fn follows(&mut self, fact: &Fact) -> bool {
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
            purpose: _,
        } = *concerns;
        let ids =
            [Some(key.source), agency, agent, accrual, referral, receipt, payout_order, settles.map(|key| key.source)];
        let is_its_account =
            |entry: &Entry| entry.account.holder() == Some(self.id) || Some(entry.account) == self.own_account;
        ids.into_iter().any(|id| self.has(id)) || entries.iter().any(is_its_account)
    }

    fn amends(&self, key: Key, concerns: &Concerns) -> bool {
        let commission = concerns.accrual.map(|accrual| Key::new(OperationKind::CommissionCredit, accrual));
        !self.keys.is_empty() && [Some(key), commission].iter().flatten().any(|key| self.keys.contains(key))
    }

    pub async fn letters(&self, tx: &mut ReadTx) -> Result<Vec<Letter>> {
        let mut listing = Listing::new(tx, LetterFilter::default(), 0).await?;
        let (mut found, mut mentions) = (Vec::new(), HashMap::default());
        while let Some(page) = listing.next_page(tx).await? {
            for letter in page {
                let is_found = match letter.draft() {
                    _ if self.has(letter.source_id) || letter.holders.contains(&self.id) => true,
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
    async fn is_in_message(&self, tx: &mut ReadTx, letter: &Letter) -> Result<bool> {
        let message = letters::message_of(tx, letter).await?;
        let text = String::from_utf8_lossy(message.value.as_deref().unwrap_or_default()).to_ascii_lowercase();
        Ok(text.contains(&self.id.to_string())
            && (letter.item.is_none()
                || wallet_events::decode(&message).ok().and_then(|event| event.id()) == Some(self.id)))
    }
}
