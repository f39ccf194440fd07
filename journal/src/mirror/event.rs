//! A fact as an event of KurrentDB.

use kurrentdb::{EventData, RecordedEvent};
use uuid::Uuid;

use crate::{Damage, Hash, PortableFact, Record};

/// The same fact always gets the same id, by which the server knows an append that is repeated.
fn id_of(Hash(hash): Hash) -> Uuid {
    Uuid::new_v8(std::array::from_fn(|at| hash[at]))
}

/// With its size, as the server counts it against the limit of an append.
pub(super) fn from_record(record: &Record) -> (EventData, usize) {
    let (kind, fact) = (record.fact.key.kind.name(), PortableFact::from(record));
    let json = serde_json::value::to_raw_value(&fact).expect("a fact is plain data");
    let event = EventData::json(kind, &json).expect("it is JSON already");
    (event.id(id_of(record.hash)), json.get().len() + 2 * kind.len())
}

/// Its hash is taken on trust until it is held against the journal or the chain.
pub(super) fn to_record(event: &RecordedEvent) -> Result<Record, Damage> {
    let position = event.revision.cast_signed().saturating_add(1);
    // serde's own message would quote the value, which may be an amount.
    let fact: PortableFact = event.as_json().map_err(|_| Damage::at(position, "the event is not a wallet's fact"))?;
    if fact.position != position {
        return Err(Damage::at(position, format!("the event holds the fact of position {}", fact.position)));
    }
    let record = Record::try_from(fact)?;
    if event.event_type != record.fact.key.kind.name() || event.id != id_of(record.hash) {
        return Err(Damage::at(position, "the event's type or id does not follow from its fact"));
    }
    Ok(record)
}
