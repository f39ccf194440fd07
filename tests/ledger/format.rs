//! `docs/journal-format.md` is enough to check a journal.

use uuid::Uuid;

use crate::support::*;

const PAGE: &str = include_str!("../../docs/journal-format.md");

#[apply(on_both_stores!)]
async fn a_fact_is_stored_as_documented(app: &App) {
    app.given([referral(1, 5, "Pending", "Approved")]).await;
    let record = wallet_journal::fact_at(&mut app.db().await.begin_read().await.unwrap(), 1).await.unwrap().unwrap();
    let string = |text: &str| [&u32::try_from(text.len()).unwrap().to_le_bytes(), text.as_bytes()].concat();
    let some = |id: Uuid| [&[1], id.as_bytes().as_slice()].concat();
    let number = |number: i64| number.to_le_bytes().to_vec();
    let documented = [
        [vec![1], number(1), number(record.fact.recorded_at.micros())].concat(),
        [vec![3], id(1).as_bytes().to_vec(), number(1_773_651_600_000_000)].concat(),
        [vec![2, 0, 0, 0], vec![5, 0], number(-500), vec![2], some(AGENT), number(500)].concat(),
        [some(platform_fixtures::events::RUB), vec![0, 0, 0], some(id(1)), vec![0, 0], vec![0]].concat(),
        [vec![1], string("pin.rewards.referral-accruals.v1"), string("-"), number(1), vec![0, 0]].concat(),
    ];
    assert_eq!(record.body, documented.concat());

    let namespace = PAGE.split("| an account | `").nth(1).unwrap()[..36].parse().unwrap();
    let fact = Uuid::new_v5(&namespace, format!("ReferralCredit:{}", id(1)).as_bytes());
    let account = Uuid::new_v5(&namespace, format!("ReferralCommission:{AGENT}").as_bytes());
    let told = app.list("notifications").await.remove(0);
    let ids = [fact, account, Uuid::new_v5(&fact, account.as_bytes())].map(|id| id.to_string());
    assert_eq!(["TransactionId", "AccountId", "EntryId"].map(|field| text(&told[field])), ids);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_documented_query_recomputes_the_chain() {
    let app = App::on_postgres().await;
    app.given(history(30).0).await;
    let query = PAGE.split("```").nth(1).unwrap().trim_start_matches("sql");
    let first_break = format!("SELECT coalesce(min(position), 0) FROM ({query}) broken");
    assert_eq!(app.number(&first_break).await, 0);
    app.drop_journal_guards().await;
    app.sql("UPDATE journal SET body = body || 'x' WHERE position = 7").await;
    assert_eq!(app.number(&first_break).await, 7);
}
