//! Folds the journal into shadow tables while writers go on, then swaps them in.

use std::time::{Duration, Instant};

use kernel_store::{HeldLock, Lock, Locked, ReadTx, StoreError, Tx, values};
use wallet_journal::{self as journal, Damage};
use wallet_migrations::SCHEMA;

use crate::{
    PROJECTIONS, Progress, Projection, WalletDb, db::record_version, expected::Expected, fold::Fold, refold::Refold,
    tables::balances::BALANCES, verify::compare_balances, views,
};

const REBUILD_LOCK: Lock = Lock { key: 1_463_897_173, name: "rebuild" };
/// Facts that are folded before their rows are written. More is quicker on SQLite, and takes more memory.
const STEP_FACTS: i64 = 50_000;
/// Writers wait while this many are caught up at the swap. It must be above a part, which is all that they then commit at once.
const LAST_CATCH_UP_FACTS: i64 = 30_000;
/// Writers who outrun the rebuild this often are made to wait for it.
const OUTRUN_ATTEMPTS_MAX: u32 = 20;
/// Writers and readers have the store to themselves for this long between attempts to swap.
const SWAP_RETRY_PAUSE: Duration = Duration::from_millis(900);

#[derive(Debug)]
pub struct Rebuilt {
    pub projections: Vec<&'static str>,
    pub facts: i64,
    /// The longest that writers were held up by the swap.
    pub pause: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum RebuildError {
    #[error("another rebuild is running on this store")]
    AlreadyRunning,
    #[error(
        "the table {table} cannot be replaced, because this hangs on it: {what}; drop that first, or build it on the report_ views"
    )]
    Obstacle { table: &'static str, what: String },
    #[error("{0}; the projections are left as they were")]
    Damaged(Damage),
    #[error("the rebuilt table {0} is not what the journal gives; the projections are left as they were")]
    WrongResult(&'static str),
    #[error(transparent)]
    Store(#[from] StoreError),
}

type Result<T> = std::result::Result<T, RebuildError>;

/// Applies the SQL that the store lacks and rebuilds its outdated projections. Returns the schema version that it had.
pub async fn migrate(db: &WalletDb, progress: Progress<'_>) -> Result<(i64, Option<Rebuilt>)> {
    let mut tx = db.store.lock(journal::LOCK).await?;
    let before = SCHEMA.upgrade(&mut tx).await?;
    let outdated = db.outdated(&mut tx).await?;
    if outdated.is_empty() {
        views::create(&mut tx, false).await?;
    }
    tx.commit().await?;
    Ok((before, if outdated.is_empty() { None } else { Some(rebuild(db, &outdated, progress).await?) }))
}

pub async fn rebuild(db: &WalletDb, projections: &[&'static Projection], progress: Progress<'_>) -> Result<Rebuilt> {
    let lock = db.store.try_hold(REBUILD_LOCK).await?.ok_or(RebuildError::AlreadyRunning)?;
    for Projection { name: table, version, columns, .. } in projections {
        let mut tx = db.store.begin_read().await?;
        let mut obstacles = tx.obstacles_to_replacing(table).await?;
        // An older version's columns are not known here.
        let is_older = "SELECT 1 FROM projections WHERE name = $1 AND version < $2";
        if !tx.exists(is_older, &values![*table, *version]).await? {
            let added =
                tx.columns(table).await?.into_iter().filter(|(name, _)| columns.iter().all(|it| it.name != name));
            obstacles.extend(added.map(|(name, _)| format!("column {name}")));
        }
        if !obstacles.is_empty() {
            return Err(RebuildError::Obstacle { table, what: obstacles.join(", ") });
        }
    }
    drop_shadows(db).await?;
    let mut shadows = Shadows { db, projections, progress, lock, refold: Refold::new() };
    let result = shadows.build_and_swap().await;
    // Without the lock, the shadows may be another rebuild's by now.
    let has_lock = shadows.lock.confirm().await.is_ok();
    if has_lock && let Err(error) = drop_shadows(db).await {
        tracing::warn!("the _shadow tables are left until the next rebuild, and slow down a backlog: {error}");
    }
    let names = projections.iter().map(|projection| projection.name).collect();
    Ok(Rebuilt { pause: result?, projections: names, facts: shadows.refold.position() })
}

/// Also true after one that was killed, until the next.
pub async fn is_rebuilding(tx: &mut ReadTx) -> kernel_store::Result<bool> {
    Ok(!shadows(tx).await?.is_empty())
}

async fn shadows(tx: &mut ReadTx) -> kernel_store::Result<Vec<String>> {
    let tables = tx.tables().await?;
    Ok(PROJECTIONS.iter().map(shadow).filter(|name| tables.contains(name)).collect())
}

fn shadow(projection: &Projection) -> String {
    format!("{}_shadow", projection.name)
}

async fn drop_shadows(db: &WalletDb) -> kernel_store::Result<()> {
    let tables = shadows(&mut db.store.begin_read().await?).await?;
    for table in tables {
        db.store.drop_table(&table).await?;
    }
    Ok(())
}

async fn apply(tx: &mut Tx, folds: Vec<Fold>) -> Result<()> {
    for fold in folds {
        fold.write(tx, &shadow(fold.projection)).await?;
    }
    Ok(())
}

struct Shadows<'a> {
    db: &'a WalletDb,
    projections: &'a [&'static Projection],
    progress: Progress<'a>,
    lock: HeldLock,
    refold: Refold,
}

impl Shadows<'_> {
    async fn build_and_swap(&mut self) -> Result<Duration> {
        let expected = self.build().await?;
        self.check(&expected).await?;
        let (mut pause, mut outrun) = (Duration::ZERO, 0);
        loop {
            self.catch_up().await?;
            let tables = self.tables_to_lock().await?;
            let mut tx = self.db.store.lock_to_swap(journal::LOCK, &tables).await?;
            let locked = Instant::now();
            let behind = journal::stated_head(&mut tx).await?.position - self.refold.position();
            if behind > LAST_CATCH_UP_FACTS && outrun < OUTRUN_ATTEMPTS_MAX {
                outrun += 1;
                tx.rollback().await?;
                continue;
            }
            let swapped = self.swap(tx, &tables).await?;
            pause = pause.max(locked.elapsed());
            if swapped {
                return Ok(pause);
            }
            tracing::warn!("a long reader holds the tables; the swap will be tried again");
            tokio::time::sleep(SWAP_RETRY_PAUSE).await;
        }
    }

    /// Fills the tables up to the head as it is now. Rows that merge are written once, at the end.
    async fn build(&mut self) -> Result<Vec<Expected>> {
        let store = &self.db.store;
        let mut tx = store.begin().await?;
        let dialect = tx.dialect();
        let definition = |projection: &Projection| projection.definition(&shadow(projection), dialect);
        for projection in self.projections {
            tx.run(&definition(projection).0).await?;
        }
        let head = journal::stated_head(&mut tx).await?.position;
        tx.commit().await?;

        let mut expected: Vec<_> = self.projections.iter().map(|projection| Expected::new(projection)).collect();
        let mut folds = self.new_folds();
        let mut more = true;
        while more {
            let mut snapshot = store.begin_read().await?;
            more = self.read_step(&mut snapshot, &mut folds, &mut expected).await? && self.refold.position() < head;
            drop(snapshot);
            for fold in folds.iter_mut().filter(|fold| !more || !fold.projection.merges()) {
                let fold = std::mem::replace(fold, Fold::new(fold.projection));
                fold.insert_in_turns(store, &shadow(fold.projection)).await?;
            }
        }

        let mut tx = store.begin().await?;
        for finish in self.projections.iter().filter_map(|projection| definition(projection).1) {
            tx.run(&finish).await?;
        }
        for projection in self.projections {
            tx.prepare_replacement(projection.name, &shadow(projection)).await?;
        }
        tx.commit().await?;
        Ok(expected)
    }

    async fn check(&self, expected: &[Expected]) -> Result<()> {
        let mut tx = self.db.store.begin_read().await?;
        for expected in expected {
            let (name, table) = (expected.projection.name, shadow(expected.projection));
            if !expected.compare(&mut tx, &table).await?.is_empty()
                || name == BALANCES.name && !compare_balances(&mut tx, &table, &self.refold).await?.is_empty()
            {
                return Err(RebuildError::WrongResult(name));
            }
        }
        Ok(())
    }

    /// A whole step in each transaction: taking turns, it might never catch up with a busy writer.
    async fn catch_up(&mut self) -> Result<()> {
        loop {
            let mut folds = self.new_folds();
            let more = self.read_step(&mut self.db.store.begin_read().await?, &mut folds, &mut []).await?;
            let mut tx = self.db.store.begin().await?;
            apply(&mut tx, folds).await?;
            tx.commit().await?;
            if !more {
                return Ok(());
            }
        }
    }

    /// First the one that every snapshot takes, then the live tables that exist, and their shadows.
    async fn tables_to_lock(&self) -> Result<Vec<String>> {
        let existing = self.db.store.begin_read().await?.tables().await?;
        let both = self.projections.iter().flat_map(|projection| [projection.name.into(), shadow(projection)]);
        Ok(["projections".into()].into_iter().chain(both).filter(|name| existing.contains(name)).collect())
    }

    /// `false` if readers could not be shut out in time. The journal's lock is let go either way.
    async fn swap(&mut self, tx: Locked, tables: &[String]) -> Result<bool> {
        let Some(mut tx) = tx.exclude_readers(tables).await? else { return Ok(false) };
        self.lock.confirm().await?;
        // A newer program may have migrated the store since this rebuild began.
        SCHEMA.require_current(&mut tx).await?;
        let is_an_upgrade = !self.db.outdated(&mut tx).await?.is_empty();
        let mut more = true;
        while more {
            let mut folds = self.new_folds();
            more = self.read_step(&mut tx, &mut folds, &mut []).await?;
            apply(&mut tx, folds).await?;
        }
        for projection in self.projections {
            tx.replace_table(projection.name, &shadow(projection)).await?;
            record_version(&mut tx, projection).await?;
        }
        if self.db.outdated(&mut tx).await?.is_empty() {
            views::create(&mut tx, is_an_upgrade).await?;
        }
        journal::renew_stamp(&mut tx).await?;
        tx.commit().await?;
        Ok(true)
    }

    /// Folds the next step's facts, and says whether there may be more.
    async fn read_step(&mut self, tx: &mut ReadTx, folds: &mut [Fold], expected: &mut [Expected]) -> Result<bool> {
        let head = journal::stated_head(tx).await?.position;
        let end = self.refold.position() + STEP_FACTS;
        while self.refold.position() < end {
            let page = self.refold.next_page(tx).await?;
            if let Some(damage) = self.refold.damage.take() {
                return Err(RebuildError::Damaged(damage));
            }
            let Some(facts) = page else { return Ok(false) };
            folds.iter_mut().for_each(|fold| fold.add(&facts));
            expected.iter_mut().for_each(|expected| expected.add(&facts));
            (self.progress)(self.refold.position(), head);
        }
        Ok(true)
    }

    fn new_folds(&self) -> Vec<Fold> {
        self.projections.iter().map(|projection| Fold::new(projection)).collect()
    }
}
