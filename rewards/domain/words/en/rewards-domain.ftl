## In several places

must-be-above-platforms-fee = must be above the platform's fee
must-be-above-zero = must be above zero

## src/accrual.rs

accrual-is-not-held-for-cancelled = the accrual {$id} is not held for a cancelled deal
accrual-has-open-compensation = the accrual {$id} has an open compensation
is-more-than-pool = is more than the pool
accrual-is-in-payout-order = the accrual {$id} is in the payout order {$order}

## src/cells.rs

percent-of-pool = {$percent} of the pool
amount-a-deal = {$amount} a deal, or the whole pool if that is less
closed-period = {$first} to {$last}
open-period = from {$first}

## src/change.rs

changed-meanwhile = it has been changed meanwhile, and is now at version {$version}
    .page = someone else has changed this meanwhile, so nothing was done. Check it as it is now, and try again

## src/compensation/mod.rs

missing-field-accrualid = missing field `accrualId`
cannot-be-given-with-accrualid = cannot be given with accrualId
has-nothing-left-to-take = has nothing left to take back
is-more-than-other-compensations = is more than other compensations have left
takes-whole-gross = takes the whole gross
must-be-whole-referral = must be the whole referral
is-only-for-accrual = is only for an accrual
compensation-is-in-receipt = the compensation {$id} is in the receipt {$receipt}
it-would-take-its-receipt = it would take its receipt below zero
accrual-that-replaces-its-own = the accrual that replaces its own has been received
its-deal-has-another-referral = its deal has another referral by now
is-before-day-on-which-money = is before the day on which the money to take back came

## src/deal/conflicts.rs

deal-is-completed-after-its-cancellation = the deal {$id} is completed after its cancellation
deal-came-before-with-another = the deal {$id} came before with another {$fields}
deal-is-cancelled-before-its-completion = the deal {$id} is cancelled before its completion
deal-has-another-agent-completedat = the deal {$deal_id} has another agent, CompletedAt or price than its manual accruals
nobody = nobody
partner = the partner {$id}
bonds-now-give-deal-to-and-not-to = the bonds now give the deal {$deal_id} to {$whose}, and not to the partner {$partner_id}
money-of-deal-has-come = the money of the deal {$id} has come, and must first be taken back
referral-must-first-leave-its-payout = the referral {$id} must first leave its payout order, or be taken back

## src/deal/manual.rs

accrual-is-same = the accrual {$id} is the same; a second one needs an id of its own
must-be-deals-own = must be the deal's own, {$at}
is-below-deals-price-less = is below the deal's price, less those of its other accruals
may-be-zero-only-beside = may be zero only beside another accrual of the deal
deals-other-accruals-bear-too = the deal's other accruals bear too little of its price; reject those first, or correct this one

## src/deal/pricing.rs

deal-has-commission-by-now = the deal {$id} has a commission by now, or has been cancelled
too-little-is-kept-of-deal = too little is kept of the deal {$id} to price it, until it comes again

## src/directory.rs

id-is-not-guid = the id is not a Guid
kind-is-none-of-developer = the kind is none of Developer, Agency, Agent and Partner
name = the name

## src/export.rs

is-not-one-of-this-collections = {$report} is not one of this collection's
is-before-from = is before from
    .page = is before the first day
period-is-longer-than-year = the period is longer than a year
company-has-unfinished-exports = the company has {$most} unfinished exports

## src/given.rs

must-be-from-0-to-100 = must be from 0 to 100, with at most four decimals
is-before-year-2000 = is before the year 2000
is-later-than-tomorrow = is later than tomorrow
is-empty = is empty
holds-nul-character = holds a NUL character
is-longer-than-characters = is longer than {$chars_max} characters
is-nil-guid = is the nil Guid
is-of-kind-that-rewards = is of the kind that rewards keeps for itself
has-more-than-items = has more than {$most} items
has-twice = has {$item} twice

## src/net.rs

