//! Which facts and letters have to do with an id.

use foldhash::{HashMap, HashSet};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Account, Concerns, Entry, Fact, Key, OperationKind, Origin};
use wallet_events::Message;
use wallet_journal::{Scan, Span, positions_naming};
use wallet_posting::letters::{self, Letter, LetterFilter, Listing};
use wallet_projections::{positions_of, spans_of_ids, with_tied_facts};

use crate::Result;

pub(super) struct Trail {
    id: Uuid,
    /// That id, and if it is a deal's, those of its accruals and referrals.
    ids: Vec<Uuid>,
    accounts: Vec<Account>,
    own_account: Option<Account>,
    /// Of the facts found so far and of their possible corrections. An amendment always comes after its source.
    keys: HashSet<Key>,
}

/// No index leads from a share to its payouts, but they are among the later entries of the person who earned it.
fn earner_in(credit: &Fact) -> Option<Account> {
    let mut accounts = credit.transaction.entries().iter().map(|entry| entry.account);
    accounts.find(|account| matches!(account, Account::Agent(_) | Account::Referral(_)))
}

fn single(position: i64) -> Span {
    (position, position)
}

impl Trail {
    /// `accounts` are those that the id is of, or whose holder it is.
    pub fn new(id: Uuid, shares: &[Uuid], accounts: Vec<Account>) -> Self {
        let own_account = accounts.iter().copied().find(|account| account.id() == id);
        Self { id, ids: [&[id], shares].concat(), accounts, own_account, keys: HashSet::default() }
    }

    /// Of every fact that it may follow. No index has the ids of messages, facts and entries, so for an id that is not
    /// known as anything else, that is the whole journal. So it is for an account's id.
    pub async fn scan(&self, tx: &mut ReadTx) -> Result<Scan> {
        if self.own_account.is_some() {
            return Ok(Scan::up_to(None));
        }
        let mut spans = self.first_spans(tx).await?;
        let (mut scan, mut amended, mut earners) = (Scan::over(spans.clone()), Vec::new(), HashMap::default());
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|it| &it.fact) {
                let is_a_holders = self.is_holder() && self.names(fact.key, &fact.concerns, fact.transaction.entries());
                if is_a_holders || self.is_operation_of(fact) {
                    amended.extend([fact.key.source, fact.id()]);
                }
                if let Some(earner) = earner_in(fact).filter(|_| is_a_holders || self.has(Some(fact.key.source))) {
                    earners.entry(earner).or_insert(fact.position);
                }
            }
        }
        let refused = LetterFilter { source: Some(self.id), ..LetterFilter::default() };
        if amended.is_empty() && Listing::new(tx, refused, 0).await?.next_page(tx).await?.unwrap_or_default().is_empty()
        {
            return Ok(Scan::up_to(None));
        }
        earners.retain(|earner, _| !self.accounts.contains(earner));
        for (earner, credited_at) in earners {
            spans.extend(positions_of(tx, earner, credited_at, i64::MAX).await?.into_iter().map(single));
        }
        spans.extend(spans_of_ids(tx, amended).await?);
        Ok(Scan::over(with_tied_facts(tx, spans).await?))
    }

    /// Of the facts that have the id themselves.
    async fn first_spans(&self, tx: &mut ReadTx) -> Result<Vec<Span>> {
        let with_cancellation = |id: &Uuid| [*id, Key::new(OperationKind::ReferralCredit, *id).fact_id()];
        let mut spans = spans_of_ids(tx, Vec::from_iter(self.ids.iter().flat_map(with_cancellation))).await?;
        for account in &self.accounts {
            spans.extend(positions_of(tx, *account, 0, i64::MAX).await?.into_iter().map(single));
        }
        // A fact can name a holder and not touch their account, as an agent's payout names the agency.
        if self.is_holder() {
            spans.extend(positions_naming(tx, self.id).await?.into_iter().map(single));
        }
        Ok(spans)
    }

    fn is_holder(&self) -> bool {
        !self.accounts.is_empty()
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
        let mut found = Vec::new();
        while let Some(page) = listing.next_page(tx).await? {
            let mentions = self.mentions(tx, &page).await?;
            for letter in page {
                let is_found = match letter.draft() {
                    _ if self.has(letter.source_id) || letter.holders.contains(&self.id) => true,
                    _ if self.is_message_of(&letter.origin) => true,
                    _ if letter.key().is_some_and(|key| self.keys.contains(&key)) => true,
                    Some(draft) => {
                        self.names(draft.key, &draft.concerns, draft.transaction.entries())
                            || self.amends(draft.key, &draft.concerns)
                    }
                    // Another item's id says nothing of this item.
                    None => mentions
                        .get(&letter.message_hash)
                        .is_some_and(|is_its_own| *is_its_own || letter.item.is_none()),
                };
                found.extend(is_found.then_some(letter));
            }
        }
        Ok(found)
    }

    /// A message too broken to give an operation can still hold the id. By its hash: whether that is its own id.
    async fn mentions(&self, tx: &mut ReadTx, page: &[Letter]) -> Result<HashMap<[u8; 32], bool>> {
        let broken = page.iter().filter(|letter| letter.draft().is_none());
        let by_message: HashMap<_, _> = broken.map(|letter| (letter.message_hash, letter)).collect();
        let id = self.id.to_string();
        let look = |message: Message, letter: &Letter| {
            let text = String::from_utf8_lossy(message.value.as_deref().unwrap_or_default()).to_ascii_lowercase();
            let own_id = || wallet_events::decode(&message).ok().and_then(|event| event.id());
            text.contains(&id).then(|| (letter.message_hash, own_id() == Some(self.id)))
        };
        let found = letters::map_messages(tx, &Vec::from_iter(by_message.into_values()), look).await?;
        Ok(found.into_iter().flatten().collect())
    }
}
