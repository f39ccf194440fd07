//! From a message's bytes to what it states, field by field.

use std::sync::atomic::{AtomicU64, Ordering};

use kernel_messages::{Mapped, json_of};
use kernel_values::phrase;
use wallet_domain::{
    BadAmount, Code, Kopecks, Refusal, Stated,
    directory::{Particulars, stated_number},
    rules::{
        CurrencyCode, Distribution, Event, Money, Recipient, ShareRow,
        commission::Commission,
        compensation::{self, Compensated, Compensation},
        payout::{self, Order, OrderItem},
        payout_return::PayoutReturn,
        referral::{self, Referral},
        resplit::Resplit,
    },
};

use crate::{Message, Topic, TopicNames};

const ITEMS_MAX: usize = 50_000;

impl Mapped for Topic {
    const SERVICE: &str = "the wallet";

    fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    fn named(name: &str) -> Result<Self, String> {
        TopicNames::default().parse(name)
    }

    fn fields(self) -> &'static str {
        macro_rules! and_shared {
            ($own:literal) => {
                concat!($own, " Id ContractVersion Amount Value CurrencyId CurrencySnapshot Code")
            };
        }
        match self {
            Self::Commissions => and_shared!(
                "TenantId PlatformReceiptId PlatformReceiptNumber MoneyReceivedAt CommissionAmount Distributions \
                 DeveloperCompanyId PaymentReference DealId \
                 RecipientType RecipientUserId"
            ),
            Self::Payouts => {
                and_shared!(
                    "TenantId Kind ToStatus PaidAt Items PayoutOrderItemId RecipientUserId ShareId PayoutOrderNumber PaymentReference"
                )
            }
            Self::Referrals => and_shared!("PartnerUserId DealId Status FromStatus ToStatus ChangedAt"),
            Self::Resplits => and_shared!(
                "TenantId AdjustmentId AdjustedAt PreviousDistributions Distributions RecipientType RecipientUserId"
            ),
            Self::Compensations => and_shared!(
                "Status SettledAt AccrualId TenantId Method PlatformReceiptId Distributions RecipientType RecipientUserId \
                 ReferralId PartnerUserId"
            ),
            Self::Returns => {
                and_shared!("PayoutOrderItemId PayoutOrderId TenantId Kind RecipientUserId ShareId PaidAt ReturnedAt")
            }
        }
    }

    fn choices(self, plain_field: &str) -> Option<Vec<&'static str>> {
        Some(match (self, plain_field) {
            (_, "recipienttype") => Recipient::ALL.map(Recipient::name).into(),
            (_, "kind") => payout::Kind::ALL.map(payout::Kind::name).into(),
            (_, "code") => vec!["RUB"],
            (Self::Payouts, "tostatus") => payout::Status::ALL.map(payout::Status::name).into(),
            (Self::Referrals, "tostatus" | "status" | "fromstatus") => {
                referral::Status::ALL.map(referral::Status::name).into()
            }
            (Self::Compensations, "status") => compensation::Status::ALL.map(compensation::Status::name).into(),
            (Self::Compensations, "method") => compensation::Method::ALL.map(compensation::Method::name).into(),
            _ => return None,
        })
    }
}

type Field<'a> = kernel_messages::json::Field<'a, Refusal>;
/// With the field `ContractVersion`.
type Decoded<'a> = Stated<(Event, Field<'a>)>;

/// Fails only if the message is no JSON object at all.
pub fn decode(message: &Message) -> Stated<Event> {
    with_version(message).map(|(event, _)| event)
}

/// With whether its `ContractVersion` is another than 1.
fn with_version(message: &Message) -> Stated<(Event, bool)> {
    let mapping = message.mapping.as_deref();
    let json = json_of(message.value.as_deref(), mapping)?;
    let read = match message.topic {
        Topic::Commissions => commission,
        Topic::Payouts => order,
        Topic::Referrals => referral,
        Topic::Resplits => resplit,
        Topic::Compensations => compensation,
        Topic::Returns => payout_return,
    };
    let (event, version) = read(Field::root(&json).mapped(mapping))?;
    Ok((event, version.given().and_then(|it| it.text_or_json().ok()).is_some_and(|version| version != "1")))
}

