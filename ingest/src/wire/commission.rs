use wallet_domain::{Account, Code, Concerns, Draft, Entry, Key, Kopecks, Operation, OperationKind, Transaction};

use super::{
    Reader, Reading, item,
    money::Money,
    shares::{Shares, holders},
};
use crate::json::{Field, Read};

pub(super) fn read(message: Field<'_>, reader: Reader) -> Read<Reading<'_>> {
    let [id, tenant, receipt, received_at, amount, distributions, version] = message.fields(&[
        "Id",
        "TenantId",
        "PlatformReceiptId",
        "MoneyReceivedAt",
        "CommissionAmount",
        "Distributions",
        "ContractVersion",
    ])?;
    let id = id.guid();
    let key = |id| Key::new(OperationKind::CommissionCredit, id);
    let operation = || {
        let shares = Shares::read(distributions)?;
        let money = Money::read(amount)?;
        let total = money.kopecks()?;
        if shares.total() != total {
            return Err(distributions.refuse(Code::SumMismatch, "does not add up to CommissionAmount"));
        }
        if total == Kopecks::ZERO {
            return Ok(Operation::Ignore);
        }
        let currency = reader.currency(&money, &shares.money)?;
        let (accrual, agency) = (id.clone()?, tenant.guid()?);
        let changes = [
            (Account::Settlement, Kopecks(-total.0)),
            (Account::Revenue, shares.platform),
            (Account::Agency(agency), shares.agency),
            (Account::Agent(shares.agent_id), shares.agent),
        ];
        // A share of zero is no amount, and so makes no entry.
        let entries = changes.into_iter().filter_map(|(account, change)| Entry::changing(account, change).ok());
        Ok(Operation::Post(Draft {
            key: key(accrual),
            occurred_at: received_at.time()?,
            transaction: Transaction::new(entries.collect()).map_err(|fault| distributions.malformed(fault))?,
            concerns: Concerns {
                currency: Some(currency),
                agency: Some(agency),
                agent: Some(shares.agent_id),
                accrual: Some(accrual),
                receipt: receipt.guid().ok(),
                ..Concerns::default()
            },
        }))
    };
    let (operation, id) = (operation(), id.ok());
    let items = vec![item(id, id.map(key), operation, || holders(tenant, distributions))];
    Ok(Reading { id, contract_version: version.given(), items })
}
