//! From a message's bytes to what it says. Spellings are read as the wallet reads them.

use kernel_messages::{Mapped, Mapping, json::Field};
use kernel_values::{FieldFault, phrase};
use rewards_domain::{
    Code, Kopecks, Result,
    incoming::{Bond, Fixation, Incoming, Layout, LayoutKind, Membership, Opening, Sale},
    net::{EventKey, Holder, WalletEntry},
    property::Property,
};
use rust_decimal::Decimal;
use uuid::Uuid;

use crate::Topic;

enum Unreadable {
    Malformed(FieldFault),
    Currency(FieldFault),
}

impl From<FieldFault> for Unreadable {
    fn from(fault: FieldFault) -> Self {
        Self::Malformed(fault)
    }
}

type Read<T> = Result<T, Unreadable>;

pub fn decode(topic: Topic, value: Option<&[u8]>, mapping: Option<&Mapping>, currency_id: Uuid) -> Result<Incoming> {
    if value.is_none() && !topic.must_keep_all() {
        return Ok(Incoming::Tombstone);
    }
    let read = || {
        let json = kernel_messages::json_of(value, mapping)?;
        let message = Field::root(&json).mapped(mapping);
        match topic {
            Topic::DealCompleted => completed_deal(message, currency_id),
            Topic::DealCancelled => cancelled_deal(message),
            Topic::Bonds => bond(message),
            Topic::Fixations => fixation(message),
            Topic::Memberships => membership(message),
            Topic::Wallet => wallet_entry(message).map(Incoming::WalletEntry),
            Topic::Layouts => layout(LayoutKind::Layout, message.fields(&["LayoutId", "DeveloperCompanyId"])?),
            Topic::LayoutGroups => {
                layout(LayoutKind::LayoutGroup, message.fields(&["LayoutGroupId", "DeveloperCompanyId"])?)
            }
        }
    };
    read().map_err(|unreadable| match unreadable {
        Unreadable::Malformed(fault) => Code::Malformed.because(fault),
        Unreadable::Currency(fault) => Code::CurrencyMismatch.because(fault),
    })
}

impl Mapped for Topic {
    const SERVICE: &str = "rewards";

    /// The wallet is no foreign producer.
    fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|topic| *topic != Self::Wallet)
    }

    fn named(name: &str) -> Result<Self, String> {
        let is_ours = || format!("{name} is the wallet's own topic, and takes no mapping");
        Some(Self::find(name)?).filter(|topic| *topic != Self::Wallet).ok_or_else(is_ours)
    }

    fn fields(self) -> &'static str {
        match self {
            Self::DealCompleted => {
                "DealId DeveloperCompanyId AgencyCompanyId AgentUserId InvestorUserId PropertyObjectId CompletedAt \
                 PropertyType LayoutId LayoutGroupId Rooms AreaTotalM2 BasePrice FinalPrice Amount CurrencyId \
                 CurrencySnapshot Code"
            }
            Self::DealCancelled => "DealId CancelledAt",
            Self::Bonds => "BondId PartnerUserId InvestorUserId CreatedAt ClosedAt",
            Self::Fixations => "FixationId AgentUserId ApprovedAt",
            Self::Memberships => "AgentUserId AgencyCompanyId ChangedAt",
            Self::Layouts => "LayoutId DeveloperCompanyId",
            Self::LayoutGroups => "LayoutGroupId DeveloperCompanyId",
            Self::Wallet => "",
        }
    }

    fn choices(self, plain_field: &str) -> Option<Vec<&'static str>> {
        match plain_field {
            "code" => Some(vec!["RUB"]),
            "propertytype" => Some(Vec::new()),
            _ => None,
        }
    }
}

fn optional<'a, T>(field: Field<'a>, read: fn(&Field<'a>) -> Result<T, FieldFault>) -> Result<Option<T>, FieldFault> {
    field.given().as_ref().map(read).transpose()
}

