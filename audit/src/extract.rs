//! A part of the history as a dump, with all that it depends on.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use kernel_messages::Mapping;
use kernel_store::ReadTx;
use serde_json::json;
use uuid::Uuid;
use wallet_domain::{Dependencies, Draft, Fact, Key, OperationKind, Timestamp, letter::State};
use wallet_events::{MANUAL_TOPIC, Message, Split, encode};
use wallet_journal::{self as journal, PAGE_FACTS, PortableFact, Record};
use wallet_posting::{
    Reader,
    letters::{self, Letter, LetterFilter, Listing},
};

use crate::{Period, Result};

#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub holder: Option<Uuid>,
    pub period: Period,
}

#[derive(Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Extracted {
    pub selected_facts: u64,
    pub supporting_facts: u64,
    /// Among the two above.
    pub manual_facts: u64,
    pub open_letters: u64,
}

impl Selection {
    fn has_fact(self, fact: &Fact) -> bool {
        let holds = |holder| fact.transaction.entries().iter().any(|entry| entry.account.holder() == Some(holder));
        self.period.contains(fact.booked_at()) && self.holder.is_none_or(holds)
    }

    /// One that has posted since it was raised is among the facts.
    fn has_letter(self, letter: &Letter) -> bool {
        self.period.contains(letter.occurred_at.unwrap_or(letter.made_at)) && !letter.status.is_posted_late()
    }

    /// Writes the facts in the journal's order, and then the open letters in theirs.
    pub async fn write(self, tx: &mut ReadTx, reader: Reader, out: &mut (dyn Write + Send)) -> Result<Extracted> {
        let (mut needs, mut counts) = (Dependencies::default(), Extracted::default());
        let letters = self.letters(tx, reader, &mut needs, &mut counts).await?;
        let (mut positions, mut end) = (Vec::new(), journal::stated_head(tx).await?.position);
        while end > 0 {
            let page = journal::read(tx, (end - PAGE_FACTS).max(0), end.min(PAGE_FACTS)).await?;
            for record in page.into_iter().rev() {
                let fact = record.map_err(kernel_store::StoreError::from)?.fact;
                let is_selected = self.has_fact(&fact);
                if needs.take(&fact, is_selected) {
                    positions.push(fact.position);
                    *(if is_selected { &mut counts.selected_facts } else { &mut counts.supporting_facts }) += 1;
                }
            }
            end -= PAGE_FACTS;
        }
        let mut splits = HashMap::<_, Split>::default();
        for page in positions.rchunks(PAGE_FACTS.try_into().unwrap_or(1)) {
            let mut records = journal::records_at(tx, page.iter().copied()).await?;
            records.sort_unstable_by_key(|record| record.fact.position);
            for record @ Record { fact, .. } in &records {
                let is_commission = fact.key.kind == OperationKind::CommissionCredit;
                let accrual = fact.resplit_of().or(fact.concerns.accrual.filter(|_| is_commission));
                let mut none = Split::default();
                let split = accrual.map_or(&mut none, |id| splits.entry(id).or_default());
                let line = line_of(&fact.draft(), split, paid_at(tx, fact).await?);
                let manual = || json!({"topic": MANUAL_TOPIC, "payload": PortableFact::from(record)}).to_string();
                writeln!(out, "{}", if fact.is_manual() { manual() } else { line })?;
                counts.manual_facts += u64::from(fact.is_manual());
            }
        }
        out.write_all(&letters)?;
        Ok(counts)
    }

    async fn letters(
        self,
        tx: &mut ReadTx,
        reader: Reader,
        needs: &mut Dependencies,
        counts: &mut Extracted,
    ) -> Result<Vec<u8>> {
        let filter = LetterFilter { state: Some(State::Open), holder: self.holder, ..LetterFilter::default() };
        let (mut listing, mut lines, mut seen) = (Listing::new(tx, filter, 0).await?, Vec::new(), HashSet::default());
        while let Some(page) = listing.next_page(tx).await? {
            for letter in page.iter().filter(|letter| self.has_letter(letter)) {
                counts.open_letters += 1;
                // An item by itself does not bring the rest of its order along.
                if let Some(draft) = letter.draft().filter(|draft| draft.key.kind == OperationKind::PayoutDebit) {
                    needs.add_letter(&wallet_domain::Operation::Post(draft.clone()), &letter.holders);
                    writeln!(lines, "{}", line_of(draft, &mut Split::default(), None))?;
                } else if seen.insert(letter.message_hash) {
                    let delivery = Reader { mappings: None, ..reader }.read(letters::message_of(tx, letter).await?);
                    delivery.items.iter().for_each(|item| needs.add_letter(&item.operation, &item.holders));
                    write_message(&delivery.message, &mut lines)?;
                }
            }
        }
        Ok(lines)
    }
}

/// The time of the payout that the fact returns.
async fn paid_at(tx: &mut ReadTx, fact: &Fact) -> Result<Option<Timestamp>> {
    if fact.key.kind != OperationKind::PayoutReturn {
        return Ok(None);
    }
    let payout = Key::new(OperationKind::PayoutDebit, fact.key.source);
    Ok(journal::facts_by_key(tx, &[payout]).await?.pop().map(|payout| payout.occurred_at))
}

fn line_of(draft: &Draft, split: &mut Split, paid_at: Option<Timestamp>) -> String {
    let Some((topic, payload)) = encode(draft, split, paid_at) else { return String::new() };
    format!(r#"{{"topic":"{topic}","mapping":{},"payload":{payload}}}"#, Mapping::CONTRACT)
}

/// Bytes that are not text stand as they are, as kcat prints them.
fn write_message(message: &Message, out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, r#"{{"topic":"{}","mapping":{}"#, message.topic, message.mapping_text().as_deref().unwrap_or("null"))?;
    for (name, bytes) in [("key", &message.key), ("payload", &message.value)] {
        write!(out, r#","{name}":{}"#, if bytes.is_some() { "\"" } else { "null" })?;
        for chunk in bytes.iter().flat_map(|bytes| bytes.utf8_chunks()) {
            let quoted = json!(chunk.valid()).to_string();
            out.extend([&quoted.as_bytes()[1..quoted.len() - 1], chunk.invalid()].concat());
        }
        out.extend(bytes.as_ref().map(|_| b'"'));
    }
    writeln!(out, "}}")
}
