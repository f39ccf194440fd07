//! A second pair of eyes, on the command line.

use serde_json::Value;

use super::*;

async fn as_user(app: &App, user: u128, arguments: &str) -> Run {
    with_tokens(app.command(arguments)).env("WALLET_TOKEN", token(id(user), AGENCY)).output().await.unwrap().into()
}

async fn requested(app: &App, user: u128, arguments: &str) -> Value {
    as_user(app, user, &format!("--json {arguments}")).await.exits(1).json()
}

#[apply(on_both_stores!)]
async fn more_than_the_threshold_takes_two_people_with_tokens(app: &App) {
    app.run("approvals require --above '1 000'").await.exits(0).says("More than 1 000.00 ₽");
    app.run(&adjust(0xad, "PlatformSettlement", "AGENT", "--amount 1000")).await.exits(0);
    let large = adjust(0xae, "PlatformSettlement", "AGENT", "--amount 1000.01");
    app.run(&large).await.exits(2).says("give --token");
    app.run(&format!("{large} --dry-run")).await.exits(0).says("needs a second person");
    let request = requested(app, 0xf1, &large).await;
    assert_eq!(requested(app, 0xf1, &large).await["id"], request["id"]);
    assert_eq!((app.list("approvals list").await.len(), app.list("journal").await.len()), (1, 1));

    let approve = format!("approvals approve {}", text(&request["id"]));
    app.run(&approve).await.exits(2).says("give --token");
    as_user(app, 0xf1, &approve).await.exits(2).says("their own request");
    as_user(app, 0xa1, &approve).await.exits(2).says("credits their own account");
    app.run(&approve.replace("approve ", "show ")).await.exits(0).says("1 000.01").says("It is pending.");
    as_user(app, 0xf2, &approve).await.exits(0).says("Posted 1 fact.");
    as_user(app, 0xf3, &approve).await.exits(0).says("Posted 0 facts.");
    as_user(app, 0xf2, &approve.replace("approve ", "decline ")).await.exits(2).says("has been approved");
    as_user(app, 0xf1, &large).await.exits(0).says("1 posted before");
    let origin = app.list("journal").await[1]["origin"].take();
    assert_eq!([text(&origin["actor"]), text(&origin["approver"])], [0xf1, 0xf2].map(|user| id(user).to_string()));

    let reversal = requested(app, 0xf1, &format!("reverse {}", id(0xae))).await;
    app.given([payout(1, 2_000)]).await;
    let approve = format!("approvals approve {}", text(&reversal["id"]));
    as_user(app, 0xf2, &approve).await.exits(2).says("does not cover");
    as_user(app, 0xf2, &approve.replace("approve ", "decline ")).await.exits(0);
    assert!(app.list("approvals list").await.is_empty());
    assert_ne!(
        requested(app, 0xf1, &adjust(0xaf, "PlatformSettlement", "AGENT", "--amount 5000")).await["id"],
        request["id"]
    );
}

#[apply(on_both_stores!)]
async fn a_file_counts_as_a_whole_and_names_no_other_actor(app: &App) {
    app.run("approvals require --above 100").await.exits(0);
    let file = |actor: &str| {
        let row = |id| format!("{id};PlatformSettlement;PlatformRevenue;60;opening;{actor}\n");
        app.write("rows.csv", with_ids(&format!("Id;Debit;Credit;Amount;Reason;Actor\n{}{}", row("#01"), row("#02"))));
    };
    file("another");
    as_user(app, 0xf1, "adjust --file rows.csv").await.exits(2).says("row 2: the actor is not the token's user");
    file("");
    let request = requested(app, 0xf1, "adjust --file rows.csv").await;
    as_user(app, 0xf2, &format!("approvals approve {}", text(&request["id"]))).await.exits(0).says("Posted 2 facts.");
}

#[apply(on_both_stores!)]
async fn loosening_the_threshold_is_itself_a_request(app: &App) {
    let above = async |app: &App| text(&app.list("approvals threshold").await[0]["above"]);
    app.run("approvals require --above 100").await.exits(0);
    app.run("approvals require --above 50").await.exits(0);
    for looser in ["approvals require --above 50.01", "approvals off"] {
        app.run(looser).await.exits(2).says("give --token");
    }
    let request = requested(app, 0xf1, "approvals off").await;

    let copy = app.another().await;
    copy.run_with_input("journal import -", app.run("journal export --facts-only").await.stdout.as_bytes())
        .await
        .exits(0);
    assert_eq!([above(app).await, above(&copy).await], ["50.00"; 2]);
    as_user(app, 0xf2, &format!("approvals approve {}", text(&request["id"]))).await.exits(0);
    assert_eq!(above(app).await, "null");
}
