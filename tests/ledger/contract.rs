//! `docs/asyncapi.json`, held against what the wallet reads and publishes.

use platform_fixtures::events::{Event, TOPICS};
use serde_json::{Value, json};
use wallet_domain::{Code, Operation, Refusal};

use crate::support::*;

fn document() -> Value {
    serde_json::from_str(include_str!("../../docs/asyncapi.json")).unwrap()
}

fn message_of<'a>(document: &'a Value, topic: &str) -> &'a Value {
    let channel = document["channels"].as_object().unwrap().values().find(|it| it["address"] == topic).unwrap();
    channel["messages"].as_object().unwrap().values().next().unwrap()
}

fn resolved<'a>(document: &'a Value, schema: &'a Value) -> &'a Value {
    schema["$ref"].as_str().map_or(schema, |path| document.pointer(&path[1..]).unwrap())
}

/// Every field of a value that fits its schema: its pointer, its schema, and whether it is required.
fn fields<'a>(document: &'a Value, schema: &'a Value, value: &Value, at: &str) -> Vec<(String, &'a Value, bool)> {
    let (schema, mut found) = (resolved(document, schema), Vec::new());
    assert!(schema["enum"].as_array().is_none_or(|choices| choices.contains(value)), "{at}");
    if let Some(first) = value.get(0) {
        return fields(document, &schema["items"], first, &format!("{at}/0"));
    }
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    assert!(required.iter().all(|name| !value[text(name)].is_null()), "{at}");
    for (name, inner) in value.as_object().into_iter().flatten() {
        let (own, at) = (schema["properties"].get(name).expect(name), format!("{at}/{name}"));
        found.extend(fields(document, own, inner, &at));
        found.push((at, resolved(document, own), required.contains(&json!(name))));
    }
    found
}

fn refusal(topic: &'static str, payload: &Value) -> Option<Refusal> {
    let item = delivery(&Event { topic, key: id(1), payload: payload.to_string() }).items.pop()?;
    if let Operation::Invalid { refusal, .. } = item.operation { Some(refusal) } else { None }
}

#[test]
fn a_field_is_required_and_a_value_allowed_exactly_where_the_readers_say_so() {
    let document = &document();
    for topic in TOPICS {
        let message = message_of(document, topic);
        let example = &message["examples"][0]["payload"];
        assert_eq!(refusal(topic, example), None);
        for (at, schema, is_required) in fields(document, &message["payload"], example, "") {
            let with = |value: Value| {
                let mut changed = example.clone();
                *changed.pointer_mut(&at).unwrap() = value;
                refusal(topic, &changed)
            };
            assert_eq!(with(Value::Null).is_some(), is_required, "{topic} {at}");
            if let Some(choices) = schema["enum"].as_array() {
                let Refusal { code, reason, .. } = with(json!("Other")).unwrap();
                let listed = format!("expected one of {};", choices.iter().map(text).collect::<Vec<_>>().join(", "));
                assert!(
                    code == Code::CurrencyMismatch || reason.to_string().contains(&listed),
                    "{topic} {at}: {reason}"
                );
            }
        }
    }
}

#[tokio::test]
async fn every_notification_fits_its_schema() {
    let (app, document) = (App::on_sqlite(), &document());
    app.given(history(60).0).await;
    for notification in app.list("notifications").await {
        let count = fields(document, &message_of(document, NOTIFICATIONS)["payload"], &notification, "").len();
        assert_eq!(count, 23 + usize::from(notification.get("ShareId").is_some()));
    }
}
