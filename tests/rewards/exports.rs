//! Export jobs, and their signed addresses.

use super::*;

async fn finished(user: &User, collection: &str, job: &Value) -> Value {
    eventually("the export ends", async || user.read(collection, job).await["status"] != "Pending").await;
    user.read(collection, job).await
}

async fn download(api: &RewardsApi, url: &str) -> reqwest::Response {
    http().get(format!("{}{url}", api.0.base)).send().await.unwrap()
}

#[apply(on_both_stores!)]
async fn each_report_has_its_period_and_leaves_out_what_is_cancelled(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1)]).await;
    stage.api.confirm_and_receive().await;
    stage.given([deal(2), deal(3), cancellation(3), edited(deal(4), "2026-03", "2026-04")]).await;
    stage.name_the_parties().await;
    let mut shown = String::new();
    for (user, collection, report) in [
        (&stage.agency, "agency/exports", "ByEmployeePerDeal"),
        (&stage.agency, "agency/exports", "PeriodSummary"),
        (&stage.pin, "platform/exports", "ReferralsByPartner"),
        (&stage.pin, "platform/exports", "ReferralPeriodSummary"),
    ] {
        let job = user.post(collection, json!({"report": report, "from": "2026-03-01", "to": "2026-03-31"})).await;
        shown += &sheet(download(&stage.api, &text(&finished(user, collection, &job).await["url"])).await).await;
    }
    assert_shows!(shown, @r"
    Агент|Сделка|Застройщик|Завершена|Деньги поступили|Агенту выплачено|Статус|Пул|Доля агентства|Доля агента|Идентификатор агента|Идентификатор сделки|Идентификатор застройщика
    Агент 1|Apartment, 2-комн., 54,3 м², 10 000 000,00 ₽ · 00000000|Стройка|46097.5|46204||Деньги получены|250000|100000|150000|AGENT|01|de
    Агент 1|Apartment, 2-комн., 54,3 м², 10 000 000,00 ₽ · 00000000|Стройка|46097.5|||Ждёт подтверждения|250000|||AGENT|02|de
    Итого|||||||500000|100000|150000|||
    Агент|Начислений|Пулы, не подтверждено|Пулы, подтверждено|Пулы, деньги получены|Пулы, агенту выплачено|Доля агентства|Агенту, не подтверждено|Агенту, ждёт денег|Агенту, к выплате|Агенту, выплачено|Идентификатор агента
    Агент 1|2|250000|0|250000|0|200000|150000|0|150000|0|AGENT
    Итого|2|250000|0|250000|0|200000|150000|0|150000|0|
    Партнёр|Сделка|Завершена|Статус|Ставка, %|Сумма|Идентификатор партнёра|Идентификатор сделки
    Партнёр 1|Apartment, 2-комн., 54,3 м², 10 000 000,00 ₽ · 00000000|46097.5|Одобрено|0,1|10000|fa|01
    Партнёр 1|Apartment, 2-комн., 54,3 м², 10 000 000,00 ₽ · 00000000|46097.5|Ждёт денег|0,1|10000|fa|02
    Итого|||||20000||
    Партнёр|Начислений|Ожидает денег|Одобрено|Выплачено|Идентификатор партнёра
    Партнёр 1|2|10000|10000|0|fa
    Итого|2|10000|10000|0|
    ");
    assert_eq!(stage.rewards.number("SELECT count(*) FROM downloads WHERE action = 'ExportSensitive'").await, 4);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn a_job_outlives_its_server_and_its_address_cannot_be_altered(app: &App) {
    let mut stage = Stage::new(app).await;
    let asked = |to| json!({"report": "PeriodSummary", "from": "2026-01-01", "to": to});
    assert_refused(
        stage.agency.try_post("agency/exports", asked("2027-01-01")).await,
        "422 INVALID_VALUE: longer than a year",
    );
    let job = stage.agency.post("agency/exports", asked("2026-12-31")).await;
    let url = text(&finished(&stage.agency, "agency/exports", &job).await["url"]);
    stage.api.0.stop().await;
    // As it was before the server took it up.
    stage
        .rewards
        .try_sql("DELETE FROM export_files; UPDATE exports SET status = 'Pending', kept_until = NULL")
        .await
        .unwrap();

    let api = stage.rewards.serve().await;
    assert_eq!(finished(&api.of(AGENCY), "agency/exports", &job).await["status"], "Ready");
    for (url, status) in
        [(url.clone(), 200), (url.replace("user=", "user=x"), 403), (url.replace("until=", "until=9"), 403)]
    {
        assert_eq!(download(&api, &url).await.status(), status, "{url}");
    }
    stage.rewards.try_sql("UPDATE exports SET kept_until = 1").await.unwrap();
    assert_eq!(download(&api, &url).await.status(), 404);
    assert!(api.of(AGENCY).read("agency/exports", &job).await["url"].is_null());
    stage.rewards.audit().await;
}
