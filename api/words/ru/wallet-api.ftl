## In several places

account = Счёт
accounts = Счета
adjustments = Корректировки
amount = Сумма
amount-rubles = Сумма, ₽
approvals = Подтверждения
arrived-moscow = Получено (МСК)
between-days = С {$from} по {$to}
by = Автор
came-from = Откуда
cause = Причина
compare = Сверить
credit = Кредит
csv = CSV
day = Дата
dead-letter = Сообщение
debit = Дебет
differences-found = Расхождений: {$count}
dismiss = Отклонить
document = Документ
download = Скачать
file = Файл
from-file = Из файла
holder = Владелец
id = Идентификатор
inn = ИНН
name = Наименование
not-in-letters-place = Это не заменяет сообщение: оно останется открытым и ещё может провестись.
occurred-moscow = Дата (МСК)
postings = Сводные проводки
preview-button = Просмотреть…
purpose = Назначение
reason = Основание
request = Запрос
saved-statements = Сохранённые выписки
show = Показать
source-id = Идентификатор
state = Состояние
wallet = Кошелёк

## src/app.rs

other-reports-are-being-made = сейчас строятся другие отчёты; повторите чуть позже

## src/console/accounts.rs

balance-rubles = Остаток, ₽
all = Все
period-and-balance = {$period} · Текущий остаток: {$balance}
opening-balance = Входящий остаток
debits = Оборот по дебету
credits = Оборот по кредиту
closing-balance = Исходящий остаток
record-payment = Провести выплату
record-repayment = Провести погашение
write-it-off = Списать долг
statement-act = Акт сверки

## src/console/actions.rs

log-of-actions = Журнал действий
time-moscow = Время (МСК)
action = Действие
letter = Сообщение
outcome = Итог

## src/console/adjustment_form.rs

post-adjustment = Провести корректировку
check-and-post-button = Проверить и провести…
form-is-posted = Эта форма уже проведена: № {$position}
form-is-requested = Эта форма отправлена на подтверждение. Чтобы изменить её, сначала отзовите запрос.
start-new-one = Начать новую
adjustments-and-payments-by-hand = Ручные корректировки и выплаты
pick-account-or-type-its-kind = Выберите счёт или введите его вид и владельца.
those-already-posted-are-in-trial = Уже проведённые видны в ведомости.
from-banks-line = По строке выписки: {$text}
you-may-read-books-but-not-post = Вам доступен просмотр, но не проведение корректировок.
day-if-not-today = Дата, если не сегодня
adjustments-file-help = CSV или XLSX со столбцами «Идентификатор», «Дебет», «Кредит» и «Сумма», а при необходимости «Основание», «Дата», «Назначение», «Документ», «Агентство» и «Номер сообщения». Каждой строке нужен свой новый идентификатор (Guid). Проводятся все строки или ни одной.
blank-file-with-ids-filled = Бланк с готовыми идентификаторами
day-for-rows-with-none = Дата для строк без неё
reason-for-rows-with-none = Основание для строк без него
date = Дата
form-was-sent-before = эта форма уже была отправлена, и сейчас ничего не сделано
every-amount-is-zero = все суммы равны нулю

## src/console/adjustments.rs

posted-before = Проведено ранее
more-warnings = Ещё предупреждений: {$count}
letter-will-be = Сообщение № {$id} станет: {$state}.
operations-woken = Следом проведутся ожидающие операции: {$count}.
meant-to-differ = Отмечено, что отличие от сообщения намеренное.
this-has-been-posted-already = Это уже проведено
document-is = Документ: {$document}
this-amount-takes-second-person = Такую сумму должен подтвердить второй сотрудник.
send-for-approval = Отправить на подтверждение
post-this-question = Провести?
post = Провести
day-if-not-its-own = Дата, если не та же
reverse = Сторнировать
undoes-settlement = Сторнируется всё, что проведено вместо сообщения, и снова откроется сообщение № {$id}.
reverse-this-question = Сторнировать?
sent-for-approval = Отправлено на подтверждение. Пока его нет, ничего не сделано.
facts-posted = Проведено. Проводок: {$count}.

## src/console/approvals.rs

