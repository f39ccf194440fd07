//! Whatever people do in either service, no order passes the net that rewards has heard of, and every net ends exact.
//!
//! The model keeps the true nets, and shares no rule with either service. `WALLET_SEED` repeats a run.

use std::collections::BTreeMap;

use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

use super::*;

const AGENTS: [Uuid; 2] = [AGENT, OTHER_AGENT];
const PAID_AT: &str = "2026-07-02T12:00:00+03:00";

#[derive(Clone, Debug)]
enum Step {
    Receive(u128),
    /// So many percent of what is left.
    Refund(u128, i64),
    /// The agent gets so many percent of what is left of the pool.
    Split(u128, i64),
    Pay(u128),
    Return(u128),
    /// The deal's last refund.
    Reverse(u128),
}

#[derive(Clone, Default)]
struct Deal {
    /// PIN's, the agency's and the agent's.
    left: [i64; 3],
    refunds: Vec<[i64; 3]>,
    /// What the bank paid for the agent's share, if that is paid.
    paid: Option<i64>,
}

#[derive(Clone, Default)]
struct Model {
    deals: BTreeMap<u128, Deal>,
    /// By holder, and PIN's under the nil Guid.
    nets: BTreeMap<Uuid, i64>,
    /// Entries by hand that rewards has not heard of.
    unheard: BTreeMap<Uuid, i64>,
}

fn agent_of(deal: u128) -> Uuid {
    AGENTS[usize::from(deal % 2 == 1)]
}

fn rounded(sum: i64, part: i64, whole: i64) -> i64 {
    if whole == 0 { 0 } else { (2 * sum * part + whole) / (2 * whole) }
}

impl Model {
    fn add(&mut self, number: u128, rows: [i64; 3]) {
        for ((holder, row), left) in [Uuid::nil(), AGENCY, agent_of(number)].into_iter().zip(rows).zip(0..) {
            *self.nets.entry(holder).or_default() += row;
            self.deals.entry(number).or_default().left[left] += row;
        }
    }

    fn heard_net(&self, holder: Uuid) -> i64 {
        self.nets.get(&holder).unwrap_or(&0) - self.unheard.get(&holder).unwrap_or(&0)
    }

    fn next_step(&self, random: &mut StdRng) -> Step {
        let mut steps = vec![Step::Receive(self.deals.len() as u128 + 1)];
        if let Some(&(&number, deal)) = Vec::from_iter(&self.deals).choose(random) {
            let percent = *[7, 33, 60, 100].choose(random).unwrap();
            steps.extend((deal.left.iter().sum::<i64>() > 0).then_some(Step::Refund(number, percent)));
            steps.extend(deal.refunds.first().map(|_| Step::Reverse(number)));
            match deal.paid {
                Some(_) => steps.push(Step::Return(number)),
                None if deal.left[2] > 0 => {
                    steps.extend([Step::Pay(number), Step::Pay(number), Step::Split(number, percent)])
                }
                None => {}
            }
        }
        steps.choose(random).unwrap().clone()
    }

