## src/json.rs

is-number-not-name = is a number, not a name; a mapping can say what it stands for
has-nothing-at-mappings-envelope = has nothing at {$pointer}, the mapping's envelope
is-missing = is missing; the mapping calls it {$theirs}
is-missing-if = is missing; if it has another name, or the message an envelope, a mapping can say so
json-is-missing = is missing
is-given-twice-with-different = is given twice, with different values
is-not-object = is not an object
is-not-list = is not a list
at-column = column {$column}
at-line-and-column = line {$line}, column {$column}
is-cut-short = is cut short ({$place})
is-not-json = is not JSON ({$place})
is-not-string = is not a string
is-nil-guid = is the nil Guid
is-not-guid = is not a Guid
is-time-that-clocks-of-mappings = is a time that the clocks of the mapping's time-zone show twice, or never
has-no-offset = has no offset; a mapping can give its time-zone
unknown-name = is {$name}; {$expected}; a mapping can say what it stands for

## src/payload.rs

is-tombstone = is a tombstone
is-larger-than-16-mib = is larger than 16 MiB
has-five-bytes-before-its-json = has five bytes before its JSON; a mapping can give its framing
is-not-utf-8-text = is not UTF-8 text
nests-deeper-than-levels = nests deeper than {$most} levels