asks-to = Что сделать
requests = Запросы
asked-moscow = Создан (МСК)
decided-by = Кем решено
threshold-is = Больше {$above} вручную — только с подтверждением второго сотрудника.
no-threshold = Подтверждение второго сотрудника не требуется.
change-threshold-button = Изменить порог…
request-is-refused = Выполнить его нельзя: {$reason}
request-for-approval = Запрос на подтверждение
comment-if-any = Комментарий, если нужен
approve = Подтвердить
another-must-decide = Решение должен принять другой сотрудник с правом подтверждения.
withdraw = Отозвать
decline = Отклонить
request-differs = По сообщению № {$id} осталось {$due}, а вместо этого проводится {$posted}.
posted-as = Проведено как
their-comment = Комментарий
already-decided = Решение уже принял(а) {$actor}.
approved-and-carried-out = Подтверждено и выполнено.
withdrawn-nothing-was-done = Отозвано. Ничего не сделано.
declined-nothing-was-done = Отклонено. Ничего не сделано.
loosening-rule-takes-second-person = Ослабить правило можно только с подтверждением.
loosening-it-again-will-take = Ослабить его потом можно будет только с подтверждением.
set-it = Установить
from-then-on = После изменения
change-threshold-question = Изменить порог?
threshold-is-set = Порог установлен.

## src/console/bank_line.rs

open-request = Открыть запрос
post-it-by-hand = Провести вручную

## src/console/directory.rs

as-it-will-be = Как будет
number = Номер
as-it-is-now = Как сейчас
find = Найти
names-and-numbers = Наименования и номера
one-entry = Одна запись
save-button = Сохранить…
erase-button = Стереть…
directory-file-help = CSV или XLSX со столбцом «Идентификатор» и любыми из столбцов «Наименование», «ИНН» и «Номер». Пустая ячейка стирает значение.
directory-is-changed = Добавлено: {$added}. Изменено: {$changed}. Стёрто: {$erased}.
change-directory-question = Изменить справочник?
entries-that-will-change = Изменится записей: {$count}.
erased-for-good = Из них будет стёрто безвозвратно: {$erased}.
a-field-is-erased = Имя, ИНН или номер будет стёрт.
change-it = Изменить

## src/console/facts.rs

fact-is-reversed = Эта проводка сторнирована: № {$position}, {$when}
fact-number = Проводка № {$position}
hash = Хеш
balance-in-statement = Остаток в выписке
balance-when-it-was-recorded = Остаток в момент записи
facts-out-of-order = Выписка идёт по датам. Некоторые проводки были записаны в другом порядке, поэтому остаток в момент записи был другим.
fact-id = Идентификатор проводки
it-reverses = Сторнирует
commission = Комиссия
referral = Реферал
receipt = Поступление
payout-order = Платёжное поручение
agency = Агентство
agent = Агент
in-place-of = Вместо
it-concerns = Связи
origin = Источник
booked-on-its-own-period = Дата учёта (свой период был закрыт)
recorded-moscow = Проведено (МСК)
message-id = Идентификатор сообщения
trace = Трассировка
approved-by = Подтверждение

## src/console/handling.rs

replay = Повторить
reopen-and-retry = Открыть и повторить
letter-is-overtaken = ничего не изменено: сообщение № {$id} уже в состоянии «{$state}»
dismiss-question = Отклонить?
dismissal-effect = Сообщений: {$count}. Их деньги не будут проведены, пока сообщения не откроют заново.
read-again-question = Прочитать заново?
replay-effect = Сообщений: {$count}. Те, что теперь проходят проверки, будут сразу проведены.
read-again = Прочитать заново
letters-spared = Останутся, потому что ждут и проведутся сами: {$count}.
letters-dismissed = Отклонено сообщений: {$closed}.
it-was-read-again-and-still = Сообщение прочитано заново, но провести его по-прежнему нельзя.
letters-read-again = Прочитано заново. Закрыто: {$closed}. Осталось открытыми: {$open}.

## src/console/letter.rs

