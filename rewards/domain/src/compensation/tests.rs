use serde_json::{Value, json};

use super::*;
use crate::{
    Hold,
    examples::*,
    net::Nets,
    order::{GivenItems, Order, OrderKind},
    receipt::Receipt,
};

const FIRST: Uuid = id(0x71);
const SECOND: Uuid = id(0x72);

/// Its money has come.
fn received() -> Deals {
    let mut deals = Deals::from_iter([confirmed()]);
    let body =
        json!({"developerCompanyId": DEVELOPER, "amount": "300000", "receivedAt": NOW, "accrualIds": [share(&deals)]});
    let mut receipt = Receipt::new(id(0x77), &given(body), 0, None, &mut deals, &mut change()).unwrap();
    receipt.register(&mut deals, &mut change()).unwrap();
    deals
}

fn its_deal(deals: &Deals) -> &Deal {
    &deals.by_id[&DEAL]
}

fn share(deals: &Deals) -> Uuid {
    its_deal(deals).accruals[0].meta.id
}

/// `Deals` finds only what was there when it was read.
fn opened(mut deals: Deals, id: Uuid, mut body: Value) -> Result<Deals> {
    (body["accrualId"], body["reason"]) = (json!(share(&deals)), "Terminated".into());
    open(id, &given(body), &mut deals, &mut change())?;
    Ok(deals.by_id.into_values().collect())
}

fn refunded(deals: Deals, id: Uuid, body: Value) -> Deals {
    let mut deals = opened(deals, id, body).unwrap();
    refund(id, &given(json!({"paidAt": NOW})), &mut deals, &mut change()).unwrap();
    deals
}

fn because() -> Because {
    given(json!({"reason": "A mistake"}))
}

fn holds(deals: &Deals) -> [Option<Hold>; 2] {
    [its_deal(deals).accruals[0].hold, its_deal(deals).referrals[0].hold]
}

#[test]
fn rows_go_back_in_proportion() {
    for ([amount, fee, agent], part, expected) in [
        ([30_000_000, 5_000_000, 15_000_000], 10_000_000, [1_666_667, 3_333_333, 5_000_000]),
        ([30_000_000, 5_000_000, 15_000_000], 30_000_000, [5_000_000, 10_000_000, 15_000_000]),
        ([4, 2, 1], 1, [1, 0, 0]),
        ([4, 0, 2], 1, [0, 0, 1]),
        ([5, 5, 0], 3, [3, 0, 0]),
        ([100_000_000_000_000, 1, 99_999_999_999_998], 99_999_999_999_999, [1, 1, 99_999_999_999_997]),
    ] {
        let left = Shares { amount: Kopecks(amount), fee: Kopecks(fee), agent: Kopecks(agent) };
        assert_eq!(left.part(Kopecks(part)).rows().map(|(_, amount)| amount.0), expected);
    }
}

#[test]
fn what_may_be_taken_back_beside_an_open_third() {
    for (body, expected) in [
        (json!({}), Ok(20_000_000)),
        (json!({"amount": "200000"}), Ok(20_000_000)),
        (json!({"amount": "200000.01"}), Err(Code::InvalidValue)),
        (json!({"amount": "0"}), Err(Code::InvalidValue)),
        (json!({"owedAgain": true}), Err(Code::InvalidValue)),
    ] {
        let deals = opened(received(), FIRST, json!({"amount": "100000"})).unwrap();
        let made = opened(deals, SECOND, body).map(|deals| deals.compensation(SECOND).unwrap().taken_back.amount.0);
        assert_eq!(made.map_err(|refusal| refusal.code), expected);
    }
    let unreceived = opened(Deals::from_iter([confirmed()]), FIRST, json!({}));
    assert_eq!(unreceived.unwrap_err().code, Code::InvalidState);
}

#[test]
fn its_life_cycle() {
    let moves: [Move<Deals>; 5] = [
        |deals, change| refund(FIRST, &given(json!({"paidAt": NOW})), deals, change),
        |deals, change| void(FIRST, Kopecks(30_000_000), deals, change),
        |deals, change| cancel(FIRST, deals, change),
        |deals, change| reverse(FIRST, &because(), deals, change),
        |deals, change| void(FIRST, Kopecks(29_999_999), deals, change),
    ];
    for (steps, expected) in [
        (&[][..], "Settled Settled Cancelled - REWARDS_CONFLICT"),
        (&[0], "- - - Reversed -"),
        (&[2], "- - - - -"),
        (&[1, 3], "- - - - -"),
    ] {
        let mut deals = opened(received(), FIRST, json!({})).unwrap();
        steps.iter().for_each(|step| moves[*step](&mut deals, &mut change()).unwrap());
        assert_eq!(outcomes(&deals, &moves, |deals| deals.compensation(FIRST).unwrap().status), expected);
    }
}

