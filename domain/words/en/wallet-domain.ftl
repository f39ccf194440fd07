## src/account.rs

needs-holder = {$kind} needs its holder's Guid, as in {$kind}:HOLDER
    .page = the account “{$kind}” needs its holder
held-account = {$kind}:{$holder}
    .page = {$kind}: {$holder}
has-no-holder = {$kind} has no holder
unknown-account-kind = unknown account kind: {$fault}

## src/directory.rs

id-is-nil-guid = the id is the nil Guid
inn-is-not-all-digits = the ИНН is not all digits
name = the name
number = the number
inn-is-digit-short = the ИНН is a digit short; a spreadsheet drops a leading zero unless the cell is text
inn-has-neither-10-nor = the ИНН has neither 10 nor 12 digits

## src/fact.rs

key = {$kind}:{$source}
    .page = {$kind} {$source}

## src/ledger.rs

amends-settled = it amends {$key}, which was settled by hand, so this must be too
amends-unposted = it amends {$key}, which is not posted
balance-of-does-not-cover = the balance of {$account} does not cover the debit
balance-overflows = the balance of {$account} would pass what the store can hold

## src/letter.rs

letter-is-damaged = the letter is damaged: {$fault}

## src/origin.rs

origin-holds-nul-character = holds a NUL character
origin-is-longer-than-characters = is longer than {$most} characters
actor = the actor
reason = the reason
from-kafka = {$topic}, partition {$partition} offset {$offset}
by-hand = {$actor}, by hand: {$reason}
by-hand-approved = {$actor}, by hand, approved by {$approver}: {$reason}

## src/periods.rs

is-in-closed-period = {$day2} is in a closed period; the first open day is {$day}
has-not-ended-in-moscow = {$day} has not ended in Moscow
books-are-already-closed-to = the books are already closed to {$last}

## src/purpose.rs

debits-agencycommission-and-credits-platformsettlement = debits an AgencyCommission and credits PlatformSettlement
debits-platformrevenue-and-credits-platformsettlement = debits PlatformRevenue and credits PlatformSettlement
moves-money-between-holders-account = moves money between a holder's account and PlatformRevenue
debits-agentcommission-and-credits-platformsettlement = debits an AgentCommission and credits PlatformSettlement
debits-referralcommission-and-credits-platformsettlement = debits a ReferralCommission and credits PlatformSettlement
debits-platformsettlement-and-credits-holders = debits PlatformSettlement and credits a holder's account or debt
debits-platformsettlement-and-credits-developeradvance = debits PlatformSettlement and credits a DeveloperAdvance
debits-developeradvance-and-credits-platformsettlement = debits a DeveloperAdvance and credits PlatformSettlement
has-platformsettlement-on-one-side = has PlatformSettlement on one side

## src/rules/adjustment.rs

its-key-is-taken = its key is taken
it-debits-and-credits-same = it debits and credits the same account
it-has-nil-guid-for-id = it has the nil Guid for an id
there-is-no-dead-letter = there is no dead letter {$id}
it-accepts-difference-but-settles = it accepts a difference, but settles no letter
adjustment-with-purpose = an adjustment with the purpose {$purpose} {$accounts}
adjustment-that-settles-letter-has-no-purpose = an adjustment that settles a letter has no purpose but correction
document = the document
id-is-posted = the id {$id} is posted at position {$position} with other content
id-of-resplit = the id {$id} is that of a re-split; choose a new one
id-of-letter = the id {$id} is that of a re-split, of letter {$letter}; choose a new one
it-is-more-than-debt = it is more than the debt of {$debtor}
may-not-debit-debt = only a settlement, a payment or an opening balance may debit a debt
its-date-is-more-than-year = its date is more than a year ahead
its-date-is-before-year = its date is before the year 2000

## src/rules/approval.rs

asks-to-move = move {$total} from {$debit} to {$credit}
asks-to-post = post {$count} adjustments of {$total} in all
asks-to-reverse = reverse the adjustment {$id}
asks-to-unsettle = reverse the settlement of letter {$id}
asks-to-raise = require approvals only above {$above}
asks-to-turn-off = turn approvals off

## src/rules/commission.rs

