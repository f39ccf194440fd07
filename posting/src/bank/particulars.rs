//! Who paid a receipt, and the bank's numbers of receipts and orders. The journal keeps neither.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, Result, Row, Rows, values};
use uuid::Uuid;
use wallet_domain::directory::Particulars;

/// What was said first stays.
pub(crate) async fn offer<'a>(tx: &mut Locked, said: impl Iterator<Item = &'a (Uuid, Particulars)>) -> Result<()> {
    let mut first = BTreeMap::new();
    for (id, it) in said.filter(|(_, it)| it.payer.is_some() || it.reference.is_some()) {
        let (payer, reference): &mut (Option<Uuid>, Option<&str>) = first.entry(*id).or_default();
        (*payer, *reference) = (payer.or(it.payer), reference.or(it.reference.as_deref()));
    }
    let rows = first.into_iter().map(|(id, (payer, reference))| values![id, payer, reference]);
    let keep = "ON CONFLICT (cash_id) DO UPDATE SET payer_id = coalesce(cash_particulars.payer_id, excluded.payer_id),
                    reference = coalesce(cash_particulars.reference, excluded.reference)";
    tx.upsert("cash_particulars", &Rows::of("cash_id, payer_id, reference", rows), keep).await
}

/// Without their numbers, which are in the directory.
pub async fn of(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, Particulars>> {
    let sql = "SELECT cash_id, payer_id, reference FROM given CROSS JOIN cash_particulars WHERE cash_id = wanted";
    let read = |row: Row| Ok((row.get(0)?, Particulars { number: None, payer: row.get(1)?, reference: row.get(2)? }));
    Ok(tx.fetch_by_ids(ids, sql, read).await?.into_iter().collect())
}