/// Also warns of a contract version that is not known.
pub fn decode_on_arrival(message: &Message) -> Stated<Event> {
    let decoded = with_version(message);
    if matches!(decoded, Ok((_, true))) || message.header("ContractVersion").is_some_and(|version| version != b"1") {
        warn_of_contract_version(message);
    }
    decoded.map(|(event, _)| event)
}

fn commission(message: Field<'_>) -> Decoded<'_> {
    let [id, deal, tenant, receipt, number, payer, reference, received_at, amount, distributions, version] = message
        .fields(&[
            "Id",
            "DealId",
            "TenantId",
            "PlatformReceiptId",
            "PlatformReceiptNumber",
            "DeveloperCompanyId",
            "PaymentReference",
            "MoneyReceivedAt",
            "CommissionAmount",
            "Distributions",
            "ContractVersion",
        ])?;
    let commission = Commission {
        id: id.guid(),
        deal: deal.given().and_then(|it| it.guid().ok()),
        agency: tenant.guid(),
        receipt: receipt.guid().ok(),
        particulars: Particulars {
            number: number_in(number),
            payer: payer.given().and_then(|it| it.guid().ok()),
            reference: number_in(reference),
        },
        received_at: received_at.time(),
        amount: money(amount),
        distribution: distribution(distributions),
    };
    Ok((Event::Commission(commission), version))
}

fn number_in(field: Field<'_>) -> Option<String> {
    stated_number(&field.given()?.text_or_json().ok().filter(|text| !text.starts_with(['{', '[']))?)
}

fn order(message: Field<'_>) -> Decoded<'_> {
    let [id, kind, status, paid_at, items, tenant, number, reference, version] = message.fields(&[
        "Id",
        "Kind",
        "ToStatus",
        "PaidAt",
        "Items",
        "TenantId",
        "PayoutOrderNumber",
        "PaymentReference",
        "ContractVersion",
    ])?;
    let listed =
        || items.list(ITEMS_MAX)?.ok_or_else(|| items.malformed(phrase!("has-more-than-items", most = ITEMS_MAX)));
    let order = Order {
        id: id.guid().ok(),
        agency: tenant.guid().ok(),
        particulars: Particulars { number: number_in(number), payer: None, reference: number_in(reference) },
        status: status.choice(),
        kind: kind.choice(),
        paid_at: paid_at.time(),
        items: if items.is_absent() { Ok(Vec::new()) } else { listed().map(|it| it.into_iter().map(item).collect()) },
    };
    Ok((Event::Payout(order), version))
}

fn item(item: Field<'_>) -> Stated<OrderItem> {
    let [id, recipient, amount, share] = item.fields(&["PayoutOrderItemId", "RecipientUserId", "Amount", "ShareId"])?;
    let share = share.given().and_then(|it| it.guid().ok());
    Ok(OrderItem { id: id.guid(), recipient: recipient.guid(), amount: money(amount), share })
}

fn payout_return(message: Field<'_>) -> Decoded<'_> {
    let [order, tenant, kind, paid_at, returned_at, version] =
        message.fields(&["PayoutOrderId", "TenantId", "Kind", "PaidAt", "ReturnedAt", "ContractVersion"])?;
    let returned = PayoutReturn {
        item: item(message)?,
        order: order.guid().ok(),
        agency: tenant.guid().ok(),
        kind: kind.choice(),
        paid_at: paid_at.time(),
        returned_at: returned_at.given().map(|it| it.time()),
    };
    Ok((Event::Return(returned), version))
}

fn compensation(message: Field<'_>) -> Decoded<'_> {
    let [id, status, settled_at, amount, referral, partner, version] =
        message.fields(&["Id", "Status", "SettledAt", "Amount", "ReferralId", "PartnerUserId", "ContractVersion"])?;
    let [accrual, tenant, method, receipt, distributions] =
        message.fields(&["AccrualId", "TenantId", "Method", "PlatformReceiptId", "Distributions"])?;
    let of = if referral.is_absent() {
        Compensated::Commission {
            accrual: accrual.guid(),
            agency: tenant.guid(),
            method: method.choice(),
            receipt: receipt.guid(),
            distribution: distribution(distributions),
        }
    } else {
        Compensated::Referral { id: referral.guid(), partner: partner.guid() }
    };
    let compensation = Compensation {
        id: id.guid(),
        status: status.choice(),
        settled_at: settled_at.time(),
        amount: money(amount),
        of,
    };
    Ok((Event::Compensation(compensation), version))
}

fn referral(message: Field<'_>) -> Decoded<'_> {
    let [id, deal, partner, amount, status, from, to, changed_at, version] = message.fields(&[
        "Id",
        "DealId",
        "PartnerUserId",
        "Amount",
        "Status",
        "FromStatus",
        "ToStatus",
        "ChangedAt",
        "ContractVersion",
    ])?;
    let is_created_event = to.is_absent() && status.choice() == Ok(referral::Status::Pending);
    let referral = Referral {
        id: id.guid(),
        deal: deal.given().and_then(|it| it.guid().ok()),
        partner: partner.guid(),
        amount: money(amount),
        from: from.choice(),
        to: (!is_created_event).then(|| to.choice()),
        changed_at: changed_at.time(),
    };
    Ok((Event::Referral(referral), version))
}

fn resplit(message: Field<'_>) -> Decoded<'_> {
    let [accrual, id, tenant, adjusted_at, previous, current, version] = message.fields(&[
        "Id",
        "AdjustmentId",
        "TenantId",
        "AdjustedAt",
        "PreviousDistributions",
        "Distributions",
        "ContractVersion",
    ])?;
    let resplit = Resplit {
        id: id.guid(),
        accrual: accrual.guid(),
        agency: tenant.guid(),
        adjusted_at: adjusted_at.time(),
        previous: distribution(previous),
        current: distribution(current),
    };
    Ok((Event::Resplit(resplit), version))
}

/// A list past the limit is read as empty, which is as wrong.
fn distribution(list: Field<'_>) -> Distribution {
    let row = |row: Field<'_>| {
        let [recipient, user, amount] = row.fields(&["RecipientType", "RecipientUserId", "Amount"])?;
        Ok(ShareRow { recipient: recipient.choice(), user: user.given().map(|it| it.guid()), amount: money(amount) })
    };
    let rows = list.list(ITEMS_MAX).map(|rows| rows.unwrap_or_default().into_iter().map(row).collect());
    Distribution { at: list.path(), rows }
}

/// `{"Value": 1234.50, "CurrencyId": "…", "CurrencySnapshot": {"Code": "RUB"}}`
fn money(field: Field<'_>) -> Stated<Money> {
    let [value, currency_id, snapshot] = field.fields(&["Value", "CurrencyId", "CurrencySnapshot"])?;
    Ok(Money { at: field.path(), value: kopecks(value), currency_id: currency_id.guid(), code: code(snapshot) })
}

fn kopecks(value: Field<'_>) -> Stated<Kopecks> {
    let code = |fault| if fault == BadAmount::NotANumber { Code::Malformed } else { Code::InvalidAmount };
    Kopecks::parse_rubles(&value.text_or_json()?).map_err(|fault| code(fault).at(value.path(), fault))
}

fn code(snapshot: Field<'_>) -> Stated<CurrencyCode> {
    let Some(snapshot) = snapshot.given() else { return Ok(CurrencyCode::NoSnapshot) };
    let Some(code) = snapshot.fields(&["Code"])?[0].given() else { return Ok(CurrencyCode::NoCode) };
    Ok(if code.word()?.eq_ignore_ascii_case("RUB") { CurrencyCode::Rub } else { CurrencyCode::Other })
}

/// Once a producer has moved on, every message has the new version: the 1st, 2nd, 4th, 8th… is logged.
fn warn_of_contract_version(message: &Message) {
    static SEEN: [AtomicU64; Topic::ALL.len()] = [const { AtomicU64::new(0) }; Topic::ALL.len()];
    let so_far = SEEN[message.topic as usize].fetch_add(1, Ordering::Relaxed) + 1;
    if so_far.is_power_of_two() {
        tracing::warn!(origin = %message.origin, so_far, "ContractVersion is not 1; the message is read as version 1");
    }
}
