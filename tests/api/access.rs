//! Every route that the OpenAPI document has, against every role.

use super::*;

fn needed_permission(method: &str, path: &str) -> &'static str {
    match (path.split('/').nth(3).unwrap(), method) {
        ("my", _) => "wallet.view-own",
        ("agency", _) => "wallet.view-agency",
        _ if path.contains("/approvals") => "wallet.approve",
        (_, "get") => "wallet.audit",
        _ if path.ends_with("/bank-reconciliation") => "wallet.audit",
        _ if path.contains("/periods") => "wallet.close",
        _ if path.contains("/directory") => "wallet.directory.manage",
        _ if path.contains("/adjustments") || path.ends_with("/reversal") => "wallet.adjust",
        _ => "wallet.dead-letters.manage",
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_route_opens_to_its_own_permission_and_no_other() {
    let app = App::on_sqlite();
    app.ingest([commission(1, [1, 2, 7]), payout(2, 99)]).await.exits(1);
    let api = Api::start(&app).await;
    let document = api.ok("/openapi.json", "").await;
    let routes = document["paths"].as_object().unwrap();
    assert!(routes.len() > 20);
    for (pattern, method) in
        routes.iter().flat_map(|(path, methods)| methods.as_object().unwrap().keys().map(move |it| (path, it)))
    {
        let path = pattern.replace("{account}", "PlatformRevenue").replace("{position}", "1").replace("{id}", "1");
        let status =
            async |token: &str| answer(api.request(method.to_uppercase().parse().unwrap(), &path, token)).await.0;
        let needed = needed_permission(method, pattern);
        let also = if path.ends_with("/withdraw") { "wallet.adjust" } else { "wallet.audit" };
        let also = (needed == "wallet.approve" && (method == "get" || also == "wallet.adjust")).then_some(also);
        let others: Vec<_> = EVERYTHING.into_iter().filter(|it| *it != needed && Some(*it) != also).collect();
        assert_eq!(status("").await, 401, "{path}");
        assert_eq!(status(&signed(&claims(AGENT, AGENCY, &others))).await, 403, "{path}");
        assert!(matches!(status(&signed(&claims(AGENT, AGENCY, &[needed]))).await, 200 | 400 | 415), "{path}");

        let mut without_company = claims(AGENT, AGENCY, &EVERYTHING);
        without_company["tenant_id"].take();
        assert_eq!(status(&signed(&without_company)).await == 403, needed == "wallet.view-agency", "{path}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs schemathesis and PostgreSQL"]
async fn no_generated_request_is_a_server_error_or_off_the_schema() {
    let app = App::on_postgres().await;
    app.ingest(history(30).0.into_iter().chain([payout(2, 99)])).await.exits(1);
    let api = Api::start(&app).await;
    schemathesis(&app, &api.0, &token(AGENT, AGENCY), 10).await;
    app.audit().await;
}
