//! One table of steps, taken on the command line, through the API and in the console.

use super::*;

#[derive(Clone, Copy, Debug)]
enum Door {
    Command,
    Api,
    Console,
}

/// A command, a route and a form, with the fields that all three take.
struct Step([String; 3], Value);

const AUTHOR: Uuid = id(0xf1);
const CHIEF: Uuid = id(0xf2);

fn adjust(number: u128, [debit, credit]: [&str; 2], amount: &str, day: Option<&str>, settles: Option<i64>) -> Step {
    let fields = json!({"id": id(number), "debit": debit, "credit": credit, "amount": amount, "occurredAt": day, "settles": settles});
    Step(["adjust", "adjustments", "adjustments"].map(String::from), fields)
}

fn of(places: [&str; 3], what: impl ToString) -> Step {
    Step(places.map(|place| place.replace('#', &what.to_string())), json!({}))
}

fn reverse(number: u128) -> Step {
    of(["reverse #", "adjustments/#/reversal", "adjustments/reversal?adjustment=#"], id(number))
}

fn unsettle(letter: i64) -> Step {
    of(["reverse --settlement #", "dead-letters/#/settlement/reversal", "adjustments/reversal?letter=#"], letter)
}

fn letter_2(action: &str) -> Step {
    of(["dlq # 2", "dead-letters/2/#", "letters/handle?letter=2&action=#"], action)
}

/// `@` stands for the oldest request that is pending.
fn decide(decision: &str) -> Step {
    of(["approvals # @", "approvals/@/#", "approvals/@?decision=#"], decision)
}

fn period(action: &str) -> Step {
    Step(of(["period #", "periods/#", "periods/#"], action).0, json!({"to": "2026-03-31"}))
}

/// Posts a form of the console, confirms it if it asks, and gives the last page.
async fn send_form(api: &Api, token: &str, page: &str, fields: &[(String, String)]) -> (u16, String) {
    let (mut method, mut address) = (Method::POST, page.to_owned());
    let cookie = api.cookie(token).await;
    loop {
        let request = http().request(method, format!("{}{address}", api.0.base)).header("origin", &api.0.base);
        let request = request.header("cookie", &cookie);
        let response = if address == page { request.form(fields) } else { request }.send().await.unwrap();
        let (status, next) = (response.status().as_u16(), response.headers().get("location").cloned());
        let shown = response.text().await.unwrap();
        let confirmation = shown
            .split_once("\" id=\"confirmation\"")
            .and_then(|(start, _)| start.rsplit_once("<form method=\"post\" action=\""));
        (method, address) = match (next, confirmation.filter(|(_, action)| action.contains("asked="))) {
            (Some(next), _) => (Method::GET, next.to_str().unwrap().into()),
            (None, Some((_, action))) if !action.contains('<') => (Method::POST, action.replace("&#38;", "&")),
            (None, _) => return (status, shown),
        };
    }
}

impl Door {
    /// The answer, if it is a refusal.
    async fn take(self, (app, api): (&App, &Api), token: &str, Step(places, mut fields): Step) -> Option<String> {
        let pending = app.list("approvals list").await.first().map(|it| text(&it["id"])).unwrap_or_default();
        let place = places[self as usize].replace('@', &pending);
        fields["reason"] = "agreed".into();
        fields.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let named = fields.as_object().unwrap().iter().map(|(name, value)| (name.as_str(), text(value)));
        match self {
            Self::Command => {
                let flags: String =
                    named.map(|(name, value)| format!(" --{} '{value}'", name.replace("At", "-at"))).collect();
                let run = Run::from(
                    with_tokens(app.command(&(place + &flags))).env("WALLET_TOKEN", token).output().await.unwrap(),
                );
                (run.code == Some(2)).then_some(run.stderr)
            }
            Self::Api => {
                let (status, body) =
                    answer(api.request(Method::POST, &format!("{PLATFORM}/{place}"), token).json(&fields)).await;
                (status >= 400).then(|| text(&body["detail"]))
            }
            Self::Console => {
                let in_the_form = |name| match name {
                    "id" => "once".into(),
                    "to" => "day".into(),
                    "debit" | "credit" | "amount" => format!("{name}1"),
                    _ => name.to_owned(),
                };
                let fields: Vec<_> = named.map(|(name, value)| (in_the_form(name), value)).collect();
                let (status, shown) = send_form(api, token, &format!("/console/{place}"), &fields).await;
                (status >= 400).then_some(shown)
            }
        }
    }
}

