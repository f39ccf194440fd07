//! What pages and reports call an id.

use std::collections::{BTreeSet, HashMap, HashSet};

use kernel_store::{ReadTx, Result};
use kernel_values::{
    Audience, Cell, phrase,
    text::{searchable, short},
};
use rewards_domain::{deal::Deal, directory::Label};
use rewards_storage::{deals, directory};
use uuid::Uuid;

/// Of people, companies and deals. With `parties`, only their own deals are described.
pub async fn of(
    tx: &mut ReadTx,
    ids: &[Uuid],
    parties: Option<&[Uuid]>,
    to: Audience<'_>,
) -> Result<HashMap<Uuid, String>> {
    let found = deals::without_shares(tx, ids.iter().copied()).await?;
    let of_deals: HashSet<_> = found.iter().map(|deal| deal.id).collect();
    let mut names = of_parties(tx, ids.iter().copied().filter(|id| !of_deals.contains(id))).await?;
    let own = own(tx, found, parties).await?;
    let labels = labels_of(tx, &own).await?;
    names.extend(own.iter().map(|deal| (deal.id, described(deal, &labels[&deal.id]).shown(to))));
    Ok(names)
}

/// Those of the deals that any of `parties` has a part in, or else all.
pub async fn own(tx: &mut ReadTx, mut found: Vec<Deal>, parties: Option<&[Uuid]>) -> Result<Vec<Deal>> {
    let Some(parties) = parties else { return Ok(found) };
    let of_shares = deals::parties(tx, found.iter().map(|deal| deal.id)).await?;
    let own: HashSet<_> =
        of_shares.into_iter().filter(|(_, party)| parties.contains(party)).map(|(id, _)| id).collect();
    found.retain(|deal| own.contains(&deal.id) || parties.iter().any(|party| deal.sale_of(*party).is_some()));
    Ok(found)
}

/// For each deal, the numbers and names that the directory has for it and for its property.
pub async fn labels_of(tx: &mut ReadTx, found: &[Deal]) -> Result<HashMap<Uuid, Vec<String>>> {
    let ids = |deal: &Deal| [deal.id].into_iter().chain(deal.sale.as_ref().and_then(|sale| sale.property_id));
    let labels = directory::labels(tx, found.iter().flat_map(ids)).await?;
    let texts =
        |deal: &Deal| ids(deal).filter_map(|id| labels.get(&id)).flat_map(Label::texts).map(String::from).collect();
    Ok(found.iter().map(|deal| (deal.id, texts(deal))).collect())
}

/// One with no label ends with its id, since two flats may be alike in all else.
fn described(deal: &Deal, labels: &[String]) -> Cell {
    let called = if labels.is_empty() { short(deal.id) } else { labels.join(", ") };
    let Some(sale) = deal.sale.as_ref().filter(|sale| !sale.is_partial()) else { return called.into() };
    let it = &sale.property;
    let rooms = it.rooms.map(|rooms| if rooms == 0 { phrase!("studio") } else { phrase!("with-rooms", rooms) });
    let area = phrase!("square-metres", area = Cell::Decimal(it.area.normalize().to_string()));
    let price = phrase!("in-rubles", sum = it.final_price);
    let property = Cell::list([Cell::from(format!("{:.40}", it.kind)), rooms.into(), area.into(), price.into()]);
    let (first, second) = if labels.is_empty() { (property, called.into()) } else { (called.into(), property) };
    phrase!("deal-described", first, second).into()
}

/// A name that another id has too is followed by enough of its own id to tell them apart.
async fn of_parties(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, String>> {
    let labels = directory::labels(tx, ids).await?;
    let named: Vec<_> =
        labels.into_iter().filter(|(_, it)| !it.name.is_empty()).map(|(id, it)| (id, it.name)).collect();
    let namesakes = directory::namesakes(tx, &named.iter().map(|(_, name)| searchable(name)).collect()).await?;
    let needs_whole_id = |ids: &Vec<Uuid>| BTreeSet::from_iter(ids.iter().copied().map(short)).len() < ids.len();
    let shared: HashMap<_, _> =
        namesakes.iter().filter(|(_, ids)| ids.len() > 1).map(|(name, ids)| (name, needs_whole_id(ids))).collect();
    let told_apart = |(id, name): (Uuid, String)| match shared.get(&searchable(&name)) {
        Some(true) => (id, format!("{name} ({id})")),
        Some(false) => (id, format!("{name} ({})", short(id))),
        None => (id, name),
    };
    Ok(named.into_iter().map(told_apart).collect())
}
