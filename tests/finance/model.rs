//! After any sequence of events, corrected messages and people's actions, every balance is what the true history gives,
//! or a letter says whose money is in doubt.
//!
//! The model knows the true history, and shares no rule with the wallet. `WALLET_SEED` repeats a run.

use std::collections::{BTreeMap, BTreeSet};

use platform_fixtures::events::{Accrual, Event, PayoutOrder, Referral};
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use uuid::Uuid;
use wallet_domain::{
    Account::{self, Agency, Agent, PlatformRevenue, PlatformSettlement},
    Amount, Attribution, Code, Key, Kopecks, OperationKind, Person,
    letter::State,
    rules::{
        adjustment::Adjustment,
        approval::{Instruction, Reversed},
    },
};
use wallet_operations::{ChosenLetters, HandleLetters, LetterAction, Step};
use wallet_posting::{
    Reader, Writer,
    letters::{Letter, LetterFilter, Listing, last_id},
    step::{Mode, StepError},
};

use crate::support::*;

type Transfer = (Account, Account, i64);

/// What truly happened.
struct Truth {
    message: Event,
    /// Each with the id of its item, or else of its message.
    transfers: Vec<(Uuid, Transfer)>,
    /// The id that a letter of the whole message has.
    id: Uuid,
    is_delivered: bool,
}

/// Two commissions of one agency, a chain of re-splits, a referral, and an order that pays both agents.
fn history(base: u128, random: &mut StdRng) -> Vec<Truth> {
    let (agency, agents, mut truths) = (id(base), [id(base + 1), id(base + 2)], Vec::new());
    let mut add = |id, message, transfers| truths.push(Truth { message, transfers, id, is_delivered: false });
    let mut items = Vec::new();
    for (number, agent) in [base + 10, base + 20].into_iter().zip(agents) {
        let mut deal = Accrual { id: id(number), agency, agent, shares: shares([10, 40, 50]) };
        let credits = [(PlatformRevenue, 1_000), (Agency(agency), 4_000), (Agent(agent), 5_000)];
        add(
            deal.id,
            deal.received(RECEIPT, NOON),
            credits.map(|(to, sum)| (deal.id, (PlatformSettlement, to, sum))).into(),
        );
        for step in 1..=random.random_range(0..4) {
            let others: Vec<_> = [30, 50, 70].into_iter().filter(|share| share * 100 != deal.shares.agent).collect();
            let share = *others.choose(random).unwrap();
            let (resplit, change) = (id(number + step), share * 100 - deal.shares.agent);
            let (from, to) = if change > 0 { (Agency(agency), Agent(agent)) } else { (Agent(agent), Agency(agency)) };
            let message =
                deal.resplit(resplit, shares([10, 90 - share, share]), &format!("2026-03-2{step}T12:00:00+03:00"));
            add(resplit, message, vec![(resplit, (from, to, change.abs()))]);
            deal.shares = shares([10, 90 - share, share]);
        }
        items.push((id(number + 9), agent, deal.shares.agent / random.random_range(1..3)));
    }
    let paid = items.iter().map(|&(item, agent, sum)| (item, (Agent(agent), PlatformSettlement, sum))).collect();
    let order = PayoutOrder { id: id(base + 30), kind: "AgencyCommission", agency: Some(agency), items };
    add(order.id, order.moved("Paid", NOON), paid);

    let (reward, partner) =
        (Referral { id: id(base + 40), partner: agents[0], amount: 700 }, Account::Referral(agents[0]));
    add(reward.id, reward.moved("Pending", "Approved", NOON), vec![(reward.id, (PlatformSettlement, partner, 700))]);
    if random.random() {
        add(
            reward.id,
            reward.moved("Approved", "Cancelled", NOON),
            vec![(reward.id, (partner, PlatformSettlement, 700))],
        );
    }
    truths
}

struct Model {
    truths: Vec<Truth>,
    writer: Writer,
    random: StdRng,
    /// The adjustments that stand, each with its truth, and its transfer's place there and its amount.
    by_hand: BTreeMap<Uuid, (usize, usize, i64)>,
    done: BTreeMap<&'static str, u64>,
    /// Truths and letters before these belong to rounds that are over.
    first_truth: usize,
    last_old_letter: i64,
}

fn operator() -> Person {
    Person { name: "finance".into(), permissions: None }
}

fn by() -> Attribution {
    Attribution::new("finance", "the model").unwrap()
}

impl Model {
    async fn begin(&mut self, base: u128) {
        self.first_truth = self.truths.len();
        self.last_old_letter = last_id(&mut self.writer.db().begin_read().await.unwrap()).await.unwrap();
        self.truths.extend(history(base, &mut self.random));
        self.by_hand.clear();
    }

