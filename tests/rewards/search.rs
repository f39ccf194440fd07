//! Finding a deal by what people know of it.

use super::*;

#[apply(on_both_stores!)]
async fn a_deal_is_found_by_each_thing_that_is_known_of_it(app: &App) {
    let stage = Stage::new(app).await;
    let house = [("Apartment", "House"), ("54.3", "120"), ("10000000.00", "9500000.50"), ("2026-03-16", "2026-03-17")];
    let house = house.into_iter().fold(deal(2), |it, (old, new)| edited(it, old, new));
    let house = edited(
        edited(house, &id(0x0b).to_string(), &id(0x0c).to_string()),
        &AGENT.to_string(),
        &OTHER_AGENT.to_string(),
    );
    stage.given([deal(1), house]).await;
    let (first, second, flat) = (id(1), id(2), id(0x0b));
    let names =
        format!("{first};;ДДУ-17\n{second};;ДДУ-170\n{flat};ул. Ленина, 5;\n{AGENT};Ёлкин;\n{OTHER_AGENT};Ёлкин;");
    stage.name(&format!("Id;Name;Number\n{names}")).await;

    for (typed, expected) in [
        ("дду 17", &[first][..]),
        ("ДДУ-170", &[second]),
        ("лен 5", &[first]),
        ("елк", &[second, first]),
        ("house", &[second]),
        ("2 комн 54 м²", &[first]),
        ("9 500 000,50 ₽", &[second]),
        ("16.03.2026", &[first]),
        (&second.to_string(), &[second]),
        ("house 54,3", &[]),
        ("%25", &[]),
    ] {
        let found = stage.agency.all(&format!("agency/accruals?q={typed}")).await;
        assert_eq!(Vec::from_iter(found.iter().map(|it| guid(&text(&it["dealId"])))), expected, "{typed}");
    }
    assert_refused(stage.pin.try_get(&format!("platform/accruals?q={}", "a+".repeat(11))).await, "422 INVALID_VALUE");

    stage.api.confirm_and_receive().await;
    let order = stage.agency.pay(ORDERS, &stage.agency.all("agency/accruals").await).await;
    let page = async |user: &User, path: &str| user.open(path).await.text().await.unwrap();
    let (found, number) = (page(&stage.pin, "search?q=ДДУ-17").await, text(&order["number"]));
    assert!(["ул. Ленина, 5", "RC-2026-1", &number].iter().all(|words| found.contains(words)), "{found}");
    assert!(page(&stage.agency, &format!("search?q={number}")).await.contains(&text(&order["id"])));
    let summary = page(&stage.agency, "agency/summary").await;
    assert!([AGENT, OTHER_AGENT].iter().all(|id| summary.contains(&format!("Ёлкин ({id})"))), "{summary}");
    for stranger in [id(0xbad), OTHER_AGENT].map(|party| stage.api.of(party)) {
        assert!(!page(&stranger, "search?q=ДДУ-17").await.contains("Ленина"));
        for role in ["developer", "agency", "my"] {
            assert_eq!(stranger.open(&format!("{role}/deals/{first}")).await.status(), 404);
        }
    }

    stage.rewards.run(&format!("directory erase {flat}")).await.exits(0);
    assert!(stage.pin.all("platform/accruals?q=ленина").await.is_empty());
    stage.rewards.audit().await;
}