does-not-add-up-to-commissionamount = does not add up to CommissionAmount

## src/rules/compensation.rs

does-not-add-up-to-amount = does not add up to Amount
it-names-another-holder-than = it names another holder than {$key}
it-takes-back-more-than-credited = it takes back more than {$key} credited

## src/rules/decide.rs

is-posted-at-position-with-other = {$key} is posted at position {$position} with other accounts or amounts
was-settled-by-hand-with-other = {$key} was settled by hand with other accounts or amounts

## src/rules/event.rs

is-more-than-year-ahead = is more than a year ahead

## src/rules/money.rs

differs-from-messages-other-money = differs from the message's other money
is-missing-and-wallet-currency = is missing, and WALLET_CURRENCY_ID is not set
is-not-rub = is not RUB
is-not-wallet-currency-id = is not WALLET_CURRENCY_ID

## src/rules/payout.rs

is-empty-or-missing-in-paid = is empty or missing in a paid order; if it has another name, a mapping can say so

## src/rules/referral.rs

is-which-cannot-follow = is {$after}, which cannot follow {$before}
differs-from-what-was-credited = differs from what was credited

## src/rules/resplit.rs

names-another-agent-than-previousdistributions = names another agent than PreviousDistributions
adds-up-to-another-total = adds up to another total than PreviousDistributions
has-another-platform-row-than-previousdistributions = has another Platform row than PreviousDistributions
is-before-that-of-commissions = is before that of the commission's re-split at position {$position}
is-not-commissions-split-now = is not the commission's split now: the re-split before this one is not posted
names-another-agent-than-posted = names another agent than the posted commission
is-another-agency-than-posted = is another agency than the posted commission's
adds-up-to-another-total-than = adds up to another total than the posted commission
has-another-platform-row-than-posted = has another Platform row than the posted commission

## src/rules/reversal.rs

no-manual-adjustment-has-id = no manual adjustment has the id {$id}
reversal-cannot-be-dated-before = a reversal cannot be dated before its adjustment, of {$day}

## src/rules/settling.rs

settling-letter-cannot-be-settled = letter {$letter} cannot be settled: {$why}
it-is-damaged = it is damaged; replay it first
it-is-closed = it is closed
its-key-is-settled-for-another = its key is settled for another letter; complete that settlement, or reverse it
its-key-is-posted = its key is posted; adjust by the difference without it, then dismiss it
unless-meant = {$how}; if that is meant, accept the difference
    .command = {$how}; if that is meant, give --accept-difference
more-than-letter = it is more than letter {$letter} has left to move from {$debit} to {$credit}
more-than-any-item = it is more than letter {$letter} has left to move from {$debit} to {$credit} in any one item
other-accounts = letter {$letter} does not say that money moves from {$debit} to {$credit}
letter-takes-back-what-is-not-credited = letter {$letter} takes back what is not credited
letter-names-no-money-that-can = letter {$letter} names no money that can be read
no-item-of-letter-moves = no item of letter {$id} moves money from {$debit} to {$credit}; settle those that can be told first

## src/rules/shares.rs

must-have-exactly-one-platform = must have exactly one Platform, one Agency and one Agent row
is-missing-from-agent-row = is missing from the Agent row; if it has another name, a mapping can say so

## src/rules/warnings.rs

it-was-posted-before-and-has-since = it was posted before, and has since been reversed; to post it anew, give it a new id
it-opens-account = it opens the account {$account}; check the Guid
ends-below-zero-counted-by-days = {$account} ends {$day} below zero, counted by the days on which facts occurred
holder-of-has-open-letter = the holder of {$account} has the open letter {$id}, which this does not settle
it-is-dated-in-future = it is dated {$day}, in the future
adjustment-at-position-has-same = the adjustment at position {$position} has the same accounts, amount and day
request-which-waits-for-approval = the request {$request}, which waits for approval, has the same accounts, amount and day
letter-gives-no-id-for-this-money = letter {$id} gives no id for this money, so a corrected message would post it again

## src/transaction.rs

its-debits-and-credits-differ = its debits and credits differ
it-names-one-account-twice = it names one account twice

## src/verdict.rs

settled-unnamed = letter {$id} settled this order by hand without the item's id

