## In several places

amount = the amount
it-has-no-rows-under = it has no rows under its header

## src/adjusting.rs

adjustment-number = adjustment {$number}
debit = the debit
credit = the credit
agency = the agency
actor-is-not-tokens-user = the actor is not the token's user

## src/adjustments_file.rs

total = the total
row-has-same-id = row {$first} has the same id
it-has-more-than-rows = it has more than {$most} rows
unknown-column = the column "{$heading}" is none of {$known} or Note
total-is-not-sum-of-its-rows = the total is not the sum of its rows
id = the id
date = the date
letter = the letter
purpose = the purpose

## src/approving.rs

deciding-needs-token = it takes a token to show who you are
    .command = give --token, to show who you are

## src/bank.rs

rule-length = a rule's text must be one line, of {$least} to {$most} characters
no-decision-is-chosen = no decision is chosen

## src/closing.rs

period-has-unexplained-lines = the period and the bank's saved statements differ in lines that nothing explains ({$count}); explain them, or accept them
    .command = the period and the bank's saved statements differ in lines that nothing explains ({$count}); see `wallet bank compare`, or give --accept-unexplained-lines
not-verified = the books do not verify, so nothing is closed; `wallet verify` says what is wrong
    .page = the books do not verify, so nothing is closed; the overview's Verify says what is wrong

## src/directory_file.rs

header-has-none-of-columns = the header has none of the columns Name, Inn and Number
id-is-empty = the id is empty
id-is-not-guid = the id is not a Guid
row-has-same-id-with-other = row {$first} has the same id, with other values

## src/step.rs

this-needs-permission = this needs the permission {$permission}
