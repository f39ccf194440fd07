//! Real Chromium, by way of chromedriver.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::*;

/// Chromium without its own interface, which takes a fraction of the processor time. Debian's script in front of it
/// would keep it running after its driver.
const BROWSER: &str = "/usr/lib/chromium/chromium-headless-shell";
pub const ENTER: &str = "\u{e007}";
/// Amounts that break, links too small for a finger, and anything that is off the screen or needs scrolling sideways.
const FAULTS: &str = "
    const all = what => [...document.querySelectorAll(what)].filter(it => it.offsetParent);
    const lines = it => { const range = new Range(); range.selectNodeContents(it); return new Set([...range.getClientRects()].map(box => box.top)).size };
    return [
        ...all('td.number, .tile strong, .figures dd, .chart span').filter(it => !it.children.length && lines(it) > 1),
        ...all('td a').filter(it => it.offsetWidth < 24 || it.offsetHeight < 24),
        ...all('.card, td, input, nav a').filter(it => it.getBoundingClientRect().right > innerWidth),
        ...all('.scroll').filter(it => it.scrollWidth > it.clientWidth),
    ].map(it => it.outerHTML.slice(0, 100))";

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

        let flags: Vec<_> = flags.split_whitespace().chain(app.is_run_by_root().then_some("--no-sandbox")).collect();
        let options = json!({"goog:chromeOptions": {"binary": BROWSER, "args": flags}});
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(options.as_object().unwrap().clone())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await;
        let client = client.unwrap();
        let session = client.session_id().await.unwrap().unwrap();
        let downloads = json!({"cmd": "Browser.setDownloadBehavior", "params": {"behavior": "allow", "downloadPath": app.path("")}});
        let request =
            http().post(format!("http://127.0.0.1:{port}/session/{session}/goog/cdp/execute")).json(&downloads);
        request.send().await.unwrap().error_for_status().unwrap();
        Self { client, _driver: driver }
    }

    pub async fn open(&self, address: &str) {
        self.client.goto(address).await.unwrap();
    }

    pub async fn address(&self) -> String {
        self.client.current_url().await.unwrap().into()
    }

    /// In place of what the field held. A choice is made by its words.
    pub async fn fill(&self, field: &str, text: &str) {
        let field = self.client.wait().for_element(Locator::Css(field)).await.unwrap();
        match field.prop("type").await.unwrap().as_deref() {
            Some("select-one") => field.select_by_label(text).await.unwrap(),
            Some("date") => {
                _ = self
                    .client
                    .execute("arguments[0].value = arguments[1]", vec![json!(field), json!(text)])
                    .await
                    .unwrap()
            }
            Some("file") => field.send_keys(text).await.unwrap(),
            _ => field.clear().await.and(field.send_keys(text).await).unwrap(),
        }
    }

    pub async fn value(&self, field: &str) -> String {
        self.client.wait().for_element(Locator::Css(field)).await.unwrap().prop("value").await.unwrap().unwrap()
    }

    pub async fn click(&self, what: &str) {
        self.client.wait().for_element(Locator::Css(what)).await.unwrap().click().await.unwrap();
    }

    /// A link or a button, by its words.
    pub async fn press(&self, words: &str) {
        let path = format!("(//a | //button | //summary)[normalize-space() = '{words}']");
        let find = async || match self.client.wait().for_element(Locator::XPath(&path)).await {
            Ok(element) => element,
            Err(_) => panic!("nothing is called {words:?} in\n{}", self.text().await),
        };
        // The page before may have had the same words.
        if let Err(error) = find().await.click().await {
            assert!(error.is_stale_element_reference(), "{error}");
            find().await.click().await.unwrap();
        }
    }

    pub async fn run(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap_or_default()
    }

    /// The first half of a double click, which the browser does not withdraw.
    pub async fn confirm_unseen(&self) {
        let cookies: Vec<_> =
            self.client.get_all_cookies().await.unwrap().iter().map(|it| it.stripped().to_string()).collect();
        let request = http().post(text(&self.run("return document.querySelector('#confirmation').action").await));
        let request = request.header("sec-fetch-site", "same-origin").header("cookie", cookies.join("; "));
        assert_eq!(request.send().await.unwrap().status(), 303);
    }

    pub async fn text(&self) -> String {
        text(&self.run("return document.body.innerText").await).replace('\u{a0}', " ")
    }

    pub async fn sees(&self, words: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.text().await.contains(words) {
            assert!(Instant::now() < deadline, "{words:?} is not in\n{}", self.text().await);
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub async fn layout_faults(&self) -> Vec<Value> {
        serde_json::from_value(self.run(FAULTS).await).unwrap()
    }

    /// Apart from codes, a message's own text, and the names of its fields, which start with a capital.
    pub async fn assert_russian(&self, page: &str) {
        let script = "document.querySelectorAll('.listing, .code, .id, [lang=en]').forEach(it => it.remove()); return document.body.innerText";
        let shown = text(&self.run(script).await);
        let is_english = |word: &&str| {
            word.len() > 1
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
                && !word.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let english: Vec<_> =
            shown.split([' ', '\n', '\t', ',', ':']).filter(is_english).filter(|word| *word != "root").collect();
        assert!(english.is_empty(), "{page}: {english:?} in\n{shown}");
    }

    /// Kept in `target/tmp` for a person to look at, if `WALLET_TEST_PICTURES` asks for that.
    pub async fn screenshot(&self, name: &str) {
        if std::env::var_os("WALLET_TEST_PICTURES").is_none() {
            return;
        }
        std::fs::write(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR")), self.client.screenshot().await.unwrap())
            .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(self.client.clone().close())).ok();
    }
}
