## src/decode.rs

is-empty = пусто
is-not-whole-number = это не целое число
is-not-number-from-0 = это не число от нуля и выше
is-not-rub = валюта не рубль
is-not-rubles-and-no-snapshot = это не рубль, а кода валюты нет