wallet-has-this-step-with-other = the wallet has this step with other amounts, under the source id {$source_id}
not-held-for-agency = PIN no longer holds that much for the agency
not-held-for-agent = PIN no longer holds that much for the agent

## src/order.rs

has-whose-agents-share-is-zero = has {$share_id}, whose agent's share is zero
share-is-held = the share {$share_id} is held: {$hold}
share-has-been-taken-back = the share {$share_id} has been taken back
is-before-day-on-which-developers = is before the day on which the developer's money came

## src/payout_return.rs

order-has-no-item = the order has no item {$unknown}
payment-for-has-been-returned = the payment for {$share_id} has been returned
is-before-day-of-payment = is before the day of the payment

## src/period.rs

must-be-after-effectivefrom = must be after effectiveFrom
    .page = is before the first day

## src/policy.rs

must-have-either-percent-or-amount = must have either percent or amount
    .page = must have either a percentage or a sum
has-who-does-not-work = has {$agent_id}, who does not work for this agency

## src/pricing.rs

platforms-points-are-not-below = the platform's points are not below the percent of the rule {$id}

## src/property.rs

is-negative = is negative
is-below-areafrom = is below areaFrom
    .page = is below the area from

## src/receipt.rs

accrual-is-in-receipt = the accrual {$id} is in the receipt {$other}
is-that-of-receipt = is that of the receipt {$other}
is-not-sum-of-accruals = is not the sum of the accruals
is-not-sum-of-accruals-less = is not the sum of the accruals, less the compensations

## src/referral.rs

its-deal-has-agent-so-only = its deal has an agent, so only the deal's receipt approves it
must-be-bondrevoked-or-manual = must be BondRevoked or Manual
referral-has-been-taken-back = the referral {$id} has been taken back
referral-is-in-payout-order = the referral {$id} is in the payout order {$order}

## src/refusal.rs

invalid-field = {$field} {$fault}
    .page = “{$field}” {$fault}
not-found = there is no {$what} {$id}
wrong-status = the {$what} is {$status}, and cannot be {$action}
    .page = the {$what} is “{$status}”, and cannot be {$action}
wrong-status-of = the {$what} {$id} is {$status}, and cannot be {$action}
    .page = the {$what} {$id} is “{$status}”, and cannot be {$action}

## src/rule.rs

is-taken-by-active-rule = is taken by the active rule {$id}
has-which-is-not-known = has {$id}, which is not known as this developer's
too-many-rules = active rules may be {$rules} at most, with {$bytes} bytes of conditions among them

## src/terms.rs

its-period-overlaps-that-of = its period overlaps that of {$id}
there-is-nothing-to-price = there is nothing to price again: the money has come, or no setting gives another amount
must-be-from-0-25 = must be from 0.25 to 1.50, with at most four decimals

## Names of identifiers

