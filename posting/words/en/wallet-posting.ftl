## In several places

there-is-no-dead-letter = there is no dead letter {$id}

## src/bank/decisions.rs

ruling-match = matched: the bank's lines: {$lines}, the wallet's: {$cash}
ruling-set-aside = lines set aside: {$lines}
ruling-rule = set aside all that have "{$text}"
decision-called = decision {$id}
already-in-decision = the decision {$id} covers some of that; undo it first
no-such-decision = no decision {$id} stands

## src/bank/statements.rs

new-payment-in-proven-period = it has a payment of {$day} that was not there when that period was closed against the bank; reopen the period first
saved-payment-was-not-carried-out = a payment of {$day} is saved that this statement says was not carried out; delete that day's saved lines first
statement-saved = {$from} – {$to}: new payments: {$lines}
statements-of-closed-period = the books are closed to {$last}, and the statements of those days are their proof
statements-deleted = {$from} – {$to}: payments deleted: {$lines}

## src/batch/waiting.rs

it-is-dated-more-than-year = it is dated more than a year ahead

## src/closing.rs

no-period-is-closed = no period is closed
last-close-is-one-to = the last close is the one to {$to}
reopened-to = to {$to}

## src/directory.rs

directory-changed = {$added} added, {$changed} changed, {$erased} erased

## src/manual/facts.rs

no-adjustment-has-settled-letter = no adjustment has settled letter {$id}
settling-needs-permission = settling a letter, or reversing that, needs the permission {$permission}
nobody-makes-or-approves-adjustment = nobody makes or approves an adjustment that credits their own account

## src/manual/instructing.rs

too-many-to-request = a second person must approve this, and a request holds at most {$most} adjustments
needs-token = a second person must approve this, so it takes a token to show who asks
    .command = a second person must approve this, so it takes a token to show who asks: give --token
nobody-approves-or-declines-their = nobody approves or declines their own request
only-its-author-withdraws-request = only its author withdraws a request
request-is-decided = the request has been {$state}
    .page = the request is already “{$state}”
request-is-outdated = it would no longer do what its author saw; they can withdraw it, and ask again

## src/manual/requests.rs

there-is-no-request = there is no request {$id}

## src/periods.rs

not-held-against-bank = the period was not held against the bank, since no statement of it is saved
agrees-with-bank = the period agrees with the bank from {$from} on
differs-from-bank = the period was held against the bank from {$from} on, with unexplained lines: {$unexplained}
close-outcome = to {$to}, position {$position}, open letters {$open_letters}
close-verified-to = {$close}, verified to {$verified_to}
close-with-proof = {$close}; {$proof}
period-has-requests = the period has requests that wait for approval ({$count}, the oldest of them {$first}); have them decided or withdrawn
period-has-letters = the period has open dead letters ({$open_letters}, the oldest of them letter {$first}); deal with them, or accept open letters
    .command = the period has open dead letters ({$open_letters}, the oldest of them letter {$first}); deal with them, or give --accept-open-letters

## src/step.rs

plan-has-changed = this would no longer do what you were shown, so nothing was done; check it again
