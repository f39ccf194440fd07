use std::{fmt::Display, sync::Arc};

use kernel_store::{Access, Database, Locked, Result, Snapshot, Store, StoreError, values};
use tokio::task::{JoinHandle, spawn_blocking};
use wallet_domain::Booked;
use wallet_journal as journal;
use wallet_migrations::SCHEMA;

use crate::{
    PROJECTIONS, Projection,
    fold::{Fold, finished},
};

/// A store, and the projections that this program keeps in it. Every transaction first checks that both agree.
#[derive(Clone)]
pub struct Books {
    pub store: Store,
    pub projections: &'static [Projection],
}

impl Books {
    pub async fn open(url: &str, access: Access) -> Result<Self> {
        let books = Self::connect(url, access).await?;
        books.snapshot().await?;
        Ok(books)
    }

    /// Opens a store whatever its versions. One that is empty is set up for a writer, and an error for a reader.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        let empty = |store: &dyn Display| {
            StoreError::Empty(format!(
                "there is no wallet in {store}; `wallet migrate`, `ingest` or `worker` sets one up"
            ))
        };
        let books = match Store::connect(url, access).await {
            Err(StoreError::Empty(_)) => return Err(empty(&url)),
            store => Self { store: store?, projections: PROJECTIONS },
        };
        let exists = SCHEMA.exists(&mut books.store.snapshot().await?).await?;
        match access {
            _ if exists => {}
            Access::Read => return Err(empty(&books.store)),
            Access::Write => books.set_up().await?,
        }
        Ok(books)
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
    pub async fn snapshot(&self) -> Result<Snapshot> {
        let mut tx = self.store.snapshot_holding("projections").await?;
        self.require_current(&mut tx).await.map(|()| tx)
    }

    async fn require_current(&self, tx: &mut Snapshot) -> Result<()> {
        SCHEMA.require_current(tx).await?;
        let Some(Projection { name, .. }) = self.outdated(tx).await?.first().copied() else { return Ok(()) };
        Err(StoreError::Outdated { what: format!("projection `{name}`"), program: SCHEMA.program })
    }

    /// Those that the store has in an older version or not at all. One that is newer is an error.
    pub(crate) async fn outdated(&self, tx: &mut Snapshot) -> Result<Vec<&'static Projection>> {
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
    pub fn fold(&self, facts: Arc<[Booked]>, Merges(mut earlier): Merges) -> Folding {
        let changes_of = move |projection: &'static Projection| {
            let held = earlier.extract_if(.., |fold| fold.projection.name == projection.name).next();
            let mut fold = held.unwrap_or_else(|| Fold::new(projection));
            fold.add(&facts);
            (if projection.merges() { Vec::new() } else { fold.order() }, fold)
        };
        let projections = self.projections;
        Folding(spawn_blocking(move || projections.iter().map(changes_of).collect()))
    }
}

impl Database for Books {
    fn store(&self) -> &Store {
        &self.store
    }

    async fn snapshot(&self) -> Result<Snapshot> {
        self.snapshot().await
    }

    async fn lock(&self) -> Result<Locked> {
        self.lock().await
    }
}

/// What new facts do to every projection.
pub struct Folding(JoinHandle<Vec<(Vec<usize>, Fold)>>);

/// Changes to the projections whose rows merge, such as balances. Held back, they update a row once for many batches.
#[must_use = "they must be written before the commit"]
#[derive(Default)]
pub struct Merges(Vec<Fold>);

impl Folding {
    /// Writes the rows that are only ever added.
    pub async fn insert(self, tx: &mut Locked) -> Result<Merges> {
        let mut merges = Vec::new();
        for (order, fold) in finished(self.0).await {
            if fold.projection.merges() {
                merges.push(fold);
            } else {
                fold.insert(tx, fold.projection.name, &order).await?;
            }
        }
        Ok(Merges(merges))
    }
}

impl Merges {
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
