//! From a fact back to a message that posts it.

use kernel_messages::Money;
use serde::Serialize;
use serde_json::value::RawValue;
use uuid::Uuid;
use wallet_domain::{
    Account, Draft, Kopecks, OperationKind, Timestamp,
    rules::{
        Recipient,
        compensation::{self, Method},
        payout,
        referral::Status,
    },
};

use crate::Topic;

/// A commission's shares, in the order of [`Recipient::ALL`].
pub type Split = [Kopecks; 3];

#[allow(clippy::large_enum_variant, reason = "one is made at a time")]
#[derive(Serialize)]
#[serde(rename_all_fields = "PascalCase", untagged)]
enum Payload {
    Commission {
        id: Uuid,
        tenant_id: Option<Uuid>,
        platform_receipt_id: Option<Uuid>,
        money_received_at: String,
        commission_amount: Money,
        distributions: [Row; 3],
    },
    Order {
        id: Option<Uuid>,
        tenant_id: Option<Uuid>,
        kind: Option<&'static str>,
        to_status: &'static str,
        paid_at: String,
        items: [Item; 1],
    },
    Referral {
        id: Option<Uuid>,
        partner_user_id: Option<Uuid>,
        amount: Money,
        from_status: &'static str,
        to_status: &'static str,
        changed_at: String,
    },
    Resplit {
        id: Option<Uuid>,
        adjustment_id: Uuid,
        tenant_id: Option<Uuid>,
        adjusted_at: String,
        previous_distributions: [Row; 3],
        distributions: [Row; 3],
    },
    Compensation {
        id: Uuid,
        status: &'static str,
        settled_at: String,
        amount: Money,
        accrual_id: Option<Uuid>,
        tenant_id: Option<Uuid>,
        method: &'static str,
        platform_receipt_id: Option<Uuid>,
        distributions: [Row; 3],
        referral_id: Option<Uuid>,
        partner_user_id: Option<Uuid>,
    },
    Return {
        payout_order_item_id: Uuid,
        recipient_user_id: Option<Uuid>,
        amount: Money,
        share_id: Option<Uuid>,
        payout_order_id: Option<Uuid>,
        tenant_id: Option<Uuid>,
        kind: Option<&'static str>,
        paid_at: String,
        returned_at: Option<String>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    recipient_type: &'static str,
    recipient_user_id: Option<Uuid>,
    amount: Money,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Item {
    payout_order_item_id: Uuid,
    recipient_user_id: Option<Uuid>,
    amount: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    share_id: Option<Uuid>,
}

/// `split` is that of the commission which the draft posts or re-splits, and is left as the draft leaves it. For any
/// other draft it is zeros. `paid_at` is the time of the payout that it returns. No message posts a debt transfer.
pub fn encode(draft: &Draft, split: &mut Split, paid_at: Option<Timestamp>) -> Option<(Topic, Box<RawValue>)> {
    let Draft { key, occurred_at, transaction, concerns } = draft;
    let (money, at, before) = (|value| Money::rubles(value, concerns.currency), occurred_at.to_string(), *split);
    let accounts =
        [Some(Account::PlatformRevenue), concerns.agency.map(Account::Agency), concerns.agent.map(Account::Agent)];
    for (share, account) in split.iter_mut().zip(accounts) {
        share.0 += account.map_or(0, |account| transaction.change_of(account).0);
    }
    let rows = |split: Split| {
        Recipient::ALL.map(|recipient| Row {
            recipient_type: recipient.name(),
            recipient_user_id: concerns.agent.filter(|_| recipient == Recipient::Agent),
            amount: money(split[recipient as usize]),
        })
    };
    let (holder, amount) =
        (transaction.entries().iter().find_map(|it| it.account.holder()), money(transaction.total()));
    let referral = |from: Status, to: Status| Payload::Referral {
        id: concerns.referral,
        partner_user_id: holder,
        amount,
        from_status: from.name(),
        to_status: to.name(),
        changed_at: at.clone(),
    };
    let payload = match key.kind {
        OperationKind::CommissionCredit => Payload::Commission {
            id: key.source,
            tenant_id: concerns.agency,
            platform_receipt_id: concerns.receipt,
            money_received_at: at,
            commission_amount: amount,
            distributions: rows(*split),
        },
        OperationKind::PayoutDebit => Payload::Order {
            id: concerns.payout_order,
            tenant_id: concerns.agency,
            kind: payout::Kind::of(*key, transaction).map(payout::Kind::name),
            to_status: payout::Status::Paid.name(),
            paid_at: at,
            items: [Item {
                payout_order_item_id: key.source,
                recipient_user_id: holder,
                amount,
                share_id: concerns.accrual,
            }],
        },
        OperationKind::ReferralCredit => referral(Status::Pending, Status::Approved),
        OperationKind::Correction => referral(Status::Approved, Status::Cancelled),
        OperationKind::Adjustment => Payload::Resplit {
            id: concerns.accrual,
            adjustment_id: key.source,
            tenant_id: concerns.agency,
            adjusted_at: at,
            previous_distributions: rows(before),
            distributions: rows(*split),
        },
        OperationKind::Compensation | OperationKind::CompensationReversal => Payload::Compensation {
            id: key.source,
            status: key.kind.undoes().map_or(compensation::Status::Settled, |_| compensation::Status::Reversed).name(),
            settled_at: at,
            amount,
            accrual_id: concerns.accrual,
            tenant_id: concerns.agency,
            method: Method::of(concerns).name(),
            platform_receipt_id: concerns.receipt,
            distributions: rows(split.map(|share| Kopecks(share.0.abs()))),
            referral_id: concerns.referral,
            partner_user_id: concerns.referral.and(holder),
        },
        OperationKind::PayoutReturn => Payload::Return {
            payout_order_item_id: key.source,
            recipient_user_id: holder,
            amount,
            share_id: concerns.accrual,
            payout_order_id: concerns.payout_order,
            tenant_id: concerns.agency,
            kind: payout::Kind::of(*key, transaction).map(payout::Kind::name),
            paid_at: paid_at.unwrap_or(*occurred_at).to_string(),
            returned_at: concerns.purpose.is_none().then_some(at),
        },
        OperationKind::DebtIncurred | OperationKind::DebtRepaid => return None,
    };
    Some((Topic::of(key.kind)?, serde_json::value::to_raw_value(&payload).expect("a message is plain data")))
}
