//! Real Chromium, by way of chromedriver.

use std::process::Stdio;

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use tokio::process::Child;

use super::*;

pub struct Browser {
    pub client: Client,
    _driver: Child,
}

impl Browser {
    pub async fn start(app: &App) -> Self {
        let port = free_port();
        let mut driver = Command::new("chromedriver");
        let driver = driver.arg(format!("--port={port}")).stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        eventually("chromedriver listens", async || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()).await;
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --window-size=1280,960";
        let is_root = std::os::unix::fs::MetadataExt::uid(&app.path("").metadata().unwrap()) == 0;
        let flags: Vec<_> = flags.split_whitespace().chain(is_root.then_some("--no-sandbox")).collect();
        let options =
            json!({"goog:chromeOptions": {"args": flags, "prefs": {"download.default_directory": app.path("")}}});
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(options.as_object().unwrap().clone())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await;
        Self { client: client.unwrap(), _driver: driver }
    }

    pub async fn fill(&self, field: &str, text: &str) {
        self.client.wait().for_element(Locator::Css(field)).await.unwrap().send_keys(text).await.unwrap();
    }

    /// A link or a button, by its words.
    pub async fn press(&self, words: &str) {
        let path = format!("(//a | //button | //summary)[normalize-space() = '{words}']");
        self.client.wait().for_element(Locator::XPath(&path)).await.unwrap().click().await.unwrap();
    }

    pub async fn sees(&self, words: &str) {
        let text = async || self.client.execute("return document.body.innerText", Vec::new()).await.unwrap_or_default();
        eventually(&format!("the page says {words:?}"), async || {
            super::text(&text().await).replace('\u{a0}', " ").contains(words)
        })
        .await;
    }

    /// Kept in `target/tmp`, for a person to look at.
    pub async fn screenshot(&self, name: &str) {
        std::fs::write(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR")), self.client.screenshot().await.unwrap())
            .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(self.client.clone().close())).ok();
    }
}
