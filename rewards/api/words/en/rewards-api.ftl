## In several places

accruals = Accruals
agency = Agency
commission = Commission
developer = Developer
draft-is-cancelled = The draft is cancelled.
how = How
its-payout-order = Its payout order
its-receipt = Its receipt
made = Made
make-receipt = Make a receipt
my-deals = My deals
number = Number
paid-on = Paid on
policy = Policy
price = Price
receipts = Receipts
reject = Reject
rest = The rest
rewards = Rewards
rules = Rules
summary = Summary
text = {""}
type = Type
what = What
when = When
who = Who

## src/access.rs

this-needs-permission = this needs the permission {$any_of}
rewards-platform-company-id-is-not-set = REWARDS_PLATFORM_COMPANY_ID is not set on the server
this-is-for-pins-own = this is for PIN's own staff

## src/body.rs

body-is-not-json-object = the body is not a JSON object
is-not-field-of-this-request = {$name} is not a field of this request

## src/cabinet/accrual.rs

confirm = Confirm
change-split = Change the split
let-it-stand = Let it stand
correct-gross = Correct the gross
deal-has-been-cancelled-and-this-accrual = The deal has been cancelled, and this accrual stands.
commission-on-deal = Commission on the deal {$deal_id}
one-that-it-replaces = The one that it replaces
add-another-for-this-deal = Add another for this deal
deal-is-completed = The deal is completed
developer-has-confirmed = The developer has confirmed
money-has-come = The money has come
agent-is-paid = The agent is paid
reason-if-you-correct-it = Reason, if you correct it
developer-pays-although-deal-is-cancelled = The developer pays although the deal is cancelled.
your-company-will-then-owe = Your company will then owe this sum to PIN.
confirmed-at = Confirmed at {$amount}.
confirm-this-accrual-question = Confirm this accrual?
rejected-will-not-be-paid = Rejected: {$amount} will not be paid.
reject-this-accrual-question = Reject this accrual?
it-is-in-draft-receipt = It is in a draft receipt, whose sum will then differ.
gross-is-now = The gross is now {$amount}.
correct-this-gross-question = Correct this gross?
agency-has-changed-this-split = The agency has changed this split by hand. It will be made anew, by the policy.
money-has-come-so-difference = The money has come, so the difference moves between the two balances.
agents-share-is-now = The agent’s share is now {$agent}.
change-this-split-question = Change this split?
commission-of-stands = The commission of {$amount} stands.
let-this-commission-stand-question = Let this commission stand?

## src/cabinet/accruals.rs

add-accrual = Add an accrual
confirm-those-ticked = Confirm those ticked
these-are-pools = These are pools: what is left of each commission, after PIN’s fee, for the agency and its agent together.
by-agent = By agent
accruals-confirmed = Accruals confirmed: {$count}, for {$sum}.
confirm-these-accruals-question = Confirm these accruals?
deal-has-accrual-by-now = the deal has an accrual by now, or has been cancelled
agent-agency = {$agent}, {$agency}
for-deal-that-platform-does = For a deal that the platform does not know. For one that it knows, start from the deal’s accrual, or from “Deals with no commission”.
pins-fee-is-taken-of-price = PIN’s fee is taken of the price. Beside another accrual of the deal, the price may be zero.
deal-has-been-cancelled = The deal has been cancelled.
this-is-on-top-of-already = This is on top of {$sum} already accrued on the deal.
added-for-it-awaits = Added for {$amount}. It awaits confirmation.
add-this-accrual-question = Add this accrual?

## src/cabinet/arithmetic.rs

why-it-is-this-sum = Why it is this sum
as-agency-has-changed-it = As the agency has changed it
pins-and-agencys-part = PIN’s and the agency’s part
by-their-terms-and-policy = By their terms and policy
agency-has-no-policy = The agency has no policy
of-price = {$points} of the price
gross-less-fee = The gross less the fee
what-compensations-have-left = What compensations have left
shares-are-estimate-by-todays = The shares are an estimate by today’s policy. They are fixed when the developer confirms.
of-price-by-rule = {$percent} of the price, by the rule “{$name}”
added-by-hand = Added by hand: {$reason}

