//! The journal as plain-text accounting, where a debit is above zero and a credit below.

use std::io::Write;

use kernel_store::Snapshot;
use wallet_domain::Kopecks;
use wallet_journal::{Record, Scan};

use crate::Result;

/// It holds no text that a person or a message gave, since a comment could change a posting's date.
pub async fn export(tx: &mut Snapshot, out: &mut (dyn Write + Send)) -> Result<()> {
    writeln!(out, "commodity 1000.00 RUB")?;
    let mut scan = Scan::up_to(None);
    while let Some(page) = scan.next_page(tx).await? {
        for Record { fact, .. } in page {
            // A year past 9999 prints with a sign, which hledger does not read.
            let day = fact.occurred_at.day().to_string();
            writeln!(
                out,
                "\n{} ({}) {} {}",
                day.trim_start_matches('+'),
                fact.position,
                fact.key.kind,
                fact.key.source
            )?;
            for entry in fact.transaction.entries() {
                writeln!(out, "    {}  {} RUB", entry.account, Kopecks(-entry.change().0))?;
            }
        }
    }
    Ok(())
}