    /// Carries the step out in rewards too. A payment that `is_lost` has been made, so the bank must pay nothing.
    async fn take(&mut self, step: &Step, stage: &Stage<'_>, is_lost: bool) {
        match *step {
            Step::Receive(number) => {
                stage.given([edited(deal(number), &AGENT.to_string(), &agent_of(number).to_string())]).await;
                let draft = stage.pin.post(RECEIPTS, receipt_of(&[stage.confirm(number).await])).await;
                stage.pin.act(RECEIPTS, &draft, "register", json!({})).await;
                self.add(number, [5_000_000, 10_000_000, 15_000_000]);
            }
            Step::Refund(number, percent) => {
                let [pin, agency, agent] = self.deals[&number].left;
                let amount = ((pin + agency + agent) * percent / 100).max(1);
                stage.refund(&stage.accrual(number).await, json!({"amount": rubles(amount)})).await;
                let pins = rounded(amount, pin, pin + agency + agent);
                let agents = rounded(amount - pins, agent, agency + agent);
                let rows = [pins, amount - pins - agents, agents];
                self.add(number, rows.map(|row| -row));
                self.deals.entry(number).or_default().refunds.push(rows);
            }
            Step::Reverse(number) => {
                let settled = stage.pin.all(&format!("{COMPENSATIONS}?status=Settled&dealId={}", id(number))).await;
                stage.pin.act(COMPENSATIONS, &settled[0], "reverse", json!({"reason": "A mistake"})).await;
                let rows = self.deals.entry(number).or_default().refunds.pop().unwrap();
                self.add(number, rows);
            }
            Step::Split(number, percent) => {
                let [_, agency, agent] = self.deals[&number].left;
                let change = (agency + agent) * percent / 100 - agent;
                let is_covered =
                    change == 0 || self.heard_net(if change > 0 { AGENCY } else { agent_of(number) }) >= change.abs();
                let body = json!({"agentAmount": rubles(agent + change), "reason": "Agreed"});
                let (status, answer) =
                    stage.agency.try_act("agency/accruals", &stage.accrual(number).await, "distribution", body).await;
                assert_eq!(status, if is_covered { 200 } else { 409 }, "{change}, lost: {is_lost}, {answer}");
                self.add(number, if is_covered { [0, -change, change] } else { [0; 3] });
            }
            Step::Pay(number) => {
                let (agent, share) = (agent_of(number), self.deals[&number].left[2]);
                let is_unpaid = |(number, deal): &(&u128, &Deal)| agent_of(**number) == agent && deal.paid.is_none();
                let unpaid: i64 = self.deals.iter().filter(is_unpaid).map(|(_, deal)| deal.left[2]).sum();
                let due = share - (unpaid - self.heard_net(agent)).clamp(0, share);
                assert!(due <= self.heard_net(agent).max(0));
                let order = stage.pay(&stage.accrual(number).await).await;
                assert_eq!(kopecks(&order["amount"]), if is_lost { 0 } else { due });
                *self.nets.entry(agent).or_default() -= due;
                self.deals.entry(number).or_default().paid = Some(due);
            }
            Step::Return(number) => {
                stage.bounce(&json!({"id": stage.accrual(number).await["payoutOrderId"]})).await;
                let paid = self.deals.entry(number).or_default().paid.take().unwrap();
                *self.nets.entry(agent_of(number)).or_default() += paid;
            }
        }
    }

    /// The wallet may be behind rewards, and refuses what it does not hold.
    async fn adjust(&mut self, app: &App, random: &mut StdRng) {
        let holder = *[AGENT, OTHER_AGENT, AGENCY].choose(random).unwrap();
        let account = format!("{}Commission:{holder}", if holder == AGENCY { "Agency" } else { "Agent" });
        let change = *[-9_000_000, -100_000, 50_000].choose(random).unwrap();
        let [debit, credit] =
            if change < 0 { [&*account, "PlatformSettlement"] } else { ["PlatformSettlement", &account] };
        let money = format!("--debit {debit} --credit {credit} --amount {}", rubles(i64::abs(change)));
        let run =
            app.run(&format!("adjust --id {} {money} --reason model --occurred-at {PAID_AT}", Uuid::new_v4())).await;
        if !run.stderr.contains("does not cover") {
            *self.nets.entry(holder).or_default() += change;
            *self.unheard.entry(holder).or_default() += change;
        }
    }

    async fn exchange(&mut self, stage: &Stage<'_>) {
        stage.rewards.tell_wallet().await;
        while let Some(letter) = stage.rewards.app.list("dlq list").await.first() {
            settle_against_debt(stage.rewards.app, letter).await;
        }
        stage.rewards.hear_wallet().await;
        self.unheard.clear();
    }

