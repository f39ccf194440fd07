//! In whatever order the messages come, each completed deal ends with the commission and the referral that its settings
//! give, or stands in a list that says why not. `WALLET_SEED` repeats a run.

use std::collections::{BTreeSet, HashMap};

use rand::{Rng, rngs::StdRng, seq::SliceRandom};

use super::*;

const OTHER_PARTNER: Uuid = id(0xfb);
const BEFORE: &str = "2026-02-01T00:00:00+03:00";

/// What a deal must end with.
struct Truth {
    id: Uuid,
    /// `None` if it is cancelled, or must be listed.
    gross: Option<&'static str>,
    is_listed: bool,
    partner: Option<Uuid>,
    /// Two of its messages disagree, so there must be a letter.
    conflicts: bool,
    /// Its bonds may come too late, so there may be one.
    is_contested: bool,
}

/// Each deal has an investor of its own.
fn history(number: u128, random: &mut StdRng) -> (Vec<Event>, Truth) {
    let (investor, first, second) = (id(number + 0x10_0000), id(number + 0x20_0000), id(number + 0x30_0000));
    let opening = |bond, partner, at| {
        let payload = json!({"BondId": bond, "PartnerUserId": partner, "InvestorUserId": investor, "CreatedAt": at});
        event(BONDS, bond, &payload)
    };
    let closing = |at| event(BONDS, first, &json!({"BondId": first, "ClosedAt": at}));
    let open = opening(first, PARTNER, SINCE);
    let (mut messages, partner, is_contested) = match random.random_range(0..6) {
        0 => (vec![], None, false),
        1 => (vec![open, closing(LATER)], Some(PARTNER), false),
        2 => (vec![open, closing(BEFORE)], None, true),
        3 => (vec![open, opening(second, OTHER_PARTNER, BEFORE)], Some(OTHER_PARTNER), true),
        _ => (vec![open], Some(PARTNER), false),
    };
    let mut truth =
        Truth { id: id(number), gross: Some("300000.00"), is_listed: false, partner, conflicts: false, is_contested };
    let sale = edited(deal(number), &INVESTOR.to_string(), &investor.to_string());
    let (sale, other) = match random.random_range(0..10) {
        0 => {
            (truth.gross, truth.is_listed, truth.partner) = (None, true, None);
            (edited(sale, "10000000.00", "0.00"), None)
        }
        1 => {
            (truth.gross, truth.is_listed) = (None, true);
            (edited(sale, &DEVELOPER.to_string(), &id(0xdf).to_string()), None)
        }
        2 => {
            (truth.gross, truth.partner) = (None, None);
            (sale, Some(cancellation(number)))
        }
        3 => {
            truth.conflicts = true;
            (sale.clone(), Some(edited(sale, "10000000.00", "12000000.00")))
        }
        4 => {
            truth.conflicts = true;
            (sale, Some(edited(cancellation(number), NOON, BEFORE)))
        }
        _ => (sale, None),
    };
    messages.extend([sale].into_iter().chain(other));
    let repeats: Vec<_> = messages.iter().filter(|_| random.random_bool(0.3)).cloned().collect();
    ([messages, repeats].concat(), truth)
}

fn histories(count: u128) -> (Vec<Event>, Vec<Truth>) {
    let (_, mut random) = seeded();
    let (messages, truths): (Vec<_>, _) = (1..=count).map(|number| history(0x1000 + number, &mut random)).unzip();
    let mut messages = messages.concat();
    messages.shuffle(&mut random);
    (messages, truths)
}

async fn check(stage: &Stage<'_>, truths: &[Truth]) {
    let by_deal = async |list: &str, field: &str| {
        let mut found = HashMap::<_, Vec<_>>::new();
        for it in stage.pin.all(list).await.iter().filter(|it| it["status"] != "Cancelled") {
            found.entry(text(&it["dealId"])).or_default().push(text(&it[field]));
        }
        found
    };
    let letters = stage.rewards.list("dlq list").await;
    let told = BTreeSet::from_iter(letters.iter().map(|letter| text(&letter["dealId"])));
    for truth in truths.iter().filter(|truth| !truth.is_contested) {
        let count = letters.iter().filter(|letter| letter["dealId"] == json!(truth.id)).count();
        assert_eq!(count, usize::from(truth.conflicts), "letters of {}", truth.id);
    }
    // Those of the bonds. Once they are accepted, nothing is in doubt but what the CRM has told in two ways.
    for letter in letters.iter().filter(|letter| text(&letter["reason"]).starts_with("the bonds")) {
        stage.rewards.run(&format!("dlq accept {} --reason checked", letter["id"])).await.exits(0);
    }
    let grosses = by_deal("platform/accruals", "amount").await;
    let partners = by_deal("platform/referral-accruals", "partnerUserId").await;
    let listed = by_deal("platform/unpriced-deals", "reason").await;
    for Truth { id, gross, is_listed, partner, conflicts, .. } in truths {
        let id = id.to_string();
        if *conflicts {
            assert!(told.contains(&id), "{id}");
            continue;
        }
        let found = (grosses.get(&id).cloned(), partners.get(&id).cloned(), listed.contains_key(&id));
        let one = |text: String| vec![text];
        assert_eq!(found, (gross.map(String::from).map(one), partner.map(String::from).map(one), *is_listed), "{id}");
    }
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn from_files(app: &App) {
    let (stage, (messages, truths)) = (Stage::new(app).await, histories(120));
    for file in messages.chunks(60) {
        assert_eq!(stage.rewards.ingest(file.to_vec()).await.json()["messages"], file.len());
    }
    check(&stage, &truths).await;
}

#[apply(on_kafka!)]
async fn through_two_workers(app: &App, kafka: &Kafka) {
    let (stage, ()) = tokio::join!(Stage::new(app), Rewards::create_topics(kafka));
    let (messages, truths) = histories(200);
    let workers = [stage.rewards.worker(kafka).await, stage.rewards.worker(kafka).await];
    for worker in &workers {
        worker.until_ready().await;
    }
    for some in messages.chunks(25) {
        kafka.produce(some.to_vec()).await;
    }
    let read = "SELECT CAST(coalesce(sum(next_offset), 0) AS bigint) FROM offsets";
    eventually("all is consumed", async || stage.rewards.number(read).await == i64::try_from(messages.len()).unwrap())
        .await;
    check(&stage, &truths).await;
}
