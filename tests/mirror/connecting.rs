//! Always on the stand-in, which can be made to refuse.

use tonic::Status;
use wallet_journal::mirror::Stream;

use super::*;

async fn ingest(url: &str) -> Run {
    App::on_sqlite().run_with_input(&format!("ingest - --event-store '{url}'"), &lines_of(commissions(1..=2))).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_password_may_hold_any_sign() {
    // admin:p@ss=:1
    let url = stand_in::start_refusing(|headers| {
        (headers["authorization"] != "Basic YWRtaW46cEBzcz06MQ==").then(|| Status::unauthenticated(""))
    });
    let url = url.await;
    ingest(&url.replace("//", "//admin:p%40ss=:1@")).await.exits(0);
    ingest(&url.replace("//", "//admin:pass@")).await.exits(1).says("it refuses this user");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follower_sends_the_wallet_on_to_the_leader() {
    let leader = url::Url::parse(&stand_in::start().await).unwrap().port().unwrap();
    let follower = stand_in::start_refusing(move |_| {
        let mut status = *stand_in::exception("not-leader", Status::not_found("Leader info available"));
        status.metadata_mut().insert("leader-endpoint-host", "127.0.0.1".parse().unwrap());
        status.metadata_mut().insert("leader-endpoint-port", leader.into());
        Some(status)
    });
    ingest(&follower.await).await.exits(0).says("at position 2, 0 facts behind");
}

#[tokio::test(flavor = "multi_thread")]
async fn refused_calls_leave_no_connection_open() {
    let proxy = Proxy::to(&stand_in::start_refusing(|_| Some(Status::unauthenticated(""))).await).await;
    let mut stream = Stream::new(&proxy.url, "journal").unwrap();
    for _ in 0..5 {
        assert!(stream.last().await.unwrap_err().to_string().contains("it refuses this user"));
    }
    eventually("they are closed", async || proxy.open_connections() == 0).await;
}
