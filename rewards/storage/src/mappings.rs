//! The columns of each of the domain's types.

use std::sync::Arc;

use kernel_store::{Result, Value};
use kernel_values::Phrase;
use rewards_domain::{
    Adjustment, AdjustmentKind, CancelReason, Code, DatedBy, Day, Hold, Kopecks, Meta, Percent, Period, Refusal, Step,
    Timestamp,
    accrual::{Accrual, AccrualStatus, Parties},
    compensation::{Compensation, CompensationStatus, Method, Settlement, Shares},
    deal::{Deal, Part, Unpriced},
    directory::{Label, PartyKind},
    export::{Export, ExportStatus, Language, Report},
    incoming::{Bond, Fixation, Layout, LayoutKind, Membership, Opening, Sale},
    net::{EventKey, EventKind, Holder, HolderKind, Recovery, Remains, Sums, WalletEntry},
    order::{Order, OrderKind, OrderStatus},
    payout_return::PayoutReturn,
    policy::{Override, Policy, PolicyStatus, Retention},
    pricing::{AppliedRule, Pricing},
    property::{Conditions, Property},
    receipt::{Receipt, ReceiptStatus},
    receivable::Receivable,
    referral::{Referral, ReferralBasis, ReferralStatus},
    rule::{Basis, Rule, RuleStatus},
    statistics::Statistics,
    terms::{ReferralRate, SettingStatus, Terms},
    totals::{MonthKey, PoolKey, ReceivableKey, TypeKey},
};
use rewards_messages::{Mapping, Message, OutTopic, Topic};
use rust_decimal::Decimal;
use uuid::Uuid;

use crate::{
    columns::{Cell, Columns, Reader, names_of, nulls_of, scalars, structs, unreadable},
    letters::{Letter, LetterStatus, Refused},
    outbox::Published,
    parts::{OrderItem, PolicyOverride, ReceiptCompensation, ReceiptItem},
};

scalars! {
    i64 => Int, |it| Cell::Value((*it).into()), |row, at| row.get(at);
    Uuid => Uuid, |it| Cell::Value((*it).into()), |row, at| row.get(at);
    Kopecks => Int, |it| Cell::Value((*it).into()), |row, at| row.kopecks(at);
    Timestamp => Int, |it| Cell::Value((*it).into()), |row, at| row.time(at);
    Phrase => Text, |it| Cell::Text(it.to_string()), |row, at| row.get::<&str>(at).map(Phrase::verbatim);
    String => Text, |it| Cell::Value(it.as_str().into()), |row, at| row.get(at);
    Vec<u8> => Bytes, |it| Cell::Value(it.as_slice().into()), |row, at| row.get(at);
    bool => Int, |it| Cell::Value(i64::from(*it).into()), |row, at| Ok(row.get::<i64>(at)? == 1);
    Decimal => Text, |it| Cell::Text(it.to_string()), |row, at| row.get::<&str>(at)?.parse().map_err(|_| unreadable("a number"));
    Arc<Mapping> => Text, |it| Cell::Value((&*it.text).into()), |row, at| Mapping::kept(row.get(at)?).ok_or_else(|| unreadable("a mapping"));
    Day => Text, |it| Cell::Text(it.to_string()), |row, at| row.named(at);
    Percent => Int "_ppm", |it| Cell::Value(it.ppm().into()),
        |row, at| Percent::from_ppm(row.get(at)?).ok_or_else(|| unreadable("a percentage"));
    Conditions => Text, |it| Cell::Text(serde_json::to_string(it).expect("conditions are plain data")),
        |row, at| serde_json::from_str(row.get(at)?).map_err(|_| unreadable("a rule's conditions"));
    AccrualStatus, AdjustmentKind, Basis, CancelReason, Code, ExportStatus, Language, LayoutKind, LetterStatus, OrderKind, OrderStatus,
    OutTopic, PolicyStatus, ReceiptStatus, ReferralStatus, Report, RuleStatus, Topic,
    CompensationStatus, EventKind, Hold, HolderKind, Method, Part, PartyKind, DatedBy, Recovery, SettingStatus, Unpriced
        => Text, |it| Cell::Value(it.name().into()), |row, at| row.named(at);
}

