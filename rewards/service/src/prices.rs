//! The settings and the bonds that some sales are priced by.

use std::collections::HashMap;

use kernel_store::{ReadTx, Result};
use rewards_domain::{
    deal::{Contradiction, Deal, Settings},
    incoming::{Bond, Sale},
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use rewards_storage::{replicas, settings};
use uuid::Uuid;

/// Whoever stores a bond, or gives a deal another investor, waits for it.
pub(crate) const BONDS: &str = "rewards bonds";

/// Each under the party that it is for. `None` stands for any.
pub(crate) struct Prices {
    rules: HashMap<Uuid, Vec<Rule>>,
    terms: HashMap<Option<Uuid>, Vec<Terms>>,
    rates: HashMap<Option<Uuid>, Vec<ReferralRate>>,
    bonds: HashMap<Uuid, Bond>,
    /// The ids of the bonds that have named each investor.
    of_investor: HashMap<Uuid, Vec<Uuid>>,
}

fn grouped<K: Eq + std::hash::Hash, T>(all: Vec<T>, key: fn(&T) -> K) -> HashMap<K, Vec<T>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|it| groups.entry(key(&it)).or_default().push(it));
    groups
}

impl Prices {
    /// `coming` are bonds that it will then learn of.
    pub async fn read(tx: &mut ReadTx, sales: &[&Sale], coming: &[Bond]) -> Result<Self> {
        let mut known = replicas::bonds_of(tx, sales.iter().map(|sale| sale.investor_id)).await?;
        known.extend(replicas::find::<Bond>(tx, coming.iter().map(|bond| bond.id)).await?);
        let partners = known.iter().chain(coming).filter_map(|bond| Some(bond.opening?.partner_id));
        let rates = settings::rates(tx, partners).await?;
        let rules = settings::active_rules(tx, sales.iter().map(|sale| sale.developer_id)).await?;
        let terms = settings::terms(tx, sales.iter().map(|sale| sale.agency_id)).await?;
        let mut prices = Self {
            rules: grouped(rules, |it| it.developer_id),
            terms: grouped(terms, |it| it.agency_id),
            rates: grouped(rates, |it| it.partner_id),
            bonds: HashMap::new(),
            of_investor: HashMap::new(),
        };
        known.into_iter().for_each(|bond| _ = prices.learn(bond));
        Ok(prices)
    }

    /// Gives the investors whom the bond has named: before, and now.
    pub fn learn(&mut self, bond: Bond) -> Vec<Uuid> {
        let known = self.bonds.entry(bond.id).or_insert(bond);
        let before = known.investor_id();
        *known = known.merged(bond);
        if let Some(investor_id) = known.investor_id() {
            let ids = self.of_investor.entry(investor_id).or_default();
            ids.extend((!ids.contains(&bond.id)).then_some(bond.id));
        }
        let mut investors: Vec<_> = before.into_iter().chain(known.investor_id()).collect();
        investors.dedup();
        investors
    }

    fn bonds(&self, investor_id: Uuid) -> Vec<Bond> {
        let named = self.of_investor.get(&investor_id).into_iter().flatten().map(|id| self.bonds[id]);
        named.filter(|bond| bond.investor_id() == Some(investor_id)).collect()
    }

    pub fn of<T>(&self, sale: &Sale, act: impl FnOnce(Settings<'_>) -> T) -> T {
        fn with_general<T: Clone>(all: &HashMap<Option<Uuid>, Vec<T>>, parties: impl Iterator<Item = Uuid>) -> Vec<T> {
            parties.map(Some).chain([None]).filter_map(|party| all.get(&party)).flatten().cloned().collect()
        }
        let bonds = self.bonds(sale.investor_id);
        let partners = bonds.iter().filter_map(|bond| Some(bond.opening?.partner_id));
        act(Settings {
            rules: self.rules.get(&sale.developer_id).map_or(&[], Vec::as_slice),
            terms: &with_general(&self.terms, [sale.agency_id].into_iter()),
            rates: &with_general(&self.rates, partners),
            bonds: &bonds,
        })
    }

    /// `None` if its sale is not known.
    pub fn of_deal<T>(&self, deal: &mut Deal, act: impl FnOnce(&mut Deal, Settings<'_>) -> T) -> Option<T> {
        Some(self.of(&deal.sale.clone()?, |settings| act(deal, settings)))
    }

    pub fn contradictions(&self, deal: &Deal) -> Vec<Contradiction> {
        deal.sale.as_ref().map(|sale| deal.contradictions(&self.bonds(sale.investor_id))).unwrap_or_default()
    }
}
