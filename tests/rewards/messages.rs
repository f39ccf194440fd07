//! What consumed messages come to, however they are delivered.

use super::*;

#[apply(on_both_stores!)]
async fn a_refused_message_is_one_letter_and_changes_nothing(app: &App) {
    let stage = Stage::new(app).await;
    let bad = [
        edited(deal(1), "10000000.00", "-987654"),
        edited(deal(2), "10000000.00", "987654.001"),
        edited(deal(3), "RUB", "USD"),
        edited(deal(4), "\"Rooms\":2", "\"Rooms\":1.5"),
        edited(deal(5), "+03:00", ""),
        Event { payload: "[]".into(), ..bond() },
    ];
    let twice = bad.iter().chain(bad.iter().rev()).cloned();
    stage.rewards.ingest([bond()].into_iter().chain(twice)).await.exits(1).says(r#""openLetters":6"#);
    stage.rewards.ingest(bad.clone()).await.exits(1);
    let letters = stage.rewards.list("dlq list").await;
    assert_shows!(letters.iter().map(|it| format!("{}: {}\n", text(&it["code"]), text(&it["reason"]))).collect::<String>(), @r"
    REWARDS_MALFORMED_MESSAGE: BasePrice.Amount is negative
    REWARDS_MALFORMED_MESSAGE: BasePrice.Amount has a fraction of a kopeck
    REWARDS_CURRENCY_MISMATCH: BasePrice.CurrencySnapshot.Code is not RUB
    REWARDS_MALFORMED_MESSAGE: Rooms is not a whole number
    REWARDS_MALFORMED_MESSAGE: CompletedAt has no offset; a mapping can give its time-zone
    REWARDS_MALFORMED_MESSAGE: the message is not an object
    ");
    assert!(
        stage.pin.all("platform/accruals").await.is_empty()
            && stage.pin.all("platform/referral-accruals").await.is_empty()
    );

    let first = &letters[0]["id"];
    assert_eq!(stage.rewards.list(&format!("dlq show {first}")).await[0]["payload"], bad[0].payload);
    stage
        .rewards
        .run(&format!("dlq dismiss {first} 999 --reason Test --actor me"))
        .await
        .exits(2)
        .says("no letter 999");
    stage.rewards.run(&format!("dlq dismiss {first} --reason Test --actor me")).await.exits(0);
    stage.given([bad[0].clone()]).await;
    assert_eq!(stage.rewards.list("dlq list").await.len(), 5);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn a_deal_that_the_points_would_swallow_passes_once_the_rule_is_put_right(app: &App) {
    let stage = Stage::new(app).await;
    let low = stage.developer.post("developer/rules", rule("0.5", 2)).await;
    stage.developer.act("developer/rules", &low, "activate", json!({})).await;
    stage.rewards.ingest([bond(), deal(1), deal(2)]).await.exits(1);
    stage.rewards.run("dlq replay --all --actor me").await.exits(1).says("REWARDS_PLATFORM_RETENTION_EXCEEDS_RULE");
    assert!(stage.pin.all("platform/referral-accruals").await.is_empty());

    stage.developer.act("developer/rules", &low, "deactivate", json!({})).await;
    stage.given([deal(1)]).await;
    assert_eq!(stage.rewards.run("dlq replay --all --actor me --json").await.exits(0).lines().len(), 1);
    stage.api.confirm_and_receive().await;
    stage.assert_balances([300_000, 200_000, 20_000, 100_000]).await;
}

#[apply(on_both_stores!)]
async fn one_batch_gives_what_its_messages_give_one_at_a_time(app: &App) {
    let closed = edited(bond(), "\"CreatedAt\"", "\"ClosedAt\":\"2026-02-01T00:00:00Z\",\"CreatedAt\"");
    let history = [
        deal(1),
        bond(),
        deal(2),
        cancellation(2),
        deal(2),
        cancellation(3),
        deal(3),
        deal(4),
        closed,
        bond(),
        deal(5),
    ];
    let (other, mut outcomes) = (app.another().await, Vec::new());
    for (app, size) in [(app, history.len()), (&other, 1)] {
        let stage = Stage::new(app).await;
        for batch in history.chunks(size) {
            stage.rewards.ingest(batch.to_vec()).await;
        }
        assert_eq!(stage.rewards.list("dlq list").await.len(), 2);
        let all =
            [stage.pin.all("platform/accruals").await, stage.pin.all("platform/referral-accruals").await].concat();
        outcomes.push(
            all.iter()
                .map(|it| format!("{}{}", &text(&it["dealId"])[35..], &text(&it["status"])[..1]))
                .collect::<Vec<_>>()
                .join(" "),
        );
        stage.rewards.audit().await;
    }
    assert_eq!(outcomes, ["5P 4P 2C 1P 4P 2C 1P"; 2]);
}

#[apply(on_both_stores!)]
async fn a_deal_that_comes_again_makes_only_what_is_missing(app: &App) {
    let stage = Stage::new(app).await;
    let manual = json!({"dealId": id(2), "agencyCompanyId": AGENCY, "agentUserId": AGENT, "amount": "100000",
                        "basisAmount": "10000000", "completedAt": NOON, "reason": "Sold before the rule"});
    stage.developer.post("developer/accruals", manual).await;
    stage.given([deal(1), deal(2)]).await;
    stage.api.confirm_and_receive().await;
    stage.assert_balances([180_000, 120_000, 0, 100_000]).await;
    stage.given([bond(), deal(1), deal(2), deal(1)]).await;
    stage.assert_balances([180_000, 120_000, 20_000, 100_000]).await;
}

#[apply(on_both_stores!)]
async fn memberships_and_fixations_come_out_the_same_in_any_order(app: &App) {
    let stage = Stage::new(app).await;
    let member = |agency, at| json!({"AgentUserId": AGENT, "AgencyCompanyId": agency, "ChangedAt": at});
    let [earlier, later] = [member(id(9), SINCE), member(AGENCY, NOON)]
        .map(|it| event("pin.identity.agent-membership-changed.v1", AGENT, &it));
    let fixation = event(
        "pin.crm.fixation-approved.v1",
        id(1),
        &json!({"FixationId": id(1), "AgentUserId": AGENT, "ApprovedAt": NOON}),
    );
    stage.given([later, fixation.clone(), fixation.clone()]).await;
    stage.given([earlier, fixation]).await;
    let figures = stage.api.of(AGENT).get("my/performance").await;
    assert_eq!([&figures["agencyCompanyId"], &figures["fixationsApproved"]], [&json!(AGENCY), &json!(1)]);
    stage.rewards.audit().await;
}

#[tokio::test]
async fn a_line_that_is_no_record_is_named_and_the_rest_is_read() {
    let app = App::on_sqlite();
    let rewards = Rewards::beside(&app);
    rewards.run("ingest absent.jsonl").await.exits(2).says("cannot read absent.jsonl");
    rewards.run("balances").await.exits(2).says("rewards has no tables");
    app.write("dump.jsonl", [b"{\n\n".into(), lines_of([commission(1, [1, 2, 7]), bond()])].concat());
    let run = rewards.run("ingest dump.jsonl").await.exits(1).says("Read 1 message");
    run.says("dump.jsonl:1: skipped").says("dump.jsonl:3: skipped").says("not one of the topics that rewards reads");
    app.given([commission(1, [1, 2, 7])]).await;
    rewards.run("migrate --store sqlite://wallet.db").await.exits(2).says("is a wallet");
}
