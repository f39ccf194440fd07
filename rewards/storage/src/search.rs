//! The conditions under which a share, a deal, a receipt or an order fits what a person has typed.

use kernel_store::{ReadTx, Result};
use kernel_values::text::searchable;
use rewards_domain::{order::OrderKind, search::Term};
use uuid::Uuid;

use crate::{
    Entity, Filter,
    columns::from_row,
    directory,
    filter::{ACCRUALS, Among, DEALS, HOLDING, REFERRALS},
    totals,
};

/// A word that more names have, or a size that more sales have, is soon found row by row. A rarer one is looked up.
const NAMED_MAX: usize = 200;
const SIZED_MAX: usize = 3_000;
/// So is anything among no more rows than this.
const FEW_ROWS: usize = 1_000;
/// Receipts and orders are found by the latest so many of the shares that fit.
const SHARES_MAX: usize = 50;

/// The entries of the directory that have a term.
enum Named {
    Few(String),
    /// With the condition on their words.
    Many(String),
}

impl Named {
    async fn by(tx: &mut ReadTx, term: &Term, filter: &mut Filter) -> Result<Option<Self>> {
        let mut own = Filter::all();
        let Some(condition) = directory::having(&term.text, &mut own) else { return Ok(None) };
        let sql = format!("SELECT id FROM directory_words WHERE {condition} LIMIT {}", NAMED_MAX + 1);
        let ids: Vec<Uuid> = tx.fetch(&sql, &own.values(), from_row).await?;
        Ok(match ids.len() {
            0 => None,
            1..=NAMED_MAX => Some(Self::Few(Vec::from_iter(ids.into_iter().map(|id| filter.bind(id))).join(", "))),
            _ => directory::having(&term.text, filter).map(Self::Many),
        })
    }

    fn has(&self, column: &str) -> String {
        match self {
            Self::Few(ids) => format!("{column} IN ({ids})"),
            Self::Many(condition) => {
                format!(
                    "(SELECT 1 FROM directory_words named WHERE named.id = {column} AND {condition} LIMIT 1) IS NOT NULL"
                )
            }
        }
    }
}

/// The term as a sale's rooms or area.
fn of_size(term: &Term, filter: &mut Filter) -> Vec<String> {
    let rooms = term.rooms.map(|rooms| format!("sale.rooms = {}", filter.bind(rooms)));
    let area = term.area.map(|ends| {
        let [from, to] = ends.map(|end| format!("CAST({} AS numeric)", filter.bind_text(end)));
        format!("CAST(sale.area AS numeric) >= {from} AND CAST(sale.area AS numeric) < {to}")
    });
    rooms.into_iter().chain(area).collect()
}

async fn is_a_common_size(tx: &mut ReadTx, term: &Term) -> Result<bool> {
    let mut filter = Filter::all();
    let sizes = any_of(&of_size(term, &mut filter));
    let sql = format!("SELECT 1 FROM deals sale WHERE {sizes} LIMIT 1 OFFSET {SIZED_MAX}");
    Ok(term.area.is_some() && !tx.fetch(&sql, &filter.values(), |_| Ok(())).await?.is_empty())
}

fn any_of(conditions: &[String]) -> String {
    if conditions.is_empty() { "FALSE".into() } else { format!("({})", conditions.join(" OR ")) }
}

fn on_the_day(term: &Term, column: &str, filter: &mut Filter) -> Option<String> {
    term.day.map(|day| format!("{column} >= {} AND {column} < {}", filter.bind(day.start()), filter.bind(day.end())))
}

fn with_the_id(term: &Term, column: &str, filter: &mut Filter) -> Option<String> {
    term.ids.map(|[first, last]| format!("{column} BETWEEN {} AND {}", filter.bind(first), filter.bind(last)))
}

/// Of accruals or referrals. Other entities are left as they are.
pub async fn shares<T: Entity>(tx: &mut ReadTx, filter: Filter, terms: &[Term]) -> Result<Filter> {
    match T::SEARCHED {
        Some(among) => by_deal(tx, among, filter, terms).await,
        None => Ok(filter),
    }
}

/// Of those with no commission.
pub async fn deals(tx: &mut ReadTx, filter: Filter, terms: &[Term]) -> Result<Filter> {
    by_deal(tx, DEALS, filter, terms).await
}