#[test]
fn what_is_held() {
    let cancelled = |mut deals: Deals| {
        deals.holding(share(&deals)).unwrap().cancel(now(), &mut change()).unwrap();
        deals
    };
    let reversed = |mut deals: Deals| reverse(FIRST, &because(), &mut deals, &mut change()).map(|()| deals).unwrap();
    let (part, all) = (|| json!({"amount": "1"}), || json!({}));
    let [open, gone, by_deal] = [Hold::OpenCompensation, Hold::CommissionTakenBack, Hold::DealCancelled].map(Some);
    for (case, deals, expected) in [
        ("a part is open", opened(received(), FIRST, part()).unwrap(), [open, None]),
        ("all is open", opened(received(), FIRST, all()).unwrap(), [open, gone]),
        ("all is refunded", refunded(received(), FIRST, all()), [None, gone]),
        ("and that is reversed", reversed(refunded(received(), FIRST, all())), [None, None]),
        ("the deal is cancelled", cancelled(received()), [by_deal, None]),
        ("and a part is refunded", refunded(cancelled(received()), FIRST, part()), [None, None]),
        ("and that is reversed", reversed(refunded(cancelled(received()), FIRST, part())), [by_deal, None]),
        ("a part was refunded before", cancelled(refunded(received(), FIRST, part())), [by_deal, None]),
    ] {
        assert_eq!(holds(&deals), expected, "{case}");
        let items = GivenItems { accrual_ids: vec![share(&deals)] };
        let order = Order::new(id(9), (OrderKind::AgencyCommission, AGENCY), &items, &mut deals.clone(), &mut change());
        assert_eq!(order.err().map(|it| it.code) == Some(Code::Conflict), expected[0].is_some(), "{case}");
    }
}

#[test]
fn what_is_owed_again_has_a_successor_until_that_is_reversed() {
    let mut deals = refunded(received(), FIRST, json!({"owedAgain": true}));
    let [first, successor] = &its_deal(&deals).accruals[..] else { panic!("there is no successor") };
    assert_eq!((successor.status, successor.replaces_id), (AccrualStatus::Confirmed, Some(first.meta.id)));
    assert!(successor.rows().eq(first.rows()));
    reverse(FIRST, &because(), &mut deals, &mut change()).unwrap();
    assert_eq!(its_deal(&deals).accruals[1].status, AccrualStatus::Cancelled);
    assert_eq!(its_deal(&deals).accruals[0].left().amount, Kopecks(30_000_000));
}

#[test]
fn the_wallets_key_counts_only_those_that_were_settled() {
    let key = |deals: &Deals, id| deals.compensation(id).unwrap().settlement.as_ref().unwrap().wallet_id;
    let mut after_a_cancelled_one = opened(received(), FIRST, json!({})).unwrap();
    cancel(FIRST, &mut after_a_cancelled_one, &mut change()).unwrap();
    let alone = refunded(received(), FIRST, json!({"amount": "1"}));
    assert_eq!(key(&refunded(after_a_cancelled_one, SECOND, json!({})), SECOND), key(&alone, FIRST));
    assert_ne!(key(&refunded(alone.clone(), SECOND, json!({})), SECOND), key(&alone, FIRST));
}

#[test]
fn a_split_is_of_what_is_left_and_needs_the_losers_net() {
    let mut deals = refunded(received(), FIRST, json!({"amount": "150000"}));
    let accrual = deals.accrual(share(&deals), |_| true).unwrap();
    let mut split = |amount: &str, nets: &Nets| {
        let given = given(json!({"agentAmount": amount, "reason": "A bonus"}));
        accrual.distribute(&given, nets, &mut change()).map(|()| accrual.agent_amount).map_err(|it| it.code)
    };
    assert_eq!(split("125000.01", &nets_of(100_000)), Err(Code::InvalidValue));
    assert_eq!(split("125000", &nets_of(49_999)), Err(Code::Conflict));
    assert_eq!(split("125000", &nets_of(50_000)), Ok(Some(Kopecks(20_000_000))));
}
