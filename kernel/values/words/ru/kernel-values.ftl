## src/cell.rs

list = {$first}, {$next}
verbatim = {$text}
at-place = {$place}: {$fault}
of-subject = {$subject}: {$fault}

## src/field_path.rs

field-at-fault = {$fault} ({$path})
message-at-fault = сообщение: {$fault}

## src/money.rs

is-not-number = это не число
is-negative = отрицательное значение
is-zero = ноль
has-fraction-of-kopeck = есть доли копейки
is-above-limit-of-one = больше предела в триллион рублей

## src/named.rs

expected-one-of = допустимы {$names}

## src/text.rs

holds-control-character = есть недопустимый знак
is-longer-than-characters = длиннее {$most} знаков
is-not-guid = это не идентификатор
is-not-whole-number-or-is-too = это не целое число или оно слишком велико
is-empty = не заполнено

## src/time.rs

is-not-rfc-3339-time = это не время с часовым поясом, как 2026-03-31T12:00:00+03:00
is-not-date-such-as-2026 = это не дата вида 31.03.2026
is-neither-rfc-3339-time = это не дата вида 31.03.2026
is-before-year-2000 = раньше 2000 года
