## In several places

account = Account
accounts = Accounts
adjustments = Adjustments
amount = Amount
amount-rubles = Amount, ₽
approvals = Approvals
arrived-moscow = Arrived (Moscow)
between-days = From {$from} to {$to}
by = By
came-from = Came from
cause = Cause
compare = Compare
credit = Credit
csv = CSV
day = Day
dead-letter = Dead letter
debit = Debit
differences-found = Differences: {$count}
dismiss = Dismiss
document = Document
download = Download
file = File
from-file = From a file
holder = Holder
id = Id
inn = INN
name = Name
not-in-letters-place = It does not take the letter’s place, so the letter stays open and may still post.
occurred-moscow = Occurred (Moscow)
postings = Postings
preview-button = Preview…
purpose = Purpose
reason = Reason
request = Request
saved-statements = Saved statements
show = Show
source-id = Source id
state = State
wallet = Wallet

## src/app.rs

other-reports-are-being-made = other reports are being made; try again shortly

## src/console/accounts.rs

balance-rubles = Balance, ₽
all = All
period-and-balance = {$period} · Balance now: {$balance}
opening-balance = Opening balance
debits = Debits
credits = Credits
closing-balance = Closing balance
record-payment = Record a payment
record-repayment = Record a repayment
write-it-off = Write it off
statement-act = Act

## src/console/actions.rs

log-of-actions = The log of actions
time-moscow = Time (Moscow)
action = Action
letter = Letter
outcome = Outcome

## src/console/adjustment_form.rs

post-adjustment = Post an adjustment
check-and-post-button = Check and post…
form-is-posted = This form has been posted: № {$position}
form-is-requested = This form has been sent for approval. To change it, withdraw that request first.
start-new-one = Start a new one
adjustments-and-payments-by-hand = Adjustments and payments by hand
pick-account-or-type-its-kind = Pick an account, or type its kind and its holder’s name.
those-already-posted-are-in-trial = Those already posted are in the trial balance.
from-banks-line = From the bank's line: {$text}
you-may-read-books-but-not-post = You may read the books, but not post adjustments.
day-if-not-today = Day, if not today
adjustments-file-help = CSV or XLSX, with the columns Id, Debit, Credit and Amount, and where wanted Reason, Date, Purpose, Document, Agency and Letter. Each row needs a new Guid of its own. All rows post, or none.
blank-file-with-ids-filled = A blank file, with the ids filled in
day-for-rows-with-none = Day, for rows with none
reason-for-rows-with-none = Reason, for rows with none
date = Date
form-was-sent-before = this form was sent before, so nothing was done now
every-amount-is-zero = every amount is zero

## src/console/adjustments.rs

posted-before = Posted before
more-warnings = More warnings: {$count}
letter-will-be = Letter № {$id} will be: {$state}.
operations-woken = Waiting operations that will post after it: {$count}.
meant-to-differ = It is marked as meant to differ from the message.
this-has-been-posted-already = This has been posted already
document-is = Document: {$document}
this-amount-takes-second-person = This amount takes a second person.
send-for-approval = Send for approval
post-this-question = Post this?
post = Post
day-if-not-its-own = Day, if not its own
reverse = Reverse
undoes-settlement = This undoes the whole settlement, and opens again letter № {$id}.
reverse-this-question = Reverse this?
sent-for-approval = Sent for approval. Nothing is done until another person approves it.
facts-posted = Posted. Facts: {$count}.

## src/console/approvals.rs

asks-to = Asks to
requests = Requests
asked-moscow = Asked (Moscow)
decided-by = Decided by
threshold-is = More than {$above} by hand takes a second person.
no-threshold = No amount takes a second person.
change-threshold-button = Change the threshold…
request-is-refused = It could not be carried out now: {$reason}
request-for-approval = A request for approval
comment-if-any = Comment, if any
approve = Approve
another-must-decide = Another person, who may approve, must decide it.
withdraw = Withdraw
decline = Decline
request-differs = Letter № {$id} has {$due} left, and this posts {$posted} in its place.
posted-as = Posted as
their-comment = Their comment
already-decided = {$actor} had already decided it.
approved-and-carried-out = Approved, and carried out.
withdrawn-nothing-was-done = Withdrawn. Nothing was done.
declined-nothing-was-done = Declined. Nothing was done.
loosening-rule-takes-second-person = Loosening the rule takes a second person.
loosening-it-again-will-take = Loosening it again will take a second person.
set-it = Set it
from-then-on = From then on
change-threshold-question = Change the threshold?
threshold-is-set = The threshold is set.

## src/console/bank_line.rs

open-request = Open the request
post-it-by-hand = Post it by hand

