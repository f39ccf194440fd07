//! Whose money it is, and when: the figures of agents, partners, agencies and PIN's finance.

use super::*;

fn figures(answer: &Value, fields: &str) -> String {
    let rubles = |field: &str| kopecks(answer.pointer(&format!("/{field}")).unwrap()) / 100;
    Vec::from_iter(fields.split(' ').map(|field| rubles(field).to_string())).join(" ")
}

#[apply(on_both_stores!)]
async fn each_is_told_their_own_money_and_how_far_it_has_come(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond()]).await;
    let [paid, approved, _] = stage.receive([1, 2, 3]).await;
    stage.given([deal(4), deal(5), deal(6), cancellation(6)]).await;
    stage.confirm(4).await;
    stage.pay(&paid).await;
    let order = stage.agency.post(ORDERS, json!({"accrualIds": [approved["id"]]})).await;
    stage.agency.act(ORDERS, &order, "approve", json!({})).await;
    stage.pin.pay("platform/payout-orders", &[stage.referral(1).await]).await;
    stage.rewards.audit().await;
    let payment = format!("--debit AgencyCommission:{AGENCY} --credit PlatformSettlement --amount 70000");
    let why = format!("--purpose agency-payment --reason share --actor finance --occurred-at {LATER}");
    app.run(&format!("adjust --id {} {payment} {why}", id(0xad))).await.exits(0);
    stage.rewards.hear_wallet().await;

    let (agent, partner) = (stage.api.of(AGENT), stage.api.of(PARTNER));
    let (own, agents) = ("own/expected own/held own/paid", "agentsShares/moneyReceived agentsShares/paid paid");
    for (user, path, fields, expected) in [
        (&agent, "my/summary", "owed inApprovedOrders paidOut", "300000 150000 150000"),
        (&agent, "my/summary", "pendingConfirmation confirmed moneyReceived", "150000 150000 300000"),
        (&agent, "my/summary?to=2026-01-31", "owed moneyReceived", "300000 0"),
        (&agent, "my/months", "items/0/accrued items/0/paid items/1/paid", "600000 0 150000"),
        (&partner, "my/referral-summary", "owed paidOut pending approved", "20000 10000 20000 20000"),
        (&stage.agency, "agency/summary", own, "200000 230000 70000"),
        (&stage.agency, "agency/summary", agents, "300000 150000 250000"),
        (&stage.agency, "agency/summary?from=2026-03-16&to=2026-03-16", own, "200000 230000 0"),
        (&stage.agency, "agency/summary?from=2026-07-01&to=2026-07-31", agents, "0 0 0"),
        (&stage.agency, "agency/summary?from=2026-07-01&to=2026-07-31&by=Received", agents, "300000 150000 250000"),
        (&stage.agency, "agency/summary?from=2026-07-02&by=Received", agents, "0 0 0"),
        (&stage.agency, "agency/summary?from=2026-07-02&by=Paid", agents, "0 150000 250000"),
        (&stage.agency, "agency/months?by=Received", "items/0/own items/0/agents", "300000 450000"),
    ] {
        assert_eq!(figures(&user.get(path).await, fields), expected, "{path}");
    }
    let stages = Vec::from_iter(agent.all("my/accruals").await.iter().rev().map(|it| text(&it["stage"])));
    assert_eq!(stages, ["Paid", "InApprovedOrder", "Due", "AwaitsMoney", "AwaitsConfirmation", "Cancelled"]);
    assert_eq!(partner.all("my/referral-payouts").await[0]["amount"], "10000.00");

    let steps = async |user: &User, collection| {
        let history = user.read(collection, &paid).await["history"].take();
        let step = |it: &Value| format!("{} by {}", text(&it["action"]), named(&text(&it["actor"])));
        Vec::from_iter(history.as_array().unwrap().iter().map(step))
    };
    let whole = steps(&stage.pin, "platform/accruals").await;
    assert_eq!(whole[1..3], [format!("Confirmed by {DEVELOPER}"), format!("MoneyReceived by {PIN}")]);
    assert_eq!(whole[3..], ["InApprovedOrder by AGENCY", "Paid by AGENCY"]);
    assert_eq!(steps(&stage.developer, "developer/accruals").await[..3], whole[..3]);

    let facts = app.list(&format!("explain {}", id(1))).await;
    let kinds = Vec::from_iter(facts.iter().map(|it| text(&it["kind"])));
    assert_eq!(kinds, ["CommissionCredit", "ReferralCredit", "PayoutDebit", "PayoutDebit"]);
}

