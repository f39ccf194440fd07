## In several places

account = Account
amount = the amount {$fault}
amount-rubles = Amount, ₽
balance-rubles = Balance, ₽
booked-on = Booked on
code = Code
credit = Credit
dead-letter = Dead letter
dead-letters = Dead letters
debit = Debit
differences = Differences
document = Document
from = From
holder = Holder
id = Id
in-file-rubles = In the file, ₽
in-wallet-rubles = In the wallet, ₽
it-has-account-that-is-not-in-rubles = it has an account that is not in rubles
letter = Letter
line = line {$number}
name = Name
note = Note
number = Number
occurred-moscow = Occurred (Moscow)
operation = Operation
position = Position
reason = Reason
receipt = Receipt
result = Result
source-id = Source id
state = State
statement-has-no-payments-and-names = the statement has no payments, and names no period
statement-purpose = Purpose
summary = Summary
to = To
total-is-too-large-to-hold = a total is too large to hold

## src/act/mod.rs

act-is-drawn-up-with-holder = an act is drawn up with a holder, and {$account} has none
act-has-at-most-rows = an act has at most {$most} rows; choose a shorter period

## src/bank/cash.rs

wallet-has-more-than-receipts = the wallet has more than {$most} receipts, payout orders and items in these days; compare a statement of fewer days

## src/bank/compare.rs

statement-lies-outside = the statement is of the days from {$first} to {$last}, which lie outside the period

## src/bank/exchange/mod.rs

neither-its-dates-nor-its-accounts = neither its dates nor its accounts say whether the money came in or went out
document-has-no-date = the document has no date
turnover-differs = the statement's {$key}, but its documents add up to {$due}

## src/bank/exchange/sections.rs

it-is-not-in = it is not ВерсияФормата in {$names}
it-is-not-text = it is not {$name} text
it-is-neither-key-value = it is neither Key=Value nor the start or end of a section
section-has-this-field-already = the section has this field already
documents-is-missing-or-negative = the document's Сумма is missing or negative
section-is-not-closed = the section is not closed
section-has-more-than-fields = the section has more than {$most} fields
is-none-of = ВерсияФормата is none of {$versions}
sections-its-value = its value
it-stands-outside-any-section = it stands outside any section
it-has-more-than-documents = it has more than {$most} documents
it-does-not-end-in-so-it-may = it does not end in КонецФайла, so it may be cut short

## src/bank/proof.rs

banks-turnover = The bank's turnover
less-set-aside = Less: set aside
less-matched-by-hand = Less: netted or of another period, in matches by hand
less-in-wallet-in-another = Less: in the wallet in another period
plus-at-bank-in-another = Plus: at the bank in another period
left-to-compare = Left to compare
wallets-cash-turnover = The wallet's cash turnover
difference = Difference
no-cash-not-compared = No cash, not compared: referral accruals
not-compared = Not compared: adjustments with no cash purpose

## src/bank/rows.rs

bank-statement = Bank statement
direction = Direction
date = Date
line-in-file = Line
counterparty = Counterparty
purpose = Purpose
line-id = Saved line
proof = Proof
turnover = Turnover
in-rubles = In, ₽
out-rubles = Out, ₽
period = Period
lines-outside = Lines outside it
decisions = Decisions by hand
decision = Decision
decided = Decided (Moscow)
decided-by = By
decided-what = What
decided-why = Reason

## src/bank/saved.rs

too-many-saved-lines = more than {$most} payments are saved in and around the period; choose a shorter one
no-statement-is-saved = no statement of that period is saved
statement-disagrees = a total or a balance of it is not what its payments give, so it is not saved; compare it to see which
no-such-line = no saved line and no payment of the wallet has the id {$text}
several-payments = {$id} has several payments; give one of: {$ids}
no-line-is-chosen = no line is chosen
only-banks-lines-are-set-aside = only a bank's line can be set aside; the wallet's payment must be matched, or reversed
sums-differ = the sums differ: in less out, the bank's lines must come to what the wallet's do
order-and-its-item = choose either an order or its items
matched-in-closed-period = that money is matched with a line of {$day}, in a closed period

