//! The console, in Chromium.

mod bank;
mod drafts;
mod figures;
mod guards;
mod money;
mod month_end;
mod screens;
mod sign_in;

use super::*;

const FINANCE: Uuid = id(0xf1);
const CHIEF: Uuid = id(0xf2);

/// Makes a scenario a test on PostgreSQL, with the demo's history, and a browser in which finance is signed in. The
/// tests without it are on SQLite.
macro_rules! in_the_console {
    (async fn $name:ident $($rest:tt)+) => {
        #[tokio::test(flavor = "multi_thread")]
        #[ignore = "needs Chromium and PostgreSQL"]
        async fn $name() {
            async fn scenario $($rest)+

            scenario(&Console::start(App::on_postgres().await).await).await;
        }
    };
}
use in_the_console;

struct Console {
    browser: Browser,
    api: Api,
    app: App,
}

impl std::ops::Deref for Console {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Console {
    async fn start(app: App) -> Self {
        // Pages show the file's name, so it is the same in every checkout, and has nowhere to break.
        let history = format!("{}demo.jsonl", "Выгрузка_".repeat(10));
        std::fs::copy(format!("{FIXTURES}/histories/demo.jsonl"), app.path(&history)).unwrap();
        app.run(&format!("ingest {history}")).await.exits(1);
        app.run(&format!("directory import {FIXTURES}/demo/directory.csv")).await.exits(0);
        let console = Self { api: Api::start(&app).await, browser: Browser::start(&app).await, app };
        console.sign_in(FINANCE).await;
        console
    }

    async fn sign_in(&self, user: Uuid) {
        self.go("/sign-in").await;
        self.fill("[name=token]", &format!("{}{ENTER}", token(user, AGENCY))).await;
        self.client.wait().for_element(fantoccini::Locator::Css("#action")).await.unwrap();
    }

    async fn go(&self, page: &str) {
        self.open(&format!("{}/console{page}", self.api.0.base)).await;
    }

    /// Gives the form its reason, and sends it.
    async fn submit(&self, form: &str, reason: &str) {
        self.fill(&format!("#{form} [name=reason]"), &format!("{reason}{ENTER}")).await;
    }

    async fn confirm(&self) {
        self.click("#confirmation button").await;
    }

    async fn upload(&self, field: &str, name: &str, contents: impl AsRef<[u8]>) {
        self.app.write(name, contents);
        self.fill(field, self.app.path(name).to_str().unwrap()).await;
    }

    async fn downloaded(&self, name: &str) -> Vec<u8> {
        eventually(&format!("{name} is downloaded"), async || self.app.path(name).exists()).await;
        std::fs::read(self.app.path(name)).unwrap()
    }

    async fn facts(&self) -> usize {
        self.app.list("journal").await.len()
    }
}