## src/console/directory.rs

as-it-will-be = As it will be
number = Number
as-it-is-now = As it is now
find = Find
names-and-numbers = Names and numbers
one-entry = One entry
save-button = Save…
erase-button = Erase…
directory-file-help = CSV or XLSX, with the column Id and any of Name, Inn and Number. An empty cell erases its field.
directory-is-changed = Added: {$added}. Changed: {$changed}. Erased: {$erased}.
change-directory-question = Change the directory?
entries-that-will-change = Entries that will change: {$count}.
erased-for-good = Of them, erased for good: {$erased}.
a-field-is-erased = A name, an ИНН or a number will be erased.
change-it = Change it

## src/console/facts.rs

fact-is-reversed = This has been reversed: № {$position}, {$when}
fact-number = Fact № {$position}
hash = Hash
balance-in-statement = Balance in the statement
balance-when-it-was-recorded = Balance when it was recorded
facts-out-of-order = A statement runs in the order of dates. Some facts were recorded in another order, so the balance at that moment was another.
fact-id = Fact id
it-reverses = It reverses
commission = Commission
referral = Referral
receipt = Receipt
payout-order = Payout order
agency = Agency
agent = Agent
in-place-of = In place of
it-concerns = It concerns
origin = Origin
booked-on-its-own-period = Booked on (its own period was closed)
recorded-moscow = Recorded (Moscow)
message-id = Message id
trace = Trace
approved-by = Approved by

## src/console/handling.rs

replay = Replay
reopen-and-retry = Reopen and retry
letter-is-overtaken = nothing was changed: letter № {$id} is “{$state}” by now
dismiss-question = Dismiss?
dismissal-effect = Letters: {$count}. Their money will not post unless they are reopened.
read-again-question = Read again?
replay-effect = Letters: {$count}. Those that now pass will post at once.
read-again = Read again
letters-spared = Left alone, since they wait and will post by themselves: {$count}.
letters-dismissed = Letters dismissed: {$closed}.
it-was-read-again-and-still = It was read again, and still cannot be posted.
letters-read-again = Read again. Closed: {$closed}. Still open: {$open}.

## src/console/letter.rs

posted-by-hand-from-this-letter = Posted by hand from this letter
position = Position
note = Note
reversed-at = Reversed at
letter-has-request = The request {$id} about this letter waits for approval.
letter-number = Letter № {$id}
advice-posted-late = It has been posted, after it was raised. Check that the credit that covered it was its own, then dismiss it.
advice-settled-in-part = Only part of its money has been posted by hand. Post the rest, or dismiss it if nothing more is due.
advice-has-facts = Money has been posted from this letter already, as listed below. If that is all that is due, dismiss it.
what-is-wrong = What is wrong
code = Code
dismissed = Dismissed
once-dismissed = Once dismissed
message = The message
it-has-no-value = It has no value.
this-is-only-its-start = This is only its start.
not-shown-to-be-rubles = The message’s amounts are not shown to be rubles. Check them before you post.
messages-own-amounts = These are the message’s own amounts, less what is posted. The rows post together; type 0 to leave one out.

## src/console/letter_rows.rs

dead-letters = Dead letters
letters-letter = Letter
dismissed-by = Dismissed by

## src/console/letters.rs

no-open-dead-letters = No open dead letters.
no-such-letters = No such letters.
all-in-one-list = All in one list
letter-group = {$cause}: {$count}
group-since = {$topic} · since {$time} · {$code} {$field}
it-posts-by-itself-as-soon = It posts by itself as soon as what it waits for arrives. Look for a refused credit before anything else.
rewards-and-wallet-disagree-about = Rewards and the wallet disagree about posted money. Decide who is right, adjust if need be, then dismiss.
nothing-was-posted = Nothing was posted. An operator must look at the database first; then replay it.
nothing-was-posted-ask = Nothing was posted. Ask rewards for a corrected message, or post the money by hand.

## src/console/menu.rs

overview = Overview
reports = Reports
trial-balance = Trial balance
acts = Acts
by-month = By month
reconcile = Reconcile
with-bank = With the bank
with-register = With a register
menu-dead-letters = Dead letters
closing = Closing
names = Names
actions = Actions

## src/console/mod.rs

name-inn-number-account-or-id = A name, INN, number, account or id

## src/console/overview.rs