## src/bank/stated_balances.rs

balances-do-not-pair = it has {$openings} opening balances and {$closings} closing ones, so what each is of cannot be told

## src/bank/statement.rs

opening-differs = an opening balance, but the balance before it and the payments since give {$due}
closing-differs = a closing balance, but the balance before it and the payments since give {$due}
account-in-other-currency = it has an account that is not in rubles, but in the currency {$code}

## src/bank/table.rs

balance-is-unreadable = a balance in it cannot be read; write it as "Opening balance: 1000.00" or "Closing balance: 1000.00"
header-has-no-column-amount = the header has no column Amount (Сумма), nor both In (Приход) and Out (Расход)
table-date = the date
its-currency-is-not-ruble = its currency is not the ruble
it-has-no-amount = it has no amount
it-has-both-money-in-and-money = it has both money in and money out
inn-is-rounded = its ИНН has lost digits in a spreadsheet; save that column as text
it-has-more-than-payments = it has more than {$most} payments
unknown-status = the status "{$status}" is not known; say whether such a payment was carried out
    .command = the status "{$status}" is not known; say what it means with --carried-out or --not-carried-out
debits-are-all-negative = every debit has a minus, which may mean money out or a debit taken back; say which
    .command = every debit has a minus, which may mean money out or a debit taken back; say which with --debit-minus
its-direction-is-neither-nor = its direction is neither Приход nor Расход, and no amount has a sign
column-may-be-status = the column "{$heading}" may say whether a payment was carried out; if it does, head it Status, and if not, give it another heading
statement-total-differs = the statement's total, but its rows add up to {$sum}
above-the-header = above the header

## src/bank/telling.rs

between-own-accounts = between own accounts
its-status-is = its status is "{$status}"
days-are-not-covered = no saved statement covers the days from {$from} to {$to}
decided-by-hand = by hand, by {$actor}: {$reason}
amount-fits-but-purpose-has-another = the amount fits, but the purpose has another number
other-inn = the amount fits, but the ИНН is not that of the one who pays or is paid
pending-request = the request {$id}, for this amount, waits for approval

## src/called.rs

no-account-has-id = no account has the id {$id}; a holder's account is named KIND:HOLDER
    .page = no account has the id {$id}; give its kind and its holder
no-account-is-called = no account is called "{$text}"
did-you-mean = {$unknown}; did you mean {$names}?
several-accounts = several accounts are called "{$text}"; give its kind, or its holder's id
name-is-not-that-ids = {$id} has another name than "{$name}"; give only the name, or only the id
account-has-no-entries = the account {$account} has no entries

## src/explain/rows.rs

accounts = Accounts
facts = Facts
what-happened = What happened
came-from = Came from
a-commission = Commission
a-payout = Payout
a-compensation = Compensation
reversal-of-compensation = Reversal of a compensation
returned-payout = Returned payout
referral-reward = Referral reward
manual-adjustment = Manual adjustment
new-split = New split
reversal-of-manual-adjustment = Reversal of a manual adjustment
cancellation-of-referral = Cancellation of referral {$id}
shortfall-moved-to-debt = Shortfall moved to debt
set-off-against-debt = Set off against debt
of-commission = of commission
of-referral = of referral
in-receipt = in receipt
in-order = in order
in-place-of = in place of
named-id = {$name} {$source}
concerning = {$what} {$how} {$id}
moved-from = {$amount} ₽ from {$account}
    .page = {$amount} from {$account}
moved-to = {$amount} ₽ to {$account}
    .page = {$amount} to {$account}
and-then = {$first}; {$next}
what-moved = {$what}: {$movements}.
rows-booked-on = booked on {$day}
with-remarks = {$what} ({$remarks})
refused = Refused: {$cause}.
refused-and-dismissed = {$refused} Dismissed by {$actor}: {$reason}

## src/labels.rs

