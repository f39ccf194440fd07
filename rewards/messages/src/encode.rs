//! From a change's events to their JSON. Amounts are numbers written digit for digit, never by way of a float.

use kernel_messages::Money;
use rewards_domain::{
    CancelReason, Event, Kopecks, Meta, Percent, Timestamp,
    accrual::{Accrual, AccrualStatus, Parties, Recipient},
    compensation::{Compensation, CompensationStatus, Method},
    given::Number,
    order::{Item, Order, OrderKind, OrderStatus},
    payout_return::Returned,
    referral::{Referral, ReferralStatus},
    rule::{Basis, Rule, RuleStatus},
};
use serde::Serialize;
use uuid::Uuid;

use crate::OutTopic;

pub struct Encoded {
    pub topic: OutTopic,
    pub key: Uuid,
    pub payload: String,
}

/// Structs whose fields are spelled as the platform spells them.
macro_rules! payloads {
    ($($name:ident $(<$life:lifetime>)? { $($(#[$meta:meta])* $field:ident: $type:ty,)+ })+) => {$(
        #[derive(Serialize)]
        #[serde(rename_all = "PascalCase")]
        struct $name $(<$life>)? { $($(#[$meta])* $field: $type,)+ }
    )+};
}

payloads! {
    RuleSet<'a> { developer_company_id: Uuid, rules: Vec<RuleState<'a>>, changed_at: Timestamp, }
    RuleState<'a> {
        id: Uuid, version: i64, developer_company_id: Uuid, status: RuleStatus, name: &'a str, basis: Basis, percent: Percent,
        priority: i64, effective_from: Timestamp, effective_to: Option<Timestamp>, conditions: Conditions<'a>, changed_at: Timestamp,
    }
    Conditions<'a> {
        property_types: Option<&'a [String]>, layout_ids: Option<&'a [Uuid]>, layout_group_ids: Option<&'a [Uuid]>,
        rooms: Option<&'a [i64]>, area_from: Option<Number>, area_to: Option<Number>,
    }
    AccrualState {
        id: Uuid, version: i64, tenant_id: Uuid, deal_id: Uuid, developer_company_id: Uuid, agent_user_id: Uuid,
        commission_amount: Money, changed_at: Timestamp,
    }
    AccrualCreated { status: AccrualStatus, reward_rule_id: Option<Uuid>, completed_at: Timestamp, replaces_id: Option<Uuid>, }
    AccrualMoved { from_status: AccrualStatus, to_status: AccrualStatus, agent_amount: Option<Money>, cancel_reason: Option<CancelReason>, }
    MoneyReceived<'a> {
        platform_receipt_id: Uuid, platform_receipt_number: &'a str, payment_reference: Option<&'a str>,
        money_received_at: Option<Timestamp>, distributions: [Row; 3],
    }
    Resplit { adjustment_id: Uuid, adjusted_at: Timestamp, previous_distributions: [Row; 3], distributions: [Row; 3], }
    Row { id: Uuid, recipient_type: Recipient, recipient_user_id: Option<Uuid>, amount: Money, }
    ReferralState {
        id: Uuid, version: i64, deal_id: Uuid, partner_user_id: Uuid, amount: Money, replaces_id: Option<Uuid>, changed_at: Timestamp,
    }
    ReferralCreated { status: ReferralStatus, }
    ReferralMoved { from_status: ReferralStatus, to_status: ReferralStatus, cancel_reason: Option<CancelReason>, }
    OrderMoved {
        id: Uuid, version: i64, tenant_id: Uuid, kind: OrderKind, from_status: OrderStatus, to_status: OrderStatus,
        payout_order_number: Option<String>, payment_reference: Option<String>,
        paid_at: Option<Timestamp>, changed_at: Timestamp, items: Vec<OrderItem>,
    }
    OrderItem { payout_order_item_id: Uuid, recipient_user_id: Uuid, amount: Money, share_id: Uuid, }
    PayoutReturned { payout_order_id: Uuid, tenant_id: Uuid, kind: OrderKind, paid_at: Timestamp, returned_at: Option<Timestamp>, changed_at: Timestamp, }
    CompensationState {
        id: Option<Uuid>, compensation_id: Uuid, status: CompensationStatus, settled_at: Option<Timestamp>, deal_id: Uuid,
        amount: Money, changed_at: Timestamp,
    }
    OfCommission {
        accrual_id: Uuid, tenant_id: Option<Uuid>, method: Option<Method>, platform_receipt_id: Option<Uuid>, distributions: [Row; 3],
    }
    OfReferral { referral_id: Uuid, partner_user_id: Uuid, }
}

/// An entity's state, and what has happened to it, as one object.
fn json(state: impl Serialize, news: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Both<A, B> {
        #[serde(flatten)]
        state: A,
        #[serde(flatten)]
        news: B,
        #[serde(rename = "ContractVersion")]
        version: u8,
    }
    serde_json::to_string(&Both { state, news, version: 1 }).expect("an event is plain data")
}

pub fn encode(event: &Event, currency_id: Uuid) -> Encoded {
    let to = Encoder { currency_id };
    let (topic, key, payload) = match *event {
        Event::ActiveRules { developer_id, ref rules, at } => {
            let set =
                RuleSet { developer_company_id: developer_id, rules: rules.iter().map(rule).collect(), changed_at: at };
            (OutTopic::ActiveRules, developer_id, json(set, ()))
        }
        Event::RuleChanged(ref it) => (OutTopic::RuleChanged, it.meta.id, json(rule(it), ())),
        Event::AccrualCreated(ref it) => {
            let reward_rule_id = it.pricing.rule.as_ref().map(|rule| rule.id);
            let news = AccrualCreated {
                status: it.status,
                reward_rule_id,
                completed_at: it.parties.completed_at,
                replaces_id: it.replaces_id,
            };
            (OutTopic::AccrualCreated, it.meta.id, json(to.accrual(it), news))
        }
        Event::AccrualMoved { accrual: ref it, from } => {
            let agent_amount = it.agent_amount.map(|share| to.money(share));
            let news =
                AccrualMoved { from_status: from, to_status: it.status, agent_amount, cancel_reason: it.cancel_reason };
            (OutTopic::AccrualMoved, it.meta.id, json(to.accrual(it), news))
        }
        Event::MoneyReceived { accrual: ref it, receipt_id, ref receipt_number, ref reference } => {
            let news = MoneyReceived {
                platform_receipt_id: receipt_id,
                platform_receipt_number: receipt_number,
                payment_reference: reference.as_deref(),
                money_received_at: it.received_at,
                distributions: to.rows(it, it.agent_amount.unwrap_or_default()),
            };
            (OutTopic::MoneyReceived, it.meta.id, json(to.accrual(it), news))
        }
        Event::Resplit { accrual: ref it, adjustment_id, agent_amount_before } => {
            let news = Resplit {
                adjustment_id,
                adjusted_at: it.meta.updated_at,
                previous_distributions: to.rows(it, agent_amount_before),
                distributions: to.rows(it, it.agent_amount.unwrap_or_default()),
            };
            (OutTopic::Resplit, it.meta.id, json(to.accrual(it), news))
        }
        Event::ReferralCreated(ref it) => {
            (OutTopic::Referrals, it.meta.id, json(to.referral(it), ReferralCreated { status: it.status }))
        }
        Event::ReferralMoved { referral: ref it, from, at } => {
            let news = ReferralMoved { from_status: from, to_status: it.status, cancel_reason: it.cancel_reason };
            (OutTopic::Referrals, it.meta.id, json(ReferralState { changed_at: at, ..to.referral(it) }, news))
        }
        Event::OrderMoved { ref order, from } => (OutTopic::Orders, order.meta.id, json(to.order(order, from), ())),
        Event::Compensated { compensation: ref it, receipt_id } => {
            (OutTopic::Compensations, it.share_id, to.compensation(it, receipt_id))
        }
        Event::Returned(Returned { order_id, kind, company_id, ref item, paid_at, returned_at, changed_at }) => {
            let news = PayoutReturned {
                payout_order_id: order_id,
                tenant_id: company_id,
                kind,
                paid_at,
                returned_at,
                changed_at,
            };
            (OutTopic::Returns, item.share_id, json(to.item(item), news))
        }
    };
    Encoded { topic, key, payload }
}

fn rule(rule: &Rule) -> RuleState<'_> {
    let Rule {
        meta: Meta { id, version, updated_at, .. }, developer_id, status, basis, percent, priority, period, ..
    } = *rule;
    let own = &rule.conditions;
    let conditions = Conditions {
        property_types: own.property_types.as_deref(),
        layout_ids: own.layout_ids.as_deref(),
        layout_group_ids: own.layout_group_ids.as_deref(),
        rooms: own.rooms.as_deref(),
        area_from: own.area_from,
        area_to: own.area_to,
    };
    RuleState {
        id,
        version,
        developer_company_id: developer_id,
        status,
        name: &rule.name,
        basis,
        percent,
        priority,
        effective_from: period.effective_from,
        effective_to: period.effective_to,
        conditions,
        changed_at: updated_at,
    }
}

struct Encoder {
    currency_id: Uuid,
}

impl Encoder {
    fn money(&self, value: Kopecks) -> Money {
        Money::rubles(value, Some(self.currency_id))
    }

    fn accrual(&self, it: &Accrual) -> AccrualState {
        let (Meta { id, version, updated_at: changed_at, .. }, commission_amount) = (&it.meta, self.money(it.amount));
        let Parties {
            deal_id, developer_id: developer_company_id, agency_id: tenant_id, agent_id: agent_user_id, ..
        } = it.parties;
        AccrualState {
            id: *id,
            version: *version,
            tenant_id,
            deal_id,
            developer_company_id,
            agent_user_id,
            commission_amount,
            changed_at: *changed_at,
        }
    }

    fn rows(&self, accrual: &Accrual, agent_amount: Kopecks) -> [Row; 3] {
        accrual.rows_with(agent_amount).map(|row| self.row(accrual.meta.id, row, accrual.parties.agent_id))
    }

    fn row(&self, accrual_id: Uuid, (recipient_type, amount): (Recipient, Kopecks), agent_id: Uuid) -> Row {
        let recipient_user_id = (recipient_type == Recipient::Agent).then_some(agent_id);
        Row { id: recipient_type.row_id(accrual_id), recipient_type, recipient_user_id, amount: self.money(amount) }
    }

    fn compensation(&self, it: &Compensation, platform_receipt_id: Option<Uuid>) -> String {
        let state = CompensationState {
            id: it.settlement.as_ref().map(|it| it.wallet_id),
            compensation_id: it.meta.id,
            status: it.status,
            settled_at: it.settlement.as_ref().map(|it| it.settled_at),
            deal_id: it.deal_id,
            amount: self.money(it.taken_back.amount),
            changed_at: it.meta.updated_at,
        };
        if it.is_of_a_referral() {
            return json(state, OfReferral { referral_id: it.share_id, partner_user_id: it.recipient_id });
        }
        let distributions = it.taken_back.rows().map(|row| self.row(it.share_id, row, it.recipient_id));
        let (accrual_id, tenant_id, method) = (it.share_id, it.agency_id, it.method());
        json(state, OfCommission { accrual_id, tenant_id, method, platform_receipt_id, distributions })
    }

    fn item(&self, &Item { id, share_id, recipient_id, amount, .. }: &Item) -> OrderItem {
        OrderItem { payout_order_item_id: id, recipient_user_id: recipient_id, amount: self.money(amount), share_id }
    }

    fn referral(&self, it: &Referral) -> ReferralState {
        let Referral { meta: Meta { id, version, updated_at: changed_at, .. }, basis, amount, replaces_id, .. } = *it;
        let (deal_id, partner_user_id, amount) = (basis.deal_id, basis.partner_id, self.money(amount));
        ReferralState { id, version, deal_id, partner_user_id, amount, replaces_id, changed_at }
    }

    fn order(&self, it: &Order, from_status: OrderStatus) -> OrderMoved {
        let Order { meta: Meta { id, version, updated_at: changed_at, .. }, kind, company_id, status, paid_at, .. } =
            *it;
        let items = it.paying_items().map(|item| self.item(item));
        OrderMoved {
            id,
            version,
            tenant_id: company_id,
            kind,
            from_status,
            to_status: status,
            payout_order_number: it.number.clone(),
            payment_reference: it.payment_reference.clone(),
            paid_at,
            changed_at,
            items: items.collect(),
        }
    }
}
