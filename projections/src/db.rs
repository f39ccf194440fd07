use std::{fmt::Display, sync::Arc};

use kernel_store::{Access, Database, Locked, ReadTx, Result, Store, StoreError, values};
use tokio::task::{JoinHandle, spawn_blocking};
use wallet_domain::Booked;
use wallet_journal as journal;
use wallet_migrations::SCHEMA;

use crate::{
    PROJECTIONS, Projection,
    fold::{Fold, finished},
    tables::entries::ENTRIES,
};

/// They take about 20 MiB.
const DEFERRED_ENTRIES_MAX: usize = 100_000;

/// A store, and the projections that this program keeps in it. Every transaction first checks that both agree.
#[derive(Clone)]
pub struct WalletDb {
    pub store: Store,
    pub projections: &'static [Projection],
}

impl WalletDb {
    pub async fn open(url: &str, access: Access) -> Result<Self> {
        let db = Self::connect(url, access).await?;
        db.begin_read().await?;
        Ok(db)
    }

    /// Opens a store whatever its versions. One that is empty is set up for a writer, and an error for a reader.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        let empty = |store: &dyn Display| {
            StoreError::Empty(format!(
                "there is no wallet in {store}; `wallet migrate`, `ingest` or `worker` sets one up"
            ))
        };
        let db = match Store::connect(url, access).await {
            Err(StoreError::Empty(_)) => return Err(empty(&url)),
            store => Self { store: store?, projections: PROJECTIONS },
        };
        let exists = SCHEMA.exists(&mut db.store.begin_read().await?).await?;
        match access {
            _ if exists => {}
            Access::Read => return Err(empty(&db.store)),
            Access::Write => db.set_up().await?,
        }
        Ok(db)
    }

    async fn set_up(&self) -> Result<()> {
        let mut tx = self.store.lock(journal::LOCK).await?;
        if SCHEMA.exists(&mut tx).await? {
            return Ok(());
        }
        SCHEMA.upgrade(&mut tx).await?;
        for projection in self.projections {
            let (create, finish) = projection.definition(projection.name, tx.dialect());
            tx.run(&format!("{create}; {}", finish.unwrap_or_default())).await?;
            record_version(&mut tx, projection).await?;
        }
        crate::views::create(&mut tx, false).await?;
        tx.commit().await
    }

    /// Takes the journal's lock.
    pub async fn lock(&self) -> Result<Locked> {
        let mut tx = self.store.lock(journal::LOCK).await?;
        self.require_current(&mut tx).await.map(|()| tx)
    }

    /// It holds up a rebuild's swap. The store's own snapshot does not, and so must read no live projection.
    pub async fn begin_read(&self) -> Result<ReadTx> {
        let mut tx = self.store.begin_read_holding("projections").await?;
        self.require_current(&mut tx).await.map(|()| tx)
    }

    async fn require_current(&self, tx: &mut ReadTx) -> Result<()> {
        SCHEMA.require_current(tx).await?;
        let Some(Projection { name, .. }) = self.outdated(tx).await?.first().copied() else { return Ok(()) };
        Err(StoreError::Outdated { what: format!("projection `{name}`"), program: SCHEMA.program })
    }

    /// Those that the store has in an older version or not at all. One that is newer is an error.
    pub(crate) async fn outdated(&self, tx: &mut ReadTx) -> Result<Vec<&'static Projection>> {
        let stored: Vec<(String, i64)> =
            tx.fetch("SELECT name, version FROM projections", &[], |row| Ok((row.get(0)?, row.get(1)?))).await?;
        for (name, version) in &stored {
            if !self.projections.iter().any(|ours| ours.name == name && ours.version >= *version) {
                return Err(StoreError::Newer {
                    what: format!("projection `{name}` (version {version})"),
                    program: SCHEMA.program,
                });
            }
        }
        let is_current = |ours: &Projection| stored.iter().any(|(name, v)| ours.name == name && ours.version == *v);
        Ok(self.projections.iter().filter(|ours| !is_current(ours)).collect())
    }

    /// Starts on another thread, so that the store can write the journal's rows meanwhile.
    pub fn fold(&self, facts: Arc<[Booked]>, Deferred(mut earlier): Deferred) -> Folding {
        let changes_of = move |projection: &'static Projection| {
            let held = earlier.extract_if(.., |fold| fold.projection.name == projection.name).next();
            let mut fold = held.unwrap_or_else(|| Fold::new(projection));
            fold.add(&facts);
            ((!may_be_deferred(&fold)).then(|| fold.order()), fold)
        };
        let projections = self.projections;
        Folding(spawn_blocking(move || projections.iter().map(changes_of).collect()))
    }
}

impl Database for WalletDb {
    fn store(&self) -> &Store {
        &self.store
    }

    async fn begin_read(&self) -> Result<ReadTx> {
        self.begin_read().await
    }

    async fn lock(&self) -> Result<Locked> {
        self.lock().await
    }
}

/// Deferred for several batches, a balance is updated once, and the page of an account's latest entries is visited once.
/// No decision reads entries, and the writer remembers the balances.
fn may_be_deferred(fold: &Fold) -> bool {
    fold.projection.merges() || fold.projection.name == ENTRIES.name && fold.len() < DEFERRED_ENTRIES_MAX
}

/// What new facts do to every projection, with the order of the rows that are to be written at once.
pub struct Folding(JoinHandle<Vec<(Option<Vec<usize>>, Fold)>>);

/// The changes that wait for the end of their transaction.
#[must_use = "they must be written before the commit"]
#[derive(Default)]
pub struct Deferred(Vec<Fold>);

impl Folding {
    pub async fn insert(self, tx: &mut Locked) -> Result<Deferred> {
        let mut deferred = Vec::new();
        for (order, fold) in finished(self.0).await {
            match order {
                Some(order) => fold.insert(tx, fold.projection.name, &order).await?,
                None => deferred.push(fold),
            }
        }
        Ok(Deferred(deferred))
    }
}

impl Deferred {
    pub async fn write(self, tx: &mut Locked) -> Result<()> {
        for fold in self.0 {
            fold.write(tx, fold.projection.name, &fold.order()).await?;
        }
        Ok(())
    }
}

pub(crate) async fn record_version(tx: &mut Locked, projection: &Projection) -> Result<()> {
    let sql = "INSERT INTO projections VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = excluded.version";
    tx.execute(sql, &values![projection.name, projection.version]).await.map(drop)
}