directory = Directory
inn = Inn

## src/names.rs

period-ends-on-before-it-starts = the period ends on {$to}, before it starts on {$from}
start = the start
end = the end
report-of-period = {$report} from {$from} to {$to}

## src/postings.rs

postings = Postings
kind-is-none-of = the kind is none of {$kinds}
code-is-number-and-may = the code is a number, and may have lost a zero; make the cell text
code-is-empty = the code is empty
has-code-already = {$kind} has a code already
chart-has-no-code-for = the chart has no code for {$name}

## src/reconcile/balances.rs

of-that-by-hand-rubles = Of that by hand, ₽
unexplained-rubles = Unexplained, ₽
open-letters = Open letters
manual-adjustments-allowed-for = Manual adjustments, allowed for
occurred = Occurred
accounts-that-agree = Accounts that agree
that-differ = That differ
facts-later-than-file = Facts later than the file
earlier-adjustments = Adjustments of over a week ago
file-lists-no-account-while-question = the file lists no account, while the wallet holds money; did the command that makes it fail?

## src/reconcile/balances_file.rs

its-position-is-not-that-of-lines = its position is not that of the lines above
readat-is-not-time = readAt is not a time
accounts-kind-is-not-one = the account's kind is not one of the wallet's
debt-has-no-row-of-its-own = a debt has no row of its own; give the holder's account its net
balances-file-holder = the holder
balance = the balance
is-there-twice = {$account} is there twice

## src/reconcile/differences.rs

amount-differs = Amount differs
missing-in-wallet = Missing in the wallet
missing-in-file = Missing in the file
repeated-in-file = Repeated in the file
matched = Matched
total-differs-from-its-rows = Total differs from its rows

## src/reconcile/events.rs

dump-has-no-message-while-question = the dump has no message, while the wallet has events of the period; did the command that makes it fail?
same-total-on-other-accounts = the same total, on other accounts

## src/reconcile/letters.rs

letter-cause = {$code} ({$state})

## src/reconcile/register.rs

total = the total {$fault}
id-is-empty = the id is empty
id-is-not-guid = the id is not a Guid
it-has-no-rows-with-id = it has no rows with an id under its header
rows-add-up = row {$row}: its rows add up to {$sum}
rows-first-second = rows {$first}, {$second}
posted-outside-period-on = posted outside the period, on {$day}

## src/seal.rs

is-more-than-year-ahead = {$to} is more than a year ahead
seal-to = seal to {$to} at position {$position}, hash {$hash}
it-is-not-seal-line = it is not a seal (line {$line})
its-format-is-newer-than-this-program = its format is newer than this program
it-is-not-whole-seal = it is not a whole seal: it lacks `actions`
day-in-it = a day in it

## src/statement.rs

statement = Statement
debit-rubles = Debit, ₽
credit-rubles = Credit, ₽
payout-order = Payout order
opening-balance = Opening balance
brought-forward = Brought forward

## src/titles.rs

title-trial-balance = trial balance
title-postings = postings
every-agency = every agency
title-bank = reconciliation with the bank
title-directory = the directory
title-statement = statement of {$account}
title-act = act of {$whose}

## src/trial_balance/rows.rs

trial-balance = Trial balance
rows-inn = INN
opening-rubles = Opening, ₽
debits-rubles = Debits, ₽
credits-rubles = Credits, ₽
closing-rubles = Closing, ₽
by-operation = By operation
rows-facts = Facts
by-receipt = By receipt
received-moscow = Received (Moscow)
manual-adjustments = Manual adjustments
by = By
approved-by = Approved by
reversed-at-position = Reversed at position
dismissed-by = Dismissed by
dismissed-because = Dismissed because
by-account-kind = By account kind
rows-accounts = Accounts
adjustments-by-purpose = Adjustments by purpose
of-closed-periods = Of closed periods
recorded-later = Recorded later
recorded-moscow = Recorded (Moscow)
basis = Basis
known-at-position = Known at position
its-hash = Its hash
closed-to = Closed to
