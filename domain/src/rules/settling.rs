//! Manual adjustments *settle* a dead letter when they take its place.
//!
//! Each is posted for one key of the letter's message, and must move what that message would have moved, unless a
//! person accepts the difference. The key then counts as posted, until its adjustments are reversed. The letter is
//! settled once every key of its message is posted or wholly settled. Until then it stays open, settled in part.

use kernel_values::{Phrase, Timestamp, phrase};
use uuid::Uuid;

use super::{Intent, Transfer};
use crate::{Account, Amount, Code, Kopecks, Ledger, Refusal, letter::Status};

/// The letter that an adjustment names, as it was before any adjustment of the batch.
#[derive(Clone, Debug)]
pub struct NamedLetter {
    pub id: i64,
    pub status: Status,
    /// What it is filed under, if it has no key.
    pub filed_under: Option<Uuid>,
    pub occurred_at: Option<Timestamp>,
    pub intents: Vec<Intent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Unsettled,
    InPart,
    Whole,
}

/// How an adjustment fits an intent, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exactly,
    Within,
    /// By so many kopecks.
    PassesTheAmount(i64),
    HasNoRoomLeft,
    OtherAccounts,
}

/// How far the letter with these intents is settled.
pub fn extent(ledger: &Ledger, intents: &[Intent]) -> Extent {
    if !intents.iter().any(|intent| ledger.is_settled(intent.key)) {
        Extent::Unsettled
    } else if intents.iter().all(|intent| ledger.fact(intent.key).is_some() || is_met(ledger, intent)) {
        Extent::Whole
    } else {
        Extent::InPart
    }
}

/// What is still to be moved for the letter with these intents, as far as its message tells.
pub fn remaining(ledger: &Ledger, intents: &[Intent]) -> Vec<Transfer> {
    let mut found = Vec::new();
    for intent in intents.iter().filter(|it| ledger.fact(it.key).is_none() && !is_met(ledger, it)) {
        let all = transfers(ledger, intent);
        let rest =
            all.iter().map(|it| Transfer { amount: left(ledger, intent, &all, &it.debit, &it.credit), ..it.clone() });
        found.extend(rest.filter(|it| it.amount.is_none_or(|amount| amount > Kopecks::ZERO)));
    }
    found
}

fn is_met(ledger: &Ledger, intent: &Intent) -> bool {
    let transfers = transfers(ledger, intent);
    let is_moved = |it: &Transfer| left(ledger, intent, &transfers, &it.debit, &it.credit) == Some(Kopecks::ZERO);
    // Under a made-up key, a corrected message would post as well. That stays in doubt until a person says otherwise.
    ledger.settlement(intent.key).is_accepted()
        || !intent.has_made_up_key && !transfers.is_empty() && transfers.iter().all(is_moved)
}

/// A cancellation takes back what was credited, whatever it says itself.
fn transfers(ledger: &Ledger, intent: &Intent) -> Vec<Transfer> {
    match intent.undoes {
        Some(credit) => ledger.money_of(credit).iter().map(|credited| Transfer::of(&credited.mirrored())).collect(),
        None => intent.transfers.clone(),
    }
}

/// What is still to be moved between these accounts. `None` if the message's amount cannot be read.
fn left(ledger: &Ledger, intent: &Intent, all: &[Transfer], debit: &[Account], credit: &[Account]) -> Option<Kopecks> {
    let mut alike = all.iter().filter(|transfer| transfer.debit == debit && transfer.credit == credit);
    let wanted = alike.try_fold(Kopecks::ZERO, |sum, transfer| sum.checked_add(transfer.amount?))?;
    Some(Kopecks(wanted.0 - ledger.settlement(intent.key).moved(debit, credit).0))
}

