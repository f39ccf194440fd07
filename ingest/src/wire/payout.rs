use uuid::Uuid;
use wallet_domain::{Account, Code, Concerns, Draft, Key, Operation, OperationKind, Timestamp, named_enum};

use super::{Reader, Reading, item, money::Money, shares::holders, transfer};
use crate::{
    Item,
    json::{Field, Read},
};

pub(super) const ITEMS_MAX: usize = 50_000;

named_enum! {
    enum Status {
        PendingPayment = "PendingPayment",
        Paid = "Paid",
        Rejected = "Rejected",
    }
}

named_enum! {
    enum Kind {
        AgencyCommission = "AgencyCommission",
        ReferralReward = "ReferralReward",
    }
}

/// What the items of a paid order share.
struct Order {
    id: Option<Uuid>,
    agency: Option<Uuid>,
    kind: Kind,
    paid_at: Timestamp,
}

pub(super) fn read(message: Field<'_>, reader: Reader) -> Read<Reading<'_>> {
    let [id, kind, status, paid_at, rows, tenant, version] =
        message.fields(&["Id", "Kind", "ToStatus", "PaidAt", "Items", "TenantId", "ContractVersion"])?;
    let id = id.guid().ok();
    let whole = |operation| vec![item(id, None, operation, || holders(tenant, rows))];
    let items = || {
        if status.choice::<Status>()? != Status::Paid {
            return Ok(vec![item(id, None, Ok(Operation::Ignore), Vec::new)]);
        }
        let kind = kind.choice()?;
        let listed = if rows.is_absent() { Some(Vec::new()) } else { rows.list(ITEMS_MAX)? };
        let listed = listed.ok_or_else(|| rows.malformed(format_args!("has more than {ITEMS_MAX} items")))?;
        if listed.is_empty() {
            return Err(rows.refuse(Code::UnknownEnum, "is empty or missing in a paid order"));
        }
        let order = Order { id, agency: tenant.guid().ok(), kind, paid_at: paid_at.time()? };
        Ok((0..).zip(listed).map(|(index, row)| Item { index: Some(index), ..order.item(row, reader) }).collect())
    };
    Ok(Reading { id, contract_version: version.given(), items: items().unwrap_or_else(|refusal| whole(Err(refusal))) })
}

impl Order {
    fn item(&self, row: Field<'_>, reader: Reader) -> Item {
        let [id, recipient, amount] = match row.fields(&["PayoutOrderItemId", "RecipientUserId", "Amount"]) {
            Ok(fields) => fields,
            Err(refusal) => return item(self.id, None, Err(refusal), Vec::new),
        };
        let key = id.guid().map(|id| Key::new(OperationKind::PayoutDebit, id));
        let operation = || {
            let money = Money::read(amount)?;
            let currency = reader.currency(&money, [])?;
            let (amount, user) = (money.amount()?, recipient.guid()?);
            let (account, agent) = match self.kind {
                // The agency pays its agents, so it is their balance that goes down.
                Kind::AgencyCommission => (Account::Agent(user), Some(user)),
                Kind::ReferralReward => (Account::Referral(user), None),
            };
            Ok(Operation::Post(Draft {
                key: key.clone()?,
                occurred_at: self.paid_at,
                transaction: transfer(account, Account::Settlement, amount)?,
                concerns: Concerns {
                    currency: Some(currency),
                    agency: self.agency,
                    agent,
                    payout_order: self.id,
                    ..Concerns::default()
                },
            }))
        };
        let (operation, key) = (operation(), key.ok());
        let named = || recipient.guid().into_iter().chain(self.agency).collect();
        item(key.map(|key| key.source).or(self.id), key, operation, named)
    }
}