fn completed_deal(message: Field<'_>, currency_id: Uuid) -> Read<Incoming> {
    let [id, developer, agency, agent, investor, object, at, kind, layout, group, rooms, area, base_price, final_price] =
        message.fields(&[
            "DealId",
            "DeveloperCompanyId",
            "AgencyCompanyId",
            "AgentUserId",
            "InvestorUserId",
            "PropertyObjectId",
            "CompletedAt",
            "PropertyType",
            "LayoutId",
            "LayoutGroupId",
            "Rooms",
            "AreaTotalM2",
            "BasePrice",
            "FinalPrice",
        ])?;
    let deal_id = id.guid()?;
    let sale = Sale {
        developer_id: developer.guid()?,
        agency_id: agency.guid()?,
        agent_id: optional(agent, Field::guid)?,
        investor_id: investor.guid()?,
        completed_at: at.time()?,
        property_id: Some(object.guid()?),
        property: Property {
            kind: name(&kind)?,
            layout_id: optional(layout, Field::guid)?,
            layout_group_id: optional(group, Field::guid)?,
            rooms: optional(rooms, count)?,
            area: decimal(&area)?,
            base_price: price(base_price, currency_id)?,
            final_price: price(final_price, currency_id)?,
        },
    };
    Ok(Incoming::DealCompleted { deal_id, sale })
}

fn name(field: &Field<'_>) -> Result<String, FieldFault> {
    Some(field.word()?.trim().replace('\0', "\u{fffd}"))
        .filter(|name| !name.is_empty())
        .ok_or_else(|| field.malformed(phrase!("is-empty")))
}

fn count(field: &Field<'_>) -> Result<i64, FieldFault> {
    let whole = Some(decimal(field)?).filter(Decimal::is_integer).and_then(|number| number.try_into().ok());
    whole.ok_or_else(|| field.malformed(phrase!("is-not-whole-number")))
}

fn decimal(field: &Field<'_>) -> Result<Decimal, FieldFault> {
    let text = field.text_or_json()?;
    let number =
        if text.contains(['e', 'E']) { Decimal::from_scientific(&text) } else { Decimal::from_str_exact(&text) };
    number
        .ok()
        .filter(|number| *number >= Decimal::ZERO && !text.contains('_'))
        .ok_or_else(|| field.malformed(phrase!("is-not-number-from-0")))
}

/// The snapshot's code says what the currency is. Without one, only the ruble's own id does.
fn price(field: Field<'_>, ruble_id: Uuid) -> Read<Kopecks> {
    let [amount, currency_id, snapshot] = field.fields(&["Amount", "CurrencyId", "CurrencySnapshot"])?;
    let value = Kopecks::parse_rubles(&amount.text_or_json()?).map_err(|fault| amount.malformed(fault))?;
    let code = optional(snapshot, |snapshot| snapshot.fields(&["Code"]))?.and_then(|[code]| code.given());
    match (currency_id.guid()?, code) {
        (_, Some(code)) if code.word()?.eq_ignore_ascii_case("RUB") => Ok(value),
        (_, Some(code)) => Err(Unreadable::Currency(code.malformed(phrase!("is-not-rub")))),
        (id, None) if id == ruble_id => Ok(value),
        (_, None) => Err(Unreadable::Currency(currency_id.malformed(phrase!("is-not-rubles-and-no-snapshot")))),
    }
}

fn cancelled_deal(message: Field<'_>) -> Read<Incoming> {
    let [id, at] = message.fields(&["DealId", "CancelledAt"])?;
    Ok(Incoming::DealCancelled { deal_id: id.guid()?, at: at.time()? })
}

fn bond(message: Field<'_>) -> Read<Incoming> {
    let [id, partner, investor, created, closed] =
        message.fields(&["BondId", "PartnerUserId", "InvestorUserId", "CreatedAt", "ClosedAt"])?;
    let (id, closed_at) = (id.guid()?, optional(closed, Field::time)?);
    let is_only_closing = closed_at.is_some() && [partner, investor, created].iter().any(Field::is_absent);
    let opening = match is_only_closing {
        true => None,
        false => {
            Some(Opening { partner_id: partner.guid()?, investor_id: investor.guid()?, created_at: created.time()? })
        }
    };
    Ok(Incoming::Bond(Bond { id, opening, closed_at }))
}

fn fixation(message: Field<'_>) -> Read<Incoming> {
    let [id, agent, at] = message.fields(&["FixationId", "AgentUserId", "ApprovedAt"])?;
    Ok(Incoming::Fixation(Fixation { id: id.guid()?, agent_id: agent.guid()?, approved_at: at.time()? }))
}

fn membership(message: Field<'_>) -> Read<Incoming> {
    let [agent, agency, at] = message.fields(&["AgentUserId", "AgencyCompanyId", "ChangedAt"])?;
    Ok(Incoming::Membership(Membership {
        agent_id: agent.guid()?,
        agency_id: optional(agency, Field::guid)?,
        changed_at: at.time()?,
    }))
}