## src/cabinet/compensations.rs

compensations = Compensations
money-never-came = The money never came
take-money-back = Take money back
record-refund = Record the refund
cancel-compensation = Cancel the compensation
reverse-it = Reverse it
deal-is-good-and-developer = The deal is good, and the developer still owes it
to-take-money-back-open = To take money back, open the deal’s accrual, or the referral.
its-referral = Its referral
its-accrual = Its accrual
deal-also-has-referral-of-see = The deal also has a referral of {$amount}. See what is to become of it.
compensation-on-deal = Compensation on the deal {$deal_id}
new-accrual = The new accrual
pin-has-paid-it-back = PIN has paid it back
it-is-kept-out-of-payment = It is kept out of a payment
tick-it-in-that-payments = Tick it in that payment’s receipt. For a wrong deal, make a receipt of zero with the right one.
as-when-one-payment-was = As when one payment was entered twice.
it-was-mistake = It was a mistake
will-then-owe = {$id} will then owe {$debt}. Later earnings repay that first.
taken-back = Taken back: {$amount}.
opened-for-now = Opened for {$amount}. Now say how the money goes back.
no-money-moves-yet = No money moves yet. The agent’s share is held until this is settled or cancelled.
take-this-back-question = Take this back?
do-this-only-once-bank = Do this only once the bank has paid the developer. These sums leave the balances.
refunded-amount = Refunded: {$amount}.
record-this-refund-question = Record this refund?
strike-this-money-from-its-receipt-question = Strike this money from its receipt?
these-sums-leave-balances-on-day = These sums leave the balances, on the day of the receipt.
struck-from-receipt = Struck from the receipt: {$sum}.
nothing-is-taken-back = Nothing is taken back.
compensation-is-cancelled = The compensation is cancelled.
cancel-this-compensation-question = Cancel this compensation?
why-it-is-reversed = Why it is reversed
these-sums-return-to-balances = These sums return to the balances, on the compensation’s own day.
reversed-amount = Reversed: {$amount}.
reverse-this-compensation-question = Reverse this compensation?
tick-deals-whose-money-is-not-in-bank = Tick the deals whose money is not in the bank.
receipt-money-never-came = Receipt {$number}: the money never came

## src/cabinet/decisions.rs

to-decide = To decide
as = As
open-compensations = Open compensations
debts = Debts
later-earnings-repay-these = Later earnings repay these. A repayment in money, or a write-off, is recorded in the wallet.
to-pay-by-hand = To pay by hand
pin-owes-them-this-beyond = PIN owes them this beyond their shares, so no order pays it. Record the payment in the wallet.
nothing-waits-for-decision = Nothing waits for a decision.
held-shares = Held shares
lost-steps = Lost steps
wallet-has-these-and-rewards = The wallet has these, and rewards has no record of them. Enter them again, in this order: nothing will move twice.

## src/cabinet/demo.rs

deal-is-completed-developers = The deal {$id} is completed. The developer’s manager can now confirm its commission.

## src/cabinet/exports.rs

reports = Reports
download = Download
first-day-to-last-day = {$first_day} to {$last_day}
make-report = Make the report
report = Report
asked-for = Asked for
refresh = Refresh
report-was-not-made = The report could not be made: {$cause}
file-is-kept-until = The file is kept until
report-has-been-asked-for-it-takes = The report has been asked for. It takes a few seconds.

## src/cabinet/history.rs

action-before-after = {$action}: {$before} → {$after}
automatically = Automatically
history = History

## src/cabinet/letters.rs