    async fn assert_exact(&self, stage: &Stage<'_>) {
        let in_wallet = balances_in(&stage.rewards.app.list("balances").await);
        let nets = in_wallet.into_iter().filter(|((kind, _), _)| kind != "PlatformSettlement");
        let nets: BTreeMap<_, _> = nets.map(|((_, holder), net)| (holder.unwrap_or_default(), net)).collect();
        assert_eq!(nets, self.nets.clone().into_iter().filter(|(_, net)| *net != 0).collect());
        for (holder, net) in self.nets.iter().filter(|(holder, _)| !holder.is_nil()) {
            let (path, field) = match *holder {
                AGENCY => ("agency/summary", "/own/held"),
                PARTNER => ("my/referral-summary", "/owed"),
                _ => ("my/summary", "/owed"),
            };
            assert_eq!(kopecks(stage.api.of(*holder).get(path).await.pointer(field).unwrap()), *net, "{holder}");
        }
        stage.rewards.compare().await.exits(0);
        stage.rewards.run("status").await.exits(0);
    }
}

/// Finance has taken money by hand that rewards had promised to someone.
async fn settle_against_debt(app: &App, letter: &Value) {
    assert_eq!(letter["code"], "WALLET_BALANCE_NEGATIVE_FORBIDDEN");
    let shown = app.letter(letter["id"].as_i64().unwrap()).await;
    let message: Value = serde_json::from_str(&text(&shown["payload"])).unwrap();
    let amount = |row: &Value| kopecks(&format!("{:.2}", row["Amount"]["Value"].as_f64().unwrap()).into());
    let (agent, before) = (text(&message["AgentUserId"]), &message["PreviousDistributions"][2]);
    let (debit, credit, kopecks, at) = match message["Items"].get(0) {
        Some(item) => (
            format!("AgentDebt:{}", text(&item["RecipientUserId"])),
            "PlatformSettlement".into(),
            amount(item),
            "PaidAt",
        ),
        None => match amount(&message["Distributions"][2]) - amount(before) {
            gain @ 1.. => (format!("AgencyDebt:{AGENCY}"), format!("AgentCommission:{agent}"), gain, "AdjustedAt"),
            loss => (format!("AgentDebt:{agent}"), format!("AgencyCommission:{AGENCY}"), -loss, "AdjustedAt"),
        },
    };
    let money =
        format!("--debit {debit} --credit {credit} --amount {} --occurred-at {}", rubles(kopecks), text(&message[at]));
    let run =
        app.run(&format!("adjust --id {} {money} --settles {} --reason model", Uuid::new_v4(), letter["id"])).await;
    assert!(run.stderr.is_empty() || !run.stderr.contains("WALLET_"), "{}", run.stderr);
}

#[apply(on_both_stores!)]
async fn every_net_ends_exact(app: &App) {
    let (_, mut random) = seeded();
    let (mut stage, mut model) = (Stage::new(app).await, Model::default());
    app.run("migrate").await.exits(0);
    for round in 1..=setting("WALLET_MODEL_ROUNDS").unwrap_or(6) {
        for _ in 0..20 {
            match random.random_range(0..10) {
                0 => _ = stage.rewards.tell_wallet().await,
                1 | 2 => model.adjust(app, &mut random).await,
                _ => model.take(&model.next_step(&mut random), &stage, false).await,
            }
        }
        model.exchange(&stage).await;
        model.assert_exact(&stage).await;
        if round % 2 == 0 {
            stage = lose_some_steps(stage, &mut model, &mut random).await;
        }
    }
    stage.rewards.run("verify").await.exits(0);
}

async fn lose_some_steps<'a>(stage: Stage<'a>, model: &mut Model, random: &mut StdRng) -> Stage<'a> {
    stage.rewards.back_up().await;
    let (mut again, mut steps) = (model.clone(), Vec::new());
    while steps.len() < 5 {
        let step = model.next_step(random);
        // A payout that is lost with its return comes to nothing, and so would be paid anew.
        if !matches!(step, Step::Return(number) if steps.iter().any(|it| matches!(it, Step::Pay(paid) if *paid == number)))
        {
            let before = model.nets.clone();
            model.take(&step, &stage, false).await;
            steps.extend((model.nets != before || !matches!(step, Step::Split(..))).then_some(step));
        }
    }
    model.exchange(&stage).await;
    let stage = stage.restored().await;
    stage.rewards.hear_wallet().await;
    for step in &steps {
        again.take(step, &stage, true).await;
    }
    assert_eq!(again.nets, model.nets);
    model.exchange(&stage).await;
    model.assert_exact(&stage).await;
    stage
}
