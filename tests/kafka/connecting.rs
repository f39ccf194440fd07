//! A wrong setting is a clear message, never silence.

use std::process::Command;

use platform_fixtures::events::REFERRALS;

use crate::support::*;

#[apply(on_kafka!)]
async fn a_missing_topic_is_named_and_the_others_are_read(app: &App, kafka: &Kafka) {
    kafka.delete(REFERRALS).await;
    kafka.produce([commission(1, [0, 0, 1])]).await;
    let worker = kafka.worker(app, "").await;
    worker.until_not_ready(&format!("Kafka has no topic {}", kafka.name(REFERRALS))).await;
    eventually("the commission posts", async || !worker.logged("posted").is_empty()).await;
    assert_eq!(worker.get("/health/startup").await.0, 503);
    kafka.create(REFERRALS, PARTITIONS).await;
    kafka.produce([referral(2, 5, "Pending", "Approved")]).await;
    kafka.until_caught_up(app).await;
    worker.until_ready().await;
    assert_eq!(worker.get("/health/startup").await.0, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_address_is_named() {
    let (app, address) = (App::on_sqlite(), format!("127.0.0.1:{}", free_port()));
    let mut worker = Service::start(&app, app.command(&format!("worker --brokers {address}"))).await;
    worker.until_not_ready(&format!("{address} failed: Connection refused")).await;
    worker.stop().await;
    assert!(!worker.logged("not-ready").is_empty());
}

#[tokio::test]
async fn a_wrong_property_stops_the_start() {
    let (app, port) = (App::on_sqlite(), free_port());
    for (property, cause) in [
        ("enable.auto.commit=true", "the wallet sets"),
        ("sasl.pasword=hunter2", "sasl.pasword"),
        ("hunter2", "NAME=VALUE"),
    ] {
        let run = app.run(&format!("worker --brokers 127.0.0.1:{port} -X {property}")).await.exits(2).says(cause);
        assert!(!run.stderr.contains("hunter2"));
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka"]
async fn tls_and_scram_work_and_say_what_is_wrong() {
    let (app, mut server, port) = (&App::on_sqlite(), Server::prepare("kafka"), free_port());
    let make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 \
                -keyout key.pem -out ca.pem && cat key.pem ca.pem > broker.pem";
    assert!(Command::new("sh").args(["-c", make]).current_dir(app.path("")).output().unwrap().status.success());
    let listeners = format!("PLAINTEXT://{},CONTROLLER://127.0.0.1:{}", server.address(), server.controller_port);
    let settings = [
        format!("listeners={listeners},SASL_SSL://127.0.0.1:{port}"),
        format!("ssl.keystore.type=PEM\nssl.keystore.location={}", app.path("broker.pem").display()),
        "sasl.enabled.mechanisms=SCRAM-SHA-512".into(),
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=\
         org.apache.kafka.common.security.scram.ScramLoginModule required;"
            .into(),
    ];
    server.set("WALLET_KAFKA_SETTINGS", settings.join("\n"));
    server.set("WALLET_KAFKA_FORMAT_ARGS", "--add-scram SCRAM-SHA-512=[name=wallet,password=hunter2]".into());
    server.order("start");
    let kafka = Kafka::on(server.address()).await;
    let (events, totals) = history(50);
    kafka.produce(events).await;

    let secure = format!("--brokers 127.0.0.1:{port} --kafka-username wallet");
    for (settings, cause) in [
        ("--kafka-ca ca.pem --kafka-password hunter3", "invalid credentials"),
        ("--kafka-tls --kafka-password hunter2", "certificate verify failed"),
    ] {
        let worker = kafka.worker(app, &format!("{secure} {settings}")).await;
        worker.until_not_ready(cause).await;
        assert!(!worker.log().contains("hunter"));
    }
    let _worker = kafka.worker(app, &format!("{secure} --kafka-ca ca.pem --kafka-password hunter2")).await;
    kafka.assert_totals(app, &totals).await;
}
