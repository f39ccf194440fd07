//! The journal in KurrentDB. These run on a stand-in, or on the server that `WALLET_TEST_KURRENTDB` names.

mod appending;
mod connecting;
mod protocol;
mod reading;
mod server_rules;
mod stand_in;

use kurrentdb::{AppendToStreamOptions, Client, EventData, ReadStreamOptions, RecordedEvent, StreamState, WriteResult};
use platform_fixtures::events::Event;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::*;

/// A stream of the test's own. The wallet reaches it through a proxy, and the test directly.
struct Mirror {
    client: Client,
    stream: String,
    proxy: Proxy,
}

impl Mirror {
    async fn new() -> Self {
        rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
        let url = match std::env::var("WALLET_TEST_KURRENTDB") {
            Ok(url) => url,
            Err(_) => stand_in::start().await,
        };
        let (client, stream) = (Client::new(url.parse().unwrap()).unwrap(), format!("test-{}", Uuid::new_v4()));
        Self { client, stream, proxy: Proxy::to(&url).await }
    }

    fn flags(&self) -> String {
        format!("--event-store '{}' --event-stream {}", self.proxy.url, self.stream)
    }

    async fn run(&self, app: &App, arguments: &str) -> Run {
        app.run(&format!("{arguments} {}", self.flags())).await
    }

    async fn ingest(&self, app: &App, events: impl IntoIterator<Item = Event>) -> Run {
        app.run_with_input(&format!("ingest - {}", self.flags()), &lines_of(events)).await
    }

    async fn events(&self) -> kurrentdb::Result<Vec<RecordedEvent>> {
        let mut answers = self.client.read_stream(self.stream.as_str(), &ReadStreamOptions::default()).await?;
        let mut events = Vec::new();
        while let Some(resolved) = answers.next().await? {
            events.extend(resolved.event);
        }
        Ok(events)
    }

    async fn length(&self) -> usize {
        self.events().await.map_or(0, |events| events.len())
    }

    async fn append(&self, expected: StreamState, events: Vec<EventData>) -> kurrentdb::Result<WriteResult> {
        let options = AppendToStreamOptions::default().stream_state(expected);
        self.client.append_to_stream(self.stream.as_str(), &options, events).await
    }

    async fn set_metadata(&self, metadata: Value) {
        let (stream, event) = (format!("$${}", self.stream), EventData::json("$metadata", &metadata).unwrap());
        self.client.append_to_stream(stream, &AppendToStreamOptions::default(), event).await.unwrap();
    }

    /// Each fact once, in its place.
    async fn assert_holds(&self, app: &App) {
        let mirrored = |event: &RecordedEvent| {
            json!([event.revision + 1, event.event_type, event.as_json::<Value>().unwrap()["hash"]])
        };
        let facts = app.list("journal").await;
        let expected: Vec<_> = facts.iter().map(|fact| json!([fact["position"], fact["kind"], fact["hash"]])).collect();
        assert!(self.events().await.unwrap().iter().map(mirrored).eq(expected), "the stream is not the journal");
        assert_eq!(self.run(app, "verify --json").await.exits(0).json()["eventStore"]["position"], facts.len());
    }
}

fn commissions(numbers: std::ops::RangeInclusive<u128>) -> impl Iterator<Item = Event> {
    numbers.map(|number| commission(number, [10, 20, 30]))
}
