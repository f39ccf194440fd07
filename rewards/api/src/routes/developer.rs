use rewards_service::{accruals, settings::rules};
use rewards_storage::Filter;
use uuid::Uuid;

use crate::{
    Permission::{ConfirmAccruals, ManageAccruals, ManageRules, ViewRules},
    collection::Collection,
    routing::Routes,
    selection,
    views::{AccrualView, whole},
};

pub fn add(routes: &mut Routes) {
    let own = |company| Filter::by("developer_id", company);
    Collection::<rewards_domain::rule::Rule, _> { routes, path: "developer/rules", own, view: whole }
        .read::<selection::Rules>(&[ViewRules, ManageRules], "List the reward rules")
        .create(&[ManageRules], "Draft a rule", rules::create)
        .edit(&[ManageRules], rules::edit)
        .step("activate", &[ManageRules], "Let it price deals", rules::activate)
        .step("deactivate", &[ManageRules], "Stop it from pricing deals, for now", rules::deactivate)
        .step("archive", &[ManageRules], "Stop it for good", rules::archive)
        .action("end", &[ManageRules], "Move the end of its period", rules::end)
        .action(
            "replace",
            &[ManageRules],
            "End it where a new one starts, and answer with that, active",
            async |work, target, given| rules::replace(work, target, Uuid::new_v4(), given).await,
        );

    Collection { routes, path: "developer/accruals", own, view: AccrualView::for_developer }
        .read::<selection::Accruals>(&[ConfirmAccruals, ManageAccruals], "List what the developer owes")
        .create(&[ManageAccruals], "Add an accrual by hand", accruals::create)
        .action("confirm", &[ConfirmAccruals], "Confirm it, perhaps at another amount", accruals::confirm)
        .action("reject", &[ConfirmAccruals], "Refuse to pay it", accruals::reject);
}
