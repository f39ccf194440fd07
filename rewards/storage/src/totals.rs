//! The tables of [`Totals`]. They are only ever added to, in one order, so writers need not agree on more.

use kernel_store::{ReadTx, Result, Row, Rows, Tx, values};
use rewards_domain::totals::{Tally, Totals};
use uuid::Uuid;

use crate::{
    columns::{self, Cell, Columns, Reader},
    deals,
};

const DEALS_AT_ONCE: i64 = 2_000;
const TYPES_MAX: usize = 30;

/// A table's name, and those of its figures.
type Table<const N: usize> = (&'static str, [&'static str; N]);

const POOLS: Table<3> = ("pool_totals", ["accruals", "pools", "shares"]);
const RECEIVABLES: Table<2> = ("receivable_totals", ["accruals", "amount"]);
const CHARGES: Table<2> = ("charge_totals", ["charged", "received"]);
const PROPERTY_TYPES: Table<1> = ("property_type_totals", ["deals"]);

pub async fn add(tx: &mut Tx, changes: &Totals) -> Result<()> {
    add_to(tx, POOLS, &changes.pools).await?;
    add_to(tx, RECEIVABLES, &changes.receivables).await?;
    add_to(tx, CHARGES, &changes.charges).await?;
    add_to(tx, PROPERTY_TYPES, &changes.property_types).await
}

pub async fn all(tx: &mut ReadTx) -> Result<Totals> {
    Ok(Totals {
        pools: read(tx, POOLS).await?,
        receivables: read(tx, RECEIVABLES).await?,
        charges: read(tx, CHARGES).await?,
        property_types: read(tx, PROPERTY_TYPES).await?,
    })
}

/// Of a store that has had none.
pub(crate) async fn fill(tx: &mut Tx) -> Result<()> {
    let (mut totals, mut after) = (Totals::default(), Uuid::nil());
    loop {
        let page = deals::after(tx, after, DEALS_AT_ONCE).await?.by_id;
        totals.merge(Totals::of(page.values()), 1);
        let Some((last, _)) = page.last_key_value() else { return add(tx, &totals).await };
        after = *last;
    }
}

/// The commonest among a developer's deals. Before it has any, among everyone's. With no developer, those of all.
pub async fn property_types(tx: &mut ReadTx, developer_id: Option<Uuid>) -> Result<Vec<String>> {
    let sql = format!(
        "SELECT property_type FROM property_type_totals
         WHERE developer_id = $1 OR NOT EXISTS (SELECT 1 FROM property_type_totals WHERE developer_id = $1)
         GROUP BY property_type ORDER BY sum(deals) DESC, property_type LIMIT {TYPES_MAX}"
    );
    tx.fetch(&sql, &values![developer_id], |row| row.get(0)).await
}

async fn add_to<K: Columns, const N: usize>(
    tx: &mut Tx,
    (table, figures): Table<N>,
    changes: &Tally<K, N>,
) -> Result<()> {
    let (key, mut cells, mut lessened) = (columns::list_of::<K>().join(", "), Vec::new(), Vec::new());
    for (own, change) in &changes.0 {
        own.write(&mut cells);
        cells.extend(change.map(|figure| Cell::Value(figure.into())));
        if change.iter().any(|figure| *figure < 0) {
            own.write(&mut lessened);
        }
    }
    let rows = Rows::flat(&format!("{key}, {}", figures.join(", ")), cells.iter().map(Cell::value).collect());
    let sums = figures.map(|name| format!("{name} = {table}.{name} + excluded.{name}")).join(", ");
    tx.upsert(table, &rows, &format!("ON CONFLICT ({key}) DO UPDATE SET {sums}")).await?;
    let is_empty = figures.map(|name| format!("{name} = 0")).join(" AND ");
    let delete = format!("DELETE FROM {table} WHERE ({key}) IN (SELECT * FROM given) AND {is_empty}");
    tx.execute_given(&Rows::flat(&key, lessened.iter().map(Cell::value).collect()), &delete).await
}

async fn read<K: Columns + Ord, const N: usize>(tx: &mut ReadTx, (table, figures): Table<N>) -> Result<Tally<K, N>> {
    let read = |row: Row| {
        let mut from = Reader { row: &row, at: 0 };
        let (key, mut figures) = (from.next()?, [0; N]);
        figures.iter_mut().try_for_each(|figure| from.next().map(|read| *figure = read))?;
        Ok((key, figures))
    };
    let sql = format!("SELECT {}, {} FROM {table}", columns::selected::<K>(table), figures.join(", "));
    Ok(Tally(tx.fetch(&sql, &[], read).await?.into_iter().collect()))
}
