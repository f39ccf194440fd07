//! `rewards demo --serve`: the visitor's walk, and every screen.

use std::collections::HashSet;

use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

const LINKS: &str =
    "return [...document.querySelectorAll('a[href^=\"/cabinet/\"]')].map(it => it.getAttribute('href'))";

async fn start(app: &App) -> (Cabinet, Value, tokio::process::Child) {
    let mut command = Rewards::beside(app).command("demo --json --serve --listen 127.0.0.1:0");
    let mut demo = command.stderr(std::fs::File::create(app.path("demo.log")).unwrap()).spawn().unwrap();
    let mut lines = BufReader::new(demo.stdout.as_mut().unwrap()).lines();
    let said = loop {
        let line: Value = serde_json::from_str(&lines.next_line().await.unwrap().unwrap()).unwrap();
        if line["cabinet"].is_string() {
            break line;
        }
    };
    (Cabinet::at(app, text(&said["cabinet"])).await, said, demo)
}

async fn switch(c: &Cabinet, to: &str) {
    c.fill(".demo select", to).await;
    c.leave_by(".demo button").await;
}

/// The agents' money, as the wallet's console shows it.
async fn until_agents_hold(c: &Cabinet, said: &Value, is_expected: impl Fn(i64) -> bool) -> i64 {
    let (back, mut sum) = (c.browser.address().await, 0);
    let figures =
        "return [...document.querySelectorAll('tbody tr:not(.total) td.number:last-child')].map(it => it.innerText)";
    eventually("the wallet shows it", async || {
        c.open(&format!("{}/accounts?kind=AgentCommission", text(&said["console"]))).await;
        let digits = |figure: &Value| text(figure).replace(|it: char| !it.is_ascii_digit(), "").parse::<i64>().unwrap();
        sum = c.run(figures).await.as_array().unwrap().iter().map(digits).sum();
        is_expected(sum)
    })
    .await;
    c.open(&back).await;
    sum
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn a_visitor_takes_a_deal_through_both_services() {
    let app = App::on_sqlite();
    let (c, said, _demo) = start(&app).await;
    c.open(&text(&said["console"])).await;
    c.leave_by("button[name=token]").await;
    c.open(&c.address).await;
    c.leave_by("button[name=token]").await;
    c.press("Complete a new deal").await;
    c.sees("is completed").await;
    c.leave_by("#list td a").await;
    let accrual = c.browser.address().await.replace("/developer/", "/my/");
    c.carry_out("confirm", &[], ["Confirm this accrual?", "Confirmed at"]).await;
    let developer = text(&c.run("return document.querySelectorAll('#about dd')[1].innerText").await);
    let before = until_agents_hold(&c, &said, |sum| sum > 0).await;

    switch(&c, "PIN’s finance operator").await;
    let row =
        format!("[...document.querySelectorAll('#awaited tr')].find(it => it.cells[0].innerText == '{developer}')");
    let sum = text(&c.run(&format!("return {row}.cells[2].innerText")).await);
    c.open(&text(&c.run(&format!("return {row}.querySelector('a').href")).await)).await;
    c.tick_all().await;
    c.send("draft", &[("amount", &sum)]).await;
    c.carry_out("status", &[], ["Register this receipt?", "Registered"]).await;
    let credited = until_agents_hold(&c, &said, |sum| sum > before).await;

    switch(&c, "The agency’s head").await;
    c.go("agency/orders/new").await;
    c.tick_all().await;
    c.send("draft", &[]).await;
    c.carry_out("approve", &[], ["Approve this order?", "is to be paid"]).await;
    c.carry_out("pay", &[], ["Mark this order as paid?", "Marked as paid"]).await;
    let total = c.run("return document.querySelector('.total td:last-child').innerText.replace(/\\D/g, '')").await;
    until_agents_hold(&c, &said, |sum| sum == credited - text(&total).parse::<i64>().unwrap()).await;

    switch(&c, "The agent").await;
    c.open(&accrual).await;
    c.sees("The agent is paid").await;
    assert!(!c.text().await.contains("not yet"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn every_screen_fits_and_none_is_left_in_english() {
    let app = App::on_sqlite();
    let (c, said, _demo) = start(&app).await;
    let (mut faults, mut count) = (Vec::new(), 0);
    for (person, token) in said["tokens"].as_object().unwrap() {
        c.sign_in(&text(token)).await;
        for lang in ["en", "ru"] {
            // One page of each kind that a link leads to.
            let (mut left, mut seen) = (vec![String::new()], HashSet::new());
            while let Some(page) = left.pop() {
                c.open(&format!("{}{page}", c.address)).await;
                let name = kind_of(&page);
                for width in [390, 768, 1280] {
                    c.client.set_window_size(width, 1400).await.unwrap();
                    c.screenshot(&format!("cabinet-{lang}-{width}-{person}{name}")).await;
                    faults.extend(
                        c.layout_faults().await.iter().map(|fault| format!("{lang} {width} {person} {page}: {fault}")),
                    );
                }
                assert_eq!(
                    c.run("return document.querySelector('[role=alert], .narrow')").await,
                    Value::Null,
                    "{page}"
                );
                let links: Vec<String> = serde_json::from_value(c.run(LINKS).await).unwrap();
                let links = links.iter().map(|link| link.replacen("/cabinet", "", 1));
                left.extend(links.filter(|link| seen.insert(kind_of(link))));
                if lang == "ru" {
                    c.assert_russian(&page).await;
                }
                count += 1;
            }
            c.open(&c.address).await;
            c.leave_by(".language button").await;
        }
    }
    assert!(faults.is_empty() && count > 80, "{count} pages: {faults:#?}");
}

fn kind_of(address: &str) -> String {
    let parts = address.split('?').next().unwrap().split('/');
    parts.map(|part| if Uuid::try_parse(part).is_ok() { "one" } else { part }).collect::<Vec<_>>().join("-")
}
