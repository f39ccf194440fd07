## In several places

account = Счёт
amount = сумма: {$fault}
amount-rubles = Сумма, ₽
balance-rubles = Остаток, ₽
booked-on = Дата учёта
code = Код
credit = Кредит
dead-letter = Непроведённое сообщение
dead-letters = Непроведённые сообщения
debit = Дебет
differences = Расхождения
document = Документ
from = С
holder = Владелец
id = Идентификатор
in-file-rubles = В файле, ₽
in-wallet-rubles = В кошельке, ₽
it-has-account-that-is-not-in-rubles = в выписке есть нерублёвый счёт
letter = Номер
line = строка {$number}
name = Наименование
note = Примечание
number = Номер
occurred-moscow = Дата (МСК)
operation = Операция
position = Позиция
reason = Основание
receipt = Поступление
result = Результат
source-id = Идентификатор
state = Состояние
statement-has-no-payments-and-names = в выписке нет ни платежей, ни периода
statement-purpose = Назначение
summary = Сводка
to = По
total-is-too-large-to-hold = итог слишком велик

## src/act/mod.rs

act-is-drawn-up-with-holder = акт составляют с владельцем счёта, а у счёта «{$account}» его нет
act-has-at-most-rows = в акте не больше {$most} строк; выберите период короче

## src/bank/cash.rs

wallet-has-more-than-receipts = за эти дни в кошельке больше {$most} поступлений, поручений и их строк; сверьте выписку за меньший срок

## src/bank/compare.rs

statement-lies-outside = выписка охватывает дни с {$first} по {$last}, а они вне выбранного периода

## src/bank/exchange/mod.rs

neither-its-dates-nor-its-accounts = ни по датам, ни по счетам не понять, приход это или расход
document-has-no-date = у документа нет даты
turnover-differs = {$key} в выписке, а документы дают {$due}

## src/bank/exchange/sections.rs

it-is-not-in = поле ВерсияФормата не читается в кодировке {$names}
it-is-not-text = текст не в кодировке {$name}
it-is-neither-key-value = это не поле и не начало или конец секции
section-has-this-field-already = это поле в секции уже есть
documents-is-missing-or-negative = сумма документа не указана или отрицательна
section-is-not-closed = секция не закрыта
section-has-more-than-fields = в секции больше {$most} полей
is-none-of = ВерсияФормата должна быть одной из: {$versions}
sections-its-value = значение
it-stands-outside-any-section = она стоит вне секций
it-has-more-than-documents = больше {$most} документов
it-does-not-end-in-so-it-may = нет строки КонецФайла: возможно, файл оборван

## src/bank/proof.rs

banks-turnover = Оборот по выписке
less-set-aside = Минус: исключено
less-matched-by-hand = Минус: зачтено или в другом периоде при ручном сопоставлении
less-in-wallet-in-another = Минус: в кошельке в другом периоде
plus-at-bank-in-another = Плюс: в выписке в другом периоде
left-to-compare = Остаётся к сверке
wallets-cash-turnover = Денежный оборот кошелька
difference = Расхождение
no-cash-not-compared = Не деньги, не сверяется: реферальные начисления
not-compared = Не сверяется: корректировки без денежного назначения

## src/bank/rows.rs

bank-statement = Банковская выписка
direction = Направление
date = Дата
line-in-file = Строка
counterparty = Контрагент
purpose = Назначение платежа
line-id = Сохранённая строка
proof = Сверка оборотов
turnover = Оборот
in-rubles = Приход, ₽
out-rubles = Расход, ₽
period = Период
lines-outside = Строк вне периода
decisions = Решения, принятые вручную
decision = Решение
decided = Когда (МСК)
decided-by = Кто
decided-what = Что решено
decided-why = Основание

## src/bank/saved.rs

too-many-saved-lines = за этот период и рядом с ним сохранено больше {$most} платежей; выберите период короче
no-statement-is-saved = за этот период нет сохранённых выписок
statement-disagrees = итог или остаток в выписке не сходится с её платежами, и она не сохранена; подробности покажет сверка
no-such-line = ни в выписках, ни в кошельке нет платежа с идентификатором {$text}
several-payments = у {$id} несколько платежей; укажите один из них: {$ids}
no-line-is-chosen = не выбрана ни одна строка
only-banks-lines-are-set-aside = исключить можно только строку выписки; платёж кошелька нужно сопоставить или сторнировать
sums-differ = суммы не равны: приход минус расход по строкам выписки и по платежам кошелька должен совпадать
order-and-its-item = выберите либо распоряжение целиком, либо его строки
matched-in-closed-period = эти деньги уже сопоставлены со строкой от {$day} в закрытом периоде

