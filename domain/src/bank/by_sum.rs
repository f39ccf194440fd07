//! One transfer for several things that one party is paid: a recipient's items, or an order and its agency's own share.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{BankLine, Cash, Flow, Matching, Verdict, net};

/// Where more than this many could be meant, none is tried, so that the work stays linear.
const RIVALS_MAX: usize = 100;

impl Matching<'_> {
    /// Of those lines that have found nothing.
    pub(super) fn by_sum(&mut self, lines: &[usize], days: i64) {
        let lines: Vec<_> = lines.iter().copied().filter(|line| self.findings[*line].cash.is_empty()).collect();
        if lines.is_empty() {
            return;
        }
        let mut by_net = HashMap::<_, Vec<_>>::default();
        for parts in self.paid_together(days) {
            by_net.entry(net(parts.iter().map(|at| self.cash[*at].payment))).or_default().push(parts);
        }
        let (mut found, mut claims) = (Vec::new(), vec![0; self.cash.len()]);
        for line in lines {
            let alike = by_net.get(&net([self.lines[line].payment])).filter(|alike| alike.len() <= RIVALS_MAX);
            let fitting: Vec<_> =
                alike.into_iter().flatten().filter(|parts| self.could_pay(line, parts, days)).collect();
            fitting.iter().copied().flatten().for_each(|at| claims[*at] += 1);
            if let [only] = fitting[..] {
                found.push((line, only));
            }
        }
        for (line, parts) in found {
            if parts.iter().all(|at| claims[*at] == 1 && self.is_free(*at)) {
                self.take(&[line], parts, Verdict::Matched);
            }
        }
    }

    fn could_pay(&self, line: usize, parts: &[usize], days: i64) -> bool {
        let BankLine { named, marks, .. } = &self.lines[line];
        let is_named = |at: &usize| named.contains(at) || self.cash[*at].order.is_some_and(|it| named.contains(&it));
        let is_near = |at: &usize| self.days_apart(line, *at).abs() <= days;
        let is_meant = if named.is_empty() { parts.iter().all(is_near) } else { parts.iter().any(is_named) };
        is_meant && parts.iter().all(|at| marks.fits(&self.cash[*at].marks))
    }

    /// The places of each set of cash that may have gone out in one transfer.
    fn paid_together(&self, days: i64) -> BTreeSet<Vec<usize>> {
        let mut of_holders = BTreeMap::<_, Vec<_>>::new();
        let mut of_agencies = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for (at, Cash { payment, order, holder, agency, .. }) in self.cash.iter().enumerate() {
            if payment.flow != Flow::Out || !self.is_free(at) || self.is_ambiguous[at] {
                continue;
            }
            if holder.is_some() && self.items_of(at).is_empty() {
                of_holders.entry((holder, None, Some(payment.day))).or_default().push(at);
                order.iter().for_each(|_| of_holders.entry((holder, *order, None)).or_default().push(at));
            }
            if agency.is_some() && order.is_none() {
                let (orders, own_shares) = of_agencies.entry(agency).or_default();
                if holder == agency { own_shares } else { orders }.push(at);
            }
        }
        let mut all: BTreeSet<_> = of_holders.into_values().filter(|parts| parts.len() > 1).collect();
        let day = |at: &usize| self.cash[*at].payment.day;
        for (mut orders, own_shares) in of_agencies.into_values() {
            orders.sort_by_key(day);
            for share in own_shares {
                let [first, end] = [-days - 1, days]
                    .map(|apart| orders.partition_point(|it| day(it).days_since(day(&share)) <= apart));
                all.extend(
                    orders[first..end].iter().filter(|_| end - first <= RIVALS_MAX).map(|order| vec![*order, share]),
                );
            }
        }
        all
    }
}
