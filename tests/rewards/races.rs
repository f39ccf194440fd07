//! Several servers and a consumer at once.

use futures_util::{FutureExt, StreamExt, future::join_all, stream::FuturesUnordered};

use super::*;

/// Each request goes to the two servers in turn. Gives the statuses, in order.
async fn race(users: &[User; 2], requests: Vec<(String, Value)>) -> Vec<u16> {
    let send = async |(at, (path, body)): (usize, (String, Value))| users[at % 2].try_post(&path, body).await.0;
    let mut statuses = join_all(requests.into_iter().enumerate().map(send)).await;
    statuses.sort_unstable();
    statuses
}

#[apply(on_both_stores!)]
async fn of_racing_receipts_and_orders_one_wins(app: &App) {
    let stage = Stage::new(app).await;
    let second = stage.rewards.serve().await;
    let [pins, agencies] = [PIN, AGENCY].map(|party| [stage.api.of(party), second.of(party)]);
    stage.given([deal(1), deal(2)]).await;
    let both = [stage.confirm(1).await, stage.confirm(2).await];
    let lists = [both.to_vec(), both.iter().rev().cloned().collect(), both.to_vec(), both.to_vec()];

    let receipts = lists.iter().map(|list| ("platform/receipts".into(), receipt_of(list))).collect();
    assert_eq!(race(&pins, receipts).await, [201, 409, 409, 409]);
    let register = format!("platform/receipts/{}/register", text(&stage.accrual(1).await["receiptId"]));
    assert_eq!(race(&pins, vec![(register, json!({})); 4]).await, [200, 409, 409, 409]);
    let orders = lists.iter().map(|list| ("agency/payout-orders".into(), json!({"accrualIds": ids(list)}))).collect();
    assert_eq!(race(&agencies, orders).await, [201, 409, 409, 409]);
    let order = format!("agency/payout-orders/{}", text(&stage.accrual(1).await["payoutOrderId"]));
    stage.agency.post(&format!("{order}/approve"), json!({})).await;
    assert_eq!(
        race(&agencies, vec![(format!("{order}/mark-paid"), json!({"paidAt": LATER})); 4]).await,
        [200, 409, 409, 409]
    );
    stage.assert_balances([0, 200_000, 0, 100_000]).await;
}

/// Both wait for the deal's row, and get it in the order in which they asked.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn of_a_cancellation_and_a_registration_only_the_first_takes_effect() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    stage.given([bond(), deal(1), deal(2)]).await;
    let db = rewards_storage::Db::open(&app.url, kernel_store::Access::Write).await.unwrap();
    let waiting = async |count| eventually("they queue", async || app.waiting_for_locks().await >= count).await;
    for (number, [to_register, to_cancel], expected) in
        [(1, [0, 1], (200, "MoneyReceived")), (2, [1, 0], (422, "Cancelled"))]
    {
        let draft = stage.pin.post("platform/receipts", receipt_of(&[stage.confirm(number).await])).await;
        let mut tx = db.begin().await.unwrap();
        tx.run(&format!("SELECT FROM deals WHERE id = '{}' FOR UPDATE", id(number))).await.unwrap();
        let register =
            waiting(to_register).then(|()| stage.pin.try_act("platform/receipts", &draft, "register", json!({})));
        let cancel = waiting(to_cancel).then(|()| stage.given([cancellation(number)]));
        let ((status, _), (), released) = tokio::join!(register, cancel, waiting(2).then(|()| tx.commit()));
        released.unwrap();
        assert_eq!((status, &*text(&stage.accrual(number).await["status"])), expected);
    }
    stage.assert_balances([150_000, 100_000, 0, 50_000]).await;
    stage.rewards.audit().await;
}

/// The first has stored the deal, and is kept from committing until the second has come to it.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_deal_that_two_meet_at_once_is_stored_by_one_and_changed_by_the_other() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    let db = rewards_storage::Db::open(&app.url, kernel_store::Access::Write).await.unwrap();
    let waiting = async |count| eventually("they queue", async || app.waiting_for_locks().await >= count).await;
    let mut tx = db.begin().await.unwrap();
    tx.run("LOCK TABLE history IN SHARE MODE").await.unwrap();
    let add = stage.developer.post("developer/accruals", deals::by_hand(1, "10000000"));
    let cancel = waiting(1).then(|()| stage.given([cancellation(1)]));
    let (_, (), released) = tokio::join!(add, cancel, waiting(2).then(|()| tx.commit()));
    released.unwrap();
    assert_eq!(stage.accrual(1).await["status"], "Cancelled");
    stage.rewards.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn one_agencys_work_does_not_wait_for_anothers() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    let anothers = edited(
        edited(deal(2), &AGENCY.to_string(), &id(0xa9).to_string()),
        &AGENT.to_string(),
        &OTHER_AGENT.to_string(),
    );
    stage.given([deal(1), anothers]).await;
    stage.api.confirm_and_receive().await;
    let mut tx = rewards_storage::Db::open(&app.url, kernel_store::Access::Write).await.unwrap().begin().await.unwrap();
    tx.run(&format!("SELECT FROM agent_statistics WHERE agent_id = '{AGENT}' FOR UPDATE")).await.unwrap();
    let [own, other] = [[stage.accrual(1).await], [stage.accrual(2).await]];
    let meanwhile = async {
        eventually("the first agency waits", async || app.waiting_for_locks().await == 3).await;
        stage.api.of(id(0xa9)).pay("agency/payout-orders", &other).await;
        assert_eq!(app.waiting_for_locks().await, 3);
        tx.commit().await.unwrap();
    };
    // More of them than the server has connections.
    let resplit = |share: i32| {
        stage.agency.act(
            "agency/accruals",
            &own[0],
            "distribution",
            json!({"agentAmount": share.to_string(), "reason": "r"}),
        )
    };
    tokio::join!(join_all((1..=20).map(resplit)), meanwhile);
    stage.rewards.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_companys_changes_behind_a_lock_are_bounded_and_those_turned_away_are_not_done() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    let [accrual] = stage.receive([1]).await;
    let db = rewards_storage::Db::open(&app.url, kernel_store::Access::Write).await.unwrap();
    let mut tx = db.begin().await.unwrap();
    tx.run("SET LOCAL idle_in_transaction_session_timeout = 0; SELECT FROM deals FOR UPDATE").await.unwrap();

    let client = http();
    let address = format!("{}/api/v1/rewards/agency/accruals/{}/distribution", stage.api.0.base, text(&accrual["id"]));
    let resplit = |share: i32| {
        let body = json!({"agentAmount": share.to_string(), "reason": "r"});
        tokio::spawn(client.post(&address).bearer_auth(&stage.agency.token).json(&body).send())
    };
    let mut answers: FuturesUnordered<_> = (1..=100).map(resplit).collect();
    for _ in 0..36 {
        let refusal = answers.next().await.unwrap().unwrap().unwrap();
        assert_eq!((refusal.status().as_u16(), refusal.headers()["retry-after"].as_bytes()), (429, &b"5"[..]));
    }
    stage.agency.read("agency/accruals", &accrual).await;
    stage.developer.post("developer/rules", rule("2", 2)).await;

    tx.commit().await.unwrap();
    while let Some(answer) = answers.next().await {
        assert_eq!(answer.unwrap().unwrap().status(), 200);
    }
    assert_eq!(stage.rewards.number("SELECT resplits FROM accruals").await, 64);
}