fn fit(ledger: &Ledger, intent: &Intent, (debit, credit, amount): (Account, Account, Amount)) -> Fit {
    let is_between = |transfer: &Transfer| transfer.debit.contains(&debit) && transfer.credit.contains(&credit);
    if intent.undoes.is_none() && !intent.transfers.iter().any(is_between) {
        return Fit::OtherAccounts;
    }
    let transfers = transfers(ledger, intent);
    let Some(transfer) = transfers.iter().find(|it| is_between(it)) else { return Fit::OtherAccounts };
    let past_the_total =
        intent.total.map_or(0, |it| ledger.settlement(intent.key).total().0 + amount.kopecks().0 - it.0);
    match left(ledger, intent, &transfers, &transfer.debit, &transfer.credit) {
        _ if past_the_total > 0 => Fit::PassesTheAmount(past_the_total),
        Some(left) if left == amount.kopecks() => Fit::Exactly,
        Some(left) if left <= Kopecks::ZERO => Fit::HasNoRoomLeft,
        Some(left) if left < amount.kopecks() => Fit::PassesTheAmount(amount.kopecks().0 - left.0),
        Some(_) | None => Fit::Within,
    }
}

impl NamedLetter {
    /// The intent that an adjustment of this debit, credit and amount stands for.
    pub(super) fn intent_for(
        &self,
        ledger: &Ledger,
        money: (Account, Account, Amount),
        accepts_difference: bool,
    ) -> Result<&Intent, Refusal> {
        let Self { id, status, intents, .. } = self;
        let letter = *id;
        let cannot =
            |why: Phrase| Err(Code::Malformed.because(phrase!("settling-letter-cannot-be-settled", letter, why)));
        if status.is_damaged() {
            return cannot(phrase!("it-is-damaged"));
        }
        if !status.is_open() && !status.has_settlement() {
            return cannot(phrase!("it-is-closed"));
        }
        let can_be_settled = status.can_be_retried() || status.has_settlement();
        let unposted = || intents.iter().filter(|intent| can_be_settled && ledger.fact(intent.key).is_none());
        let Some((fit, intent)) = unposted().map(|it| (fit(ledger, it, money), it)).min_by_key(|(fit, _)| *fit) else {
            return cannot(match intents.iter().any(|intent| ledger.is_settled(intent.key)) {
                true => phrase!("its-key-is-settled-for-another"),
                false => phrase!("its-key-is-posted"),
            });
        };
        let (debit, credit, _) = money;
        let differs = |how: Phrase| Err(Code::SettlementDiffers.because(how));
        let unless_meant = |how: Phrase| differs(phrase!("unless-meant", how));
        match fit {
            Fit::Exactly | Fit::Within => Ok(intent),
            Fit::PassesTheAmount(_) | Fit::HasNoRoomLeft if accepts_difference => Ok(intent),
            Fit::PassesTheAmount(_) | Fit::HasNoRoomLeft => unless_meant(match intents.len() {
                1 => phrase!("more-than-letter", letter, debit, credit),
                _ => phrase!("more-than-any-item", letter, debit, credit),
            }),
            Fit::OtherAccounts if !accepts_difference => unless_meant(match intent.undoes {
                _ if !transfers(ledger, intent).is_empty() => phrase!("other-accounts", letter, debit, credit),
                Some(_) => phrase!("letter-takes-back-what-is-not-credited", letter),
                None => phrase!("letter-names-no-money-that-can", letter),
            }),
            Fit::OtherAccounts if intents.len() == 1 => Ok(intent),
            Fit::OtherAccounts => match unposted().filter(|it| !is_met(ledger, it)).collect::<Vec<_>>()[..] {
                [only] => Ok(only),
                _ => differs(phrase!("no-item-of-letter-moves", id = letter, debit, credit)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Account::{Agency, Agent, PlatformRevenue, PlatformSettlement, Referral},
        rules::{
            adjustment::Adjustment,
            commission::Commission,
            examples::*,
            payout::Order,
            referral::Status::{Approved, Cancelled, Pending},
            reversal,
        },
    };

    fn share(credit: Account, whole: i64) -> Adjustment {
        Adjustment {
            id: Uuid::new_v5(&credit.id(), &whole.to_be_bytes()),
            ..adjustment(PlatformSettlement, credit, whole)
        }
    }

    fn shares() -> [Adjustment; 3] {
        [share(PlatformRevenue, 100), share(Agency(AGENCY), 300), share(Agent(AGENT), 600)]
    }

    fn paid(whole: i64) -> Adjustment {
        Adjustment { debit: Agent(AGENT), ..share(PlatformSettlement, whole) }
    }

    fn meant(adjustment: Adjustment) -> Adjustment {
        Adjustment { accepts_difference: true, ..adjustment }
    }

    #[test]
    fn adjustments_must_fit_the_message_and_together_complete_it() {
        const DIFFERS: &str = "WALLET_SETTLEMENT_DIFFERS";
        let refused = || Event::from(deal(1001, [100, 300, 600]));
        let [platform, agency, agent] = shares();
        let undated = |amounts| Event::from(Order { paid_at: unreadable(), ..order(amounts) });
        let without_the_agent = |mut deal: Commission| deal.distribution.rows.as_mut().unwrap().pop().map(|_| deal);
        let take_back = |whole| Adjustment { debit: Referral(AGENT), ..paid(whole) };
        let table: Vec<(Event, Vec<Adjustment>, &str)> = vec![
            (refused(), shares().into(), "InPart, InPart, Whole"),
            (refused(), vec![share(Agent(AGENT), 200), share(Agent(AGENT), 400)], "InPart, InPart"),
            (refused(), vec![agent.clone(), share(Agent(AGENT), 1)], "InPart, WALLET_SETTLEMENT_DIFFERS"),
            (refused(), vec![share(Agent(AGENT), 601)], DIFFERS),
            (deal(1000, [100, 300, 600_000]).into(), vec![share(Agent(AGENT), 600_000)], DIFFERS),
            (refused(), vec![share(Agent(AGENCY), 600)], DIFFERS),
            (refused(), vec![paid(1)], DIFFERS),
            (refused(), vec![meant(share(Agent(AGENT), 601)), platform.clone()], "Whole, Whole"),
            (
                without_the_agent(deal(1000, [100, 300, 600])).unwrap().into(),
                vec![platform, agency, meant(agent)],
                "InPart, InPart, Whole",
            ),
            (Commission { id: unreadable(), ..deal(5, [0, 0, 5]) }.into(), vec![share(Agent(AGENT), 5)], "InPart"),
            (undated(&[70, 30]), vec![paid(30), paid(70)], "InPart, Whole"),
            (undated(&[70, 30]), vec![paid(100)], DIFFERS),
            (undated(&[70, 30]), vec![meant(share(Agent(AGENT), 1))], DIFFERS),
            (undated(&[]), vec![paid(1), meant(paid(1))], "WALLET_SETTLEMENT_DIFFERS, Whole"),
            (referral(7, None, Cancelled).into(), vec![take_back(7), take_back(43)], "InPart, Whole"),
            (
                referral(50, Some(Cancelled), Approved).into(),
                vec![share(Referral(AGENT), 50)],
                "WALLET_MALFORMED_MESSAGE",
            ),
        ];
        for (event, adjustments, expected) in table {
            let funded = Commission { id: Ok(RUB), ..deal(500, [0, 0, 500]) };
            let mut ledger = after([funded.into(), Event::from(referral(50, Some(Pending), Approved))]);
            let letter = letter_of(event);
            let outcomes = adjustments.iter().map(|adjustment| match settle(&mut ledger, &letter, adjustment) {
                Ok(()) => format!("{:?}", extent(&ledger, &letter.intents)),
                Err(refusal) => refusal.code.to_string(),
            });
            assert_eq!(outcomes.collect::<Vec<_>>().join(", "), expected);
        }
    }

    #[test]
    fn a_message_is_held_against_the_net_of_its_settlement() {
        let (mut ledger, letter) = (Ledger::default(), letter_of(deal(1001, [100, 300, 600])));
        let outcomes = |ledger: &Ledger| {
            [deal(1000, [100, 300, 600]), deal(700, [100, 0, 600]), deal(1, [0, 0, 2])].map(|it| outcome(ledger, it))
        };
        let [platform, agency, agent] = shares();
        [platform, agency.clone(), meant(agent)].iter().for_each(|it| settle(&mut ledger, &letter, it).unwrap());
        assert_eq!(outcomes(&ledger), ["duplicate", "WALLET_DUPLICATE_CONFLICT", "duplicate"]);

        let reversed = reversal::by_hand(&ledger, agency.id, None, noon());
        post_by_hand(&mut ledger, reversed, &agency.by);
        assert_eq!(outcomes(&ledger), ["WALLET_DUPLICATE_CONFLICT", "duplicate", "duplicate"]);
        assert_eq!(extent(&ledger, &letter.intents), Extent::InPart, "what was accepted is no longer what stands");
    }
}
