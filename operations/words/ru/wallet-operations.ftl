## In several places

amount = сумма
it-has-no-rows-under = под заголовком нет строк

## src/adjusting.rs

adjustment-number = корректировка {$number}
debit = дебет
credit = кредит
agency = агентство
actor-is-not-tokens-user = автор — не тот, кто вошёл

## src/adjustments_file.rs

total = итог
row-has-same-id = тот же идентификатор в строке {$first}
it-has-more-than-rows = больше {$most} строк
unknown-column = неизвестный столбец «{$heading}»; переименуйте его в «Примечание» или удалите
total-is-not-sum-of-its-rows = итог не равен сумме строк
id = идентификатор
date = дата
letter = сообщение
purpose = назначение

## src/approving.rs

deciding-needs-token = нужен токен, который подтвердит, кто вы

## src/bank.rs

rule-length = текст правила — одна строка длиной от {$least} до {$most} знаков
no-decision-is-chosen = не выбрано ни одно решение

## src/closing.rs

period-has-unexplained-lines = в периоде есть необъяснённые расхождения с выписками банка ({$count}); разберите их или закройте период, несмотря на них
not-verified = проверка учёта нашла ошибки, поэтому период не закрыт; они видны в «Обзоре»

## src/directory_file.rs

header-has-none-of-columns = нет ни одного из столбцов «Наименование», «ИНН» и «Номер»
id-is-empty = не заполнен идентификатор
id-is-not-guid = идентификатор записан неверно
row-has-same-id-with-other = тот же идентификатор с другими данными в строке {$first}

## src/step.rs

this-needs-permission = для этого нужно право {$permission}
