//! A refused message is a letter, and so is a contradiction in a deal. It stays open until its cause is gone, or a
//! person accepts or dismisses it.

mod following;

use kernel_store::{Database, Locked, ReadTx};
use kernel_values::phrase;
use rewards_domain::{
    Code,
    given::{self, Because},
    incoming::Incoming,
    not_found, term,
};
use rewards_messages::{Delivery, Mappings, Message};
use rewards_storage::{
    deals,
    letters::{self, Letter, LetterStatus},
};

use crate::{
    Result, Service, Work,
    prices::{BONDS, Prices},
};

pub use self::following::Left;
pub(crate) use self::following::{OfBatch, dismissed_deals, follow_deals};

impl Service {
    /// Reads these letters' messages again, by today's settings, if they still have this status. Those that are dismissed
    /// are first reopened. Gives each letter as it then is, oldest first.
    pub async fn replay(
        &self,
        (ids, status): (&[i64], LetterStatus),
        mappings: Option<&Mappings>,
        actor: &str,
    ) -> Result<Vec<Letter>> {
        let mut found = letters::with_messages(&mut self.db.begin_read().await?, ids).await?;
        found.retain(|(letter, _)| letter.status == status);
        let read = |(letter, message): (Letter, Message)| (letter.id, message.mapped(mappings).read(self.currency_id));
        let deliveries: Vec<_> = found.into_iter().map(read).collect();
        self.consume_again(&deliveries, status, actor).await?;
        Ok(letters::by_ids(&mut self.db.begin_read().await?, ids).await?)
    }

    async fn consume_again<'a>(
        &self,
        deliveries: &'a [(i64, Delivery)],
        status: LetterStatus,
        actor: &str,
    ) -> Result<()> {
        let take = async |tx: &mut Locked, part: &'a [(i64, Delivery)]| {
            let current = letters::by_ids(tx, &Vec::from_iter(part.iter().map(|(id, _)| *id))).await?;
            let due: Vec<_> = current.iter().filter(|letter| letter.status == status).map(|letter| letter.id).collect();
            letters::set_status(tx, &due, LetterStatus::Open, actor, None).await?;
            Ok(part.iter().filter(|(id, _)| due.binary_search(id).is_ok()).map(|it| (it, &it.1)).collect())
        };
        Ok(self.consume_all(deliveries, Some(actor), take, |_, consumed| consumed.announce()).await?)
    }
}

/// All of them, or none.
pub async fn dismiss(work: &mut Work<'_>, ids: &[i64], given: &Because) -> Result<()> {
    let reason = given::reason(given.reason.as_deref())?;
    for id in ids {
        find(work.tx, *id, LetterStatus::Open).await?;
    }
    Ok(letters::set_status(work.tx, ids, LetterStatus::Dismissed, &work.change.actor, Some(&reason)).await?)
}

/// Lets a conflicting message hold, in place of what was known and made.
pub async fn accept(work: &mut Work<'_>, id: i64, given: &Because) -> Result<()> {
    let (letter, _) = find(work.tx, id, LetterStatus::Open).await?;
    let no_conflict = || Code::InvalidState.because(phrase!("letter-is-no-conflict-about", id));
    let deal_id = letter.deal_id.filter(|_| letter.refusal.code == Code::DealConflict).ok_or_else(no_conflict)?;
    work.tx.wait_for(BONDS).await?;
    let mut held = deals::hold(work.tx, [deal_id]).await?;
    // Again, now that nobody else can accept it.
    let (letter, message) = find(work.tx, id, LetterStatus::Open).await?;
    let reason = given::reason(given.reason.as_deref())?;
    let delivery = message.read(work.currency_id);
    let incoming = delivery.incoming?;
    let deal = held.deals.by_id.get_mut(&deal_id).ok_or_else(no_conflict)?;
    let sales: Vec<_> = incoming.sale().into_iter().chain(&deal.sale).collect();
    let prices = Prices::read(work.tx, &sales, &[]).await?;
    let change = &mut work.change;
    if let Some(part) = letter.part {
        prices.of_deal(deal, |deal, settings| deal.remake(part, settings, change)).transpose()?;
    } else if let Incoming::DealCancelled { at, .. } = incoming {
        deal.accept_cancellation(at, change);
    } else if let Some(sale) = incoming.sale() {
        prices.of(sale, |settings| deal.accept(sale, settings, change))?;
    }
    let found = prices.contradictions(deal).into_iter().map(|it| (&delivery.message, it)).collect();
    work.save_deals(&mut held).await?;
    letters::set_status(work.tx, &[id], LetterStatus::Resolved, &work.change.actor, Some(&reason)).await?;
    follow_deals(work.tx, &held.deals, &prices, found, &work.change.actor).await?;
    Ok(())
}

/// A letter that must have this status, with its message.
pub async fn find(tx: &mut ReadTx, id: i64, status: LetterStatus) -> Result<(Letter, Message)> {
    let found = letters::find(tx, id).await?;
    let (letter, message) = found.ok_or_else(|| not_found("letter", id))?;
    Code::InvalidState.unless(letter.status == status, phrase!("letter-is", id, status = term(letter.status)))?;
    Ok((letter, message))
}