credits-and-payments-by-month = Credits and payments by month
month = Month
credited-rubles = Credited, ₽
paid-out-rubles = Paid out, ₽
books-are-wrong = Verified at {$time}: the books are wrong. Tell an operator.
books-are-right = Verified at {$time}: the hash chain is whole, and every balance equals its credits less its debits. Facts: {$facts}. Accounts: {$accounts}.
journal-is-damaged = The journal is damaged at fact № {$position}.
wrong-balance = Account {$id}: stored {$stored}, replayed {$expected}
computed-tables-differ-from-journal = Computed tables differ from the journal.
log-of-actions-has-been = The log of actions has been changed.
letter-is-changed = Letter № {$id} has been changed in the database.
what-platform-owes-and-has-earned = What the platform owes and has earned
verify-books = Verify the books
owed-in-all = Owed in all
accounts-count = Accounts: {$accounts}
to-agents-partners-and-agencies = To agents, partners and agencies
earlier = Earlier
credited-less-cancellations = Credited, less cancellations
paid-out-by-hand-too = Paid out, by hand too
left-what-is-owed-and-revenue = Left: what is owed, and the revenue
to-deal-with = To deal with
reconciliation-issues = Reconciliation issues
all-open-dead-letters = All open dead letters
of-them-waiting-for-credit = Of them, waiting for a credit or a source
requests-to-approve = Requests to approve
books-are-closed-to = The books are closed to
no-worker-is-reporting = No worker is reporting
no-worker-has-run = No worker has run
flow-of-events = Flow of events
facts-in-journal = Facts in the journal
lag-in-unread-messages = Lag, in unread messages
stopped-partitions = Stopped partitions
unpublished-notifications = Unpublished notifications

## src/console/periods.rs

closes = Closes
from = From
to = To
closed-moscow = Closed (Moscow)
open-letters = Open letters
bank-proof = The bank
reopened-by = Reopened by
seal = Seal
closing-period = Closing a period
no-period-is-closed = No period is closed.
reopen-last-period-button = Reopen the last period…
closed-to-day = The books are closed to {$day}
download-seal = Download the seal
before-closing = Before closing to {$day}
period-has-ended = The period has ended.
it-has-no-open-dead = It has no open dead letters.
letters-of-period = Open dead letters of this period or earlier: {$count}
no-requests-of-period = No request of this period waits for approval.
requests-of-period = Requests of this period that wait for approval: {$count}
save-banks-statement = No statement of it is saved, so it will not be held against the bank.
unexplained-lines = Lines that nothing explains against the bank: {$count}.
books-are-verified-as-period = The books are verified as the period closes.
unread-messages = Messages that the wallet has yet to read: {$unread}
close-period-button = Close the period…
check = Check
another-last-day = Another last day
will-be-closed = The books will be verified, and closed up to and including {$day}
figures-will-not-change = That period’s figures will then not change. Whatever comes late is booked on the first open day.
letters-stay-open = Letters that stay open, and are not in its figures: {$open_letters}.
close-period-question = Close the period?
close-it = Close it
is-closed = Verified, and closed to {$day}. Download the seal for the auditor.
undoes-close = This undoes the close to {$day}
figures-may-change = Its figures may then change, although its reports may have been sent.
reopen-period-question = Reopen the period?
reopen-it = Reopen it
period-is-open-again = The period is open again.
periods-no-period-is-closed = no period is closed

## src/console/reconcile.rs

other-headings-sheet-or-encoding = Other headings, sheet or encoding
file-and-wallet-agree = The file and the wallet agree.
save-statement-button = Save the statement…
try-sample-statement = Try the sample statement
download-it = Download it
bank-help = A statement for 1C, or a bank’s CSV or XLSX. Leave the dates empty to take the statement’s own.
reconcile-with-bank = Reconcile with the bank
register-help = A CSV or XLSX file with an id and an amount on each row. Give the period that it covers.
reconcile-with-register = Reconcile with a register
title-register = reconciliation with a register

## src/console/report.rs

download-xlsx = Download XLSX
download-csv = Download CSV

## src/console/reports.rs

agencies = Agencies
owed-at-end-rubles = Owed at the end, ₽
act = Act
own-account-codes = Your own account codes, if wanted: a table with the columns Kind and Code
acts-of-reconciliation = Acts of reconciliation
act-needs-both-ends-of-its-period = an act needs both ends of its period

## src/console/request.rs

since-day = From {$from}
until-day = Up to {$to}
all-time = All time
as-of-position = position {$position}
known-at-notice = These are the figures as they were known at {$known_at}. What was posted later is left out.
choose-file = choose a file
as-usual = As usual

## src/console/search.rs

nothing-was-found = Nothing was found. Search takes a name, an INN, a number, an account, a fact’s position, or an id or its first six characters.
what-came-of-it = What came of it
title-search = search

## src/console/statements.rs