term-Draft = Draft
term-Active = Active
term-Inactive = Inactive
term-Archived = Archived
term-PendingConfirmation = Awaiting confirmation
term-Confirmed = Confirmed
term-MoneyReceived = Money received
term-Paid = Paid
term-Cancelled = Cancelled
term-Pending = Awaiting the money
term-Approved = Approved
term-Registered = Registered
term-PendingPayment = To be paid
term-Rejected = Rejected
term-BeingMade = Being made
term-Ready = Ready
term-Failed = Failed
term-Created = Created
term-Edited = Edited
term-Ended = The end was moved
term-AccrualCancelled = A cancelled accrual left it
term-CompensationCancelled = A cancelled compensation left it
term-Open = Open
term-Settled = Settled
term-Reversed = Reversed
term-Refund = Paid back
term-Offset = Kept out of a later payment
term-Void = The money never came
term-Compensated = Money was taken back
term-Compensation = Money was taken back
term-CompensationReversed = A compensation was reversed
term-CompensationReversal = A compensation was reversed
term-Held = Held
term-Freed = No longer held
term-Released = It stands, though the deal is cancelled
term-OpenCompensation = A compensation is open
term-CommissionTakenBack = The deal’s commission is taken back
term-Returned = The payment came back
term-PayoutReturn = The payment came back
term-ReturnedByTheBank = The bank sent the money back
term-MarkedByMistake = It was marked paid by mistake
term-AgentCommission = Agent
term-AgencyCommission = Agency
term-ReferralCommission = Partner
term-CommissionCredit = A receipt
term-PayoutDebit = A payment
term-agent-payment = A payment
term-partner-payment = A payment
term-agency-payment = A payment
term-ReferralCredit = A referral’s approval
term-Correction = A referral’s cancellation
term-Adjustment = A change of split
term-write-off = A write-off
term-correction = Correction of an error
term-debt-repayment = A repayment of the debt
term-opening-balance = The opening balance
term-DeveloperGross = Corrected by the developer
term-PlatformGross = Corrected by PIN
term-Referral = Corrected by PIN
term-Distribution = The agent’s share was changed
term-DealCancelled = The deal was cancelled
term-DeveloperRejected = The developer rejected it
term-BondRevoked = The partner’s bond was revoked
term-Manual = Cancelled by PIN
term-Repriced = The deal was priced again
term-DealsRepriced = Deals were priced again
term-Withdrawn = Withdrawn
term-NoRule = No rule fits
term-RuleTooLow = The rule is too low for PIN’s terms
term-PriceTooLow = The price is too low
term-AccrualRejected = Its accrual was rejected
term-TakenBack = Its commission was taken back
term-BasePrice = Base price
term-FinalPrice = Final price
term-Layout = Layout
term-LayoutGroup = Group of layouts
term-ByEmployeePerDeal = Each agent’s deals
term-PeriodSummary = Sums by agent
term-ReferralsByPartner = Each partner’s referrals
term-ReferralPeriodSummary = Sums by partner
term-FirstFixation = The first client fixed
term-FirstDeal = The first deal
term-TenDeals = Ten deals
term-HundredDeals = A hundred deals
term-FirstPayout = The first payout
term-FirstMillion = The first million
term-Reached = Reached
term-NotYet = Not yet
term-REWARDS_MALFORMED_MESSAGE = It cannot be read
term-REWARDS_DEAL_CONFLICT = It contradicts what is known of a deal
term-REWARDS_STORE_REFUSED = The database refused it
term-REWARDS_CURRENCY_MISMATCH = It is not in rubles
term-REWARDS_PLATFORM_RETENTION_EXCEEDS_RULE = PIN’s fee would take the whole commission
term-name = Name
term-reason = Reason
term-status = Status
term-amount = Amount
term-agentAmount = Agent’s share
term-agent = Agent
term-agentUserId = Agent
term-agencyCompanyId = Agency
term-developerCompanyId = Developer
term-partnerUserId = Partner
term-accrualIds = The list of those ticked
term-dealIds = The list of those ticked
term-overrides = The list of exceptions
term-basisAmount = Price
term-basePrice = Base price
term-finalPrice = Final price
term-basis = Of
term-percent = Percent
term-points = PIN’s fee, % of the price
term-priority = Priority
term-retention = What the agency keeps
term-retention-percent = It keeps, % of the pool
term-retention-amount = Or a sum, ₽
term-effectiveFrom = First day
term-effectiveTo = Last day, if any
term-from = Deals completed from
term-to = To
term-at = Day of the deal
term-completedAt = Day of the deal
term-receivedAt = Received on
term-paidAt = Paid on
term-paymentReference = Payment’s number
term-returnedAt = Day on which the bank sent it back
term-cause = What happened
term-owedAgain = The developer still owes it
term-accrualId = The accrual
term-cancelReason = Why
term-report = Report
term-propertyType = Type of property
term-rooms = Rooms
term-conditions-rooms = Rooms
term-areaTotalM2 = Area, m²
term-layoutId = Layout
term-layoutGroupId = Group of layouts
term-conditions-propertyTypes = Types of property
term-conditions-areaFrom = Area from, m²
term-conditions-areaTo = Area to, m²
term-conditions-layoutIds = Layouts
term-conditions-layoutGroupIds = Groups of layouts
