use kernel_store::{Result, Snapshot};

use crate::{Chain, PAGE_FACTS, Record, read, stated_head};

/// Reads the journal from its start, and fails at the first fact that is not what was written.
pub struct Scan {
    chain: Chain,
    end: Option<i64>,
}

impl Scan {
    /// Up to a position, or else to the head.
    pub fn up_to(end: Option<i64>) -> Self {
        Self { chain: Chain::START, end }
    }

    pub fn chain(&self) -> Chain {
        self.chain
    }

    pub async fn next_page(&mut self, tx: &mut Snapshot) -> Result<Option<Vec<Record>>> {
        let after = self.chain.head.position;
        let limit = self.end.map_or(PAGE_FACTS, |end| PAGE_FACTS.min(end - after));
        if limit <= 0 {
            return Ok(None);
        }
        let mut page = Vec::new();
        for record in read(tx, after, limit).await? {
            let record = record?;
            self.chain.check(&record)?;
            page.push(record);
        }
        if page.is_empty() {
            self.chain.check_end(stated_head(tx).await?)?;
        }
        Ok(Some(page).filter(|page| !page.is_empty()))
    }
}