posted-by-hand-from-this-letter = Проведено вручную по этому сообщению
position = Позиция
note = Примечание
reversed-at = Сторно
letter-has-request = Запрос {$id} по этому сообщению ждёт подтверждения.
letter-number = Сообщение № {$id}
advice-posted-late = Проведено уже после оповещения. Проверьте, что его покрыло именно его начисление, и отклоните.
advice-settled-in-part = Вручную проведена только часть суммы. Проведите остальное или отклоните, если больше ничего не причитается.
advice-has-facts = По этому сообщению уже есть проводки, они ниже. Если больше ничего не причитается, отклоните его.
what-is-wrong = Что не так
code = Код
dismissed = Отклонено
once-dismissed = Отклонялось
message = Сообщение
it-has-no-value = Сообщение пустое.
this-is-only-its-start = Это только начало.
not-shown-to-be-rubles = Не подтверждено, что суммы в сообщении — рубли. Проверьте их, прежде чем проводить.
messages-own-amounts = Это суммы из сообщения за вычетом уже проведённого. Строки проводятся вместе; чтобы пропустить строку, введите 0.

## src/console/letter_rows.rs

dead-letters = Непроведённые сообщения
letters-letter = Номер
dismissed-by = Кем отклонено

## src/console/letters.rs

no-open-dead-letters = Непроведённых сообщений нет.
no-such-letters = Таких сообщений нет.
all-in-one-list = Все одним списком
letter-group = {$cause}: {$count}
group-since = {$topic} · с {$time} · {$code} {$field}
it-posts-by-itself-as-soon = Проведётся само, как только придёт недостающее. Прежде всего поищите непроведённое начисление.
rewards-and-wallet-disagree-about = Сервис начислений и кошелёк расходятся. Решите, кто прав, при необходимости скорректируйте и отклоните.
nothing-was-posted = Ничего не проведено. Сначала оператор должен проверить базу данных; затем повторите.
nothing-was-posted-ask = Ничего не проведено. Запросите исправленное сообщение или проведите сумму вручную.

## src/console/menu.rs

overview = Обзор
reports = Отчёты
trial-balance = Ведомость
acts = Акты сверки
by-month = По месяцам
reconcile = Сверка
with-bank = С банком
with-register = С реестром
menu-dead-letters = Непроведённые
closing = Закрытие
names = Справочник
actions = Действия

## src/console/mod.rs

name-inn-number-account-or-id = Наименование, ИНН, номер, счёт или идентификатор

## src/console/overview.rs

credits-and-payments-by-month = Начисления и выплаты по месяцам
month = Месяц
credited-rubles = Начислено, ₽
paid-out-rubles = Выплачено, ₽
books-are-wrong = Проверено {$time}: учёт нарушен. Сообщите оператору.
books-are-right = Проверено {$time}: цепочка хешей цела, каждый остаток равен кредиту за вычетом дебета. Проводок: {$facts}. Счетов: {$accounts}.
journal-is-damaged = Журнал повреждён на проводке № {$position}.
wrong-balance = Счёт {$id}: записано {$stored}, по журналу {$expected}
computed-tables-differ-from-journal = Расчётные таблицы расходятся с журналом.
log-of-actions-has-been = Журнал действий изменён.
letter-is-changed = Сообщение № {$id} изменено в базе данных.
what-platform-owes-and-has-earned = Обязательства и выручка платформы
verify-books = Проверить учёт
owed-in-all = Всего к выплате
accounts-count = Счетов: {$accounts}
to-agents-partners-and-agencies = Агентам, партнёрам и агентствам
earlier = Ранее
credited-less-cancellations = Начислено за вычетом отмен
paid-out-by-hand-too = Выплачено, включая ручные выплаты
left-what-is-owed-and-revenue = Остаётся: к выплате и выручка
to-deal-with = Требует внимания
reconciliation-issues = Расхождения с начислениями
all-open-dead-letters = Все непроведённые сообщения
of-them-waiting-for-credit = Из них ждут начисления или исходной операции
requests-to-approve = Запросы на подтверждение
books-are-closed-to = Учёт закрыт по
no-worker-is-reporting = Обработчики молчат
no-worker-has-run = Обработчик не запускался
flow-of-events = Поток событий
facts-in-journal = Проводок в журнале
lag-in-unread-messages = Отставание, сообщений
stopped-partitions = Остановлено разделов
unpublished-notifications = Неотправленных уведомлений

## src/console/periods.rs