## Names of identifiers

term-AgentCommission = Agent commission
term-ReferralCommission = Referral rewards
term-AgencyCommission = Agency commission
term-PlatformRevenue = Platform revenue
term-PlatformSettlement = Settlement
term-AgentDebt = Agent debt
term-ReferralDebt = Partner debt
term-AgencyDebt = Agency debt
term-DeveloperAdvance = Developer advance
term-NoCash = Settlement, no cash
term-CommissionCredit = Commission
term-PayoutDebit = Payout
term-ReferralCredit = Referral reward
term-Correction = Correction
term-Adjustment = Adjustment
term-Compensation = Compensation
term-CompensationReversal = Reversal of a compensation
term-PayoutReturn = Returned payout
term-DebtIncurred = Shortfall moved to debt
term-DebtRepaid = Set off against debt
term-Resplit = Re-split
term-agency-payment = Agency payment
term-revenue-withdrawal = Revenue withdrawal
term-bank-fee = Bank fee
term-write-off = Write-off
term-correction = Correction of an error
term-agent-payment = Agent payment
term-partner-payment = Partner payment
term-debt-repayment = Debt repayment
term-developer-advance = Developer's advance or overpayment
term-developer-refund = Return of a developer's advance
term-opening-balance = Opening balance
term-in = In
term-out = Out
term-matched = Matched
term-amount-differs = Amount differs
term-ambiguous = Ambiguous
term-missing-in-wallet = Missing in the wallet
term-missing-in-file = Missing in the file
term-set-aside = Set aside
term-open = Open
term-waiting = Waiting
term-posted-late = Posted late
term-resolved = Resolved
term-settled = Settled by hand
term-settled-in-part = Settled in part
term-dismissed = Dismissed
term-commissions = Commissions
term-payouts = Payouts
term-referrals = Referrals
term-adjustments = Re-splits
term-compensations = Compensations
term-returns = Returned payouts
term-dismiss = Dismissal
term-reopen = Reopening of a letter
term-replay = Replay
term-rewind = Rewind
term-request = Request
term-approval = Approval
term-decline = Refusal of a request
term-require-approvals = Threshold
term-close = Close
term-reopen-period = Reopening of a period
term-directory = Names
term-seal = Seal
term-export = Export
term-pending = Pending
term-approved = Approved
term-declined = Declined
term-closed = Closed
term-reopened = Reopened
term-WALLET_UNKNOWN_ENUM = An unknown value, or the wrong rows
term-WALLET_DISTRIBUTION_SUM_MISMATCH = The shares do not add up
term-WALLET_CURRENCY_MISMATCH = The money is not shown to be rubles
term-WALLET_BALANCE_NEGATIVE_FORBIDDEN = The balance does not cover the debit
term-WALLET_SOURCE_NOT_POSTED = What it amends is not posted
term-WALLET_DUPLICATE_CONFLICT = It came again with other money
term-WALLET_REFERRAL_AMOUNT_DRIFT = A referral was paid at another amount
term-WALLET_INVALID_AMOUNT = The amount is not valid
term-WALLET_MALFORMED_MESSAGE = The message cannot be read
term-WALLET_LETTER_DAMAGED = The letter is damaged
term-WALLET_STORE_REFUSED = The database refused it
term-WALLET_PERIOD_CLOSED = The period is closed
term-WALLET_SETTLEMENT_DIFFERS = It differs from the message
term-withdraw = Withdrawal of a request
term-withdrawn = Withdrawn
term-replayed = Replayed
term-erased = Erased
term-deleted = Deleted
term-from-a-file = From a file
term-made-up-labels = Made-up labels
term-through-the-API = Through the API
term-in-the-console = In the console
term-the-threshold-is-changed = The threshold is changed
term-off = Off
term-done-before-the-log-of-actions-was-kept = Done before the log of actions was kept
term-its-message-came-again-and-was-read-by-a-mapping = Its message came again, and was read by a mapping
term-bank-save = Statement saved
term-bank-forget = Statements deleted
term-bank-decision = Decision on a bank’s lines
term-bank-undo = Decision undone
term-not-carried-out = Not carried out
term-from-the-bank = From the bank
