## src/account.rs

needs-holder = для счёта «{$kind}» нужен владелец
held-account = {$kind}: {$holder}
has-no-holder = у счёта «{$kind}» нет владельца
unknown-account-kind = неизвестный вид счёта; {$fault}

## src/directory.rs

id-is-nil-guid = идентификатор нулевой
inn-is-not-all-digits = в ИНН должны быть только цифры
name = наименование
number = номер
inn-is-digit-short = в ИНН не хватает цифры; таблица теряет ведущий ноль, если ячейка не текстовая
inn-has-neither-10-nor = в ИНН должно быть 10 или 12 цифр

## src/fact.rs

key = «{$kind} {$source}»

## src/ledger.rs

amends-settled = исходная операция {$key} проведена вручную, поэтому и эту нужно провести вручную
amends-unposted = исходная операция {$key} не проведена
balance-of-does-not-cover = остатка на счёте «{$account}» не хватает для списания
balance-overflows = остаток на счёте «{$account}» стал бы слишком велик

## src/letter.rs

letter-is-damaged = запись о сообщении изменена в базе данных

## src/origin.rs

origin-holds-nul-character = содержит недопустимый знак
origin-is-longer-than-characters = длиннее {$most} знаков
actor = автор
reason = основание
from-kafka = {$topic}, раздел {$partition}, смещение {$offset}
by-hand = {$actor}, вручную: {$reason}
by-hand-approved = {$actor}, вручную, подтверждено {$approver}: {$reason}

## src/periods.rs

is-in-closed-period = {$day2} — в закрытом периоде; первый открытый день — {$day}
has-not-ended-in-moscow = день {$day} в Москве ещё не закончился
books-are-already-closed-to = учёт уже закрыт по {$last}

## src/purpose.rs

debits-agencycommission-and-credits-platformsettlement = в дебете должен быть счёт агентства, в кредите — расчётный счёт
debits-platformrevenue-and-credits-platformsettlement = в дебете должна быть выручка платформы, в кредите — расчётный счёт
moves-money-between-holders-account = деньги переходят между счётом владельца и выручкой платформы
debits-agentcommission-and-credits-platformsettlement = в дебете должен быть счёт агента, в кредите — расчётный счёт
debits-referralcommission-and-credits-platformsettlement = в дебете должен быть счёт партнёра, в кредите — расчётный счёт
debits-platformsettlement-and-credits-holders = в дебете должен быть расчётный счёт, в кредите — счёт или долг агента, партнёра или агентства
debits-platformsettlement-and-credits-developeradvance = в дебете должен быть расчётный счёт, в кредите — аванс застройщика
debits-developeradvance-and-credits-platformsettlement = в дебете должен быть аванс застройщика, в кредите — расчётный счёт
has-platformsettlement-on-one-side = в дебете или в кредите должен быть расчётный счёт

## src/rules/adjustment.rs

its-key-is-taken = такая операция уже проведена
it-debits-and-credits-same = дебет и кредит — один и тот же счёт
it-has-nil-guid-for-id = идентификатор нулевой
there-is-no-dead-letter = нет сообщения № {$id}
it-accepts-difference-but-settles = отличие от сообщения отмечено, но корректировка не заменяет сообщение
adjustment-with-purpose = назначение «{$purpose}»: {$accounts}
adjustment-that-settles-letter-has-no-purpose = у корректировки вместо сообщения не бывает другого назначения, кроме исправления ошибки
document = документ
id-is-posted = под идентификатором {$id} уже проведено другое (проводка № {$position})
id-of-resplit = идентификатор {$id} занят перераспределением; выберите другой
id-of-letter = идентификатор {$id} занят перераспределением из сообщения № {$letter}; выберите другой
it-is-more-than-debt = сумма больше долга по счёту «{$debtor}»
may-not-debit-debt = долг можно указать в дебете только вместо сообщения, для выплаты или для начального остатка
its-date-is-more-than-year = дата больше чем на год вперёд
its-date-is-before-year = дата раньше 2000 года

## src/rules/approval.rs

asks-to-move = провести {$total} со счёта «{$debit}» на счёт «{$credit}»
asks-to-post = провести корректировок: {$count}, всего на {$total}
asks-to-reverse = сторнировать корректировку {$id}
asks-to-unsettle = сторнировать проведённое по сообщению № {$id}
asks-to-raise = требовать подтверждения только выше {$above}
asks-to-turn-off = выключить подтверждения

## src/rules/commission.rs

does-not-add-up-to-commissionamount = доли не сходятся с суммой комиссии

## src/rules/compensation.rs

