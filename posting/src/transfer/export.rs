use std::io::{self, Write};

use kernel_store::ReadTx;
use sha2::{Digest, Sha256};
use wallet_journal::{self as journal, Head, Scan, actions};
use wallet_projections::Progress;

use super::{
    error::Result,
    line::{Line, VERSION},
    state::Table,
};

/// Writes what `snapshot` sees, checking the hash chain on the way.
pub async fn export(
    snapshot: &mut ReadTx,
    with_state: bool,
    out: &mut dyn Write,
    progress: Progress<'_>,
) -> Result<Head> {
    let mut write = |line: Line| {
        let text = serde_json::to_vec(&line)?;
        out.write_all(&text).and_then(|()| out.write_all(b"\n")).map(|()| text)
    };
    write(Line::WalletJournal { version: VERSION, with_state })?;
    let (head, mut scan) = (journal::stated_head(snapshot).await?, Scan::up_to(None));
    while let Some(page) = scan.next_page(snapshot).await? {
        page.iter().try_for_each(|record| io::Result::map(write(Line::Fact(Box::new(record.into()))), drop))?;
        progress(scan.chain().head.position, head.position);
    }
    if let Some(fault) = actions::check(snapshot).await? {
        tracing::warn!("the log of actions is damaged ({fault}), so only --skip-actions will import this copy");
    }
    let (last_action, mut after) = (actions::stated_head(snapshot).await?, 0);
    while let page @ [.., last] = &actions::page(snapshot, after).await?[..] {
        page.iter()
            .try_for_each(|it| io::Result::map(write(Line::Action(Box::new(it.action.clone().into()))), drop))?;
        after = last.number;
    }
    let mut state_hash = Sha256::new();
    for table in if with_state { Table::all(snapshot).await? } else { Vec::new() } {
        let write_row = |row| -> Result<()> {
            state_hash.update(write(Line::Row { table: table.name.into(), values: table.values(&row)? })?);
            Ok(())
        };
        snapshot.for_each(&format!("SELECT {} FROM {}", table.column_list(), table.name), &[], write_row).await?;
    }
    write(Line::End {
        position: head.position,
        hash: head.hash.to_string(),
        state_hash: hex::encode(state_hash.finalize()),
        actions_hash: Some(last_action.hash.to_string()),
    })?;
    Ok(head)
}