## src/bank/stated_balances.rs

balances-do-not-pair = входящих остатков {$openings}, а исходящих {$closings}: не понять, к каким дням они относятся

## src/bank/statement.rs

opening-differs = входящий остаток, а предыдущий остаток и платежи после него дают {$due}
closing-differs = исходящий остаток, а предыдущий остаток и платежи после него дают {$due}
account-in-other-currency = в выписке есть нерублёвый счёт, в валюте с кодом {$code}

## src/bank/table.rs

balance-is-unreadable = остаток не читается; запишите его как «Входящий остаток: 1000,00» или «Исходящий остаток: 1000,00»
header-has-no-column-amount = нет ни столбца «Сумма», ни столбцов «Приход» и «Расход»
table-date = дата
its-currency-is-not-ruble = валюта не рубль
it-has-no-amount = нет суммы
it-has-both-money-in-and-money = указаны и приход, и расход
inn-is-rounded = ИНН округлён электронной таблицей; сохраните этот столбец как текст
it-has-more-than-payments = больше {$most} платежей
unknown-status = статус «{$status}» неизвестен; укажите, исполнен ли такой платёж
debits-are-all-negative = все расходы записаны с минусом: это может быть и расход, и возврат списания; укажите, что это
its-direction-is-neither-nor = направление — не приход и не расход, а у сумм нет знаков
column-may-be-status = столбец «{$heading}» может означать, исполнен ли платёж; если так, назовите его «Статус», а если нет — иначе
statement-total-differs = итог выписки, а строки дают {$sum}
above-the-header = над заголовком таблицы

## src/bank/telling.rs

between-own-accounts = между своими счетами
its-status-is = статус «{$status}»
days-are-not-covered = нет сохранённой выписки за дни с {$from} по {$to}
decided-by-hand = вручную, {$actor}: {$reason}
amount-fits-but-purpose-has-another = сумма совпадает, но в назначении другой номер
other-inn = сумма подходит, но ИНН не совпадает с ИНН плательщика или получателя
pending-request = запрос {$id} на эту сумму ждёт подтверждения

## src/called.rs

no-account-has-id = нет счёта с идентификатором {$id}; укажите вид счёта и владельца
no-account-is-called = нет счёта с названием «{$text}»
did-you-mean = {$unknown}; может быть, {$names}?
several-accounts = под «{$text}» подходит несколько счетов; укажите вид счёта или идентификатор владельца
name-is-not-that-ids = у {$id} другое имя, не «{$name}»; оставьте только имя или только идентификатор
account-has-no-entries = по счёту «{$account}» нет проводок

## src/explain/rows.rs

accounts = Счета
facts = Проводки
what-happened = Что произошло
came-from = Источник
a-commission = Комиссия
a-payout = Выплата
a-compensation = Компенсация
reversal-of-compensation = Сторно компенсации
returned-payout = Возврат выплаты
referral-reward = Реферальное вознаграждение
manual-adjustment = Ручная корректировка
new-split = Перераспределение
reversal-of-manual-adjustment = Сторно ручной корректировки
cancellation-of-referral = Отмена вознаграждения {$id}
shortfall-moved-to-debt = Перенос недостачи в долг
set-off-against-debt = Зачёт в счёт долга
of-commission = комиссии
of-referral = вознаграждения
in-receipt = в поступлении
in-order = по поручению
in-place-of = вместо
named-id = {$name} {$source}
concerning = {$what} {$how} {$id}
moved-from = {$amount} ₽ со счёта {$account}
    .page = {$amount} со счёта {$account}
moved-to = {$amount} ₽ на счёт {$account}
    .page = {$amount} на счёт {$account}
and-then = {$first}; {$next}
what-moved = {$what}: {$movements}.
rows-booked-on = учтено {$day}
with-remarks = {$what} ({$remarks})
refused = Не проведено: {$cause}.
refused-and-dismissed = {$refused} Отклонил(а) {$actor}: {$reason}

## src/labels.rs

directory = Справочник
inn = ИНН

## src/names.rs

