//! Entries wait for the end of their transaction, unless too many do.

use std::sync::Arc;

use wallet_domain::{Account, Balances, Concerns, Draft, Fact, Key, OperationKind, Origin, Timestamp, Transaction};
use wallet_projections::Deferred;

use crate::support::*;

#[apply(on_both_stores!)]
async fn each_deferred_entry_is_written_once(app: &App) {
    let (db, mut balances) = (app.db().await, Balances::default());
    let origin = Arc::new(Origin::Manual { actor: "a".into(), reason: "b".into(), approver: None, document: None });
    let mut book = |position: i64| {
        let (key, amount) = (Key::new(OperationKind::Adjustment, id(position as u128)), "1.00".parse().unwrap());
        let transaction = Transaction::transfer(Account::PlatformSettlement, Account::Agent(AGENT), amount).unwrap();
        let draft = Draft { key, occurred_at: Timestamp::EPOCH, transaction, concerns: Concerns::default() };
        balances.book(Fact::new(draft, Arc::clone(&origin), position, Timestamp::EPOCH).into()).unwrap()
    };
    let (mut tx, mut deferred, mut written) = (db.lock().await.unwrap(), Deferred::default(), Vec::new());
    let count = async |tx: &mut kernel_store::Locked| {
        tx.fetch_one("SELECT count(*) FROM entries", &[]).await.unwrap().get::<i64>(0).unwrap()
    };
    for batch in [1..=99_999, 100_000..=100_001, 100_002..=100_003] {
        deferred = db.fold(batch.map(&mut book).collect(), deferred).insert(&mut tx).await.unwrap();
        written.push(count(&mut tx).await);
    }
    deferred.write(&mut tx).await.unwrap();
    written.push(count(&mut tx).await);
    assert_eq!(written, [0, 100_001, 100_001, 100_003]);
}
