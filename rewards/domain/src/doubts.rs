//! What is allowed, and yet is most likely a slip. A person is asked to look again.

use kernel_values::{Cell, Phrase, phrase};

use crate::{
    Kopecks, Percent, Timestamp,
    accrual::Accrual,
    receipt::Receipt,
    rule::Rule,
    terms::{Scoped, Terms},
};

/// Of the price, in parts per million. A commission is usually 1 to 6%, and a referral under 1%.
const COMMISSION_PPM_MAX: i64 = 100_000;
const REFERRAL_PPM_MAX: i64 = 20_000;
/// A developer could find PIN's points by trying percentages, so it is told only as much as half a point tells.
const POINTS_STEP_PPM: u64 = 5_000;

fn percent(ppm: i64) -> Percent {
    Percent::from_ppm(ppm).unwrap_or_default()
}

fn out_of_proportion(amount: Kopecks, price: Kopecks, ppm_max: i64) -> Option<Phrase> {
    let most = percent(ppm_max);
    (price > Kopecks::ZERO && amount > most.of(price)).then(|| phrase!("check-sum", amount, most, price))
}

fn too_high(percent: Percent, ppm_max: i64) -> Option<Phrase> {
    (percent.ppm() > ppm_max).then(|| phrase!("check-percentage", percent))
}

pub fn of_commission(gross: Kopecks, price: Kopecks) -> Option<Phrase> {
    out_of_proportion(gross, price, COMMISSION_PPM_MAX)
}

pub fn of_referral(amount: Kopecks, price: Kopecks) -> Option<Phrase> {
    out_of_proportion(amount, price, REFERRAL_PPM_MAX)
}

pub fn of_rate(percent: Percent) -> Option<Phrase> {
    too_high(percent, REFERRAL_PPM_MAX)
}

/// `types` are those that deals have had.
pub fn of_rule(rule: &Rule, terms: &[Terms], types: &[String], now: Timestamp) -> Vec<Phrase> {
    let mut holding = terms.iter().filter(|it| it.is_active() && it.period.overlaps(rule.period));
    let reaches = |it: &Terms| {
        it.points.ppm().unsigned_abs().next_multiple_of(POINTS_STEP_PPM) >= rule.percent.ppm().unsigned_abs()
    };
    let too_low = holding.any(reaches).then(|| phrase!("rule-may-be-too-low", percent = rule.percent));
    let is_known = |kind: &&String| types.iter().any(|known| known.to_lowercase() == kind.trim().to_lowercase());
    let unknown = rule.conditions.property_types.iter().flatten().find(|kind| !types.is_empty() && !is_known(kind));
    let unknown = unknown.map(|kind| phrase!("type-is-unknown", kind, types = Cell::list(types)));
    let has_ended = rule.period.effective_to.is_some_and(|end| end <= now);
    let ended = has_ended.then(|| phrase!("its-period-has-ended-so-it-prices"));
    [too_low, too_high(rule.percent, COMMISSION_PPM_MAX), unknown, ended].into_iter().flatten().collect()
}

/// The first time from `now` on at which no default terms hold.
pub fn of_terms(all: &[Terms], now: Timestamp) -> Option<Phrase> {
    let mut time = now;
    while let Some(holding) = Terms::most_specific(all, [None; 2], time) {
        time = holding.period.effective_to?;
    }
    Some(phrase!("no-default-terms", day = time.day()))
}

/// `others` are its developer's receipts of that day.
pub fn of_receipt(it: &Receipt, others: &[Receipt], accruals: &[Accrual]) -> Vec<Phrase> {
    let received_on = it.received_at.day();
    let twins = others.iter().filter(|other| other.meta.id != it.meta.id && other.amount == it.amount);
    let twice = twins.map(|other| phrase!("receipt-has-twin", number = &*other.number));
    let later = |time: fn(&Accrual) -> Option<Timestamp>| {
        accruals.iter().filter_map(time).map(Timestamp::day).max().filter(|day| received_on < *day)
    };
    let before_a_deal = later(|it| Some(it.parties.completed_at)).map(|day| phrase!("check-date-is", received_on, day));
    let advance = later(|it| it.confirmed_at).map(|day| phrase!("receipt-is-an-advance", received_on, day));
    twice.chain(before_a_deal.or(advance)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Period, examples::*, property::Conditions};

    #[test]
    fn a_rule_is_doubted_without_telling_the_points() {
        let of_type = |kind: &str| Conditions { property_types: Some(vec![kind.into()]), ..Conditions::default() };
        for (rule, expected) in [
            (rule("3", 1), ""),
            (rule("1.01", 1), ""),
            (rule("1", 1), "1% may be too low"),
            (rule("0.7", 1), "0.7% may be too low"),
            (rule("30", 1), "far more than usual"),
            (Rule { conditions: of_type("apartment"), ..rule("3", 1) }, ""),
            (Rule { conditions: of_type("Квартира"), ..rule("3", 1) }, "have been: Apartment"),
        ] {
            let found = of_rule(&rule, &[terms("0.75", None)], &["Apartment".into()], now());
            let found: String = found.iter().map(Phrase::to_string).collect();
            assert!(
                found.contains(expected) && found.is_empty() == expected.is_empty() && !found.contains("0.75"),
                "{found}"
            );
        }
    }

    #[test]
    fn default_terms_need_a_successor() {
        let (april, may) = (now().day().days_on(16).start(), now().day().days_on(46).start());
        let during = |effective_from, effective_to| Terms {
            period: Period { effective_from, effective_to },
            ..terms("1", None)
        };
        for (all, expected) in [
            (vec![during(now(), None)], None),
            (vec![during(april, None), during(now(), Some(april))], None),
            (vec![during(now(), Some(april)), during(may, None)], Some("2026-04-01")),
            (vec![terms("1", Some(AGENCY))], Some("2026-03-16")),
        ] {
            assert_eq!(of_terms(&all, now()).map(|it| it.to_string()[5..15].to_owned()).as_deref(), expected);
        }
    }

    #[test]
    fn a_sum_is_held_against_its_price() {
        let doubted =
            |amount, price| [of_commission, of_referral].map(|of| of(Kopecks(amount), Kopecks(price)).is_some());
        assert_eq!(
            [doubted(2, 100), doubted(10, 100), doubted(11, 100), doubted(11, 0)],
            [[false; 2], [false, true], [true; 2], [false; 2]]
        );
    }
}