fn layout(kind: LayoutKind, [id, developer]: [Field<'_>; 2]) -> Read<Incoming> {
    Ok(Incoming::Layout(Layout { kind, id: id.guid()?, developer_id: developer.guid()? }))
}

kernel_values::named_enum! {
    enum Cause {
        Event = "Event",
        Settlement = "Settlement",
        Manual = "Manual",
        DebtTransfer = "DebtTransfer",
    }
}

kernel_values::named_enum! {
    enum Direction {
        Debit = "Debit",
        Credit = "Credit",
    }
}

/// `None` for an account that no order pays from, a debt transfer, or a settlement of what was no event of ours. So too
/// without a `Cause`: nothing else tells a person's entry from a re-split.
fn wallet_entry(message: Field<'_>) -> Read<Option<WalletEntry>> {
    let [id, account, user, company, direction, amount, occurred_at] = message.fields(&[
        "EntryId",
        "AccountKind",
        "HolderUserId",
        "HolderCompanyId",
        "Direction",
        "Amount",
        "OccurredAt",
    ])?;
    let [cause, kind, source, share, purpose] =
        message.fields(&["Cause", "EventKind", "EventSourceId", "ShareId", "Purpose"])?;
    let id = id.guid()?;
    let Ok(holder_kind) = account.text()?.parse() else { return Ok(None) };
    let event = match optional(cause, Field::choice)? {
        Some(Cause::Manual) => None,
        Some(Cause::Settlement) if kind.is_absent() => return Ok(None),
        Some(Cause::Event | Cause::Settlement) => Some(EventKey { kind: kind.choice()?, source_id: source.guid()? }),
        Some(Cause::DebtTransfer) | None => return Ok(None),
    };
    let [value] = amount.fields(&["Value"])?;
    let amount = Kopecks::parse_rubles(&value.text_or_json()?).map_err(|fault| value.malformed(fault))?;
    Ok(Some(WalletEntry {
        id,
        holder: Holder { kind: holder_kind, id: company.given().unwrap_or(user).guid()? },
        change: if direction.choice::<Direction>()? == Direction::Debit { Kopecks(-amount.0) } else { amount },
        occurred_at: occurred_at.time()?,
        event,
        share_id: optional(share, Field::guid)?,
        purpose: optional(purpose, name)?,
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::DEFAULT_CURRENCY_ID;

    #[test]
    fn a_refusal_names_its_field() {
        let id = Uuid::from_u128(1);
        let price = json!({"Amount": 100, "CurrencyId": id, "CurrencySnapshot": {"Code": "rub"}});
        let deal = json!({
            "DealId": id, "DeveloperCompanyId": id, "AgencyCompanyId": id, "InvestorUserId": id, "PropertyObjectId": id,
            "PropertyType": "Flat", "AreaTotalM2": "5.45e1", "BasePrice": price, "final_price": price, "CompletedAt": "2026-03-16T12:00:00Z",
        });
        for (field, value, expected) in [
            ("Rooms", json!(0), None),
            ("Rooms", json!("1.5"), Some("REWARDS_MALFORMED_MESSAGE: Rooms is not a whole number")),
            ("AreaTotalM2", json!(-1), Some("REWARDS_MALFORMED_MESSAGE: AreaTotalM2 is not a number from 0")),
            ("PropertyType", json!(" "), Some("REWARDS_MALFORMED_MESSAGE: PropertyType is empty")),
            ("AgentUserId", json!(Uuid::nil()), Some("REWARDS_MALFORMED_MESSAGE: AgentUserId is the nil Guid")),
            ("BasePrice", json!({"Amount": 1, "CurrencyId": DEFAULT_CURRENCY_ID}), None),
            (
                "BasePrice",
                json!({"Amount": "0.001", "CurrencyId": id}),
                Some("REWARDS_MALFORMED_MESSAGE: BasePrice.Amount has a fraction of a kopeck"),
            ),
            (
                "BasePrice",
                json!({"Amount": 1, "CurrencyId": id}),
                Some(
                    "REWARDS_CURRENCY_MISMATCH: BasePrice.CurrencyId is not the ruble's, and no snapshot gives its code",
                ),
            ),
        ] {
            let mut deal = deal.clone();
            deal[field] = value;
            let refusal =
                decode(Topic::DealCompleted, Some(deal.to_string().as_bytes()), None, DEFAULT_CURRENCY_ID).err();
            assert_eq!(refusal.map(|refusal| refusal.to_string()).as_deref(), expected);
        }
    }
}
