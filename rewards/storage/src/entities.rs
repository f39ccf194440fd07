//! Finding, listing and saving anything that has an id and a version.

use kernel_store::{ReadTx, Result, Tx};
use rewards_domain::Meta;
use uuid::Uuid;

use crate::{
    Filter,
    columns::{self, Columns, OnConflict, selected},
    filter::Among,
};

/// A page ends early once its entities have this many items between them.
const PAGE_PARTS_MAX: usize = 20_000;

pub trait Entity: Columns + Clone {
    const TABLE: &str;
    const NOUN: &str;
    /// How many get their parts in one query. It is small where one may have thousands.
    const AT_ONCE: usize = usize::MAX;

    const SEARCHED: Option<Among> = None;

    fn meta(&self) -> &Meta;

    /// Fills in what is kept in other tables, and says how many items that was.
    fn load_parts(_: &mut ReadTx, _: &mut [Self]) -> impl Future<Output = Result<usize>> {
        async { Ok(0) }
    }

    /// Fills in what is worked out for a reader, and never stored.
    fn bring_up_to_date(_: &mut ReadTx, _: &mut [Self]) -> impl Future<Output = Result<()>> {
        async { Ok(()) }
    }

    fn save_parts(&self, _: &mut Tx, _before: Option<&Self>) -> impl Future<Output = Result<()>> {
        async { Ok(()) }
    }
}

async fn select<T: Entity>(tx: &mut ReadTx, filter: &Filter, ending: &str) -> Result<Vec<(i64, T)>> {
    let sql = format!("SELECT seq, {} FROM {} WHERE {} {ending}", selected::<T>(T::TABLE), T::TABLE, filter.sql);
    tx.fetch(&sql, &filter.values(), columns::keyed).await
}

async fn whole<T: Entity>(tx: &mut ReadTx, filter: &Filter, ending: &str) -> Result<Vec<T>> {
    let mut found: Vec<T> = select(tx, filter, ending).await?.into_iter().map(|(_, it)| it).collect();
    T::load_parts(tx, &mut found).await.map(|_| found)
}

/// For a filter that leaves few.
pub async fn all<T: Entity>(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<T>> {
    let mut found = whole(tx, filter, "").await?;
    T::bring_up_to_date(tx, &mut found).await.map(|()| found)
}

pub async fn oldest<T: Entity>(tx: &mut ReadTx, filter: &Filter, limit: usize) -> Result<Vec<T>> {
    whole(tx, filter, &format!("ORDER BY seq LIMIT {limit}")).await
}

/// Whoever's they are, oldest first.
pub async fn some<T: Entity>(tx: &mut ReadTx, ids: &[Uuid]) -> Result<Vec<T>> {
    let mut found = columns::oldest_first_by(tx, (T::TABLE, "id"), &columns::ids(ids.iter().copied())).await?;
    T::load_parts(tx, &mut found).await.map(|_| found)
}

pub async fn find<T: Entity>(tx: &mut ReadTx, among: &Filter, id: Uuid) -> Result<Option<T>> {
    Ok(all(tx, &among.clone().and("id", id)).await?.pop())
}

/// Others who want to change it wait for the commit.
pub async fn find_to_change<T: Entity>(tx: &mut Tx, among: &Filter, id: Uuid) -> Result<Option<T>> {
    let lock = tx.for_update();
    Ok(whole(tx, &among.clone().and("id", id), lock).await?.pop())
}

/// Newest first, each with its place in the list. Only the first so many are whole, which the number says.
pub async fn list<T: Entity>(
    tx: &mut ReadTx,
    filter: &Filter,
    before: Option<i64>,
    limit: i64,
) -> Result<(Vec<(i64, T)>, usize)> {
    let filter = filter.clone().compare("seq", "<", before);
    let (places, mut found): (Vec<i64>, Vec<T>) =
        select(tx, &filter, &format!("ORDER BY seq DESC LIMIT {limit}")).await?.into_iter().unzip();
    let (mut whole, mut parts) = (0, 0);
    for some in found.chunks_mut(T::AT_ONCE) {
        if parts < PAGE_PARTS_MAX {
            parts += T::load_parts(tx, some).await?;
            T::bring_up_to_date(tx, some).await?;
            whole += some.len();
        }
    }
    Ok((places.into_iter().zip(found).collect(), whole))
}

/// `before` is how it was read, or `None` if it is new.
pub async fn save<T: Entity>(tx: &mut Tx, entity: &T, before: Option<&T>) -> Result<()> {
    let on_conflict = match before {
        Some(before) if before.meta() == entity.meta() => return Ok(()),
        Some(_) => OnConflict::Replace("id"),
        None => OnConflict::Fail,
    };
    columns::write(tx, T::TABLE, [entity], on_conflict).await?;
    entity.save_parts(tx, before).await
}
