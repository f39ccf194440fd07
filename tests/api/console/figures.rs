//! What a screen shows adds up, and none of it is out of reach.

use super::*;

fn kopecks(shown: &str) -> i64 {
    shown.replace(|it: char| !it.is_ascii_digit() && it != '-', "").parse().unwrap()
}

async fn amounts(c: &Console, what: &str) -> Vec<i64> {
    let found = c.run(&format!("return [...document.querySelectorAll('{what}')].map(it => it.innerText)")).await;
    found.as_array().unwrap().iter().map(|amount| kopecks(&text(amount))).collect()
}

#[apply(in_the_console!)]
async fn the_chart_ties_to_the_tiles(c: &Console) {
    let fee = |number| {
        format!(
            "adjust --id {} --debit PlatformRevenue --credit PlatformSettlement --amount 7 --reason fee",
            id(number)
        )
    };
    for command in [fee(1), fee(2), format!("reverse {}", id(2))] {
        c.app.run(&command).await.exits(0);
    }
    c.app.given([referral(3, 50, "Pending", "Approved"), referral(3, 50, "Approved", "Cancelled")]).await;
    c.go("").await;
    let (tiles, bars) = (amounts(c, ".tile strong").await, amounts(c, ".chart span").await);
    assert_eq!(tiles[0], tiles[1..4].iter().sum::<i64>());
    assert_eq!(bars.chunks(2).map(|month| month[0] - month[1]).sum::<i64>(), tiles[0] + tiles[4]);
    assert_eq!(bars[..2], [0, 700], "the newest month is the first");
}

#[apply(in_the_console!)]
async fn long_tables_page_and_download(c: &Console) {
    let of_new_agent =
        |number| platform_fixtures::events::Accrual { agent: id(0x1000 + number), ..accrual(number, [1, 2, 7]) };
    c.app.given((1..=250).map(|number| of_new_agent(number).received(RECEIPT, NOON))).await;
    c.go("/trial-balance?from=2026-03-01&to=2026-03-31").await;
    c.sees("From 1 March 2026 to 31 March 2026").await;
    c.sees("Page 1 of 3").await;
    c.press("Platform revenue").await;
    c.sees("Opening balance").await;
    c.sees("From 1 March 2026 to 31 March 2026").await;
    let tiles = amounts(c, ".tile strong").await;
    assert_eq!(tiles, [96_084_116, 0, 85_411_845, 181_495_961]);
    let carried = *amounts(c, "tbody tr:last-child .number").await.last().unwrap();
    c.press("Next").await;
    c.sees("Page 2 of 3").await;
    assert_eq!((amounts(c, ".tile strong").await, amounts(c, "tr.total .number").await), (tiles, vec![carried]));
    c.sees("Brought forward").await;
    c.press("CSV").await;
    let statement = c.downloaded("statement of Platform revenue from 2026-03-01 to 2026-03-31.csv").await;
    assert_eq!(String::from_utf8(statement).unwrap().lines().count(), 1 + 1 + 255 + 1 + 4);

    c.go("/trial-balance?from=2026-03-01&to=2026-03-31&knownAt=76").await;
    c.press("Platform revenue").await;
    c.sees("Opening balance").await;
    c.sees("as they were known at").await;

    // It was recorded after April's facts, and stands before them in the statement.
    c.go("/facts/77").await;
    c.sees("Balance when it was recorded").await;
    c.fill("[name=q]", &format!("{RECEIPT}{ENTER}")).await;
    c.sees("№ 326").await;
    c.press("First").await;
    c.sees("№ 77").await;

    c.go("/reconcile").await;
    assert_ne!(c.value("[name=from]").await, "");
    let register: String = (1..=250).map(|number| format!("{};11\n", id(number))).collect();
    c.upload("[name=file]", "register.csv", format!("Id;Amount\n{register}")).await;
    c.fill("[name=from]", "2026-03-16").await;
    c.fill("[name=to]", "2026-03-16").await;
    c.press("Compare").await;
    c.sees("Differences: 250").await;
    c.press("Last").await;
    c.sees("Page 3 of 3").await;
    c.press("Download XLSX").await;
    c.downloaded("reconciliation with a register from 2026-03-16 to 2026-03-16.xlsx").await;
}

#[apply(in_the_console!)]
async fn search_knows_what_the_screens_show(c: &Console) {
    for (typed, found) in [
        ("выручка платформы", "Closing balance"),
        ("Комиссия агентства", "Демо-агентство Север"),
        ("9F4BA5F9…", "does not cover the debit"),
        ("rc-2026-4", "does not add up"),
        ("№ 75", "Fact № 75"),
        ("ничего такого", "Nothing was found"),
    ] {
        c.fill("[name=q]", &format!("{typed}{ENTER}")).await;
        c.sees(found).await;
    }
}
