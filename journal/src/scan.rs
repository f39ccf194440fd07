use std::collections::VecDeque;

use kernel_store::{ReadTx, Result};

use crate::{Chain, Damage, PAGE_FACTS, Record, read, records_at, stated_head};

/// The first and the last position of some facts in a row.
pub type Span = (i64, i64);

/// Reads the journal in order, and fails at the first fact that is not what was written.
pub struct Scan {
    chain: Chain,
    rest: Rest,
}

enum Rest {
    UpTo(Option<i64>),
    Spans(VecDeque<Span>),
}

impl Scan {
    /// From the start up to a position, or else to the head.
    pub fn up_to(end: Option<i64>) -> Self {
        Self { chain: Chain::START, rest: Rest::UpTo(end) }
    }

    /// These facts, each once. The hashes of the facts on either side hold a span in place. It gives the later one too.
    pub fn over(mut spans: Vec<Span>) -> Self {
        spans.sort_unstable();
        let mut joined = VecDeque::<Span>::new();
        for (first, last) in spans.into_iter().map(|(first, last)| ((first - 1).max(1), last.saturating_add(1))) {
            match joined.back_mut() {
                Some((_, end)) if first - 1 <= *end => *end = last.max(*end),
                _ => joined.push_back((first, last)),
            }
        }
        Self { chain: Chain::START, rest: Rest::Spans(joined) }
    }

    pub fn chain(&self) -> Chain {
        self.chain
    }

    pub async fn next_page(&mut self, tx: &mut ReadTx) -> Result<Option<Vec<Record>>> {
        let page = match &mut self.rest {
            Rest::UpTo(end) => following(tx, &mut self.chain, *end).await?,
            Rest::Spans(spans) => selected(tx, &mut self.chain, spans).await?,
        };
        Ok(Some(page).filter(|page| !page.is_empty()))
    }
}

async fn following(tx: &mut ReadTx, chain: &mut Chain, end: Option<i64>) -> Result<Vec<Record>> {
    let after = chain.head.position;
    let limit = end.map_or(PAGE_FACTS, |end| PAGE_FACTS.min(end - after));
    let mut page = Vec::new();
    if limit > 0 {
        for record in read(tx, after, limit).await? {
            let record = record?;
            chain.check(&record)?;
            page.push(record);
        }
        if page.is_empty() {
            chain.check_end(stated_head(tx).await?)?;
        }
    }
    Ok(page)
}

async fn selected(tx: &mut ReadTx, chain: &mut Chain, spans: &mut VecDeque<Span>) -> Result<Vec<Record>> {
    let (head, mut positions) = (stated_head(tx).await?, Vec::new());
    while let Some((first, last)) = spans.pop_front() {
        let (last, room) = (last.min(head.position), PAGE_FACTS - positions.len() as i64);
        positions.extend(first..=last.min(first + room - 1));
        if first + room <= last {
            spans.push_front((first + room, last));
            break;
        }
    }
    let (Some(&first), count) = (positions.first(), positions.len() as i64) else { return Ok(Vec::new()) };
    let mut page = if positions.last() == Some(&(first + count - 1)) {
        read(tx, first - 1, count).await?.into_iter().collect::<Result<_, _>>()?
    } else {
        records_at(tx, positions.iter().copied()).await?
    };
    page.sort_unstable_by_key(|record| record.fact.position);
    let (mut page, mut checked) = (page.into_iter(), Vec::new());
    for position in positions {
        match page.next().filter(|record| record.fact.position == position) {
            None => return Err(Damage::at(position, "the fact is missing").into()),
            Some(record) if position == chain.head.position + 1 => {
                chain.check(&record)?;
                checked.push(record);
            }
            // The fact before a span only lends its hash. Nothing vouches for the rest of it.
            Some(record) => *chain = Chain::ending_in(&record),
        }
    }
    if chain.head.position == head.position {
        chain.check_end(head)?;
    }
    Ok(checked)
}