    async fn letters(&self, state: State) -> Vec<Letter> {
        let mut tx = self.writer.db().begin_read().await.unwrap();
        let filter = LetterFilter { state: Some(state), ..LetterFilter::default() };
        Listing::new(&mut tx, filter, self.last_old_letter).await.unwrap().next_page(&mut tx).await.unwrap().unwrap()
    }

    async fn any_letter(&mut self, state: State) -> Option<Letter> {
        self.letters(state).await.choose(&mut self.random).cloned()
    }

    async fn deliver(&mut self, places: &[usize], may_break: bool) {
        let mut deliveries = Vec::new();
        for truth in places.iter().map(|place| &self.truths[*place]) {
            let faults = [("+03:00", ""), (":\"RUB", ":\"USD"), ("At\":\"2026", "At\":\"9026")];
            let fault = faults.choose(&mut self.random).filter(|_| may_break && self.random.random_ratio(1, 2));
            let message = truth.message.clone();
            deliveries.push(delivery(&fault.map_or(message.clone(), |(from, to)| edited(message, from, to))));
        }
        places.iter().for_each(|place| self.truths[*place].is_delivered = true);
        post_batch(&mut self.writer, &deliveries).await;
    }

    async fn handle(&mut self, action: LetterAction, ids: Vec<i64>) {
        let request = HandleLetters { action, chosen: ChosenLetters::Named(ids), reason: Some("a reason".into()) };
        Step::new(&mut self.writer, &operator(), Mode::AT_ONCE, Reader::default()).take(request).await.unwrap();
    }

    /// The ids of its facts, unless it is refused.
    async fn instruct(&mut self, instruction: Instruction) -> Option<Vec<Uuid>> {
        match self.writer.instruct(instruction, &operator(), Reader::default(), Mode::AT_ONCE).await {
            Ok(answer) => Some(answer.adjusted.iter().map(|adjusted| adjusted.draft.key.source).collect()),
            Err(StepError::Denied(_)) => None,
            Err(error) => panic!("{error}"),
        }
    }

    /// The transfers that a letter is about, each with its truth, its place, and what is not yet posted by hand.
    fn transfers_of(&self, letter: &Letter) -> Vec<(usize, usize, Transfer)> {
        let is_cancellation = letter.key().is_some_and(|key| key.kind == OperationKind::Correction);
        let mut found = Vec::new();
        for (at, truth) in self.truths.iter().enumerate() {
            for (place, &(item, (from, to, sum))) in truth.transfers.iter().enumerate() {
                let posted: i64 = self.by_hand.values().filter(|it| (it.0, it.1) == (at, place)).map(|it| it.2).sum();
                let is_named = [Some(item), Some(truth.id)].contains(&letter.source_id);
                if is_named && sum > posted && is_cancellation == truth.message.payload.contains("Cancelled") {
                    found.push((at, place, (from, to, sum - posted)));
                }
            }
        }
        found
    }

    async fn adjust(&mut self, letter: &Letter, (debit, credit, sum): Transfer) -> Option<Uuid> {
        let (id, amount, settles) =
            (Uuid::from_u128(self.random.random()), Amount::new(Kopecks(sum)).unwrap(), Some(letter.id));
        let adjustment = Adjustment {
            purpose: None,
            document: None,
            id,
            debit,
            credit,
            amount,
            by: by().into(),
            occurred_at: None,
            agency: None,
            settles,
            accepts_difference: false,
        };
        self.instruct(Instruction::Adjust(vec![adjustment])).await.map(|_| id)
    }

    async fn settle(&mut self, letter: &Letter, (at, place, transfer): (usize, usize, Transfer)) -> Option<()> {
        let id = self.adjust(letter, transfer).await?;
        self.by_hand.insert(id, (at, place, transfer.2));
        Some(())
    }

    async fn reverse(&mut self, what: Reversed) -> Option<()> {
        let corrections = self.instruct(Instruction::Reverse { what, by: by(), occurred_at: None }).await?;
        let correction_of = |id: &Uuid| Key::new(OperationKind::Adjustment, *id).fact_id();
        self.by_hand.retain(|id, _| !corrections.contains(&correction_of(id)));
        Some(())
    }