does-not-add-up-to-amount = сумма строк не равна Amount
it-names-another-holder-than = владелец не тот, что в операции {$key}
it-takes-back-more-than-credited = сумма больше, чем начислено операцией {$key}

## src/rules/decide.rs

is-posted-at-position-with-other = операция {$key} уже проведена (проводка № {$position}) с другими счетами или суммами
was-settled-by-hand-with-other = операция {$key} проведена вручную с другими счетами или суммами

## src/rules/event.rs

is-more-than-year-ahead = больше чем на год вперёд

## src/rules/money.rs

differs-from-messages-other-money = валюта не та, что у других сумм сообщения
is-missing-and-wallet-currency = не указано, а идентификатор рубля в кошельке не настроен
is-not-rub = валюта не рубль
is-not-wallet-currency-id = валюта не рубль

## src/rules/payout.rs

is-empty-or-missing-in-paid = в оплаченном поручении нет позиций; если поле называется иначе, это можно настроить

## src/rules/referral.rs

is-which-cannot-follow = состояние {$after} не может идти за {$before}
differs-from-what-was-credited = отличается от начисленного

## src/rules/resplit.rs

names-another-agent-than-previousdistributions = агент не тот, что в прежних долях
adds-up-to-another-total = сумма не та, что у прежних долей
has-another-platform-row-than-previousdistributions = доля платформы изменилась
is-before-that-of-commissions = раньше перераспределения в проводке № {$position}
is-not-commissions-split-now = сейчас доли другие: предыдущее перераспределение не проведено
names-another-agent-than-posted = агент не тот, что в проведённой комиссии
is-another-agency-than-posted = агентство не то, что в проведённой комиссии
adds-up-to-another-total-than = сумма не та, что у проведённой комиссии
has-another-platform-row-than-posted = доля платформы не та, что в проведённой комиссии

## src/rules/reversal.rs

no-manual-adjustment-has-id = нет ручной корректировки с идентификатором {$id}
reversal-cannot-be-dated-before = сторно не может быть раньше самой корректировки от {$day}

## src/rules/settling.rs

settling-letter-cannot-be-settled = сообщение № {$letter} нельзя провести вручную: {$why}
it-is-damaged = запись о нём повреждена; сначала повторите его
it-is-closed = оно закрыто
its-key-is-settled-for-another = эта операция проведена вручную по другому сообщению; завершите её там или сторнируйте
its-key-is-posted = эта операция уже проведена; скорректируйте разницу отдельно и отклоните сообщение
unless-meant = {$how}; если так и задумано, отметьте, что отличие намеренное
more-than-letter = это больше, чем по сообщению № {$letter} осталось провести со счёта «{$debit}» на счёт «{$credit}»
more-than-any-item = это больше, чем по любой позиции сообщения № {$letter} осталось провести со счёта «{$debit}» на счёт «{$credit}»
other-accounts = в сообщении № {$letter} нет движения со счёта «{$debit}» на счёт «{$credit}»
letter-takes-back-what-is-not-credited = сообщение № {$letter} отменяет то, что не начислено
letter-names-no-money-that-can = в сообщении № {$letter} нет сумм, которые можно прочитать
no-item-of-letter-moves = ни в одной позиции сообщения № {$id} нет движения со счёта «{$debit}» на счёт «{$credit}»; сначала проведите понятные позиции

## src/rules/shares.rs

must-have-exactly-one-platform = нужны ровно три доли: платформы, агентства и агента
is-missing-from-agent-row = в доле агента не указан агент; если поле называется иначе, это можно настроить

## src/rules/warnings.rs

it-was-posted-before-and-has-since = это уже было проведено и затем сторнировано; для новой проводки нужен новый идентификатор
it-opens-account = будет открыт новый счёт «{$account}»; проверьте владельца
ends-below-zero-counted-by-days = на конец {$day} остаток счёта «{$account}» станет отрицательным
holder-of-has-open-letter = у владельца счёта «{$account}» есть непроведённое сообщение № {$id}, и эта корректировка его не заменяет
it-is-dated-in-future = дата {$day} ещё не наступила
adjustment-at-position-has-same = те же счета, сумма и дата уже есть в проводке № {$position}; не повтор ли это
request-which-waits-for-approval = те же счета, сумма и дата уже есть в запросе {$request}, который ждёт подтверждения
letter-gives-no-id-for-this-money = в сообщении № {$id} нет идентификатора, поэтому исправленное сообщение проведёт эти деньги ещё раз

## src/transaction.rs

its-debits-and-credits-differ = дебет не равен кредиту
it-names-one-account-twice = один счёт указан дважды

## src/verdict.rs

settled-unnamed = это поручение проведено вручную по сообщению № {$id}, где у позиции не было идентификатора