dead-letters = Dead letters
cause = Cause
for-operator = For the operator
accept-it = Accept it
dismiss-it = Dismiss it
open-conflict-to-decide-it-operator = Open a conflict to decide it. An operator replays the others by their numbers, once the cause is put right.
what-contradicts-it-is-cancelled = What contradicts it is cancelled, and the deal is priced anew.
dead-letter = Dead letter {$id}
what-has-been-made-stays = What has been made stays, also if the same message comes again.
deals-manual-accruals-have-another = The deal’s manual accruals have another agent or day than the deal, or bear less than its price.
by-investors-bonds-as-they = By the investor’s bonds as they are now, the referral is not this partner’s.
investor = Investor
base-price = Base price
final-price = Final price
layout = Layout
group-of-layouts = Group of layouts
rooms = Rooms
area-m = Area, m²
cancelled = Cancelled
known = Known
in-message-if-different = In the message, if different
what-has-been-made = What has been made
accept-this-letter-question = Accept this letter?
it-is-accepted = It is accepted.
dismiss-this-letter-question = Dismiss this letter?
it-is-dismissed = It is dismissed.

## src/cabinet/lists.rs

any = Any
next-page = Next page
show = Show
last-day-is-before-first = The last day is before the first.
save-draft = Save the draft

## src/cabinet/mod.rs

tokens-company-and-permissions-open = the token's company and permissions open no page of the cabinet

## src/cabinet/orders.rs

payout-orders = Payout orders
agencies-orders = Agencies’ orders
new-payout-order = New payout order
approve = Approve
mark-as-paid = Mark as paid
bank-pays = The bank pays
its-shares-can-then-go = Its shares can then go into another order.
deal-id-hold = {$deal_id} ({$hold})
shares-that-are-held = Shares that are held: {$held}. Take them out, or wait for PIN’s decision.
some-of-these-shares-are = Some of these shares are held, or have been taken back. What is paid beyond a share becomes its recipient’s debt.
shares-that-another-order-has-paid = Shares that another order has paid already: {$count}. Unless the bank has paid this one too, reject it and make a new one.
order = Order
what-is-withheld-repays-recipients = What is withheld repays the recipient’s debt to PIN, or has been paid already. The bank pays only the rest.
of-this-came-back = Of this, came back
payout-order = Payout order {$id}
by-deal = By deal
these-are-shares-whose-money = These are the shares whose money has come, and which no order holds.
edit-order = Edit the order
draft-is-saved-for = The draft is saved, for {$amount}.
it-can-then-no-longer = It can then no longer be edited.
approved-is-to-be-paid = Approved: {$amount} is to be paid.
approve-this-order-question = Approve this order?
check-date = Check the date: {$day} is before the order was made, on {$made_on}.
do-this-only-once-bank-has = Do this only once the bank has paid. These sums leave the balances, and only PIN can undo that.
marked-as-paid = Marked as paid: {$amount}.
mark-this-order-as-paid-question = Mark this order as paid?
make-sure-that-bank-has-not-paid = Make sure that the bank has not paid it.
order-is-rejected = The order is rejected.
reject-this-order-question = Reject this order?

## src/cabinet/own.rs

my-payouts = My payouts
my-statistics = My statistics
achievement = Achievement
accrued = Accrued
paid = Paid
deals = Deals
deals-cancelled = Deals cancelled
clients-fixed = Clients fixed

## src/cabinet/payout_returns.rs

record-return = Record the return
what-happened = What happened
these-sums-return-to-balances-and = These sums return to the balances, and the shares can go into a new order.
returned-amount = Returned: {$amount}.
record-this-return-question = Record this return?

## src/cabinet/policies.rs

new-policy = New policy
agency-keeps = The agency keeps
with-no-active-policy-agents = With no active policy, agents get the whole pool.
change-policy = Change the policy
changed = Changed
except-for = Except for
it-keeps-percent-of-pool = It keeps, % of the pool
or-sum-rubles = Or a sum, ₽
id-of-percent = {$id}: {$of_percent}
id-of-amount = {$id}: {$of_amount}
agency-keeps-either-percentage-of-pool = The agency keeps either a percentage of the pool or a fixed sum, and the agent gets the rest. Fill in an agent’s row only to make an exception.
edit-policy = Edit the policy
exception-for = the exception for {$id}
draft-is-saved = The draft is saved. It divides nothing until it is activated.
in-place-of = In place of
it-will-divide-accruals-that-are = It will divide the accruals that are confirmed from now on, and can no longer be edited.
policy-is-active = The policy is active.
activate-this-policy-question = Activate this policy?
policy-is-archived = The policy is archived.
archive-this-policy-question = Archive this policy?