async fn run_the_table(door: Door) {
    let app = App::on_sqlite();
    let broken = |number, rubles| edited(commission(number, [rubles, 0, 0]), "RUB", "USD");
    app.ingest([broken(1, 5_000), broken(2, 1), commission(3, [900, 300, 0])]).await.exits(1);
    app.run_with_input("directory import -", format!("Id;Name\n{AGENCY};ООО «Северо-Запад»\n").as_bytes())
        .await
        .exits(0);
    app.run("approvals require --above 1000").await.exits(0);
    let api = Api::start(&app).await;
    let (author, chief) = (&token(AUTHOR, AGENCY), &token(CHIEF, AGENCY));
    let auditor = &signed(&claims(AUTHOR, AGENCY, &["wallet.audit"]));
    let (fee, income) = (["Platform revenue", "Settlement"], ["Settlement", "Platform revenue"]);
    let (march, payment) = (Some("2026-03-20"), |agency| [agency, "Settlement"]);
    let twice = format!("Agency commission: {AGENCY}, {OTHER_AGENCY}");
    let misnamed = format!("Agency commission: ООО «Юг» ({AGENCY})");
    let table = [
        (auditor, adjust(0x10, fee, "1", march, None), Some("needs the permission wallet.adjust")),
        (author, adjust(0x10, payment("Комиссия агентства: Север"), "50", march, None), Some("северо-запад")),
        (author, adjust(0x10, payment("комиссия агентства: ООО Северо-Запад"), "50", march, None), None),
        (author, adjust(0x11, payment(&twice), "50", march, None), Some("no account is called")),
        (author, adjust(0x11, payment(&misnamed), "50", march, None), Some("has another name")),
        (
            author,
            adjust(0x11, ["Settlement", "Agent commission: ООО Северо-Запад"], "5", march, None),
            Some("no account"),
        ),
        (author, adjust(0x11, fee, "70", march, None), None),
        (auditor, reverse(0x11), Some("needs the permission wallet.adjust")),
        (author, reverse(0x11), None),
        (author, adjust(0x12, income, "5000", None, Some(1)), None),
        (author, decide("approve"), Some("their own request")),
        (chief, decide("approve"), None),
        (author, unsettle(1), None),
        (chief, unsettle(1), None),
        (chief, decide("approve"), None),
        (author, adjust(0x13, income, "1000", None, Some(1)), None),
        (author, decide("approve"), Some("would no longer do what its author saw")),
        (chief, decide("withdraw"), None),
        (author, adjust(0x14, income, "4000", None, Some(1)), None),
        (author, period("close"), Some("requests that wait for approval")),
        (chief, decide("approve"), None),
        (author, period("close"), Some("dead letter")),
        (author, letter_2("dismiss"), None),
        (auditor, period("close"), Some("needs the permission wallet.close")),
        (author, period("close"), None),
        (author, adjust(0x15, fee, "1", march, None), Some("closed")),
        (author, reverse(0x10), None),
        (author, period("reopen"), None),
        (author, letter_2("reopen"), None),
    ];
    for (row, (token, step, expected)) in table.into_iter().enumerate() {
        let refusal = door.take((&app, &api), token, step).await.map(|it| it.to_lowercase());
        let is_as_expected = expected.map_or(refusal.is_none(), |words| refusal.iter().any(|it| it.contains(words)));
        assert!(is_as_expected, "{door:?}, row {row}: {refusal:?}");
    }
    let line = |fact: &Value| {
        let day = text(&fact["occurredAt"]).parse::<kernel_values::Timestamp>().unwrap().day();
        format!("{day} {} {}", text(&fact["kind"]), text(&fact["entries"][0]["amount"]))
    };
    let facts: Vec<_> = app.list("journal").await[1..].iter().map(line).collect();
    assert_eq!(
        facts,
        [
            "2026-03-20 Adjustment 50.00",
            "2026-03-20 Adjustment 70.00",
            "2026-03-20 Correction 70.00",
            "2026-03-16 Adjustment 5000.00",
            "2026-03-16 Correction 5000.00",
            "2026-03-16 Adjustment 1000.00",
            "2026-03-16 Adjustment 4000.00",
            "2026-04-01 Correction 50.00"
        ],
        "{door:?}"
    );
    assert_eq!(app.letters().await, ["2 WALLET_CURRENCY_MISMATCH"]);
    app.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_door_does_and_refuses_the_same() {
    futures_util::future::join_all([Door::Command, Door::Api, Door::Console].map(run_the_table)).await;
}
