//! What a hash chain alone cannot show.

use super::*;

async fn sealed(app: &App) {
    three_months(app).await;
    app.run("seal --to 31.03.2026 --out seal.json").await.exits(0);
    app.run("verify --seal seal.json").await.exits(0).says("The seal holds");
}

#[apply(on_both_stores!)]
async fn a_journal_cut_short_with_its_head_moved_back(app: &App) {
    sealed(app).await;
    app.drop_journal_guards().await;
    app.sql(
        "DELETE FROM journal WHERE position = 6;
             UPDATE ledger SET head_position = 5, head_hash = (SELECT hash FROM journal WHERE position = 5)",
    )
    .await;
    app.run("rebuild").await.exits(0);
    app.run("verify").await.exits(0);
    app.run("verify --seal seal.json").await.exits(1).says("cut short: it ends at position 5");
}

#[apply(on_both_stores!)]
async fn a_journal_rewritten_with_fresh_hashes(app: &App) {
    sealed(app).await;
    let forged = app.another().await;
    forged.given((1..10).map(|number| commission(number, [1, 2, 7]))).await;
    forged.run("verify").await.exits(0);
    forged.run(&format!("verify --seal {}", app.path("seal.json").display())).await.exits(1).says("was rewritten");
}

#[apply(on_both_stores!)]
async fn facts_since_dated_into_the_sealed_period(app: &App) {
    sealed(app).await;
    app.given([accrual(20, [0, 0, 1]).received(RECEIPT, "2026-04-01T00:00:00+03:00")]).await;
    app.run("verify --seal seal.json").await.exits(0);
    app.given([commission(21, [0, 0, 1])]).await;
    let seal = app.run("verify --json --seal seal.json").await.exits(1).json()["seal"].take();
    assert!(seal["fault"].is_null());
    assert_eq!(seal["lateFacts"].as_array().unwrap().iter().map(|fact| &fact["position"]).collect::<Vec<_>>(), [8]);
}

#[apply(on_both_stores!)]
async fn a_seal_that_was_edited_or_is_no_seal(app: &App) {
    sealed(app).await;
    app.write("seal.json", std::fs::read_to_string(app.path("seal.json")).unwrap().replace("727.00", "728.00"));
    app.run("verify --seal seal.json").await.exits(1).says("totals are not those of its facts");
    app.write("seal.json", "{}");
    app.run("verify --seal seal.json").await.exits(2).says("is not a seal");
}