## src/cabinet/receipts.rs

register = Register
payment = The payment
received-on = Received on
compensations-kept-out = Compensations kept out
none-sums-agree = None: the sums agree
its-accruals = Its accruals
difference = Difference
compensation-on = Compensation on {$deal_id}
confirmed-and-in-no-receipt = Confirmed, and in no receipt
of-this-payment-never-came = Of this payment, {$sum} never came.
to-take-deals-money-back = To take a deal’s money back, open the deal.
it-can-be-registered-only = It can be registered only when the payment is exactly the sum of its accruals, less its compensations.
receipt-number = Receipt {$number}
amount-in-bank-statement = Amount in the bank statement
payment-from = A payment from {$developer_id}
add-up = Add up
draft-is-saved-no = The draft is saved. No money moves until it is registered.
check-date-is = Check the date: {$received_on} is before one of its deals was completed, on {$day}.
money-goes-to-balances-of-agents = The money goes to the balances of agents, agencies and PIN. After that, only a compensation can correct it.
registered-has-come = Registered: {$amount} has come.
register-this-receipt-question = Register this receipt?
its-accruals-can-then-go = Its accruals can then go into another receipt.

## src/cabinet/referrals.rs

referrals-approve = Approve
correct-amount = Correct the amount
cancel-referral = Cancel the referral
referral-rewards = Referral rewards
reward = Reward
referrals-of-price = {$percent} of the price
towards-partners-debt = Towards the partner’s debt
referrals-payment = Payment
deal-had-no-agent-so-no-receipt = The deal had no agent, so no receipt will approve this.
referral-on-deal = Referral on the deal {$deal_id}
one-that-it-corrects = The one that it corrects
sum-goes-to-partners-balance = The sum goes to the partner’s balance.
approved-for = Approved for {$amount}.
approve-this-referral-question = Approve this referral?
it-is-on-partners-balance = It is on the partner’s balance, so it is cancelled, and a new one takes its place.
referral-is-now = The referral is now {$amount}.
correct-this-referral-question = Correct this referral?
sum-leaves-partners-balance = The sum leaves the partner’s balance.
cancelled-will-not-be-paid = Cancelled: {$amount} will not be paid.
cancel-this-referral-question = Cancel this referral?

## src/cabinet/repricing.rs

is-cancelled = Is cancelled
is-made = Is made
what-happens = What happens
rows-that-are-not-shown = Rows that are not shown: {$more}.

## src/cabinet/rule_form.rs

empty-condition-fits-any-property = An empty condition fits any property. A type is the CRM’s own code, such as Apartment. Put commas between several types or numbers of rooms. Of two rules that fit, the higher priority wins.
only-for-these-layouts = Only for these layouts
kind = Kind
edit-rule = Edit the rule
draft-is-saved-it = The draft is saved. It prices nothing until it is activated.

## src/cabinet/rules.rs

new-rule = New rule
deactivate = Deactivate
priority = Priority
pays = Pays
percent-basis = {$percent} · {$basis}
of-active-rules-that-fit = Of the active rules that fit a deal, the one with the highest priority prices it.
fits = Fits
any-property = Any property
another = Another
try-it-on-flat = Try it on a flat
try = Try
of-by = {$gross}: {$percent} of {$basis_amount}, by “{$name}”
it-does-not-fit = It does not fit
no-rule-fits = No rule fits
by-this-rule = By this rule
with-active-rules = With the active rules
it-will-price-deals-that-come = It will price the deals that come from now on, and can no longer be edited.
rule-is-active = The rule is active.
activate-this-rule-question = Activate this rule?
deal-that-no-other-rule = A deal that no other rule fits will earn no commission.
rule-no-longer-prices-deals = The rule no longer prices deals.
deactivate-this-rule-question = Deactivate this rule?
rule-is-archived = The rule is archived.
archive-this-rule-question = Archive this rule?

## src/cabinet/screens.rs

referrals = Referrals
my-referrals = My referrals

## src/cabinet/steps.rs

