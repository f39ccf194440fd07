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
    let app = App::on_sqlite();
    for scheme in ["://", "+discover://"] {
        let arguments =
            format!("ingest - --event-store '{}'", url.replace("://", &format!("{scheme}admin:p%40ss=:1@")));
        app.run_with_input(&arguments, &lines_of(commissions(1..=2))).await.exits(0).says("0 facts behind");
    }
    ingest(&url.replace("//", "//admin:pass@")).await.exits(1).says("it refuses this user");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follower_sends_the_wallet_on_to_the_leader() {
    let leader = url::Url::parse(&stand_in::start().await).unwrap().port().unwrap();
    let follower = stand_in::start_refusing(move |headers| {
        // Unless the leader is required, a follower answers a read with what it has: here, nothing.
        headers.get("requires-leader").filter(|value| *value == "true")?;
        let mut status = *stand_in::exception("not-leader", Status::not_found("Leader info available"));
        status.metadata_mut().insert("leader-endpoint-host", "127.0.0.1".parse().unwrap());
        status.metadata_mut().insert("leader-endpoint-port", leader.into());
        Some(status)
    });
    let follower = follower.await + "&nodePreference=follower";
    ingest(&follower).await.exits(0).says("at position 2, 0 facts behind");
    App::on_sqlite().run(&format!("journal import --event-store '{follower}'")).await.exits(0).says("Imported 2 facts");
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