payments = Payments
side = Where
direction = Direction
purpose-of-payment = Purpose
at-the-bank = At the bank
in-the-wallet = In the wallet
add-statement = Add a statement
none-is-saved = No statement of this period is saved.
all-is-accounted-for = Every line is accounted for.
tick-lines-help = Tick the lines and the wallet’s payments that go together, or the lines that are none of the wallet’s business.
match-button = Match those ticked…
set-aside-button = Set them aside…
undo-button = Undo those ticked…
rule-title = A rule for rent, taxes and the like
keep-rule-button = Keep the rule…
wrong-file-title = If a wrong file was saved
forget-button = Delete these days’ lines…
statement-counts = From {$from} to {$to}. New payments: {$lines}. Saved before: {$known}.
statement-lacks-saved = It lacks payments that are saved for these days: {$absent}. They will stay.
save-statement-question = Save this statement?
save-it = Save it
statement-is-saved = The statement is saved. {$counts}
will-be-recorded = This will hold in every later comparison: {$ruling}.
record-decision-question = Record this decision?
record-it = Record it
decision-is-recorded = The decision is recorded.
undo-decisions-question = Undo these decisions?
undo-them = Undo them
decisions-undone = Decisions undone: {$count}.
will-be-deleted = Saved payments that will be deleted: {$lines}.
forget-question = Delete these days’ lines?
delete-them = Delete them
payments-deleted = Saved payments deleted: {$lines}.

## src/console/table.rs

tick = Tick
xlsx = XLSX
what-to-do = What to do
page-of-pages = Page {$page} of {$pages}. Rows: {$rows}
first = First
previous = Previous
next = Next
last = Last

## src/console/wording.rs

month-of-year = { $month ->
        [m1] January
        [m2] February
        [m3] March
        [m4] April
        [m5] May
        [m6] June
        [m7] July
        [m8] August
        [m9] September
        [m10] October
        [m11] November
       *[m12] December
    } {$year}
day-in-words = {$day} { $month ->
        [m1] January
        [m2] February
        [m3] March
        [m4] April
        [m5] May
        [m6] June
        [m7] July
        [m8] August
        [m9] September
        [m10] October
        [m11] November
       *[m12] December
    } {$year}
reason-is = Reason: {$reason}
sheet-was-read = The sheet that was read: {$sheet}
hidden-rows-were-read-too = Hidden rows were read too: {$rows}
rows-passed-over = Rows that move no money were passed over: {$rows}

## src/export.rs

export-needs-period = an export needs `from` and `to`, at most a year apart
    .page = an export needs a period of at most a year
export-is-too-long = it has more than {$most} rows; choose a shorter period, or use the command line
    .page = it has more than {$most} rows; choose a shorter period

## src/routes/adjustments.rs

only-adjustments-and-reversals-have = only adjustments and reversals have a dry run, and it is spelled dryRun

## src/routes/holders.rs

other-account-kind = accountKind: expected one of {$kinds}
kind-statement-has-entries-of-every = kind: a statement has entries of every kind
user-has-two-accounts = the user has two accounts; choose one with accountKind

## src/routes/journal.rs

there-is-no-fact-at-position = there is no fact at position {$position}

## src/routes/letters.rs

letter-stays = letter {$id} is {$state}, and stays so

## templates/chart.html

credited = Credited
paid-out = Paid out

## Names of identifiers

term-from = From
term-to = To
term-knownAt = As known at: a position or a day
term-reason = Reason
term-debit = Debit: take from
term-credit = Credit: add to
term-amount = Amount, ₽
term-occurredAt = Day
term-day = Last day
term-purpose = Purpose
term-document = Document
term-agencyId = The agent’s agency, if any
term-settles = It takes this letter’s place: a corrected message will post nothing.
term-acceptDifference = It is meant to differ from the message, and nothing more is due.
term-acceptOpenLetters = Close it although letters are open.
term-file = File
term-sheet = Sheet
term-encoding = Encoding
term-above = New threshold, ₽; empty for none
term-id = Id of a holder, receipt or order
term-name = Name
term-inn = INN
term-number = Number
term-find = Part of a name, or an INN or number
term-setAside = Set aside lines with these words, separated by commas
term-dateColumn = Date column
term-purposeColumn = Purpose column
term-amountColumn = Amount column
term-idColumn = Id column
term-days = Days apart, at most
term-kind = Kind of account
term-letter = Letter
term-action = Action
term-carriedOut = Statuses of payments that were carried out
term-notCarriedOut = Statuses of those that were not
term-debitMinus = A minus among the debits is
term-acceptUnexplainedLines = Close it although lines are unexplained.
term-rule = Set aside every line with this text
term-bankAccount = The number of its account