closes = Закрытия
from = С
to = По
closed-moscow = Закрыт (МСК)
open-letters = Непроведённых
bank-proof = Банк
reopened-by = Кем открыт
seal = Печать
closing-period = Закрытие периода
no-period-is-closed = Закрытых периодов нет.
reopen-last-period-button = Открыть последний период…
closed-to-day = Учёт закрыт по {$day}
download-seal = Скачать печать
before-closing = Перед закрытием по {$day}
period-has-ended = Период закончился.
it-has-no-open-dead = Непроведённых сообщений в нём нет.
letters-of-period = Непроведённых сообщений за этот период и раньше: {$count}
no-requests-of-period = Запросов на подтверждение в нём нет.
requests-of-period = Запросов этого периода ждёт подтверждения: {$count}
save-banks-statement = Выписки за этот период не сохранены, и он не будет сверен с банком.
unexplained-lines = Необъяснённых расхождений с банком: {$count}.
books-are-verified-as-period = Учёт будет проверен при закрытии.
unread-messages = Сообщений, которые кошелёк ещё не прочитал: {$unread}
close-period-button = Закрыть период…
check = Проверить
another-last-day = Другой последний день
will-be-closed = Учёт будет проверен и закрыт включительно по {$day}
figures-will-not-change = После этого цифры периода не изменятся. Всё, что придёт позже, будет учтено первым открытым днём.
letters-stay-open = Останется непроведённых сообщений, которых нет в его цифрах: {$open_letters}.
close-period-question = Закрыть период?
close-it = Закрыть
is-closed = Проверено и закрыто по {$day} Скачайте печать для аудитора.
undoes-close = Будет отменено закрытие по {$day}
figures-may-change = Цифры периода смогут измениться, хотя отчёты за него, возможно, уже отправлены.
reopen-period-question = Открыть период?
reopen-it = Открыть
period-is-open-again = Период снова открыт.
periods-no-period-is-closed = закрытых периодов нет

## src/console/reconcile.rs

other-headings-sheet-or-encoding = Другие заголовки, лист или кодировка
file-and-wallet-agree = Файл и кошелёк сходятся.
save-statement-button = Сохранить выписку…
try-sample-statement = Взять пример выписки
download-it = Скачать пример
bank-help = Выписка для 1С или банковский файл CSV или XLSX. Если не указывать даты, берётся период выписки.
reconcile-with-bank = Сверка с банком
register-help = Файл CSV или XLSX с идентификатором и суммой в каждой строке. Укажите период, за который он составлен.
reconcile-with-register = Сверка с реестром
title-register = сверка с реестром

## src/console/report.rs

download-xlsx = Скачать XLSX
download-csv = Скачать CSV

## src/console/reports.rs

agencies = Агентства
owed-at-end-rubles = Долг на конец, ₽
act = Акт
own-account-codes = Свой план счетов, если нужен: таблица со столбцами «Вид счёта» и «Код»
acts-of-reconciliation = Акты сверки
act-needs-both-ends-of-its-period = для акта нужны обе даты периода

## src/console/request.rs

since-day = С {$from}
until-day = По {$to}
all-time = За всё время
as-of-position = позицию {$position}
known-at-notice = Показаны цифры по данным на {$known_at}. Проведённое позже в них не входит.
choose-file = выберите файл
as-usual = Обычная

## src/console/search.rs

nothing-was-found = Ничего не найдено. Искать можно по наименованию, ИНН, номеру, счёту, позиции проводки, идентификатору или его первым шести знакам.
what-came-of-it = Что найдено
title-search = поиск

## src/console/statements.rs

payments = Платежи
side = Где
direction = Направление
purpose-of-payment = Назначение платежа
at-the-bank = В банке
in-the-wallet = В кошельке
add-statement = Загрузить выписку
none-is-saved = За этот период нет сохранённых выписок.
all-is-accounted-for = Все строки объяснены.
tick-lines-help = Отметьте строки выписки и платежи кошелька, которые относятся друг к другу, или строки, которые кошелька не касаются.
match-button = Сопоставить отмеченные…
set-aside-button = Исключить отмеченные…
undo-button = Отменить отмеченные…
rule-title = Правило для аренды, налогов и подобного
keep-rule-button = Сохранить правило…
wrong-file-title = Если сохранён не тот файл
forget-button = Удалить строки за эти дни…
statement-counts = С {$from} по {$to} Новых платежей: {$lines}. Сохранено раньше: {$known}.
statement-lacks-saved = В ней нет платежей, уже сохранённых за эти дни: {$absent}. Они останутся.
save-statement-question = Сохранить выписку?
save-it = Сохранить
statement-is-saved = Выписка сохранена. {$counts}
will-be-recorded = Это будет учитываться во всех следующих сверках: {$ruling}.
record-decision-question = Записать решение?
record-it = Записать
decision-is-recorded = Решение записано.
undo-decisions-question = Отменить эти решения?
undo-them = Отменить решения
decisions-undone = Отменено решений: {$count}.
will-be-deleted = Будет удалено сохранённых платежей: {$lines}.
forget-question = Удалить строки за эти дни?
delete-them = Удалить
payments-deleted = Удалено сохранённых платежей: {$lines}.

