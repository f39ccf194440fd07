## src/cell.rs

list = {$first}, {$next}
verbatim = {$text}
at-place = {$place}: {$fault}
of-subject = {$subject} {$fault}

## src/field_path.rs

field-at-fault = {$path} {$fault}
message-at-fault = the message {$fault}

## src/money.rs

is-not-number = is not a number
is-negative = is negative
is-zero = is zero
has-fraction-of-kopeck = has a fraction of a kopeck
is-above-limit-of-one = is above the limit of one trillion rubles

## src/named.rs

expected-one-of = expected one of {$names}

## src/text.rs

holds-control-character = holds a control character
is-longer-than-characters = is longer than {$most} characters
is-not-guid = is not a Guid
is-not-whole-number-or-is-too = is not a whole number, or is too large
is-empty = is empty

## src/time.rs

is-not-rfc-3339-time = is not an RFC 3339 time with an offset, such as 2026-03-31T12:00:00+03:00
is-not-date-such-as-2026 = is not a date such as 2026-03-31 or 31.03.2026
is-neither-rfc-3339-time = is neither an RFC 3339 time with an offset nor a date such as 2026-03-31 or 31.03.2026
is-before-year-2000 = is before the year 2000