/// What is known of a sale counts only for the shares of its own developer.
async fn by_deal(tx: &mut ReadTx, among: Among, mut filter: Filter, terms: &[Term]) -> Result<Filter> {
    let Among(table, deal, person) = among;
    let types = if terms.is_empty() { Vec::new() } else { totals::property_types(tx, None).await? };
    // Only those are searched, and only those have indexes of their developers and agents.
    let unpriced = if table == DEALS.0 { "AND unpriced IS NOT NULL" } else { "" };
    let beyond_a_few = format!("SELECT 1 FROM {table} WHERE {} {unpriced} LIMIT 1 OFFSET {FEW_ROWS}", filter.sql);
    let are_few = !terms.is_empty() && tx.fetch_optional(&beyond_a_few, &filter.values()).await?.is_none();
    for term in terms {
        let named = Named::by(tx, term, &mut filter).await?;
        let mut own = Vec::from_iter(with_the_id(term, &format!("{table}.{deal}"), &mut filter));
        own.extend(named.iter().map(|it| it.has(&format!("{table}.{person}"))));
        own.extend(on_the_day(term, &format!("{table}.completed_at"), &mut filter));
        let mut of_sale = Vec::new();
        of_sale.extend(term.price.map(|price| format!("sale.final_price = {}", filter.bind(price))));
        of_sale.extend(named.iter().flat_map(|it| [it.has("sale.id"), it.has("sale.property_id")]));
        of_sale.extend(of_size(term, &mut filter));
        let indexed = of_sale.len();
        let kinds = types.iter().filter(|kind| searchable(kind).split(' ').any(|word| word.starts_with(&term.text)));
        of_sale.extend(kinds.map(|kind| format!("sale.property_type = {}", filter.bind_text(kind))));

        if of_sale.is_empty() {
            filter = filter.also(&any_of(&own));
            continue;
        }
        let is_common = are_few
            || of_sale.len() > indexed
            || matches!(named, Some(Named::Many(_)))
            || is_a_common_size(tx, term).await?;
        let (own, of_sale) = (any_of(&own), any_of(&of_sale));
        let its_sale = format!("sale.id = {table}.{deal} AND sale.developer_id = {table}.developer_id AND {of_sale}");
        filter = filter.also(&match !is_common {
            true => format!(
                "id IN (SELECT id FROM {table} WHERE {own} {unpriced} UNION ALL SELECT {table}.id FROM deals sale CROSS JOIN {table} WHERE {its_sale})"
            ),
            // The limit keeps PostgreSQL from reading all sales first.
            false => format!("({own} OR (SELECT 1 FROM deals sale WHERE {its_sale} LIMIT 1) IS NOT NULL)"),
        });
    }
    Ok(filter)
}

/// By their own number, sum, day and developer, or by their deals.
pub async fn receipts(tx: &mut ReadTx, terms: &[Term]) -> Result<Filter> {
    let holding =
        |id: &str| format!("SELECT receipt_id FROM receipt_items WHERE accrual_id = {id} AND status <> 'Cancelled'");
    let ids = holders(tx, ACCRUALS, Filter::all(), terms, holding).await?;
    documents(tx, Filter::all(), ["received_at", "developer_id"], terms, ids).await
}

/// The same, among the orders of one company or of all.
pub async fn orders(tx: &mut ReadTx, kind: OrderKind, company_id: Option<Uuid>, terms: &[Term]) -> Result<Filter> {
    let (among, column, shares) = match kind {
        OrderKind::AgencyCommission => (ACCRUALS, "accrual_id", Filter::all().and_if("agency_id", company_id)),
        OrderKind::ReferralReward => (REFERRALS, "referral_id", Filter::all()),
    };
    let holding = |id: &str| format!("SELECT order_id FROM order_items WHERE {column} = {id} AND {HOLDING}");
    let ids = holders(tx, among, shares, terms, holding).await?;
    let own = Filter::all().and_if("company_id", company_id).named("kind", Some(kind.name()));
    documents(tx, own, ["paid_at", "company_id"], terms, ids).await
}

async fn holders(
    tx: &mut ReadTx,
    among: Among,
    shares: Filter,
    terms: &[Term],
    holding: impl Fn(&str) -> String,
) -> Result<Vec<Uuid>> {
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let filter = by_deal(tx, among, shares, terms).await?;
    let (table, holder) = (among.0, holding("share.id"));
    let sql = format!(
        "SELECT ({holder}) FROM (SELECT id FROM {table} WHERE {} ORDER BY seq DESC LIMIT {SHARES_MAX}) share",
        filter.sql
    );
    Ok(tx.fetch(&sql, &filter.values(), from_row::<Option<Uuid>>).await?.into_iter().flatten().collect())
}

async fn documents(
    tx: &mut ReadTx,
    mut filter: Filter,
    [time, party]: [&str; 2],
    terms: &[Term],
    ids: Vec<Uuid>,
) -> Result<Filter> {
    let mut each = Vec::new();
    for term in terms {
        // A number ends with what is typed: 17 finds RC-2026-17, and not RC-2026-170.
        let end = term.text.to_uppercase().replace(['%', '_', '\\'], "");
        let end = filter.bind_text(if end.starts_with(char::is_alphabetic) { end } else { format!("%-{end}") });
        let reference = filter.bind_text(&term.text);
        let mut readings = vec![format!(
            "number LIKE {end} OR replace(lower(payment_reference), {reference}, '') <> lower(payment_reference)"
        )];
        readings.extend(term.number.map(|sum| format!("amount = {}", filter.bind(sum))));
        readings.extend(on_the_day(term, time, &mut filter));
        readings.extend(with_the_id(term, "id", &mut filter));
        readings.extend(Named::by(tx, term, &mut filter).await?.map(|it| it.has(party)));
        each.push(any_of(&readings));
    }
    let mut either = Vec::from_iter(ids.into_iter().map(|id| format!("id = {}", filter.bind(id))));
    either.push(each.join(" AND "));
    Ok(if terms.is_empty() { filter } else { filter.also(&any_of(&either)) })
}
