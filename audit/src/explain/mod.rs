//! What came of an id, whatever it is the id of.

mod near;
mod rows;
mod trail;

use kernel_sheets::report::{Sink, section};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::directory::{Label, searchable};
use wallet_posting::{deals, directory};

use self::{
    rows::{ExplainedFact, ExplainedLetter, HeldAccount},
    trail::Trail,
};
use crate::{LabelRow, Labels, Money, Result, called::accounts_of};

/// Names that are listed when a text could mean several.
const CANDIDATES_MAX: u8 = 100;

/// Of an id, or else of the one holder, receipt or order with this name, ИНН or number, or whose id starts so.
/// If several have it, they are listed. Says whether anything was found.
pub async fn search(tx: &mut ReadTx, text: &str, sink: &mut dyn Sink) -> Result<bool> {
    if let Ok(id) = text.trim().parse() {
        return explain(tx, id, sink).await;
    }
    let mut found = directory::find(tx, Some(text), Uuid::nil(), CANDIDATES_MAX.into()).await?;
    let is_exact = |label: &Label| {
        [&label.name, &label.inn, &label.number].into_iter().flatten().any(|it| searchable(it) == searchable(text))
    };
    if searchable(text).is_empty() || found.iter().any(|(_, label)| is_exact(label)) {
        found.retain(|(_, label)| is_exact(label));
    } else {
        let mut near = near::ids(tx, text, CANDIDATES_MAX.into()).await?;
        found.iter().for_each(|(id, _)| _ = near.remove(id));
        found.extend(near.into_iter().map(|id| (id, Label::default())));
    }
    match &found[..] {
        [(id, _)] => explain(tx, *id, sink).await,
        _ => Ok(section(sink, &found.iter().cloned().map(LabelRow::from).collect::<Vec<_>>())
            .map(|()| !found.is_empty())?),
    }
}

/// Says whether anything came of the id.
async fn explain(tx: &mut ReadTx, id: Uuid, sink: &mut dyn Sink) -> Result<bool> {
    let label: Vec<_> = directory::labels_of(tx, [id]).await?.into_iter().map(LabelRow::from).collect();
    section(sink, &label)?;
    let accounts = accounts_of(tx, id).await?;
    let held = accounts.iter().map(|it| HeldAccount {
        account: Labels::default().account(it.account),
        balance: Money(it.balance),
        account_id: it.id,
    });
    section(sink, &held.collect::<Vec<_>>())?;

    let mut trail = Trail::new(id, &deals::shares_of(tx, id).await?, accounts.iter().map(|it| it.account).collect());
    let mut scan = trail.scan(tx).await?;
    let mut has_facts = false;
    while let Some(page) = scan.next_page(tx).await? {
        let facts: Vec<_> = page.iter().map(|record| &record.fact).filter(|fact| trail.follows(fact)).collect();
        let labels = Labels::of_facts(tx, facts.iter().copied()).await?;
        for fact in facts {
            if !std::mem::replace(&mut has_facts, true) {
                sink.begin(ExplainedFact::SECTION)?;
            }
            sink.row(&ExplainedFact::new(fact, &labels))?;
        }
    }
    let letters = trail.letters(tx).await?;
    section(sink, &letters.iter().map(ExplainedLetter::new).collect::<Vec<_>>())?;
    Ok(has_facts || !label.is_empty() || !accounts.is_empty() || !letters.is_empty())
}