structs! {
    Meta { id, version, created_at, created_by, updated_at, updated_by }
    Period { effective_from, effective_to }
    Rule { meta, developer_id, status, name, basis, percent, priority, period, conditions }
    Policy { meta, agency_id, status, name, retention; ..overrides }
    Override { agent_id, retention }
    PolicyOverride { policy_id, place, own }
    Terms { meta, status, agency_id, points, period }
    ReferralRate { meta, status, partner_id, developer_id, percent, period }
    Deal { id, cancelled_at, sale, unpriced; ..accruals, referrals }
    Sale { developer_id, agency_id, agent_id, investor_id, property_id, property, completed_at }
    Property { kind as "property_type", layout_id, layout_group_id, rooms, area, base_price, final_price }
    Parties { deal_id, developer_id, agency_id, agent_id, completed_at }
    AppliedRule as "rule_" { id, name, basis, percent, priority }
    Pricing { rule, basis_amount, terms_id, points, fee }
    Accrual {
        meta, parties, status, amount, pricing, reason, policy_id, retention, agent_amount, confirmed_at, received_at,
        paid_at, cancel_reason, deal_cancelled, is_released, hold, taken_back, resplits, replaces_id;
        ..receipt_id, order_id, is_in_approved_order, adjustments, compensations, story
    }
    Shares as "taken_back_" { amount, fee, agent }
    Settlement { wallet_id, method, settled_at, payment_reference, deal_was_cancelled }
    Compensation {
        meta, deal_id, developer_id, share_id, agency_id, recipient_id, status, taken_back, owed_again, reason, settlement;
        ..receipt_id
    }
    ReferralBasis { deal_id, developer_id, partner_id, bond_id, has_agent, completed_at, rate_id, percent, basis_amount }
    Referral {
        meta, basis, status, amount, paid_at, cancel_reason, deal_cancelled, hold, taken_back as "taken_back_amount", replaces_id;
        ..order_id, is_in_approved_order, adjustments, compensations, lacks_commission, story
    }
    Receipt { meta, number, status, developer_id, amount, received_at, payment_reference; ..accrual_ids, compensation_ids }
    ReceiptCompensation { receipt_id, status, place, compensation_id }
    ReceiptItem { receipt_id, status, place, accrual_id }
    Order { meta, number, kind, company_id, status, shares as "amount", paid_at, payment_reference, reason; ..amount, withheld, items }
    OrderItem { id, order_id, status, place, accrual_id, referral_id, recipient_id, amount, withheld, return_id }
    PayoutReturn { meta, order_id, amount, returned_at, reason; ..item_ids }
    Holder as "holder_" { kind, id }
    EventKey as "event_" { source_id, kind }
    WalletEntry { id, holder, change, occurred_at, event, share_id, purpose }
    Remains { recovery, unpaid }
    Sums { earned, unpaid, paid, approved, by_hand }
    Export { meta, company_id, report, first_day, last_day, dated_by, lang, status, failure, kept_until }
    Step { entity_id, version, action, actor, at, reason; ..occurred_at }
    Adjustment {
        entity_id, version, kind, before as "amount_before", after as "amount_after", reason, actor, at, agent_id, agent_change
    }
    Statistics { deals_completed, deals_cancelled, accrued, paid }
    PoolKey { agency_id, agent_id, status, completed_month, received_month, paid_month }
    ReceivableKey { until_day, developer_id, since_day, confirmed_day }
    MonthKey { developer_id, month }
    TypeKey { developer_id, property_type }
    Receivable { developer_id, accruals, amount, up_to_30_days, up_to_60_days, up_to_90_days, over_90_days }
    Label { name, number, inn, kind }
    Bond { id, opening, closed_at }
    Opening { created_at, partner_id, investor_id }
    Fixation { id, agent_id, approved_at }
    Membership { agent_id, changed_at, agency_id }
    Layout { kind, id, developer_id }
    Message { topic, place, key, value, traceparent, mapping }
    Refusal { code, reason }
    Refused { hash, message, refusal, refused_at, status, deal_id, part }
    Letter { id, topic, place, refusal, refused_at, status, deal_id, part }
    Published { position, topic, key, unique as "message_id", traceparent, payload }
}

impl Columns for Retention {
    fn names(_: &str, _: &str, out: &mut Vec<String>) {
        out.extend(["retention_ppm", "retention_amount"].map(String::from));
    }

    fn nulls(each: &mut impl FnMut(Value<'static>)) {
        [Value::Int(None); 2].into_iter().for_each(each);
    }

    fn write<'a>(&'a self, out: &mut Vec<Cell<'a>>) {
        let columns = match *self {
            Self::Percent(percent) => [Some(percent.ppm()), None],
            Self::Amount(amount) => [None, Some(amount.0)],
        };
        out.extend(columns.map(|column| Cell::Value(column.into())));
    }

    fn read(from: &mut Reader<'_>) -> Result<Self> {
        let (percent, amount): (Option<_>, Option<_>) = (from.next()?, from.next()?);
        percent.map(Self::Percent).or(amount.map(Self::Amount)).ok_or_else(|| unreadable("a retention"))
    }
}