## Names of identifiers

term-AgentCommission = Комиссия агента
term-ReferralCommission = Реферальные
term-AgencyCommission = Комиссия агентства
term-PlatformRevenue = Выручка платформы
term-PlatformSettlement = Расчётный счёт
term-AgentDebt = Долг агента
term-ReferralDebt = Долг партнёра
term-AgencyDebt = Долг агентства
term-DeveloperAdvance = Аванс застройщика
term-NoCash = Расчёты без движения денег
term-CommissionCredit = Комиссия
term-PayoutDebit = Выплата
term-ReferralCredit = Реферальное вознаграждение
term-Correction = Сторно
term-Adjustment = Корректировка
term-Compensation = Компенсация
term-CompensationReversal = Сторно компенсации
term-PayoutReturn = Возврат выплаты
term-DebtIncurred = Перенос недостачи в долг
term-DebtRepaid = Зачёт в счёт долга
term-Resplit = Перераспределение
term-agency-payment = Выплата агентству
term-revenue-withdrawal = Вывод выручки
term-bank-fee = Комиссия банка
term-write-off = Списание
term-correction = Исправление ошибки
term-agent-payment = Выплата агенту
term-partner-payment = Выплата партнёру
term-debt-repayment = Погашение долга
term-developer-advance = Аванс или переплата застройщика
term-developer-refund = Возврат аванса застройщику
term-opening-balance = Начальный остаток
term-in = Приход
term-out = Расход
term-matched = Совпало
term-amount-differs = Сумма отличается
term-ambiguous = Неоднозначно
term-missing-in-wallet = Нет в кошельке
term-missing-in-file = Нет в файле
term-set-aside = Исключено
term-open = Открыто
term-waiting = Ожидает
term-posted-late = Проведено с опозданием
term-resolved = Решено
term-settled = Проведено вручную
term-settled-in-part = Проведено частично
term-dismissed = Отклонено
term-commissions = Комиссии
term-payouts = Выплаты
term-referrals = Рефералы
term-adjustments = Перераспределения
term-compensations = Компенсации
term-returns = Возвраты выплат
term-dismiss = Отклонение сообщения
term-reopen = Открытие сообщения
term-replay = Повтор сообщения
term-rewind = Повторное чтение событий
term-request = Запрос
term-approval = Подтверждение
term-decline = Отказ по запросу
term-require-approvals = Порог подтверждения
term-close = Закрытие периода
term-reopen-period = Открытие периода
term-directory = Справочник
term-seal = Печать
term-export = Выгрузка
term-pending = Ожидает решения
term-approved = Подтверждён
term-declined = Отклонён
term-closed = Закрыт
term-reopened = Открыт заново
term-WALLET_UNKNOWN_ENUM = Неизвестное значение или неверный состав строк
term-WALLET_DISTRIBUTION_SUM_MISMATCH = Доли не сходятся с суммой
term-WALLET_CURRENCY_MISMATCH = Валюта не подтверждена как рубли
term-WALLET_BALANCE_NEGATIVE_FORBIDDEN = Остатка не хватает для списания
term-WALLET_SOURCE_NOT_POSTED = Исходная операция не проведена
term-WALLET_DUPLICATE_CONFLICT = Повтор с другими суммами или счетами
term-WALLET_REFERRAL_AMOUNT_DRIFT = Реферал выплачен на другую сумму
term-WALLET_INVALID_AMOUNT = Недопустимая сумма
term-WALLET_MALFORMED_MESSAGE = Сообщение не читается
term-WALLET_LETTER_DAMAGED = Запись о сообщении повреждена
term-WALLET_STORE_REFUSED = База данных не приняла запись
term-WALLET_PERIOD_CLOSED = Период закрыт
term-WALLET_SETTLEMENT_DIFFERS = Отличается от сообщения
term-withdraw = Отзыв запроса
term-withdrawn = Отозван
term-replayed = Повтор
term-erased = Удаление
term-deleted = Удалено
term-from-a-file = Из файла
term-made-up-labels = Вымышленные названия
term-through-the-API = Через API
term-in-the-console = В консоли
term-the-threshold-is-changed = Порог изменён
term-off = Выключено
term-done-before-the-log-of-actions-was-kept = Сделано до появления журнала действий
term-its-message-came-again-and-was-read-by-a-mapping = Сообщение пришло снова и прочитано по настройке соответствий
term-bank-save = Сохранение выписки
term-bank-forget = Удаление выписок
term-bank-decision = Решение по строкам выписки
term-bank-undo = Отмена решения по выписке
term-not-carried-out = Не исполнен
term-from-the-bank = Из банка
