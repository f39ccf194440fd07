## src/directory.rs

row-has-same-id-with-other = row {$first} has the same id, with other values
it-has-no-rows-under = it has no rows under its header

## src/exports.rs

file-is-no-longer-kept = the file is no longer kept; make the export again

## src/letters/mod.rs

letter-is-no-conflict-about = the letter {$id} is no conflict about a deal
letter-is = the letter {$id} is {$status}

## src/reports.rs

deals = Deals
agent = Agent
deal = Deal
developer = Developer
completed = Completed
status = Status
pool = Pool
agencys-share = Agency's share
agents-share = Agent's share
agents-name = Agent's name
developers-name = Developer's name
pools-by-agent = Pools by agent
accruals = Accruals
pending-confirmation = Pending confirmation
confirmed = Confirmed
money-received = Money received
paid = Paid
referrals = Referrals
partner = Partner
rate-percent = Rate, %
amount = Amount
partners-name = Partner's name
referrals-by-partner = Referrals by partner
reports-referrals = Referrals
pending = Pending
approved = Approved
period = Period
deals-completed-from = Deals completed from
to = To
made = Made
period-has-more-than-rows = the period has more than {$most} rows; choose a shorter one
cancelled = Cancelled

## src/repricing.rs

deal-still-earns-no-commission = the deal {$id} still earns no commission: {$why}

## src/work.rs

id-is-that-of-something = the id {$id} is that of something else
