use std::collections::HashSet;

use serde_json::value::RawValue;
use wallet_domain::{Amount, Operation, Place};
use wallet_events::Message;
use wallet_posting::{Delivery, Reader};

use super::*;

fn read(topic: &str, value: &[u8]) -> Delivery {
    let place = Place::File { name: "fuzz".into(), line: 1 };
    Reader::default().read(Message::new(
        (topic.parse().unwrap(), topic.into()),
        place,
        None,
        Some(value.into()),
        vec![],
    ))
}

/// Every number in the JSON, quoted or not, that is a whole number of kopecks.
fn written_amounts(json: &str) -> Vec<i64> {
    let members = serde_json::from_str::<std::collections::HashMap<String, &RawValue>>(json);
    let members = members.map(|members| members.into_values().collect());
    match members.or_else(|_| serde_json::from_str::<Vec<&RawValue>>(json)) {
        Ok(members) => members.iter().flat_map(|member| written_amounts(member.get())).collect(),
        Err(_) => exact_kopecks(&serde_json::from_str(json).unwrap_or(json.to_owned())).into_iter().collect(),
    }
}

#[test]
fn a_damaged_message_posts_only_amounts_that_it_states() {
    let (events, _) = history(300);
    fuzz(move |random| {
        let event = events.choose(random).unwrap();
        let value = mutated(event.payload.as_bytes(), random);
        let (items, json) = (read(event.topic, &value).items, String::from_utf8_lossy(&value));
        for item in &items {
            if let Operation::Invalid { refusal, .. } = &item.operation {
                assert!(!refusal.reason.is_verbatim(), "no Russian for: {}", refusal.reason);
            }
        }
        let drafts: Vec<_> = items.iter().filter_map(|item| Some((&item.operation, item.operation.draft()?))).collect();
        for (operation, draft) in &drafts {
            let mut stated: HashSet<_> = written_amounts(json.trim_start_matches('\u{feff}')).into_iter().collect();
            if matches!(operation, Operation::Resplit(..)) {
                stated = stated.iter().flat_map(|after| stated.iter().map(move |before| after - before)).collect();
            }
            let is_stated = |entry: &wallet_domain::Entry| stated.contains(&entry.amount.kopecks().0);
            assert!(draft.transaction.entries().iter().all(is_stated), "{json}");
        }
        !drafts.is_empty()
    });
}

#[test]
fn any_spelling_of_a_number_is_read_exactly_or_refused() {
    fuzz(|random| {
        let whole = digits(random, 18).parse::<u64>().unwrap();
        let fraction = [String::new(), format!(".{}", digits(random, 2)), format!(".{}", digits(random, 40))];
        let exponent =
            [String::new(), format!("e{}", random.random_range(-20..20)), format!("E+0{}", digits(random, 1))];
        let sign = ["", "", "", "-"].choose(random).unwrap();
        let number = format!("{sign}{whole}{}{}", fraction.choose(random).unwrap(), exponent.choose(random).unwrap());
        let written = if random.random() { format!(r#""{number}""#) } else { number.clone() };

        let event = edited(referral(1, 777, "Pending", "Approved"), "777.00", &written);
        let delivery = read(event.topic, event.payload.as_bytes());
        let posted = delivery.items[0].operation.draft().map(|draft| draft.transaction.entries()[0].amount.kopecks().0);
        let exact = exact_kopecks(&number).filter(|kopecks| (1..=Amount::MAX.kopecks().0).contains(kopecks));
        assert_eq!(posted, exact, "{written}");
        posted.is_some()
    });
}