period-ends-on-before-it-starts = период кончается {$to}, раньше, чем начинается ({$from})
start = начала
end = конец
report-of-period = {$report} с {$from} по {$to}

## src/postings.rs

postings = Сводные проводки
kind-is-none-of = вид счёта должен быть одним из: {$kinds}
code-is-number-and-may = код записан числом и мог потерять ноль; сделайте ячейку текстовой
code-is-empty = не заполнен код
has-code-already = для вида «{$kind}» код уже указан
chart-has-no-code-for = в плане счетов нет кода для вида «{$name}»

## src/reconcile/balances.rs

of-that-by-hand-rubles = Из них вручную, ₽
unexplained-rubles = Не объяснено, ₽
open-letters = Непроведённые сообщения
manual-adjustments-allowed-for = Учтённые ручные корректировки
occurred = Дата
accounts-that-agree = Счетов совпало
that-differ = Расходится
facts-later-than-file = Операций позже файла
earlier-adjustments = Корректировок старше недели
file-lists-no-account-while-question = в файле нет ни одного счёта, а в кошельке есть деньги; не сорвалась ли команда, которая его создаёт?

## src/reconcile/balances_file.rs

its-position-is-not-that-of-lines = её позиция не та, что у строк выше
readat-is-not-time = readAt — не время
accounts-kind-is-not-one = такого вида счёта в кошельке нет
debt-has-no-row-of-its-own = у долга нет своей строки; укажите итог на счёте владельца
balances-file-holder = владелец
balance = остаток
is-there-twice = счёт «{$account}» указан дважды

## src/reconcile/differences.rs

amount-differs = Сумма отличается
missing-in-wallet = Нет в кошельке
missing-in-file = Нет в файле
repeated-in-file = Повтор в файле
matched = Совпало
total-differs-from-its-rows = Итог не равен сумме строк

## src/reconcile/events.rs

dump-has-no-message-while-question = в выгрузке нет сообщений, а в кошельке есть события за этот период; не сорвалась ли команда, которая её создаёт?
same-total-on-other-accounts = та же сумма, но другие счета

## src/reconcile/letters.rs

letter-cause = {$code} ({$state})

## src/reconcile/register.rs

total = итог: {$fault}
id-is-empty = не заполнен идентификатор
id-is-not-guid = идентификатор записан неверно
it-has-no-rows-with-id = под заголовком нет строк с идентификатором
rows-add-up = строка {$row}: сумма строк {$sum}
rows-first-second = строки {$first}, {$second}
posted-outside-period-on = проведено вне периода, {$day}

## src/seal.rs

is-more-than-year-ahead = {$to} — больше чем на год вперёд
seal-to = печать по {$to}, проводок: {$position}
it-is-not-seal-line = это не печать (строка {$line})
its-format-is-newer-than-this-program = её формат новее этой программы
it-is-not-whole-seal = печать неполная: в ней нет `actions`
day-in-it = дата в ней

## src/statement.rs

statement = Выписка
debit-rubles = Дебет, ₽
credit-rubles = Кредит, ₽
payout-order = Платёжное поручение
opening-balance = Входящий остаток
brought-forward = Перенесено

## src/titles.rs

title-trial-balance = оборотно-сальдовая ведомость
title-postings = сводные проводки
every-agency = все агентства
title-bank = сверка с банком
title-directory = справочник
title-statement = выписка по счёту {$account}
title-act = акт сверки: {$whose}

## src/trial_balance/rows.rs

trial-balance = Оборотно-сальдовая ведомость
rows-inn = ИНН
opening-rubles = Входящий остаток, ₽
debits-rubles = Дебет, ₽
credits-rubles = Кредит, ₽
closing-rubles = Исходящий остаток, ₽
by-operation = По операциям
rows-facts = Проводок
by-receipt = По поступлениям
received-moscow = Получено (МСК)
manual-adjustments = Ручные корректировки
by = Автор
approved-by = Подтверждение
reversed-at-position = Сторно в позиции
dismissed-by = Кем отклонено
dismissed-because = Почему отклонено
by-account-kind = По видам счетов
rows-accounts = Счетов
adjustments-by-purpose = Корректировки по назначению
of-closed-periods = Из закрытых периодов
recorded-later = Проведено позже
recorded-moscow = Проведено (МСК)
basis = Параметры отчёта
known-at-position = По позицию журнала
its-hash = Её хеш
closed-to = Закрыто по
