use std::fmt::Display;

use kernel_store::{Access, Database, Locked, ReadTx, Result, Store, StoreError, values};
use wallet_journal as journal;
use wallet_migrations::SCHEMA;

use crate::{PROJECTIONS, Projection};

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

pub(crate) async fn record_version(tx: &mut Locked, projection: &Projection) -> Result<()> {
    let sql = "INSERT INTO projections VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = excluded.version";
    tx.execute(sql, &values![projection.name, projection.version]).await.map(drop)
}