#[apply(on_both_stores!)]
async fn a_developer_owes_from_each_confirmation_until_its_money_comes(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1), deal(2), deal(3), deal(4)]).await;
    let (today, [received, corrected, rejected]) =
        (kernel_values::now().day(), [stage.confirm(1).await, stage.confirm(2).await, stage.confirm(3).await]);
    let mut receipt = receipt_of(&[received]);
    receipt["receivedAt"] = json!(today.next().start());
    stage.pin.act(RECEIPTS, &stage.pin.post(RECEIPTS, receipt).await, "register", json!({})).await;
    stage.pin.act("platform/accruals", &corrected, "adjust", json!({"amount": "250000", "reason": "r"})).await;
    stage.developer.act("developer/accruals", &rejected, "reject", json!({"reason": "r"})).await;

    for (day, expected) in [
        (today.days_back(1), ""),
        (today, "550000 550000 0 0 0"),
        (today.days_on(30), "250000 250000 0 0 0"),
        (today.days_on(31), "250000 0 250000 0 0"),
        (today.days_on(90), "250000 0 0 250000 0"),
        (today.days_on(91), "250000 0 0 0 250000"),
    ] {
        let all = stage.pin.all(&format!("platform/receivables?asOf={day}")).await;
        let bands = all.iter().map(|it| figures(it, "amount upTo30Days upTo60Days upTo90Days over90Days"));
        assert_eq!(String::from_iter(bands), expected, "{day}");
        assert_eq!(stage.developer.all(&format!("developer/receivables?asOf={day}")).await, all);
    }
    assert!(stage.api.of(id(0xbad)).all("developer/receivables").await.is_empty());

    stage.name_the_parties().await;
    assert!(sheet(stage.pin.open("platform/receivables/file").await).await.contains("|550000|550000|0|0|0|de\n"));
    let act = async |from| {
        sheet(stage.developer.open(&format!("developer/receivables/act?from={from}&to={}", today.next())).await).await
    };
    let (whole, last_day) = (act(today).await, act(today.next()).await);
    assert!(whole.contains("Обороты за период||900000|650000|") && last_day.contains("начальное||550000|"), "{whole}");
    assert!([whole, last_day].iter().all(|act| act.contains("Сальдо конечное||250000|")));
    assert_eq!(stage.rewards.number("SELECT count(*) FROM file_downloads").await, 3);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn a_rule_is_replaced_from_a_day_in_one_step(app: &App) {
    let stage = Stage::new(app).await;
    let (old, mut new) = (stage.developer.all("developer/rules").await.remove(0), rule("4", 1));
    let replace = async |new: &Value| stage.developer.try_act("developer/rules", &old, "replace", new.clone()).await;
    assert_refused(replace(&new).await, "422 INVALID_VALUE: after the start");
    new["effectiveFrom"] = "2026-04-01T00:00:00+03:00".into();
    assert_eq!(replace(&new).await.1["status"], "Active");
    assert_refused(replace(&new).await, "409 CONFLICT: priority");
    let longer = stage.developer.try_act("developer/rules", &old, "end", json!({"effectiveTo": null})).await;
    assert_refused(longer, "409 CONFLICT: priority");
    stage.given([deal(1), edited(deal(2), "2026-03", "2026-04")]).await;
    assert_eq!(
        [stage.accrual(1).await["amount"].take(), stage.accrual(2).await["amount"].take()],
        ["300000.00", "400000.00"]
    );
    stage.rewards.audit().await;
}
