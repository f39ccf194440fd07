## In several places

there-is-no-dead-letter = there is no dead letter {$id}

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

close-outcome = to {$to}, position {$position}, open letters {$open_letters}
close-verified-to = {$close}, verified to {$verified_to}
period-has-requests = the period has requests that wait for approval ({$count}, the oldest of them {$first}); have them decided or withdrawn
period-has-letters = the period has open dead letters ({$open_letters}, the oldest of them letter {$first}); deal with them, or accept open letters
    .command = the period has open dead letters ({$open_letters}, the oldest of them letter {$first}); deal with them, or give --accept-open-letters

## src/step.rs

plan-has-changed = this would no longer do what you were shown, so nothing was done; check it again