## src/console/table.rs

tick = Выбор
xlsx = XLSX
what-to-do = Что сделать
page-of-pages = Страница {$page} из {$pages}. Строк: {$rows}
first = В начало
previous = Назад
next = Дальше
last = В конец

## src/console/wording.rs

month-of-year = { $month ->
        [m1] январь
        [m2] февраль
        [m3] март
        [m4] апрель
        [m5] май
        [m6] июнь
        [m7] июль
        [m8] август
        [m9] сентябрь
        [m10] октябрь
        [m11] ноябрь
       *[m12] декабрь
    } {$year}
day-in-words = {$day} { $month ->
        [m1] января
        [m2] февраля
        [m3] марта
        [m4] апреля
        [m5] мая
        [m6] июня
        [m7] июля
        [m8] августа
        [m9] сентября
        [m10] октября
        [m11] ноября
       *[m12] декабря
    } {$year} г.
reason-is = Основание: {$reason}
sheet-was-read = Прочитан лист: {$sheet}
hidden-rows-were-read-too = Прочитаны и скрытые строки: {$rows}
rows-passed-over = Пропущены строки без движения денег: {$rows}

## src/export.rs

export-needs-period = для выгрузки нужен период не длиннее года
export-is-too-long = в выгрузке больше {$most} строк; выберите период короче

## src/routes/adjustments.rs

only-adjustments-and-reversals-have = пробный запуск есть только у корректировок и сторно, и пишется он dryRun

## src/routes/holders.rs

other-account-kind = accountKind: допустимы {$kinds}
kind-statement-has-entries-of-every = kind: в выписке есть записи всех видов
user-has-two-accounts = у пользователя два счёта; укажите accountKind

## src/routes/journal.rs

there-is-no-fact-at-position = нет проводки № {$position}

## src/routes/letters.rs

letter-stays = сообщение № {$id} остаётся в состоянии «{$state}»

## templates/chart.html

credited = Начислено
paid-out = Выплачено

## Names of identifiers

term-from = С
term-to = По
term-knownAt = По данным на позицию или дату
term-reason = Основание
term-debit = Дебет: списать со счёта
term-credit = Кредит: зачислить на счёт
term-amount = Сумма, ₽
term-occurredAt = Дата
term-day = Последний день
term-purpose = Назначение
term-document = Документ
term-agencyId = Агентство агента, если есть
term-settles = Вместо этого сообщения: исправленное уже ничего не проведёт.
term-acceptDifference = Отличие от сообщения намеренное, больше ничего не причитается.
term-acceptOpenLetters = Закрыть, несмотря на непроведённые сообщения.
term-file = Файл
term-sheet = Лист
term-encoding = Кодировка
term-above = Новый порог, ₽; пусто — без порога
term-id = Идентификатор владельца, поступления или поручения
term-name = Наименование
term-inn = ИНН
term-number = Номер
term-find = Часть наименования, ИНН или номер
term-setAside = Исключить строки с такими словами, через запятую
term-dateColumn = Столбец даты
term-purposeColumn = Столбец назначения
term-amountColumn = Столбец суммы
term-idColumn = Столбец идентификатора
term-days = Расхождение в датах, дней
term-kind = Вид счёта
term-letter = Сообщение
term-action = Действие
term-carriedOut = Статусы исполненных платежей
term-notCarriedOut = Статусы неисполненных платежей
term-debitMinus = Минус в столбце расхода — это
term-acceptUnexplainedLines = Закрыть, несмотря на расхождения с банком.
term-rule = Исключать все строки с таким текстом
term-bankAccount = Номер расчётного счёта
