## src/decode.rs

is-empty = is empty
is-not-whole-number = is not a whole number
is-not-number-from-0 = is not a number from 0
is-not-rub = is not RUB
is-not-rubles-and-no-snapshot = is not the ruble's, and no snapshot gives its code