question-is-outdated = someone else has changed this meanwhile, so nothing was done. Check it as it is now, and try again
this-has-been-done-and-was = This has been done, and was not done again.
this-form-has-already-been = This form has already been carried out, with other values. Send it again only to do it a second time.

## src/cabinet/terms.rs

terms = Terms
referral-rates = Referral rates
new-terms = New terms
new-rate = New rate
pins-fee-of-price = PIN’s fee, of the price
reward-of-price = Reward, of the price
set = Set
move-end = Move the end
withdraw = Withdraw
price-again = Price again
accruals-that-have-been-made = Accruals that have been made keep their sums.
it-now-holds = It now holds {$period}.
move-end-question = Move the end?
agencys-own-terms-come-before = An agency’s own terms come before those for any agency.
partners-own-rate-comes-before = A partner’s own rate comes before a developer’s, and that before the one for anyone.
for-mistake = For a mistake. It then holds for no time at all, and its period is free.
for-deals-of-its-period = For the deals of its period that came before it was set, unless their money has come.
first-set-right-figure = First set the right figure. What this one has priced is then priced again, unless its money has come.
what-it-has-priced = What it has priced
referral-rate = Referral rate
periods-for-same-parties-may = Periods for the same parties may not overlap. To change a figure, first end the period of the old one, or withdraw that if it was a mistake.
afterwards-it-can-only-be-withdrawn = Afterwards, it can only be withdrawn or given another end.
it-is-set = It is set.
set-these-terms-question = Set these terms?
set-this-rate-question = Set this rate?
it-is-withdrawn = It is withdrawn. Now set the right figure, and then price again here.
withdraw-it-question = Withdraw it?
they-are-priced-again = They are priced again.
price-these-again-question = Price these again?
each-gross-stays = Each gross stays. A confirmed pool is split again by its policy, and the accrual leaves any draft receipt.

## src/cabinet/typed.rs

is-none-of-choices = is none of the choices

## src/cabinet/unpriced.rs

deals-with-no-commission = Deals with no commission
price-those-ticked = Price those ticked
only-latest-are-shown = Only the latest are shown. Choose days to see others.
once-rule-fits-deal-tick = Once a rule fits a deal, tick it and price it. Or the developer can open it, and add its accrual by hand.
rule = Rule
deals-priced = Deals priced: {$count}. They await confirmation.
price-these-deals-question = Price these deals?

## src/cabinet/withheld.rs

taken-back-on-deal = Taken back on the deal {$deal_id}
you-owe-pin = You owe PIN {$debt}. It is withheld from your next earnings.
taken-back-and-entered-by-hand = Taken back, and entered by hand
entered-by-pins-finance = Entered by PIN’s finance

## src/cabinet/wording.rs

deal = Deal
completed = Completed
agent = Agent
partner = Partner
gross = Gross
pins-fee = PIN’s fee
pool = Pool
agencys-share = Agency’s share
agents-share = Agent’s share
wording-accruals = Accruals
amount = Amount
status = Status
name = Name
period = Period
reason = Reason
day = Day
payments-number = Payment’s number
wording-taken-back = Taken back
withheld = Withheld
wording-commission = Commission
referral = Referral
whose = Whose
why = Why
tick = Tick
choose-button = Choose…
edit = Edit
make-copy = Make a copy
activate = Activate
archive = Archive
cancel-draft = Cancel the draft
cancel-this-draft-question = Cancel this draft?
this-cannot-be-undone = This cannot be undone.
recipient = Recipient
payment-came-back = A payment came back
is-held = {$hold}. Until PIN decides what goes back, no new order can take this.
before-and-after = {$before} → {$after}
is-same-as-before = is the same as before

## src/downloads.rs

address-has-been-altered = the address has been altered
address-has-expired = the address has expired; read the export again for a new one

## src/routing.rs

is-not-parameter-of-this-route = {$name} is not a parameter of this route
id-is-not-guid = the id is not a Guid

## src/selection.rs

to-is-before-from = to is before from

## templates/demo.html

who-you-are-in-demo = Who you are in the demo
switch = Switch
complete-new-deal = Complete a new deal
wallets-console = The wallet’s console
