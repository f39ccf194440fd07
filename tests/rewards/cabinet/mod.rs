//! The cabinet, in Chromium.

mod deals;
mod demo;
mod guards;
mod many;
mod money;
mod returns;
mod settings;

use super::*;

struct Cabinet {
    browser: Browser,
    address: String,
}

impl std::ops::Deref for Cabinet {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Cabinet {
    /// With names for the parties of [`deal`].
    async fn on(stage: &Stage<'_>, user: &User) -> Self {
        stage.name_the_parties().await;
        let cabinet = Self::at(stage.rewards.app, format!("{}/cabinet", stage.api.0.base)).await;
        cabinet.sign_in(&user.token).await;
        cabinet
    }

    async fn at(app: &App, address: String) -> Self {
        Self { browser: Browser::start(app).await, address }
    }

    async fn sign_in(&self, token: &str) {
        self.go("sign-in").await;
        self.fill("input[name=token]", &format!("{token}{ENTER}")).await;
        self.until("!location.pathname.endsWith('sign-in')").await;
    }

    async fn go(&self, page: &str) {
        self.open(&format!("{}/{page}", self.address)).await;
    }

    async fn show(&self, section: &str, entity: &Value) {
        self.go(&format!("{section}/{}", text(&entity["id"]))).await;
    }

    async fn until(&self, condition: &str) {
        eventually(condition, async || self.run(&format!("return {condition}")).await == true).await;
    }

    /// Fills in a form and presses its main button.
    async fn send(&self, form: &str, fields: &[(&str, &str)]) {
        for (name, value) in fields {
            self.fill(&format!("#{form} [name='{name}']"), value).await;
        }
        self.leave_by(&format!("#{form}:not(:has(.counted)) button, #{form} .counted .primary")).await;
    }

    async fn tick_all(&self) {
        self.leave_by("button[value=all]").await;
    }

    /// Clicks, and waits for the next page.
    async fn leave_by(&self, what: &str) {
        self.run("window.isOld = true").await;
        self.click(what).await;
        self.until("!window.isOld && document.readyState == 'complete'").await;
    }

    async fn follow(&self, link: &str) {
        self.run("window.isOld = true").await;
        self.press(link).await;
        self.until("!window.isOld && document.readyState == 'complete'").await;
    }

    async fn assert_tidy(&self, name: &str) {
        assert_eq!(self.layout_faults().await, [] as [Value; 0], "{name}");
        self.screenshot(&format!("cabinet-{name}")).await;
    }

    /// A step that asks first: its question must show `asks`, and its result `says`.
    async fn carry_out(&self, form: &str, fields: &[(&str, &str)], [asks, says]: [&str; 2]) {
        self.send(form, fields).await;
        self.sees(asks).await;
        self.send("confirmation", &[]).await;
        self.sees(says).await;
    }
}