    /// `None` if the step found nothing to do.
    async fn step(&mut self, step: &str) -> Option<()> {
        match step {
            "deliver" => {
                let count = self.random.random_range(1..4);
                let places: Vec<_> =
                    (0..count).map(|_| self.random.random_range(self.first_truth..self.truths.len())).collect();
                self.deliver(&places, true).await;
            }
            "settle" | "settle in part" | "mistype" => {
                let letter = self.any_letter(State::Open).await?;
                let (at, place, (from, to, left)) = *self.transfers_of(&letter).choose(&mut self.random)?;
                if step != "mistype" {
                    let sum = if step == "settle" { left } else { self.random.random_range(1..=left) };
                    return self.settle(&letter, (at, place, (from, to, sum))).await;
                }
                let mistakes = [(to, from, left), (from, to, left + 1), (from, Agent(Uuid::max()), left)];
                let mistake = *mistakes.choose(&mut self.random)?;
                assert_eq!(self.adjust(&letter, mistake).await, None, "{mistake:?} settles {letter:?}");
            }
            "reverse one" => {
                let id = **self.by_hand.keys().collect::<Vec<_>>().choose(&mut self.random)?;
                self.reverse(Reversed::Adjustment(id)).await?;
            }
            "reverse a settlement" => {
                let letter = self.any_letter(State::Settled).await?;
                self.reverse(Reversed::Settlement(letter.id)).await?;
            }
            "dismiss" => {
                let letter = self.any_letter(State::Open).await?;
                self.handle(LetterAction::Dismiss, vec![letter.id]).await;
            }
            "replay" => {
                let letter = self.any_letter(State::Open).await?;
                self.handle(LetterAction::Replay, vec![letter.id]).await;
            }
            _ => {
                let letter = self.any_letter(State::Dismissed).await?;
                self.handle(LetterAction::Reopen, vec![letter.id]).await;
            }
        }
        Some(())
    }

    /// The accounts whose balances are not those of the true history, as far as it has been delivered.
    async fn wrong_accounts(&self) -> BTreeSet<Account> {
        let mut tx = self.writer.db().begin_read().await.unwrap();
        let stored = wallet_projections::balances(&mut tx, Default::default()).await.unwrap();
        let mut excess: BTreeMap<_, _> = stored.iter().map(|row| (row.account, row.balance.0)).collect();
        for (_, (from, to, sum)) in self.truths.iter().filter(|it| it.is_delivered).flat_map(|it| &it.transfers) {
            *excess.entry(*from).or_default() += sum;
            *excess.entry(*to).or_default() -= sum;
        }
        excess.into_iter().filter(|(_, excess)| *excess != 0).map(|(account, _)| account).collect()
    }

    async fn assert_no_silent_error(&self, step: &str) {
        let letters = [self.letters(State::Open).await, self.letters(State::Dismissed).await].concat();
        for account in self.wrong_accounts().await {
            let names_it = |letter: &Letter| {
                let mut transfers =
                    self.truths.iter().flat_map(|truth| truth.transfers.iter().map(|it| (truth.id, it)));
                transfers.any(|(whole, (item, (from, to, _)))| {
                    [Some(whole), Some(*item)].contains(&letter.source_id) && [from, to].contains(&&account)
                })
            };
            assert!(letters.iter().any(names_it), "after `{step}`, {account} is wrong and no letter says so");
        }
    }

    /// Rewards sends everything again, corrected, and finance settles what is left.
    async fn put_right(&mut self) {
        let dismissed: Vec<_> = self.letters(State::Dismissed).await.iter().map(|letter| letter.id).collect();
        self.handle(LetterAction::Reopen, dismissed).await;
        self.deliver(&Vec::from_iter(self.first_truth..self.truths.len()), false).await;
        let mut goes_on = true;
        while std::mem::take(&mut goes_on) {
            for letter in self.letters(State::Open).await {
                for transfer in self.transfers_of(&letter) {
                    goes_on |= self.settle(&letter, transfer).await.is_some();
                }
            }
        }
    }
}

#[apply(on_both_stores!)]
async fn every_balance_is_true_or_a_letter_says_that_it_is_in_doubt(app: &App) {
    let (writer, (_, random)) = (Writer::new(app.db().await), seeded());
    let mut model = Model {
        truths: Vec::new(),
        writer,
        random,
        by_hand: BTreeMap::new(),
        done: BTreeMap::new(),
        first_truth: 0,
        last_old_letter: 0,
    };
    let steps = [
        ("deliver", 6),
        ("settle", 6),
        ("settle in part", 2),
        ("mistype", 2),
        ("reverse one", 2),
        ("reverse a settlement", 2),
        ("dismiss", 1),
        ("reopen", 1),
        ("replay", 1),
    ];
    for round in 1..=setting("WALLET_MODEL_ROUNDS").unwrap_or(12) {
        model.begin(u128::from(round) << 8).await;
        for _ in 0..50 {
            let (step, _) = *steps.choose_weighted(&mut model.random, |(_, weight)| *weight).unwrap();
            if model.step(step).await.is_some() {
                *model.done.entry(step).or_default() += 1;
            }
            model.assert_no_silent_error(step).await;
        }
        model.put_right().await;
        let open = model.letters(State::Open).await;
        assert_eq!(model.wrong_accounts().await, BTreeSet::new(), "{open:#?}");
        // All that may be left is an order that was refused whole, and has since come corrected.
        assert!(
            open.iter().all(|letter| letter.key().is_none() && letter.refusal().code == Code::Malformed),
            "{open:#?}"
        );
    }
    assert_eq!(model.done.len(), steps.len(), "{:?}", model.done);
}
