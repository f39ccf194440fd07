//! What can be done about a row of a comparison with the bank.

use kernel_pages::{Value, with};
use kernel_store::ReadTx;
use kernel_values::{text, words};
use serde_json::Value as Json;
use wallet_audit::account_called;
use wallet_domain::{Account, bank::Line};
use wallet_operations::{Adjust, DecideLines};
use wallet_posting::bank::statements;

use super::{bank_file, request::ConsoleRequest};
use crate::error::Result;

/// The ids that a tick on it stands for: its own, and those of what it was held against.
pub fn pick(r: &ConsoleRequest, row: &Json) -> Option<String> {
    let own = match row["result"].as_str() {
        _ if r.path() != "/console/statements" || !r.may::<DecideLines>() => None,
        Some("matched" | "set-aside") => None,
        Some(_) => row["lineId"].as_str(),
        None => row["decisionId"].as_str(),
    };
    let others = row["walletLineIds"].as_array().into_iter().flatten().filter_map(Json::as_str);
    Some(Vec::from_iter([own?].into_iter().chain(others)).join(" "))
}

/// No amount is in its address: that names a saved line, or a line of the file that this page was sent.
pub fn remedy(r: &ConsoleRequest, row: &Json) -> Option<Value> {
    if let Some(id) = row["requestId"].as_str().filter(|_| row["result"].is_string()) {
        return Some(Value::link(words!("open-request"), format!("/console/approvals/{id}")));
    }
    if row["result"] != "missing-in-wallet" || !row["letterId"].is_null() || !r.may::<Adjust>() {
        return None;
    }
    let address = match row["lineId"].as_str() {
        Some(id) => format!("/console/adjustments/new?savedLine={id}"),
        None => with(&format!("/console/adjustments/new?line={}", row["line"]), "draft", r.value("draft")),
    };
    Some(Value::link(words!("post-it-by-hand"), address))
}

/// The line that an adjustment's address names, with the account of its other party if the ИНН tells that.
pub async fn of_address(r: &ConsoleRequest, tx: &mut ReadTx) -> Result<Option<(Line, Option<Account>)>> {
    let line = match (r.optional("savedLine", text::guid)?, r.optional("line", text::whole)?) {
        (Some(id), _) => statements::by_ids(tx, [id]).await?.remove(&id),
        // A form that comes back has what was typed, and no longer the file.
        (None, Some(number)) if r.value("form") == "compare" => bank_file::read(r)?.line(number).cloned(),
        (None, _) => None,
    };
    let Some(line) = line else { return Ok(None) };
    let party = account_called(tx, line.inn.as_deref().unwrap_or_default()).await.ok();
    Ok(Some((line, party)))
}
